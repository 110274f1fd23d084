//! One function per cmdlet.

mod from_scripts;

use std::path::Path;

use pipeline_model::{Arguments, Host, Result};

/// Runs the cmdlet called `name`.
pub fn run_command(
    host: &dyn Host,
    _module_root: &Path,
    name: &str,
    arguments: &Arguments,
) -> Result<()> {
    match name {
        "Stop-TaskProcessing" => from_scripts::stop_task_processing(host),
        "Write-Redacted" => from_scripts::write_redacted(host, arguments),
        _ => panic!("the shim sent the unknown command {name}"),
    }
    Ok(())
}
