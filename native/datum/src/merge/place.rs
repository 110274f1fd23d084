//! A position in a value that is being merged, and the rules in force there.

use pipeline_model::{Text, Value, caseless};

use crate::SEPARATORS;
use crate::rules::{MapMerge, Rule, Rules};

/// A strategy, as it was applied at one place.
#[derive(Clone)]
pub(crate) struct Decision<'a> {
    pub(crate) path: Text,
    pub(crate) strategy: &'static str,
    pub(crate) rule: &'a Rule,
}

#[derive(Clone)]
pub(super) struct Place<'a> {
    /// What `lookup_options` calls this place. List items add no segment.
    pub(super) path: Text,
    /// What is left of the traced path, when this place lies on it.
    pub(super) traced: Option<&'a str>,
    rules: &'a Rules,
    own: Option<&'a Rule>,
    default: &'a Rule,
    /// The rule of the map that this place is a key of.
    parent: Option<&'a Rule>,
}

impl<'a> Place<'a> {
    pub(super) fn root(rules: &'a Rules, key: &str, traced: Option<&'a str>) -> Self {
        Self {
            path: key.into(),
            traced,
            rules,
            own: rules.own(key),
            default: &rules.default,
            parent: None,
        }
    }

    /// The place of `key` in a map that merges by `rule`.
    pub(super) fn child(&self, key: &str, rule: &'a Rule) -> Self {
        let path = format!("{}/{key}", self.path);
        Self {
            own: self.rules.own(&path),
            path: path.into(),
            traced: self.traced_through(key),
            rules: self.rules,
            // Within a value that is taken whole, only a rule made for the path finds markers.
            default: if rule.maps == MapMerge::MostSpecific {
                &self.rules.built_in
            } else {
                self.default
            },
            parent: Some(rule),
        }
    }

    /// The place of an item of the list here.
    pub(super) fn item(&self, item: &Value) -> Self {
        Self { traced: self.traced_through_item(item), ..self.clone() }
    }

    pub(super) fn traced_through(&self, key: &str) -> Option<&'a str> {
        step_into(self.traced?, key)
    }

    pub(super) fn traced_through_item(&self, item: &Value) -> Option<&'a str> {
        step_into(self.traced?, &item_name(item)?)
    }

    pub(super) fn has_own_rule(&self) -> bool {
        self.own.is_some()
    }

    /// The rule for a list, which never inherits.
    pub(super) fn own_or_default(&self) -> &'a Rule {
        self.own.unwrap_or(self.default)
    }

    pub(super) fn map_rule(&self) -> &'a Rule {
        let inherited = self.parent.filter(|parent| parent.maps == MapMerge::Deep);
        self.own.or(inherited).unwrap_or(self.default)
    }

    /// The rule by which the parent map merges only its top keys, if it does.
    pub(super) fn shallow_parent(&self) -> Option<&'a Rule> {
        self.parent.filter(|parent| parent.maps == MapMerge::Hash)
    }

    pub(super) fn decision(&self, strategy: &'static str, rule: &'a Rule) -> Decision<'a> {
        Decision { path: self.path.clone(), strategy, rule }
    }

    /// A scalar has no strategy: it competes because of the rule that merges its map.
    pub(super) fn scalar_decision(&self) -> Decision<'a> {
        let rule = self.parent.unwrap_or_else(|| self.own_or_default());
        self.decision(rule.maps.name(), rule)
    }
}

/// What is left of `path` after the segment `name`, which may itself hold separators.
pub(crate) fn step_into<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    let rest = caseless::strip_prefix(path, name).filter(|_| !name.is_empty())?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(SEPARATORS) }
}

/// What a path calls a list item: a map's `name`, or a scalar's text.
pub(crate) fn item_name(item: &Value) -> Option<Text> {
    item.as_map().map_or(Some(item), |map| map.get("name"))?.scalar_text()
}
