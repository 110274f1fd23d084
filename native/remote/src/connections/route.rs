//! Calling a Target action.

use std::rc::Rc;

use pipeline_model::actions::{
    Action, ActionScript, describe, invalid_context, invalid_result, returned, stem,
};
use pipeline_model::host::Script;
use pipeline_model::{Category, Diagnostic, Failure, Host, Map, Result, Value, map};
use pipeline_plan::Address;

use super::{EngineName, FarEnd};
use crate::Account;
use crate::machine::ThisMachine;
use crate::server::{self, Builds, ServerProgram};
use crate::session::{self, Session};

#[derive(Clone, Copy)]
pub(super) enum BuiltIn {
    Local,
    Process,
    Ssh,
}

pub(super) const BUILT_INS: [(&str, BuiltIn); 3] =
    [("Local", BuiltIn::Local), ("Process", BuiltIn::Process), ("SSH", BuiltIn::Ssh)];

/// All that it takes to open a connection again.
pub(crate) struct Route {
    pub(super) address: Address,
    pub(super) action: Action<BuiltIn>,
    pub(super) far_end: FarEnd,
    pub(super) credential: Value,
    pub(super) engine: EngineName,
    pub(crate) runner: Rc<ThisMachine>,
    pub(crate) builds: Builds,
}

/// What following a route has led to.
pub(super) enum Arrival {
    /// What a script has returned.
    Returned(Value),
    Session(Session),
    Server(ServerProgram),
}

impl Route {
    pub(super) fn follow(&self, host: &dyn Host) -> Result<Arrival> {
        let Self { address, builds, .. } = self;
        let is_server = self.far_end == FarEnd::ResourceServer;
        match &self.action {
            Action::Script(script) => self.call(host, script).map(Arrival::Returned),
            Action::BuiltIn(BuiltIn::Local) => {
                Err(invalid_context("The 'Local' target has no connection to open."))
            }
            Action::BuiltIn(BuiltIn::Ssh) => {
                match self.run(host, Script::Private("Open-SubstitutedSession"))? {
                    Value::Null if is_server => {
                        server::start_over_ssh(host, address, builds, None).map(Arrival::Server)
                    }
                    Value::Null => session::start_over_ssh(host, address).map(Arrival::Session),
                    result => Ok(Arrival::Returned(result)),
                }
            }
            Action::BuiltIn(BuiltIn::Process) if is_server => {
                server::start_as_child(host, address, builds, None).map(Arrival::Server)
            }
            Action::BuiltIn(BuiltIn::Process) => {
                session::start_process(host, address).map(Arrival::Session)
            }
        }
    }

    /// For a route that leads to a resource server: another one there, which runs as `account`.
    pub(super) fn server_as(&self, host: &dyn Host, account: &Account) -> Result<ServerProgram> {
        let start =
            if self.is_to_child() { server::start_as_child } else { server::start_over_ssh };
        start(host, &self.address, &self.builds, Some(account))
    }

    pub(crate) fn is_to_child(&self) -> bool {
        matches!(self.action, Action::BuiltIn(BuiltIn::Process))
    }

    pub(super) fn leads_to(&self, address: &Address, far_end: FarEnd) -> bool {
        self.far_end == far_end && self.address == *address
    }

    /// What a built-in action gives in the place of a script's result.
    pub(super) fn result(&self, ps_session: Value) -> Value {
        let name = if self.is_to_child() { "localhost" } else { &self.address.computer_name };
        let result = map! {
            "ComputerName" => name,
            "IsRemote" => !self.is_to_child(),
            "CimSession" => Value::Null,
            "PSSession" => ps_session,
        };
        result.into()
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
            "UseSsl" => address.use_ssl.then_some(true),
            "Authentication" => address.authentication,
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
