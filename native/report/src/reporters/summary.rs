//! The Summary reporter: a Markdown file for each node, and GitHub's job summary.

use std::fs::OpenOptions;
use std::io::{self, Seek, Write};
use std::path::Path;

use pipeline_ledger::{FileResult, RunSummary};
use pipeline_model::{Host, Result, SettingsBlock};

use crate::folder::{self, unwritable};
use crate::writers::markdown;

const JOB_SUMMARY: &str = "GITHUB_STEP_SUMMARY";

/// GitHub drops the whole summary of a step that is longer.
const LIMIT: usize = 1024 * 1024;
/// The rest is kept for the run's verdict, and for what the step's script adds.
const ROOM_FOR_NODES: usize = LIMIT - 64 * 1024;
/// From here on, only a node that needs attention is listed, in one line.
const ROOM_FOR_TABLES: usize = LIMIT - 256 * 1024;

pub(super) fn has_job_summary(host: &dyn Host) -> bool {
    host.environment_setting(JOB_SUMMARY).is_some()
}

pub(super) fn write_file(
    host: &dyn Host,
    settings: &SettingsBlock,
    folder: Option<&Path>,
    file: &FileResult,
) -> Result<()> {
    let text = markdown::of_file(file, settings.flag("ListAll")?.unwrap_or(false));
    let appended = append(host, |length| fitted(length, &text, file));
    let saved = folder.map_or(Ok(()), |folder| {
        let path = folder::node_file(folder, &file.node_name, folder::SUMMARY);
        folder::save(&path, |to| to.write_all(text.as_bytes()))
    });
    appended.and(saved)
}

/// Ends the job summary with the verdict on the whole run.
pub(crate) fn write_run(host: &dyn Host, summary: &RunSummary) -> Result<()> {
    append(host, |length| Some(markdown::of_run(summary)).filter(|it| length + it.len() <= LIMIT))
}

/// As much of a node's `text` as a job summary of this length has room for.
fn fitted(length: usize, text: &str, file: &FileResult) -> Option<String> {
    let has_room = length < ROOM_FOR_TABLES && length + text.len() <= ROOM_FOR_NODES;
    let kept = if has_room { text.to_owned() } else { markdown::one_line(file)? };
    let end = length + kept.len();
    let is_last_table = length < ROOM_FOR_TABLES && end >= ROOM_FOR_TABLES;
    (end <= ROOM_FOR_NODES).then(|| kept + if is_last_table { markdown::SHORTENED } else { "" })
}

/// Adds what `text` makes of the job summary's length, if there is a job summary.
fn append(host: &dyn Host, text: impl FnOnce(usize) -> Option<String>) -> Result<()> {
    let Some(path) = host.environment_setting(JOB_SUMMARY) else { return Ok(()) };
    let path = host.resolve_path(&path)?;
    append_whole(&path, text).map_err(unwritable(&path))
}

/// The lock keeps parallel workers from writing between each other's lines.
fn append_whole(path: &Path, text: impl FnOnce(usize) -> Option<String>) -> io::Result<()> {
    let mut file = OpenOptions::new().create(true).write(true).truncate(false).open(path)?;
    file.lock()?;
    let length = file.seek(io::SeekFrom::End(0))?;
    let text = text(length.try_into().unwrap_or(LIMIT)).unwrap_or_default();
    file.write_all(text.as_bytes()).inspect_err(|_| drop(file.set_len(length)))
}
