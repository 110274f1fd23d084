//! The reporters that write files: where they write, and how they fail.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pipeline_model::{Diagnostic, Host, Result, SettingsBlock, files};

use crate::writers::{self, junit, markdown, save_node_file};
use crate::{FileResult, Reporting, RunSummary, page};

/// The reporter's own `Path`, else `-ReportPath`.
pub(super) fn folder(
    host: &dyn Host,
    settings: &SettingsBlock,
    reporting: &Reporting,
) -> Result<Option<PathBuf>> {
    let own = settings.text("Path")?.map(|path| host.resolve_path(&path)).transpose()?;
    match own.or_else(|| reporting.report_path.clone()) {
        Some(folder) if !folder.is_dir() => {
            Err(Diagnostic::error("ReportDirectoryMissing", "The report directory does not exist.")
                .help(format!("Create '{}' first.", folder.display())))
        }
        folder => Ok(folder),
    }
}

pub(super) fn check_writable(folder: Option<PathBuf>) -> Result<()> {
    let folder = folder.ok_or_else(no_folder)?;
    tempfile::tempfile_in(&folder).map(drop).map_err(|error| unwritable(&folder, &error))
}

pub(super) fn page(folder: Option<PathBuf>, summary: &RunSummary) -> Result<()> {
    let folder = folder.ok_or_else(no_folder)?;
    files::write_whole(&folder.join(writers::PAGE), |to| page::write(to, summary))
        .map_err(|error| unwritable(&folder, &error))
}

pub(super) fn junit(folder: Option<PathBuf>, file: &FileResult) -> Result<()> {
    let folder = folder.ok_or_else(no_folder)?;
    save_node_file(&folder, &file.node_name, "junit.xml", |to| junit::test_suites(to, file))
        .map_err(|error| unwritable(&folder, &error))
}

pub(super) fn summary(
    host: &dyn Host,
    settings: &SettingsBlock,
    folder: Option<&Path>,
    file: &FileResult,
) -> Result<()> {
    let job_summary = host.environment_setting("GITHUB_STEP_SUMMARY");
    if folder.is_none() && job_summary.is_none() {
        return Err(no_folder());
    }
    let text = markdown::summary(file, settings.flag("ListAll")?.unwrap_or(false));
    let appended = job_summary.map_or(Ok(()), |path| {
        let path = host.resolve_path(&path)?;
        append_whole(&path, &text).map_err(|error| unwritable(&path, &error))
    });
    let saved = folder.map_or(Ok(()), |folder| {
        save_node_file(folder, &file.node_name, "summary.md", |to| to.write_all(text.as_bytes()))
            .map_err(|error| unwritable(folder, &error))
    });
    appended.and(saved)
}

/// The lock keeps parallel workers from writing between each other's lines.
fn append_whole(path: &Path, text: &str) -> io::Result<()> {
    let mut file = OpenOptions::new().create(true).write(true).truncate(false).open(path)?;
    file.lock()?;
    let length = io::Seek::seek(&mut file, io::SeekFrom::End(0))?;
    file.write_all(text.as_bytes()).inspect_err(|_| drop(file.set_len(length)))
}

fn no_folder() -> Diagnostic {
    Diagnostic::error("NoReportDirectory", "There is no directory to write the report to.")
        .help("Pass -ReportPath, or give the reporter a 'Path' setting.")
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    writers::not_written(format!("Could not write to '{}': {error}", path.display()))
}
