//! Runs `tests/scenarios/*.yml` through the built module: one PowerShell process for each file.

mod scenario;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use libtest_mimic::{Arguments, Trial};
use pipeline_test_support::{Sandbox, built_module, repository, skip_test};
use scenario::{Observed, Scenario};

fn main() -> std::process::ExitCode {
    let folder = fs::read_dir(repository().join("tests/scenarios")).unwrap();
    let mut files: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "yml"));
    files.sort();
    let mut numbered: Vec<_> =
        files.iter().flat_map(|file| trials(file).into_iter().enumerate()).collect();
    // A file's first trial runs all of its scenarios, so with those in front the files run side by side.
    numbered.sort_by_key(|(place, _)| *place > 0);
    let trials = numbered.into_iter().map(|(_, trial)| trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trials(file: &Path) -> Vec<Trial> {
    let scenarios: Vec<Scenario> = serde_yaml::from_str(&fs::read_to_string(file).unwrap())
        .unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    let topic = file.file_stem().unwrap().display().to_string();
    let (scenarios, skipped): (Vec<_>, Vec<_>) =
        scenarios.into_iter().partition(|scenario| scenario.obstacle().is_none());
    let all = scenarios.clone();
    let observed = Arc::new(LazyLock::new(move || observe(&all)));
    let trial = |(index, scenario): (usize, Scenario)| {
        let observed = observed.clone();
        Trial::test(format!("{topic}: {}", scenario.name), move || {
            Ok(scenario.check(&observed[index])?)
        })
    };
    let skip = |scenario: Scenario| {
        let name = format!("{topic}: {}", scenario.name);
        Trial::test(name.clone(), move || {
            skip_test(&name, scenario.obstacle().unwrap());
            Ok(())
        })
    };
    scenarios.into_iter().enumerate().map(trial).chain(skipped.into_iter().map(skip)).collect()
}

fn observe(scenarios: &[Scenario]) -> Vec<Observed> {
    let mut sandbox = Sandbox::new();
    // What else the machine has installed must not change a scenario.
    let folders = [built_module().parent().unwrap().to_owned(), sandbox.path("Modules")];
    sandbox.set_env("PSModulePath", std::env::join_paths(folders).unwrap());
    let modules: BTreeMap<String, String> =
        serde_yaml::from_str(include_str!("modules.yml")).unwrap();
    for (path, text) in modules {
        sandbox.write(&format!("Modules/{path}"), text);
    }
    for (index, scenario) in scenarios.iter().enumerate() {
        sandbox.write(&format!("{index}/reports/.keep"), "");
        for (path, text) in scenario.all_files() {
            sandbox.write(&format!("{index}/{path}"), text);
        }
    }
    sandbox.write("scenarios.json", serde_json::to_string(scenarios).unwrap());
    sandbox.write("Invoke-Scenario.ps1", include_str!("Invoke-Scenario.ps1"));
    let observed = sandbox.json(
        "$index = 0
         Get-Content scenarios.json -Raw | ConvertFrom-Json -AsHashtable | ForEach-Object {
             & \"$PSScriptRoot/Invoke-Scenario.ps1\" -Scenario $_ -Folder (Join-Path $PSScriptRoot ($index++))
         }",
    );
    serde_json::from_value(observed).unwrap()
}
