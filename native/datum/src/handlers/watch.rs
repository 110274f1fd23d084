//! Handlers under a capability policy: whose may run, and whose data each one reads.

use std::cell::RefCell;

use foldhash::HashMap;
use pipeline_model::{Diagnostic, Origin, Result, Value};
use pipeline_policy::HandlerRecord;

use super::members::member_paths;
use crate::applied_policy::AppliedPolicy;
use crate::tree::Item;

/// Watches the handlers of one node.
pub(crate) struct HandlerWatch<'a> {
    applied_policy: &'a AppliedPolicy,
    tree: &'a Item,
    /// Its layer answers for the node's name, and for data that has no place of its own.
    node_file: Origin,
    records: RefCell<HashMap<Origin, HandlerRecord>>,
    passed_over: RefCell<Vec<Diagnostic>>,
}

impl<'a> HandlerWatch<'a> {
    pub(super) fn new(
        applied_policy: &'a AppliedPolicy,
        tree: &'a Item,
        node_file: Origin,
    ) -> Self {
        Self {
            applied_policy,
            tree,
            node_file,
            records: RefCell::default(),
            passed_over: RefCell::default(),
        }
    }

    /// Whether the handler at `origin` is to run. The check passes over one that may not, so that
    /// it can list the node's other violations too.
    pub(super) fn lets_run(&self, origin: Option<&Origin>) -> Result<bool> {
        match self.applied_policy.file_owners.permit_handler(self.place(origin)) {
            Err(refusal) if self.applied_policy.choice.lists_everything => {
                self.passed_over.borrow_mut().push(refusal);
                Ok(false)
            }
            verdict => verdict.map(|()| true),
        }
    }

    /// Notes the files that `code` can read through `$Node` and `$Datum`.
    pub(super) fn note_inputs(&self, code: &str, origin: Option<&Origin>) {
        let mut records = self.records.borrow_mut();
        let mut files = Vec::new();
        if !member_paths(code, "Node").is_empty() {
            files.push(self.node_file.file.clone());
            let of_node = records.iter().filter(|(handler, _)| handler.file == self.node_file.file);
            files.extend(of_node.flat_map(|(_, record)| &record.inputs).cloned());
        }
        for path in member_paths(code, "Datum") {
            files.extend(reached(self.tree, &path).files().into_iter().map(|it| it.path.clone()));
        }
        if !files.is_empty() {
            let known = &mut records.entry(self.place(origin).clone()).or_default().inputs;
            known.append(&mut files);
            self.applied_policy.file_owners.keep_one_of_each_layer(known);
        }
    }

    /// Fails unless all that the handler at `origin` has read may be run as code.
    pub(crate) fn permit_result_as_code(&self, origin: Option<&Origin>) -> Result<()> {
        let (handler, records) = (self.place(origin), self.records.borrow());
        let mut files = records.get(handler).into_iter().flat_map(|record| &record.inputs);
        files.try_for_each(|file| self.applied_policy.file_owners.permit_as_code(file, handler))
    }

    pub(super) fn note_result(&self, result: &Value, origin: Option<&Origin>) {
        if let Some(record) = self.records.borrow_mut().get_mut(self.place(origin)) {
            record.results.push(result.clone());
        }
    }

    pub(crate) fn records(&self) -> HashMap<Origin, HandlerRecord> {
        self.records.take()
    }

    pub(crate) fn passed_over(&self) -> Vec<Diagnostic> {
        self.passed_over.take()
    }

    fn place<'o>(&'o self, origin: Option<&'o Origin>) -> &'o Origin {
        origin.unwrap_or(&self.node_file)
    }
}

/// The file or folder that holds all that `path` can lead to.
fn reached<'a>(item: &'a Item, path: &[&str]) -> &'a Item {
    let step = path.split_first().and_then(|(name, rest)| Some((item.child(name).ok()??, rest)));
    step.map_or(item, |(child, rest)| reached(child, rest))
}
