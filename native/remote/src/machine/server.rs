//! A Linux machine on which only the resource server runs.

use std::rc::Rc;
use std::time::Duration;

use pipeline_model::actions::ActionScript;
use pipeline_model::{Diagnostic, Host, Map, Result, Text, Value};
use pipeline_protocol::Request;
use pipeline_resources::{Answers, Blob, Call};

use super::{Machine, ResourceRuntime};
use crate::server::{Carrier, ServerProgram};
use crate::state::{NodeStore, ServerStore};

pub(crate) struct ServerMachine {
    pub server: Rc<ServerProgram>,
    pub store: ServerStore,
}

impl Machine for ServerMachine {
    fn facts(&self, host: &dyn Host, timeout: Option<Duration>) -> Result<Value> {
        let facts: serde_json::Map<_, _> = self.server.ask(host, &Request::Facts, timeout)?;
        Ok(facts.iter().map(|(name, fact)| (name.as_str(), fact)).collect::<Map>().into())
    }

    fn call_built_in(&self, host: &dyn Host, call: Call<'_>, lacking: &[Blob]) -> Result<Answers> {
        self.server.call(host, call, lacking)
    }

    fn runtime(&self) -> Option<&dyn ResourceRuntime> {
        None
    }

    fn invoke_dsc_v2(
        &self,
        _: &dyn Host,
        _: &ActionScript,
        _: Map,
        _: Option<Duration>,
    ) -> Result<Vec<Value>> {
        Err(Diagnostic::error("NoSession", "The resource server runs only built-in resources."))
    }

    fn is_open(&self, _: &dyn Host) -> bool {
        self.server.is_open()
    }

    fn store(&self) -> &dyn NodeStore {
        &self.store
    }

    fn boot_identity(&self, host: &dyn Host) -> Result<Text> {
        self.server.ask(host, &Request::Boot, None)
    }

    fn restart(&self, host: &dyn Host) -> Result<Option<Text>> {
        self.server.ask(host, &Request::Restart, None)
    }
}
