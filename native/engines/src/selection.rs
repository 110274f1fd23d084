//! Which engine a run uses.

use pipeline_model::{Host, Result, SettingsBlock, Text, caseless};

use crate::{DSC_V2, DSC_V3};

/// The engine that the caller or the settings name. `Auto` stays as it is.
pub fn choose(explicit: Option<&str>, settings: &SettingsBlock) -> Result<Text> {
    if let Some(name) = explicit {
        return Ok(name.into());
    }
    if let Some(name) = settings.text("Engine")? {
        return Ok(name);
    }
    match settings.text("DSCResourceVersion")?.as_deref().map(major) {
        None | Some(Some(2)) => Ok(DSC_V2.into()),
        Some(Some(3)) => Ok(DSC_V3.into()),
        Some(_) => Err(settings.invalid("DSCResourceVersion", "major version 2 or 3")),
    }
}

/// Resolves `Auto`, and returns any other name as it is.
pub fn resolve_auto(host: &dyn Host, name: &str, version_hint: Option<&str>) -> Text {
    if !caseless::eq(name, "Auto") {
        return name.into();
    }
    let has_dsc = || pipeline_process::find_program(host, "dsc").is_some();
    match version_hint.and_then(|hint| Some((hint, major(hint)?))) {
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

fn major(version: &str) -> Option<u32> {
    version.trim().split('.').next()?.parse().ok()
}
