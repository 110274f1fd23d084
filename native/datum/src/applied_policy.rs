//! The policy under which a repository was opened.

use std::path::Path;

use pipeline_model::Result;
use pipeline_policy::{Choice, FileOwners};

pub(crate) struct AppliedPolicy {
    pub(crate) file_owners: FileOwners,
    pub(crate) choice: Choice,
}

impl AppliedPolicy {
    /// `None` for a repository without a policy.
    pub(crate) fn of(root: &Path, choice: &Choice) -> Result<Option<Self>> {
        let applied_policy =
            |policy| Self { file_owners: FileOwners::new(policy, root), choice: choice.clone() };
        Ok(choice.load(root)?.map(applied_policy))
    }
}
