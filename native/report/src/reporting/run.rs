//! The files about a whole run. From its start until it is known to have ended well, they say that
//! it was aborted, so a run that is killed leaves nothing green.

use std::path::{Path, PathBuf};

use pipeline_ledger::{Conclusion, FileStatus, RunSummary};
use pipeline_model::{Diagnostic, Host, Result};

use super::Reporting;
use super::file::save_own_files;
use crate::folder::{self, PAGE, RUN_JUNIT, RUN_REPORT};
use crate::reporters::{self, OnDisk, Reporter};
use crate::writers::{json, junit};
use crate::{fields, page};

/// Replaces what an earlier run said of itself. It is called before the settings are known.
pub fn begin_run(folder: &Path, summary: &RunSummary) -> Result<()> {
    save_report(folder, summary).and(folder::remove(&folder.join(PAGE)))
}

impl Reporting {
    /// Says that the nodes in `not_run` are to run, and removes their earlier files.
    pub fn begin_nodes(&self, host: &dyn Host, summary: &RunSummary) -> Result<()> {
        let nodes = &summary.not_run;
        if let Some(folder) = &self.context.report_path {
            save_report(folder, summary)?;
            folder::remove_node_files(folder, nodes, &folder::NODE_ENDINGS)?;
        }
        // A reporter that cannot write here says so when its turn comes.
        for (kind, ending) in [(OnDisk::JUnit, folder::JUNIT), (OnDisk::Summary, folder::SUMMARY)] {
            let own = self.folder_of(host, kind);
            if let Some(own) = own.filter(|own| Some(own) != self.context.report_path.as_ref()) {
                _ = folder::remove_node_files(&own, nodes, &[ending]);
            }
        }
        _ = self.folder_of(host, OnDisk::JUnit).map(|folder| save_run_junit(&folder, summary));
        _ = self.folder_of(host, OnDisk::Html).map(|folder| save_page(&folder, summary));
        Ok(())
    }

    /// Writes `report.json`, the page, and JUnit errors for what did not run. It calls no script.
    /// When it fails, no report says that the run succeeded.
    pub fn finish_run(&self, host: &dyn Host, summary: &RunSummary) -> Result<()> {
        if let Some(reporter) = self.reporter(OnDisk::JUnit)
            && let Some(folder) = self.folder_of(host, OnDisk::JUnit)
            && let Err(error) = save_unfinished_junit(&folder, summary)
        {
            host.report(&reporter.failure(RUN_JUNIT, &error));
        }
        let saved = self.save_page_and_report(host, summary);
        // After a failure the run is concluded as failed and finished again, and that is its verdict.
        if let Some(reporter) = self.reporter(OnDisk::Summary)
            && (saved.is_ok() || matches!(summary.conclusion, Conclusion::Failed(_)))
            && let Err(error) = reporters::summary::write_run(host, summary)
        {
            host.report(&reporter.failure("the job summary", &error));
        }
        saved
    }

    fn save_page_and_report(&self, host: &dyn Host, summary: &RunSummary) -> Result<()> {
        let page = self.finish_page(host, summary);
        let Some(folder) = &self.context.report_path else { return page };
        let is_green = !summary.status().is_failure();
        if page.is_err() && is_green {
            return page.and(folder::remove(&folder.join(RUN_REPORT)));
        }
        let report = save_report(folder, summary);
        if report.is_err() && is_green {
            _ = self.folder_of(host, OnDisk::Html).map(|it| folder::remove(&it.join(PAGE)));
        }
        report.and(page)
    }

    /// Writes `report.html`, if `Html` is among the reporters. It fails only under `OnError: Fail`.
    pub fn finish_page(&self, host: &dyn Host, summary: &RunSummary) -> Result<()> {
        let Some(reporter) = self.reporter(OnDisk::Html) else { return Ok(()) };
        let folder = reporter.only_folder(host, &self.context);
        let saved = folder.and_then(|folder| folder.map_or(Ok(()), |it| save_page(&it, summary)));
        saved.or_else(|error| self.reporter_failed(host, reporter, &error))
    }

    pub fn last_resort(&self, host: &dyn Host, writes_run_report: bool) -> LastResort {
        LastResort {
            report_path: self.context.report_path.clone(),
            junit: self.folder_of(host, OnDisk::JUnit),
            page: self.folder_of(host, OnDisk::Html),
            writes_run_report,
        }
    }

    fn reporter_failed(&self, host: &dyn Host, by: &Reporter, error: &Diagnostic) -> Result<()> {
        let failure = by.failure(PAGE, error);
        if self.context.failure_fails_file {
            return Err(failure);
        }
        host.report(&failure);
        Ok(())
    }
}

/// Reports a run whose own thread is stuck, and so does without a [`Host`].
#[derive(Clone, Debug)]
pub struct LastResort {
    report_path: Option<PathBuf>,
    junit: Option<PathBuf>,
    page: Option<PathBuf>,
    writes_run_report: bool,
}

impl LastResort {
    /// Writes what it can, the most important first. There is no one left to tell of a failure.
    pub fn write(&self, summary: &RunSummary) {
        if let Some(folder) = self.report_path.as_ref().filter(|_| self.writes_run_report) {
            _ = save_report(folder, summary);
        }
        for file in summary.files.iter().filter(|it| it.status == FileStatus::AbortedByException) {
            _ = self.report_path.as_ref().map(|folder| save_own_files(folder, file, None));
            _ = self.junit.as_ref().map(|folder| junit::save_file(folder, file));
        }
        _ = self.junit.as_ref().map(|folder| save_unfinished_junit(folder, summary));
        _ = self.page.as_ref().map(|folder| save_page(folder, summary));
    }
}

fn save_report(folder: &Path, summary: &RunSummary) -> Result<()> {
    folder::save(&folder.join(RUN_REPORT), |to| json::run_report(to, summary))
}

fn save_page(folder: &Path, summary: &RunSummary) -> Result<()> {
    folder::save(&folder.join(PAGE), |to| {
        page::write(to, summary, &fields::run_totals(summary), None)
    })
}

/// An error for each node that did not run; or for the run, if it failed and no node shows it.
fn save_unfinished_junit(folder: &Path, summary: &RunSummary) -> Result<()> {
    let reason = summary.conclusion.reason().map(|reason| &**reason);
    for node in &summary.not_run {
        let path = folder::node_file(folder, node, folder::JUNIT);
        folder::save(&path, |to| junit::unstarted_node(to, node, reason))?;
    }
    let is_shown = !summary.not_run.is_empty()
        || summary.files.iter().any(|file| file.status.for_run().is_failure());
    if is_shown { folder::remove(&folder.join(RUN_JUNIT)) } else { save_run_junit(folder, summary) }
}

fn save_run_junit(folder: &Path, summary: &RunSummary) -> Result<()> {
    let path = folder.join(RUN_JUNIT);
    match summary.conclusion.reason() {
        Some(reason) => folder::save(&path, |to| junit::failed_run(to, reason)),
        None => folder::remove(&path),
    }
}
