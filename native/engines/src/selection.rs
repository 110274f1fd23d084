//! Which engine `Auto` stands for.

use pipeline_model::{Host, Text, caseless};
use pipeline_plan::Version;

use crate::{DSC_V2, DSC_V3};

/// Resolves `Auto`, and returns any other name as it is.
pub fn resolve_auto(host: &dyn Host, name: &str, version_hint: Option<&str>) -> Text {
    if !caseless::eq(name, "Auto") {
        return name.into();
    }
    let has_dsc = || pipeline_process::find_program(host, "dsc").is_some();
    match version_hint.and_then(|hint| Some((hint, Version::major_of(hint)?))) {
        Some((_, 2)) => DSC_V2,
        Some((hint, 3..)) => {
            if !has_dsc() {
                host.warn(&format!(
                    "Resource version '{hint}' selects the DSC v3 engine, but the 'dsc' executable was not found on PATH. The DSC v3 engine will surface the failure when it runs."
                ));
            }
            DSC_V3
        }
        _ if has_dsc() => DSC_V3,
        _ => DSC_V2,
    }
    .into()
}
