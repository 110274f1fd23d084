//! Handing out assignments as the start order says, until none is left to start or to wait for.

use pipeline_ledger::{Conclusion, Next, StartOrder};
use pipeline_model::host::Progress;
use pipeline_model::{Diagnostic, Host, Result};

use super::shared_ledger::SharedLedger;
use crate::file::Assignment;

/// Where assignments run. It passes their events to the ledger, and decides nothing about the run.
pub(super) trait Executor {
    fn start(&mut self, node: usize, assignment: Assignment) -> Result<()>;

    /// Carries on until an assignment is over. An error means that none can go on.
    fn wait(&mut self) -> Result<AssignmentEnd>;

    /// Takes back the assignments from `node` on that have not begun. Each still has its end.
    fn withdraw(&mut self, _node: usize) {}
}

pub(super) struct AssignmentEnd {
    pub node: usize,
    /// Why no further assignment may start.
    pub fatal: Option<Diagnostic>,
}

/// Fails with the fatal error of the earliest node that had one.
pub(super) fn coordinate(
    host: &dyn Host,
    ledger: &SharedLedger,
    start_order: &StartOrder,
    assignments: Vec<Assignment>,
    executor: &mut dyn Executor,
) -> Result<()> {
    let (total, mut done) = (assignments.len(), 0);
    let show = |status: &str, done| {
        host.progress(Progress { level: 0, activity: "Nodes", status, done, total });
    };
    let halt = |reason: &str| {
        host.info(reason);
        ledger.lock().conclude(Conclusion::Failed(reason.into()));
    };
    let (mut assignments, mut fatal) = (assignments.into_iter(), Vec::new());
    loop {
        let next = start_order.next(&ledger.lock());
        match next {
            Next::Start(node) => {
                host.cancellation().check()?;
                let Some(assignment) = assignments.next() else { break };
                announce_batch(host, ledger, start_order, node);
                show(&assignment.file.name, done);
                ledger.lock().hand_out();
                executor.start(node, assignment)?;
            }
            Next::Wait => {
                let end = executor.wait()?;
                ledger.lock().take_back(end.node);
                done += 1;
                if let Some(cause) = end.fatal {
                    let reason = host.for_record(&cause.with_parts());
                    ledger.lock().conclude(Conclusion::Aborted(reason));
                    executor.withdraw(end.node);
                    fatal.push((end.node, cause));
                }
            }
            Next::Halt(batch) => {
                let (failed, count) = (ledger.lock().failed(), start_order.batches.len());
                let reason = format!(
                    "The rollout stopped after batch {} of {count}, with {failed} failed node(s).",
                    batch + 1
                );
                halt(&reason);
            }
            Next::IdleCanary(node) => {
                let name = ledger.lock().node(node).name().clone();
                halt(&format!(
                    "The rollout stopped, because no resource ran on its canary '{name}'."
                ));
            }
            Next::Stop => break,
        }
    }
    show("Done", total);
    fatal.into_iter().min_by_key(|(node, _)| *node).map_or(Ok(()), |(_, cause)| Err(cause))
}

/// Logs the batch that begins with `node`, if one does.
fn announce_batch(host: &dyn Host, ledger: &SharedLedger, start_order: &StartOrder, node: usize) {
    let batches = &start_order.batches;
    let index = batches.partition_point(|batch| batch.end <= node);
    if index < batches.len() && start_order.nodes_of(index).start == node {
        let names: Vec<_> =
            start_order.nodes_of(index).map(|it| ledger.lock().node(it).name().clone()).collect();
        host.info(&format!("Batch {} of {}: {}", index + 1, batches.len(), names.join(", ")));
    }
}
