//! The example and the scaffold, whose commands must mean in PowerShell what they mean in `sh`.

use pipeline_test_support::Sandbox;
use serde_json::json;

/// Applies the sandbox's `estate`, after which a Test must find nothing.
fn converge(sandbox: &Sandbox) {
    let outcomes = sandbox.json(
        "foreach ($mode in 'Set', 'Test') {
             $run = Invoke-DscRunner -ConfigurationSourcePath estate -Mode $mode
             \"$($run.Status) $($run.FailedResources.ErrorMessage)\".Trim()
         }",
    );
    assert_eq!(outcomes, json!(["Completed", "Completed"]));
}

#[test]
fn the_example_is_applied() {
    let sandbox = Sandbox::new();
    sandbox.copy("examples/estate", "estate");
    converge(&sandbox);
    assert_eq!(sandbox.read("scratch/web02/web.log").trim_end(), "port = 8443");
    assert!(sandbox.path("scratch/web02/srv/shop/style.css").is_file());
}

#[test]
fn the_scaffold_is_applied() {
    let sandbox = Sandbox::new();
    sandbox.run("New-DscRunnerConfiguration estate");
    converge(&sandbox);
    assert_eq!(sandbox.read("out/web01/reload.log").trim_end(), "reloaded");
    assert!(sandbox.read("out/web01/app.json").contains("example.com"));
}
