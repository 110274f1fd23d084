//! The system's own scheduler.

mod systemd;
mod tasks;

use std::path::PathBuf;

use pipeline_model::{Category, Diagnostic, Host, Result};
use pipeline_process::{Command, Output, find_program};

use crate::definition::Timing;

/// What is to be started, and when. Nothing in it is a secret: every account can read it.
pub(crate) struct TimedCommand<'a> {
    pub name: &'a str,
    pub program: PathBuf,
    pub arguments: Vec<String>,
    /// What PowerShell needs in order to start.
    pub dotnet_root: Option<String>,
    pub timing: Timing,
}

pub(crate) trait Scheduler {
    /// Fails when this machine has none.
    fn check(&self, host: &dyn Host) -> Result<()>;

    /// Replaces a command of the same name. A run that is under way goes on.
    fn install(&self, host: &dyn Host, command: &TimedCommand<'_>) -> Result<()>;

    /// A command that is gone already is no error. A run that is under way goes on.
    fn remove(&self, host: &dyn Host, name: &str) -> Result<()>;

    /// Whether it will start that command again, also after a restart.
    fn is_armed(&self, host: &dyn Host, name: &str) -> Result<bool>;
}

pub(crate) fn of_this_machine() -> Box<dyn Scheduler> {
    if cfg!(windows) { Box::new(tasks::Tasks) } else { Box::new(systemd::Systemd) }
}

fn ask(host: &dyn Host, program: &str, arguments: &[&str]) -> Result<Output> {
    let path = find_program(host, program)
        .ok_or_else(|| failed(format!("'{program}' is not on PATH.")))?;
    Command::new(host, &path).args(arguments).run(host.cancellation())
}

fn tell(host: &dyn Host, program: &str, arguments: &[&str]) -> Result<()> {
    let output = ask(host, program, arguments)?;
    let words = format!("{} {}", output.stdout.trim(), output.stderr.trim());
    let refusal =
        || failed(format!("'{program} {}' failed: {}", arguments.join(" "), words.trim()));
    output.succeeded().then_some(()).ok_or_else(refusal)
}

fn failed(message: String) -> Diagnostic {
    Diagnostic::error("SchedulerFailed", message).category(Category::InvalidOperation)
}
