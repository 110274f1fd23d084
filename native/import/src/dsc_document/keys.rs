//! The keys that each part of a document may have, and what they hold.

use pipeline_model::{Diagnostic, Entry, Map, Value};

use super::problems::{Problems, invalid, nearest_or};
use super::values::{exposed_text, whole_number};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Any,
    Text,
    WholeNumber,
    Boolean,
    List,
    Mapping,
}

impl Kind {
    pub(super) fn fits(self, value: &Value) -> bool {
        match self {
            Self::Any => true,
            Self::Text => exposed_text(value).is_some(),
            Self::WholeNumber => whole_number(value).is_some(),
            Self::Boolean => value.as_bool().is_some(),
            Self::List => value.as_list().is_some(),
            Self::Mapping => value.as_map().is_some(),
        }
    }

    pub(super) fn described(self) -> &'static str {
        match self {
            Self::Any => "a value",
            Self::Text => "a text",
            Self::WholeNumber => "a whole number",
            Self::Boolean => "true or false",
            Self::List => "a list",
            Self::Mapping => "a mapping",
        }
    }
}

/// A part of a document.
pub(super) struct Block {
    /// As a sentence about it begins.
    subject: &'static str,
    required: &'static [&'static str],
    keys: &'static [(&'static str, Kind)],
}

pub(super) const DOCUMENT: Block = Block {
    subject: "A dsc document",
    required: &["$schema", "resources"],
    keys: &[
        ("$schema", Kind::Text),
        ("contentVersion", Kind::Text),
        ("directives", Kind::Mapping),
        ("executionInformation", Kind::Mapping),
        ("functions", Kind::List),
        ("metadata", Kind::Mapping),
        ("outputs", Kind::Mapping),
        ("parameters", Kind::Mapping),
        ("resources", Kind::List),
        ("variables", Kind::Mapping),
    ],
};

pub(super) const PARAMETER: Block = Block {
    subject: "A parameter",
    required: &["type"],
    keys: &[
        ("type", Kind::Text),
        ("defaultValue", Kind::Any),
        ("allowedValues", Kind::List),
        ("minValue", Kind::WholeNumber),
        ("maxValue", Kind::WholeNumber),
        ("minLength", Kind::WholeNumber),
        ("maxLength", Kind::WholeNumber),
        ("description", Kind::Text),
        ("metadata", Kind::Mapping),
    ],
};

pub(super) const RESOURCE: Block = Block {
    subject: "A resource",
    required: &["name", "type"],
    keys: &[
        ("name", Kind::Text),
        ("type", Kind::Text),
        ("properties", Kind::Mapping),
        ("dependsOn", Kind::List),
        ("condition", Kind::Text),
        ("directives", Kind::Mapping),
        ("executionInformation", Kind::Mapping),
        ("metadata", Kind::Mapping),
        ("apiVersion", Kind::Any),
        ("requireVersion", Kind::Any),
        ("copy", Kind::Any),
        ("resources", Kind::Any),
    ],
};

pub(super) const ADAPTER: Block = Block {
    subject: "The 'properties' of an adapter",
    required: &["resources"],
    keys: &[("resources", Kind::List)],
};

/// An adapter passes over every other key, even a `condition`.
pub(super) const ADAPTED_RESOURCE: Block = Block {
    subject: "A resource inside an adapter",
    required: &["name", "type"],
    keys: &[
        ("name", Kind::Text),
        ("type", Kind::Text),
        ("properties", Kind::Mapping),
        ("dependsOn", Kind::List),
        ("metadata", Kind::Mapping),
    ],
};

impl Block {
    pub(super) fn check(&self, written: &Map, problems: &mut Problems) {
        for key in self.required.iter().filter(|key| written.present(key).is_none()) {
            let lack = invalid(format!("{} needs '{key}'.", self.subject), "Add it.");
            problems.add(lack.at(written.origin_of(key)));
        }
        let located = |entry: &Entry| Some(self.mistake_in(entry)?.at(entry.origin.as_ref()));
        problems.extend(written.entries().filter_map(located));
    }

    fn mistake_in(&self, Entry { key, value, .. }: &Entry) -> Option<Diagnostic> {
        let Some((_, kind)) = self.keys.iter().find(|(name, _)| **name == **key) else {
            let help = nearest_or(key, self.keys.iter().map(|(name, _)| *name), "Remove it.");
            return Some(invalid(format!("{} cannot have '{key}'.", self.subject), help));
        };
        (!value.is_null() && !kind.fits(value)).then(|| {
            let message = format!("The value of '{key}' is of the type {}.", value.type_name());
            invalid(message, format!("Write {}.", kind.described()))
        })
    }
}

/// The mapping under `key`, or an empty one. [`Block::check`] reports any other value.
pub(super) fn mapping(block: &Map, key: &str) -> Map {
    let empty = || Map::new().with_origin(block.origin_of(key).cloned());
    block.get(key).and_then(Value::as_map).cloned().unwrap_or_else(empty)
}

/// The list under `key`, or an empty one. [`Block::check`] reports any other value.
pub(super) fn list<'a>(block: &'a Map, key: &str) -> &'a [Value] {
    block.get(key).and_then(Value::as_list).unwrap_or_default()
}
