//! The report formats, and saving them whole or not at all.

pub(crate) mod csv;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod markdown;

use std::io::{self, Write};
use std::path::Path;

use pipeline_model::{Category, Diagnostic, Host, files};

pub(crate) const RUN_REPORT: &str = "report.json";
pub(crate) const PAGE: &str = "report.html";

/// Saves `<node>.<ending>`. Only the last segment of the name counts, so it cannot leave `folder`.
pub(crate) fn save_node_file(
    folder: &Path,
    node_name: &str,
    ending: &str,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let separators: &[char] = if cfg!(windows) { &['/', '\\', ':'] } else { &['/', '\\'] };
    let name = node_name.rsplit(separators).next().unwrap_or_default();
    files::write_whole(&folder.join(format!("{name}.{ending}")), fill)
}

/// Saves a file about the whole run. A failure is reported and the caller still gets the summary.
pub(crate) fn save_run_file(
    host: &dyn Host,
    folder: &Path,
    name: &str,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) {
    if let Err(error) = files::write_whole(&folder.join(name), fill) {
        let folder = folder.display();
        let message =
            format!("[Merge-DscRunnerResult] Could not write {name} to '{folder}': {error}");
        host.report(&not_written(message));
    }
}

pub(crate) fn not_written(message: String) -> Diagnostic {
    Diagnostic::error("ReportNotWritten", message)
        .category(Category::WriteError)
        .help("Check that the directory exists, can be written to and has free space.")
}
