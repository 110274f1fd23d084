//! The engines on the far side of a real SSH session, where this module is not installed.

use pipeline_test_support::Sandbox;
use serde_json::{Value as Json, json};
use test_servers::SshServer;

use super::dsc_v2::install_stand_in;
use super::{
    PASSWORD, assert_keeps_the_password, assert_results, assert_says, read_json, resource, run,
    sandbox, with, with_credential, write_file,
};
use crate::installation::{Installation, holder_has_ended};

/// Moves the sandbox's modules to where only the far side looks.
fn start_server(sandbox: &Sandbox) -> Option<SshServer> {
    let server = SshServer::start(sandbox)?;
    std::fs::rename(sandbox.path("Modules"), sandbox.path("FarModules")).unwrap();
    server.set_env("PSModulePath", sandbox.path("FarModules"));
    Some(server)
}

fn write_remote_file(sandbox: &Sandbox, target: &Json, resources: Vec<Json>) {
    let remote = resources.into_iter().map(|resource| with(resource, "target", target.clone()));
    write_file(sandbox, "node", &remote.collect::<Vec<_>>());
}

#[test]
fn direct_runs_powershell_resources_there() {
    let sandbox = sandbox();
    let Some(server) = start_server(&sandbox) else { return };
    let typed =
        json!({ "Path": sandbox.path("typed"), "Enabled": "false", "Bindings": [{ "Port": 443 }] });
    let note = json!({ "Path": sandbox.path("note"), "Content": "$((reference 'typed').Bindings[0].Port)" });
    let moody = |mood: &str| resource(mood, "Acme/Moody", json!({ "Mood": mood }));
    let resources = vec![
        with_credential(resource("typed", "Acme/Typed", typed)),
        resource("note", "AcmeScript/Note", note),
        resource(
            "folder",
            "Acme/Folder",
            json!({ "Path": sandbox.path("site"), "Ensure": "Present" }),
        ),
        moody("Talk"),
        moody("Throw"),
        with_credential(moody("Leak")),
        resource("slip", "Acme/Foldr", json!({})),
        resource("command", "Probe/File", json!({})),
    ];
    write_remote_file(&sandbox, &server.target(), resources);

    let reports = run(
        &sandbox,
        "'Test', 'Set' | ForEach-Object { Invoke-File node @{ Engine = 'Direct'; Mode = $_ } }",
    );

    assert_says(&reports[0], "/Results/folder", "FAIL Differing properties: Ensure");
    let report = &reports[1];
    assert_says(report, "/Results/Throw", "FAIL out of sorts");
    assert_says(report, "/Results/slip", "Resource [Foldr] was not found in module [Acme]");
    assert_says(report, "/Results/command", "Module [Probe] is not installed on [127.0.0.1]");
    assert_says(report, "/Results/command", "not found on the target's PATH");
    assert_says(report, "/Verbose", "thinking");
    assert_says(report, "/Warnings", "I know [REDACTED]");
    assert_keeps_the_password(&reports);
    let seen = read_json(&sandbox, "typed");
    assert_eq!([&seen["Enabled"], &seen["Password"]], [&json!(false), &json!(PASSWORD)]);
    assert_eq!(sandbox.read("note"), "443");
}

#[test]
#[ignore = "slow: waits for real timeouts"]
fn command_resources_go_to_the_dsc_there_with_their_timeout() {
    let sandbox = sandbox();
    let Some(server) = start_server(&sandbox) else { return };
    let plain = json!({ "path": "C:\\Größe dir\\", "say": "it's \"so\"" });
    let secret = json!({ "Credential": { "username": "ada", "password": PASSWORD } });
    let argv = |name: &str, input: &Json| {
        json!([
            "resource",
            "test",
            "--resource",
            format!("Acme.Web/{name}"),
            "--input",
            input.to_string()
        ])
    };
    let passes = r#"{"inDesiredState":true}"#;
    let dsc = Installation::stand_in(&json!([
        { "argv": argv("Hung", &json!({})), "act": { "hold": sandbox.path("lock") } },
        { "argv": argv("Plain", &plain), "stdout": passes, "stderr": "WARN Größe" },
        { "argv": argv("Secret", &secret), "exitCode": 2, "stderr": format!("ERROR bad {PASSWORD}") },
    ]));
    server.set_env("PATH", dsc.path());
    let resources = vec![
        with(resource("hung", "Acme.Web/Hung", json!({})), "timeoutSeconds", 3),
        resource("plain", "Acme.Web/Plain", plain),
        with_credential(resource("secret", "Acme.Web/Secret", json!({}))),
    ];
    write_remote_file(&sandbox, &server.target(), resources);

    let reports =
        run(&sandbox, "'DscV3', 'Direct' | ForEach-Object { Invoke-File node @{ Engine = $_ } }");

    for report in reports.as_array().unwrap() {
        assert_says(report, "/Results/hung", "did not finish within 3 seconds");
        assert_eq!(report["Results"]["plain"], "OK", "{report:#}");
        assert_says(report, "/Warnings", "WARN Größe");
        assert_says(report, "/Results/secret", "(exit 2): ERROR bad [REDACTED]");
    }
    assert_keeps_the_password(&reports);
    assert!(holder_has_ended(&sandbox.path("lock")));
    assert!(dsc.calls().iter().all(|call| !call["argv"].to_string().contains("password")));
}

#[test]
fn dsc_v2_makes_its_call_there() {
    let sandbox = sandbox();
    install_stand_in(&sandbox);
    let Some(server) = start_server(&sandbox) else { return };
    // The SSH action refuses DscV2, so this one stands in for WinRM.
    server.configure(&format!(
        "Subsystem powershell {} -SSHServerMode",
        server.powershell().display()
    ));
    sandbox.write("target.json", server.target().to_string());
    sandbox.write(
        "team/Actions/Target/Session.ps1",
        "param($Context)
         $target = Get-Content target.json | ConvertFrom-Json -AsHashtable
         $options = @{}
         $target.options.GetEnumerator().ForEach({ $options[$_.Key] = \"$($_.Value)\".Replace('True', 'yes') })
         $session = New-PSSession -HostName $target.computerName -Port $target.port -KeyFilePath $target.keyFilePath -Options $options
         @{ IsRemote = $true; PSSession = $session; CimSession = 'unused' }",
    );
    let resources = vec![
        with_credential(resource("site", "Web/Site", json!({ "Port": 80 }))),
        resource("unlucky", "Web/Site", json!({ "Port": 13 })),
    ];
    write_remote_file(
        &sandbox,
        &json!({ "action": "Session", "computerName": "web01" }),
        resources,
    );

    let report = run(&sandbox, "Invoke-File node @{ ActionPath = 'team' }");

    assert_results(&report, &json!({ "site": "FAIL", "unlucky": "FAIL unlucky" }));
    assert_says(&report, "/Warnings", "I know [REDACTED]");
    assert_eq!(
        sandbox.read("calls").lines().next().unwrap(),
        format!("Test Web/Site there {PASSWORD}")
    );
}

#[test]
fn stopping_the_run_ends_the_dsc_there() {
    let sandbox = sandbox();
    let Some(server) = start_server(&sandbox) else { return };
    let argv = json!(["resource", "test", "--resource", "Acme.Web/Hung", "--input", "{}"]);
    let dsc =
        Installation::stand_in(&json!([{ "argv": argv, "act": { "hold": sandbox.path("lock") } }]));
    server.set_env("PATH", dsc.path());
    write_remote_file(
        &sandbox,
        &server.target(),
        vec![resource("hung", "Acme.Web/Hung", json!({}))],
    );

    let state = sandbox.json(
        r#"$runner = [powershell]::Create().AddScript("Start-DscRunner -FilePath '$PWD/node.json' -Engine DscV3")
           $running = $runner.BeginInvoke()
           while (-not ($running.IsCompleted -or (Test-Path lock))) { Start-Sleep -Milliseconds 50 }
           $runner.Stop()
           $runner.InvocationStateInfo.State"#,
    );

    assert_eq!(state, "Stopped");
    assert!(holder_has_ended(&sandbox.path("lock")));
}
