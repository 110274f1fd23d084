//! YAML, from the emitter that Ansible uses too.

use std::collections::HashSet;
use std::sync::LazyLock;

use libyaml_safer::{Emitter, Encoding, Event, MappingStyle, ScalarStyle, SequenceStyle};
use pipeline_model::limits::FILE_BYTES;
use regex::Regex;

use super::Arguments;
use super::ordering::sorted;
use crate::budget::check_text;
use crate::fault::{Fault, Outcome, fail};
use crate::value::{Shape, Value};

/// What YAML 1.1 takes for something other than text, unless it is in quotes.
static NOT_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?x)^(?: | ~ | << | = | [!&*] | [Nn]ull | NULL
        | [Yy]es | YES | [Nn]o | NO | [Tt]rue | TRUE | [Ff]alse | FALSE | [Oo]n | ON | [Oo]ff | OFF
        | [-+]? (?: 0b[01_]+ | 0[0-7_]* | 0x[0-9a-fA-F_]+ | [1-9][0-9_]* (?::[0-5]?[0-9])* )
        | (?: [-+]?[0-9][0-9_]*\.[0-9_]* | \.[0-9][0-9_]* ) (?:[eE][-+][0-9]+)?
        | [-+]?[0-9][0-9_]* (?::[0-5]?[0-9])+ \.[0-9_]*
        | [-+]?\.(?:[Ii]nf|INF) | \.(?:nan|NaN|NAN)
        | [0-9]{4}-[0-9]{2}-[0-9]{2}
        | [0-9]{4} (?:-[0-9]{1,2}){2} (?:[Tt]|[\ \t]+) [0-9]{1,2} (?::[0-9]{2}){2} (?:\.[0-9]*)?
          (?: [\ \t]* (?: Z | [-+][0-9]{1,2} (?::[0-9]{2})? ) )?
        )$",
    )
    .expect("it is valid")
});

/// The emitter's original escapes a character beyond U+FFFF, and its port does not. So that gets these
/// two in its place, whose escapes are as wide.
const STAND_IN: &str = "\u{1}\u{fffe}";
const STAND_IN_ESCAPED: &str = r"\x01\uFFFE";

struct Writer<'a> {
    emitter: Emitter<'a>,
    /// Without a choice, a list or map is on one line if it holds no other.
    is_flow: Option<bool>,
    sorts_keys: bool,
    written: HashSet<usize>,
    /// The characters for which [`STAND_IN`] was written.
    replaced: Vec<char>,
}

pub(super) fn to_yaml(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let indent = arguments.named("indent").unwrap_or(Value::Whole(2));
    write(value, &indent, None, arguments)
}

pub(super) fn to_nice_yaml(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let indent = arguments.take("indent").unwrap_or(Value::Whole(4));
    write(value, &indent, Some(false), arguments)
}

fn write(
    value: &Value,
    indent: &Value,
    is_flow: Option<bool>,
    arguments: &mut Arguments<'_>,
) -> Outcome<Value> {
    if !arguments.rest().is_empty() {
        return fail("the arguments must have names");
    }
    let small = |it: &Value| it.whole().map(|whole| i32::try_from(whole).unwrap_or(i32::MAX));
    let (mut bytes, mut emitter) = (Bounded::default(), Emitter::new());
    emitter.set_output(&mut bytes);
    emitter.set_unicode(true);
    emitter.set_indent(small(indent)?);
    emitter.set_width(arguments.optional("width").as_ref().map_or(Ok(80), small)?);
    let is_flow = match arguments.take("default_flow_style") {
        Some(Value::None) => None,
        chosen => chosen.map(|it| it.is_true()).transpose()?.or(is_flow),
    };
    let sorts_keys = arguments.flag_or("sort_keys", true)?;
    let mut writer =
        Writer { emitter, is_flow, sorts_keys, written: HashSet::new(), replaced: Vec::new() };
    writer.emit(Event::stream_start(Encoding::Utf8))?;
    writer.emit(Event::document_start(None, &[], !arguments.flag("explicit_start")?))?;
    writer.value(value)?;
    writer.emit(Event::document_end(!arguments.flag("explicit_end")?))?;
    writer.emit(Event::stream_end())?;
    let escapes: Vec<_> =
        writer.replaced.iter().map(|it| format!(r"\U{:08X}", u32::from(*it))).collect();
    drop(writer);
    let text = String::from_utf8_lossy(&bytes.0);
    if text.matches(STAND_IN_ESCAPED).count() != escapes.len() {
        return fail("it holds characters that cannot be written");
    }
    let parts = text.split(STAND_IN_ESCAPED).zip(escapes.iter().map(String::as_str).chain([""]));
    Ok(parts.flat_map(<[&str; 2]>::from).collect::<String>().into())
}

impl Writer<'_> {
    /// Only the output can fail it, by being full.
    fn emit(&mut self, event: Event) -> Outcome<()> {
        self.emitter.emit(event).or_else(|_| check_text(usize::MAX))
    }

    fn value(&mut self, value: &Value) -> Outcome<()> {
        if value.address().is_some_and(|address| !self.written.insert(address)) {
            return Err(Fault::new(
                "one list or map occurs twice, for which Ansible would write an alias",
            ));
        }
        let (parts, is_map) = match value {
            Value::List(list) if list.shape == Shape::Group => {
                return fail("it holds a group: make a list of it with 'list'");
            }
            Value::List(list) if list.shape != Shape::Range => (list.items().clone(), false),
            Value::Map(map) => {
                let pairs = if self.sorts_keys { sorted(map.pairs(), false)? } else { map.pairs() };
                (pairs.into_iter().flat_map(<[Value; 2]>::from).collect(), true)
            }
            _ => return self.scalar(&value.as_meant()),
        };
        let is_flow = self.is_flow.unwrap_or_else(|| parts.iter().all(|it| it.address().is_none()));
        self.emit(match (is_map, is_flow) {
            (true, true) => Event::mapping_start(None, None, true, MappingStyle::Flow),
            (true, false) => Event::mapping_start(None, None, true, MappingStyle::Block),
            (false, true) => Event::sequence_start(None, None, true, SequenceStyle::Flow),
            (false, false) => Event::sequence_start(None, None, true, SequenceStyle::Block),
        })?;
        parts.iter().try_for_each(|part| self.value(part))?;
        self.emit(if is_map { Event::mapping_end() } else { Event::sequence_end() })
    }

    fn scalar(&mut self, value: &Value) -> Outcome<()> {
        let text = match value {
            Value::None => "null".to_owned(),
            Value::Bool(flag) => flag.to_string(),
            Value::Markup(_) => return fail("it holds a text that has been escaped"),
            // Without a point, YAML 1.1 takes `1e+16` for text.
            Value::Real(_) if !value.to_text()?.contains('.') => {
                value.to_text()?.replace('e', ".0e")
            }
            _ => value.to_text()?.into_owned(),
        };
        let may_be_plain = !value.is_text() || !NOT_TEXT.is_match(&text);
        let is_wide = |it: &char| it.len_utf16() == 2;
        self.replaced.extend(text.chars().filter(is_wide));
        let text = text.replace(|it| is_wide(&it), STAND_IN);
        self.emit(Event::scalar(None, None, &text, may_be_plain, true, ScalarStyle::Plain))
    }
}

/// Takes no more than a file may hold.
#[derive(Default)]
struct Bounded(Vec<u8>);

impl std::io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if self.0.len() as u64 > FILE_BYTES { Ok(0) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
