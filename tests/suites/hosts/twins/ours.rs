//! Our side of a trial: Test, Set, and Set again.

use serde_json::json;
use test_servers::TestHost;

use super::table::{Ending, Table, Trial};
use crate::runner::{Run, Runner};
use crate::state::State;

/// A health check that does not pass has drifted.
const FAILURES: &[&str] = &["Drifted", "Error"];

/// Runs every trial, so that one fault does not hide the next.
pub(super) fn faults(host: &TestHost, table: &Table) -> Vec<String> {
    let endings = table.endings();
    let mut runner = Runner::start(host);
    let fault_of = |trial: Trial| {
        let fault = check(host, &mut runner, &trial, &endings[&trial.name]).err()?;
        Some(format!("{}: {fault}", trial.name))
    };
    table.trials().filter_map(fault_of).collect()
}

fn check(
    host: &TestHost,
    runner: &mut Runner,
    trial: &Trial,
    expected: &Ending,
) -> Result<(), String> {
    let resources = json!([trial.resource]).to_string();
    let (test_outcomes, set_outcomes): (&[_], &[_]) =
        match (&expected.error, expected.changes.is_empty()) {
            (Some(_), _) => (FAILURES, FAILURES),
            (None, true) => (&["Unchanged"], &["Unchanged"]),
            (None, false) => (&["Drifted"], &["Changed"]),
        };
    host.run(&trial.start);
    let start = State::of(host);

    expect_outcome("Test", &runner.invoke("Test", &resources), test_outcomes)?;
    expect_untouched("Test", &start, host)?;

    let run = runner.set(&resources);
    expect_outcome("Set", &run, set_outcomes)?;
    if let Some(words) = expected.error.as_ref().filter(|words| !run.error().contains(*words)) {
        return Err(format!("[{words}] is not in [{}]", run.error()));
    }
    let end = State::of(host);
    let changes = end.changes_since(&start);
    if changes != expected.changes {
        return Err(format!("Set changed {changes:#?}\nin place of {:#?}", expected.changes));
    }

    if set_outcomes == ["Changed"] {
        expect_outcome("the second Set", &runner.set(&resources), &["Unchanged"])?;
        expect_untouched("the second Set", &end, host)?;
    }
    Ok(())
}

fn expect_outcome(step: &str, run: &Run, allowed: &[&str]) -> Result<(), String> {
    match &run.records[..] {
        [record] if allowed.contains(&&*record.outcome) => Ok(()),
        [record] => Err(format!("{step} is not {allowed:?}: {record:?}")),
        _ => Err(format!("{step} did not run: {}", run.log)),
    }
}

fn expect_untouched(step: &str, earlier: &State, host: &TestHost) -> Result<(), String> {
    let touched = State::of(host).touched_since(earlier);
    if touched.is_empty() { Ok(()) } else { Err(format!("{step} touched {touched:#?}")) }
}
