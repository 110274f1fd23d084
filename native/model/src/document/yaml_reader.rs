//! Builds values from the events of a YAML parser, keeping each key's line.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::{problem, scalar};
use crate::{Category, Diagnostic, Entry, Map, Origin, Result, Text, Value, limits};

/// Parses one YAML or JSON document. `file` is what origins and errors name.
pub fn parse(text: &str, file: &Path) -> Result<Value> {
    let mut reader = Reader {
        parser: Parser::new_from_str(text),
        file: file.into(),
        anchors: HashMap::new(),
        weight: 0,
        aliased_weight: 0,
        deepest: 0,
    };
    let mut document = Value::Null;
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(document),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, origin) => match reader.value(event, &origin, 0)? {
                // A stray `---` at the end holds nothing that could be lost.
                Value::Null => {}
                value if document.is_null() => document = value,
                _ => {
                    return Err(problem(
                        "SeveralDocuments",
                        &origin,
                        "a second YAML document begins here",
                    )
                    .help("Keep one document in a file: remove the '---' line."));
                }
            },
        }
    }
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    file: Arc<Path>,
    anchors: HashMap<usize, Anchored>,
    /// The size of what has been read, with aliases expanded; a long text weighs as many values.
    weight: usize,
    aliased_weight: usize,
    /// The deepest level that the value being read has reached.
    deepest: usize,
}

struct Anchored {
    value: Value,
    weight: usize,
    height: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Origin)> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                Ok((event, Origin::new(self.file.clone(), span.start.line())))
            }
            Some(Err(error)) => {
                let origin = Origin::new(self.file.clone(), error.marker().line());
                Err(problem("InvalidSyntax", &origin, error.info())
                    .help("Check the quotes and brackets there, and indent with spaces only."))
            }
            None => Ok((Event::StreamEnd, Origin::whole_file(self.file.clone()))),
        }
    }

    fn value(&mut self, event: Event<'a>, origin: &Origin, depth: usize) -> Result<Value> {
        let (weight_before, deepest_before) = (self.weight, self.deepest);
        self.deepest = 0;
        self.reach(depth, origin)?;
        self.weight += 1;
        let (value, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                self.weight += text.len() / 64;
                (typed(&text, style, tag.as_deref(), origin)?, anchor)
            }
            Event::SequenceStart(anchor, _) => (self.list(depth)?, anchor),
            Event::MappingStart(anchor, _) => (self.map(origin, depth)?, anchor),
            Event::Alias(anchor) => (self.alias(anchor, origin, depth)?, 0),
            _ => return Err(problem("InvalidSyntax", origin, "a value is missing")),
        };
        if anchor != 0 {
            let (weight, height) = (self.weight - weight_before, self.deepest - depth);
            self.anchors.insert(anchor, Anchored { value: value.clone(), weight, height });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(value)
    }

    fn reach(&mut self, depth: usize, origin: &Origin) -> Result<()> {
        self.deepest = self.deepest.max(depth);
        if depth > limits::NESTING {
            let reason = format!("values are nested more than {} levels deep", limits::NESTING);
            return Err(
                problem("NestedTooDeep", origin, &reason).category(Category::LimitsExceeded)
            );
        }
        Ok(())
    }

    fn alias(&mut self, anchor: usize, origin: &Origin, depth: usize) -> Result<Value> {
        let Some(Anchored { value, weight, height }) = self.anchors.get(&anchor) else {
            return Err(problem(
                "InvalidSyntax",
                origin,
                "an alias refers to the value that contains it",
            ));
        };
        let (value, height) = (value.clone(), *height);
        self.weight += weight;
        self.aliased_weight += weight;
        if self.aliased_weight > limits::ALIASED_VALUES {
            let reason = format!("aliases stand for more than {} values", limits::ALIASED_VALUES);
            return Err(
                problem("TooManyAliases", origin, &reason).category(Category::LimitsExceeded)
            );
        }
        self.reach(depth + height, origin)?;
        Ok(value)
    }

    fn list(&mut self, depth: usize) -> Result<Value> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(items.into()),
                (event, origin) => items.push(self.value(event, &origin, depth + 1)?),
            }
        }
    }

    fn map(&mut self, start: &Origin, depth: usize) -> Result<Value> {
        let mut map = Map::new().with_origin(Some(start.clone()));
        let mut inherited = Vec::new();
        loop {
            let (event, origin) = self.next()?;
            let is_merge =
                matches!(&event, Event::Scalar(text, ScalarStyle::Plain, ..) if text == "<<");
            if event == Event::MappingEnd {
                break;
            }
            let key = self.key(event, &origin, depth + 1)?;
            let (event, value_origin) = self.next()?;
            let value = self.value(event, &value_origin, depth + 1)?;
            if is_merge {
                inherited.extend(merged_entries(&value, &origin)?);
            } else if let Some(first) =
                map.insert_entry(Entry { key, value, origin: Some(origin.clone()) })
            {
                return Err(repeated_key(&first, &origin));
            }
        }
        for entry in inherited {
            if !map.contains_key(&entry.key) {
                map.insert_entry(entry);
            }
        }
        Ok(map.into())
    }

    /// Keys are text as written: `1.10` and `true` are not typed.
    fn key(&mut self, event: Event<'a>, origin: &Origin, depth: usize) -> Result<Text> {
        let key = match event {
            Event::Scalar(text, _, 0, _) => return Ok(text.as_ref().into()),
            Event::Scalar(text, _, anchor, _) => {
                Event::Scalar(text, ScalarStyle::DoubleQuoted, anchor, None)
            }
            other => other,
        };
        self.value(key, origin, depth)?.scalar_text().ok_or_else(|| {
            problem("InvalidSyntax", origin, "a key must be text, not a map or a list")
                .help("Put quotes around text that begins with '{' or '['.")
        })
    }
}

fn typed(text: &str, style: ScalarStyle, tag: Option<&Tag>, origin: &Origin) -> Result<Value> {
    let untagged = || if style == ScalarStyle::Plain { scalar::plain(text) } else { text.into() };
    match tag.filter(|tag| tag.is_yaml_core_schema()) {
        None => Ok(untagged()),
        Some(tag) => scalar::tagged(&tag.suffix, text, untagged).ok_or_else(|| {
            problem("InvalidSyntax", origin, &format!("'{text}' is not a valid !!{}", tag.suffix))
        }),
    }
}

/// The entries that `<<:` brings in, those of earlier maps first.
fn merged_entries(value: &Value, origin: &Origin) -> Result<Vec<Entry>> {
    let maps: Option<Vec<_>> = value.items().iter().map(Value::as_map).collect();
    let maps =
        maps.ok_or_else(|| problem("InvalidSyntax", origin, "'<<' takes a map or a list of maps"))?;
    Ok(maps.into_iter().flat_map(Map::entries).cloned().collect())
}

fn repeated_key(first: &Entry, again: &Origin) -> Diagnostic {
    let line = first.origin.as_ref().map_or(0, |origin| origin.line);
    let reason = format!("the key '{}' is already given on line {line}", first.key);
    problem("DuplicateKey", again, &reason).help("Remove or rename one of them; keys ignore case.")
}
