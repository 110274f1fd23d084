//! `Reboot: Restart`: the last step of a run.

use pipeline_model::{Category, Diagnostic, Host, Result};
use pipeline_remote::ThisMachine;

use super::shared_ledger::SharedLedger;

/// Comes once the reports are written, since the restart may end the process at any moment.
pub(super) fn restart_if_wanted(host: &dyn Host, ledger: &SharedLedger) -> Result<()> {
    if !ledger.lock().wants_restart() {
        return Ok(());
    }
    host.info("PipelineRunnerSettings.Reboot is 'Restart', so this computer restarts in a minute.");
    ThisMachine::restart_soon(host)?.map_or(Ok(()), |refusal| {
        let message = format!("This computer could not be restarted: {refusal}");
        Err(Diagnostic::error("RestartFailed", message)
            .category(Category::InvalidOperation)
            .help("The account that runs PowerShell needs the right to restart it."))
    })
}
