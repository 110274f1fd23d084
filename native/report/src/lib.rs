//! How the ledger of a run is shown: as objects, log lines, files and documents for reporters. And
//! the merging and comparing of runs.
//!
//! Every file is written whole or not at all, and streamed, so that no report is held in memory.
//! Values are reduced to plain, redacted data before they enter a result.

mod comparison;
mod differences;
mod document;
mod exit;
mod fields;
mod folder;
mod log;
mod merge;
mod objects;
mod overview;
mod page;
mod reduction;
mod reporters;
mod reporting;
mod standing;
mod stored;
mod text_diff;
mod verdict;
mod wording;
mod writers;

pub use comparison::compare_command;
pub use differences::{differences, keep_previous_secrets};
pub use exit::ExitPolicy;
pub use fields::milliseconds;
pub use folder::{is_report_name, prepare_folder};
pub use log::{failure_in_log, log_differences, log_file_summary, log_outcome, log_run_summary};
pub use merge::merge_command;
pub use objects::{file_object, summary_object};
pub use reduction::reduce;
pub use reporting::{FileReporting, LastResort, Reporting, begin_run};
pub use stored::read_report;
pub use text_diff::unified as unified_diff;
pub use wording::table_cell;

/// The version of `report.json` and of the reporters' document. Readers accept any `1.x`.
const SCHEMA_VERSION: &str = "1.4";
