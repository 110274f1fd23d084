//! `New-DscRunnerConfiguration`.

use std::process::Command;

use pipeline_test_support::{Outcome, Sandbox};
use serde_json::{Value, json};

use crate::{files_below, succeeded};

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
fn a_first_handler_draws_no_warning_and_the_reporters_need_no_report_path() {
    let sandbox = scaffold("");
    edit(&sandbox, "repo/Roles/Web.yml", "Port: 443", "Port: '[x={ 400 + 44 }=]'");
    let complaints = sandbox.json(
        "Set-Location repo
         $run = @{ ConfigurationSourcePath = '.'; Mode = 'Set'; WarningVariable = '+warned'; ErrorVariable = '+failed' }
         $null = (Invoke-DscRunner @run), (Invoke-DscRunner @run -ReportPath reports)
         \"$warned$failed$(Test-DscRunnerConfiguration .)\"",
    );
    assert_eq!(complaints, "");
    assert!(sandbox.read("repo/out/web01/site.conf").contains("444"));
    for report in ["report.html", "web01.junit.xml", "web01.summary.md"] {
        assert!(sandbox.path("repo/reports").join(report).is_file(), "{report}");
    }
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
