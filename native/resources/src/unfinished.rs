//! The mark of something that a script made before it failed: an empty file beside it.
//!
//! It is reached as the script reached that thing, also through its account's links. Under a name
//! that is ours alone, no link can steer this to another file.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use pipeline_model::Result;

use crate::error::OnPath;

/// The name of what was made follows.
const UNFINISHED: &str = ".dsc-unfinished-";

pub(crate) struct UnfinishedMark {
    pub path: PathBuf,
}

impl UnfinishedMark {
    pub(crate) fn of(made: &Path) -> Self {
        let mut name = OsString::from(UNFINISHED);
        name.extend(made.file_name());
        Self { path: made.with_file_name(name) }
    }

    pub(crate) fn is_set(&self) -> bool {
        self.path.exists()
    }

    pub(crate) fn set(&self) -> Result<()> {
        File::create_new(&self.path).map(drop).trying_to("write", &self.path)
    }

    pub(crate) fn clear(&self) -> Result<()> {
        if self.is_set() {
            fs::remove_file(&self.path).trying_to("remove", &self.path)
        } else {
            Ok(())
        }
    }
}
