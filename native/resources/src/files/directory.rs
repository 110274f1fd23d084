use std::path::Path;

use pipeline_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::content::{Content, WantedFile};
use super::difference_in_kind;
use super::mirror::{Item, Mirror};
use crate::disk::{Access, Attributes, Kind, LocalPath, Mode, Place, Way};
use crate::error::{failed, require};
use crate::resource::{Difference, Ensure, Properties, Resource};
use crate::{Blob, Context, SourceKind};

/// A folder, and what is copied into it.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Directory {
    /// The folder. Those above it that are missing are made too, with the same mode, owner and group.
    path: LocalPath,
    /// `Absent` removes an empty folder or a link.
    #[serde(default)]
    ensure: Ensure,
    #[serde(flatten)]
    attributes: Attributes,
    /// A folder of the repository, whose content is copied into this one. It all gets `Owner` and `Group`, and its folders `Mode`.
    source: Option<String>,
    /// The permissions of the files that come from `Source`.
    #[schemars(example = &"0640")]
    file_mode: Option<Mode>,
    /// Removes all that is neither in `Source` nor the `Path`, `Creates` or `Home` of another built-in resource of the node.
    #[serde(default)]
    purge: bool,
    /// Lets `Absent` remove a folder with all that is in it.
    #[serde(default)]
    force: bool,
}

impl Properties for Directory {
    const KEYS: &[&str] = &["Path"];
    const PATHS: &[&str] = &["Path"];
    const PLACE: &[&str] = &["Path"];
    const SOURCE: Option<SourceKind> = Some(SourceKind::Folder);

    fn check(&self) -> Result<()> {
        let removes_content = self.purge || (self.force && self.ensure == Ensure::Absent);
        let path = self.path.to_string();
        let lacks_a_name = matches!(path.rsplit(['/', '\\']).next(), Some("" | "."))
            || path.trim_start_matches('/').contains("//");
        require(
            !(removes_content && lacks_a_name),
            format!(
                "The path '{path}' has a slash with no name after it, as when a variable is empty. Nothing is removed below such a path."
            ),
        )?;
        require(
            self.file_mode.is_none() || self.source.is_some(),
            "FileMode is for the files of a Source, and there is none.",
        )
    }
}

impl Resource for Directory {
    fn test(&self, context: &Context<'_>) -> Result<Vec<Difference>> {
        let way = self.way(context)?;
        let found = way.found()?;
        let in_kind =
            difference_in_kind("Ensure", self.ensure, Kind::Folder, found.map(|it| it.1.kind));
        let (None, Some((place, status))) = (&in_kind, found) else {
            let copied = Item::Folder(context.source.filter(|_| self.ensure == Ensure::Present));
            return Ok(Vec::from_iter(in_kind.map(|it| it.mended_by(copied.blobs()))));
        };
        let mut differences = self.attributes.differences(context, status.access)?;
        self.mirror(context)?.visit(place, &mut |name, place, item| {
            differences.extend(self.differences_of(context, name, place, item)?);
            Ok(())
        })?;
        Ok(differences)
    }

    fn set(&self, context: &Context<'_>) -> Result<()> {
        if self.ensure == Ensure::Absent {
            return self.remove(context);
        }
        let (mirror, access) = (self.mirror(context)?, self.attributes.resolve(context)?);
        let place = loop {
            context.check()?;
            match self.way(context)? {
                Way::To(place) => break place,
                Way::Missing(above) => {
                    above
                        .make_folder(Access { mode: access.mode.map(Mode::writable), ..access })?;
                }
            }
        };
        self.apply(context, &place, Item::Folder(None))?;
        mirror.visit(&place, &mut |_, place, item| self.apply(context, place, item))
    }

    fn get(&self, context: &Context<'_>) -> Result<Value> {
        let found = self.way(context)?.found()?.map(|it| it.1);
        super::state(context, &self.path, found.filter(|it| it.kind == Kind::Folder))
    }

    fn purges(&self) -> Option<&Path> {
        (self.purge && self.ensure == Ensure::Present).then(|| self.path.as_ref())
    }
}

impl Directory {
    /// A link to a folder will do for the folder, unless something is to be removed.
    fn way(&self, context: &Context<'_>) -> Result<Way> {
        let removes = self.purge || self.ensure == Ensure::Absent;
        if removes { Way::to(context, &self.path) } else { Way::through(context, &self.path) }
    }

    fn mirror<'a>(&self, context: &'a Context<'a>) -> Result<Mirror<'a>> {
        Ok(Mirror::new(context, super::source(context, self.source.as_deref())?, self.purge))
    }

    fn with_file<T>(&self, blob: &Blob, work: impl FnOnce(WantedFile<'_>) -> T) -> T {
        let attributes = Attributes { mode: self.file_mode, ..self.attributes.clone() };
        work(WantedFile { content: Content::Blob(blob), attributes: &attributes, validator: None })
    }

    /// Each is named after the item, as `./css/site.css` or `./css (Mode)`.
    fn differences_of(
        &self,
        context: &Context<'_>,
        name: &str,
        place: &Place,
        item: Item<'_>,
    ) -> Result<Vec<Difference>> {
        let Some(kind) = item.kind() else {
            return Ok(vec![Difference::new(name, Ensure::Absent, Ensure::Present)]);
        };
        let found = place.status()?;
        let in_kind = difference_in_kind(name, Ensure::Present, kind, found.map(|it| it.kind));
        let (None, Some(status)) = (&in_kind, found) else {
            return Ok(Vec::from_iter(in_kind.map(|it| it.mended_by(item.blobs()))));
        };
        let of_attributes = |attributes: &Attributes| -> Result<Vec<_>> {
            let differences = attributes.differences(context, status.access)?.into_iter();
            Ok(differences
                .map(|it| Difference { name: format!("{name} ({})", it.name), ..it })
                .collect())
        };
        let Item::File(blob) = item else { return of_attributes(&self.attributes) };
        self.with_file(blob, |wanted| {
            let mut differences = of_attributes(wanted.attributes)?;
            if !wanted.is_in(context, place, status)? {
                differences
                    .insert(0, wanted.difference_from(context, (name, blob), (place, status))?);
            }
            Ok(differences)
        })
    }

    fn apply(&self, context: &Context<'_>, place: &Place, item: Item<'_>) -> Result<()> {
        let found = place.status()?;
        if let Some((wanted, found)) =
            item.kind().zip(found.map(|it| it.kind)).filter(|(a, b)| a != b)
        {
            let is_spared = self.purge && found == Kind::Link;
            return Err(place.not_a(
                wanted,
                found,
                if is_spared { "Purge never follows one." } else { "" },
            ));
        }
        match item {
            Item::Stray => place.remove_whole(context),
            Item::File(blob) => self.with_file(blob, |wanted| wanted.apply(context, place, found)),
            Item::Folder(_) if found.is_none() => {
                place.make_folder(self.attributes.resolve(context)?)
            }
            Item::Folder(_) => {
                place.give(self.attributes.resolve(context)?).and_then(|()| place.tidy_within())
            }
        }
    }

    fn remove(&self, context: &Context<'_>) -> Result<()> {
        let way = self.way(context)?;
        let Some((place, status)) = way.found()? else { return Ok(()) };
        match status.kind {
            Kind::Folder if !self.force && !place.children()?.is_empty() => Err(failed(format!(
                "The folder {place} is not empty. Give 'Force: true' to remove it with all that is in it."
            ))),
            Kind::Folder if self.force => place.remove_whole(context),
            Kind::Folder | Kind::Link => place.remove(status.kind),
            other => Err(place.not_a(Kind::Folder, other, "")),
        }
    }
}
