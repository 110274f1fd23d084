//! One file as it should be, whichever resource wants it so.

use std::io::Write;

use pipeline_model::Result;

use crate::disk::{Attributes, Kind, Place, Replacement, Status, Validator};
use crate::error::OnPath;
use crate::source::{LONGEST_SHOWN, as_text};
use crate::{Blob, Context, Difference};

pub(super) const WITHHELD: &str = "Other content, not shown because the file is private";

#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    /// Whatever is there, or else nothing.
    Any,
    Text(&'a str),
    Blob(&'a Blob),
}

pub(super) struct WantedFile<'a> {
    pub content: Content<'a>,
    pub attributes: &'a Attributes,
    pub validator: Option<&'a Validator>,
}

impl WantedFile<'_> {
    /// Whether the file at `place` has the content.
    pub(super) fn is_in(
        &self,
        context: &Context<'_>,
        place: &Place,
        status: Status,
    ) -> Result<bool> {
        Ok(match self.content {
            Content::Any => true,
            Content::Text(text) => {
                place.read(text.len() as u64)?.is_some_and(|it| it == text.as_bytes())
            }
            Content::Blob(blob) => blob.size == status.size && *blob == blob_at(context, place)?,
        })
    }

    /// `found` is a file, a link or nothing.
    pub(super) fn apply(
        &self,
        context: &Context<'_>,
        place: &Place,
        found: Option<Status>,
    ) -> Result<()> {
        let access = self.attributes.resolve(context)?;
        if let Some(old) = found.filter(|it| it.kind == Kind::File)
            && self.is_in(context, place, old)?
        {
            return place.give(access);
        }
        let replacement = Replacement { old: found, access, validator: self.validator };
        place.replace_file(context, replacement, |file| {
            let mut write = |bytes: &[u8]| {
                context.check()?;
                file.write_all(bytes).trying_to("write a new", &place.path)
            };
            match self.content {
                Content::Any => Ok(()),
                Content::Text(text) => write(text.as_bytes()),
                Content::Blob(blob) => context.supply.deliver(blob, &mut write),
            }
        })
    }

    /// How the content differs from `blob`, by their hashes.
    pub(super) fn difference_from(
        &self,
        context: &Context<'_>,
        (name, blob): (&str, &Blob),
        (place, status): (&Place, Status),
    ) -> Result<Difference> {
        let actual = if self.attributes.is_private(place, status) {
            WITHHELD.to_owned()
        } else {
            blob_at(context, place)?.to_string()
        };
        Ok(Difference::new(name, blob.to_string(), actual).mended_by([blob]))
    }
}

pub(super) fn blob_at(context: &Context<'_>, place: &Place) -> Result<Blob> {
    Blob::of(place.open()?.0, &place.path, &|| context.check())
}

/// `None` for a file that is long, or no text.
pub(super) fn text_at(place: &Place) -> Result<Option<String>> {
    Ok(place.read(LONGEST_SHOWN)?.and_then(as_text))
}
