//! Which of a node's values may become environment variables.

use std::collections::BTreeSet;
use std::path::Path;

use pipeline_model::{Result, Value, document};

use crate::gate::Governance;
use crate::provenance::{NOT_EXPORTED, name_key, path_beside};

pub enum ExportLimit<'a> {
    Policy(&'a Governance),
    /// For a compiled file that is run without its policy, by [`name_key`].
    Recorded(BTreeSet<String>),
}

impl<'a> ExportLimit<'a> {
    pub fn of(governance: Option<&'a Governance>, file: &Path) -> Result<Self> {
        if let Some(governance) = governance {
            return Ok(Self::Policy(governance));
        }
        let path = path_beside(file);
        let content = path.is_file().then(|| document::read(&path)).transpose()?;
        let names = content.as_ref().and_then(|it| it.as_map()?.get(NOT_EXPORTED));
        let names = names.into_iter().flat_map(Value::items).filter_map(Value::as_str);
        Ok(Self::Recorded(names.map(name_key).collect()))
    }

    pub fn allows(&self, name: &str) -> bool {
        match self {
            Self::Policy(Governance { policy, provenance }) => provenance.may_export(policy, name),
            Self::Recorded(names) => !names.contains(&name_key(name)),
        }
    }
}
