//! Keeping the folder small in which a target has its copies of this program and of shipped modules.
//! `Private/Remote/Open-ModuleCache.ps1` does the same where only PowerShell runs.

use std::fs::{self, DirEntry, File};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use pipeline_protocol::COPY_PREFIX;

/// Two pipelines may use two versions by turns, so being old is not enough.
const KEPT_UNUSED: Duration = Duration::from_hours(14 * 24);

const MODULE_HASH_DIGITS: usize = 32;

/// Notes that `own` is in use, and removes what has long not been. Nothing depends on its success.
pub(crate) fn tidy_around(own: &Path) {
    let is_marked = File::open(own).and_then(|file| file.set_modified(SystemTime::now())).is_ok();
    let entries = own.parent().filter(|_| is_marked).and_then(|folder| fs::read_dir(folder).ok());
    for entry in entries.into_iter().flatten().flatten().filter(is_ours) {
        _ = remove_if_unused(&entry);
    }
}

/// The folder may hold nodes' state too.
fn is_ours(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    let name = name.to_string_lossy();
    let is_module = name.len() == MODULE_HASH_DIGITS
        && name.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'));
    is_module || (name.starts_with(COPY_PREFIX) && entry.file_type().is_ok_and(|it| it.is_file()))
}

fn remove_if_unused(entry: &DirEntry) -> io::Result<()> {
    let status = entry.metadata()?;
    match status.modified()?.elapsed() {
        Ok(unused) if unused > KEPT_UNUSED && status.is_dir() => fs::remove_dir_all(entry.path()),
        Ok(unused) if unused > KEPT_UNUSED => fs::remove_file(entry.path()),
        _ => Ok(()),
    }
}
