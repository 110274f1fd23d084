//! Where a file's text holds encrypted values, however it spells them.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use pipeline_model::redaction::spellings_of;
use pipeline_model::{Category, Diagnostic, Failure, Origin, Result, Value, document, limits};

use crate::sealed::{self, Form, OPENING, Sealed, age_at, each_sealed, is_encrypted};

const DOCUMENTS: [&str; 3] = ["yml", "yaml", "json"];

/// A file that a run can read.
pub(super) struct Source<'a> {
    path: &'a Path,
    /// What the file begins with, which tells its encoding.
    first_bytes: Vec<u8>,
    text: String,
    /// What a run reads, if the file is YAML or JSON.
    document: Option<Value>,
}

pub(super) struct Occurrence {
    pub sealed: Sealed,
    pub origin: Origin,
    /// Whether it stands in a comment or in Markdown.
    pub is_remark: bool,
}

impl<'a> Source<'a> {
    /// `None` for a file that is no text, such as an archive, which a value of another length would break.
    pub(super) fn read(path: &'a Path) -> Result<Option<Self>> {
        let mut first_bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(3).read_to_end(&mut first_bytes))
            .map_err(|error| document::unreadable(path, &error))?;
        let is_document = has_extension(path, &DOCUMENTS);
        let text = match document::read_text(path) {
            Ok(text) => text,
            Err(error) if is_document && error.is(Failure::NotFetched) => return Err(error),
            Err(error) if is_text_with_a_value(path) => return Err(error),
            Err(_) => return Ok(None),
        };
        let document = is_document.then(|| document::parse(&text, path).ok()).flatten();
        Ok(Some(Self { path, first_bytes, text, document }))
    }

    /// In the order of their places, each of which is one in the file's own text.
    pub(super) fn occurrences(&self) -> Vec<Occurrence> {
        let (text, read) = (&self.text, self.document.as_ref().map(values_in));
        let plain = text.match_indices(OPENING).filter_map(|(at, _)| age_at(text, at));
        let mut found: Vec<_> = plain.collect();
        // JSON writers escape `+` and `/`, and YAML writers fold a long text with backslashes.
        if text.contains('\\') {
            for value in read.iter().flatten().filter(|it| it.check(None).is_ok()) {
                for place in spellings_of(&format!("AGE({})", value.content), text) {
                    found.retain(|other| other.place.start != place.start);
                    found.push(value.at(place));
                }
            }
        }
        found.sort_by_key(|sealed| sealed.place.start);
        let occurrence = |sealed: Sealed| {
            let is_read = |read: &Vec<Sealed>| read.iter().any(|it| it.content == sealed.content);
            let line = text[..sealed.place.start].matches('\n').count() + 1;
            let is_remark =
                read.as_ref().map_or(has_extension(self.path, &["md"]), |it| !is_read(it));
            Occurrence { sealed, origin: Origin::new(self.path, line), is_remark }
        };
        found.into_iter().map(occurrence).collect()
    }

    /// The file's bytes with each replacement made. Fails unless a run would read just that.
    pub(super) fn with(&self, replacements: &[(Occurrence, String)]) -> Result<Vec<u8>> {
        let places = replacements.iter().map(|(old, new)| (old.sealed.place.clone(), new.as_str()));
        let text = spliced(&self.text, places);
        if let Some(before) = &self.document {
            let after = document::parse(&text, self.path).ok();
            if after.is_none_or(|after| !after.is_identical(&renewed(before, replacements))) {
                return Err(self.not_replaceable(&replacements[0].0.origin));
            }
        }
        let wide = |bytes: fn(u16) -> [u8; 2]| {
            "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(bytes).collect()
        };
        Ok(match self.first_bytes[..] {
            [0xFF, 0xFE, ..] => wide(u16::to_le_bytes),
            [0xFE, 0xFF, ..] => wide(u16::to_be_bytes),
            [0xEF, 0xBB, 0xBF] => [&self.first_bytes, text.as_bytes()].concat(),
            _ => text.into_bytes(),
        })
    }

    fn not_replaceable(&self, origin: &Origin) -> Diagnostic {
        let message = format!(
            "'{}' spells an encrypted value in a way that cannot be replaced. Nothing was changed.",
            self.path.display()
        );
        Diagnostic::error("SecretNotReplaceable", message)
            .category(Category::InvalidData)
            .help("Write each value on one line, without escapes.")
            .at(Some(origin))
    }
}

/// For a file that does not decode: it may only be in another encoding, such as Windows-1252.
fn is_text_with_a_value(path: &Path) -> bool {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(limits::FILE_BYTES).read_to_end(&mut bytes));
    read.is_ok() && !bytes.contains(&0) && is_encrypted(&String::from_utf8_lossy(&bytes))
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

fn values_in(document: &Value) -> Vec<Sealed> {
    let mut values = Vec::new();
    each_sealed(document, None, &mut |it, _| values.extend((it.form == Form::Age).then_some(it)));
    values
}

/// What `value` is meant to become.
fn renewed(value: &Value, replacements: &[(Occurrence, String)]) -> Value {
    match value {
        Value::String(text) => {
            let new_of = |old: Sealed| {
                let (_, new) =
                    replacements.iter().find(|(it, _)| it.sealed.content == old.content)?;
                Some((old.place, new.as_str()))
            };
            spliced(text, sealed::find(text).into_iter().filter_map(new_of)).into()
        }
        Value::List(items) => items.iter().map(|item| renewed(item, replacements)).collect(),
        Value::Map(map) => map.map_values(|entry| renewed(&entry.value, replacements)).into(),
        other => other.clone(),
    }
}

/// `places` are in order.
fn spliced<'a>(text: &'a str, places: impl Iterator<Item = (Range<usize>, &'a str)>) -> String {
    let (mut whole, mut copied) = (String::new(), 0);
    for (place, new) in places {
        whole.extend([&text[copied..place.start], new]);
        copied = place.end;
    }
    whole + &text[copied..]
}
