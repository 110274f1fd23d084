//! A node's lock on each machine that a Set run works on.

mod stamp;

use std::time::{Duration, Instant};

use pipeline_hooks::Home;
use pipeline_model::{Category, Diagnostic, Failure, Host, Result, Text};
use pipeline_remote::{Connection, FileKind, Locking, NodeFolder, NodeState};
pub(super) use stamp::is_stamp;
use stamp::{HOLDER, Stamp};

use crate::job::Options;

const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// Whoever makes it must [`release`](Self::release) it.
pub(super) struct Locks<'a> {
    host: &'a dyn Host,
    options: &'a Options,
    node: NodeFolder,
    home: Home,
    /// Each session that has the lock, with the claim of the first on its machine.
    held: Vec<(Connection, Text)>,
    /// Present once a machine has shown that a later run has had the node.
    superseded: Option<Diagnostic>,
}

impl<'a> Locks<'a> {
    pub(super) fn new(host: &'a dyn Host, options: &'a Options, node: &str, home: Home) -> Self {
        Self { host, options, node: NodeFolder::of(node), home, held: Vec::new(), superseded: None }
    }

    /// Waits for the lock, and returns the node's state as it then is.
    pub(super) fn acquire(&mut self, connection: &Connection) -> Result<NodeState> {
        let (host, store) = (self.host, connection.machine.store());
        let (began, mut pause, mut is_announced) = (Instant::now(), FIRST_PAUSE, false);
        loop {
            if store.lock(host, &self.node, Locking::Take)? {
                return self.claim(connection).inspect_err(|_| store.unlock(host));
            }
            let state = store.read(host, &self.node)?;
            if self.join(connection, &state).inspect_err(|_| store.unlock(host))? {
                return Ok(state);
            }
            if began.elapsed() >= self.options.lock_timeout {
                return Err(self.timed_out(connection, &state));
            }
            // By now the holder has had the time to sign.
            if pause == LONGEST_PAUSE && !std::mem::replace(&mut is_announced, true) {
                let seconds = self.options.lock_timeout.as_secs();
                host.info(&format!(
                    "{} Waiting up to {seconds} s.",
                    self.describe(connection, &state)
                ));
            }
            host.cancellation().sleep(pause)?;
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }

    /// Fails when a change by this run would undo the work of a later one.
    pub(super) fn permit_change(&self) -> Result<()> {
        self.superseded.clone().map_or(Ok(()), Err)
    }

    /// The connections through which it was locked, open or not.
    pub(super) fn connections(&self) -> Vec<Connection> {
        self.held.iter().map(|(connection, _)| connection.clone()).collect()
    }

    pub(super) fn release(&mut self) {
        for (connection, _) in self.held.drain(..) {
            connection.machine.store().unlock(self.host);
        }
    }

    /// Signs the lock that has just been taken.
    fn claim(&mut self, connection: &Connection) -> Result<NodeState> {
        let (host, store) = (self.host, connection.machine.store());
        let state = store.read(host, &self.node)?;
        let own = Stamp::new(self.options, &self.home, &state);
        let mut files = vec![own.as_file(HOLDER)];
        match own.successor(&self.home, &state) {
            Some(later) => self.superseded = Some(superseded(connection, &later)),
            None => files.push(own.as_latest()),
        }
        store.write(host, &self.node, FileKind::Stamp, &files)?;
        self.held.push((connection.clone(), own.claim));
        Ok(state)
    }

    /// Shares the lock when this run has it through another session, as it does beside `sudo`.
    fn join(&mut self, connection: &Connection, state: &NodeState) -> Result<bool> {
        let (host, store) = (self.host, connection.machine.store());
        let beside: Vec<_> =
            self.held.iter().filter(|(_, claim)| Stamp::has_claim(state, claim)).collect();
        let is_any_alive = || beside.iter().any(|(other, _)| other.machine.store().is_alive(host));
        // The second answer shows that the other has held the lock all the while.
        if is_any_alive() && store.lock(host, &self.node, Locking::Join)? && is_any_alive() {
            self.held.push((connection.clone(), beside[0].1.clone()));
            return Ok(true);
        }
        store.unlock(host);
        Ok(false)
    }

    fn timed_out(&self, connection: &Connection, state: &NodeState) -> Diagnostic {
        let seconds = self.options.lock_timeout.as_secs();
        let message =
            format!("{} It was not freed within {seconds} s.", self.describe(connection, state));
        Diagnostic::error("NodeLocked", message)
            .category(Category::ResourceUnavailable)
            .failure(Failure::NodeTaken)
            .help("Retry when that run has ended, or raise -LockTimeoutSeconds.")
    }

    fn describe(&self, connection: &Connection, state: &NodeState) -> String {
        let place = connection.state_keeper();
        match Stamp::holder(state) {
            Some(holder) if holder.run == self.options.run_id => {
                format!("A session that this run has lost still has the node locked on {place}.")
            }
            Some(holder) => format!("Another run has locked the node on {place}: {holder}."),
            None => format!("Another run has locked the node on {place}."),
        }
    }
}

fn superseded(connection: &Connection, later: &Stamp) -> Diagnostic {
    let message = format!(
        "A run that started later has been applied to the node on {} in the meantime: {later}. This run does not overwrite it.",
        connection.state_keeper()
    );
    Diagnostic::error("NodeSuperseded", message)
        .category(Category::InvalidOperation)
        .failure(Failure::NodeTaken)
        .help("If this configuration is the one that you want, start a new run.")
}
