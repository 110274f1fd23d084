//! A `resourceCredential`, or the `credential` of a target.

use pipeline_model::{Map, Text, Value};

use crate::reader::trimmed;

#[derive(Clone, Debug)]
pub struct Credential {
    pub action: Text,
    /// The property that receives a `resourceCredential`.
    pub property: Text,
    /// The action's context.
    pub block: Map,
}

impl Credential {
    pub(crate) fn read(block: &Value) -> Option<Self> {
        let block = block.as_map()?.clone();
        Some(Self {
            action: trimmed(&block, "action").unwrap_or_else(|| "Environment".into()),
            property: trimmed(&block, "propertyName").unwrap_or_else(|| "Credential".into()),
            block,
        })
    }
}
