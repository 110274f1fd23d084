//! The names that tab completion offers.

use std::path::Path;

use pipeline_datum::Repository;
use pipeline_model::actions::stem;
use pipeline_model::{Arguments, Host, Result, Text, caseless};

const REPOSITORY_PARAMETERS: [&str; 3] = ["ConfigurationSourcePath", "ConfigurationPath", "Path"];

/// `Kind` is what to complete; `Bound` holds the parameters that have been typed so far.
pub(super) fn command(host: &dyn Host, module_root: &Path, arguments: &Arguments) -> Result<()> {
    let bound = Arguments(arguments.table(host, "Bound")?);
    let kind = arguments.required_text("Kind")?;
    // A half-typed command line is no error.
    let found =
        if kind == "Node" { nodes(host, &bound) } else { actions(host, module_root, &bound, kind) };
    let mut names = found.unwrap_or_default();
    names.sort_by(|left, right| caseless::cmp(left, right));
    names.dedup();
    for name in names {
        host.output(name);
    }
    Ok(())
}

fn nodes(host: &dyn Host, bound: &Arguments) -> Result<Vec<Text>> {
    let written = REPOSITORY_PARAMETERS.iter().find_map(|parameter| bound.text(parameter));
    Ok(Repository::open(
        host,
        &pipeline_datum::data_folder(&host.resolve_path(written.unwrap_or("."))?),
    )?
    .node_names())
}

fn actions(
    host: &dyn Host,
    module_root: &Path,
    bound: &Arguments,
    hook: &str,
) -> Result<Vec<Text>> {
    let built_in: &[&str] = match hook {
        "Engine" => &["Auto", "Direct", "DscV3"],
        "Source" => &["Git", "Local"],
        _ => &["None"],
    };
    let scripts =
        super::catalog(host, module_root, bound)?.scripts_in(&Path::new("Actions").join(hook));
    Ok(scripts
        .iter()
        .map(|script| stem(&script.path))
        .chain(built_in.iter().copied())
        .map(Text::from)
        .collect())
}
