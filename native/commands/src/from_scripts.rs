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

/// Writes a record that a script wrote while there were secrets to keep out of it. Only its text,
/// tags and id go on, since any other part could hold one too.
pub(super) fn write_redacted(host: &dyn Host, arguments: &Arguments) {
    let screen = |text: &str| host.secrets().screen(text);
    let [text, id] = ["Text", "Id"].map(|name| arguments.text(name).unwrap_or_default());
    // After the comma comes the command that wrote it. `throw` makes its message the id.
    let (text, code) =
        (&*screen(text), screen(host.redact(id).split(',').next().unwrap_or_default()));
    let tags: Vec<_> = arguments.texts("Tags").iter().map(|tag| screen(tag).into()).collect();
    let verbose = host.secrets().of_resource().verbose_text(text);
    host.write(match arguments.text("Stream").unwrap_or_default() {
        // PowerShell wraps each line of a program's standard error in an error record.
        "Error" if !id.starts_with("NativeCommandError") => Record::ScriptError {
            text,
            code: &code,
            category: arguments.text("Category").unwrap_or_default(),
        },
        "Warning" => Record::Warning(text),
        "Verbose" => Record::Verbose(verbose),
        _ => Record::ScriptInformation { text, tags: &tags },
    });
}
