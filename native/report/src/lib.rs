//! What a run leaves behind: result objects, report files, reporters, and the merging of runs.
//!
//! Every file is written whole or not at all, and streamed, so that no report is held in memory.
//! Values are reduced to plain, redacted data before they enter a result.

mod compare;
mod difference;
mod document;
mod file_reporting;
mod file_result;
mod merge;
mod overview;
mod page;
mod record;
mod reduction;
mod reporters;
mod reporting;
mod run_summary;
mod shard;
mod status;
mod totals;
mod writers;

pub use compare::differences;
pub use difference::Difference;
pub use file_reporting::FileReporting;
pub use file_result::FileResult;
pub use merge::merge_command;
pub use record::ResourceResult;
pub use reduction::reduce;
pub use reporting::Reporting;
pub use run_summary::RunSummary;
pub use shard::Shard;
pub use status::{FileStatus, RunStatus, Status};

/// The version of `report.json` and of the reporters' document. Readers accept any `1.x`.
const SCHEMA_VERSION: &str = "1.0";

/// A named part of a result. Objects, JSON and CSV are all made from the same lists of these.
type Field = (&'static str, pipeline_model::Value);
