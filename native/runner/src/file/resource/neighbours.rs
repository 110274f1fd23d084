//! The paths that a node's built-in resources manage, which a purge must spare.
//!
//! They count whether or not their resources have run, or will: tags or a condition may leave one out.

use std::path::{Path, PathBuf};

use pipeline_engines::Neighbour;
use pipeline_model::{Diagnostic, Entry, Map, Result};
use pipeline_plan::{Part, Resource, Site};

use super::Evaluation;

/// A resource's path, as far as it is known.
struct Place {
    /// All of it, or else what stands before the first thing that is not known.
    start: String,
    /// Why it is not known.
    doubt: Option<String>,
}

impl Place {
    /// As a path from `folder`, unless it may have a root of its own.
    fn within(self, folder: Self) -> Self {
        match folder.doubt {
            _ if self.start.is_empty() || is_absolute(&self.start) => self,
            Some(_) => folder,
            None => Self { start: format!("{}/{}", folder.start, self.start), ..self },
        }
    }
}

impl Evaluation<'_, '_> {
    /// Fails when a path that may lie in `purged` is not known yet.
    pub(super) fn neighbours(&self, purged: &Path) -> Result<Vec<Neighbour>> {
        let others = self.prepared.resources().iter().filter(|it| it.identity != *self.identity());
        let mut paths = Vec::new();
        for (other, definition) in others.filter_map(|it| Some((it, it.built_in()?))) {
            match self.place_of(other, definition.place) {
                Some(Place { start, doubt: None }) => {
                    let is_filled = definition
                        .filled_by
                        .is_some_and(|it| other.properties.present(it).is_some());
                    paths.push(Neighbour { path: start.into(), is_filled });
                }
                Some(Place { start, doubt: Some(cause) }) if self.may_lie_in(&start, purged) => {
                    return Err(unknown(other, &cause));
                }
                // The folder may be that account's home.
                None if definition.name == "AuthorizedKey" => {
                    paths.push(PathBuf::from(format!("{}/.ssh", purged.display())).into());
                }
                _ => {}
            }
        }
        Ok(paths)
    }

    /// `keys` are the properties that make up the path. There is none without the last.
    fn place_of(&self, other: &Resource, keys: &[&str]) -> Option<Place> {
        let part = |key: &&str| {
            let entry = other.properties.entry(key)?;
            let start = entry.value.as_str().and_then(|it| it.split(['$', '`', '<']).next());
            match self.foresee(other, entry) {
                Ok(known) => known.map(|start| Place { start, doubt: None }),
                Err(cause) => {
                    Some(Place { start: start.unwrap_or_default().into(), doubt: Some(cause) })
                }
            }
        };
        let mut parts = keys.iter().rev().map(part);
        let own = parts.next()??;
        let mut place = parts.flatten().fold(own, Place::within);
        let (ours, theirs) = (&self.resource.target, &other.target);
        let starts_elsewhere =
            !ours.is_on_runner() && !theirs.is_on_runner() && !ours.is_written_like(theirs);
        if starts_elsewhere && !is_absolute(&place.start) {
            place.doubt.get_or_insert("it is relative, and has another target.".to_owned());
        }
        if !is_absolute(&place.start) && !self.resource.has_account_of(other) {
            let doubt = "it is relative, and runs as another account.".to_owned();
            place = Place { start: String::new(), doubt: Some(doubt) };
        }
        Some(place)
    }

    /// The error says why it cannot be had now.
    fn foresee(&self, other: &Resource, path: &Entry) -> Result<Option<String>, String> {
        let mut written = Map::from_iter([path.clone()]);
        if other.expands(&path.key, &path.value) {
            let (runner, configuration) = (self.run.runner, &self.prepared.configuration);
            let analysis = runner.analysis(self.host, configuration);
            let must_wait =
                |site: &Site<'_>| analysis.inputs(site).is_ok_and(|it| it.needs_a_real_run());
            if configuration.sites_in(path, Part::Property).iter().any(must_wait) {
                return Err("it reads a fact, a secret or another resource.".to_owned());
            }
            let restricted = runner.settings.restrict_property_expressions;
            written = match runner.evaluator.expand_properties(self.host, &written, restricted) {
                Ok(expanded) => expanded,
                // Its condition is there because this node lacks what it reads.
                Err(_) if other.pre_condition.is_some() => return Ok(None),
                Err(error) => return Err(error.to_string()),
            };
        }
        let text = written.values().next().map(|it| self.host.copy_as_data(it)).transpose();
        Ok(text
            .map_err(|it| it.to_string())?
            .and_then(|it| it.written_text())
            .map(|it| it.to_string()))
    }

    fn may_lie_in(&self, start: &str, purged: &Path) -> bool {
        let resolve = |path: &str| {
            if self.resource.target.is_on_runner() && !self.resource.names_account() {
                return Some(self.host.resolve_path(path).ok()?.to_string_lossy().to_lowercase());
            }
            // Only the target knows where a relative path starts, and where `..` leads.
            let path = path.replace('\\', "/").to_lowercase();
            (is_absolute(&path) && !path.contains("/.") && !path.contains("//")).then_some(path)
        };
        let both =
            resolve(start).zip(resolve(&purged.to_string_lossy())).filter(|_| !start.is_empty());
        both.is_none_or(|(start, purged)| start.starts_with(&purged) || purged.starts_with(&start))
    }
}

/// On any system, since the runner's need not be the target's.
fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || matches!(path.get(1..3), Some(":/" | ":\\"))
}

fn unknown(other: &Resource, cause: &str) -> Diagnostic {
    let message = format!(
        "Nothing is purged, since the path of [{}] may lie in this folder and is not known yet: {cause}",
        other.identity
    );
    Diagnostic::error("PurgeUncertain", message)
        .help("Make that path of plain variables, or start it with a folder that lies elsewhere.")
}
