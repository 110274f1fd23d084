//! Command resources under Direct, with no `dsc` anywhere.

use std::fs;

use pipeline_engines::Engine;
use pipeline_model::{Secret, map};
use serde_json::json;

use super::{Run, cases, summary};
use crate::installation::Installation;

#[test]
fn each_step_gives_what_its_case_expects() {
    let probes = Installation::probes();
    let run = Run::new(Engine::Direct, &[probes.path()]);
    for step in cases("commands.yml", &run.scratch.path().join("motd")).as_array().unwrap() {
        match (run.call(step["call"].as_str().unwrap(), &step["with"]), step["error"].as_str()) {
            (Err(error), Some(part)) => assert!(error.message.contains(part), "{step}\n{error}"),
            (Ok(result), None) => {
                for (field, found) in summary(&result).as_object().unwrap() {
                    assert_eq!(found, step.get(field).unwrap_or(found), "{step}");
                }
            }
            (outcome, _) => panic!("{step}\n{outcome:?}"),
        }
    }
}

#[test]
fn a_schema_is_fetched_once_in_a_run() {
    let probes = Installation::probes();
    let run = Run::new(Engine::Direct, &[probes.path()]);
    for call in ["Test Probe/Arguments", "Get Probe/Arguments", "Get probe/arguments"] {
        run.call(call, &json!({})).unwrap();
    }
    assert_eq!(fs::read_to_string(probes.path().join("schema-calls")).unwrap(), "called\n");
}

#[test]
fn a_password_reaches_the_resource_unchanged_and_no_log() {
    const PASSWORD: &str = r#"a"b'c$d\e f"#;
    let probes = Installation::probes();
    let run = Run::new(Engine::Direct, &[probes.path()]);
    let login = map! { "login" => Secret::credential("ada", PASSWORD) };

    let raw = json!(run.call_with("Get Probe/Stdin", &login).unwrap().raw);

    let expected = json!({ "login": { "username": "ada", "password": PASSWORD } });
    assert_eq!(raw["actualState"]["stdin"], expected.to_string());
    assert_eq!(
        *run.host.log.borrow(),
        [r#"verbose: Get [Probe/Stdin] with {"login":"[REDACTED]"}"#]
    );
}

#[test]
fn a_schema_error_does_not_quote_a_secret() {
    let probes = Installation::probes();
    let run = Run::new(Engine::Direct, &[probes.path()]);
    let error =
        run.call_with("Test Probe/File", &map! { "path" => Secret::credential("ada", "hunter2") });
    assert!(error.unwrap_err().message.contains(r#""password":"[REDACTED]""#));
}

#[test]
fn a_warning_is_shown_and_progress_is_not() {
    let probes = Installation::probes();
    let run = Run::new(Engine::Direct, &[probes.path()]);
    run.call("Get Probe/Act", &json!({ "stderr": "{\"info\":\"busy\"}\n{\"warn\":\"old\"}" }))
        .unwrap();
    assert_eq!(run.host.lines("warning"), ["Probe/Act: old"]);
}

#[test]
fn an_operation_that_needs_elevation_does_not_start_without_it() {
    let probes = Installation::probes();
    let error = Run::new(Engine::Direct, &[probes.path()]).call("Get Probe/Elevated", &json!({}));
    assert_eq!(error.unwrap_err().code, "WrongSecurityContext");
}

#[test]
fn the_current_state_is_what_get_would_return_and_comes_only_on_request() {
    let probes = Installation::probes();
    let mut run = Run::new(Engine::Direct, &[probes.path()]);
    let file = json!({ "path": run.scratch.path().join("motd"), "content": "a" });
    let drift = run.call("Test Probe/File", &file).unwrap();
    assert_eq!(drift.current_state, None);
    assert_eq!(drift.differing.unwrap(), ["content".into(), "_exist".into()]);
    assert_eq!(json!(drift.actual)["_exist"], false);

    run.wants_current_state = true;
    for call in ["Test Probe/File", "Set Probe/File"] {
        let state = run.call(call, &file).unwrap().current_state;
        assert_eq!(state, Some(run.call("Get Probe/File", &file).unwrap().raw));
    }
}

#[test]
fn the_schema_has_a_say_only_where_the_resource_has_no_test() {
    let probes = Installation::probes();
    let state = json!({ "executable": "probe", "args": ["print", "{}"], "return": "state" });
    let properties = json!({ "action": { "writeOnly": true }, "port": { "default": 80 } });
    for (name, test) in [("Plain", json!(null)), ("Tested", state)] {
        let manifest = json!({
            "$schema": "https://aka.ms/dsc/schemas/v3/bundled/resource/manifest.json",
            "type": format!("Acme/{name}"),
            "version": "1.0.0",
            "get": { "executable": "probe", "args": ["print", "{}"] },
            "test": test,
            "schema": { "embedded": { "properties": properties } },
        });
        fs::write(probes.path().join(format!("{name}.dsc.resource.json")), manifest.to_string())
            .unwrap();
    }
    let run = Run::new(Engine::Direct, &[probes.path()]);
    let differing = |call, port: u16| {
        let result = run.call(call, &json!({ "action": "reload", "port": port })).unwrap();
        result.differing.unwrap_or_default().join(",")
    };

    assert_eq!(differing("Test Acme/Plain", 80), "");
    assert_eq!(differing("Test Acme/Plain", 443), "port");
    assert_eq!(differing("Test Acme/Tested", 80), "action,port");
}
