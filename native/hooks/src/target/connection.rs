//! What one call of a Target action returned.

use std::sync::Arc;

use pipeline_model::actions::{ActionScript, stem};
use pipeline_model::host::Script;
use pipeline_model::{Host, Map, Result, Text, Value, caseless};

use super::address::Address;
use crate::action::{describe, invalid_result, returned};

const SESSION_KINDS: [&str; 2] = ["PSSession", "CimSession"];

#[derive(Clone)]
pub struct Connection {
    /// The action's result, which engines get as `Session`.
    pub session: Value,
    pub computer_name: Option<Text>,
    pub is_remote: bool,
    /// Those of [`SESSION_KINDS`] that the action opened, in that order.
    sessions: Map,
    pub(super) route: Arc<Route>,
}

/// All that it takes to open a connection again.
pub(super) struct Route {
    pub(super) address: Address,
    pub(super) script: ActionScript,
    pub(super) context: Map,
}

impl Connection {
    pub(super) fn open(host: &dyn Host, route: Arc<Route>) -> Result<Self> {
        let session = returned(route.script.call(host, route.context.clone())?);
        // With no session an engine works on this machine, which must never happen by mistake.
        if !matches!(session, Value::Map(_) | Value::Object(_)) {
            let action = stem(&route.script.path);
            return Err(invalid_result(format!(
                "The Target action '{action}' returned {}, not a connection.",
                describe(&session)
            ))
            .help("Return a hashtable with ComputerName, IsRemote, PSSession and CimSession."));
        }
        let [name, is_remote] = host.members_of(&session, ["ComputerName", "IsRemote"])?;
        let sessions = SESSION_KINDS.into_iter().zip(host.members_of(&session, SESSION_KINDS)?);
        Ok(Self {
            session,
            computer_name: Some(host.text_of(&name.unwrap_or_default())?)
                .filter(|name| !name.is_empty()),
            is_remote: host.is_true(&is_remote.unwrap_or_default())?,
            sessions: sessions
                .filter_map(|(kind, found)| Some((kind, found.filter(|found| !found.is_null())?)))
                .collect(),
            route,
        })
    }

    /// What messages call the target.
    pub(super) fn name(&self) -> &str {
        self.computer_name.as_deref().unwrap_or(&self.route.address.computer_name)
    }

    /// The session to run commands through, as the named argument of a private script.
    pub(super) fn best_session(&self) -> Option<Map> {
        self.sessions.entries().next().map(|entry| [entry.clone()].into_iter().collect())
    }

    /// False once the `PSSession` knows that it is gone. A `CimSession` has no state to ask.
    pub(super) fn is_open(&self, host: &dyn Host) -> bool {
        let state = || {
            let [state] = host.members_of(self.sessions.get("PSSession")?, ["State"]).ok()?;
            host.text_of(&state?).ok()
        };
        state().is_none_or(|state| state.is_empty() || caseless::eq(&state, "Opened"))
    }

    pub(super) fn close(&self, host: &dyn Host) {
        for entry in self.sessions.entries() {
            let removed = host.call(
                Script::Private("Close-TargetSession"),
                &[entry.clone()].into_iter().collect(),
            );
            // After Ctrl+C no script runs.
            if let (Err(_), Some(session)) = (removed, entry.value.as_object()) {
                host.dispose(session);
            }
        }
    }
}
