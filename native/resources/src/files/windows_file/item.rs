//! One of the files and folders that Windows' `File` speaks of.

use std::path::{Path, PathBuf};

use pipeline_model::Result;

use super::WindowsFile;
use crate::disk::{Access, Attributes, Kind, Mode, Place, Status, Way};
use crate::error::{failed, invalid};
use crate::files::content::{Content, WantedFile, blob_at};
use crate::files::{File, difference_in_kind};
use crate::resource::{Difference, Ensure, Resource};
use crate::{AtHand, Blob, Context};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) struct Item<'a> {
    pub of: &'a WindowsFile,
    /// Its path within the destination. `None` for that itself.
    pub name: Option<String>,
    pub path: PathBuf,
    pub wanted: Wanted<'a>,
}

/// A kind of `None` stands for either.
pub(super) enum Wanted<'a> {
    Nothing(Option<Kind>),
    Any(Option<Kind>),
    /// The copy of a folder that has this mode.
    FolderLike(Option<Mode>),
    Text(&'a str),
    Copy(PathBuf),
}

impl Item<'_> {
    pub(super) fn differences(&self, context: &Context<'_>) -> Result<Vec<Difference>> {
        let way = self.way(context)?;
        let found = way.found()?;
        let mut differences = self.differences_in_substance(context, found)?;
        let flags = self.of.attributes.filter(|_| self.of.ensure == Ensure::Present);
        if let Some((flags, (place, status))) = flags.zip(found) {
            let actual = place.flags(status)?;
            if !flags.are_met_by(actual, status.kind) {
                differences.push(Difference::new(
                    self.name_or("Attributes"),
                    flags.names(),
                    actual.names(),
                ));
            }
        }
        Ok(differences)
    }

    pub(super) fn mend(&self, context: &Context<'_>) -> Result<()> {
        if !self.differences_in_substance(context, self.way(context)?.found()?)?.is_empty() {
            self.mend_substance(context)?;
        }
        match self.of.attributes.zip(self.way(context)?.found()?) {
            Some((flags, (place, status))) => place.give_flags(status, flags),
            None => Ok(()),
        }
    }

    /// What is only to exist may lie behind a link.
    fn way(&self, context: &Context<'_>) -> Result<Way> {
        match self.wanted {
            Wanted::Any(_) | Wanted::FolderLike(_) => Way::through(context, &self.path),
            _ => Way::to(context, &self.path),
        }
    }

    fn name_or<'a>(&'a self, property: &'a str) -> &'a str {
        self.name.as_deref().unwrap_or(property)
    }

    fn differences_in_substance(
        &self,
        context: &Context<'_>,
        found: Option<(&Place, Status)>,
    ) -> Result<Vec<Difference>> {
        let kind = found.map(|(_, status)| status.kind);
        let in_kind = |wanted: Option<Kind>| {
            let wanted = wanted.or(kind).unwrap_or(Kind::File);
            Vec::from_iter(difference_in_kind(self.name_or("Ensure"), self.of.ensure, wanted, kind))
        };
        Ok(match (&self.wanted, found.filter(|_| kind == Some(Kind::File))) {
            (Wanted::Nothing(wanted) | Wanted::Any(wanted), _) => in_kind(*wanted),
            (Wanted::FolderLike(_), _) => in_kind(Some(Kind::Folder)),
            (Wanted::Text(text), _) => {
                let mut differences = self.holding(text, found)?.test(context)?;
                differences
                    .iter_mut()
                    .filter(|it| it.name == "Content")
                    .for_each(|it| it.name.push('s'));
                differences
            }
            (Wanted::Copy(source), Some((place, _))) if self.of.checksum.is_some() => {
                let (desired, actual) = (original(context, source)?.0, blob_at(context, place)?);
                let difference =
                    || Difference::new(self.name_or("SourcePath"), "A copy", "Other content");
                Vec::from_iter((desired != actual).then(difference))
            }
            (Wanted::Copy(_), _) => in_kind(Some(Kind::File)),
        })
    }

    fn mend_substance(&self, context: &Context<'_>) -> Result<()> {
        let way = match self.wanted {
            Wanted::Nothing(_) => self.way(context)?,
            _ => self.way_with_folders(context)?,
        };
        let (place, found) = (way.place()?, way.found()?);
        if let Some((_, status)) = found {
            self.permit_change(place, status)?;
        }
        let write = |context, content, attributes| {
            WantedFile { content, attributes, validator: None }.apply(
                context,
                place,
                found.map(|it| it.1),
            )
        };
        match &self.wanted {
            Wanted::Nothing(_) => place.remove_whole(context),
            Wanted::Any(Some(Kind::Folder)) => place.make_folder(Access::default()),
            Wanted::FolderLike(mode) => {
                place.make_folder(Access { mode: mode.map(Mode::writable), ..Access::default() })
            }
            Wanted::Any(_) => write(context, Content::Any, &Attributes::default()),
            Wanted::Text(text) => self.holding(text, found)?.set(context),
            Wanted::Copy(source) => {
                let (blob, status) = original(context, source)?;
                let replaced = found
                    .filter(|(_, it)| it.kind == Kind::File)
                    .and_then(|(_, it)| it.access.mode);
                let mode = status.access.mode.map(|it| it.for_copy_over(replaced));
                let here = Context {
                    supply: &AtHand,
                    environment: context.environment.clone(),
                    ..*context
                };
                write(&here, Content::Blob(&blob), &Attributes { mode, ..Attributes::default() })
            }
        }
    }

    fn way_with_folders(&self, context: &Context<'_>) -> Result<Way> {
        loop {
            context.check()?;
            match self.way(context)? {
                Way::Missing(folder) => folder.make_folder(Access::default())?,
                way @ Way::To(_) => return Ok(way),
            }
        }
    }

    /// Fails unless what is there may be removed or replaced.
    fn permit_change(&self, place: &Place, status: Status) -> Result<()> {
        let wanted = match self.wanted {
            Wanted::Nothing(kind) | Wanted::Any(kind) => kind.unwrap_or(status.kind),
            Wanted::FolderLike(_) => Kind::Folder,
            Wanted::Text(_) | Wanted::Copy(_) => Kind::File,
        };
        let obstacle = match status.kind {
            Kind::Link if matches!(self.wanted, Wanted::Nothing(_)) => return Ok(()),
            Kind::Link => "is a link",
            found if found != wanted => return Err(place.not_a(wanted, found, "")),
            Kind::Folder if !place.children()?.is_empty() => "is not empty",
            Kind::File if place.flags(status)?.is_read_only() => "is read-only",
            _ => return Ok(()),
        };
        if self.of.force {
            Ok(())
        } else {
            Err(failed(format!("{place} {obstacle}. Give 'Force: true' if it is to go.")))
        }
    }

    /// Windows writes a byte order mark. A file that is there without one stays so.
    fn holding(&self, text: &str, found: Option<(&Place, Status)>) -> Result<File> {
        let is_marked = cfg!(windows)
            && match found.filter(|(_, status)| status.kind == Kind::File) {
                Some((place, _)) => place.starts_with(BYTE_ORDER_MARK.as_bytes())?,
                None => true,
            };
        let mark = if is_marked { BYTE_ORDER_MARK } else { "" };
        let path = self.path.to_string_lossy().into_owned().try_into().map_err(invalid)?;
        Ok(File::holding(path, format!("{mark}{text}"), self.of.force))
    }
}

/// The file that is to be copied.
fn original(context: &Context<'_>, source: &Path) -> Result<(Blob, Status)> {
    let way = Way::through(context, source)?;
    match way.found()? {
        Some((place, status)) if status.kind == Kind::File => {
            Ok((blob_at(context, place)?, status))
        }
        _ => {
            Err(failed(format!("The source '{}' is no file, nor a link to one.", source.display())))
        }
    }
}
