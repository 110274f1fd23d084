//! `-ThrottleLimit`: nodes run in worker processes, and are logged as if one after another.
//!
//! Nodes and their results travel through a `queue` on disk, so that a result outlives its worker.
//! Only the streams and the caller's own objects travel through PowerShell's remoting.

mod coordinator;
mod queue;

use pipeline_model::actions::Catalog;
use pipeline_model::{Arguments, Host, Map, Number, Result, Value, files, map};

use self::coordinator::Coordinator;
use self::queue::Queue;
use super::{Outcome, connect};
use crate::configuration::NodeFile;
use crate::file::run_file;
use crate::runner::{Options, Runner};

/// The caller's parameters that mean the same in a worker.
const FORWARDED: [&str; 9] = [
    "BypassDatumPolicy",
    "Connect",
    "ConnectAction",
    "ConnectContext",
    "Engine",
    "EngineAction",
    "EngineVersion",
    "Mode",
    "ReportAction",
];

pub(super) fn throttle_limit(arguments: &Arguments) -> usize {
    arguments.get("ThrottleLimit").and_then(as_count).unwrap_or(1)
}

pub(super) fn run_in_workers(
    host: &dyn Host,
    runner: &Runner,
    arguments: &Arguments,
    nodes: &[NodeFile],
) -> Result<Outcome> {
    let parent = host.temporary_directory();
    let folder = files::private_directory(&parent, "queue").map_err(queue::unusable(&parent))?;
    let queue = Queue::at(folder.path().to_owned());
    queue.fill(host, nodes)?;
    let parameters = worker_parameters(&runner.options, arguments, &queue);
    Ok(Coordinator::new(host, runner, nodes, queue, parameters).run(throttle_limit(arguments)))
}

/// `Invoke-RunnerWorker`: runs nodes until none is left. Its output is the index of each as it starts.
pub(crate) fn work(host: &dyn Host, catalog: &Catalog, arguments: &Arguments) -> Result<()> {
    let queue = Queue::at(arguments.required_path(host, "Queue")?);
    let name = arguments.required_text("Worker")?;
    let settings = arguments.table(host, "RunnerSettings")?;
    let runner =
        Runner::new(Options::with_engine_settings(host, catalog.clone(), arguments, settings)?)?;

    let mut next = 0;
    let _console = queue.capture_console(name)?;
    let outcome = connect(host, &runner.options, arguments).and_then(|()| {
        while let Some((index, file)) = queue.claim(next, name)? {
            host.output(index);
            let _console = queue.capture_console(index)?;
            let ended = run_file(host, &runner, &file);
            queue.hand_in(index, &ended.result)?;
            ended.fatal.map_or(Ok(()), Err)?;
            next = index + 1;
        }
        Ok(())
    });
    // A worker that was stopped on its own is replaced; any other error ends the run.
    if outcome.as_ref().is_err_and(|error| !error.is_cancellation()) {
        queue.close();
    }
    outcome
}

/// Paths go resolved, because a worker lacks the caller's drives.
fn worker_parameters(options: &Options, arguments: &Arguments, queue: &Queue) -> Map {
    let text = |path: &std::path::Path| path.display().to_string();
    let mut parameters = map! {
        "Queue" => text(queue.folder()),
        "RunnerSettings" => options.settings.clone(),
        "ReportPath" => options.report_path.as_deref().map(text),
        "ActionPath" => options.catalog.extra_roots().iter().map(|root| text(root)).collect::<Value>(),
    };
    for entry in FORWARDED.iter().filter_map(|name| arguments.0.entry(name)) {
        parameters.insert_entry(entry.clone());
    }
    parameters
}

fn as_count(value: &Value) -> Option<usize> {
    match value {
        Value::Number(Number::Int(count)) => usize::try_from(*count).ok(),
        _ => None,
    }
}
