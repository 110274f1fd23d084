//! The mark of something that a script made before it failed: an empty file beside it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use pipeline_model::Result;

use super::{Kind, Way};
use crate::Context;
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

    pub(crate) fn set(&self, context: &Context<'_>) -> Result<()> {
        let way = Way::to(context, &self.path)?;
        let place = way.place()?;
        place.folder.create(&place.name, false, None).map(drop).trying_to("write", &self.path)
    }

    pub(crate) fn clear(&self, context: &Context<'_>) -> Result<()> {
        if self.is_set() {
            Way::to(context, &self.path)?.place()?.remove(Kind::File)
        } else {
            Ok(())
        }
    }
}
