//! The machine at the far end of a PowerShell session.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use pipeline_model::actions::ActionScript;
use pipeline_model::{Diagnostic, Host, Map, Result, Shape, Text, Value, map};
use pipeline_plan::ModuleSettings;
use pipeline_process::Output;
use pipeline_resources::{Answers, Blob, Call};

use super::{
    DscInvocation, Import, Machine, MethodCall, ResourceRuntime, ThisMachine, WindowsPowerShell,
    dsc_program, scripts, texts,
};
use crate::channel::Channel;
use crate::connections::Route;
use crate::modules::Shipment;
use crate::server::{Carrier, Relay};
use crate::state::{NodeStore, SessionStore};

pub(crate) struct SessionMachine {
    pub channel: Rc<Channel>,
    store: SessionStore,
    relay: Relay,
    /// Where shipped modules come from.
    runner: Rc<ThisMachine>,
    /// Whether it is the runner's own machine.
    is_here: bool,
    windows_powershell: OnceCell<WindowsPowerShell>,
}

impl SessionMachine {
    /// `folder` is where its nodes' state is kept, if the runner decides that.
    pub(crate) fn new(channel: Rc<Channel>, route: &Route, folder: Option<PathBuf>) -> Self {
        Self {
            store: SessionStore { channel: channel.clone(), folder },
            relay: Relay::new(channel.clone(), route.builds.clone()),
            channel,
            runner: route.runner.clone(),
            is_here: route.is_to_child(),
            windows_powershell: OnceCell::new(),
        }
    }

    /// Gives it the resource server that suits its `facts`, and returns where it has that.
    pub(crate) fn receive_server(&self, host: &dyn Host, facts: &Value) -> Result<Text> {
        self.relay.deliver(host, &self.runner.shipper, facts)
    }
}

impl Machine for SessionMachine {
    fn facts(&self, host: &dyn Host, timeout: Option<Duration>) -> Result<Value> {
        host.copy_as_data(&self.channel.run(host, scripts::FACTS, Map::new(), timeout)?)
    }

    fn call_built_in(&self, host: &dyn Host, call: Call<'_>, lacking: &[Blob]) -> Result<Answers> {
        self.relay.start(host, &self.runner.shipper, || self.facts(host, call.timeout))?;
        self.relay.call(host, call, lacking)
    }

    fn runtime(&self) -> Option<&dyn ResourceRuntime> {
        Some(self)
    }

    fn invoke_dsc_v2(
        &self,
        host: &dyn Host,
        script: &ActionScript,
        mut context: Map,
        timeout: Option<Duration>,
    ) -> Result<Vec<Value>> {
        context.remove("Session");
        let parameters = map! { "Context" => context, "OnTarget" => true };
        let path = script.path.with_extension("");
        Ok(vec![self.channel.run(host, &path.to_string_lossy(), parameters, timeout)?])
    }

    fn explain(&self, host: &dyn Host, error: Diagnostic) -> Diagnostic {
        self.channel.classify(host, error)
    }

    fn is_open(&self, host: &dyn Host) -> bool {
        self.channel.is_open(host)
    }

    fn leave(&self, host: &dyn Host) {
        self.relay.stop(host);
        self.channel.end_inner(host);
    }

    fn store(&self) -> &dyn NodeStore {
        &self.store
    }

    fn boot_identity(&self, host: &dyn Host) -> Result<Text> {
        host.text_of(&self.channel.run(host, scripts::BOOT, Map::new(), None)?)
    }

    fn restart(&self, host: &dyn Host) -> Result<Option<Text>> {
        Ok(self.channel.run(host, scripts::RESTART, Map::new(), None)?.scalar_text())
    }
}

impl ResourceRuntime for SessionMachine {
    fn name(&self) -> String {
        format!("[{}]", self.channel.name())
    }

    fn session_id(&self) -> Option<&Text> {
        Some(self.channel.id())
    }

    /// Another account has neither the caller's `PSModulePath`, nor the right to read what is on it.
    fn needs_shipping(&self) -> bool {
        self.is_here && self.channel.is_inner()
    }

    fn windows_powershell(&self, host: &dyn Host) -> Result<WindowsPowerShell> {
        if let Some(known) = self.windows_powershell.get() {
            return Ok(known.clone());
        }
        let answer = self.channel.run(host, scripts::WINDOWS_POWERSHELL, Map::new(), None)?;
        Ok(self.windows_powershell.get_or_init(|| WindowsPowerShell::of(&answer)).clone())
    }

    fn find_module(
        &self,
        host: &dyn Host,
        name: &str,
        version: Option<&str>,
        timeout: Option<Duration>,
    ) -> Result<Value> {
        let parameters = map! { "ModuleName" => name, "Version" => version };
        host.copy_as_data(&self.channel.run(host, scripts::FIND_MODULE, parameters, timeout)?)
    }

    fn module_folders(&self, host: &dyn Host) -> Result<Vec<Text>> {
        Ok(texts(&host.copy_as_data(&self.channel.run(
            host,
            scripts::MODULE_FOLDERS,
            Map::new(),
            None,
        )?)?))
    }

    fn receive_module(
        &self,
        host: &dyn Host,
        settings: &ModuleSettings,
        name: &str,
    ) -> Result<Option<Shipment>> {
        self.runner.shipper.ship(host, &self.channel, settings, name)
    }

    fn import(
        &self,
        host: &dyn Host,
        import: &Import<'_>,
        timeout: Option<Duration>,
    ) -> Result<Value> {
        host.copy_as_data(&self.channel.run(
            host,
            scripts::IMPORT,
            import.to_parameters(Value::Null),
            timeout,
        )?)
    }

    fn invoke(
        &self,
        host: &dyn Host,
        call: MethodCall<'_>,
        timeout: Option<Duration>,
    ) -> Result<Value> {
        self.channel.run(host, scripts::INVOKE, parameters_of(host, call), timeout)
    }

    fn test_then_get(
        &self,
        host: &dyn Host,
        test: MethodCall<'_>,
        get: MethodCall<'_>,
        timeout: Option<Duration>,
    ) -> Result<(Value, Option<Result<Value>>)> {
        let [test, mut get] = [test, get].map(|call| parameters_of(host, call));
        get.insert("OnlyAfterVerdict", true);
        let (test, get) = self.channel.run_both(host, scripts::INVOKE, [test, get], timeout)?;
        let was_made = !matches!(get, Ok(Value::Null));
        Ok((test, was_made.then_some(get)))
    }

    fn run_dsc(
        &self,
        host: &dyn Host,
        invocation: &DscInvocation<'_>,
        timeout: Option<Duration>,
    ) -> Result<Option<Output>> {
        dsc_program::run(host, &self.channel, invocation, timeout)
    }
}

fn parameters_of(host: &dyn Host, call: MethodCall<'_>) -> Map {
    // Remoting keeps the order of an ordered dictionary only. The far side makes a hashtable of it again.
    let values = call.values.map_values(|it| it.value.reshaped(|_| Shape::OrderedDictionary));
    MethodCall { values, ..call }.into_parameters(host, Value::Null)
}
