//! Following a path into a value.

use pipeline_model::{Map, Origin, Text, Value, suggest};

use crate::SEPARATORS;
use crate::handlers::Handlers;
use crate::merge::{item_name, step_into};

/// A value as it is written, and where.
#[derive(Clone)]
pub(super) struct Located {
    pub(super) value: Value,
    pub(super) origin: Option<Origin>,
}

/// Where a path ended early.
pub(super) struct DeadEnd<'a> {
    rest: &'a str,
    names: Vec<Text>,
}

impl Located {
    pub(super) fn find<'a>(
        self,
        path: &'a str,
        handlers: &Handlers<'_>,
    ) -> Result<Self, DeadEnd<'a>> {
        if path.is_empty() {
            return Ok(self);
        }
        let mut children = self.children(handlers);
        let rests = children
            .iter()
            .enumerate()
            .filter_map(|(index, (name, _))| Some((index, step_into(path, name)?)));
        // Of the keys `a` and `a/b`, the longer is the one that the path `a/b` means.
        match rests.min_by_key(|(_, rest)| rest.len()) {
            Some((index, rest)) => children.swap_remove(index).1.find(rest, handlers),
            None => Err(DeadEnd {
                rest: path,
                names: children.into_iter().map(|(name, _)| name).collect(),
            }),
        }
    }

    fn children(&self, handlers: &Handlers<'_>) -> Vec<(Text, Self)> {
        let origin = self.origin.as_ref();
        // A handler that fails here was overridden, or the merge would have failed already.
        let resolved =
            |value: &Value| handlers.try_resolve(value, origin).unwrap_or_else(|_| value.clone());
        let named = |item: &Value| {
            let name = item_name(&resolved(&item_name(item)?.into()))?;
            let origin = item.as_map().and_then(Map::origin).or(origin).cloned();
            Some((name, Self { value: item.clone(), origin }))
        };
        match resolved(&self.value) {
            Value::Map(map) => {
                let child = |entry: &pipeline_model::Entry| Self {
                    value: entry.value.clone(),
                    origin: entry.origin.clone(),
                };
                map.entries().map(|entry| (entry.key.clone(), child(entry))).collect()
            }
            Value::List(items) => {
                let items: Vec<_> = items.iter().map(resolved).collect();
                items.iter().flat_map(Value::items).filter_map(named).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl<'a> DeadEnd<'a> {
    pub(super) fn among(rest: &'a str, names: &[&str]) -> Self {
        Self { rest, names: names.iter().map(|name| Text::from(*name)).collect() }
    }

    pub(super) fn advice(&self) -> Option<String> {
        const LISTED: usize = 12;
        let missing = self.rest.split(SEPARATORS).next()?;
        suggest::did_you_mean(missing, self.names.iter().map(|name| &**name)).or_else(|| {
            let more = if self.names.len() > LISTED { " and more" } else { "" };
            let names = self.names[..self.names.len().min(LISTED)].join(", ");
            (!names.is_empty())
                .then(|| format!("In the place of '{missing}' it has: {names}{more}."))
        })
    }
}
