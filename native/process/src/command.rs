use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{io, process};

use pipeline_model::host::Cancellation;
use pipeline_model::{Category, Diagnostic, Host, Result};

use crate::supervision::{Interruption, OUTPUT_BYTES, Watch};
use crate::{Environment, platform};

/// A program to run to its end. It has no `Debug`, because its input and variables may be secret.
#[must_use]
#[derive(Clone)]
pub struct Command {
    environment: Environment,
    program: PathBuf,
    arguments: Vec<OsString>,
    overrides: Vec<(OsString, Option<OsString>)>,
    directory: Option<PathBuf>,
    input: Vec<u8>,
    timeout: Option<Duration>,
}

/// What a program wrote, and how it ended. Text is UTF-8, or else on Windows in the console's code page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// `None` when a signal ended it.
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn succeeded(&self) -> bool {
        self.exit_code == Some(0)
    }
}

impl Command {
    pub fn new(host: &dyn Host, program: &Path) -> Self {
        Self::with_environment(&Environment::of(host), program)
    }

    pub fn with_environment(environment: &Environment, program: &Path) -> Self {
        Self {
            environment: environment.clone(),
            program: program.to_owned(),
            arguments: Vec::new(),
            overrides: Vec::new(),
            directory: None,
            input: Vec::new(),
            timeout: None,
        }
    }

    pub fn arg(self, argument: impl AsRef<OsStr>) -> Self {
        self.args([argument])
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(|argument| argument.as_ref().to_owned()));
        self
    }

    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.overrides.push((name.as_ref().to_owned(), Some(value.as_ref().to_owned())));
        self
    }

    pub fn env_remove(mut self, name: impl AsRef<OsStr>) -> Self {
        self.overrides.push((name.as_ref().to_owned(), None));
        self
    }

    /// Starts the program in `directory` instead of PowerShell's location.
    pub fn current_dir(mut self, directory: impl AsRef<Path>) -> Self {
        self.directory = Some(directory.as_ref().to_owned());
        self
    }

    /// What the program reads on standard input, which is otherwise empty.
    pub fn stdin(mut self, input: impl Into<Vec<u8>>) -> Self {
        self.input = input.into();
        self
    }

    pub fn timeout(mut self, timeout: Option<Duration>) -> Self {
        self.timeout = timeout;
        self
    }

    /// Runs the program until it exits; any exit code is a result.
    ///
    /// On cancellation, `ProcessTimedOut` and `ProcessOutputTooLarge`, the program and all that it
    /// started are ended first. What it leaves running when it exits by itself is left alone.
    pub fn run(&self, cancellation: &Cancellation) -> Result<Output> {
        cancellation.check()?;
        let watch = Watch::start(cancellation, self.timeout);
        let mut command = self.prepare(platform::command(&self.program));
        if self.input.is_empty() {
            command.stdin(Stdio::null());
        }
        let child = platform::spawn(command).map_err(|error| self.not_started(&error))?;
        let (status, [stdout, stderr]) =
            platform::supervise(child, &self.input, &watch).map_err(|why| self.interrupted(why))?;
        Ok(Output {
            exit_code: status.code(),
            stdout: platform::decode(&stdout),
            stderr: platform::decode(&stderr),
        })
    }

    /// Starts the program with a pipe for each standard stream, and leaves it to the caller. It shares
    /// the terminal, so it can ask for a password, and gets Ctrl+C.
    pub fn start(&self) -> Result<process::Child> {
        let mut command = self.prepare(process::Command::new(&self.program));
        command.spawn().map_err(|error| self.not_started(&error))
    }

    fn prepare(&self, mut command: process::Command) -> process::Command {
        command.args(&self.arguments).env_clear().envs(self.environment.variables());
        for (name, value) in &self.overrides {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        if let Some(directory) = self.directory.as_deref().or(self.environment.location()) {
            command.current_dir(directory);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn not_started(&self, error: &io::Error) -> Diagnostic {
        let message = format!("'{}' could not be started: {error}.", self.program.display());
        Diagnostic::error("ProcessNotStarted", message).category(Category::InvalidOperation)
    }

    fn interrupted(&self, why: Interruption) -> Diagnostic {
        let (code, category, what) = match why {
            Interruption::Cancelled => return Diagnostic::cancelled(),
            Interruption::TimedOut(limit) => {
                let (program, seconds) = (self.program.display(), limit.as_secs_f64());
                let message =
                    format!("'{program}' did not finish within {seconds} seconds and was ended.");
                return Diagnostic::timed_out("ProcessTimedOut", message);
            }
            Interruption::TooMuchOutput => (
                "ProcessOutputTooLarge",
                Category::LimitsExceeded,
                format!("wrote more than {} MiB and was ended", OUTPUT_BYTES >> 20),
            ),
            #[cfg(unix)]
            Interruption::Prompted => (
                "ProcessPrompted",
                Category::InvalidOperation,
                "prompted on the terminal, as ssh and sudo do for a password or an unknown host, and was ended".to_owned(),
            ),
            Interruption::Lost(error) => (
                "ProcessLost",
                Category::ReadError,
                format!("started, but its outcome could not be read: {error}"),
            ),
        };
        Diagnostic::error(code, format!("'{}' {what}.", self.program.display())).category(category)
    }
}
