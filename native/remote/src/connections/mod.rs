//! The Target hook: the sessions of one file.

mod connection;
mod detour;
mod restart;
mod route;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use pipeline_model::actions::{Action, Catalog, Hook};
use pipeline_model::{Category, Diagnostic, Failure, Host, Result, Text, Value, caseless};
use pipeline_plan::{Address, Transport};

pub use self::connection::Connection;
pub use self::detour::Detour;
use self::detour::DetourOutcome;
pub(crate) use self::route::Route;
use self::route::{BUILT_INS, BuiltIn};
use crate::machine::ThisMachine;
use crate::server::Builds;

/// Fails when there is no Target action of this name. Nothing runs.
pub fn check_target_action(catalog: &Catalog, name: &str) -> Result<()> {
    catalog.find(Hook::Target, name, &BUILT_INS).map(drop)
}

/// What a resource needs at the end of its connection. A node that needs both has one to each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FarEnd {
    PowerShell,
    ResourceServer,
}

impl FarEnd {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::PowerShell => "PowerShell",
            Self::ResourceServer => "the resource server",
        }
    }
}

/// The engine, as a Target action is told of it.
#[derive(Clone)]
pub struct EngineName {
    pub name: Text,
    pub is_inline: bool,
    /// Whether it is a team's own, which may send commands of its own through the session.
    pub uses_session: bool,
}

impl EngineName {
    /// Fails when the engine is needed at `far_end`, and cannot work through `transport`.
    pub fn check_transport(&self, transport: Transport, far_end: FarEnd) -> Result<()> {
        let is_dsc_v2 = !self.is_inline && caseless::eq(&self.name, "DscV2");
        if !(is_dsc_v2 && transport == Transport::Ssh && far_end == FarEnd::PowerShell) {
            return Ok(());
        }
        let message = "The engine 'DscV2' cannot work over SSH. 'Direct' and 'DscV3' can.";
        Err(Diagnostic::error("InvalidActionContext", message)
            .category(Category::InvalidArgument)
            .help("For PowerShell resources, set 'Engine: Direct' in PipelineRunnerSettings."))
    }
}

/// The open connections of one file. Whoever makes it must [`close`](Self::close) it.
pub struct Connections {
    catalog: Catalog,
    engine: EngineName,
    runner: Rc<ThisMachine>,
    open: Vec<Connection>,
    /// The routes that have led nowhere, each with the reason. They are not tried again.
    unreachable: Vec<(Rc<Route>, Diagnostic)>,
    /// Those that have led nowhere before their turn.
    unreachable_ahead: Vec<(Rc<Route>, Diagnostic)>,
    detours: RefCell<Vec<DetourOutcome>>,
    /// The PowerShell through which detours on the runner go.
    child: RefCell<Option<Connection>>,
}

impl Connections {
    pub fn new(catalog: Catalog, engine: EngineName, runner: Rc<ThisMachine>) -> Self {
        let (open, unreachable, unreachable_ahead, detours, child) = Default::default();
        Self { catalog, engine, runner, open, unreachable, unreachable_ahead, detours, child }
    }

    /// That of a resource which runs on the runner itself.
    pub fn here(&self) -> Connection {
        Connection::to(self.runner.clone())
    }

    /// The cached connection to `address` while it is open, else a new one. `credential` is what the
    /// address's credential block has come to.
    pub fn open(
        &mut self,
        host: &dyn Host,
        address: &Address,
        far_end: FarEnd,
        credential: &Value,
    ) -> Result<Connection> {
        self.engine.check_transport(address.transport, far_end)?;
        let mut open = |far_end| self.open_to(host, address, far_end, credential);
        if far_end == FarEnd::PowerShell || !address.may_give_a_shell() {
            return open(FarEnd::PowerShell);
        }
        match open(FarEnd::ResourceServer) {
            // A PowerShell there can start the resource server too.
            Err(first) if first.is(Failure::NoLinuxShell) => {
                open(FarEnd::PowerShell).map_err(|mut second| {
                    if second.is(Failure::Unreachable) {
                        second.message = format!("{first} {second}");
                    }
                    second
                })
            }
            opened => opened,
        }
    }

    /// As [`open`](Self::open), before the turn of the resources that run there. An earlier resource may
    /// yet bring that computer up, so a failure now does not count against them.
    pub fn open_ahead(
        &mut self,
        host: &dyn Host,
        address: &Address,
        far_end: FarEnd,
        credential: &Value,
    ) -> Result<Connection> {
        let known = self.unreachable.len();
        self.unreachable.append(&mut self.unreachable_ahead);
        let opened = self.open(host, address, far_end, credential);
        self.unreachable_ahead = self.unreachable.split_off(known);
        opened
    }

    /// `connection` itself while it answers, else one that leads to the same place.
    pub fn renew(&mut self, host: &dyn Host, connection: &Connection) -> Result<Connection> {
        let Some(route) = &connection.route else { return Ok(connection.clone()) };
        let cached = self
            .cached(host, &route.address, route.far_end)
            .filter(|it| it.machine.store().is_alive(host));
        cached.map_or_else(|| self.reconnect(host, route), Ok)
    }

    /// Restarts the target through its session, waits until it has booted again, and reconnects.
    pub fn restart(
        &mut self,
        host: &dyn Host,
        connection: &Connection,
        timeout: Duration,
    ) -> Result<Connection> {
        let pending = restart::begin(host, connection, timeout)?;
        // Other sessions to that computer die with it, though they may go on looking open.
        self.close_where(host, |other| other.address.is_same_computer(pending.address()));
        let fresh = pending.wait(host)?;
        self.open.push(fresh.clone());
        Ok(fresh)
    }

    /// Closes every connection. It works after Ctrl+C too.
    pub fn close(&mut self, host: &dyn Host) {
        self.detours.take();
        self.child.take().inspect(|child| child.close(host));
        self.close_where(host, |_| true);
    }

    fn open_to(
        &mut self,
        host: &dyn Host,
        address: &Address,
        far_end: FarEnd,
        credential: &Value,
    ) -> Result<Connection> {
        if let Some(cached) = self.cached(host, address, far_end) {
            return Ok(cached);
        }
        let action = self.catalog.find(Hook::Target, &address.action, &BUILT_INS)?;
        let route =
            Route { credential: credential.clone(), ..self.route(address, action, far_end) };
        self.connect(host, &route.into())
    }

    fn route(&self, address: &Address, action: Action<BuiltIn>, far_end: FarEnd) -> Route {
        Route {
            address: address.clone(),
            action,
            far_end,
            credential: Value::Null,
            engine: self.engine.clone(),
            runner: self.runner.clone(),
            builds: Builds::in_module(self.catalog.module_root()),
        }
    }

    fn cached(
        &mut self,
        host: &dyn Host,
        address: &Address,
        far_end: FarEnd,
    ) -> Option<Connection> {
        let is_it = |route: &Route| route.leads_to(address, far_end);
        let cached = self.open.iter().find(|cached| cached.route.as_deref().is_some_and(is_it))?;
        if cached.machine.is_open(host) {
            return Some(cached.clone());
        }
        host.verbose(|| {
            format!("The connection to [{}] was lost; opening a new one.", cached.name())
        });
        self.close_where(host, is_it);
        None
    }

    fn reconnect(&mut self, host: &dyn Host, route: &Rc<Route>) -> Result<Connection> {
        host.cancellation().check()?;
        self.close_where(host, |other| other.leads_to(&route.address, route.far_end));
        self.connect(host, route)
    }

    fn connect(&mut self, host: &dyn Host, route: &Rc<Route>) -> Result<Connection> {
        let mut failures = self.unreachable.iter();
        if let Some((_, reason)) =
            failures.find(|(it, _)| it.leads_to(&route.address, route.far_end))
        {
            return Err(reason.clone());
        }
        let opened = Connection::open(host, route);
        match &opened {
            Ok(connection) => self.open.push(connection.clone()),
            Err(reason) if reason.is(Failure::Unreachable) || reason.is(Failure::NoLinuxShell) => {
                self.unreachable.push((route.clone(), reason.clone()));
            }
            Err(_) => {}
        }
        opened
    }

    fn close_where(&mut self, host: &dyn Host, is_done: impl Fn(&Route) -> bool) {
        self.open
            .extract_if(.., |connection| connection.route.as_deref().is_some_and(&is_done))
            .for_each(|connection| {
                self.detours.borrow_mut().retain(|it| it.from.as_ref() != connection.session_id());
                connection.close(host);
            });
    }
}
