//! The JSON Schemas that editors use.

use std::fs;
use std::path::Path;

use jsonschema::{Resource, Validator};
use pipeline_test_support::repository;
use serde_json::Value;

use crate::files_below;

fn schema(name: &str) -> Value {
    let path = repository().join(format!("module/Schemas/{name}.schema.json"));
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn validator(name: &str) -> Validator {
    let layer = Resource::from_contents(schema("layer"));
    let options = jsonschema::options().with_resource("json-schema:///layer.schema.json", layer);
    options.build(&schema(name)).unwrap()
}

fn problems(validator: &Validator, yaml: &str) -> Vec<String> {
    let document: Value = serde_yaml::from_str(yaml).unwrap();
    validator.iter_errors(&document).map(|it| format!("{}: {it}", it.instance_path())).collect()
}

/// Puts each fragment in the place of `@` in `frame`.
fn check(name: &str, frame: &str, accepted: &[&str], refused: &[&str]) {
    let validator = validator(name);
    let problems = |fragment| problems(&validator, &frame.replace('@', fragment));
    for fragment in accepted {
        assert_eq!(problems(fragment), [""; 0], "{fragment}");
    }
    for fragment in refused {
        assert!(!problems(fragment).is_empty(), "{name} accepts {fragment}");
    }
}

#[test]
fn each_example_file_names_its_schema_and_meets_it() {
    let estate = repository().join("examples/estate");
    for relative in files_below(&estate).into_iter().filter(|it| !it.starts_with("files")) {
        let name = match &relative {
            path if path == Path::new("Datum.yml") => "datum",
            path if path == Path::new("Policy.yml") => "policy",
            path if path.starts_with("Composites") => "composite",
            _ => "layer",
        };
        let text = fs::read_to_string(estate.join(&relative)).unwrap();
        let up = "../".repeat(relative.iter().count() + 1);
        let comment =
            format!("# yaml-language-server: $schema={up}module/Schemas/{name}.schema.json");
        assert_eq!(text.lines().next(), Some(&*comment), "{}", relative.display());
        assert_eq!(problems(&validator(name), &text), [""; 0], "{}", relative.display());
    }
}

#[test]
fn every_key_has_a_description_for_the_editor_to_show() {
    fn visit(schema: &Value) {
        for (key, child) in schema.as_object().into_iter().flatten() {
            if key == "properties" {
                for (name, property) in child.as_object().unwrap() {
                    assert!(property["description"].is_string(), "{name} has no description");
                    visit(property);
                }
            } else {
                visit(child);
            }
        }
        schema.as_array().into_iter().flatten().for_each(visit);
    }
    for name in ["layer", "composite", "datum"] {
        visit(&schema(name));
    }
}

#[test]
fn a_layer() {
    let accepted = ["", "Role: Web", "resources: '[x={ @() }=]'", "parameters: { --Old: }"];
    let refused = [
        "resource: []",
        "resources: { name: A }",
        "variables: [A]",
        "parameters: { Port: 80 }",
        "parameters: { Port: { default: 80 } }",
        "PipelineRunnerSettings: { Engine: Direct }",
    ];
    check("layer", "@", &accepted, &refused);
}

#[test]
fn a_built_in_resource() {
    let accepted = [
        "File, properties: { Mode: 0644, Ensure: $Wanted, Force: '<params=Force>' }",
        "Package, properties: { Name: [curl, rsync], Version: 1.2 }",
        "Command, properties: { Environment: { PORT: 80 } }",
    ];
    let refused = [
        "File, properties: { Ensure: file }",
        "File, properties: { Content: [a] }",
        "Http, properties: { Status: ok }",
    ];
    check("layer", "resources: [{ name: A, type: Builtin/@ }]", &accepted, &refused);
}

#[test]
fn a_resource() {
    let accepted = [
        "name: --Legacy",
        "name: A, retries: 3, retryDelaySeconds: 0, refreshOnly: true",
        "name: A, type: Microsoft.DSC.Debug/Echo, timeoutSeconds: 30, preCondition: false",
        "name: A, dependsOn: [M/R/B, Composite/Share/Hr], notify: '[x={ $Node.Service }=]'",
        "name: A, target: { action: SSH, computerName: web01, port: 22 }",
        "name: A, resourceCredential: { action: Vault, Role: web, propertyName: Login }",
        "name: A, type: Composite/Share, overrides: { Dir: { properties: { Path: x } } }",
    ];
    let refused = [
        "type: M/R",
        "name: A, type: Folder",
        "name: A, dependOn: M/R/B",
        "name: A, precondtion: $true",
        "name: A, dependsOn: B",
        "name: A, notify: ['[Service]Web']",
        "name: A, properties: [Path]",
        "name: A, target: web01",
        "name: A, target: { port: 70000 }",
        "name: A, timeoutSeconds: 30s",
        "name: A, overrides: { Dir: { type: M/R } }",
    ];
    check("layer", "resources: [{ @ }]", &accepted, &refused);
}

#[test]
fn a_composite() {
    let accepted = ["parameters: { A: , B: 1, C: { defaultValue: [1] } }"];
    let refused = ["parameters: [A]", "parameters: { A: [1] }", "variables: {}"];
    check("composite", "resources: [{ name: A, type: M/R }]\n@", &accepted, &refused);
    let accepted = ["{ name: A, type: M/R, target: <composite=Where> }"];
    check("composite", "resources: [@]", &accepted, &["", "{ name: A }"]);
}

#[test]
fn the_settings() {
    let frame = "ResolutionPrecedence: [Common]
PipelineRunnerSettings: { ConfigurationVersion: 0.5, PipelineRunnerVersion: '1.0', @ }";
    let accepted = [
        "Engine: Ansible, Target: SSH, DSCResourceVersion: 3, ForOurOwnRule: [1]",
        "AllowExecutionScripts: true, RestrictPropertyExpressions: 'false', Reboot: Ignore",
        "VerifySet: true, GetPolicy: WhenNeeded, OnDependencyFailure: Skip, TimeoutSeconds: 60, RebootTimeoutSeconds: 600",
        "Report: { State: Drift, OnError: Fail, Reporters: [Summary, Chat], Chat: { Room: ops } }",
        "Report: { Webhook: { Uri: 'https://example.test/in', Credential: { action: Environment } } }",
    ];
    let refused = [
        "Engine: ../Mine",
        "DSCResourceVersion: '4.0'",
        "AllowExecutionScripts: always",
        "RestrictPropertyExpressions: strict",
        "Reboot: Always",
        "GetPolicy: Never",
        "OnDependencyFailure: Stop",
        "TimeoutSeconds: -1",
        "RebootTimeoutSeconds: 15m",
        "Report: Html",
        "Report: { Reporter: [Html] }",
        "Report: { State: All }",
        "Report: { Webhook: { Uri: 'http://example.test/in' } }",
        "Report: { Webhook: { Uri: 'https://example.test/in', MaxAttempts: 11 } }",
    ];
    check("datum", frame, &accepted, &refused);
    let frame =
        "ResolutionPrecedence: [Common]\nPipelineRunnerSettings: { PipelineRunnerVersion: 1.0, @ }";
    check("datum", frame, &["ConfigurationVersion: 0.5.3"], &["", "ConfigurationVersion: '1.0'"]);
}

#[test]
fn the_hierarchy() {
    let settings =
        "PipelineRunnerSettings: { ConfigurationVersion: 0.5, PipelineRunnerVersion: 1.0 }";
    let refused = ["", "ResolutionPrecedence: []", "ResolutionPrecedence: [Roles/Web.yml]"];
    check("datum", &format!("{settings}\n@"), &["ResolutionPrecedence: [Roles/Web]"], &refused);

    let accepted = [
        "lookup_options: { ^variables/.*: deep, resources: { merge_hash_array: Sum } }",
        "DatumStructure: [{ StoreName: A, StoreProvider: 'Datum::File', StoreOptions: { Path: a } }]",
    ];
    let refused = [
        "lookup_option: {}",
        "default_lookup_options: Deepest",
        "lookup_options: { resources: { merge_hash_array: Unique } }",
        "lookup_options: { resources: { tuple_keys: [name] } }",
        "DatumHandlers: { InvokeCommand: {} }",
    ];
    check("datum", &format!("{settings}\nResolutionPrecedence: [Common]\n@"), &accepted, &refused);
}
