//! `New-DscRunnerConfiguration`, and the pipelines that it writes.

use std::process::Command;

use pipeline_test_support::{Outcome, Sandbox, optional_program};
use serde_json::{Value, json};

use crate::{files_below, succeeded};

const GITHUB: &str = ".github/workflows/dsc.yml";

pub(crate) fn scaffold(arguments: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    succeeded(sandbox.run(&format!("New-DscRunnerConfiguration repo {arguments}")));
    sandbox
}

pub(crate) fn git(sandbox: &Sandbox, folder: &str, arguments: &str) -> String {
    let mut git = Command::new("git");
    for setting in ["user.name=Test", "user.email=test@example.test", "protocol.file.allow=always"]
    {
        git.args(["-c", setting]);
    }
    succeeded(Outcome::of(git.args(arguments.split(' ')).current_dir(sandbox.path(folder))))
}

pub(crate) fn commit(sandbox: &Sandbox, folder: &str) {
    for arguments in ["init -q", "add -A", "commit -q --no-gpg-sign -m change"] {
        git(sandbox, folder, arguments);
    }
}

pub(crate) fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    let text = sandbox.read(file);
    assert!(text.contains(old), "{file} lacks {old}");
    sandbox.write(file, text.replace(old, new));
}

#[test]
fn it_passes_the_check_and_a_dry_run_with_no_other_module() {
    let seen = scaffold("").json(
        "$env:PSModulePath = ''
         $findings = @(Test-DscRunnerConfiguration repo -WarningVariable early)
         $run = Invoke-DscRunner -ConfigurationSourcePath repo -Mode DryRun -WarningVariable late -ErrorAction Stop
         \"$findings$early$late\", $run.Status, $run.PassCount",
    );
    assert_eq!(seen, json!(["", "Completed", 12]));
}

#[test]
fn it_is_applied_with_no_other_module_and_then_changes_nothing() {
    let sandbox = scaffold("");
    sandbox.write("repo/out/web01/app.json", r#"{ "kept": [1], "domain": "old" }"#);
    let changes = sandbox.json(
        "$env:PSModulePath = ''
         Set-Location repo
         1, 2 | ForEach-Object { (Invoke-DscRunner -ConfigurationSourcePath . -Mode Set -Node web01).ChangeCount }",
    );
    assert_eq!(changes, json!([5, 0]));
    let read = |file| sandbox.read(&format!("repo/out/web01/{file}"));
    assert_eq!(read("reload.log").trim_end(), "reloaded");
    assert_eq!(read("pages/index.html"), sandbox.read("repo/files/pages/index.html"));
    let app: Value = serde_json::from_str(&read("app.json")).unwrap();
    assert_eq!(app, json!({ "kept": [1], "domain": "example.com" }));
}

#[test]
fn it_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("taken/Roles/Web.yml", "mine");
    sandbox.write("fresh/README.md", "mine");
    let refused =
        sandbox.run("$null = New-DscRunnerConfiguration fresh; New-DscRunnerConfiguration taken");
    assert_eq!(refused.exit_code, Some(1));
    assert!(refused.stdout.contains("is left as it is"), "{refused:?}");
    assert_eq!(files_below(&sandbox.path("taken")).len(), 1);
    assert!(sandbox.path("fresh/Datum.yml").is_file());
    assert_eq!(["taken/Roles/Web.yml", "fresh/README.md"].map(|it| sandbox.read(it)), ["mine"; 2]);
}

#[test]
fn each_file_names_a_schema_that_is_there() {
    let sandbox = scaffold("");
    let root = sandbox.path("repo");
    let files =
        files_below(&root).into_iter().filter(|it| it.extension().is_some_and(|it| it == "yml"));
    for file in files.map(|file| root.join(file)) {
        let text = std::fs::read_to_string(&file).unwrap();
        let (_, schema) = text.lines().next().unwrap().split_once("$schema=").unwrap();
        assert!(file.with_file_name(schema).is_file(), "{}", file.display());
    }
}

#[test]
fn actionlint_accepts_its_workflow() {
    let Some(actionlint) = optional_program("actionlint") else { return };
    let sandbox = scaffold("-Pipeline GitHubActions");
    succeeded(Outcome::of(Command::new(actionlint).arg(GITHUB).current_dir(sandbox.path("repo"))));
}

/// Runs a job's scripts as both systems do, and returns the exit code of the first that fails.
fn run_job(sandbox: &Sandbox, job: &Value, variables: &[(&str, &str)]) -> i32 {
    let steps = job["steps"].as_array().unwrap().iter();
    let mut codes =
        steps.filter_map(|step| step["run"].as_str().or(step["pwsh"].as_str())).map(|script| {
            let ending = "if (Test-Path variable:LASTEXITCODE) { exit $LASTEXITCODE }";
            sandbox
                .write("step.ps1", format!("$ErrorActionPreference = 'Stop'\n{script}\n{ending}"));
            let mut pwsh = sandbox.pwsh();
            pwsh.args(["-Command", ". '../step.ps1'"]).current_dir(sandbox.path("repo"));
            pwsh.env("GITHUB_STEP_SUMMARY", sandbox.path("changes.md"));
            pwsh.env("AGENT_TEMPDIRECTORY", sandbox.root()).envs(variables.iter().copied());
            let outcome = Outcome::of(&mut pwsh);
            eprintln!("{}{}", outcome.stdout, outcome.stderr);
            outcome.exit_code.unwrap()
        });
    codes.find(|&code| code != 0).unwrap_or(0)
}

fn walk_through(
    sandbox: &Sandbox,
    [check, run]: [&Value; 2],
    merge: &[(&str, &str)],
    night: &[(&str, &str)],
) {
    commit(sandbox, "repo");
    edit(sandbox, "repo/Roles/Web.yml", "Port: 443", "Port: 444");
    commit(sandbox, "repo");
    assert_eq!(run_job(sandbox, check, &[]), 0);
    assert!(sandbox.read("changes.md").contains("listen 444 for example.com"));

    assert_eq!(run_job(sandbox, run, night), 1);
    assert!(!sandbox.path("repo/out").exists());
    assert_eq!(run_job(sandbox, run, merge), 0);
    assert_eq!(sandbox.read("repo/out/web01/site.conf"), "listen 444 for example.com\n");
    assert_eq!(run_job(sandbox, run, night), 0);

    edit(sandbox, "repo/Projects/Production/web01.yml", "Role: Web", "Role: Mail");
    assert_eq!(run_job(sandbox, check, &[]), 1);
}

#[test]
fn the_github_workflow_checks_finds_drift_and_applies() {
    let sandbox = scaffold("-Pipeline GitHubActions");
    let file: Value = serde_yaml::from_str(&sandbox.read(&format!("repo/{GITHUB}"))).unwrap();
    let jobs = ["check", "run"].map(|name| &file["jobs"][name]);
    walk_through(&sandbox, jobs, &[("RUN_MODE", "Set")], &[("RUN_MODE", "Test")]);
}

#[test]
fn the_azure_pipeline_checks_finds_drift_and_applies() {
    let sandbox = scaffold("-Pipeline AzurePipelines");
    let file: Value = serde_yaml::from_str(&sandbox.read("repo/azure-pipelines.yml")).unwrap();
    let on_main = |reason| [("BUILD_REASON", reason), ("BUILD_SOURCEBRANCH", "refs/heads/main")];
    walk_through(
        &sandbox,
        [0, 1].map(|it| &file["jobs"][it]),
        &on_main("BatchedCI"),
        &on_main("Schedule"),
    );
}
