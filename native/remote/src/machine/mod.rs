//! What a run asks of the machine that a resource is applied to. No caller names a script.

mod dsc_program;
mod foreign;
mod requests;
mod server;
mod session;
mod this;

use std::time::Duration;

pub(crate) use foreign::ForeignMachine;
use pipeline_model::actions::ActionScript;
use pipeline_model::{Category, Diagnostic, Host, Map, Result, Text, Value};
use pipeline_plan::ModuleSettings;
use pipeline_process::Output;
use pipeline_resources::{Answers, Blob, Call};
pub use requests::{DscInvocation, Import, MethodCall, Requirements};
pub(crate) use server::ServerMachine;
pub(crate) use session::SessionMachine;
pub use this::ThisMachine;

use crate::modules::Shipment;
use crate::state::NodeStore;

/// When a `timeout` passes, the operation ends with the programs that it started.
pub trait Machine {
    /// Its operating system, size and addresses, as plain data.
    fn facts(&self, host: &dyn Host, timeout: Option<Duration>) -> Result<Value>;

    /// Calls a built-in resource. `lacking` are the files of its source that a Test has found it to need.
    fn call_built_in(&self, host: &dyn Host, call: Call<'_>, lacking: &[Blob]) -> Result<Answers>;

    /// Where the `Direct` and `DscV3` engines run resources. `None` when it has no PowerShell of ours.
    fn runtime(&self) -> Option<&dyn ResourceRuntime>;

    /// Calls the `DscV2` engine's `script` with `context`, and returns its output.
    fn invoke_dsc_v2(
        &self,
        host: &dyn Host,
        script: &ActionScript,
        context: Map,
        timeout: Option<Duration>,
    ) -> Result<Vec<Value>>;

    /// The `error` of a team's own engine that used the session, as a lost connection if it is one.
    fn explain(&self, _host: &dyn Host, error: Diagnostic) -> Diagnostic {
        error
    }

    /// False once the way to it is known to be gone.
    fn is_open(&self, _host: &dyn Host) -> bool {
        true
    }

    /// Ends the process of a detour, and waits for that. A resource server does so when it is dropped.
    fn leave(&self, _host: &dyn Host) {}

    /// Keeps its nodes' state and locks. It is the runner's where no code of ours can run there.
    fn store(&self) -> &dyn NodeStore;

    /// Text that differs from one boot to the next.
    fn boot_identity(&self, host: &dyn Host) -> Result<Text>;

    /// Asks it to restart, and returns its reason if it refuses. An error may be the restart itself,
    /// which can end the session before the answer gets out.
    fn restart(&self, host: &dyn Host) -> Result<Option<Text>>;
}

/// Where a machine has Windows PowerShell, which alone has the Local Configuration Manager's commands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WindowsPowerShell {
    Absent,
    /// It is the PowerShell that was asked.
    Itself,
    At(Text),
}

impl WindowsPowerShell {
    /// The error for a machine without it, which messages call `machine`.
    pub fn missing_on(machine: &str) -> Diagnostic {
        let message = format!("it needs Windows PowerShell 5.1, which {machine} does not have");
        Diagnostic::error("NoWindowsPowerShell", message).category(Category::NotInstalled)
    }

    fn of(answer: &Value) -> Self {
        match answer {
            Value::String(path) => Self::At(path.clone()),
            Value::Bool(true) => Self::Itself,
            _ => Self::Absent,
        }
    }
}

/// The PowerShell of a machine, in which resources are looked up and called.
pub trait ResourceRuntime {
    /// What messages call it: `the runner`, or a computer's name in brackets.
    fn name(&self) -> String;

    /// Tells one session from another, even on the same computer. `None` for the runner's own.
    fn session_id(&self) -> Option<&Text>;

    /// Whether it can use the runner's modules only as copies, whatever the settings say.
    fn needs_shipping(&self) -> bool {
        false
    }

    fn windows_powershell(&self, host: &dyn Host) -> Result<WindowsPowerShell>;

    /// What the files of a module say of its resources, as plain data. Null when it is not installed.
    fn find_module(
        &self,
        host: &dyn Host,
        name: &str,
        version: Option<&str>,
        timeout: Option<Duration>,
    ) -> Result<Value>;

    /// The folders in which it looks for modules.
    fn module_folders(&self, host: &dyn Host) -> Result<Vec<Text>>;

    /// Gives it the runner's copy of a module, with those that this requires. `None` when nothing was to be sent.
    fn receive_module(
        &self,
        host: &dyn Host,
        settings: &ModuleSettings,
        name: &str,
    ) -> Result<Option<Shipment>>;

    /// Loads a resource, and returns its description as plain data.
    fn import(
        &self,
        host: &dyn Host,
        import: &Import<'_>,
        timeout: Option<Duration>,
    ) -> Result<Value>;

    fn invoke(
        &self,
        host: &dyn Host,
        call: MethodCall<'_>,
        timeout: Option<Duration>,
    ) -> Result<Value>;

    /// Invokes `test`. Where that saves a round trip, `get` goes along and is made if there is a verdict.
    fn test_then_get(
        &self,
        host: &dyn Host,
        test: MethodCall<'_>,
        _get: MethodCall<'_>,
        timeout: Option<Duration>,
    ) -> Result<(Value, Option<Result<Value>>)> {
        Ok((self.invoke(host, test, timeout)?, None))
    }

    /// `None` when it has no `dsc`.
    fn run_dsc(
        &self,
        host: &dyn Host,
        invocation: &DscInvocation<'_>,
        timeout: Option<Duration>,
    ) -> Result<Option<Output>>;
}

/// The scripts in `Private/` that more than one kind of machine runs. They stand alone, and suit
/// Windows PowerShell 5.1.
mod scripts {
    pub(super) const BOOT: &str = "Remote/Get-Boot";
    pub(super) const FACTS: &str = "Get-Fact";
    pub(super) const FIND_MODULE: &str = "Find-ResourceModule";
    pub(super) const IMPORT: &str = "Import-Resource";
    pub(super) const INVOKE: &str = "Invoke-ResourceMethod";
    pub(super) const MODULE_FOLDERS: &str = "Remote/Get-ModuleFolder";
    pub(super) const RESTART: &str = "Remote/Restart-Machine";
    pub(super) const WINDOWS_POWERSHELL: &str = "Remote/Find-WindowsPowerShell";
}

fn texts(list: &Value) -> Vec<Text> {
    list.items().iter().filter_map(Value::scalar_text).collect()
}
