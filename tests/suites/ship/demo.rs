//! The example estate, and the script that demonstrates it.

use std::path::PathBuf;

use pipeline_test_support::{Outcome, Sandbox};
use serde_json::json;

use crate::scaffold::edit;
use crate::{copy_examples, files_below, succeeded};

fn with_examples() -> Sandbox {
    let sandbox = Sandbox::new();
    copy_examples(&sandbox, "examples");
    sandbox
}

/// Returns a failure's message as plain text, which PowerShell would wrap.
fn run_demo(sandbox: &Sandbox) -> Outcome {
    sandbox.run_bare(
        "try { ./examples/Invoke-Demo.ps1 -Module Dsc.PipelineRunner -ScratchPath 'my demo' }
         catch { [Console]::Error.WriteLine($_.Exception.Message); exit 1 }",
    )
}

#[test]
fn the_demo_repairs_real_files_and_can_be_run_again() {
    let sandbox = with_examples();
    succeeded(run_demo(&sandbox));
    let outcome = run_demo(&sandbox);
    assert_eq!(outcome.stderr, "");
    let console = succeeded(outcome);

    let text = |path| sandbox.read(&format!("my demo/scratch/{path}")).replace("\r\n", "\n");
    assert_eq!(text("web01/etc/web.conf"), "workers = 4\nport = 443\n");
    assert_eq!(text("web01/web.log"), "workers = 4\nport = 443\n");
    assert_eq!(text("web02/web.log"), "port = 8443\n");
    assert_eq!(text("web02/etc/log-level"), "debug");
    assert!(text("web02/srv/shop/index.html").contains("The shop at web02.staging.example.test"));
    assert_eq!(text("db01/database.log"), "max_connections = 200\n");
    assert_eq!(text("db01/etc/pool.conf"), "include scratch/db01/etc/database.conf\n");
    assert_eq!(text("db01/etc/backup.cron"), "30 2 * * * backup /srv/data\n");
    assert!(!sandbox.path("my demo/scratch/web01/etc/telnet.conf").exists());
    let site = files_below(&sandbox.path("my demo/scratch/web01/srv/shop"));
    assert_eq!(site, ["index.html", "style.css"].map(PathBuf::from));
    assert!(sandbox.read("my demo/reports/drift/report.html").contains("8080"));
    assert!(console.trim_end().ends_with("report.html"), "{console}");
}

#[test]
fn the_demo_fails_when_a_run_does_not_do_what_it_says() {
    let sabotage = [
        ("$(throw 'broken')", "Test to find drift"),
        ("$Machine/missing/log-level", "Set to change files"),
        ("$Machine/etc/log-level-$Mode", "the second Test to be clean"),
    ];
    for (path, expected) in sabotage {
        let sandbox = with_examples();
        edit(&sandbox, "examples/estate/Baselines/Common.yml", "$Machine/etc/log-level", path);
        let outcome = run_demo(&sandbox);
        assert_eq!(outcome.exit_code, Some(1));
        assert!(outcome.stderr.contains(&format!("The demo expected {expected}")), "{outcome:?}");
    }
}

#[test]
fn the_demo_leaves_a_folder_of_other_files_alone() {
    let sandbox = with_examples();
    sandbox.write("my demo/scratch/notes.txt", "mine");
    assert!(run_demo(&sandbox).stderr.contains("holds files that are not the demo's"));
    assert_eq!(sandbox.read("my demo/scratch/notes.txt"), "mine");
}

#[test]
fn the_estate_has_no_problems_and_writes_only_into_the_scratch_folder() {
    let sandbox = with_examples();
    let before = files_below(&sandbox.path("examples"));
    let seen = sandbox.json(
        "$env:PSModulePath = ''
         Set-Location examples
         , @(Test-DscRunnerConfiguration estate)
         (Invoke-DscRunner -ConfigurationSourcePath estate -Mode Set).Status",
    );
    let mut after = files_below(&sandbox.path("examples"));
    after.retain(|file| !file.starts_with("scratch"));
    assert_eq!((seen, after), (json!([[], "Completed"]), before));
}
