//! Two resources that manage one thing in different ways, which Microsoft's compiler refuses too.

use std::collections::HashMap;

use pipeline_engines::ExportedResource;
use pipeline_model::{Diagnostic, Result, Value, caseless};
use pipeline_plan::instance_key;

use crate::LiteralResource;

/// The first resource of a node with each type and key.
#[derive(Default)]
pub(super) struct Conflicts(HashMap<Vec<String>, LiteralResource>);

impl Conflicts {
    pub(super) fn add(&mut self, kind: &ExportedResource, later: &LiteralResource) -> Result<()> {
        // These only wait, for as many computers as one likes.
        if ["WaitForAll", "WaitForAny", "WaitForSome"].contains(&&*kind.name) {
            return Ok(());
        }
        let keys = kind.properties().iter().filter(|it| it.is_key).map(|it| &it.name);
        let Some(key) = instance_key(&later.type_name, keys.clone(), &later.properties) else {
            return Ok(());
        };
        let earlier = self.0.entry(key).or_insert_with(|| later.clone());
        let differs = |name: &&str| match [&earlier.properties, &later.properties]
            .map(|it| it.get(name))
        {
            [Some(Value::String(left)), Some(Value::String(right))] => !caseless::eq(left, right),
            [left, right] => left != right,
        };
        let Some(name) = earlier.properties.keys().chain(later.properties.keys()).find(differs)
        else {
            return Ok(());
        };
        let message = format!(
            "Resources [{}] and [{}] have the same {} and differ in {name}, so each Set would undo the other.",
            earlier.identity(),
            later.identity(),
            keys.cloned().collect::<Vec<_>>().join(", ")
        );
        Err(Diagnostic::error("ConflictingResources", message)
            .help("Make them one resource.")
            .at(later.origin.as_ref()))
    }
}
