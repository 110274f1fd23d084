//! Direct, and DscV3 with narrowed discovery, against the real `dsc` left to itself.

use std::path::Path;

use pipeline_engines::Engine;
use pipeline_test_support::optional_program;
use serde_json::{Value as Json, json};

use super::{Run, cases, summary};
use crate::installation::Installation;

/// The plain `dsc` first, and then those that must agree with it.
fn contenders(dsc: &Path, probes: &Installation) -> [Run; 3] {
    let path = [dsc.parent().unwrap(), probes.path(), Path::new("/usr/bin"), Path::new("/bin")];
    let plain =
        Run::new(Engine::DscV3, &path).with_environment("PIPELINERUNNER_DSC_FULL_DISCOVERY", "1");
    [plain, Run::new(Engine::DscV3, &path), Run::new(Engine::Direct, &path)]
}

/// Failures are worded differently, so it is enough that both fail.
fn outcome(run: &Run, call: &str, properties: &Json) -> Json {
    run.call(call, properties).map_or_else(|_| json!("failed"), |result| summary(&result))
}

#[test]
fn the_probe_resources_behave_as_under_dsc() {
    let Some(dsc) = optional_program("dsc") else { return };
    let probes = Installation::probes();
    let [plain, others @ ..] = contenders(&dsc, &probes);
    let steps = cases("commands.yml", &plain.scratch.path().join("motd"));
    let steps = steps.as_array().unwrap();
    let play = |run: &Run| -> Vec<Json> {
        steps
            .iter()
            .map(|step| outcome(run, step["call"].as_str().unwrap(), &step["with"]))
            .collect()
    };

    let expected = play(&plain);

    for run in &others {
        for ((step, expected), found) in steps.iter().zip(&expected).zip(play(run)) {
            assert_eq!(&found, expected, "{:?}: {step}", run.engine);
        }
    }
}

#[test]
fn the_bundled_resources_behave_as_under_dsc() {
    let Some(dsc) = optional_program("dsc") else { return };
    let probes = Installation::probes();
    let [plain, others @ ..] = contenders(&dsc, &probes);
    let mut successes = 0;
    for (type_name, inputs) in cases("bundled.yml", Path::new("")).as_object().unwrap() {
        for input in inputs.as_array().unwrap() {
            for call in ["Test", "Set", "Get"].map(|method| format!("{method} {type_name}")) {
                let expected = outcome(&plain, &call, input);
                successes += usize::from(expected.is_object());
                for run in &others {
                    assert_eq!(
                        outcome(run, &call, input),
                        expected,
                        "{:?}: {call} {input}",
                        run.engine
                    );
                }
            }
        }
    }
    println!("{successes} calls succeeded under dsc");
    assert!(successes >= 9, "not even Echo works");
}

#[test]
fn a_real_group_gets_the_verdict_of_its_members() {
    let Some(dsc) = optional_program("dsc") else { return };
    let probes = Installation::probes();
    let [.., direct] = contenders(&dsc, &probes);
    let file = json!({ "path": direct.scratch.path().join("motd"), "content": "reboot" });
    let group = json!({
        "$schema": "https://aka.ms/dsc/schemas/v3/bundled/config/document.json",
        "resources": [{ "name": "motd", "type": "Probe/File", "properties": file }],
    });

    let [before, set, after] = ["Test", "Set", "Test"]
        .map(|method| direct.call(&format!("{method} Microsoft.DSC/Group"), &group).unwrap());

    assert_eq!(before.message.as_deref(), Some("Differing properties: motd.content, motd._exist"));
    assert_eq!([before.in_desired_state, after.in_desired_state], [Some(false), Some(true)]);
    assert!(set.reboot_required);
}
