//! The resources for what is on the disk.

mod content;
mod directory;
mod file;
mod line;
mod lines;
mod link;
mod mirror;
mod windows_file;

pub(crate) use directory::Directory;
pub(crate) use file::File;
pub(crate) use line::Line;
pub(crate) use lines::Lines;
pub(crate) use link::Link;
use pipeline_model::Result;
use serde_json::{Map, Value};
pub(crate) use windows_file::WindowsFile;

use crate::disk::{Kind, LocalPath, Status};
use crate::error::failed;
use crate::resource::Ensure;
use crate::{Context, Difference, Source};

/// How what was `found` differs from a thing of the `wanted` kind, or from its absence.
fn difference_in_kind(
    name: &str,
    ensure: Ensure,
    wanted: Kind,
    found: Option<Kind>,
) -> Option<Difference> {
    match found {
        Some(other) if other != wanted => Some(Difference::new(name, ensure, format!("A {other}"))),
        _ => Difference::between(name, Some(ensure), Ensure::of(found.is_some())),
    }
}

/// What Get gives of any of them.
fn state(context: &Context<'_>, path: &LocalPath, found: Option<Status>) -> Result<Value> {
    let mut state = Map::new();
    state.insert("Path".to_owned(), path.to_string().into());
    state.insert("Ensure".to_owned(), Ensure::of(found.is_some()).into());
    state.extend(found.map(|it| it.access).unwrap_or_default().describe(context)?);
    Ok(state.into())
}

/// What a property `Source` names. To go on without it would purge a folder of all its files.
fn source<'a>(context: &Context<'a>, written: Option<&str>) -> Result<Option<&'a Source>> {
    let missing = |path| failed(format!("The source '{path}' was not given to the resource."));
    written.map(|path| context.source.ok_or_else(|| missing(path))).transpose()
}
