//! Finding and reading the report that `-RetryFrom` names.

use std::path::{Path, PathBuf};

use pipeline_ledger::{Mode, RunSummary};
use pipeline_model::{Arguments, Host, Result};

use super::refusal;

/// The report that `-RetryFrom` names, by itself or by its folder.
pub(in crate::run) fn report_named_by(
    host: &dyn Host,
    arguments: &Arguments,
) -> Result<Option<PathBuf>> {
    let path = arguments.path(host, "RetryFrom")?;
    Ok(path.map(|path| if path.is_dir() { path.join("report.json") } else { path }))
}

/// Such a report is likely to be the one that was meant, and cannot pass for a success.
pub(in crate::run) fn holds_a_failure(folder: &Path) -> bool {
    let report = pipeline_report::read_report(&folder.join("report.json"));
    report.is_ok_and(|run| run.status().is_failure())
}

/// `is_own` says that the new report will take its place.
pub(in crate::run) fn read(report: &Path, mode: Mode, is_own: bool) -> Result<RunSummary> {
    let earlier = pipeline_report::read_report(report)?;
    if earlier.files.is_empty() && earlier.not_run.is_empty() && earlier.status().is_failure() {
        return Err(refusal("ended before it had chosen its nodes"));
    }
    if earlier.heading.mode == Some(Mode::DryRun) && mode != Mode::DryRun {
        return Err(refusal("was a dry run, which proves nothing of the nodes that passed it"));
    }
    if earlier.heading.mode == Some(Mode::WhatIf) && mode != Mode::WhatIf {
        return Err(refusal("was a preview with -WhatIf, which set nothing"));
    }
    if is_own && mode.is_rehearsal() && earlier.heading.mode != Some(mode) {
        return Err(refusal(&format!("would lose its report to this run in {mode} mode"))
            .help("Give this run another -ReportPath."));
    }
    Ok(earlier)
}
