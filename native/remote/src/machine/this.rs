//! The runner's own machine, in the caller's own runspace.

use std::cell::OnceCell;
use std::path::Path;
use std::time::Duration;

use pipeline_model::actions::ActionScript;
use pipeline_model::host::Script;
use pipeline_model::{Diagnostic, Host, Map, Result, Text, Value, map};
use pipeline_plan::ModuleSettings;
use pipeline_process::{Command, Environment, Output, find_program};
use pipeline_resources::{Answers, AtHand, Blob, Call};

use super::{
    DscInvocation, Import, Machine, MethodCall, ResourceRuntime, WindowsPowerShell, scripts, texts,
};
use crate::modules::{Catalogue, Shipment, Shipper};
use crate::state::{NodeStore, StateFolder};

#[derive(Default)]
pub struct ThisMachine {
    pub(crate) state: StateFolder,
    catalogue: Catalogue,
    pub(super) shipper: Shipper,
    /// The table that holds the resources which the run has loaded.
    loaded: OnceCell<Value>,
}

impl ThisMachine {
    pub fn new(state: StateFolder, catalogue: Catalogue) -> Self {
        Self { state, shipper: Shipper::new(catalogue.clone()), catalogue, loaded: OnceCell::new() }
    }

    /// Has the system restart in a minute, in which the caller's script can end. Returns its reason if it refuses.
    pub fn restart_soon(host: &dyn Host) -> Result<Option<Text>> {
        Ok(run(host, scripts::RESTART, map! { "InAMinute" => true }, None)?.scalar_text())
    }

    fn loaded(&self, host: &dyn Host) -> Result<Value> {
        if let Some(store) = self.loaded.get() {
            return Ok(store.clone());
        }
        let store = host.pin(&Map::new().into())?;
        Ok(self.loaded.get_or_init(|| store).clone())
    }
}

impl Machine for ThisMachine {
    fn facts(&self, host: &dyn Host, _: Option<Duration>) -> Result<Value> {
        host.copy_as_data(&run(host, scripts::FACTS, Map::new(), None)?)
    }

    fn call_built_in(&self, host: &dyn Host, call: Call<'_>, _: &[Blob]) -> Result<Answers> {
        call.perform(&Environment::of(host), &AtHand, host.cancellation())
    }

    fn runtime(&self) -> Option<&dyn ResourceRuntime> {
        Some(self)
    }

    fn invoke_dsc_v2(
        &self,
        host: &dyn Host,
        script: &ActionScript,
        context: Map,
        timeout: Option<Duration>,
    ) -> Result<Vec<Value>> {
        match timeout {
            Some(limit) => run_within(host, &script.path, map! { "Context" => context }, limit),
            None => script.call(host, context),
        }
    }

    fn store(&self) -> &dyn NodeStore {
        &self.state
    }

    fn boot_identity(&self, host: &dyn Host) -> Result<Text> {
        host.text_of(&run(host, scripts::BOOT, Map::new(), None)?)
    }

    fn restart(&self, _: &dyn Host) -> Result<Option<Text>> {
        Ok(Some("A run cannot restart the machine that it runs on, and go on.".into()))
    }
}

impl ResourceRuntime for ThisMachine {
    fn name(&self) -> String {
        "the runner".to_owned()
    }

    fn session_id(&self) -> Option<&Text> {
        None
    }

    fn windows_powershell(&self, host: &dyn Host) -> Result<WindowsPowerShell> {
        Ok(WindowsPowerShell::of(&run(host, scripts::WINDOWS_POWERSHELL, Map::new(), None)?))
    }

    fn find_module(
        &self,
        host: &dyn Host,
        name: &str,
        version: Option<&str>,
        _: Option<Duration>,
    ) -> Result<Value> {
        let parameters = map! { "ModuleName" => name, "Version" => version };
        let output = self.catalogue.describe(host, scripts::FIND_MODULE, &parameters)?;
        Ok(Value::from_output(output.items().to_vec()))
    }

    fn module_folders(&self, host: &dyn Host) -> Result<Vec<Text>> {
        Ok(texts(&run(host, scripts::MODULE_FOLDERS, Map::new(), None)?))
    }

    fn receive_module(
        &self,
        _: &dyn Host,
        _: &ModuleSettings,
        _: &str,
    ) -> Result<Option<Shipment>> {
        Ok(None)
    }

    fn import(
        &self,
        host: &dyn Host,
        import: &Import<'_>,
        timeout: Option<Duration>,
    ) -> Result<Value> {
        host.copy_as_data(&run(
            host,
            scripts::IMPORT,
            import.to_parameters(self.loaded(host)?),
            timeout,
        )?)
    }

    fn invoke(
        &self,
        host: &dyn Host,
        call: MethodCall<'_>,
        timeout: Option<Duration>,
    ) -> Result<Value> {
        run(host, scripts::INVOKE, call.into_parameters(host, self.loaded(host)?), timeout)
    }

    fn run_dsc(
        &self,
        host: &dyn Host,
        invocation: &DscInvocation<'_>,
        timeout: Option<Duration>,
    ) -> Result<Option<Output>> {
        let Some(program) = find_program(host, "dsc") else { return Ok(None) };
        let mut command = Command::new(host, &program)
            .args(invocation.arguments)
            .stdin(invocation.stdin)
            .timeout(timeout);
        if let Some((name, value)) = invocation.variable {
            command = command.env(name, value);
        }
        command.run(host.cancellation()).map(Some)
    }
}

fn run(host: &dyn Host, script: &str, parameters: Map, timeout: Option<Duration>) -> Result<Value> {
    let output = match timeout {
        Some(limit) => {
            run_within(host, &Path::new(script).with_extension("ps1"), parameters, limit)
        }
        None => host.call(Script::Private(script), &parameters),
    };
    output.map(Value::from_output)
}

/// A relative path is one in `Private/`.
fn run_within(
    host: &dyn Host,
    script: &Path,
    parameters: Map,
    limit: Duration,
) -> Result<Vec<Value>> {
    let (path, seconds) = (script.to_string_lossy(), limit.as_secs_f64());
    let bounded = map! { "Path" => &*path, "Parameter" => parameters, "Seconds" => seconds };
    let reply = Value::from_output(host.call(Script::Private("Invoke-WithinTime"), &bounded)?);
    if let [Some(output)] = host.members_of(&reply, ["Output"])? {
        return host.items_of(&output);
    }
    let message = format!("it did not finish within {seconds} seconds and was stopped.");
    Err(Diagnostic::timed_out("ResourceTimedOut", message))
}
