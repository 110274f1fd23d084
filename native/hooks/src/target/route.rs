//! Calling a Target action.

use pipeline_model::actions::{Action, ActionScript, stem};
use pipeline_model::host::Script;
use pipeline_model::{Category, Diagnostic, Failure, Host, Map, Result, Value, map};
use pipeline_remote::{Session, start_process};

use super::address::Address;
use crate::action::{describe, invalid_context, invalid_result, returned};

#[derive(Clone, Copy)]
pub(super) enum BuiltIn {
    Local,
    Process,
    Ssh,
}

pub(super) const BUILT_INS: [(&str, BuiltIn); 3] =
    [("Local", BuiltIn::Local), ("Process", BuiltIn::Process), ("SSH", BuiltIn::Ssh)];

/// All that it takes to open a connection again.
pub(super) struct Route {
    pub(super) address: Address,
    pub(super) action: Action<BuiltIn>,
    /// What a script gets.
    pub(super) context: Map,
}

impl Route {
    /// The action's result, and the session if it is one that a built-in action has opened.
    pub(super) fn follow(&self, host: &dyn Host) -> Result<(Value, Option<Session>)> {
        let ssh = &self.address.ssh;
        let (session, name, is_remote) = match &self.action {
            Action::Script(script) => return Ok((self.call(host, script)?, None)),
            Action::BuiltIn(BuiltIn::Local) => {
                return Err(invalid_context("The 'Local' target has no connection to open."));
            }
            Action::BuiltIn(BuiltIn::Ssh) => {
                ssh.check_names()?;
                match self.run(host, Script::Private("Open-SubstitutedSession"))? {
                    Value::Null => (ssh.connect(host)?, &*ssh.computer_name, true),
                    result => return Ok((result, None)),
                }
            }
            // A resource meant for another computer would change this one.
            Action::BuiltIn(BuiltIn::Process)
                if !matches!(&*ssh.computer_name, "" | "localhost") =>
            {
                let name = &ssh.computer_name;
                let message =
                    format!("[Actions/Target/Process] It runs on this computer, not on '{name}'.");
                return Err(
                    invalid_context(message).help("Remove computerName, or use the SSH action.")
                );
            }
            Action::BuiltIn(BuiltIn::Process) => {
                (start_process(host, &ssh.server)?, "localhost", false)
            }
        };
        let result = map! {
            "ComputerName" => name,
            "IsRemote" => is_remote,
            "CimSession" => Value::Null,
            "PSSession" => session.ps_session.clone(),
        };
        Ok((result.into(), Some(session)))
    }

    fn run(&self, host: &dyn Host, script: Script<'_>) -> Result<Value> {
        let output = host.call(script, &map! { "Context" => self.context.clone() });
        output.map(returned).map_err(|error| {
            if is_connection_failure(host, &error) {
                error.category(Category::ResourceUnavailable).failure(Failure::Unreachable)
            } else {
                error
            }
        })
    }

    fn call(&self, host: &dyn Host, script: &ActionScript) -> Result<Value> {
        match self.run(host, Script::File(&script.path))? {
            result @ (Value::Map(_) | Value::Object(_)) => Ok(result),
            // With no session an engine works on this machine, which must never happen by mistake.
            other => {
                let (action, what) = (stem(&script.path), describe(&other));
                Err(invalid_result(format!(
                    "The Target action '{action}' returned {what}, not a connection."
                ))
                .help("Return a hashtable with ComputerName, IsRemote, PSSession and CimSession."))
            }
        }
    }
}

fn is_connection_failure(host: &dyn Host, error: &Diagnostic) -> bool {
    error.exception.clone().is_some_and(|exception| {
        let answer = host
            .call(Script::Private("Test-ConnectionFailure"), &map! { "Exception" => exception });
        answer.is_ok_and(|answer| returned(answer) == Value::Bool(true))
    })
}
