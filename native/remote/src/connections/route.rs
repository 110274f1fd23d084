//! Calling a Target action.

use std::rc::Rc;

use pipeline_model::actions::{
    Action, ActionScript, describe, invalid_context, invalid_result, returned, stem,
};
use pipeline_model::host::Script;
use pipeline_model::{Category, Diagnostic, Failure, Host, Map, Result, Value, map};
use pipeline_plan::Address;

use super::EngineName;
use crate::machine::ThisMachine;
use crate::session::{Session, Ssh, start_process};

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
    pub(super) credential: Value,
    pub(super) engine: EngineName,
    pub(super) runner: Rc<ThisMachine>,
}

impl Route {
    /// The action's result, and the session if it is one that a built-in action has opened.
    pub(super) fn follow(&self, host: &dyn Host) -> Result<(Value, Option<Session>)> {
        let address = &self.address;
        let (session, name, is_remote) = match &self.action {
            Action::Script(script) => return Ok((self.call(host, script)?, None)),
            Action::BuiltIn(BuiltIn::Local) => {
                return Err(invalid_context("The 'Local' target has no connection to open."));
            }
            Action::BuiltIn(BuiltIn::Ssh) => {
                match self.run(host, Script::Private("Open-SubstitutedSession"))? {
                    Value::Null => (Ssh(address).connect(host)?, &*address.computer_name, true),
                    result => return Ok((result, None)),
                }
            }
            Action::BuiltIn(BuiltIn::Process) => {
                (start_process(host, address)?, "localhost", false)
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

    /// What a script gets. Of the keys that not every action has, only those that were given.
    fn context(&self) -> Map {
        let address = self.address.clone();
        let optional = map! {
            "Port" => address.port.map(i32::from),
            "UserName" => address.user_name,
            "KeyFilePath" => address.key_file_path,
            "Options" => Some(address.options).filter(|options| !options.is_empty()),
            "Subsystem" => address.subsystem,
            "PowerShellPath" => address.powershell_path,
            "Sudo" => address.sudo.then_some(true),
            "ConnectTimeoutSeconds" => address.connect_timeout.and_then(|it| i32::try_from(it.as_secs()).ok()),
            "EngineIsInline" => self.engine.is_inline.then_some(true),
        };
        let always = map! {
            "ComputerName" => address.computer_name,
            "ConfigurationName" => address.configuration_name,
            "Engine" => self.engine.name.clone(),
            "Credential" => self.credential.clone(),
        };
        optional
            .entries()
            .filter(|entry| !entry.value.is_null())
            .chain(always.entries())
            .cloned()
            .collect()
    }

    fn run(&self, host: &dyn Host, script: Script<'_>) -> Result<Value> {
        let output = host.call(script, &map! { "Context" => self.context() });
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
