//! `Invoke-RunnerWorker`: a worker's side of a parallel run.

use std::time::Duration;

use pipeline_engines::Catalogue;
use pipeline_model::{Arguments, Host, Result};

use super::console;
use super::exchange::Exchange;
use crate::configuration::NodeFile;
use crate::file::{Environment, Job, Workplace};
use crate::options::Options;
use crate::run::request::Connect;
use crate::runner::Runner;

const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// Runs the jobs that it is given until the exchange closes. It writes `true` as each begins and
/// `false` as it ends, which tells whose log the records between them are.
pub(crate) fn work(host: &dyn Host, options: Options, arguments: &Arguments) -> Result<()> {
    let exchange = Exchange::at(arguments.required_path(host, "Exchange")?);
    let name = arguments.required_text("Worker")?;
    let owns_process = arguments.switch("OwnsProcess");
    let (environment, catalogue) = if owns_process {
        (Environment::Exported, Catalogue::default())
    } else {
        (Environment::Untouched, Catalogue::shared_in(exchange.folder().to_owned()))
    };
    let settings = arguments.table(host, "RunnerSettings")?;
    let runner = Runner::new(options, settings)?.with_catalogue(catalogue);
    let capture =
        |topic: &str| owns_process.then(|| console::capture(&exchange, topic)).transpose();

    let _console = capture(name)?;
    let _signed_in = Connect::read(arguments).sign_in(host, &runner.options)?;
    let mut turn = 0;
    while let Some((node, file)) = next_job(host, &exchange, name, turn)? {
        let journal = exchange.open_journal(node)?;
        let _console = capture(&node.to_string())?;
        host.output(true);
        Workplace { host, runner: &runner, environment, journal: &journal }
            .run(Job { file, draft: None })?;
        host.output(false);
        turn += 1;
    }
    Ok(())
}

fn next_job(
    host: &dyn Host,
    exchange: &Exchange,
    name: &str,
    turn: usize,
) -> Result<Option<(usize, NodeFile)>> {
    loop {
        // In this order, so that a job that was posted before the closing is not missed.
        let is_closed = exchange.is_closed();
        match exchange.collect(name, turn)? {
            None if !is_closed => host.cancellation().sleep(POLL_INTERVAL)?,
            job => return Ok(job),
        }
    }
}
