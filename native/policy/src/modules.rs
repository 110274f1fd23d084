//! Judging a PowerShell module that lies in the configuration.

use std::path::Path;

use pipeline_model::{Origin, Result, document};
use walkdir::WalkDir;

use crate::capability::Need;
use crate::file_owners::FileOwners;

impl FileOwners {
    /// Fails unless the owner of every file at or below `path` may run code. Hidden files and data
    /// count too, since a module can run any of them.
    pub fn permit_module(&self, path: &Path) -> Result<()> {
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(|error| {
                let place = error.path().unwrap_or(path).to_owned();
                document::unreadable(&place, &error.into())
            })?;
            if !entry.file_type().is_dir() {
                let file = Origin::whole_file(entry.path());
                self.permit(&file, Need::Code, "is part of a PowerShell module")
                    .map_err(|it| it.help(self.policy.remedy_for_module(self.owner(&file.file))))?;
            }
        }
        Ok(())
    }
}
