//! The engines through the built module, in real PowerShell.

mod compiled;
mod configuration_document;
mod custom;
mod direct;
mod dsc_v2;
mod explanations;
mod importing;
#[cfg(target_os = "linux")]
mod large_source;
mod manifests;
mod own_modules;
mod parity;
mod real_modules;
mod sessions;
mod timeouts;
mod values;

use std::env::{join_paths, split_paths, var_os};
use std::path::Path;

use pipeline_test_support::Sandbox;
use serde_json::{Value as Json, json};

const PASSWORD: &str = r#"a"b'c$d\e f"#;

const SET: &str = "Invoke-File node @{ Engine = 'Direct'; Mode = 'Set' }";

/// Defines `Invoke-File`, which runs a file and describes all that came of it.
const PRELUDE: &str = r#"
function Invoke-File([string] $Name, [hashtable] $Parameter, [string] $File = "$Name.json") {
    $report = @{ Results = [ordered] @{}; Warnings = @(); Verbose = @(); Log = @(); Errors = @() }
    # The fixtures' Tests always ask for a Set.
    $Parameter = $Parameter.Clone()
    $Parameter['RunnerSettings'] = @{ VerifySet = $false } + ($Parameter['RunnerSettings'] ?? @{})
    try {
        Start-DscRunner -FilePath "$PWD/$File" -Verbose @Parameter *>&1 | ForEach-Object {
            $item = $_
            switch ($item.GetType().Name) {
                'WarningRecord' { $report.Warnings += "$item" }
                'VerboseRecord' { $report.Verbose += "$item" }
                'InformationRecord' { $report.Log += "$item" }
                'ErrorRecord' { $report.Errors += "$item" }
                default {
                    foreach ($result in $item.Results) {
                        $report.Results[$result.InstanceName] = "$($result.Status) $($result.ErrorMessage)".Trim()
                    }
                }
            }
        }
    }
    catch { $report.Thrown = "$_" }
    $report
}
"#;

/// A sandbox with the fixture modules installed, and a credential in the environment.
fn sandbox() -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/engines/Modules", "Modules");
    sandbox.set_env("TEST_USER", "ada");
    sandbox.set_env("TEST_PASSWORD", PASSWORD);
    sandbox
}

/// The source of a class resource with the key `Name`, and any further `members`.
fn class(name: &str, members: &str, test: &str, set: &str) -> String {
    format!(
        "[DscResource()] class {name} {{\n[DscProperty(Key)] [string] $Name\n{members}
         [{name}] Get() {{ return $this }}\n[bool] Test() {{ {test} }}\n[void] Set() {{ {set} }} }}\n"
    )
}

/// Writes a module of class resources into `folder`, whose last part is its name.
fn write_classes(sandbox: &Sandbox, folder: &str, code: &str) {
    let name = folder.rsplit('/').next().unwrap();
    sandbox.write(
        &format!("{folder}/{name}.psd1"),
        format!(
            "@{{ ModuleVersion = '1.0'; RootModule = '{name}.psm1'; DscResourcesToExport = '*' }}"
        ),
    );
    sandbox.write(&format!("{folder}/{name}.psm1"), code);
}

/// Adds a MOF resource with the key `Name` to the module in `folder`.
fn write_script(
    sandbox: &Sandbox,
    folder: &str,
    name: &str,
    (classes, members): (&str, &str),
    code: &str,
) {
    let stem = format!("{folder}/DSCResources/X_{name}/X_{name}");
    sandbox.write(
        &format!("{stem}.schema.mof"),
        format!(
            r#"{classes} [ClassVersion("1.0"), FriendlyName("{name}")]
            class X_{name} : OMI_BaseResource {{ [Key] String Name; {members} }};"#
        ),
    );
    sandbox.write(
        &format!("{stem}.psm1"),
        format!("function Get-TargetResource($Name) {{ @{{}} }}\n{code}"),
    );
}

/// Whether PowerShell can make a `CimInstance` here. If not, the test is reported as skipped.
fn has_cim(sandbox: &Sandbox) -> bool {
    let works =
        sandbox.json("try { $null = [ciminstance]::new('A'); $true } catch { $false }") == true;
    if !works {
        pipeline_test_support::skip("the library libmi is not installed");
    }
    works
}

fn put_first_on_path(sandbox: &mut Sandbox, folders: &[&Path]) {
    let inherited = var_os("PATH").unwrap();
    let all = folders.iter().map(|folder| folder.to_path_buf()).chain(split_paths(&inherited));
    sandbox.set_env("PATH", join_paths(all).unwrap());
}

fn write_file(sandbox: &Sandbox, name: &str, resources: &[Json]) {
    sandbox.write(&format!("{name}.json"), json!({ "resources": resources }).to_string());
}

fn run(sandbox: &Sandbox, script: &str) -> Json {
    let outcome = sandbox.run(&format!(
        "{PRELUDE}\n$output = & {{\n{script}\n}}\nConvertTo-Json $output -Depth 32 -EnumsAsStrings > output.json"
    ));
    // Every stream is captured, so anything on the console went around the caller's redirection.
    assert_eq!((outcome.exit_code, &*outcome.stdout, &*outcome.stderr), (Some(0), "", ""));
    read_json(sandbox, "output.json")
}

fn resource(name: &str, type_name: &str, properties: Json) -> Json {
    let mut resource = json!({ "name": name, "type": type_name });
    resource["properties"] = properties;
    resource
}

fn with(mut resource: Json, key: &str, value: impl Into<Json>) -> Json {
    resource[key] = value.into();
    resource
}

fn with_credential(resource: Json) -> Json {
    let block = json!({ "UserNameVariable": "TEST_USER", "PasswordVariable": "TEST_PASSWORD" });
    with(resource, "resourceCredential", block)
}

fn read_json(sandbox: &Sandbox, name: &str) -> Json {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

/// Asserts that the text at `pointer`, or one in the list there, contains `part`.
#[track_caller]
fn assert_says(report: &Json, pointer: &str, part: &str) {
    let found = report.pointer(pointer).unwrap_or(&Json::Null);
    let texts = found.as_array().map_or(std::slice::from_ref(found), Vec::as_slice);
    let is_there = texts.iter().filter_map(Json::as_str).any(|text| text.contains(part));
    assert!(is_there, "no '{part}' at {pointer} in {report:#}");
}

#[track_caller]
fn assert_results(report: &Json, expected: &Json) {
    assert_eq!(&report["Results"], expected, "{report:#}");
}

#[track_caller]
fn assert_keeps_the_password(report: &Json) {
    assert!(!report.to_string().contains("b'c$d"), "{report:#}");
}
