//! Resources that hang or flood, under both engines that start processes.

use std::thread;
use std::time::Duration;

use pipeline_engines::Engine;
use pipeline_model::Host;
use serde_json::{Value as Json, json};

use super::Run;
use crate::installation::{Installation, holder_has_ended};

/// For each engine, a run in which a Get of `Probe/Act` with `script` acts it out.
fn runs_acting(script: &Json) -> [(Run, Installation); 2] {
    let argv = json!(["resource", "get", "--resource", "Probe/Act", "--input", script.to_string()]);
    let dsc = Installation::stand_in(&json!([{ "argv": argv, "act": script }]));
    [(Engine::DscV3, dsc), (Engine::Direct, Installation::probes())]
        .map(|(engine, programs)| (Run::new(engine, &[programs.path()]), programs))
}

#[test]
fn a_timeout_ends_the_whole_process_tree() {
    let folder = tempfile::tempdir().unwrap();
    let lock = folder.path().join("lock");
    let script = json!({ "childHolds": lock });
    for (mut run, _programs) in runs_acting(&script) {
        run.timeout = Some(Duration::from_secs(3));

        let error = run.call("Get Probe/Act", &script).unwrap_err();

        assert_eq!(error.code, "ProcessTimedOut");
        assert!(error.message.contains("Get failed for [Probe/Act]"), "{error}");
        assert!(
            error.message.ends_with("did not finish within 3 seconds and was ended."),
            "{error}"
        );
        assert!(holder_has_ended(&lock));
        std::fs::remove_file(&lock).unwrap();
    }
}

#[test]
fn cancellation_ends_the_whole_process_tree() {
    let folder = tempfile::tempdir().unwrap();
    let lock = folder.path().join("lock");
    let script = json!({ "childHolds": lock });
    for (run, _programs) in runs_acting(&script) {
        let (cancellation, started) = (run.host.cancellation().clone(), lock.clone());
        thread::spawn(move || {
            while !started.exists() {
                thread::sleep(Duration::from_millis(10));
            }
            cancellation.cancel();
        });

        assert!(run.call("Get Probe/Act", &script).unwrap_err().is_cancellation());

        assert!(holder_has_ended(&lock));
        std::fs::remove_file(&lock).unwrap();
    }
}

#[test]
fn large_output_on_both_pipes_is_read_up_to_a_limit() {
    for (mebibytes, code) in [(2, None), (70, Some("ProcessOutputTooLarge"))] {
        let script = json!({ "blankMiB": mebibytes });
        for (run, _programs) in runs_acting(&script) {
            assert_eq!(run.call("Get Probe/Act", &script).err().map(|error| error.code), code);
        }
    }
}
