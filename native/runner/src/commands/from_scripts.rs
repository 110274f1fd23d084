//! Commands that arrive from PowerShell code while a file is waiting for that code.

use pipeline_model::host::Record;
use pipeline_model::{Arguments, Category, Diagnostic, Host};

pub(super) fn stop_task_processing(host: &dyn Host) {
    if let Some(file) = host.running_file() {
        return file.stop_processing();
    }
    let message = "[Dsc.PipelineRunner\\Stop-TaskProcessing] Stop-TaskProcessing can only be called \
                   within the Start-DscRunner function.";
    host.report(&Diagnostic::error("NoRunningFile", message).category(Category::InvalidOperation));
}

/// Writes a record that a script wrote while there were secrets to keep out of it.
pub(super) fn write_redacted(host: &dyn Host, arguments: &Arguments) {
    let text = arguments.text("Text").unwrap_or_default();
    if let Some(record) = arguments.object("Record") {
        host.write(Record::Relayed(record, Some(&host.redact(text))));
    }
}
