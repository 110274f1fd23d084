//! The setting `ShipModules`, with targets that have no module.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, chown, symlink};
use std::path::PathBuf;

use serde_json::json;
use test_servers::{Account, SshServer};

use crate::estate::{apply, deed, sandbox, with};
use crate::pins::add_version;

const SHIP: &str = "ShipModules = $true";

fn cache(server: &SshServer) -> PathBuf {
    server.home().join(".dsc-pipelinerunner")
}

fn cached(server: &SshServer) -> usize {
    fs::read_dir(cache(server)).unwrap().count()
}

fn copy_of(server: &SshServer, module: &str) -> PathBuf {
    let mut folders =
        fs::read_dir(cache(server)).unwrap().map(|it| it.unwrap().path().join(module));
    folders.find(|folder| folder.exists()).unwrap()
}

#[test]
fn each_content_is_sent_once_with_the_required_modules() {
    let sandbox = sandbox();
    let Some(server) = SshServer::start(&sandbox) else { return };
    for version in ["1.0.0", "1.5.0", "2.0.0"] {
        add_version(&sandbox, "FleetText", version);
    }
    let run = |name, settings| {
        let applied = apply(&sandbox, &[deed(&sandbox, name, &server.target(), "")], settings);
        applied.assert_outcomes(&["Changed"]);
        (
            applied.log.matches("Shipping module").count(),
            cached(&server),
            sandbox.read(name)[..10].to_owned(),
        )
    };

    assert_eq!(run("first", SHIP), (2, 2, "text 1.5.0".into()));
    assert_eq!(run("again", SHIP), (0, 2, "text 1.5.0".into()));
    sandbox.write("Modules/Fleet/notes.txt", "the same version, edited");
    assert_eq!(run("edited", SHIP), (1, 3, "text 1.5.0".into()));
    assert_eq!(
        run("pinned", "ShipModules = $true; Modules = @{ FleetText = '1.0.0' }"),
        (1, 4, "text 1.0.0".into())
    );
}

#[test]
fn files_arrive_as_they_are_also_when_runs_race() {
    let sandbox = sandbox();
    let Some(server) = SshServer::start(&sandbox) else { return };
    let large: Vec<u8> =
        (0..3_145_728_u32).map(|index| index.wrapping_mul(index).to_le_bytes()[2]).collect();
    sandbox.write("Modules/Fleet/data [1]/Größe.bin", &large);
    sandbox.write("Modules/Fleet/.empty", "");
    let tool = sandbox.write("Modules/Fleet/tool", "#!/bin/sh\n");
    fs::set_permissions(tool, Permissions::from_mode(0o755)).unwrap();
    for name in ["a", "b", "c"] {
        let node = json!({ "resources": [deed(&sandbox, name, &server.target(), "")] });
        sandbox.write(&format!("{name}.json"), node.to_string());
    }

    let passed = sandbox.json(
        r#"'a', 'b', 'c' | ForEach-Object -Parallel {
            (Start-DscRunner "$_.json" -Mode Set -Engine Direct -RunnerSettings @{ ShipModules = $true }).PassCount
        }"#,
    );

    assert_eq!((passed, cached(&server)), (json!([1, 1, 1]), 2));
    let module = copy_of(&server, "Fleet");
    assert!(fs::read(module.join("data [1]/Größe.bin")).unwrap() == large);
    assert_eq!(fs::read(module.join(".empty")).unwrap(), b"");
    assert_ne!(fs::metadata(module.join("tool")).unwrap().permissions().mode() & 0o100, 0);
}

#[test]
fn nothing_is_loaded_from_where_another_account_can_write() {
    let sandbox = sandbox();
    let Some(server) = SshServer::start(&sandbox) else { return };
    let refused = |problem: &str| {
        let applied = apply(&sandbox, &[deed(&sandbox, "later", &server.target(), "")], SHIP);
        applied.assert_message(0, problem);
        assert!(!sandbox.path("later").exists());
    };
    let set_mode = |path: &std::path::Path, mode| {
        fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    };
    apply(&sandbox, &[deed(&sandbox, "first", &server.target(), "")], SHIP)
        .assert_outcomes(&["Changed"]);

    set_mode(&cache(&server), 0o1777);
    refused(".dsc-pipelinerunner' is open to other accounts");
    set_mode(&cache(&server), 0o700);
    set_mode(sandbox.root(), 0o775);
    refused("is open to other accounts");
    set_mode(sandbox.root(), 0o755);
    fs::rename(cache(&server), sandbox.path("moved")).unwrap();
    symlink(sandbox.path("moved"), cache(&server)).unwrap();
    refused("is not a folder");
}

#[test]
fn root_loads_nothing_from_another_accounts_home() {
    let sandbox = sandbox();
    let Some((server, account)) = SshServer::start(&sandbox).zip(Account::create("home")) else {
        return;
    };
    chown(server.home(), Some(account.id()), None).unwrap();

    let applied = apply(&sandbox, &[deed(&sandbox, "a", &server.target(), "")], SHIP);

    applied.assert_message(0, &format!("belongs to the account '{}'", account.name));
    assert!(!cache(&server).exists());
}

#[test]
fn what_the_runner_lacks_is_the_targets_to_have_unless_it_is_required() {
    let sandbox = sandbox();
    let Some(server) = SshServer::start(&sandbox) else { return };
    sandbox.copy("tests/suites/remote/fixtures/Modules", "FarModules");
    server.set_env("PSModulePath", sandbox.path("FarModules"));
    let resources = [deed(&sandbox, "a", &server.target(), "")];

    fs::remove_dir_all(sandbox.path("Modules/FleetText")).unwrap();
    let without_required = apply(&sandbox, &resources, SHIP);
    fs::remove_dir_all(sandbox.path("Modules/Fleet")).unwrap();
    let without_any = apply(&sandbox, &resources, SHIP);

    without_required.assert_message(
        0,
        "Module [Fleet] requires [FleetText >= 1.0 <= 1.*], which the runner cannot ship",
    );
    without_any.assert_outcomes(&["Changed"]);
}

#[test]
fn a_folder_that_an_editor_or_a_build_has_been_at_runs_as_it_does_here() {
    let sandbox = sandbox();
    let Some(server) = SshServer::start(&sandbox) else { return };
    let module = sandbox.path("Modules/Fleet");
    fs::create_dir(module.join("Private")).unwrap();
    let code = sandbox.read("Modules/Fleet/Fleet.psm1");
    sandbox.write(
        "Modules/Fleet/Fleet.psm1",
        code + "\n$null = Get-ChildItem $PSScriptRoot/Private -ErrorAction Stop",
    );
    sandbox.write("Modules/Fleet/.Fleet.psm1.swp", "unsaved");
    for (link, to) in [(".#Fleet.psm1", "ada@laptop.42"), ("latest", "cleaned"), ("root", "../..")]
    {
        symlink(to, module.join(link)).unwrap();
    }
    let lists = "(Get-ChildItem (Get-Module Fleet -All)[0].ModuleBase -Force).Name";

    apply(&sandbox, &[deed(&sandbox, "a", &server.target(), lists)], SHIP)
        .assert_outcomes(&["Changed"]);

    assert_eq!(sandbox.read("a"), "Private Fleet.psd1 Fleet.psm1");
}

#[test]
fn a_copy_that_is_no_longer_whole_is_sent_again() {
    let sandbox = sandbox();
    let Some(server) = SshServer::start(&sandbox) else { return };
    let sent = |name| {
        let applied = apply(&sandbox, &[deed(&sandbox, name, &server.target(), "")], SHIP);
        applied.assert_outcomes(&["Changed"]);
        applied.log.matches("Shipping module").count()
    };
    assert_eq!(sent("first"), 2);
    let (fleet, text) = (copy_of(&server, "Fleet"), copy_of(&server, "FleetText"));

    fs::remove_file(fleet.join("Fleet.psm1")).unwrap();
    fs::write(text.join("FleetText.psm1"), "").unwrap();
    assert_eq!(sent("damaged"), 2);
    let code = fs::read_to_string(fleet.join("Fleet.psm1")).unwrap();
    fs::write(fleet.join("Fleet.psm1"), " ".repeat(code.len())).unwrap();
    assert_eq!((sent("edited"), sent("restored")), (1, 0));
    // An earlier release kept no inventory, and a module may write beside itself.
    fs::remove_file(fleet.join("../.inventory")).unwrap();
    fs::write(text.join("module.log"), "written there").unwrap();
    assert_eq!((sent("older"), sent("mended"), cached(&server)), (1, 0, 2));
}

#[test]
fn a_module_that_does_not_fit_leaves_nothing_behind() {
    let sandbox = sandbox();
    let Some(server) = SshServer::start(&sandbox) else { return };
    sandbox.write("Modules/Fleet/large.bin", vec![0; 5 << 20]);
    // A limit on a file's size stands for a full disk. .NET would keep its compiled code in a file.
    let limited = format!(
        "#!/bin/sh\ntrap '' XFSZ; ulimit -f 4096\nDOTNET_EnableWriteXorExecute=0 exec '{}' \"$@\"\n",
        server.powershell().display()
    );
    let program = sandbox.write("limited", limited);
    fs::set_permissions(&program, Permissions::from_mode(0o755)).unwrap();
    let target = with(server.target(), &json!({ "powershellPath": program }));

    let applied = apply(&sandbox, &[deed(&sandbox, "a", &target, "")], SHIP);

    applied.assert_message(0, "could not be shipped: 'Fleet/large.bin' cannot be written to");
    assert_eq!(cached(&server), 0);
}

#[test]
fn an_account_with_no_home_is_told_so_and_needs_none_for_the_targets_own_modules() {
    let sandbox = sandbox();
    let Some(server) = crate::estate::server(&sandbox) else { return };
    let resources = [deed(&sandbox, "a", &server.target(), "")];
    server.set_env("HOME", "/dev/null");
    let crashed = apply(&sandbox, &resources, "");
    // Given these, PowerShell itself does not touch the home folder.
    for name in ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
        server.set_env(name, sandbox.path("xdg"));
    }

    crashed.assert_message(0, "PowerShell cannot start with this account's home folder.");
    assert!(!crashed.log.contains(" at System."), "{}", crashed.log);
    apply(&sandbox, &resources, SHIP).assert_message(0, "has no home folder that it can enter");
    apply(&sandbox, &resources, "").assert_outcomes(&["Changed"]);
}

#[test]
fn an_account_that_cannot_write_to_its_home_is_told_so() {
    let sandbox = sandbox();
    let Some((server, account)) = SshServer::start(&sandbox).zip(Account::create("bare")) else {
        return;
    };
    // The stand-in for PowerShell writes there.
    fs::set_permissions(
        sandbox.write(server.home().join("sessions").to_str().unwrap(), ""),
        Permissions::from_mode(0o666),
    )
    .unwrap();
    let target = with(server.target(), &json!({ "userName": account.name }));
    let resources = [deed(&sandbox, "a", &target, "")];

    apply(&sandbox, &resources, SHIP)
        .assert_message(0, "The account cannot write to its home folder");
    server.set_env("HOME", sandbox.path("absent"));
    apply(&sandbox, &resources, SHIP)
        .assert_message(0, &format!("'{}' has no home folder", account.name));
}
