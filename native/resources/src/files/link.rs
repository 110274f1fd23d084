use std::path::{Path, PathBuf};

use pipeline_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::difference_in_kind;
use crate::Context;
use crate::disk::{Kind, LocalPath, Place, Way};
use crate::error::{failed, require};
use crate::resource::{Difference, Ensure, Properties, Resource};

/// A symbolic link.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Link {
    /// The link. Its folder must exist.
    path: LocalPath,
    /// `Absent` removes a link, and never a file or a folder.
    #[serde(default)]
    ensure: Ensure,
    /// What it leads to, which must exist. A relative one starts at the link's folder.
    target: Option<PathBuf>,
    /// Replaces a file or an empty folder that is at `Path`, and allows a `Target` that does not exist.
    #[serde(default)]
    force: bool,
}

impl Properties for Link {
    const KEYS: &[&str] = &["Path"];
    const PATHS: &[&str] = &["Path", "Target"];
    const PLACE: &[&str] = &["Path"];

    fn check(&self) -> Result<()> {
        let has_target = self.target.as_ref().is_some_and(|it| it != Path::new(""));
        require(has_target || self.ensure == Ensure::Absent, "A link needs a Target.")
    }
}

impl Resource for Link {
    fn test(&self, context: &Context<'_>) -> Result<Vec<Difference>> {
        let way = Way::to(context, &self.path)?;
        let found = way.found()?;
        let in_kind =
            difference_in_kind("Ensure", self.ensure, Kind::Link, found.map(|it| it.1.kind));
        let (None, Some((place, _)), Some(target)) = (&in_kind, found, &self.target) else {
            return Ok(Vec::from_iter(in_kind));
        };
        let actual = match place.link_target()? {
            other if other != *target => other.display().to_string(),
            _ if self.may_lead_to(place, target) => return Ok(Vec::new()),
            _ => "It does not exist".to_owned(),
        };
        Ok(vec![Difference::new("Target", target.display().to_string(), actual)])
    }

    fn set(&self, context: &Context<'_>) -> Result<()> {
        let way = Way::to(context, &self.path)?;
        let found = way.found()?.map(|(place, status)| (place, status.kind));
        match (self.target.as_ref().filter(|_| self.ensure == Ensure::Present), found) {
            (None, None) => Ok(()),
            (None, Some((place, Kind::Link))) => place.remove(Kind::Link),
            (None, Some((place, other))) => Err(place.not_a(Kind::Link, other, "")),
            (Some(target), found) => self.make(way.place()?, found.map(|it| it.1), target),
        }
    }

    fn get(&self, context: &Context<'_>) -> Result<Value> {
        let way = Way::to(context, &self.path)?;
        let link = way.found()?.filter(|(_, status)| status.kind == Kind::Link);
        let target = link.map(|(place, _)| place.link_target()).transpose()?;
        Ok(json!({
            "Path": self.path.to_string(),
            "Ensure": Ensure::of(target.is_some()),
            "Target": target.map(|it| it.display().to_string()),
        }))
    }
}

impl Link {
    /// One that cannot be looked at may well exist.
    fn may_lead_to(&self, link: &Place, target: &Path) -> bool {
        self.force || link.path.with_file_name("").join(target).try_exists().unwrap_or(true)
    }

    fn make(&self, place: &Place, found: Option<Kind>, target: &Path) -> Result<()> {
        if !self.may_lead_to(place, target) {
            let target = target.display();
            return Err(failed(format!(
                "The Target '{target}' of {place} does not exist. Correct it, or give 'Force: true'."
            )));
        }
        if leads_back(place, target) {
            return Err(failed(format!(
                "{place} would be a link to itself. Are Path and Target swapped?"
            )));
        }
        match found {
            Some(Kind::Link) if place.link_target()? == target => return Ok(()),
            None | Some(Kind::Link) => {}
            Some(other) if !self.force => {
                return Err(place.not_a(Kind::Link, other, "Give 'Force: true' to replace it."));
            }
            Some(Kind::Folder) => place.remove(Kind::Folder)?,
            Some(Kind::File | Kind::Special) => {}
        }
        place.tidy_beside();
        place.replace_link(target)
    }
}

/// As when `Path` and `Target` are swapped, and the link that is there leads back.
fn leads_back(link: &Place, target: &Path) -> bool {
    link.path.with_file_name("").join(target).canonicalize().is_ok_and(|real| real == link.path)
}
