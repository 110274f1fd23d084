//! What is handed to the Local Configuration Manager. A PowerShell 7 stands for Windows PowerShell.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use pipeline_test_support::Sandbox;
use serde_json::{Value, json};

use crate::estate::{apply, apply_with, sandbox, server};

const PROGRAM: &str = "Windows/System32/WindowsPowerShell/v1.0/powershell.exe";

fn windows() -> Sandbox {
    let mut sandbox = sandbox();
    let root = sandbox.path("Windows");
    sandbox.write("Windows/desktop.ps1", "$PSVersionTable.PSEdition = 'Desktop'");
    let configuration = format!(
        "@{{ SchemaVersion = '2.0.0.0'; ScriptsToProcess = '{}/desktop.ps1' }}",
        root.display()
    );
    sandbox.write("Windows/desktop.pssc", configuration);
    let script = format!(
        "#!/bin/sh\nexport PSModulePath='{root}:{}'\nexec '{}' -NoProfile -ConfigurationFile '{root}/desktop.pssc' -s\n",
        sandbox.path("Modules").display(),
        sandbox.pwsh().get_program().display(),
        root = root.display(),
    );
    fs::set_permissions(sandbox.write(PROGRAM, script), PermissionsExt::from_mode(0o755)).unwrap();
    sandbox.write(
        "Modules/Native/DSCResources/Disk/Disk.schema.mof",
        "class Disk : OMI_BaseResource { [Key] Uint32 Number; [Write] Uint64 Sizes[]; };",
    );
    sandbox.write("Modules/Native/Native.psd1", "@{ ModuleVersion = '1.0' }");
    sandbox.set_env("SystemRoot", root);
    sandbox
}

fn own(name: &str, properties: &Value) -> Value {
    json!({ "type": format!("PSDesiredStateConfiguration/{name}"), "name": name, "properties": properties })
}

fn sets(sandbox: &Sandbox) -> Vec<String> {
    sandbox
        .read("Windows/calls")
        .lines()
        .filter_map(|it| it.strip_prefix("Set "))
        .map(str::to_owned)
        .collect()
}

fn disk() -> Value {
    json!({ "type": "Native/Disk", "name": "d", "properties": { "Number": "2", "Sizes": 5 } })
}

#[test]
fn windows_own_and_binary_resources_go_there_with_the_types_of_their_schemas() {
    let sandbox = windows();
    let login = json!({ "UserName": "CORP\\sql", "Password": "hunter-22" });
    let resources = [
        own(
            "Service",
            &json!({ "Name": "w3svc", "State": "Running", "PsDscRunAsCredential": login }),
        ),
        own("File", &json!({ "DestinationPath": "C:/a", "Recurse": "true", "Credential": login })),
        disk(),
        own("Package", &json!({ "Name": "a", "Path": "b", "ProductId": "" })),
        own("WindowsFeature", &json!({ "Name": "Web-Server" })),
    ];

    let applied = apply(&sandbox, &resources, "Modules = @{ Native = '1.0' }");

    applied.assert_outcomes(&["Changed", "Changed", "Changed", "Error", "Error"]);
    applied.assert_message(3, "The LCM is busy.");
    assert_eq!(applied.records[4]["AwaitsRestart"], true);
    let difference = &applied.records[0]["Differences"][0];
    assert_eq!([&difference["Property"], &difference["Actual"]], ["State", "Stopped"]);
    assert_eq!(
        sets(&sandbox)[..3],
        [
            r"PSDesiredStateConfiguration/Service Name=String:w3svc PsDscRunAsCredential=PSCredential:CORP\sql/hunter-22 State=String:Running",
            r"PSDesiredStateConfiguration/File Credential=PSCredential:CORP\sql/hunter-22 DestinationPath=String:C:/a Recurse=Boolean:True",
            "1.0/Disk Number=UInt32:2 Sizes=UInt64[]:5",
        ]
    );
    assert!(!applied.log.contains("hunter-22"), "{}", applied.log);
}

#[test]
fn a_target_uses_its_own_windows_powershell_and_fails_without_one() {
    let sandbox = windows();
    let Some(server) = server(&sandbox) else { return };
    let mut service = own("Service", &json!({ "Name": "w3svc" }));
    service["target"] = server.target();

    let without = apply(&sandbox, &[service.clone()], "");
    server.set_env("PATH", std::env::var("PATH").unwrap());
    server.set_env("SystemRoot", sandbox.path("Windows"));
    let with = apply(&sandbox, &[service], "");

    without.assert_message(0, "needs Windows PowerShell 5.1, which [127.0.0.1] does not have");
    with.assert_outcomes(&["Changed"]);
}

#[test]
fn dsc_v2_converts_in_a_session_with_windows_powershell() {
    let sandbox = windows();
    let mut disk = disk();
    disk["target"] = json!({ "action": "Process", "powershellPath": sandbox.path(PROGRAM) });
    sandbox.write("node.json", json!({ "resources": [disk] }).to_string());

    let status = sandbox
        .json("(Start-DscRunner node.json -Mode Set -Engine DscV2).Results.Outcome.ToString()");

    assert_eq!(status, "Changed");
    assert_eq!(sets(&sandbox), ["Native/Disk Number=UInt32:2 Sizes=UInt64[]:5"]);
}

#[test]
fn file_needs_no_windows_and_a_purge_spares_it() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    sandbox.write("site/stray", "");
    let file = |module: &str, target: Value| {
        let path = sandbox.path(&format!("site/{module}"));
        let properties = json!({ "DestinationPath": path, "Contents": "a", "Credential": null });
        json!({ "type": format!("{module}/File"), "name": "a", "properties": properties, "target": target })
    };
    let resources = [
        file("PSDscResources", json!({})),
        file("PSDesiredStateConfiguration", server.target()),
        json!({ "type": "Builtin/Directory", "name": "a", "properties": { "Path": sandbox.path("site"), "Purge": true } }),
    ];

    apply_with(&sandbox, &resources, "").assert_outcomes(&["Changed"; 3]);
    apply_with(&sandbox, &resources, "").assert_outcomes(&["Unchanged"; 3]);

    assert_eq!(server.sessions(), [0; 0]);
}
