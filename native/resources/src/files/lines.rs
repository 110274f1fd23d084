//! A text file whose lines are edited. All other bytes stay as they are, in whatever encoding.

use std::collections::HashSet;
use std::io::Write;

use pipeline_model::Result;

use crate::Context;
use crate::disk::{Access, Kind, Place, Replacement, Status, Validator};
use crate::error::{OnPath, failed};

const MOST_BYTES: u64 = 64 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
const CRLF: &[u8] = b"\r\n";
const LF: &[u8] = b"\n";

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Lines {
    has_mark: bool,
    /// Each with its line end. Only the last may have none.
    lines: Vec<(Vec<u8>, &'static [u8])>,
}

impl Lines {
    pub(crate) fn read(place: &Place, status: Status) -> Result<Self> {
        if status.kind != Kind::File {
            return Err(place.not_a(Kind::File, status.kind, ""));
        }
        let too_long =
            || failed(format!("{place} is over {} MiB, too long to edit.", MOST_BYTES >> 20));
        let bytes = place.read(MOST_BYTES)?.ok_or_else(too_long)?;
        if bytes.contains(&0) {
            return Err(failed(format!(
                "{place} is UTF-16, or no text, so its lines cannot be edited."
            )));
        }
        let text = bytes.strip_prefix(BYTE_ORDER_MARK);
        let split = |line: &[u8]| {
            let end = [CRLF, LF].into_iter().find(|end| line.ends_with(end)).unwrap_or_default();
            (line[..line.len() - end.len()].to_vec(), end)
        };
        let lines =
            text.unwrap_or(&bytes).split_inclusive(|byte| *byte == b'\n').map(split).collect();
        Ok(Self { has_mark: text.is_some(), lines })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.lines.iter().map(|(text, _)| text.as_slice())
    }

    pub(crate) fn replace(&mut self, index: usize, text: &str) {
        self.lines[index].0 = text.into();
    }

    pub(crate) fn count(&self) -> usize {
        self.lines.len()
    }

    /// It ends as the file's first line does.
    pub(crate) fn insert(&mut self, index: usize, text: &str) {
        let usual = if cfg!(windows) { CRLF } else { LF };
        let end = self.lines.first().map(|it| it.1).filter(|it| !it.is_empty()).unwrap_or(usual);
        if let Some((_, above @ [])) = self.lines[..index].last_mut() {
            *above = end;
        }
        self.lines.insert(index, (text.into(), end));
    }

    pub(crate) fn remove(&mut self, indexes: impl Iterator<Item = usize>) {
        let (unwanted, mut all): (HashSet<_>, _) = (indexes.collect(), 0..);
        self.lines.retain(|_| all.next().is_some_and(|index| !unwanted.contains(&index)));
    }

    /// `old` is the file that they were read from.
    pub(crate) fn write(
        &self,
        context: &Context<'_>,
        (place, old): (&Place, Option<Status>),
        access: Access,
        validator: Option<&Validator>,
    ) -> Result<()> {
        let mark = self.has_mark.then_some(BYTE_ORDER_MARK);
        let parts = mark.into_iter().chain(self.lines.iter().flat_map(|(text, end)| [text, *end]));
        let bytes = parts.collect::<Vec<_>>().concat();
        place.tidy_beside();
        place.replace_file(context, Replacement { old, access, validator }, |file| {
            file.write_all(&bytes).trying_to("write a new", &place.path)
        })
    }
}
