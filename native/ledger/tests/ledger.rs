//! The ledger and the start order, with no run behind them.

use std::num::NonZeroUsize;
use std::time::{Duration, SystemTime};

use pipeline_ledger::{
    Conclusion, Ending, Event, FileStatus, Heading, Ledger, Mode, Next, NodeLedger, Outcome,
    ResourceResult, Revision, RunStatus, RunSummary, StartOrder,
};

fn ledger_of(names: &[&str]) -> Ledger {
    let mut ledger = Ledger::new(Heading::default());
    ledger.list(names.iter().map(|&name| NodeLedger::not_run(name.into(), "".into(), Mode::Set)));
    ledger
}

fn record(name: &str, outcome: Outcome) -> ResourceResult {
    ResourceResult { outcome, ..ResourceResult::new("M/R".into(), name.into(), "Local".into()) }
}

/// A node that sets `a`, and then finds `b` as `last`.
fn events(last: Outcome) -> Vec<Event> {
    let status = FileStatus::Completed;
    vec![
        Event::Started {
            at: SystemTime::now(),
            revision: Revision::default(),
            engine: "Direct".into(),
            policy_bypassed: false,
        },
        Event::Planned(vec!["M/R/a".into(), "M/R/b".into()]),
        Event::AboutToSet(record("a", Outcome::Error)),
        Event::Finished(record("a", Outcome::Changed)),
        Event::Finished(record("b", last)),
        Event::Ended(Ending { status, error_message: None, duration: Duration::ZERO, rsop: None }),
    ]
}

fn finished(events: impl IntoIterator<Item = Event>) -> RunSummary {
    let mut ledger = ledger_of(&["web"]);
    events.into_iter().for_each(|event| ledger.apply(0, event));
    ledger.conclude(Conclusion::Finished);
    ledger.into_summary()
}

#[test]
fn a_run_is_green_only_with_all_of_its_events() {
    let all = events(Outcome::Unchanged);
    assert_eq!(finished(all.clone()).status(), RunStatus::Completed);
    for count in 0..all.len() {
        assert_eq!(finished(all[..count].to_vec()).status(), RunStatus::Aborted, "{count}");
    }
    for lost in [0, 1, 3, 4] {
        let mut events = all.clone();
        events.remove(lost);
        assert_eq!(finished(events).status(), RunStatus::Aborted, "without {lost}");
    }
}

#[test]
fn a_run_that_was_never_concluded_is_aborted() {
    assert_eq!(ledger_of(&[]).into_summary().status(), RunStatus::Aborted);
    assert_eq!(finished([]).not_run, ["web".into()]);
}

#[test]
fn a_set_without_a_finish_is_interrupted() {
    let summary = finished(events(Outcome::Unchanged).into_iter().take(3));
    let [file] = summary.files.as_slice() else { panic!("{summary:?}") };
    let outcomes: Vec<_> = file.results.iter().map(|it| (it.identity(), it.outcome)).collect();
    assert_eq!(outcomes, [("M/R/a".to_owned(), Outcome::Interrupted)]);
    assert_eq!(file.not_run, ["M/R/b".into()]);
}

#[test]
fn the_exit_code_tells_errors_from_drift_and_changes() {
    let code = |events| finished(events).totals().exit_code().number();
    let with_no_change = |last| {
        let mut events = events(last);
        events[3] = Event::Finished(record("a", Outcome::Unchanged));
        events
    };
    let codes: Vec<_> = Outcome::ALL.iter().map(|&last| code(with_no_change(last))).collect();
    assert_eq!(codes, [1, 1, 1, 2, 2, 0, 0]);
    assert_eq!(code(events(Outcome::Error)), 1);
}

#[test]
fn the_worst_conclusion_stands() {
    let mut ledger = ledger_of(&[]);
    ledger.conclude(Conclusion::Failed("first".into()));
    ledger.conclude(Conclusion::Aborted("second".into()));
    ledger.conclude(Conclusion::Aborted("third".into()));
    ledger.conclude(Conclusion::Finished);
    assert_eq!(ledger.into_summary().conclusion, Conclusion::Aborted("second".into()));
}

#[test]
fn nodes_start_in_order_within_the_limit_until_the_run_is_concluded() {
    let start_order =
        StartOrder { throttle_limit: NonZeroUsize::new(2).unwrap(), batches: Vec::new() };
    let mut ledger = ledger_of(&["a", "b", "c", "d"]);
    for node in 0..2 {
        assert_eq!(start_order.next(&ledger), Next::Start(node));
        ledger.hand_out();
    }
    assert_eq!(start_order.next(&ledger), Next::Wait);
    ledger.take_back(1);
    assert_eq!(start_order.next(&ledger), Next::Start(2));
    ledger.conclude(Conclusion::Aborted("a cycle".into()));
    assert_eq!(start_order.next(&ledger), Next::Wait);
    ledger.take_back(0);
    assert_eq!(start_order.next(&ledger), Next::Stop);
}

#[test]
fn a_failed_report_fails_a_node_that_came_to_its_end_and_hides_no_abort() {
    let failures = ["No room.", "No network."].map(|it| Event::ReportFailed(it.into()));
    let file =
        |events: Vec<Event>| finished(events.into_iter().chain(failures.clone())).files.remove(0);

    let whole = file(events(Outcome::Unchanged));
    assert_eq!(whole.status, FileStatus::ReportFailed);
    assert_eq!(whole.error_message.as_deref(), Some("No room."));
    assert_eq!(file(events(Outcome::Unchanged)[..3].into()).status, FileStatus::AbortedByException);
}

#[test]
fn a_run_does_not_hold_the_state_that_its_nodes_captured() {
    let captured = ResourceResult { state: Some("large".into()), ..record("a", Outcome::Changed) };
    let mut all = events(Outcome::Unchanged);
    all[3] = Event::Finished(captured.clone());
    assert_eq!(finished(all.clone()).files[0].results[0].state, None);
    all.push(Event::Redacted(vec![captured]));
    assert_eq!(finished(all).files[0].results[0].state, None);
}
