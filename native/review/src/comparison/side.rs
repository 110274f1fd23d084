//! One of the two configurations: a folder, or a Git revision.

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};

use pipeline_datum::Caller;
use pipeline_hooks::WorkingTree;
use pipeline_model::{
    Arguments, Category, Diagnostic, Failure, Host, Map, Result, Severity, caseless,
};
use pipeline_plan::fail_on_any;
use pipeline_runner::{ImportRequest, Job, NodeFile, Runner};

use super::modules::Modules;
use super::place::Place;
use super::subjects::Node;
use crate::inspected::InspectedNodes;

pub(super) struct Side {
    pub settings: Map,
    /// Under their folded names.
    pub nodes: BTreeMap<String, NodeFile>,
    runner: Runner,
    place: Place,
    /// Mistakes in the earlier side are warnings, since the change may be what mends them.
    is_earlier: bool,
    is_incomplete: Cell<bool>,
}

impl Side {
    pub(super) fn before(host: &dyn Host, job: &Job, given: &Arguments) -> Result<Self> {
        let place = Place::find(host, given, given.required_text("Before")?)?;
        Self::open(host, job, given, place, true)
    }

    pub(super) fn after(host: &dyn Host, job: &Job, given: &Arguments) -> Result<Self> {
        let place = match given.text("After") {
            Some(name) => Place::find(host, given, name)?,
            None => Place::at_hand(host, given)?,
        };
        Self::open(host, job, given, place, false)
    }

    /// Beside a revision, modules are looked for in the whole Git repository; between two folders, in those.
    pub(super) fn modules(&self, host: &dyn Host, other: &Self) -> Result<Modules> {
        let (root, export) = (self.place.folder(), &self.place.export);
        let tree = (export.is_none() && other.place.export.is_some())
            .then(|| WorkingTree::around(host, root));
        match (export, tree.transpose()?.flatten()) {
            (Some((_, export)), _) => Modules::under(host, &export.top, &HashSet::new()),
            (None, Some(tree)) => Modules::under(host, &tree.top, &tree.ignored),
            (None, None) => Modules::under(host, root, &HashSet::new()),
        }
    }

    pub(super) fn is_incomplete(&self) -> bool {
        self.is_incomplete.get()
    }

    /// There is none for a node of the earlier side that cannot be read.
    pub(super) fn describe(&self, host: &dyn Host, file: &NodeFile) -> Result<Option<Node>> {
        match Node::of(host, &self.runner, file, &self.settings, self.place.folder()) {
            Ok(node) => Ok(Some(node)),
            Err(error) => {
                self.judge(host, error.on_node(file.name.clone()).into_parts()).map(|()| None)
            }
        }
    }

    fn open(
        host: &dyn Host,
        job: &Job,
        arguments: &Arguments,
        place: Place,
        is_earlier: bool,
    ) -> Result<Self> {
        let (mut settings, mut files, mut diagnostics) = (Map::new(), Vec::new(), Vec::new());
        if place.export.is_none() || place.holds_a_configuration() {
            let (at_hand, mut arguments) = (Place::at_hand(host, arguments)?, arguments.clone());
            let data = ImportRequest::data_file(host, &arguments)?;
            if let Some(data) = data.and_then(|it| place.counterpart(&it, &at_hand)) {
                arguments.0.insert("ConfigurationData", data.display().to_string());
            }
            let caller = Caller {
                compared_in: Some(at_hand.folder().to_owned()),
                ..Caller::of(host, &arguments)?
            };
            arguments.0.insert("Path", place.root.display().to_string());
            InspectedNodes { settings, files, diagnostics, .. } =
                InspectedNodes::open_under(host, &arguments, caller)
                    .map_err(|error| place.name_in(error))?;
        } else {
            let message = format!("There is no Datum.yml in '{}'.", place.root.display());
            let error =
                Diagnostic::error("PathNotFound", message).category(Category::ObjectNotFound);
            diagnostics.push(error.help("Give the folder that holds it as -Path."));
        }
        let side = Self {
            runner: InspectedNodes::runner(job.clone(), &settings)?,
            nodes: files.into_iter().map(|file| (caseless::fold(&file.name), file)).collect(),
            settings,
            place,
            is_earlier,
            is_incomplete: Cell::new(false),
        };
        side.judge(host, diagnostics)?;
        Ok(side)
    }

    fn judge(&self, host: &dyn Host, diagnostics: Vec<Diagnostic>) -> Result<()> {
        let errors = diagnostics.into_iter().filter(Diagnostic::is_error);
        let errors: Vec<_> = errors.map(|error| self.place.name_in(error)).collect();
        // No change to the configuration mends a file that was not fetched.
        let is_fatal =
            |error: &Diagnostic| error.is_cancellation() || error.is(Failure::NotFetched);
        if !self.is_earlier || errors.iter().any(is_fatal) {
            return fail_on_any(errors);
        }
        for mut error in errors {
            error.severity = Severity::Warning;
            error.message.insert_str(0, "In the earlier configuration: ");
            host.report(&error);
            self.is_incomplete.set(true);
        }
        Ok(())
    }
}
