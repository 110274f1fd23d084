//! Following one precedence path into the tree.

use pipeline_model::{Diagnostic, Entry, Map, Origin, Result, Text, Value};

use super::path::Segment;
use crate::handlers::Handlers;
use crate::nodes::Store;
use crate::tree::Item;
use crate::{CONFIGURATIONS, DEFAULT_TARGET, DOCUMENT_KEYS, data, definition};

pub(crate) struct Layer<'a> {
    /// The path, as it expanded for this node.
    pub(crate) name: String,
    position: Position<'a>,
    pub(super) dead_end: Option<DeadEnd<'a>>,
}

/// The step at which a path left the tree.
pub(super) struct DeadEnd<'a> {
    pub(super) name: Text,
    /// The segment that expanded to the name, unless the name is written out.
    pub(super) template: Option<Text>,
    within: Position<'a>,
}

enum Position<'a> {
    Nowhere,
    Folder(&'a Item),
    /// A file's content or a part of it, and where that is written.
    Data(Value, Option<Origin>),
}

impl<'a> Layer<'a> {
    pub(super) fn nowhere(name: &str) -> Self {
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        Self { name, position: Position::Nowhere, dead_end: None }
    }

    pub(super) fn find(
        segments: &[Segment],
        handlers: &Handlers<'a>,
        origin: Option<&Origin>,
    ) -> Self {
        let mut names = Vec::with_capacity(segments.len());
        let mut position = Position::Folder(handlers.tree);
        let mut dead_end = None;
        for segment in segments {
            let next = position.follow(segment, handlers, origin, &mut names);
            let next = handlers.problems.ok(next).unwrap_or(Position::Nowhere);
            let within = std::mem::replace(&mut position, next);
            if matches!(position, Position::Nowhere) && dead_end.is_none() {
                let template = segment.template().cloned();
                dead_end =
                    names.last().map(|name| DeadEnd { name: name.clone(), template, within });
            }
        }
        let layer = Self { name: names.join("/"), position, dead_end };
        layer.note_mistakes(handlers);
        layer
    }

    /// An empty file is a layer, but code that chose nothing found none.
    pub(super) fn exists(&self) -> bool {
        !matches!(self.position, Position::Nowhere | Position::Data(Value::Null, None))
    }

    /// The file or folder that the path leads to, if any.
    pub(crate) fn origin(&self) -> Option<Origin> {
        self.position.origin()
    }

    /// Its top-level keys that hold a map.
    pub(crate) fn maps(&self) -> impl Iterator<Item = &Entry> {
        let data = if let Position::Data(data, _) = &self.position { data.as_map() } else { None };
        data.into_iter().flat_map(Map::entries).filter(|entry| entry.value.as_map().is_some())
    }

    /// What this layer has for a top-level key, unless that is null.
    pub(crate) fn offer(&self, key: &str) -> Result<Option<Entry>> {
        let entry = match &self.position {
            Position::Nowhere => None,
            Position::Data(value, _) => value.as_map().and_then(|map| map.entry(key)).cloned(),
            Position::Folder(folder) => match folder.child(key)? {
                Some(item) => Some(Entry {
                    key: key.into(),
                    value: item.value()?.clone(),
                    origin: Some(item.origin()),
                }),
                None => None,
            },
        };
        Ok(entry.filter(|entry| !entry.value.is_null()))
    }

    fn note_mistakes(&self, handlers: &Handlers<'_>) {
        let problems = handlers.problems;
        match &self.position {
            Position::Data(Value::Map(map), _) => {
                let known: &[&str] = match handlers.node.store {
                    Store::Projects => &DOCUMENT_KEYS,
                    Store::AllNodes => &[CONFIGURATIONS, DEFAULT_TARGET],
                };
                // No run reads `conditions`, and a node may well have a key such as `Resource: db`.
                definition::note_near_misses(map, known, problems, |meant, value| {
                    meant != "conditions" && matches!(value, Value::Map(_) | Value::List(_))
                });
                problems.ok(pipeline_plan::refuse_dsc_document(map));
            }
            Position::Data(value, origin) if !value.is_null() => {
                let message =
                    format!("The layer '{}' is not a map, so it gives nothing.", self.name);
                let help = "Put its content under 'resources:', 'variables:' or 'parameters:'.";
                let holds_maps = value.items().iter().any(|item| item.as_map().is_some());
                let finding = if holds_maps { Diagnostic::error } else { Diagnostic::warning };
                problems.add(finding("LayerIsNotAMap", message).help(help).at(origin.as_ref()));
            }
            _ => {}
        }
    }
}

impl DeadEnd<'_> {
    /// The names that would have led on, unless there are more than `most`.
    pub(super) fn alternatives(&self, most: usize) -> Vec<&str> {
        match &self.within {
            Position::Folder(folder) if folder.names().len() <= most => folder.names().collect(),
            Position::Data(Value::Map(map), _) if map.len() <= most => map.keys().collect(),
            _ => Vec::new(),
        }
    }
}

impl<'a> Position<'a> {
    fn origin(&self) -> Option<Origin> {
        match self {
            Self::Nowhere => None,
            Self::Folder(folder) => Some(folder.origin()),
            Self::Data(_, origin) => origin.clone(),
        }
    }

    fn follow(
        &self,
        segment: &Segment,
        handlers: &Handlers<'a>,
        origin: Option<&Origin>,
        names: &mut Vec<Text>,
    ) -> Result<Self> {
        let name = match segment {
            Segment::Name(name) => name.clone(),
            // The path has ended, and the code may only be meant for nodes that get this far.
            Segment::Template(text) if matches!(self, Self::Nowhere) => {
                handlers.expand(text, origin).unwrap_or_else(|_| text.clone())
            }
            Segment::Template(text) => handlers.expand(text, origin)?,
            Segment::Code(code) => {
                names.push(format!("<%={code}%>").into());
                return self.chosen_by(code, handlers, origin);
            }
        };
        names.push(name.clone());
        self.child(&name, handlers)
    }

    fn child(&self, name: &str, handlers: &Handlers<'a>) -> Result<Self> {
        let (value, origin) = match self {
            Self::Folder(folder) => match folder.child(name)? {
                None => return Ok(Self::Nowhere),
                Some(item) if item.is_folder() => return Ok(Self::Folder(item)),
                Some(file) => (content_of(file, handlers)?, Some(file.origin())),
            },
            Self::Data(Value::Map(map), _) => match map.entry(name) {
                None => return Ok(Self::Nowhere),
                Some(entry) => (entry.value.clone(), entry.origin.clone()),
            },
            _ => return Ok(Self::Nowhere),
        };
        Ok(Self::Data(handlers.resolve(&value, origin.as_ref()), origin))
    }

    fn chosen_by(
        &self,
        code: &str,
        handlers: &Handlers<'a>,
        origin: Option<&Origin>,
    ) -> Result<Self> {
        let current = match self {
            Self::Nowhere => return Ok(Self::Nowhere),
            Self::Folder(folder) => folder.value_for_code(handlers.problems)?.clone(),
            Self::Data(value, _) => data::for_code(value),
        };
        let chosen = handlers.choose(code, origin, current, self.origin().as_ref())?;
        let origin = chosen.as_map().and_then(Map::origin).cloned();
        Ok(Self::Data(chosen, origin))
    }
}

/// Data that a caller gave for the node lies over that of the node's own file.
fn content_of(file: &Item, handlers: &Handlers<'_>) -> Result<Value> {
    let (content, node) = (file.value()?, handlers.node);
    let Some(stand_in) = &node.stand_in else { return Ok(content.clone()) };
    if node.file(handlers.tree)?.is_none_or(|own| own.path != file.path) {
        return Ok(content.clone());
    }
    let written = content.as_map().into_iter().flat_map(Map::entries);
    Ok(written.chain(stand_in.entries()).cloned().collect::<Map>().into())
}
