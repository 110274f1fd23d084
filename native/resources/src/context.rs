//! What one method of a resource works with, and how it runs other programs.

use std::env::{join_paths, split_paths};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pipeline_model::host::Cancellation;
use pipeline_model::{Diagnostic, Result};
use pipeline_process::{Command, Environment, Output, find_program_in};
use serde::{Deserialize, Serialize};

use crate::error::{OnPath, failed};
use crate::{AtHand, Source, Supply};

/// `su`, cron and many CI agents leave these off `PATH`, though packages' scripts rely on them.
const SYSTEM_FOLDERS: &[&str] =
    if cfg!(unix) { &["/usr/local/sbin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"] } else { &[] };

pub struct Context<'a> {
    /// A relative path starts at its location.
    pub environment: Environment,
    pub cancellation: &'a Cancellation,
    pub started: Instant,
    pub timeout: Option<Duration>,
    /// Whether a Set is due to another resource's change.
    pub is_notified: bool,
    /// Whether this is a retry after a Set that failed, and may have done half of its work.
    pub follows_failure: bool,
    /// Whether any property was made of a secret.
    pub holds_secret: bool,
    /// What the property `Source` names.
    pub source: Option<&'a Source>,
    pub supply: &'a dyn Supply,
    pub neighbours: &'a [Neighbour],
}

/// A path that another resource of the node manages, and that a purge spares.
#[derive(Clone, Serialize, Deserialize)]
pub struct Neighbour {
    pub path: PathBuf,
    /// Whether that resource also puts things there that are not known beforehand.
    pub is_filled: bool,
}

impl From<PathBuf> for Neighbour {
    fn from(path: PathBuf) -> Self {
        Self { path, is_filled: false }
    }
}

impl<'a> Context<'a> {
    pub fn new(environment: Environment, cancellation: &'a Cancellation) -> Self {
        Self {
            environment,
            cancellation,
            started: Instant::now(),
            timeout: None,
            is_notified: false,
            follows_failure: false,
            holds_secret: false,
            source: None,
            supply: &AtHand,
            neighbours: &[],
        }
    }

    /// Fails once the run is cancelled, or the method's time is up.
    pub(crate) fn check(&self) -> Result<()> {
        self.cancellation.check()?;
        match self.timeout {
            Some(limit) if self.started.elapsed() >= limit => {
                let seconds = limit.as_secs_f64();
                let message =
                    format!("it did not finish within {seconds} seconds and was stopped.");
                Err(Diagnostic::timed_out("ResourceTimedOut", message))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.timeout.map(|limit| limit.saturating_sub(self.started.elapsed()))
    }

    pub(crate) fn absolute(&self, path: &Path) -> Result<PathBuf> {
        if cfg!(unix) && is_of_windows(path) {
            let shown = path.display();
            return Err(failed(format!(
                "'{shown}' has a drive or a backslash, which this system does not know."
            )));
        }
        let joined = self.environment.location().map_or_else(|| path.into(), |it| it.join(path));
        if !joined.is_absolute() {
            let shown = path.display();
            return Err(failed(format!(
                "'{shown}' is relative, and the current location is no folder."
            )));
        }
        std::path::absolute(&joined).trying_to("find", path)
    }

    /// On Windows each `%NAME%` of a variable that exists gives way to its value.
    pub(crate) fn with_variables(&self, path: &Path) -> PathBuf {
        let (written, mut done) = (path.to_string_lossy(), String::new());
        let mut rest = &*written;
        while let Some((before, after)) = rest.split_once('%').filter(|_| cfg!(windows)) {
            let known = after
                .split_once('%')
                .and_then(|(name, next)| Some((self.environment.get(name)?, next)));
            let (text, next) = known.unwrap_or(("%", after));
            done.extend([before, text]);
            rest = next;
        }
        (done + rest).into()
    }

    pub fn find_program(&self, name: &str) -> Option<PathBuf> {
        find_program_in(name, &self.search_path())
    }

    pub(crate) fn require_program(&self, name: &str) -> Result<PathBuf> {
        self.find_program(name)
            .ok_or_else(|| failed(format!("The program '{name}' is not installed.")))
    }

    /// One of the system's own programs, set to answer in English.
    pub(crate) fn tool(&self, name: &str) -> Result<Command> {
        let command = Command::with_environment(&self.environment, &self.require_program(name)?);
        Ok(command.env("PATH", self.search_path()).env("LC_ALL", "C").env_remove("LANGUAGE"))
    }

    /// Any exit code is a result.
    pub(crate) fn output_of(&self, command: Command) -> Result<Output> {
        // Where the method's time is up, that is the limit to name, and not the program's share of it.
        let output = command.timeout(self.time_left()).run(self.cancellation);
        output.map_err(|error| self.check().err().unwrap_or(error))
    }

    /// Returns its standard output, or fails in its own words. `what` names it.
    pub(crate) fn run(&self, what: &str, command: Command) -> Result<String> {
        let output = self.output_of(command)?;
        if output.succeeded() { Ok(output.stdout) } else { Err(complaint(what, &output)) }
    }

    pub(crate) fn search_path(&self) -> OsString {
        let own = self.environment.get("PATH").unwrap_or_default();
        let mut folders: Vec<_> = split_paths(own).filter(|it| *it != Path::new("")).collect();
        for folder in SYSTEM_FOLDERS.iter().map(PathBuf::from) {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        join_paths(folders).unwrap_or_else(|_| own.into())
    }
}

/// The error for a program that has failed.
pub(crate) fn complaint(what: &str, output: &Output) -> Diagnostic {
    let ending = output
        .exit_code
        .map_or("was ended by a signal".to_owned(), |code| format!("failed with exit code {code}"));
    // It is not cut here: half of a secret would no longer be recognised.
    match format!("{}\n{}", output.stdout.trim_end(), output.stderr).trim() {
        "" => failed(format!("{what} {ending}, and wrote nothing.")),
        words => failed(format!("{what} {ending}: {words}")),
    }
}

/// On Unix, `C:\x`, `Temp:/x` and `out\x` would each be made as a name of their own.
fn is_of_windows(path: &Path) -> bool {
    let text = path.to_string_lossy();
    path.is_relative()
        && (text.contains('\\') || text.split('/').next().is_some_and(|it| it.ends_with(':')))
}
