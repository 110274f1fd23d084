//! Changing a script at the places that PowerShell's parser found.

use crate::read::Extent;

/// A change to a script. Its offsets are in UTF-16 units, as PowerShell counts.
pub(crate) struct Edit<'a> {
    offset: usize,
    is_closing: bool,
    /// The part that it belongs to.
    extent: &'a Extent,
    removed: &'a str,
    inserted: String,
}

impl<'a> Edit<'a> {
    pub(crate) fn around(extent: &'a Extent, opening: String, closing: &str) -> [Self; 2] {
        let edit = |offset, is_closing, inserted| Self {
            offset,
            is_closing,
            extent,
            removed: "",
            inserted,
        };
        let end = extent.offset + units(&extent.text);
        [edit(extent.offset, false, opening), edit(end, true, closing.to_owned())]
    }

    /// `removed` is the beginning of the part.
    pub(crate) fn replacing(extent: &'a Extent, removed: &'a str, inserted: String) -> Self {
        Self { offset: extent.offset, is_closing: false, extent, removed, inserted }
    }

    /// Not so where PowerShell unescaped a part before parsing it.
    pub(crate) fn can_be_made_in(&self, script: &str) -> bool {
        split_at_units(script, self.extent.offset).1.starts_with(&*self.extent.text)
    }
}

/// Of the edits that meet at one offset, the outer must come first in `edits`.
pub(crate) fn apply(script: &str, edits: Vec<Edit<'_>>) -> String {
    let (closings, openings): (Vec<_>, Vec<_>) = edits.into_iter().partition(|it| it.is_closing);
    let mut edits: Vec<_> = closings.into_iter().rev().chain(openings).collect();
    edits.sort_by_key(|edit| edit.offset);
    let (mut edited, mut rest, mut passed) = (String::new(), script, 0);
    for Edit { offset, removed, inserted, .. } in edits {
        // What lies within a call that was replaced is gone with it.
        let Some(distance) = offset.checked_sub(passed) else { continue };
        let (before, from) = split_at_units(rest, distance);
        edited.extend([before, &inserted]);
        (rest, passed) = (&from[removed.len()..], offset + units(removed));
    }
    edited + rest
}

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

fn split_at_units(text: &str, units: usize) -> (&str, &str) {
    let mut counted = 0;
    let end = text.find(|character: char| {
        counted += character.len_utf16();
        counted > units
    });
    text.split_at(end.unwrap_or(text.len()))
}
