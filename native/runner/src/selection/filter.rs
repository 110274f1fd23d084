//! `-Node`, `-NodeProperty` and `-ExcludeNode`.

use std::collections::BTreeSet;

use pipeline_model::{Arguments, Category, Diagnostic, Entry, Host, Result, Text, Value};

use super::fleet::{Fleet, no_such_key, texts_of};
use super::patterns::{Unmatched, matching, matching_nodes};
use crate::tags::TagFilter;

#[derive(Clone)]
pub(crate) struct Filter {
    names: Vec<Text>,
    /// Each key must have a value that one of its patterns matches.
    properties: Vec<(Text, Vec<Text>)>,
    excluded: Vec<Text>,
    unmatched: Unmatched,
}

impl Filter {
    pub(super) fn of(host: &dyn Host, arguments: &Arguments) -> Result<Self> {
        let table = arguments.table(host, "NodeProperty")?;
        // A table that a script left empty must not come to mean every node.
        if table.is_empty() && arguments.get("NodeProperty").is_some() {
            return Err(invalid("-NodeProperty is empty.".to_owned()));
        }
        let read = |Entry { key, value, .. }: &Entry| {
            let patterns: Vec<_> = texts_of(value).filter(|text| !text.is_empty()).collect();
            if patterns.is_empty() || patterns.len() < value.items().len() {
                return Err(invalid(format!(
                    "-NodeProperty {key} must be a wildcard or a list of them."
                )));
            }
            Ok((key.clone(), patterns))
        };
        Ok(Self {
            names: arguments.texts("Node"),
            properties: table.entries().map(read).collect::<Result<_>>()?,
            excluded: arguments.texts("ExcludeNode"),
            unmatched: Unmatched::IsMistake,
        })
    }

    /// That of an earlier run, some of whose nodes may be gone.
    pub(crate) fn inherited(host: &dyn Host, arguments: &Arguments) -> Result<Self> {
        Ok(Self { unmatched: Unmatched::IsGone, ..Self::of(host, arguments)? })
    }

    /// With `tags`, by which a merge tells the shards of one run.
    pub(crate) fn in_words(&self, tags: &TagFilter) -> Text {
        let tags = tags.in_words().map(|words| words.to_string());
        self.describe().into_iter().chain(tags).collect::<Vec<_>>().join(" ").into()
    }

    fn describe(&self) -> Vec<String> {
        let part = |parameter: &str, patterns: &[Text]| {
            (!patterns.is_empty()).then(|| format!("{parameter} {}", patterns.join(", ")))
        };
        let properties = self.properties.iter();
        let properties = properties.map(|(key, it)| part(&format!("-NodeProperty {key} ="), it));
        let parts = [part("-Node", &self.names)].into_iter().chain(properties);
        parts.chain([part("-ExcludeNode", &self.excluded)]).flatten().collect()
    }

    /// Keeps the fleet's order.
    pub(crate) fn apply(&self, host: &dyn Host, fleet: &dyn Fleet) -> Result<Vec<Text>> {
        let all = fleet.names();
        let named = matching_nodes(host, "-Node", &self.names, &all, self.unmatched)?;
        let excluded = matching_nodes(host, "-ExcludeNode", &self.excluded, &all, self.unmatched)?;
        let is_named = |name: &Text| self.names.is_empty() || named.contains(name);
        let candidates: Vec<_> = all
            .iter()
            .filter(|name| is_named(name) && !excluded.contains(*name))
            .cloned()
            .collect();

        let mut fits = vec![true; candidates.len()];
        for (key, patterns) in &self.properties {
            let values = fleet.values_of(host, key, &candidates)?;
            if !values.is_empty() && values.iter().all(Value::is_null) {
                return Err(no_such_key("-NodeProperty", key));
            }
            let known = Vec::from_iter(values.iter().flat_map(texts_of).collect::<BTreeSet<_>>());
            let wanted = matching(
                host,
                &format!("-NodeProperty {key} ="),
                patterns,
                &known,
                "value",
                self.unmatched,
            )?;
            for (fits, value) in fits.iter_mut().zip(&values) {
                *fits &= texts_of(value).any(|text| wanted.contains(&text));
            }
        }
        let nodes: Vec<_> = candidates
            .into_iter()
            .zip(fits)
            .filter_map(|(name, fits)| fits.then_some(name))
            .collect();
        if nodes.is_empty() && !all.is_empty() && self.unmatched == Unmatched::IsMistake {
            let message = format!("No node is left by {}.", self.describe().join(" "));
            return Err(
                Diagnostic::error("NodeNotFound", message).category(Category::ObjectNotFound)
            );
        }
        Ok(nodes)
    }
}

fn invalid(message: String) -> Diagnostic {
    Diagnostic::error("InvalidNodeProperty", message)
        .category(Category::InvalidArgument)
        .help("Write it as in -NodeProperty @{ Role = 'web', 'api*' }.")
}
