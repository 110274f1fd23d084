//! `Start-DscRunner`: one file, whose result is returned as it is, with no `report.json`.

use std::slice;
use std::time::SystemTime;

use pipeline_datum::ModulePath;
use pipeline_hooks::Provenance;
use pipeline_ledger::{Conclusion, Event, Heading};
use pipeline_model::{Arguments, Category, Diagnostic, Host, Map, Result, Text};
use pipeline_policy::{Governance, Policy};

use super::here::Here;
use super::recorder::refuse_to_overwrite;
use super::restart::restart_if_wanted;
use super::shared_ledger::SharedLedger;
use crate::documents::{Import, ImportRequest};
use crate::file::Assignment;
use crate::foreseen_secrets;
use crate::job::Job;
use crate::node_file::NodeFile;
use crate::planning::Draft;
use crate::policy::refuse_governed;
use crate::runner::Runner;
use crate::tags::tags_of;

pub fn one_file(host: &dyn Host, mut job: Job, arguments: &Arguments) -> Result<()> {
    let _module_path = ModulePath::as_it_is(host)?;
    job.options.engine.follows_settings = false;
    job.options.policy_bypassed = arguments.switch("PolicyBypassed");
    let path = arguments.path(host, "FilePath")?.unwrap_or_default();
    job.options.commit = Provenance::of(host, &path).commit.map(Text::from);
    let runner = Runner::new(job.with_settings(arguments.table(host, "RunnerSettings")?))?;
    runner.setting_warnings().iter().for_each(|warning| host.report(warning));
    let written = arguments.text("FilePath").unwrap_or_default();
    let mut file =
        only_node(host, NodeFile::new(written, path), arguments, &runner.job.given.settings)?;
    if arguments.get("Policy").is_some() {
        let policy = Policy::from_table(arguments.table(host, "Policy")?)?;
        file.governance =
            Some(Governance::of_compiled_file(policy, &file.path, &file.name)?.into());
    }
    let tags = &runner.job.options.tags;
    let draft = Draft::of(&file, &runner);
    if let Some(resources) = draft.resources().filter(|_| !tags.is_empty()) {
        tags.check_against(&tags_of(resources).collect())?;
    }
    if let Some(folder) = &runner.job.options.report_path {
        refuse_to_overwrite(folder, slice::from_ref(&file))?;
        pipeline_report::prepare_folder(folder)?;
    }
    if let Ok(plan) = &draft.plan {
        foreseen_secrets::learn(host, &runner, &plan.configuration);
    }

    let (mode, started_at) = (runner.job.options.mode, Some(SystemTime::now()));
    let ledger = SharedLedger::new(Heading { mode: Some(mode), started_at, ..Heading::default() });
    ledger.list(slice::from_ref(&file), mode);
    let watchdog = ledger.watched(host, runner.reporting.last_resort(host, false))?;
    let assignment = Assignment { file, draft };
    let outcome =
        Here::new(host, &runner, &ledger).at(0, |file_runner| file_runner.run(assignment));
    drop(watchdog);

    ledger.lock().conclude(Conclusion::Finished);
    if let Err(error) = runner.reporting.finish_page(host, &ledger.snapshot()) {
        host.report(&error);
        ledger.lock().apply(0, Event::ReportFailed(host.for_record(&error.message)));
    }
    outcome?;
    restart_if_wanted(host, &ledger).unwrap_or_else(|error| host.report(&error));
    for result in &ledger.snapshot().files {
        host.output(pipeline_report::file_object(result));
    }
    Ok(())
}

/// Under `-Policy` the file is read as it is, since a script or a composite is code.
fn only_node(
    host: &dyn Host,
    mut file: NodeFile,
    arguments: &Arguments,
    settings: &Map,
) -> Result<NodeFile> {
    refuse_governed("Start-DscRunner", &file.path)?;
    let (name, is_governed) = (arguments.text("NodeName"), arguments.get("Policy").is_some());
    if is_governed || !file.path.is_file() {
        return name.map_or(Ok(()), |name| file.rename(name)).map(|()| file);
    }
    let mut import = Import::of(host, vec![file], &ImportRequest::of(host, arguments)?, settings)?;
    import.show_warnings(host);
    import.require(&import.files.iter().map(|it| it.name.clone()).collect::<Vec<_>>())?;
    if import.files.len() > 1 {
        return Err(Diagnostic::error(
            "SeveralNodes",
            "The script has several nodes, and Start-DscRunner runs one.",
        )
        .category(Category::InvalidArgument)
        .help("Run it with Invoke-DscRunner -ConfigurationFile."));
    }
    name.map_or(Ok(()), |name| import.rename(name))?;
    Ok(import.files.remove(0))
}
