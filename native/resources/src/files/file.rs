use pipeline_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::content::{Content, WITHHELD, WantedFile, blob_at, text_at};
use super::difference_in_kind;
use crate::disk::{Attributes, Kind, LocalPath, Place, Status, Validator, Way};
use crate::error::require;
use crate::resource::{Difference, Ensure, Properties, Resource};
use crate::{Context, Source, SourceKind};

/// A file, with its content and its permissions.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct File {
    /// The file. Its folder must exist.
    path: LocalPath,
    /// `Absent` removes a file or a link, and never a folder.
    #[serde(default)]
    ensure: Ensure,
    /// The text, which is written as UTF-8 with nothing added. Without it or `Source`, a missing file is made empty.
    content: Option<String>,
    /// A file of the repository, which is copied byte for byte.
    source: Option<String>,
    #[serde(flatten)]
    attributes: Attributes,
    /// A command that must succeed before the new file takes the place of the old. `%s` is the new file.
    #[schemars(example = &"visudo -cf %s")]
    validate: Option<Validator>,
    /// Replaces a link that is at `Path`. What it leads to is left alone.
    #[serde(default)]
    force: bool,
}

impl Properties for File {
    const KEYS: &[&str] = &["Path"];
    const PATHS: &[&str] = &["Path"];
    const PLACE: &[&str] = &["Path"];
    const CODE: &[&str] = &["Validate"];
    const SOURCE: Option<SourceKind> = Some(SourceKind::File);

    fn check(&self) -> Result<()> {
        require(
            !self.path.to_string().ends_with(['/', '\\']),
            "Path ends in a slash. Give the file's own name too.",
        )?;
        require(
            self.content.is_none() || self.source.is_none(),
            "Give Content or Source, not both.",
        )
    }
}

impl Resource for File {
    fn test(&self, context: &Context<'_>) -> Result<Vec<Difference>> {
        let way = Way::to(context, &self.path)?;
        let found = way.found()?;
        let in_kind =
            difference_in_kind("Ensure", self.ensure, Kind::File, found.map(|it| it.1.kind));
        let copied = context.source.filter(|_| self.ensure == Ensure::Present);
        let copied = copied.into_iter().flat_map(Source::blobs);
        let mut differences = Vec::from_iter(in_kind.map(|it| it.mended_by(copied)));
        match found {
            _ if self.ensure == Ensure::Absent => {}
            Some((place, status)) if status.kind == Kind::File => {
                differences.extend(self.difference_in_content(context, place, status)?);
                differences.extend(self.attributes.differences(context, status.access)?);
                if self.content.is_some() {
                    differences.extend(self.attributes.exposure(context, (place, status)));
                }
            }
            _ => differences
                .extend(self.content.as_deref().map(|it| Difference::new("Content", it, ()))),
        }
        Ok(differences)
    }

    fn set(&self, context: &Context<'_>) -> Result<()> {
        let way = Way::to(context, &self.path)?;
        let found = way.found()?;
        match (self.ensure, found.map(|(place, status)| (place, status.kind))) {
            (_, Some((place, kind @ (Kind::Folder | Kind::Special)))) => {
                Err(place.not_a(Kind::File, kind, ""))
            }
            (Ensure::Absent, found) => found.map_or(Ok(()), |(place, kind)| place.remove(kind)),
            (Ensure::Present, Some((place, Kind::Link))) if !self.force => {
                let target = place.link_target()?;
                let advice = format!(
                    "Give the path that it leads to, '{}', or 'Force: true' to replace it.",
                    target.display()
                );
                Err(place.not_a(Kind::File, Kind::Link, &advice))
            }
            (Ensure::Present, _) => {
                if let Some(found) = found.filter(|_| self.content.is_some()) {
                    self.attributes.refuse_exposure(context, found)?;
                }
                way.place()?.tidy_beside();
                self.wanted(context)?.apply(context, way.place()?, found.map(|it| it.1))
            }
        }
    }

    fn get(&self, context: &Context<'_>) -> Result<Value> {
        let way = Way::to(context, &self.path)?;
        let found = way.found()?.filter(|(_, status)| status.kind == Kind::File);
        let mut state = super::state(context, &self.path, found.map(|it| it.1))?;
        let Some((place, status)) = found else {
            state["Content"] = Value::Null;
            return Ok(state);
        };
        // What is not shown has no key. A null would be copied as an empty text.
        if place.is_public(status.access.mode)
            && !context.holds_secret
            && let Some(text) = text_at(place)?
        {
            state["Content"] = text.into();
        }
        Ok(state)
    }
}

impl File {
    pub(super) fn holding(path: LocalPath, text: String, force: bool) -> Self {
        let (ensure, source, attributes, validate) = Default::default();
        Self { path, ensure, content: Some(text), source, attributes, validate, force }
    }

    fn wanted<'a>(&'a self, context: &Context<'a>) -> Result<WantedFile<'a>> {
        let wanted = match (&self.content, super::source(context, self.source.as_deref())?) {
            (Some(text), _) => Content::Text(text),
            (None, Some(Source::File(blob))) => Content::Blob(blob),
            (None, _) => Content::Any,
        };
        Ok(WantedFile {
            content: wanted,
            attributes: &self.attributes,
            validator: self.validate.as_ref(),
        })
    }

    /// Texts are given whole, so that a report can show the lines that differ.
    fn difference_in_content(
        &self,
        context: &Context<'_>,
        place: &Place,
        status: Status,
    ) -> Result<Option<Difference>> {
        let wanted = self.wanted(context)?;
        if wanted.is_in(context, place, status)? {
            return Ok(None);
        }
        let is_private = self.attributes.is_private(place, status);
        let actual = if is_private { None } else { text_at(place)? };
        Ok(Some(match (wanted.content, actual) {
            (Content::Any, _) => return Ok(None),
            (Content::Text(text), Some(actual)) => Difference::new("Content", text, actual),
            (Content::Text(text), None) if is_private => Difference::new("Content", text, WITHHELD),
            (Content::Text(text), None) => {
                Difference::new("Content", text, blob_at(context, place)?.to_string())
            }
            (Content::Blob(blob), actual_text) => Difference {
                actual_text,
                ..wanted.difference_from(context, ("Source", blob), (place, status))?
            },
        }))
    }
}
