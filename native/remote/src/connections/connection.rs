//! The way to a resource's machine: what one call of a Target action returned.

use std::rc::Rc;

use pipeline_model::actions::Action;
use pipeline_model::host::Script;
use pipeline_model::{Host, Map, Result, Text, Value};
use pipeline_plan::Address;

use super::route::{BuiltIn, Route};
use crate::channel::Channel;
use crate::machine::{ForeignMachine, Machine, SessionMachine};
use crate::session::Session;
use crate::state::SessionStore;

const SESSION_KINDS: [&str; 2] = ["PSSession", "CimSession"];

#[derive(Clone)]
pub struct Connection {
    pub machine: Rc<dyn Machine>,
    /// The action's result, which engines get as `Session`. It is null for the runner itself.
    pub session: Value,
    pub computer_name: Option<Text>,
    pub is_remote: bool,
    /// Those of [`SESSION_KINDS`] that the action opened, in that order.
    sessions: Map,
    /// The `PSSession` again, when a built-in action opened it.
    own: Option<Session>,
    channel: Option<Rc<Channel>>,
    /// `None` for the runner itself.
    pub(super) route: Option<Rc<Route>>,
}

impl Connection {
    pub(super) fn to(machine: Rc<dyn Machine>) -> Self {
        Self {
            machine,
            session: Value::Null,
            computer_name: None,
            is_remote: false,
            sessions: Map::new(),
            own: None,
            channel: None,
            route: None,
        }
    }

    pub(super) fn open(host: &dyn Host, route: &Rc<Route>) -> Result<Self> {
        let (session, own) = route.follow(host)?;
        let mut connection =
            Self { session, own, route: Some(route.clone()), ..Self::to(route.runner.clone()) };
        connection.read_result(host, route).inspect_err(|_| connection.close(host))?;
        Ok(connection)
    }

    fn read_result(&mut self, host: &dyn Host, route: &Route) -> Result<()> {
        let sessions =
            SESSION_KINDS.into_iter().zip(host.members_of(&self.session, SESSION_KINDS)?);
        self.sessions = sessions
            .filter_map(|(kind, found)| Some((kind, found.filter(|found| !found.is_null())?)))
            .collect();
        let [name, is_remote] = host.members_of(&self.session, ["ComputerName", "IsRemote"])?;
        self.computer_name =
            Some(host.text_of(&name.unwrap_or_default())?).filter(|name| !name.is_empty());
        self.is_remote = host.is_true(&is_remote.unwrap_or_default())?;
        if let Some(session) = self.sessions.get("PSSession") {
            // A team's own code may have kept the session for other uses.
            let is_ours = self.own.is_some()
                || matches!(&route.action, Action::Script(script) if script.in_module);
            let is_shared = !is_ours || route.engine.uses_session;
            self.channel = Channel::new(host, self.name().into(), session, is_shared)?.map(Rc::new);
        }
        let (runner, is_remote) = (route.runner.clone(), self.is_remote);
        self.machine = match self.channel.clone() {
            Some(channel) => {
                let is_child = matches!(route.action, Action::BuiltIn(BuiltIn::Process));
                let folder = if is_child { runner.state.named(host)? } else { None };
                Rc::new(SessionMachine {
                    store: SessionStore { channel: channel.clone(), folder },
                    channel,
                    runner,
                })
            }
            None => Rc::new(ForeignMachine {
                session: self.sessions.entries().next().cloned(),
                is_remote,
                runner,
            }),
        };
        Ok(())
    }

    /// Whether its node's state is kept at its far end, and not by the runner's own process.
    pub fn is_target(&self) -> bool {
        self.session_id().is_some()
    }

    /// The session through which its node's state is kept. `None` is the runner's own process.
    pub fn session_id(&self) -> Option<&Text> {
        self.machine.store().session_id()
    }

    /// The machine that keeps its node's state, as messages call it.
    pub fn state_keeper(&self) -> String {
        if self.is_target() { format!("[{}]", self.name()) } else { "the runner".to_owned() }
    }

    pub(super) fn address(&self) -> Option<&Address> {
        self.route.as_ref().map(|route| &route.address)
    }

    /// What messages call the target.
    pub(super) fn name(&self) -> &str {
        let written = self.address().map(|address| &*address.computer_name);
        self.computer_name.as_deref().or(written).unwrap_or("localhost")
    }

    /// False once the `PSSession` knows that it is gone. A `CimSession` has no state to ask.
    pub(super) fn is_open(&self, host: &dyn Host) -> bool {
        self.channel.as_ref().is_none_or(|channel| channel.is_open(host))
    }

    pub(super) fn close(&self, host: &dyn Host) {
        if let Some(channel) = &self.channel {
            channel.release(host);
        }
        if let Some(session) = &self.own {
            return session.close(host);
        }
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
