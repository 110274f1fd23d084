//! The account of all the nodes of a run.

use std::sync::Arc;

use pipeline_model::Text;

use crate::event::Event;
use crate::node::NodeLedger;
use crate::run_summary::{Conclusion, Heading, RunSummary};

const UNFINISHED: &str = "The run did not come to its end.";

/// A node is known by its place in the order in which nodes are handed out.
#[derive(Clone, Debug)]
pub struct Ledger {
    pub heading: Heading,
    /// The run that this one retries, whose other nodes stay in the summary.
    pub earlier: Option<Arc<RunSummary>>,
    nodes: Vec<NodeLedger>,
    handed_out: usize,
    running: usize,
    failed: usize,
    conclusion: Option<Conclusion>,
}

impl Ledger {
    pub fn new(heading: Heading) -> Self {
        Self {
            heading,
            earlier: None,
            nodes: Vec::new(),
            handed_out: 0,
            running: 0,
            failed: 0,
            conclusion: None,
        }
    }

    /// Lists the selected nodes, before any is handed out.
    pub fn list(&mut self, nodes: impl IntoIterator<Item = NodeLedger>) {
        self.nodes = nodes.into_iter().collect();
    }

    /// Notes that the next node is with an executor.
    pub fn hand_out(&mut self) {
        self.handed_out += 1;
        self.running += 1;
    }

    pub fn apply(&mut self, node: usize, mut event: Event) {
        match &mut event {
            Event::Finished(record) => record.state = None,
            Event::Redacted(records) => records.iter_mut().for_each(|record| record.state = None),
            _ => {}
        }
        self.nodes[node].apply(event);
    }

    /// Notes that its executor has no more to say of `node`.
    pub fn take_back(&mut self, node: usize) {
        self.running -= 1;
        self.failed += usize::from(self.nodes[node].has_failed());
    }

    /// Ends the run. Of two conclusions the worse stands, and of two equally bad the first.
    pub fn conclude(&mut self, conclusion: Conclusion) {
        self.conclusion.get_or_insert(Conclusion::Finished).worsen(conclusion);
    }

    pub fn node(&self, node: usize) -> &NodeLedger {
        &self.nodes[node]
    }

    pub fn selected(&self) -> usize {
        self.nodes.len()
    }

    pub fn handed_out(&self) -> usize {
        self.handed_out
    }

    pub fn running(&self) -> usize {
        self.running
    }

    /// How many of the nodes that were taken back have failed.
    pub fn failed(&self) -> usize {
        self.failed
    }

    /// Whether a node of this run has asked for a restart of the runner's own machine.
    pub fn wants_restart(&self) -> bool {
        self.nodes.iter().any(NodeLedger::wants_restart)
    }

    pub fn is_concluded(&self) -> bool {
        self.conclusion.is_some()
    }

    /// The run's result if nothing more were to happen.
    pub fn into_summary(self) -> RunSummary {
        let unstarted = self.nodes.iter().filter(|node| !node.has_started());
        let mut summary = RunSummary {
            heading: self.heading,
            not_run: unstarted.map(NodeLedger::name).map(Text::clone).collect(),
            files: self.nodes.into_iter().filter_map(NodeLedger::into_result).collect(),
            conclusion: self.conclusion.unwrap_or_else(|| Conclusion::Aborted(UNFINISHED.into())),
        };
        if let Some(earlier) = &self.earlier {
            summary.carry_over(earlier);
        }
        summary
    }
}
