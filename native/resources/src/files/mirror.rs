//! The one walk over a folder beside its source, which Test and Set both take. It follows no link.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use pipeline_model::Result;

use crate::disk::{Kind, Place, Way};
use crate::error::failed;
use crate::unfinished::UnfinishedMark;
use crate::{Blob, Context, Source};

static NOTHING: BTreeMap<String, Source> = BTreeMap::new();

/// What should be at one place.
#[derive(Clone, Copy)]
pub(super) enum Item<'a> {
    File(&'a Blob),
    /// With what is copied into it, if anything is.
    Folder(Option<&'a Source>),
    /// Nothing, though something is.
    Stray,
}

/// Gets each item's path from the folder, as `./css/site.css`.
type Visitor<'v> = dyn FnMut(&str, &Place, Item<'_>) -> Result<()> + 'v;

pub(super) struct Mirror<'a> {
    context: &'a Context<'a>,
    source: &'a BTreeMap<String, Source>,
    purges: bool,
    /// The places of the node's other resources.
    spared: Vec<PathBuf>,
}

impl<'a> Item<'a> {
    fn of(source: &'a Source) -> Self {
        match source {
            Source::File(blob) => Self::File(blob),
            Source::Folder(_) => Self::Folder(Some(source)),
        }
    }

    pub(super) fn kind(self) -> Option<Kind> {
        match self {
            Self::File(_) => Some(Kind::File),
            Self::Folder(_) => Some(Kind::Folder),
            Self::Stray => None,
        }
    }

    /// The files that are copied where nothing of it is there.
    pub(super) fn blobs(self) -> Vec<&'a Blob> {
        match self {
            Self::File(blob) => vec![blob],
            Self::Folder(source) => source.into_iter().flat_map(Source::blobs).collect(),
            Self::Stray => Vec::new(),
        }
    }
}

impl<'a> Mirror<'a> {
    pub(super) fn new(context: &'a Context<'a>, source: Option<&'a Source>, purges: bool) -> Self {
        let mut spared: Vec<_> =
            context.neighbours.iter().flat_map(|it| spellings(context, &it.path)).collect();
        let marks = spared.iter().map(|it| UnfinishedMark::of(it)).filter(UnfinishedMark::is_set);
        spared.extend(marks.map(|it| it.path).collect::<Vec<_>>());
        let source = if let Some(Source::Folder(entries)) = source { entries } else { &NOTHING };
        Self { context, source, purges, spared }
    }

    /// A folder is entered if it is there once `visitor` has had it.
    pub(super) fn visit(&self, folder: &Place, visitor: &mut Visitor<'_>) -> Result<()> {
        let copies = self.context.neighbours.iter().filter(|it| self.purges && it.is_filled);
        let mut filled = copies.flat_map(|it| spellings(self.context, &it.path));
        if let Some(copy) = filled.find(|it| starts_with(&folder.path, it)) {
            return Err(failed(format!(
                "Nothing is purged, since another resource copies into '{}', and what it puts there is not known.",
                copy.display()
            )));
        }
        self.descend(".", folder, (self.source, self.purges), visitor)
    }

    fn descend(
        &self,
        above: &str,
        folder: &Place,
        (source, purges): (&BTreeMap<String, Source>, bool),
        visitor: &mut Visitor<'_>,
    ) -> Result<()> {
        // Strays go first: one may be in the way, or on Windows be the same name in another case.
        let strays = if purges { self.purge(above, folder, source, visitor)? } else { Vec::new() };
        let opened = folder.open_folder()?;
        for (own, entry) in source {
            self.context.check()?;
            let (name, place) = (format!("{above}/{own}"), Place::new(&opened, own)?);
            if strays.contains(&place.path) && place.status()?.is_some() {
                continue;
            }
            visitor(&name, &place, Item::of(entry))?;
            if let (Source::Folder(entries), Some(Kind::Folder)) =
                (entry, place.status()?.map(|it| it.kind))
            {
                self.descend(&name, &place, (entries, purges && !self.is_spared(&place)), visitor)?;
            }
        }
        Ok(())
    }

    /// Returns the strays that stand where the source has something of another kind.
    fn purge(
        &self,
        above: &str,
        folder: &Place,
        source: &BTreeMap<String, Source>,
        visitor: &mut Visitor<'_>,
    ) -> Result<Vec<PathBuf>> {
        let mut in_the_way = Vec::new();
        for place in folder.children()? {
            let Some(found) = place.status()?.map(|it| it.kind) else { continue };
            let own = place.path.file_name().unwrap_or_default();
            let wanted =
                own.to_str().and_then(|it| source.get(it)).and_then(|it| Item::of(it).kind());
            let name = format!("{above}/{}", own.display());
            if wanted == Some(found) || self.is_spared(&place) {
                continue;
            }
            if !self.spared.iter().any(|it| starts_with(it, &place.path)) {
                visitor(&name, &place, Item::Stray)?;
                in_the_way.extend(wanted.map(|_| place.path));
            } else if found == Kind::Folder {
                self.purge(&name, &place, &NOTHING, visitor)?;
            }
        }
        Ok(in_the_way)
    }

    fn is_spared(&self, place: &Place) -> bool {
        let depth = place.path.components().count();
        self.spared
            .iter()
            .any(|it| starts_with(it, &place.path) && it.components().count() == depth)
    }
}

/// A path may be spelt through a link, or with variables. One that leads nowhere is that resource's own
/// trouble, and one that this system cannot spell is meant for another machine of the node.
fn spellings(context: &Context<'_>, path: &Path) -> Vec<PathBuf> {
    let of_one = |path: PathBuf| {
        let ways = [Way::to(context, &path), Way::through(context, &path)].into_iter().flatten();
        context
            .absolute(&path)
            .into_iter()
            .chain(ways.map(|(Way::To(it) | Way::Missing(it))| it.path))
    };
    BTreeSet::from([path.to_owned(), context.with_variables(path)])
        .into_iter()
        .flat_map(of_one)
        .collect()
}

/// Windows and macOS disregard case.
fn starts_with(path: &Path, start: &Path) -> bool {
    let mut names = path.components().map(Component::as_os_str);
    start.components().all(|own| {
        let own = own.as_os_str();
        names.next().is_some_and(|it| {
            it == own || (!cfg!(target_os = "linux") && it.eq_ignore_ascii_case(own))
        })
    })
}
