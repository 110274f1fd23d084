//! `Trace-DscRunnerValue`: where a value came from, as told by the merge that makes it.

mod inline;
mod locate;
mod row;

use pipeline_model::{Diagnostic, Entry, Host, Map, Result, Shape, Value, caseless, map};

use inline::inline;
use locate::{DeadEnd, Located};
use row::{Outcome, Row};

use crate::handlers::Handlers;
use crate::merge::Merger;
use crate::nodes::Node;
use crate::precedence::Layer;
use crate::problems::{self, Problems, with_help};
use crate::session::Session;
use crate::{DOCUMENT_KEYS, Repository, SEPARATORS, composites};

pub(crate) fn trace(
    host: &dyn Host,
    repository: &Repository,
    node: &Node,
    path: &str,
) -> Result<Value> {
    if repository.applied_policy.is_some() {
        // A trace is wanted most for a node that does not compile, so only the policy stops it.
        let found = repository.compile(host, std::slice::from_ref(&node.name)).diagnostics;
        pipeline_policy::refusal(
            found.into_iter().filter(pipeline_policy::is_violation).collect(),
        )?;
    }
    let problems = Problems::default();
    let session = Session::new(host, repository, &problems);
    let path = path.trim().trim_matches(SEPARATORS);
    let (key, below) = path.split_once(SEPARATORS).unwrap_or((path, ""));
    let trace = session.layers_of(node).map(|(handlers, layers)| {
        Tracer { repository, handlers: &handlers, layers: &layers, path, key }.trace(below)
    });
    drop(session);
    let diagnostics = problems.into_vec();
    diagnostics
        .iter()
        .filter(|problem| !problem.is_error())
        .for_each(|warning| host.report(warning));
    problems::failure("", &diagnostics)?;
    Ok(trace.unwrap_or_default())
}

struct Tracer<'a> {
    repository: &'a Repository,
    handlers: &'a Handlers<'a>,
    layers: &'a [Layer<'a>],
    path: &'a str,
    key: &'a str,
}

impl<'a> Tracer<'a> {
    fn trace(&self, below: &'a str) -> Value {
        let (merged, mut rows) = self.explain(below);
        let mut found = self.find(merged.clone(), below);
        if caseless::eq(self.key, "resources") {
            let expanded = self.find(merged.map(|merged| self.expanded(merged)), below);
            // A composite's member exists only afterwards, and the instance only before.
            if let (Err(_), Ok(member), Some((instance, _))) =
                (&found, &expanded, below.split_once("::"))
            {
                rows = self.explain(instance).1;
                rows.push(member_row(member));
            }
            found = expanded.or_else(|dead_end| found.or(Err(dead_end)));
        }
        if let Err(dead_end) = &found
            && rows.iter().all(|row| row.offered.is_none())
        {
            let message =
                format!("No layer of the node '{}' has '{}'.", self.handlers.node.name, self.path);
            self.handlers
                .problems
                .add(with_help(Diagnostic::warning("ValueNotFound", message), dead_end.advice()));
        }
        self.to_value(found.ok().map(|found| found.value), &rows)
    }

    /// The merged value of the key, and each layer's part in what lies `below` it.
    fn explain(&self, below: &'a str) -> (Option<Entry>, Vec<Row<'a>>) {
        let merging = Merger::new(self.handlers, &self.repository.rules);
        let merged = merging.look_up(self.key, self.layers, Some(below));
        let row = |(index, layer): (usize, &Layer<'_>)| {
            let offered = self.find(layer.offer(self.key).ok().flatten(), below).ok();
            Row::new(
                &layer.name,
                layer.origin(),
                offered,
                merging.verdicts.of(index),
                &self.repository.root,
            )
        };
        let mut rows: Vec<_> = self.layers.iter().enumerate().map(row).collect();
        if let [only] = &mut rows
            .iter_mut()
            .filter(|row| row.outcome == Outcome::Merged)
            .collect::<Vec<_>>()[..]
        {
            only.outcome = Outcome::Won;
        }
        (merged, rows)
    }

    fn find(&self, entry: Option<Entry>, below: &'a str) -> Result<Located, DeadEnd<'a>> {
        let others: Vec<_> =
            DOCUMENT_KEYS.into_iter().filter(|key| !caseless::eq(key, self.key)).collect();
        let Entry { value, origin, .. } = entry.ok_or_else(|| DeadEnd::among(self.key, &others))?;
        Located { value, origin }.find(below, self.handlers)
    }

    fn expanded(&self, resources: Entry) -> Entry {
        let Handlers { node, problems, .. } = self.handlers;
        let mut document: Map = [resources.clone()].into_iter().collect();
        self.repository.composites.expand(&mut document, &node.name, None, problems);
        document.remove(self.key).unwrap_or(resources)
    }

    fn to_value(&self, value: Option<Value>, rows: &[Row<'_>]) -> Value {
        let root = &self.repository.root;
        // Where an offer lost, the rule that made it lose is the one that decided the value.
        let losers = rows
            .iter()
            .filter(|row| matches!(row.outcome, Outcome::Overridden | Outcome::KnockedOut));
        let decision = losers.chain(rows).find_map(|row| row.decision.as_ref());
        let fields = map! {
            "Node" => self.handlers.node.name.clone(),
            "Path" => self.path,
            "Found" => value.is_some(),
            "ValueText" => value.as_ref().map(inline),
            "Value" => value,
            "Rule" => decision.map(|decision| decision.strategy),
            "RuleSource" => decision.map(|decision| row::rule_source(decision, root)),
            "Layers" => rows.iter().map(|row| row.to_value(root)).collect::<Value>(),
        };
        fields.with_shape(Shape::Class("ValueTrace")).into()
    }
}

fn member_row(member: &Located) -> Row<'static> {
    Row {
        layer: composites::FOLDER.into(),
        outcome: Outcome::Expanded,
        origin: member.origin.clone(),
        offered: Some(member.value.clone()),
        decision: None,
        reason: Some("a member of the composite instance above".into()),
    }
}
