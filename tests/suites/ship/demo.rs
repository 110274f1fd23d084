//! The example estate, and the script that demonstrates it.

use pipeline_test_support::{Outcome, Sandbox};
use serde_json::json;

use crate::{copy_examples, succeeded};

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

    let text = |path| sandbox.read(&format!("my demo/nodes/{path}")).replace("\r\n", "\n");
    assert_eq!(text("web01/etc/web.conf"), "workers = 4\nport = 443\n");
    assert_eq!(text("web01/run/web.log"), "--port 8080\n--port 443\n");
    assert_eq!(text("web02/run/web.log"), "--port 8443\n");
    assert_eq!(text("web02/etc/logging.conf"), "level = debug\n");
    assert_eq!(text("web02/srv/shop/index.txt"), "The shop at web02.staging.example.test\n");
    assert_eq!(text("db01/run/database.log"), "--connections 200\n");
    assert_eq!(text("db01/etc/backup.cron"), "30 2 * * * backup /srv/data\n");
    assert!(!sandbox.path("my demo/nodes/web01/etc/telnet.conf").exists());
    assert!(sandbox.read("my demo/reports/drift/report.html").contains("8080"));
    assert!(console.trim_end().ends_with("report.html"), "{console}");
}

#[test]
fn the_demo_fails_when_a_run_does_not_do_what_it_says() {
    let sabotage = [
        ("return $this.Get().Value -ceq $this.Value", "throw 'broken'", "Test to find drift"),
        ("{ $folder.Create() }", "{ throw 'broken' }", "Set to change files"),
        ("$this.Get().Arguments -ceq $this.Arguments", "$false", "the second Test to be clean"),
    ];
    for (sound, broken, expected) in sabotage {
        let sandbox = with_examples();
        let module = "examples/Modules/Scratch/Scratch.psm1";
        sandbox.write(module, sandbox.read(module).replace(sound, broken));
        // Otherwise the Set run would catch the last of them.
        let datum = "examples/estate/Datum.yml";
        sandbox.write(
            datum,
            sandbox.read(datum).replace("Engine: Direct", "Engine: Direct\n  VerifySet: false"),
        );
        let outcome = run_demo(&sandbox);
        assert_eq!(outcome.exit_code, Some(1));
        assert!(outcome.stderr.contains(&format!("The demo expected {expected}")), "{outcome:?}");
    }
}

#[test]
fn the_demo_leaves_a_folder_of_other_files_alone() {
    let sandbox = with_examples();
    sandbox.write("my demo/nodes/notes.txt", "mine");
    assert!(run_demo(&sandbox).stderr.contains("holds files that are not the demo's"));
    assert_eq!(sandbox.read("my demo/nodes/notes.txt"), "mine");
}

#[test]
fn the_estate_has_no_problems_and_its_resources_stay_in_the_scratch_directory() {
    let sandbox = with_examples();
    sandbox.copy("examples/Modules", "Modules");
    sandbox.write(
        "out.yml",
        "resources: [{ name: Out, type: Scratch/Folder, properties: { Path: ../scratch2 } }]",
    );
    let found = sandbox.json(
        "$env:SCRATCH_ROOT = $null
         , @(Test-DscRunnerConfiguration examples/estate)
         (Start-DscRunner out.yml -Mode Set -Engine Direct 2>$null).Results.ErrorMessage",
    );
    assert_eq!(found[0], json!([]));
    assert!(found[1].as_str().unwrap().contains("leads out of the scratch directory"), "{found}");
    assert!(!sandbox.path("scratch2").exists());
}
