//! The paths that a node's built-in resources manage, which a purge must spare.
//!
//! They count whether or not their resources have run, or will: tags or a condition may leave one out.

use std::path::{Path, PathBuf};

use pipeline_model::{Diagnostic, Entry, Map, Result};
use pipeline_plan::{Part, Resource, Site};

use super::Evaluation;

impl Evaluation<'_, '_> {
    /// Fails when a path that may lie in `purged` is not known yet.
    pub(super) fn neighbours(&self, purged: &Path) -> Result<Vec<PathBuf>> {
        let others = self.prepared.resources().iter().filter(|it| it.identity != *self.identity());
        let mut paths = Vec::new();
        for (other, definition) in others.filter_map(|it| Some((it, it.built_in()?))) {
            let named = ["Path", "Creates"].into_iter().find_map(|key| other.properties.entry(key));
            let Some(path) = named else {
                // The folder may be that account's home.
                let keys = || format!("{}/.ssh", purged.display()).into();
                paths.extend((definition.name == "AuthorizedKey").then(keys));
                continue;
            };
            match self.foresee(other, path) {
                Ok(known) => paths.extend(known),
                Err(cause) if self.may_lie_in(path, purged) => return Err(unknown(other, &cause)),
                Err(_) => {}
            }
        }
        Ok(paths)
    }

    /// The error says why it cannot be had now.
    fn foresee(&self, other: &Resource, path: &Entry) -> Result<Option<PathBuf>, String> {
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
            .map(|it| PathBuf::from(&*it)))
    }

    /// Judged by what stands before the first thing to expand.
    fn may_lie_in(&self, path: &Entry, purged: &Path) -> bool {
        let start =
            path.value.as_str().and_then(|it| it.split(['$', '`', '<']).next()).unwrap_or_default();
        let resolve = |path: &str| {
            if self.resource.target.is_local() {
                return Some(self.host.resolve_path(path).ok()?.to_string_lossy().to_lowercase());
            }
            // Only the target knows where a relative path starts, and where `..` leads.
            let path = path.replace('\\', "/").to_lowercase();
            let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
            (is_absolute && !path.contains("/.") && !path.contains("//")).then_some(path)
        };
        let both =
            resolve(start).zip(resolve(&purged.to_string_lossy())).filter(|_| !start.is_empty());
        both.is_none_or(|(start, purged)| start.starts_with(&purged) || purged.starts_with(&start))
    }
}

fn unknown(other: &Resource, cause: &str) -> Diagnostic {
    let message = format!(
        "Nothing is purged, since the path of [{}] may lie in this folder and is not known yet: {cause}",
        other.identity
    );
    Diagnostic::error("PurgeUncertain", message)
        .help("Make that path of plain variables, or start it with a folder that lies elsewhere.")
}
