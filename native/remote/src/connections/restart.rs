//! Restarting a target. It has restarted when a new session reports a different boot.

use std::rc::Rc;
use std::time::{Duration, Instant};

use pipeline_model::{Category, Diagnostic, Host, Result, Text};
use pipeline_plan::Address;

use super::connection::Connection;
use super::route::Route;

const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// A target that has been told to restart.
pub(super) struct PendingRestart {
    name: String,
    route: Rc<Route>,
    old_boot: Text,
    started: Instant,
    timeout: Duration,
}

pub(super) fn begin(
    host: &dyn Host,
    connection: &Connection,
    timeout: Duration,
) -> Result<PendingRestart> {
    let name = connection.name().to_owned();
    let failed = |cause: &str| {
        Diagnostic::error(
            "RestartFailed",
            format!("The target [{name}] could not be restarted: {cause}"),
        )
        .category(Category::InvalidOperation)
    };
    let route = connection.route.clone().ok_or_else(|| failed("It is the runner itself."))?;
    let old_boot = connection
        .boot(host)
        .map_err(|error| if error.is_cancellation() { error } else { failed(&error.message) })?;
    match connection.machine.restart(host) {
        Ok(Some(refusal)) => {
            return Err(failed(&refusal)
                .help("The account that connects needs the right to restart that computer, as it has with 'sudo: true'."));
        }
        Ok(None) => {}
        Err(lost) => host.verbose(|| format!("The session to [{name}] ended: {lost}")),
    }
    Ok(PendingRestart { name, route, old_boot, started: Instant::now(), timeout })
}

impl PendingRestart {
    pub(super) fn address(&self) -> &Address {
        &self.route.address
    }

    pub(super) fn wait(&self, host: &dyn Host) -> Result<Connection> {
        loop {
            host.cancellation().sleep(LONGEST_PAUSE.min(self.timeout / 10))?;
            let status = match self.reconnect(host) {
                Ok(Some(connection)) => return Ok(connection),
                Ok(None) => "It answers, but has not gone down.".to_owned(),
                Err(error) if error.is_cancellation() => return Err(error),
                Err(error) => format!("The last attempt to connect failed: {error}"),
            };
            if self.started.elapsed() >= self.timeout {
                return Err(self.timed_out(&status));
            }
            host.verbose(|| format!("Waiting for [{}] to restart. {status}", self.name));
        }
    }

    /// A connection to the new boot, or `None` while the old one still answers.
    fn reconnect(&self, host: &dyn Host) -> Result<Option<Connection>> {
        let connection = Connection::open(host, &self.route)?;
        let boot = connection.boot(host);
        if boot.as_ref().is_ok_and(|boot| *boot != self.old_boot) {
            return Ok(Some(connection));
        }
        connection.close(host);
        boot.map(|_| None)
    }

    fn timed_out(&self, status: &str) -> Diagnostic {
        let seconds = self.timeout.as_secs_f64();
        let message = format!(
            "The target [{}] did not restart within {seconds} seconds. {status}",
            self.name
        );
        Diagnostic::error("RestartTimedOut", message)
            .category(Category::OperationTimeout)
            .help("If it needs longer, raise PipelineRunnerSettings.RebootTimeoutSeconds.")
    }
}
