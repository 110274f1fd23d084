//! Which engine `Auto` stands for.

use pipeline_model::{Host, Text, caseless};
use pipeline_plan::Version;

use crate::{DSC_V2, DSC_V3};

/// Resolves `Auto`, and returns any other name as it is. The text is a warning for whoever uses that engine.
pub fn resolve_auto(
    host: &dyn Host,
    name: &str,
    version_hint: Option<&str>,
) -> (Text, Option<String>) {
    if !caseless::eq(name, "Auto") {
        return (name.into(), None);
    }
    let has_dsc = || pipeline_process::find_program(host, "dsc").is_some();
    let (engine, warning) =
        match version_hint.and_then(|hint| Some((hint, Version::major_of(hint)?))) {
            Some((_, 2)) => (DSC_V2, None),
            Some((hint, 3..)) => (DSC_V3, (!has_dsc()).then(|| lacks_dsc(hint))),
            _ if has_dsc() => (DSC_V3, None),
            _ => (DSC_V2, None),
        };
    (engine.into(), warning)
}

fn lacks_dsc(version: &str) -> String {
    format!(
        "Resource version '{version}' selects the DSC v3 engine, but the 'dsc' executable was not found on PATH. The DSC v3 engine will surface the failure when it runs."
    )
}
