//! A repository of five nodes, whose engine finds a site on port 80 wherever it looks.

use pipeline_test_support::Sandbox;

const ENGINE: &str = "
param([hashtable] $Context)

if ($Context.Property.Error) { throw $Context.Property.Error }
@{ InDesiredState = $Context.Property.Port -eq 80; Raw = @{ Port = 80 } }
";

/// The node `web3` desires `port`, and so has drifted unless that is 80.
pub(crate) fn estate(port: u16, report_settings: &str) -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.write("extensions/Actions/Engine/Fake.ps1", ENGINE);
    sandbox.set_env("PIPELINERUNNER_ACTION_PATH", sandbox.path("extensions"));
    sandbox.write(
        "Datum.yml",
        format!(
            "ResolutionPrecedence: ['Projects\\$($Node.ProjectPresence)\\$($Node.Project)']\n\
             PipelineRunnerSettings:\n  ConfigurationVersion: 0.1\n  PipelineRunnerVersion: 1.0.0\n  \
             Engine: Fake\n  Report: {report_settings}\n"
        ),
    );
    for number in 1..=5 {
        let port = if number == 3 { port } else { 80 };
        let site = format!("{{ name: Shop, type: Acme/Site, properties: {{ Port: {port} }} }}");
        sandbox.write(&format!("Projects/Prod/web{number}.yml"), format!("resources: [{site}]\n"));
    }
    sandbox
}
