//! A second way into a machine that has been reached: as another account, or into Windows PowerShell.
//!
//! A node's lock and state stay with its ordinary connection. So does any PowerShell that is started
//! here: the one at that connection's end starts it, passes requests on to it, and takes it along when it ends.

use std::rc::Rc;

use pipeline_model::actions::Action;
use pipeline_model::{Diagnostic, Host, Map, Result, Secret, Text, Value, map};
use pipeline_plan::Target;

use super::connection::Connection;
use super::route::{BuiltIn, Route};
use super::{Connections, FarEnd};
use crate::account::{Account, BECOME};
use crate::machine::{Machine, ResourceRuntime, ServerMachine, SessionMachine, WindowsPowerShell};
use crate::state::ServerStore;

const PREPARATION: &str = include_str!("../../../../module/Private/Remote/Initialize-Server.ps1");

/// How Rust ends the text of `ERROR_LOGON_FAILURE`, in any language.
const WRONG_PASSWORD: &str = "(os error 1326)";

#[derive(Clone, Debug, PartialEq)]
pub enum Detour {
    Account(Account),
    WindowsPowerShell,
}

/// What has come of a detour from one connection.
pub(super) struct DetourOutcome {
    /// `None` for a resource server on the runner.
    pub from: Option<Text>,
    detour: Detour,
    outcome: Result<Rc<dyn Machine>>,
}

impl Connections {
    /// Where `detour` leads from `connection`, for a resource that needs `far_end` there.
    pub fn detour(
        &self,
        host: &dyn Host,
        connection: &Connection,
        far_end: FarEnd,
        detour: &Detour,
    ) -> Result<Rc<dyn Machine>> {
        if connection.route.is_some() {
            let take = || detour.take(host, connection);
            return self.remembered(host, connection.session_id(), detour, take);
        }
        let address = Target::of_setting("Process".into(), [].into()).address(&Map::new())?;
        let route = |far_end| self.route(&address, Action::BuiltIn(BuiltIn::Process), far_end);
        match detour {
            Detour::Account(account)
                if far_end == FarEnd::ResourceServer && address.may_give_a_shell() =>
            {
                self.remembered(host, None, detour, || server_as(host, &route(far_end), account))
            }
            Detour::WindowsPowerShell
                if self.runner.windows_powershell(host)? == WindowsPowerShell::Absent =>
            {
                Err(WindowsPowerShell::missing_on(&self.runner.name()))
            }
            _ => self.detour(host, &self.child(host, route(FarEnd::PowerShell))?, far_end, detour),
        }
    }

    /// Comes before a Set. That may change another account, whose process would keep the old groups, or be in the way.
    pub fn leave_accounts_but(&self, host: &dyn Host, kept: Option<&Account>) {
        let is_another = |it: &mut DetourOutcome| {
            it.outcome.is_ok()
                && matches!(&it.detour, Detour::Account(account) if Some(account) != kept)
        };
        let left: Vec<_> = self.detours.borrow_mut().extract_if(.., is_another).collect();
        left.into_iter().filter_map(|it| it.outcome.ok()).for_each(|machine| machine.leave(host));
    }

    fn child(&self, host: &dyn Host, route: Route) -> Result<Connection> {
        let mut kept = self.child.borrow_mut();
        kept.take_if(|it| !it.machine.is_open(host)).inspect(|ended| ended.close(host));
        match &*kept {
            Some(child) => Ok(child.clone()),
            None => Ok(kept.insert(Connection::open(host, &route.into())?).clone()),
        }
    }

    fn remembered(
        &self,
        host: &dyn Host,
        from: Option<&Text>,
        detour: &Detour,
        take: impl FnOnce() -> Result<Rc<dyn Machine>>,
    ) -> Result<Rc<dyn Machine>> {
        let mut detours = self.detours.borrow_mut();
        let is_it = |it: &DetourOutcome| it.from.as_ref() == from && it.detour == *detour;
        detours.retain(|it| !is_it(it) || it.still_holds(host));
        if let Some(taken) = detours.iter().find(|it| is_it(it)) {
            return taken.outcome.clone();
        }
        let outcome = take();
        detours.push(DetourOutcome {
            from: from.cloned(),
            detour: detour.clone(),
            outcome: outcome.clone(),
        });
        outcome
    }
}

impl Detour {
    fn take(&self, host: &dyn Host, from: &Connection) -> Result<Rc<dyn Machine>> {
        match (self, &from.route, &from.powershell) {
            (Self::Account(account), Some(route), Some(outer)) => {
                let inner = powershell_as(host, outer, route, account);
                inner.map_err(|cause| account.refused(from.name(), cause))
            }
            (Self::Account(account), Some(route), None) if from.server.is_some() => {
                server_as(host, route, account)
            }
            (Self::Account(account), ..) => {
                let cause = Diagnostic::error("SessionRequired", "Its target has no PSSession.");
                Err(account.refused(from.name(), cause))
            }
            (Self::WindowsPowerShell, Some(route), Some(outer)) => {
                match outer.windows_powershell(host)? {
                    WindowsPowerShell::Itself => Ok(outer.clone()),
                    WindowsPowerShell::At(path) => {
                        start_within(host, outer, route, map! { "WindowsPowerShell" => path })
                    }
                    WindowsPowerShell::Absent => Err(WindowsPowerShell::missing_on(&outer.name())),
                }
            }
            (Self::WindowsPowerShell, ..) => {
                Err(WindowsPowerShell::missing_on(&format!("[{}]", from.name())))
            }
        }
    }
}

impl DetourOutcome {
    /// Windows locks an account whose password is tried again and again. Any other failure may have
    /// been mended since, as by a resource that has made the account.
    fn still_holds(&self, host: &dyn Host) -> bool {
        match &self.outcome {
            Ok(machine) => machine.is_open(host),
            Err(error) => error.message.contains(WRONG_PASSWORD),
        }
    }
}

fn server_as(host: &dyn Host, route: &Route, account: &Account) -> Result<Rc<dyn Machine>> {
    let server = Rc::new(route.server_as(host, account)?);
    Ok(Rc::new(ServerMachine {
        store: ServerStore { server: server.clone(), folder: None },
        server,
    }))
}

fn powershell_as(
    host: &dyn Host,
    outer: &SessionMachine,
    route: &Route,
    account: &Account,
) -> Result<Rc<dyn Machine>> {
    let mut parameters = map! { "Account" => account.name() };
    let facts = outer.facts(host, None)?;
    let [system] = host.members_of(&facts, ["System"])?;
    if system == Some(Value::from("Windows")) {
        parameters.insert("Launcher", outer.receive_server(host, &facts)?);
        let password = Some(account.credential().expose()).filter(|it| !it.is_empty());
        parameters.insert("Password", password.map(Secret::secure_string));
    } else {
        parameters.insert("Become", BECOME);
    }
    start_within(host, outer, route, parameters)
}

fn start_within(
    host: &dyn Host,
    outer: &SessionMachine,
    route: &Route,
    mut parameters: Map,
) -> Result<Rc<dyn Machine>> {
    let inner = outer.channel.inner();
    parameters.insert("Store", Value::Null);
    parameters.insert("Id", inner.id().clone());
    parameters.insert("Preparation", PREPARATION);
    parameters.insert("Seconds", crate::refusal::connect_timeout(&route.address).as_secs_f64());
    outer.channel.run(host, "Remote/Start-InnerPowerShell", parameters, None)?;
    Ok(Rc::new(SessionMachine::new(inner.into(), route, None)))
}
