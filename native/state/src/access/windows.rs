//! Windows' own defaults serve: all may read what is in `ProgramData`, and a profile is closed to others.

use std::fs::{self, File};
use std::io;
use std::path::Path;

#[expect(clippy::unnecessary_wraps, reason = "it can fail on Unix")]
pub(crate) fn let_all_read(_: &File) -> io::Result<()> {
    Ok(())
}

pub(crate) fn make_folder(folder: &Path, _mode: u32) -> io::Result<()> {
    fs::create_dir_all(folder)
}

pub(crate) fn is_trusted(_: &Path, _sudo_user: Option<&str>) -> bool {
    true
}
