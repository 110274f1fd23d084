//! A small run, made to fail, to be cancelled and to be killed at every call that it makes and every
//! message of its workers. Whatever happens, its views must agree, and green must have been earned.

mod estate;
mod faulty_host;
mod threads;
mod two_runs;
mod world;

use std::collections::BTreeSet;
use std::sync::Arc;

use estate::{Estate, NODES};
use faulty_host::FaultyHost;
use pipeline_model::host::{Contents, ExitCode};
use pipeline_model::{Arguments, Handle, Value, map};
use serde_json::Value as Json;
use threads::Threads;
use world::{Fault, World};

/// What a run left behind.
struct Aftermath {
    world: Arc<World>,
    /// The status of the summary that the caller got.
    returned: Option<String>,
    exit_code: Option<ExitCode>,
}

fn run(seed: u64, throttle_limit: i32, fault: Option<(usize, Fault)>) -> Aftermath {
    let world = Arc::new(World::new(Estate::new(seed), fault));
    let host = FaultyHost::of_caller(world.clone());
    let arguments = Arguments(map! {
        "ConfigurationDirectory" => world.estate.documents().display().to_string(),
        "ReportPath" => world.estate.reports().display().to_string(),
        "Mode" => "Set",
        "ThrottleLimit" => throttle_limit,
        "DetailedExitCode" => true,
        "ConnectAction" => Handle::new(Contents::ScriptBlock("connect".into())),
        "EngineAction" => Handle::new(Contents::ScriptBlock("engine".into())),
        "ReportAction" => Handle::new(Contents::ScriptBlock("report".into())),
    });
    let workers = Threads { world: world.clone(), caller: &host };
    let outcome = pipeline_commands::run_command(
        &host,
        &workers,
        "".as_ref(),
        "Invoke-DscRunner",
        &arguments,
    );

    let summary = host.fake.output.take().pop();
    assert_eq!(summary.is_some(), outcome.is_ok());
    let status = |summary: Value| Some(summary.as_map()?.get("Status")?.as_str()?.to_owned());
    Aftermath { returned: summary.and_then(status), exit_code: host.fake.exit_code.get(), world }
}

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().unwrap().iter()
}

fn text(value: &Json) -> &str {
    value.as_str().unwrap()
}

fn is_green(report: &Json) -> bool {
    matches!(text(&report["Status"]), "Completed" | "PartialSuccess")
}

impl Aftermath {
    fn assert_sound(&self) {
        if let Some(left_by_a_kill) = &*self.world.report_at_the_kill.lock().unwrap() {
            self.assert_green_was_earned(left_by_a_kill);
        }
        let Some(report) = self.world.estate.report("report.json") else {
            // It could not even learn where its reports belong.
            assert_eq!((&self.returned, self.exit_code), (&None, Some(ExitCode::Failure)));
            return assert!(self.world.calls.lock().unwrap().is_empty());
        };
        self.assert_views_agree(&report);
        Self::assert_every_node_is_accounted_for(&report);
        self.assert_every_set_is_on_record(&report);
        self.assert_green_was_earned(&report);
    }

    fn assert_views_agree(&self, report: &Json) {
        assert_eq!(self.returned.as_deref().unwrap_or("Aborted"), report["Status"]);
        let expected = match (is_green(report), report["ChangeCount"].as_u64().unwrap()) {
            (false, _) => ExitCode::Failure,
            (true, 0) => ExitCode::Clean,
            (true, _) => ExitCode::Changes,
        };
        assert_eq!(self.exit_code, Some(expected));
        for node in items(&report["Configurations"]) {
            let own = self.world.estate.report(&format!("{}.report.json", text(&node["NodeName"])));
            for field in ["Status", "PassCount", "FailCount", "SkipCount"] {
                assert_eq!(own.as_ref().unwrap()[field], node[field], "{field}");
            }
        }
    }

    fn assert_every_node_is_accounted_for(report: &Json) {
        let ran = items(&report["Configurations"]).map(|node| text(&node["NodeName"]));
        let mut listed: Vec<_> = ran.chain(items(&report["NotRun"]).map(text)).collect();
        listed.sort_unstable();
        let ended_before_selecting = listed.is_empty() && report["Status"] == "Aborted";
        assert!(listed == NODES || ended_before_selecting, "{listed:?}");
    }

    fn assert_every_set_is_on_record(&self, report: &Json) {
        let calls = self.world.calls.lock().unwrap();
        let sets: Vec<_> = calls.iter().filter_map(|call| call.strip_prefix("Set ")).collect();
        assert_eq!(sets.iter().collect::<BTreeSet<_>>().len(), sets.len(), "a Set was repeated");
        for set in sets {
            let record = records(report).find(|record| record["InstanceName"] == set);
            let record = record.unwrap_or_else(|| panic!("the Set of {set} is on no record"));
            assert!(["Changed", "Interrupted", "Error"].contains(&text(&record["Outcome"])));
        }
    }

    fn assert_green_was_earned(&self, report: &Json) {
        if is_green(report) {
            let answered = self.world.answered.lock().unwrap();
            for call in Estate::calls_that_prove_it() {
                assert!(answered.contains(&call), "green without {call}");
            }
            assert_eq!(records(report).count(), Estate::RESOURCES);
        }
    }
}

fn records(report: &Json) -> impl Iterator<Item = &Json> {
    items(&report["Configurations"]).flat_map(|node| items(&node["Results"]))
}

fn inject_everywhere(seed: u64, throttle_limit: i32, fault: Fault) {
    let clean = run(seed, throttle_limit, None);
    clean.assert_sound();
    assert_eq!(clean.exit_code, Some(ExitCode::Changes));

    let mut red = 0;
    for step in 0..clean.world.steps() {
        // Shown only when the test fails, where the last line names the case.
        println!("seed {seed}, limit {throttle_limit}, {fault:?} at step {step}");
        let aftermath = run(seed, throttle_limit, Some((step, fault)));
        aftermath.assert_sound();
        let at_the_kill = aftermath.world.report_at_the_kill.lock().unwrap();
        let left_red = at_the_kill.as_ref().is_some_and(|report| !is_green(report));
        red += usize::from(left_red || aftermath.exit_code == Some(ExitCode::Failure));
    }
    assert!(red > Estate::RESOURCES, "the faults were hardly felt");
}

#[test]
#[ignore = "slow: repeats a run for each of its calls"]
fn a_serial_run() {
    for seed in 1..=2 {
        for fault in [Fault::Fail, Fault::Cancel, Fault::Kill] {
            inject_everywhere(seed, 1, fault);
        }
    }
}

#[test]
#[ignore = "slow: repeats a run for each of its calls"]
fn a_parallel_run_whose_calls_fail() {
    inject_everywhere(3, 2, Fault::Fail);
}

#[test]
#[ignore = "slow: repeats a run for each of its calls"]
fn a_parallel_run_that_is_cancelled() {
    inject_everywhere(4, 2, Fault::Cancel);
}

#[test]
#[ignore = "slow: repeats a run for each of its calls"]
fn a_parallel_run_that_is_killed() {
    inject_everywhere(5, 2, Fault::Kill);
}
