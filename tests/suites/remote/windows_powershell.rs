//! What is sent to a target must run in Windows PowerShell 5.1, which WinRM opens by default.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use pipeline_test_support::{Sandbox, built_module, optional_module, repository};

const KNOWN: &str = include_str!("windows-powershell.txt");

/// Below this line of that file stands what only another PowerShell gets to run.
const GUARDED: &str = "# Only in branches";

fn entries(text: &str) -> BTreeSet<String> {
    text.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(str::to_owned)
        .collect()
}

/// Those in `Private/Remote`, and the others, which say so.
fn sent_scripts() -> Vec<PathBuf> {
    let files = |folder: &str| {
        fs::read_dir(built_module().join(folder)).unwrap().map(|entry| entry.unwrap().path())
    };
    let says_so = |path: &PathBuf| {
        fs::read_to_string(path).is_ok_and(|text| text.contains("Windows PowerShell 5.1"))
    };
    files("Private")
        .chain(files("Actions/Engine"))
        .filter(says_so)
        .chain(files("Private/Remote"))
        .collect()
}

fn surface(sandbox: &Sandbox, scripts: &[PathBuf]) -> BTreeSet<String> {
    sandbox.write("scripts.json", serde_json::to_string(scripts).unwrap());
    let lister = repository().join("tests/suites/remote/Get-Surface.ps1");
    let needs = sandbox
        .json(&format!("& '{}' (Get-Content scripts.json | ConvertFrom-Json)", lister.display()));
    serde_json::from_value(needs).unwrap()
}

#[test]
fn the_scripts_need_only_what_it_is_known_to_have() {
    let scripts = sent_scripts();
    for name in [
        "Find-ResourceModule",
        "Import-Resource",
        "Invoke-ResourceMethod",
        "Invoke-DscProgram",
        "DscV2",
        "Restart-Machine",
    ] {
        assert!(scripts.iter().any(|path| path.file_stem().unwrap() == name), "{name}");
    }

    let (needs, known) = (surface(&Sandbox::new(), &scripts), entries(KNOWN));

    let unknown: Vec<_> = needs.difference(&known).collect();
    assert!(
        unknown.is_empty(),
        "If 5.1 and .NET Framework 4.5 have these, add them to windows-powershell.txt: {unknown:#?}"
    );
}

#[test]
fn what_only_powershell_7_has_is_noticed() {
    let sandbox = Sandbox::new();
    let script = sandbox.write(
        "new.ps1",
        "\"$($a ? 1 : 2)`e\"; $b ??= 1u; ls && ls; ${c}?.Count\n1\n| ForEach-Object -Parallel {}\n[IO.Path]::Join('a', 'b'); [semver] '1'",
    );

    let needs = surface(&sandbox, &[script]);

    let unknown: Vec<_> = needs.difference(&entries(KNOWN)).cloned().collect();
    let expected = [
        "command ForEach-Object -Parallel",
        "command ls",
        "static System.IO.Path::Join/2",
        "syntax AndAnd",
        "syntax Escape",
        "syntax LeadingPipe",
        "syntax NumberLiteral",
        "syntax QuestionDot",
        "syntax QuestionMark",
        "syntax QuestionQuestionEquals",
        "type System.Management.Automation.SemanticVersion",
    ];
    assert_eq!(unknown, expected);
}

#[test]
fn the_known_commands_are_in_the_script_analyzers_record_of_it() {
    let Some(analyzer) = optional_module("PSScriptAnalyzer") else { return };
    let record =
        fs::read_to_string(analyzer.join("Settings/desktop-5.1.14393.206-windows.json")).unwrap();
    let record: serde_json::Value =
        serde_json::from_str(record.trim_start_matches('\u{feff}')).unwrap();
    let modules = record["Modules"].as_array().unwrap();
    let commands: Vec<_> = modules
        .iter()
        .filter_map(|module| module["ExportedCommands"].as_array())
        .flatten()
        .collect();

    for entry in entries(KNOWN.split(GUARDED).next().unwrap()) {
        let Some(call) = entry.strip_prefix("command ") else { continue };
        let (name, parameter) = call.split_once(' ').unwrap_or((call, ""));
        let command = commands.iter().find(|command| command["Name"] == name).expect(name);
        let is_common = ["-ErrorAction", "-Verbose"].contains(&parameter);
        assert!(is_common || command["ParameterSets"].to_string().contains(parameter), "{call}");
    }
}
