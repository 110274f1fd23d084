//! From a path to its place.

use std::ffi::OsString;
use std::fmt;
use std::path::{Component, Path, PathBuf};

use pipeline_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Folder, Kind, Place, Status};
use crate::Context;
use crate::error::{OnPath, failed};

const MOST_LINKS: usize = 40;

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub(crate) struct LocalPath(PathBuf);

/// How far a path leads.
pub(crate) enum Way {
    /// To its last name, under which there may be nothing yet.
    To(Place),
    /// To a folder on the way that does not exist.
    Missing(Place),
}

impl TryFrom<String> for LocalPath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let path = PathBuf::from(&text);
        let fault = if path.file_name().is_none() {
            "does not end in the name of a file or folder"
        } else if text.contains(char::is_control) || text.trim() != text {
            "holds a control character, or a blank at one end"
        } else if text.contains('*') {
            "holds '*', and there are no wildcards"
        } else if text.starts_with('~') {
            "starts with '~', which is not expanded"
        } else {
            return Ok(Self(path));
        };
        Err(format!("The path '{text}' {fault}."))
    }
}

impl AsRef<Path> for LocalPath {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

impl fmt::Display for LocalPath {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(to)
    }
}

impl Way {
    /// A link under the last name is the place itself.
    pub(crate) fn to(context: &Context<'_>, path: impl AsRef<Path>) -> Result<Self> {
        walk(&context.absolute(path.as_ref())?, false)
    }

    /// A link under the last name is followed too.
    pub(crate) fn through(context: &Context<'_>, path: impl AsRef<Path>) -> Result<Self> {
        walk(&context.absolute(path.as_ref())?, true)
    }

    /// What is there, if anything is.
    pub(crate) fn found(&self) -> Result<Option<(&Place, Status)>> {
        let Self::To(place) = self else { return Ok(None) };
        Ok(place.status()?.map(|status| (place, status)))
    }

    /// A missing folder is more often a slip than not, and nothing says who may read it.
    pub(crate) fn place(&self) -> Result<&Place> {
        match self {
            Self::To(place) => Ok(place),
            Self::Missing(folder) => Err(failed(format!(
                "The folder {folder} does not exist. Correct the path, or add a Builtin/Directory before this resource."
            ))),
        }
    }
}

fn walk(path: &Path, follows_last: bool) -> Result<Way> {
    let (mut trail, mut due, mut links) = (Vec::new(), Vec::new(), 0);
    set_out(path, &mut trail, &mut due)?;
    loop {
        let name = due.pop().unwrap_or_else(|| ".".into());
        if name == ".." {
            trail.truncate((trail.len() - 1).max(1));
            continue;
        }
        let place = Place::new(trail.last().expect("the root stays"), name)?;
        match place.status()?.map(|status| status.kind) {
            Some(Kind::Link) if follows_last || !due.is_empty() => {
                links += 1;
                if links > MOST_LINKS {
                    return Err(failed(format!("The links at {place} lead in a circle.")));
                }
                set_out(&place.follow()?, &mut trail, &mut due)?;
            }
            _ if due.is_empty() => return Ok(Way::To(place)),
            None => return Ok(Way::Missing(place)),
            Some(Kind::Folder) => trail.push(place.open_folder()?),
            Some(kind) => return Err(place.not_a(Kind::Folder, kind, "")),
        }
    }
}

/// Makes the names of `path` the next that are `due`. One with a root starts the `trail` of folders anew.
fn set_out(path: &Path, trail: &mut Vec<Folder>, due: &mut Vec<OsString>) -> Result<()> {
    let is_root = |part: &Component<'_>| matches!(part, Component::Prefix(_) | Component::RootDir);
    if path.has_root() {
        let root: PathBuf = path.components().take_while(is_root).collect();
        *trail = vec![Folder::root(&root).trying_to("open", &root)?];
    }
    let names = path.components().rev().filter(|it| !is_root(it) && *it != Component::CurDir);
    due.extend(names.map(|it| it.as_os_str().to_owned()));
    Ok(())
}
