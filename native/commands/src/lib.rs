//! From a cmdlet's name to the function that carries it out.

mod completion;
mod from_scripts;

use std::path::Path;

use pipeline_datum::{commands as datum, read_settings, store_folders};
use pipeline_model::actions::Catalog;
use pipeline_model::redaction::as_log_line;
use pipeline_model::{Arguments, Category, Diagnostic, Failure, Host, Result};
use pipeline_review as review;
use pipeline_runner::workers::Workers;
use pipeline_runner::{self as run, Job, Request};
use pipeline_schedule::{ScheduledRun, Schedules};
use pipeline_secrets::{WithheldKeys, commands as secrets};

/// Runs the cmdlet called `name`. Its error ends the cmdlet.
pub fn run_command(
    host: &dyn Host,
    workers: &dyn Workers,
    module_root: &Path,
    name: &str,
    arguments: &Arguments,
) -> Result<()> {
    if name == "Invoke-RunnerFunction" {
        // Its error goes to the script that called, not to a log.
        let outcome = pipeline_expression::function_command(host, arguments);
        return outcome.map_err(|error| host.secrets().screen_own(error));
    }
    // Its variables may hold keys, so it has them before those are withheld.
    let timed_run = (name == "Invoke-RunnerSchedule")
        .then(|| ScheduledRun::begin(host, arguments))
        .transpose()?;
    let arguments = timed_run.as_ref().map_or(arguments, |run| &run.arguments);
    // These come from code that a command runs, or run none.
    let runs_code = !matches!(
        name,
        "Write-Redacted"
            | "Stop-TaskProcessing"
            | "Get-RunnerCompletion"
            | "Protect-DscRunnerSecret"
    );
    let _keys = runs_code.then(|| WithheldKeys::take(host)).transpose()?;
    let job = || Job::read(host, catalog(host, module_root, arguments)?, arguments);
    let schedules = || Schedules::of_this_machine(host);
    let outcome = || match name {
        "Invoke-DscRunner" => {
            run::invoke(host, workers, arguments, || Request::read(host, job()?, arguments))
        }
        "Invoke-DscPipelineRunner" => run::invoke(host, workers, arguments, || {
            Request::for_azure_devops(host, job()?, arguments)
        }),
        "Invoke-RunnerSchedule" => run::invoke(host, workers, arguments, || {
            Request::read(host, job()?.on_the_node_itself(), arguments)
        }),
        "Register-DscRunnerSchedule" => schedules().register(host, module_root, arguments),
        "Get-DscRunnerSchedule" => schedules().get(host, arguments),
        "Unregister-DscRunnerSchedule" => schedules().unregister(host, arguments),
        "Invoke-RunnerWorker" => run::work(host, arguments),
        "Start-DscRunner" => run::one_file(host, job()?, arguments),
        "Test-DscRunnerConfiguration" => review::check(host, &job()?, arguments),
        "New-DscRunnerConfiguration" => review::scaffold(host, module_root, arguments),
        "Compare-DscRunnerConfiguration" => review::compare(host, &job()?, arguments),
        "Get-DscRunnerPlan" => review::plan(host, job()?, arguments),
        "Merge-DscRunnerResult" => pipeline_report::merge_command(host, arguments),
        "Compare-DscRunnerResult" => pipeline_report::compare_command(host, arguments),
        "Build-DatumConfiguration" => datum::build_datum_configuration(host, arguments),
        "Test-DatumConfiguration" => datum::test_datum_configuration(host, arguments),
        "Resolve-DscDatumProject" => datum::resolve_dsc_datum_project(host, arguments),
        "Trace-DscRunnerValue" => datum::trace_dsc_runner_value(host, arguments),
        "Get-DscCapabilityPolicyReport" => datum::get_dsc_capability_policy_report(host, arguments),
        "ConvertTo-DscV3ConfigurationDocument" => {
            pipeline_engines::convert_to_document_command(host, arguments)
        }
        "Protect-DscRunnerSecret" => secrets::protect(host, arguments, read_settings),
        "Update-DscRunnerSecret" => secrets::update(host, arguments, read_settings, store_folders),
        "Stop-TaskProcessing" => {
            from_scripts::stop_task_processing(host);
            Ok(())
        }
        "Write-Redacted" => {
            from_scripts::write_redacted(host, arguments);
            Ok(())
        }
        "Get-RunnerCompletion" => completion::command(host, module_root, arguments),
        _ => panic!("the shim sent the unknown command {name}"),
    };
    outcome().map_err(|error| safe_for_a_log(without_secrets(host, error)))
}

/// `-ActionPath`, then `PIPELINERUNNER_ACTION_PATH`, then the module. A configuration has no say in it.
fn catalog(host: &dyn Host, module_root: &Path, arguments: &Arguments) -> Result<Catalog> {
    let variable = host.environment_setting("PIPELINERUNNER_ACTION_PATH").unwrap_or_default();
    let from_variable =
        std::env::split_paths(&variable).map(|path| path.display().to_string().into());
    let mut roots = Vec::new();
    for written in arguments.texts("ActionPath").into_iter().chain(from_variable) {
        if written.trim().is_empty() {
            continue;
        }
        let root = host.resolve_path(&written)?;
        if !root.is_dir() {
            let message = format!("The action path '{written}' is not a directory.");
            return Err(Diagnostic::error("ActionPathNotFound", message)
                .category(Category::ObjectNotFound)
                .help("Check -ActionPath and PIPELINERUNNER_ACTION_PATH."));
        }
        roots.push(root);
    }
    Ok(Catalog::new(roots, module_root.to_owned()))
}

fn without_secrets(host: &dyn Host, mut error: Diagnostic) -> Diagnostic {
    // A worker has already seen to its own error.
    if !host.secrets().are_present() || error.is(Failure::ThrownByWorker) {
        return error;
    }
    error.message = host.redact(&error.message).into_owned();
    error.help = error.help.as_deref().map(|help| host.redact(help).into_owned());
    error.parts = error.parts.iter().map(|part| host.sanitised(part)).collect();
    error.exception = None;
    error
}

/// A thrown message may have several lines, but none that a CI system would obey.
fn safe_for_a_log(mut error: Diagnostic) -> Diagnostic {
    error.message = error.message.lines().map(as_log_line).collect::<Vec<_>>().join("\n");
    error.help = error.help.as_deref().map(|help| as_log_line(help).into_owned());
    error
}
