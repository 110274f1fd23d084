//! The checks that run before a file's first resource.

use pipeline_model::{Category, Diagnostic, Result, caseless};
use pipeline_plan::{Resource, ScriptKey, Settings};

pub(super) fn composites_expanded(resources: &[Resource]) -> Result<()> {
    let is_composite =
        |resource: &&Resource| caseless::strip_prefix(&resource.type_name, "Composite/").is_some();
    let offenders: Vec<_> =
        resources.iter().filter(is_composite).map(|resource| (resource, "type")).collect();
    refuse(&offenders, |count, identities| {
        let message = format!(
            "[Test-CompositeResourcesExpanded] {count} composite resource instance(s) reached the runner \
             unexpanded: {identities}. Composites are expanded by the Datum compile only."
        );
        Diagnostic::error("UnexpandedComposite", message)
    })
}

pub(super) fn scripts_allowed(settings: &Settings, resources: &[Resource]) -> Result<()> {
    if settings.allow_execution_scripts {
        return Ok(());
    }
    let offenders: Vec<_> = resources
        .iter()
        .filter_map(|resource| {
            let script =
                ScriptKey::BOTH.into_iter().find(|&script| resource.script(script).is_some())?;
            Some((resource, script.key()))
        })
        .collect();
    refuse(&offenders, |count, identities| {
        let message = format!(
            "[Test-ExecutionScriptsAllowed] preExecutionScript/postExecutionScript are used by {count} \
             resource(s) ({identities}) but PipelineRunnerSettings.AllowExecutionScripts is not enabled. \
             Add 'AllowExecutionScripts: true' to the PipelineRunnerSettings block in Datum.yml to allow \
             lifecycle scripts, or remove preExecutionScript/postExecutionScript from these resources."
        );
        Diagnostic::error("ExecutionScriptsNotAllowed", message).category(Category::SecurityError)
    })
}

/// One error that names all the offenders, with a part for each at its offending key.
fn refuse(
    offenders: &[(&Resource, &str)],
    describe: impl Fn(usize, &str) -> Diagnostic,
) -> Result<()> {
    let Some((first, first_key)) = offenders.first() else { return Ok(()) };
    let identities: Vec<_> =
        offenders.iter().map(|(resource, _)| format!("[{}]", resource.identity)).collect();
    let parts = offenders
        .iter()
        .zip(&identities)
        .map(|((resource, key), id)| resource.locate(key, describe(1, id)));
    let whole = describe(offenders.len(), &identities.join(", "));
    Err(first.locate(first_key, whole).gathering(parts.collect()))
}
