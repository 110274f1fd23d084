//! The ledger, as the run's thread and its watchdog share it.

use crate::node_file::NodeFile;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use pipeline_ledger::{Heading, Ledger, Mode, NodeLedger, RunSummary};
use pipeline_model::{Host, Result};
use pipeline_report::LastResort;

use super::watchdog::Watchdog;

#[derive(Clone)]
pub(super) struct SharedLedger(Arc<Mutex<Ledger>>);

impl SharedLedger {
    pub(super) fn new(heading: Heading) -> Self {
        Self(Arc::new(Mutex::new(Ledger::new(heading))))
    }

    /// Never hold it across a call to PowerShell.
    pub(super) fn lock(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock()
    }

    pub(super) fn list(&self, files: &[NodeFile], mode: Mode) {
        let not_run =
            |it: &NodeFile| NodeLedger::not_run(it.name.clone(), it.shown_path.clone(), mode);
        self.lock().list(files.iter().map(not_run));
    }

    /// The run as it stands.
    pub(super) fn snapshot(&self) -> RunSummary {
        self.lock().clone().into_summary()
    }

    /// Until the result is dropped, a run that is cancelled and stays stuck is reported all the same.
    pub(super) fn watched(&self, host: &dyn Host, reports: LastResort) -> Result<Watchdog> {
        let ledger = self.clone();
        Watchdog::start(host.cancellation().clone(), move || reports.write(&ledger.snapshot()))
    }
}
