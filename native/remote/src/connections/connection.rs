//! The way to a resource's machine: what one call of a Target action returned.

use std::rc::Rc;

use pipeline_model::actions::Action;
use pipeline_model::host::Script;
use pipeline_model::{Diagnostic, Host, Map, Result, Text, Value};
use pipeline_plan::Address;

use super::route::{Arrival, Route};
use crate::channel::Channel;
use crate::machine::{ForeignMachine, Machine, ServerMachine, SessionMachine};
use crate::server::{Carrier, ServerProgram};
use crate::session::Session;
use crate::state::ServerStore;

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
    /// `machine` again, when it is at the end of that.
    pub(super) powershell: Option<Rc<SessionMachine>>,
    /// In the place of all those, where no PowerShell was started.
    pub(super) server: Option<Rc<ServerProgram>>,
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
            powershell: None,
            server: None,
            route: None,
        }
    }

    pub(super) fn open(host: &dyn Host, route: &Rc<Route>) -> Result<Self> {
        let (session, own, server) = match route.follow(host)? {
            Arrival::Returned(result) => (result, None, None),
            Arrival::Session(own) => (route.result(own.ps_session.clone()), Some(own), None),
            Arrival::Server(server) => (route.result(Value::Null), None, Some(Rc::new(server))),
        };
        let mut connection = Self {
            session,
            own,
            server,
            route: Some(route.clone()),
            ..Self::to(route.runner.clone())
        };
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
        self.machine = self.machine_at_its_end(host, route)?;
        Ok(())
    }

    fn machine_at_its_end(&mut self, host: &dyn Host, route: &Route) -> Result<Rc<dyn Machine>> {
        let runner = route.runner.clone();
        let folder = if route.is_to_child() { runner.state.named(host)? } else { None };
        Ok(match (self.server.clone(), self.channel.clone()) {
            (Some(server), _) => Rc::new(ServerMachine {
                store: ServerStore { server: server.clone(), folder },
                server,
            }),
            (None, Some(channel)) => {
                self.powershell.insert(Rc::new(SessionMachine::new(channel, route, folder))).clone()
            }
            (None, None) => Rc::new(ForeignMachine {
                session: self.sessions.entries().next().cloned(),
                is_remote: self.is_remote,
                runner,
            }),
        })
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

    /// Text that differs from one boot of its machine to the next, whichever session asks.
    pub fn boot(&self, host: &dyn Host) -> Result<Text> {
        match self.machine.boot_identity(host)?.trim() {
            "" => Err(Diagnostic::error("RestartFailed", "It does not say when it booted.")),
            boot => Ok(boot.into()),
        }
    }

    pub(super) fn address(&self) -> Option<&Address> {
        self.route.as_ref().map(|route| &route.address)
    }

    /// What messages call the target.
    pub(super) fn name(&self) -> &str {
        let written = self.address().map(|address| &*address.computer_name);
        self.computer_name.as_deref().or(written).unwrap_or("localhost")
    }

    pub(super) fn close(&self, host: &dyn Host) {
        if let Some(server) = &self.server {
            return server.abandon(host);
        }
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
