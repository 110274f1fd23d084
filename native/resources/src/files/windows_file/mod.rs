//! Windows' own `File`, with its properties and their meaning, on every system.

mod item;

use std::path::{Path, PathBuf};

use pipeline_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use self::item::{Item, Wanted};
use crate::disk::{Flags, Kind, LocalPath, Place, Way};
use crate::error::{failed, require};
use crate::resource::{Difference, Ensure, Properties, Resource};
use crate::{Context, WINDOWS_MODULE};

/// A file or a folder, perhaps copied from elsewhere on its machine.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
#[schemars(rename = "File")]
pub(crate) struct WindowsFile {
    destination_path: LocalPath,
    #[serde(default)]
    ensure: Ensure,
    r#type: Option<Type>,
    source_path: Option<LocalPath>,
    contents: Option<String>,
    /// Whichever is named, the contents are compared. Without one, a copy that exists will do.
    checksum: Option<String>,
    #[serde(default)]
    recurse: bool,
    #[serde(default)]
    force: bool,
    #[expect(dead_code, reason = "the source is read anew every time, as it is with true")]
    match_source: Option<bool>,
    #[schemars(example = Vec::<String>::new())]
    attributes: Option<Flags>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
enum Type {
    File,
    Directory,
}

impl Properties for WindowsFile {
    const MODULE: &str = WINDOWS_MODULE;
    const KEYS: &[&str] = &["DestinationPath"];
    const PATHS: &[&str] = &["DestinationPath", "SourcePath"];
    const PLACE: &[&str] = &["DestinationPath"];
    const FILLED_BY: Option<&str> = Some("SourcePath");

    fn check(&self) -> Result<()> {
        let has_text = self.contents.is_some();
        require(!has_text || self.source_path.is_none(), "Give Contents or SourcePath, not both.")?;
        require(!has_text || self.kind() != Some(Kind::Folder), "A Directory has no Contents.")
    }
}

impl Resource for WindowsFile {
    fn test(&self, context: &Context<'_>) -> Result<Vec<Difference>> {
        let Some(items) = self.items(context)? else {
            let path = self.source_path.as_ref().map(ToString::to_string);
            return Ok(vec![Difference::new("SourcePath", path, Ensure::Absent)]);
        };
        let differences = items.iter().map(|item| item.differences(context));
        Ok(differences.collect::<Result<Vec<_>>>()?.concat())
    }

    fn set(&self, context: &Context<'_>) -> Result<()> {
        let missing = || {
            let path = self.source_path.as_ref().map(ToString::to_string).unwrap_or_default();
            failed(format!("The SourcePath '{path}' does not exist on this machine."))
        };
        self.items(context)?.ok_or_else(missing)?.iter().try_for_each(|item| item.mend(context))
    }

    fn get(&self, context: &Context<'_>) -> Result<Value> {
        let way = Way::through(context, context.with_variables(self.destination_path.as_ref()))?;
        let found = way.found()?;
        Ok(json!({
            "DestinationPath": self.destination_path.to_string(),
            "Ensure": Ensure::of(found.is_some()),
            "Type": found.map(|(_, it)| if it.kind == Kind::Folder { "directory" } else { "file" }),
            "Size": found.map(|(_, it)| it.size),
            "Attributes": found.map(|(place, status)| place.flags(status)).transpose()?.map(Flags::names),
        }))
    }
}

impl WindowsFile {
    fn kind(&self) -> Option<Kind> {
        let by_slash =
            self.destination_path.to_string().ends_with(['/', '\\']).then_some(Kind::Folder);
        self.r#type.map(|it| if it == Type::File { Kind::File } else { Kind::Folder }).or(by_slash)
    }

    /// All that it speaks of, each folder before its content. `None` while the source does not exist.
    fn items(&self, context: &Context<'_>) -> Result<Option<Vec<Item<'_>>>> {
        let mut path = context.absolute(&context.with_variables(self.destination_path.as_ref()))?;
        let kind = self.kind();
        self.attributes.map_or(Ok(()), Flags::check_system)?;
        let mut wanted = self.contents.as_deref().map_or(Wanted::Any(kind), Wanted::Text);
        let mut within = Vec::new();
        if let Some(source_path) = &self.source_path {
            let way = Way::through(context, context.with_variables(source_path.as_ref()))?;
            let Some((source, status)) = way.found()? else {
                return self.without_source(context, path);
            };
            if status.kind == Kind::Folder {
                self.check_folder_copy(source, &path)?;
                wanted = Wanted::FolderLike(status.access.mode);
                if self.recurse {
                    self.add_copies(context, source, (&path, ""), &mut within)?;
                }
            } else {
                if kind == Some(Kind::Folder) || is_folder(context, &path)? {
                    path.extend(source_path.as_ref().file_name());
                }
                wanted = Wanted::Copy(source.path.clone());
            }
        }
        if self.ensure == Ensure::Absent {
            wanted = Wanted::Nothing(kind.filter(|_| self.source_path.is_none()));
        }
        within.insert(0, Item { of: self, name: None, path, wanted });
        Ok(Some(within))
    }

    /// What is absent needs no source to say which part of it is meant.
    fn without_source(
        &self,
        context: &Context<'_>,
        path: PathBuf,
    ) -> Result<Option<Vec<Item<'_>>>> {
        let is_plain = self.ensure == Ensure::Absent && !is_folder(context, &path)?;
        Ok(is_plain
            .then(|| vec![Item { of: self, name: None, path, wanted: Wanted::Nothing(None) }]))
    }

    fn check_folder_copy(&self, source: &Place, destination: &Path) -> Result<()> {
        if self.r#type == Some(Type::File) {
            return Err(source.not_a(Kind::File, Kind::Folder, "Give 'Type: Directory'."));
        }
        require(
            self.ensure == Ensure::Present,
            "With 'Ensure: Absent' a folder as SourcePath does not say what is to go. Leave it out to remove all of DestinationPath.",
        )?;
        require(
            !self.recurse || !destination.starts_with(&source.path),
            "DestinationPath lies within SourcePath.",
        )
    }

    fn add_copies<'a>(
        &'a self,
        context: &Context<'_>,
        folder: &Place,
        (destination, prefix): (&Path, &str),
        items: &mut Vec<Item<'a>>,
    ) -> Result<()> {
        for child in folder.children()? {
            context.check()?;
            let own = child.path.file_name().unwrap_or_default();
            let (path, name) = (destination.join(own), format!("{prefix}{}", own.display()));
            let folder = child.status()?.filter(|it| it.kind == Kind::Folder);
            let wanted = folder
                .map_or(Wanted::Copy(child.path.clone()), |it| Wanted::FolderLike(it.access.mode));
            items.push(Item { of: self, name: Some(name.clone()), path: path.clone(), wanted });
            if folder.is_some() {
                self.add_copies(context, &child, (&path, &format!("{name}/")), items)?;
            }
        }
        Ok(())
    }
}

fn is_folder(context: &Context<'_>, path: &Path) -> Result<bool> {
    Ok(Way::through(context, path)?.found()?.is_some_and(|(_, it)| it.kind == Kind::Folder))
}
