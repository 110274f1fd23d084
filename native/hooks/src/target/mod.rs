//! The Target hook: the sessions of one file.

mod address;
mod connection;
mod restart;
mod route;

use std::rc::Rc;
use std::time::Duration;

use pipeline_model::actions::{Action, Catalog, Hook};
use pipeline_model::{Diagnostic, Failure, Host, Map, Result, Text, Value, caseless};

use self::address::Address;
pub use self::connection::Connection;
use self::route::{BUILT_INS, BuiltIn, Route};
use crate::action::invalid_context;
use crate::resolve_credential;

/// Fails when there is no Target action of this name. Nothing runs.
pub fn check_target_action(catalog: &Catalog, name: &str) -> Result<()> {
    catalog.find(Hook::Target, name, &BUILT_INS).map(drop)
}

/// The open connections of one file. Whoever makes it must [`close`](Self::close) it.
pub struct Connections {
    catalog: Catalog,
    engine: Text,
    engine_is_inline: bool,
    open: Vec<Connection>,
    /// The addresses that could not be reached, each with the reason. They are not tried again.
    unreachable: Vec<(Address, Diagnostic)>,
}

impl Connections {
    pub fn new(catalog: Catalog, engine: Text, engine_is_inline: bool) -> Self {
        Self { catalog, engine, engine_is_inline, open: Vec::new(), unreachable: Vec::new() }
    }

    /// The connection for a resource's `target` block: the cached one while it is open, else a new one.
    pub fn open(&mut self, host: &dyn Host, action: &str, target: &Map) -> Result<Connection> {
        let address = Address::read(action, target)?;
        let credential = address.credential.as_ref();
        let credential =
            credential.map(|block| resolve_credential(host, &self.catalog, block)).transpose()?;
        if let Some(cached) = self.cached(host, &address) {
            return Ok(cached);
        }
        let found = self.catalog.find(Hook::Target, action, &BUILT_INS);
        let action = found.map_err(|error| error.at(target.origin_of("action")))?;
        let route = Route { context: self.context(&address, credential.into()), address, action };
        self.connect(host, route.into()).map_err(|error| error.at(target.origin()))
    }

    /// `connection` itself while it is open, else one that leads to the same place.
    pub fn renew(&mut self, host: &dyn Host, connection: &Connection) -> Result<Connection> {
        let cached = self.cached(host, &connection.route.address);
        cached.map_or_else(|| self.connect(host, connection.route.clone()), Ok)
    }

    fn cached(&mut self, host: &dyn Host, address: &Address) -> Option<Connection> {
        let cached = self.open.iter().find(|cached| cached.route.address == *address)?;
        if cached.is_open(host) {
            return Some(cached.clone());
        }
        host.verbose(|| {
            format!("The connection to [{}] was lost; opening a new one.", cached.name())
        });
        self.close_where(host, |cached| cached.route.address == *address);
        None
    }

    fn context(&self, address: &Address, credential: Value) -> Map {
        let mut context = address.to_context();
        context.insert("Engine", self.engine.clone());
        context.insert("Credential", credential);
        if self.engine_is_inline {
            context.insert("EngineIsInline", true);
        }
        context
    }

    fn connect(&mut self, host: &dyn Host, route: Rc<Route>) -> Result<Connection> {
        let is_dsc_v2 = caseless::eq(&self.engine, "DscV2") && !self.engine_is_inline;
        if is_dsc_v2 && matches!(route.action, Action::BuiltIn(BuiltIn::Ssh)) {
            return Err(invalid_context(
                "[Actions/Target/SSH] SSH remoting requires the DscV3 engine (there is no CIM-over-SSH transport for DscV2/Invoke-DscResource); the resolved engine was 'DscV2'.",
            )
            .help("For PowerShell resources, set 'Engine: Direct' in PipelineRunnerSettings."));
        }
        let address = route.address.clone();
        if let Some((_, reason)) = self.unreachable.iter().find(|(known, _)| *known == address) {
            return Err(reason.clone());
        }
        let opened = Connection::open(host, route);
        match &opened {
            Ok(connection) => self.open.push(connection.clone()),
            Err(reason) if reason.is(Failure::Unreachable) => {
                self.unreachable.push((address, reason.clone()));
            }
            Err(_) => {}
        }
        opened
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
        self.close_where(host, |other| {
            other.route.address.is_same_computer(&connection.route.address)
        });
        let fresh = pending.wait(host)?;
        self.open.push(fresh.clone());
        Ok(fresh)
    }

    /// Closes every connection. It works after Ctrl+C too.
    pub fn close(&mut self, host: &dyn Host) {
        self.close_where(host, |_| true);
    }

    fn close_where(&mut self, host: &dyn Host, is_done: impl Fn(&Connection) -> bool) {
        self.open
            .extract_if(.., |connection| is_done(connection))
            .for_each(|connection| connection.close(host));
    }
}
