//! DscV3 against the stand-in `dsc`.

use pipeline_engines::{Engine, MethodResult};
use pipeline_model::{Number, Result, Secret, map};
use serde_json::{Value as Json, json};

use super::{Run, summary};
use crate::installation::{Installation, recorded_exchanges};

const NOT_V3: &str = "is not a DSC v3 identifier. DSC v3 types are 'namespace/name' (for example 'Microsoft.Windows/Registry'); a compiled configuration targeting the DscV3 engine must use DSC v3 resource types.";

fn run_with(dsc: &Installation) -> Run {
    Run::new(Engine::DscV3, &[dsc.path()])
        .with_environment("PIPELINERUNNER_DSC_FULL_DISCOVERY", "1")
}

fn recorded(name: &str) -> Json {
    let exchanges = recorded_exchanges();
    exchanges.as_array().unwrap().iter().find(|exchange| exchange["name"] == name).unwrap().clone()
}

/// Makes the call of a recorded exchange.
pub(super) fn replay(run: &Run, name: &str) -> Result<MethodResult> {
    let exchange = recorded(name);
    let arguments = exchange["argv"].as_array().unwrap();
    let after = |flag: &str| arguments.iter().skip_while(|word| *word != flag).nth(1)?.as_str();
    let input = after("--input").or(exchange["stdin"].as_str()).unwrap();
    let call = format!("{} {}", after("resource").unwrap(), after("--resource").unwrap());
    run.call(&call, &serde_json::from_str(input).unwrap())
}

fn replay_alone(name: &str) -> (Result<MethodResult>, Run) {
    let dsc = Installation::stand_in(&json!([recorded(name)]));
    let run = run_with(&dsc);
    (replay(&run, name), run)
}

/// The outcome when `dsc` answers `verb` with the fields of `reply`.
fn answered(verb: &str, mut reply: Json) -> Result<MethodResult> {
    reply["argv"] = json!(["resource", verb, "--resource", "Acme.Web/Site", "--input", "{}"]);
    let dsc = Installation::stand_in(&json!([reply]));
    run_with(&dsc).call(&format!("{verb} Acme.Web/Site"), &json!({}))
}

#[test]
fn recorded_results_are_read_and_kept_whole() {
    for (name, verdict, reboot, message) in [
        ("test-input-argument", true, false, None),
        ("get-simple", true, false, None),
        ("test-empty-properties", true, false, None),
        ("test-synthetic-drift", false, false, Some("Differing properties: content, _exist")),
        ("test-drift-without-differing-properties", false, false, None),
        ("set-changes", true, false, Some("Changed properties: content, _exist")),
        ("set-changes-nothing", true, false, None),
        ("set-restart-required", true, true, Some("Changed properties: content, _restartRequired")),
        ("set-restart-required-all-kinds", true, true, None),
        ("set-exist-false-deletes", true, false, Some("Changed properties: content, _exist")),
        ("group-get-array", true, false, None),
        ("group-test-false-although-members-pass", true, false, None),
        ("include-test-array", true, false, None),
        ("adapted-test-drift", false, false, Some("Differing properties: Content")),
        ("adapted-set-loses-reboot", true, false, Some("Changed properties: Content, Ensure")),
        (
            "adapted-test-echoes-plain-credential",
            true,
            false,
            Some("Differing properties: Credential"),
        ),
        ("adapted-test-hides-secure-object", true, false, None),
    ] {
        let raw: Json = serde_json::from_str(recorded(name)["stdout"].as_str().unwrap()).unwrap();
        let expected =
            json!({ "verdict": verdict, "reboot": reboot, "message": message, "raw": raw });
        assert_eq!(summary(&replay_alone(name).0.unwrap()), expected, "{name}");
    }
}

#[test]
fn recorded_failures_quote_the_cause_without_colours() {
    for (name, start) in [
        ("error-schema", "'dsc resource test' failed for [Microsoft.DSC.Debug/Echo] (exit 2): Schema: Additional properties are not allowed ('Output' was unexpected)".to_owned()),
        ("error-resource-exit-code", "'dsc resource get' failed for [Probe/Reflect] (exit 2): PID 1000: cannot open the store Failed".to_owned()),
        ("adapted-error", "'dsc resource test' failed for [ProbeClass/ProbeFile] (exit 2): PID 1000: probe non-terminating".to_owned()),
        ("error-not-found-default-trace-format", format!("Resource type 'PSDscResources/File' {NOT_V3} [Actions/Engine/DscV3] 'dsc resource test' failed for [PSDscResources/File] (exit 7): Resource not found: PSDscResources/File")),
    ] {
        let message = replay_alone(name).0.unwrap_err().to_string();
        assert!(message.starts_with(&format!("[Actions/Engine/DscV3] {start}")), "{message}");
    }
}

#[test]
fn a_warning_on_standard_error_is_shown_and_the_resource_passes() {
    let (result, run) = replay_alone("test-succeeds-with-warning-as-trace-message");
    assert_eq!(result.unwrap().in_desired_state, Some(true));
    assert!(
        run.host.lines("warning")[0].ends_with("The 'runcommandonset' resource is not idempotent")
    );
}

#[test]
fn output_without_a_verdict_never_counts_as_compliant() {
    for (stdout, part) in [
        ("", "gave no verdict. The output was blank."),
        ("{}", "gave no verdict"),
        ("[]", "gave no verdict"),
        (r#"{"inDesiredState":"false"}"#, "gave no verdict"),
        (r#"[{"type":"a/b","result":{}}]"#, "gave no verdict"),
        (
            "{\"inDesiredState\":true}\n{\"inDesiredState\":false}",
            "Could not parse dsc.exe output as JSON for [Acme.Web/Site]: ",
        ),
        ("\x1b[33mWARN\x1b[0m old\n{\"inDesiredState\":true}", "The output began: WARN old"),
        (&"[".repeat(100_000), "recursion limit exceeded"),
    ] {
        let message = answered("test", json!({ "stdout": stdout })).unwrap_err().to_string();
        assert!(message.contains(part) && message.len() < 400, "{message}");
    }
}

#[test]
fn a_set_or_get_may_print_nothing() {
    for verb in ["set", "get"] {
        assert!(answered(verb, json!({})).unwrap().raw.is_null());
    }
}

#[test]
fn one_drifted_member_is_drift_for_all_groups_around_it() {
    let member =
        |name: &str, result: Json| json!({ "name": name, "type": "a/b", "result": result });
    let drifted =
        member("site", json!({ "inDesiredState": false, "differingProperties": ["port"] }));
    let inner = member("web", json!({ "actualState": [drifted], "inDesiredState": false }));
    let document = json!([member("ok", json!({ "inDesiredState": true })), inner]);

    let result = answered("test", json!({ "stdout": document.to_string() })).unwrap();

    assert_eq!(result.in_desired_state, Some(false));
    assert_eq!(result.message.as_deref(), Some("Differing properties: web.site.port"));
}

#[test]
fn only_a_restart_of_the_system_is_a_reboot() {
    let restart = |kind: &str| json!({ "afterState": { "_restartRequired": [{ kind: "x" }] } });
    for (document, reboot) in [
        (json!({ "rebootRequired": true }), true),
        (json!({ "rebootRequired": false }), false),
        (json!({ "metadata": { "Microsoft.DSC": { "rebootRequired": true } } }), true),
        (restart("service"), false),
        (json!({ "afterState": [{ "type": "a/b", "result": restart("system") }] }), true),
    ] {
        let result = answered("set", json!({ "stdout": document.to_string() })).unwrap();
        assert_eq!(result.reboot_required, reboot, "{document}");
    }
}

#[test]
fn plain_input_is_an_argument_and_secret_input_is_not() {
    let dsc = Installation::stand_in(&json!([]));
    let run = run_with(&dsc);
    let version = Number::Decimal("4.20".parse().unwrap());

    run.call_with("Test Acme.Web/Site", &map! { "version" => version }).unwrap_err();
    let login = map! { "login" => Secret::credential("ada", "p\"a$s w\\d") };
    let error = run.call_with("Set Acme.Web/Site", &login).unwrap_err();

    let [plain, secret] = &dsc.calls()[..] else { panic!("{:?}", dsc.calls()) };
    let command =
        |verb, flag, value| json!(["resource", verb, "--resource", "Acme.Web/Site", flag, value]);
    assert_eq!(plain["argv"], command("test", "--input", r#"{"version":4.20}"#));
    assert_eq!(secret["argv"], command("set", "--file", "-"));
    assert_eq!(secret["stdin"], r#"{"login":{"username":"ada","password":"p\"a$s w\\d"}}"#);
    assert_eq!(
        run.host.lines("verbose")[1],
        r#"[Actions/Engine/DscV3] dsc resource set --resource Acme.Web/Site --input {"login":"[REDACTED]"}"#
    );
    assert_eq!(error.code, "DscFailed");
}

#[test]
fn a_secret_is_taken_out_before_a_long_cause_is_cut() {
    let input = json!({ "password": "correct horse" });
    let argv =
        json!(["resource", "get", "--resource", "Acme.Web/Site", "--input", input.to_string()]);
    let dsc = Installation::stand_in(
        &json!([{ "argv": argv, "exitCode": 2, "stderr": "correct horse ".repeat(500) }]),
    );
    let message = run_with(&dsc).call("Get Acme.Web/Site", &input).unwrap_err().to_string();
    let (_, ending) = message.split_once("...[TRUNCATED]").expect(&message);
    assert!(ending.ends_with(" [REDACTED]") && !message.contains("corr"), "{message}");
}

#[test]
fn a_bad_type_starts_no_process() {
    let dsc = Installation::stand_in(&json!([]));
    let error = Run::new(Engine::DscV3, &[dsc.path()]).call("Test My-Module/File", &json!({}));
    let expected = format!("[Actions/Engine/DscV3] Resource type 'My-Module/File' {NOT_V3}");
    assert_eq!(error.unwrap_err().message, expected);
    assert!(dsc.calls().is_empty());
}

#[test]
fn a_missing_dsc_is_named_and_an_undotted_type_is_suspected() {
    let run = Run::new(Engine::DscV3, &[]);
    for (call, is_suspect) in [("Test PSDscResources/File", true), ("Test Acme.Web/Site", false)] {
        let message = run.call(call, &json!({})).unwrap_err().to_string();
        assert!(message.contains("The 'dsc' executable was not found on PATH"), "{message}");
        assert_eq!(message.contains(NOT_V3), is_suspect, "{message}");
    }
}
