//! The cmdlets in PowerShell processes of their own.

mod callers;
mod canaries;
mod exit_codes;
#[cfg(unix)]
mod interruption;
mod parallel;
mod policy;
mod secrets;
mod upgrading;

use pipeline_test_support::Sandbox;
use serde_json::{Value, json};

const DEFINITION: &str = "
ResolutionPrecedence: ['Projects/$($Node.ProjectPresence)/$($Node.Project)', Shared/All]
PipelineRunnerSettings: { ConfigurationVersion: '0.1', PipelineRunnerVersion: '1.0', AllowExecutionScripts: true }
lookup_options: { variables: deep }
";

/// A repository in `estate/` whose nodes all have the layer `shared`, and an empty `reports/`.
fn estate(nodes: &[&str], shared: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("estate/Datum.yml", DEFINITION);
    sandbox.write("estate/Shared/All.yml", shared);
    for node in nodes {
        sandbox.write(
            &format!("estate/Projects/Live/{node}.yml"),
            format!("variables: {{ Own: {node} }}"),
        );
    }
    std::fs::create_dir(sandbox.path("reports")).unwrap();
    sandbox
}

/// For each node of `report.json`: its name, its status and how many records it has.
fn reported_nodes(sandbox: &Sandbox) -> Value {
    let report: Value = serde_json::from_str(&sandbox.read("reports/report.json")).unwrap();
    let files = report["Configurations"].as_array().unwrap().iter();
    files.map(|file| json!([file["NodeName"], file["Status"], file["TotalResources"]])).collect()
}

/// For each node of `report.json` that started, the outcomes of its records; then those that did not.
fn reported_outcomes(sandbox: &Sandbox) -> Value {
    let report: Value = serde_json::from_str(&sandbox.read("reports/report.json")).unwrap();
    let outcomes = |file: &Value| -> Value {
        file["Results"].as_array().unwrap().iter().map(|it| it["Outcome"].clone()).collect()
    };
    let files: Value = report["Configurations"].as_array().unwrap().iter().map(outcomes).collect();
    json!([report["Status"], files, report["NotRun"]])
}

fn our_temporary_files(sandbox: &Sandbox) -> Vec<String> {
    let entries = std::fs::read_dir(sandbox.path("tmp")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.starts_with("dsc-")).collect()
}
