//! `Test-DscRunnerConfiguration`: every problem of every node, with no resource called.

use std::collections::{BTreeSet, HashSet};

use pipeline_datum::{Caller, ModulePath};
use pipeline_model::host::ExitCode;
use pipeline_model::{Arguments, Diagnostic, Host, Map, Origin, Result};
use pipeline_runner::{Examination, Job, NodeFile, Runner, SelectedEngine, examine};

use crate::inspected::InspectedNodes;

pub fn check(host: &dyn Host, job: &Job, arguments: &Arguments) -> Result<()> {
    let findings = check_nodes(host, job, arguments);
    let has_failed = findings.as_ref().map_or(true, |found| found.iter().any(Diagnostic::is_error));
    if has_failed && arguments.switch("FailOnError") {
        host.set_exit_code(ExitCode::Failure);
    }
    for finding in &findings? {
        host.output(host.sanitised(finding).to_value());
    }
    Ok(())
}

fn check_nodes(host: &dyn Host, job: &Job, arguments: &Arguments) -> Result<Vec<Diagnostic>> {
    let mut caller = Caller::of(host, arguments)?;
    caller.policy.lists_everything = true;
    let InspectedNodes { settings, files, diagnostics: mut findings, modules, .. } =
        InspectedNodes::open_under(host, arguments, caller)?;
    let _module_path = ModulePath::with(host, &modules)?;
    let runner = lenient_runner(job, &settings, &mut findings)?;
    findings.extend(runner.setting_warnings());
    findings.extend(runner.reporting.unknown_reporters());
    let SelectedEngine { engine, warning, .. } = runner.select_engine(host, None);
    findings.extend(warning.map(|text| Diagnostic::warning("DscNotFound", text)));
    findings.extend(engine.err().map(|error| error.at(settings.origin_of("Engine"))));
    let (mut used, mut unseen) = (BTreeSet::new(), BTreeSet::new());
    for file in &files {
        let Examination { findings: found, used_modules, unseen_modules } =
            examine(host, &runner, file)?;
        findings.extend(tidy(file, found));
        used.extend(used_modules);
        unseen.extend(unseen_modules);
    }
    findings.extend(runner.engines.idle_pins(host, &used)?);
    if !unseen.is_empty() {
        host.info(&format!(
            "The types and properties of these modules were not checked, because they are not installed here or \
             the engine cannot look into them: {}.",
            Vec::from_iter(unseen).join(", ")
        ));
    }
    Ok(findings)
}

/// Reports each bad setting and goes on without it, so that it hides no other problem.
fn lenient_runner(job: &Job, settings: &Map, findings: &mut Vec<Diagnostic>) -> Result<Runner> {
    let runner = |settings| Runner::for_reading(job.clone().with_settings(settings));
    let mut usable = Map::new();
    for entry in settings.entries() {
        match runner(Map::from_iter([entry.clone()])) {
            Ok(_) => _ = usable.insert_entry(entry.clone()),
            Err(error) => findings.push(error),
        }
    }
    runner(usable)
}

/// Each single problem once, with its node, in the order of files and lines.
fn tidy(file: &NodeFile, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let whole_file = Origin::whole_file(file.path.as_path());
    let place = |problem: Diagnostic| problem.at(Some(&whole_file)).on_node(file.name.clone());
    let mut problems: Vec<_> =
        found.into_iter().flat_map(Diagnostic::into_parts).map(place).collect();
    let mut seen = HashSet::new();
    problems.retain(|problem| seen.insert((problem.origin.clone(), problem.message.clone())));
    problems.sort_by(|left, right| left.origin.cmp(&right.origin));
    problems
}
