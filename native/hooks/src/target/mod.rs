//! The Target hook: the sessions of one file.

mod address;
mod connection;
mod restart;

use std::time::Duration;

use pipeline_model::actions::{Action, Catalog, Hook};
use pipeline_model::{Host, Map, Result, Text};

use self::address::Address;
pub use self::connection::Connection;
use self::connection::Route;
use crate::action::invalid_context;
use crate::resolve_credential;

const BUILT_INS: [(&str, ()); 1] = [("Local", ())];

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
}

impl Connections {
    pub fn new(catalog: Catalog, engine: Text, engine_is_inline: bool) -> Self {
        Self { catalog, engine, engine_is_inline, open: Vec::new() }
    }

    /// The connection for a resource's `target` block: the cached one while it is open, else a new one.
    pub fn open(&mut self, host: &dyn Host, action: &str, target: &Map) -> Result<Connection> {
        let address = Address::read(action, target)?;
        let credential = address.credential.as_ref();
        let credential =
            credential.map(|block| resolve_credential(host, &self.catalog, block)).transpose()?;
        if let Some(cached) = self.open.iter().find(|cached| cached.route.address == address) {
            if cached.is_open(host) {
                return Ok(cached.clone());
            }
            host.verbose(|| {
                format!("The connection to [{}] was lost; opening a new one.", cached.name())
            });
            self.close_where(host, |cached| cached.route.address == address);
        }

        let found = self.catalog.find(Hook::Target, action, &BUILT_INS);
        let Action::Script(script) = found.map_err(|error| error.at(target.origin_of("action")))?
        else {
            return Err(invalid_context("The 'Local' target has no connection to open."));
        };
        let mut context = address.to_context();
        context.insert("Engine", self.engine.clone());
        context.insert("Credential", credential);
        if self.engine_is_inline {
            context.insert("EngineIsInline", true);
        }
        let route = Route { address, script, context };
        let connection =
            Connection::open(host, route.into()).map_err(|error| error.at(target.origin()))?;
        self.open.push(connection.clone());
        Ok(connection)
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
