//! Which configuration a file stands for.
//!
//! Two configurations may each have a node `localhost` on one machine. They must be told apart, while one
//! that is reached through a link, from another checkout or from its compiled files is still the same.

use std::path::{Path, PathBuf};

use pipeline_model::{Text, caseless};
use serde::{Deserialize, Serialize};

use super::checkout::Checkout;
use super::url::identity;

/// The place of a `Datum.yml`, of a ready-made file or of a folder of those. What is unknown agrees with anything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Home {
    /// `host/path` of the Git remote.
    pub repository: Option<Text>,
    /// From the top of the checkout.
    pub path: Option<Text>,
    /// On the runner, with its links followed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Same,
    /// It lies elsewhere, but nothing shows that it is not a copy, or has not been moved.
    LikelyApart,
    Apart,
}

impl Home {
    pub fn of(file: &Path) -> Self {
        let Some(folder) = file.parent().and_then(|it| it.canonicalize().ok()) else {
            return Self::default();
        };
        // Several configurations may link to one Datum.yml.
        let file = match file.file_name() {
            Some(name) if name == "Datum.yml" => folder.join(name),
            _ => file.canonicalize().unwrap_or(folder),
        };
        let checkout = Checkout::around(file.parent().filter(|_| !file.is_dir()).unwrap_or(&file));
        let within = checkout.as_ref().and_then(|it| file.strip_prefix(&it.top).ok());
        Self {
            repository: checkout.and_then(|it| it.remote_url()).map(|url| identity(&url).into()),
            path: within.map(|path| path.display().to_string().replace('\\', "/").into()),
            file: Some(file.display().to_string().into()),
        }
    }

    /// One that is no longer where it was has been moved, and so is the same.
    pub fn relation_to(&self, other: &Self) -> Relation {
        let last_two = |file: &str| Path::new(file).iter().rev().take(2).collect::<PathBuf>();
        let is_elsewhere = match (&self.path, &other.path, &self.file, &other.file) {
            (Some(own), Some(path), ..) => match self.top() {
                Some(top) if own != path && top.join(&**path).exists() => return Relation::Apart,
                Some(_) => false,
                None => own != path,
            },
            // One of the two is a copy of a checkout, without its `.git`.
            (Some(path), None, _, Some(file)) | (None, Some(path), Some(file), _) => {
                !Path::new(&**file).ends_with(&**path)
            }
            (None, None, Some(own), Some(file)) => {
                last_two(own) != last_two(file) && Path::new(&**file).exists()
            }
            _ => false,
        };
        if is_elsewhere { Relation::LikelyApart } else { Relation::Same }
    }

    /// Without the runner's own path, which means nothing on another machine.
    #[must_use]
    pub fn portable(&self) -> Self {
        Self { file: None, ..self.clone() }
    }

    /// Whether `other` has another remote or, outside Git, another folder. So it may be a fork or a copy
    /// of this one, or have nothing to do with it.
    pub fn may_be_unrelated(&self, other: &Self) -> bool {
        match (&self.repository, &other.repository) {
            (Some(own), Some(other)) => !caseless::eq(own, other),
            _ => self.file.is_some() && other.file.is_some() && self.place() != other.place(),
        }
    }

    /// The path in its repository, or else the whole.
    pub fn place(&self) -> Option<Text> {
        self.path.clone().or(self.file.clone())
    }

    pub fn at_place(place: &Text) -> Self {
        let (own, is_whole) = (Some(place.clone()), Path::new(&**place).has_root());
        if is_whole {
            Self { file: own, ..Self::default() }
        } else {
            Self { path: own, ..Self::default() }
        }
    }

    fn top(&self) -> Option<&Path> {
        Path::new(&**self.file.as_ref()?)
            .ancestors()
            .nth(Path::new(&**self.path.as_ref()?).iter().count())
    }
}
