//! `Compare-DscRunnerResult`: what is news in one run's report, given another's.

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexMap;
use pipeline_ledger::{Conclusion, FileResult, FileStatus, Mode, ResourceResult, RunSummary};
use pipeline_model::caseless::Caseless;
use pipeline_model::{Arguments, Category, Diagnostic, Host, Map, Result, Shape, Text, Value, map};

use crate::standing::Standing;
use crate::{objects, stored};

/// In the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    NewlyFailing,
    NewlyDrifted,
    ChangedAgain,
    Recovered,
    Gone,
}

/// What one run knows of one node.
#[derive(Clone, Copy)]
enum Node<'a> {
    Ran(&'a FileResult),
    NotRun,
    Absent,
}

struct Change<'a> {
    kind: Kind,
    node_name: &'a Text,
    /// The later record, if there is one. A change of a whole node has none.
    record: Option<&'a ResourceResult>,
    before: Option<Standing>,
    after: Option<Standing>,
    error_message: Option<&'a Text>,
}

pub fn compare_command(host: &dyn Host, arguments: &Arguments) -> Result<()> {
    let read = |parameter| read(&arguments.required_path(host, parameter)?);
    let (before, after) = (read("Before")?, read("After")?);
    check_comparable(host, &before, &after)?;
    let mut changes = changes(&before, &after);
    changes.sort_by_key(|change| change.kind);
    for change in changes {
        host.output(change.to_object());
    }
    Ok(())
}

fn read(path: &Path) -> Result<RunSummary> {
    if path.is_file() { stored::read_report(path) } else { stored::read(path) }
}

fn check_comparable(host: &dyn Host, before: &RunSummary, after: &RunSummary) -> Result<()> {
    if before.is_in_mode(Mode::DryRun) != after.is_in_mode(Mode::DryRun) {
        let message = "Only one of the runs is a DryRun, which tests nothing.";
        return Err(Diagnostic::error("RunsNotComparable", message)
            .category(Category::InvalidArgument)
            .help("Compare two runs in Test or Set mode."));
    }
    let filters = before.heading.filter.as_ref().zip(after.heading.filter.as_ref());
    if filters.is_some_and(|(first, second)| first != second)
        || before.heading.shard != after.heading.shard
    {
        host.warn("The runs differ in their filter or shard, so what is Gone may only have been left out.");
    }
    Ok(())
}

fn changes<'a>(before: &'a RunSummary, after: &'a RunSummary) -> Vec<Change<'a>> {
    let mut nodes = IndexMap::new();
    for (side, run) in [before, after].into_iter().enumerate() {
        let ran = run.files.iter().map(|file| (&file.node_name, Node::Ran(file)));
        for (name, node) in ran.chain(run.not_run.iter().map(|name| (name, Node::NotRun))) {
            let unlisted = || (name, [before, after].map(Node::unlisted_in));
            nodes.entry(Caseless(name)).or_insert_with(unlisted).1[side] = node;
        }
    }
    let mut changes = Vec::new();
    for (name, [old, new]) in
        nodes.into_values().filter(|(_, [old, new])| !new.is_carried_from(*old))
    {
        changes.extend(change_of_node(name, old, new, after));
        changes.extend(changes_of_resources(name, old, new));
    }
    changes
}

/// A node that broke off is one change, however many of its resources were not reached.
fn change_of_node<'a>(
    node_name: &'a Text,
    old: Node<'a>,
    new: Node<'a>,
    run: &'a RunSummary,
) -> Option<Change<'a>> {
    let kind = match (old.is_broken(), new) {
        (false, new) if new.is_broken() => Kind::NewlyFailing,
        (true, Node::Absent) => Kind::Gone,
        (true, new) if !new.standing()?.is_failure() => Kind::Recovered,
        _ => return None,
    };
    let error_message = match new {
        Node::Ran(file) => file.error_message.as_ref(),
        Node::NotRun => run.conclusion.reason(),
        Node::Absent => None,
    };
    Some(Change {
        kind,
        node_name,
        record: None,
        before: old.standing(),
        after: new.standing(),
        error_message,
    })
}

fn changes_of_resources<'a>(node_name: &'a Text, old: Node<'a>, new: Node<'a>) -> Vec<Change<'a>> {
    let key = |record: &'a ResourceResult| (&record.resource_type, &record.instance_name);
    let mut earlier: HashMap<_, _> = old.records().iter().map(|it| (key(it), it.outcome)).collect();
    let mut changes = Vec::new();
    for record in new.records() {
        let before = earlier.remove(&key(record)).map(Standing::from).or(old.without_a_record());
        let after = Standing::from(record.outcome);
        changes.extend(kind_of(before, after).map(|kind| Change {
            kind,
            node_name,
            record: Some(record),
            before,
            after: Some(after),
            error_message: record.error_message.as_ref(),
        }));
    }
    if new.without_a_record().is_none() {
        let gone = old.records().iter().filter(|record| earlier.contains_key(&key(record)));
        changes.extend(gone.map(|record| Change {
            kind: Kind::Gone,
            node_name,
            record: Some(record),
            before: Some(record.outcome.into()),
            after: None,
            error_message: None,
        }));
    }
    changes
}

fn kind_of(before: Option<Standing>, after: Standing) -> Option<Kind> {
    use Standing::{Changed, Drifted, Error, Interrupted, Unchanged, Unreachable};
    match (before, after) {
        (Some(Interrupted | Error | Unreachable), Interrupted | Error | Unreachable)
        | (Some(Drifted), Drifted) => None,
        (_, Interrupted | Error | Unreachable) => Some(Kind::NewlyFailing),
        (_, Drifted) => Some(Kind::NewlyDrifted),
        (Some(Changed), Changed) => Some(Kind::ChangedAgain),
        (Some(Interrupted | Error | Unreachable | Drifted), Changed | Unchanged) => {
            Some(Kind::Recovered)
        }
        _ => None,
    }
}

impl<'a> Node<'a> {
    /// An aborted run may have ended before it knew the node, which is then not gone.
    fn unlisted_in(run: &RunSummary) -> Self {
        if matches!(run.conclusion, Conclusion::Aborted(_)) { Self::NotRun } else { Self::Absent }
    }

    /// Whether it is the very result of `earlier`, which a retry has kept.
    fn is_carried_from(self, earlier: Self) -> bool {
        matches!((self, earlier), (Self::Ran(new), Self::Ran(old)) if new.started_at.is_some() && new == old)
    }

    fn standing(self) -> Option<Standing> {
        match self {
            Self::Ran(file) => Some(Standing::of_node(file)),
            Self::NotRun => Some(Standing::NotRun),
            Self::Absent => None,
        }
    }

    /// Whether it failed apart from its resources.
    fn is_broken(self) -> bool {
        match self {
            Self::Ran(file) => file.status.for_run().is_failure(),
            Self::NotRun => true,
            Self::Absent => false,
        }
    }

    fn records(self) -> &'a [ResourceResult] {
        if let Self::Ran(file) = self { &file.results } else { &[] }
    }

    /// What to say of a resource of which it has no record. `None` means that there is no such resource.
    fn without_a_record(self) -> Option<Standing> {
        let is_whole = match self {
            Self::Ran(file) => file.status != FileStatus::AbortedByException,
            Self::NotRun => false,
            Self::Absent => true,
        };
        (!is_whole).then_some(Standing::NotRun)
    }
}

impl Change<'_> {
    fn to_object(&self) -> Map {
        let current = self.record.filter(|_| self.kind != Kind::Gone);
        let fields = map! {
            "Change" => format!("{:?}", self.kind),
            "NodeName" => self.node_name.clone(),
            "ResourceType" => self.record.map(|record| record.resource_type.clone()),
            "InstanceName" => self.record.map(|record| record.instance_name.clone()),
            "Before" => self.before.map(Standing::name),
            "After" => self.after.map(Standing::name),
            "ErrorMessage" => self.error_message.cloned(),
            "Differences" => current.into_iter().flat_map(objects::differences).collect::<Value>(),
        };
        fields.with_shape(Shape::Class("ResultChange"))
    }
}
