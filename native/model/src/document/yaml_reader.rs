//! Builds values from the events of a YAML parser, keeping each key's line.
//!
//! The parser is libyaml's, which like `powershell-yaml` lets brackets and quotes close at any
//! indentation. Configurations rely on that, and strict YAML 1.2 parsers refuse it.

use std::collections::HashMap;
use std::io::{BufReader, Chain, Read};
use std::path::Path;
use std::sync::Arc;

use libyaml_safer::{EventData as Event, Mark, Parser, ScalarStyle};

use super::{is_json, problem, repeated_key, scalar, too_deep};
use crate::{Category, Diagnostic, Entry, Map, Origin, Result, Text, Value, limits};

const CORE_TAG_PREFIX: &str = "tag:yaml.org,2002:";
const NO_BREAK_SPACE: char = '\u{a0}';

pub(super) fn parse(text: &str, file: &Path) -> Result<Value> {
    let mut parser = Parser::new();
    // The parser panics on a block scalar whose last line has no end.
    let input = text.as_bytes().chain(&b"\n"[usize::from(text.ends_with('\n'))..]);
    // It takes four bytes for each character that it is offered, so it gets them in pieces.
    parser.set_input(BufReader::new(input));
    let mut reader = Reader {
        parser,
        text,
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
            (
                Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. },
                _,
            ) => {}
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
    parser: Parser<BufReader<Chain<&'a [u8], &'a [u8]>>>,
    text: &'a str,
    file: Arc<Path>,
    anchors: HashMap<String, Anchored>,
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

impl Reader<'_> {
    fn next(&mut self) -> Result<(Event, Origin)> {
        match self.parser.parse() {
            Ok(event) => Ok((event.data, self.origin(event.start_mark))),
            Err(error) => Err(self.syntax_error(&error)),
        }
    }

    fn origin(&self, mark: Mark) -> Origin {
        Origin::new(self.file.clone(), usize::try_from(mark.line).map_or(0, |line| line + 1))
    }

    fn syntax_error(&self, error: &libyaml_safer::Error) -> Diagnostic {
        let Some(found) = error.problem_mark().map(|mark| self.origin(mark)) else {
            let is_refused = |c: char| c.is_control() && !c.is_whitespace();
            let line = self.text.lines().position(|line| line.contains(is_refused));
            let origin = Origin::new(self.file.clone(), line.map_or(0, |line| line + 1));
            return problem("InvalidSyntax", &origin, error.problem());
        };
        let (origin, reason) =
            match error.context().zip(error.context_mark().map(|mark| self.origin(mark))) {
                // What is never closed is noticed only at the end of the file.
                Some((context, begun)) if found.line as usize > self.text.lines().count() => {
                    (begun, format!("{} {context}", error.problem()))
                }
                Some((context, begun)) => (
                    found,
                    format!("{} {context} that begins on line {}", error.problem(), begun.line),
                ),
                None => (found, error.problem().to_owned()),
            };
        // The parser often notices a mistake only on the line after it.
        let mut near = self.text.lines().skip((origin.line as usize).saturating_sub(2)).take(2);
        let help = if near.any(|line| line.contains(NO_BREAK_SPACE)) {
            "There is a no-break space near there; type a plain space in its place."
        } else if self
            .text
            .lines()
            .take(origin.line as usize)
            .any(|line| line.trim_start().starts_with("//"))
        {
            "'//' does not begin a comment here; use '#'."
        } else {
            "Check the quotes and brackets there, and indent with spaces, never tabs."
        };
        problem("InvalidSyntax", &origin, &reason).help(help)
    }

    fn value(&mut self, event: Event, origin: &Origin, depth: usize) -> Result<Value> {
        let (weight_before, deepest_before) = (self.weight, self.deepest);
        self.deepest = 0;
        self.reach(depth, origin)?;
        self.weight += 1;
        let (value, anchor) = match event {
            Event::Scalar { value: text, style, anchor, tag, .. } => {
                self.weight += text.len() / limits::BYTES_PER_VALUE;
                if style == ScalarStyle::Plain && is_run_on(&text) && is_json(&self.file) {
                    return Err(problem(
                        "InvalidSyntax",
                        origin,
                        "a value runs on into other text",
                    ));
                }
                (typed(&text, style, tag.as_deref(), origin)?, anchor)
            }
            Event::SequenceStart { anchor, .. } => (self.list(depth)?, anchor),
            Event::MappingStart { anchor, .. } => (self.map(origin, depth)?, anchor),
            Event::Alias { anchor } => (self.alias(&anchor, origin, depth)?, None),
            _ => return Err(problem("InvalidSyntax", origin, "a value is missing")),
        };
        if let Some(anchor) = anchor {
            let (weight, height) = (self.weight - weight_before, self.deepest - depth);
            self.anchors.insert(anchor, Anchored { value: value.clone(), weight, height });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(value)
    }

    fn reach(&mut self, depth: usize, origin: &Origin) -> Result<()> {
        self.deepest = self.deepest.max(depth);
        if depth > limits::NESTING {
            return Err(too_deep(origin));
        }
        Ok(())
    }

    fn alias(&mut self, anchor: &str, origin: &Origin, depth: usize) -> Result<Value> {
        let Some(Anchored { value, weight, height }) = self.anchors.get(anchor) else {
            return Err(problem(
                "InvalidSyntax",
                origin,
                &format!("the alias *{anchor} refers to no finished value before it"),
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
            let is_merge = matches!(&event, Event::Scalar { value, style: ScalarStyle::Plain, .. } if value == "<<");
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
    fn key(&mut self, mut key: Event, origin: &Origin, depth: usize) -> Result<Text> {
        if let Event::Scalar { value, style, anchor, tag, .. } = &mut key {
            if *style == ScalarStyle::Plain && value.starts_with(NO_BREAK_SPACE) {
                return Err(problem(
                    "InvalidSyntax",
                    origin,
                    "the line is indented with no-break spaces",
                )
                .help("Type plain spaces in their place."));
            }
            if anchor.is_none() {
                return Ok(value.as_str().into());
            }
            (*style, *tag) = (ScalarStyle::DoubleQuoted, None);
        }
        self.value(key, origin, depth)?.scalar_text().ok_or_else(|| {
            problem("InvalidSyntax", origin, "a key must be text, not a map or a list")
                .help("Put quotes around text that begins with '{' or '['.")
        })
    }
}

/// YAML takes `80 // web` and `80 443` for text, which no one means in JSON.
fn is_run_on(text: &str) -> bool {
    text.split_once([' ', '\n']).is_some_and(|(first, _)| scalar::plain(first).as_str().is_none())
}

fn typed(text: &str, style: ScalarStyle, tag: Option<&str>, origin: &Origin) -> Result<Value> {
    let untagged = || if style == ScalarStyle::Plain { scalar::plain(text) } else { text.into() };
    match tag.and_then(|tag| tag.strip_prefix(CORE_TAG_PREFIX)) {
        None => Ok(untagged()),
        Some(tag) => scalar::tagged(tag, text, untagged).ok_or_else(|| {
            problem("InvalidSyntax", origin, &format!("'{text}' is not a valid !!{tag}"))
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
