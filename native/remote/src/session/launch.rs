//! One attempt to get a session from a program.

use std::path::Path;
use std::time::{Duration, Instant};

use pipeline_model::host::Script;
use pipeline_model::{Host, Map, Result, Value, map};

use crate::refusal::{Refusal, one_line, show_greeting};

/// An open session, and the program that carries it. Whoever gets one must [`close`](Self::close) it.
#[derive(Clone, Debug)]
pub(crate) struct Session {
    pub ps_session: Value,
    program: Value,
}

impl Session {
    /// Ends the session and its program. It works after Ctrl+C.
    pub(crate) fn close(&self, host: &dyn Host) {
        dispose(host, &self.program);
    }
}

pub(super) struct Launch<'a> {
    pub program: &'a Path,
    pub arguments: Vec<String>,
    /// Changes to PowerShell's environment. A null removes the variable.
    pub environment: Map,
    /// The variables that the server removes once it has started.
    pub start_up_variables: Vec<&'static str>,
    pub computer_name: &'a str,
    pub heartbeat: Duration,
}

impl Launch<'_> {
    pub(super) fn open(
        self,
        host: &dyn Host,
        deadline: Instant,
    ) -> Result<Result<Session, Refusal>> {
        host.verbose(|| {
            format!("Starting {} {}", self.program.display(), self.arguments.join(" "))
        });
        let directory = host.resolve_path(".").ok().filter(|directory| directory.is_dir());
        let parameters = map! {
            "Program" => &*self.program.to_string_lossy(),
            "Arguments" => self.arguments.into_iter().collect::<Value>(),
            "Environment" => self.environment,
            "Directory" => directory.map(|directory| directory.display().to_string()),
            "ComputerName" => self.computer_name,
            "HeartbeatSeconds" => self.heartbeat.as_secs_f64(),
            "StartUpVariables" => self.start_up_variables.into_iter().collect::<Value>(),
        };
        let program =
            Value::from_output(host.call(Script::Private("Start-ProgramSession"), &parameters)?);
        let outcome = wait(host, &program, deadline);
        if !matches!(outcome, Ok(Ok(_))) {
            dispose(host, &program);
            // Ctrl+C on a terminal ends the program too.
            host.cancellation().check()?;
        }
        Ok(outcome?.map(|ps_session| Session { ps_session, program }))
    }
}

fn wait(host: &dyn Host, program: &Value, deadline: Instant) -> Result<Result<Value, Refusal>> {
    let transcript = || -> Result<String> {
        let [text] = host.members_of(program, ["Transcript"])?;
        Ok(one_line(&host.text_of(&text.unwrap_or_default())?))
    };
    while Instant::now() < deadline {
        let news = host
            .call(Script::Private("Wait-ProgramSession"), &map! { "Opening" => program.clone() })?;
        match host.members_of(&Value::from_output(news), ["Session", "Failure", "ExitCode"])? {
            [Some(session), ..] => {
                show_greeting(host, &transcript()?);
                return Ok(Ok(session));
            }
            [_, Some(failure), exit_code] => {
                let exit_code = exit_code.and_then(|code| code.scalar_text()?.parse().ok());
                return Ok(Err(Refusal::Ended {
                    exit_code,
                    cause: one_line(&host.text_of(&failure)?),
                }));
            }
            _ => {}
        }
    }
    Ok(Err(Refusal::TimedOut { transcript: transcript()? }))
}

fn dispose(host: &dyn Host, program: &Value) {
    if let Some(program) = program.as_object() {
        host.dispose(program);
    }
}
