//! What Windows calls a file's attributes. Elsewhere a file is read-only when its mode lets nobody write.

use pipeline_model::{Result, caseless};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Kind, Place, Status};
use crate::error::require;

const READ_ONLY: u32 = 0x1;
const ARCHIVE: u32 = 0x20;

/// With the bits that Windows has for them.
const NAMES: [(&str, u32); 4] =
    [("ReadOnly", READ_ONLY), ("Hidden", 0x2), ("System", 0x4), ("Archive", ARCHIVE)];
const ALL: u32 = 0x27;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<String>")]
#[schemars(with = "Vec<String>")]
pub(crate) struct Flags(u32);

impl TryFrom<Vec<String>> for Flags {
    type Error = String;

    fn try_from(names: Vec<String>) -> Result<Self, String> {
        names.iter().try_fold(Self(0), |all, name| {
            let known = NAMES.iter().find(|(own, _)| caseless::eq(own, name));
            known
                .map(|(_, bit)| Self(all.0 | bit))
                .ok_or_else(|| format!("There is no attribute '{name}'."))
        })
    }
}

impl Flags {
    pub(crate) fn names(self) -> Vec<&'static str> {
        NAMES.iter().filter(|(_, bit)| self.0 & bit != 0).map(|(name, _)| *name).collect()
    }

    pub(crate) fn is_read_only(self) -> bool {
        self.0 & READ_ONLY != 0
    }

    pub(crate) fn check_system(self) -> Result<()> {
        require(
            cfg!(windows) || self.0 & !READ_ONLY == 0,
            "Outside Windows the only attribute is ReadOnly.",
        )
    }

    /// Any write sets `Archive`, so that it is there is no difference.
    pub(crate) fn are_met_by(self, actual: Self, kind: Kind) -> bool {
        // On Windows too, a folder that is read-only can be written to.
        let counts = cfg!(windows) || kind == Kind::File;
        !counts || actual.0 & (!ARCHIVE | self.0) & ALL == self.0
    }
}

impl Place {
    pub(crate) fn give_flags(&self, status: Status, flags: Flags) -> Result<()> {
        if flags.are_met_by(self.flags(status)?, status.kind) {
            Ok(())
        } else {
            self.change_flags(status, flags)
        }
    }
}

#[cfg(unix)]
impl Place {
    const ANYONE_WRITES: u32 = 0o222;

    #[expect(
        clippy::unnecessary_wraps,
        clippy::unused_self,
        reason = "Windows has the same method"
    )]
    pub(crate) fn flags(&self, status: Status) -> Result<Flags> {
        let is_read_only = status.access.mode.is_some_and(|mode| mode.0 & Self::ANYONE_WRITES == 0);
        Ok(Flags(if is_read_only { READ_ONLY } else { 0 }))
    }

    fn change_flags(&self, status: Status, flags: Flags) -> Result<()> {
        let changed = |mode: u32| {
            if flags.is_read_only() { mode & !Self::ANYONE_WRITES } else { mode | 0o200 }
        };
        let mode = status.access.mode.map(|mode| super::Mode(changed(mode.0)));
        self.give(super::Access { mode, ..super::Access::default() })
    }
}

#[cfg(windows)]
impl Place {
    pub(crate) fn flags(&self, _: Status) -> Result<Flags> {
        use std::os::windows::fs::MetadataExt;

        use crate::error::OnPath;
        Ok(Flags(self.path.symlink_metadata().trying_to("look at", &self.path)?.file_attributes()))
    }

    fn change_flags(&self, status: Status, flags: Flags) -> Result<()> {
        use crate::error::OnPath;
        let others = self.flags(status)?.0 & !ALL;
        pipeline_model::files::set_attributes(&self.path, others | flags.0)
            .trying_to("set the attributes of", &self.path)
    }
}
