//! A machine whose Target action gave no session that requests can go through: only a `CimSession`,
//! a test's mock, or nothing at all. PowerShell's own commands reach it, and so a mock of them does too.

use std::rc::Rc;
use std::time::Duration;

use pipeline_model::actions::{ActionScript, returned};
use pipeline_model::host::Script;
use pipeline_model::{Category, Diagnostic, Entry, Host, Map, Result, Text, Value, map};
use pipeline_resources::{Answers, Blob, Call};

use super::{Machine, ResourceRuntime, ThisMachine, scripts};
use crate::state::NodeStore;

pub(crate) struct ForeignMachine {
    /// The `PSSession` or else the `CimSession`, under that name.
    pub session: Option<Entry>,
    pub is_remote: bool,
    /// It keeps the state of this machine's nodes.
    pub runner: Rc<ThisMachine>,
}

impl ForeignMachine {
    /// An action that opens nothing and is not remote stands for the runner. For any other, going on
    /// here would configure the wrong machine.
    fn is_runner(&self) -> bool {
        self.session.is_none() && !self.is_remote
    }

    /// Runs `over_cim` here with a `CimSession`, or else sends `far_side` through the `PSSession`.
    fn ask(&self, host: &dyn Host, over_cim: &str, far_side: &str) -> Result<Value> {
        let Some(Entry { key, value, .. }) = &self.session else {
            let message = "Its Target action returned no PSSession or CimSession.";
            return Err(Diagnostic::error("RestartFailed", message));
        };
        let output = match &**key {
            "CimSession" => {
                host.call(Script::Private(over_cim), &map! { "CimSession" => value.clone() })
            }
            _ => host.call(
                Script::Private("Invoke-InSession"),
                &map! { "PSSession" => value.clone(), "Script" => far_side },
            ),
        };
        output.map(returned)
    }
}

impl Machine for ForeignMachine {
    fn facts(&self, _: &dyn Host, _: Option<Duration>) -> Result<Value> {
        Err(Diagnostic::error(
            "NoSession",
            "The target has no PSSession through which to ask for $Facts.",
        )
        .category(Category::InvalidOperation))
    }

    fn call_built_in(&self, host: &dyn Host, call: Call<'_>, lacking: &[Blob]) -> Result<Answers> {
        if self.is_runner() {
            return self.runner.call_built_in(host, call, lacking);
        }
        let message = "The target has no PSSession through which to run a built-in resource.";
        Err(Diagnostic::error("NoSession", message).category(Category::InvalidOperation))
    }

    fn runtime(&self) -> Option<&dyn ResourceRuntime> {
        self.runner.runtime().filter(|_| self.is_runner())
    }

    fn invoke_dsc_v2(
        &self,
        host: &dyn Host,
        script: &ActionScript,
        context: Map,
        _: Option<Duration>,
    ) -> Result<Vec<Value>> {
        script.call(host, context)
    }

    fn store(&self) -> &dyn NodeStore {
        self.runner.store()
    }

    fn boot_identity(&self, host: &dyn Host) -> Result<Text> {
        if !self.is_remote {
            return self.runner.boot_identity(host);
        }
        host.text_of(&self.ask(host, "Get-CimBoot", scripts::BOOT)?)
    }

    fn restart(&self, host: &dyn Host) -> Result<Option<Text>> {
        Ok(self.ask(host, "Restart-CimComputer", scripts::RESTART)?.as_str().map(Text::from))
    }
}
