//! The modules of a repository that Git brings.

use std::fs;

use serde_json::json;
use test_servers::SshServer;

use crate::estate::{git_server, leftovers, resource, sandbox};
use crate::ssh::note;

#[test]
fn a_clones_module_is_shipped_by_a_worker_runspace() {
    let mut sandbox = sandbox();
    let Some(ssh) = SshServer::start(&sandbox) else { return };
    ssh.set_env("NOTES", sandbox.root());
    let Some(git) = git_server(&mut sandbox, "Direct", &[note(&ssh, "shipped", None)]) else {
        return;
    };
    let [manifest, code] = ["Modules/FarSide/FarSide.psd1", "Modules/FarSide/FarSide.psm1"]
        .map(|path| (path, sandbox.read(path)));
    // Beside a module that is also installed, the other is reached through a link.
    let installed = ("Modules/AzureDevOpsDscNative/AzureDevOpsDscNative.psm1", "");
    git.repository.commit(&[(manifest.0, &manifest.1), (code.0, &code.1), installed]);
    fs::remove_dir_all(sandbox.path("Modules/FarSide")).unwrap();

    let status = sandbox.json(
        r"$git = @{ ConfigurationSourcePath = $env:ESTATE_URL; SourceContext = @{ Token = $env:ESTATE_TOKEN } }
        (Invoke-DscRunner -Source Git @git -Mode Set -ThrottleLimit 2 -RunnerSettings @{ ShipModules = $true } 3>$null).Status",
    );

    assert_eq!((status, leftovers(&sandbox)), (json!("Completed"), 0));
    assert!(sandbox.path("shipped").is_file());
}

#[test]
fn an_earlier_revision_has_its_own_modules_and_the_ignored_ones_at_hand() {
    let mut sandbox = sandbox();
    let text = json!({ "properties": { "Path": r#"[x={ "$(Get-Kept) $(Get-Ignored)" }=]"# } });
    let Some(git) = git_server(&mut sandbox, "Direct", &[resource("a", &text)]) else { return };
    let kept = |word: &str| format!("function Get-Kept {{ '{word}' }}");
    git.repository.commit(&[
        (".gitignore", "/Modules/Ignored"),
        ("Modules/Kept/Kept.psm1", &kept("old")),
        ("Modules/Ignored/Ignored.psm1", "function Get-Ignored { 'ignored' }"),
    ]);
    let folder = git.repository.folder();
    fs::write(folder.join("Modules/Kept/Kept.psm1"), kept("new")).unwrap();
    sandbox.set_env("ESTATE", folder);

    let change = sandbox.json(
        "(Compare-DscRunnerConfiguration HEAD -Path $env:ESTATE).Properties.ForEach({ $_.Before, $_.After })",
    );

    assert_eq!(change, json!(["old ignored", "new ignored"]));
}
