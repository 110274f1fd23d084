//! The Process target, and the build for arm64.

use std::process::Command;

use pipeline_test_support::{Outcome, Sandbox, built_module, optional_program, skip};
use serde_json::json;

use super::{built_in, file};
use crate::estate::{apply, sandbox, stand_in, with};

/// The server is kept in the sandbox.
fn sandbox_with_home() -> Sandbox {
    let mut sandbox = sandbox();
    sandbox.set_env("HOME", sandbox.root().to_owned());
    sandbox
}

#[test]
fn it_has_the_runners_environment_and_location_and_never_restarts_it() {
    let mut sandbox = sandbox_with_home();
    stand_in(&mut sandbox, "shutdown", "touch restarted");
    sandbox.set_env("name", "Oslo");
    let target = json!({ "action": "Process" });
    let shows = json!({ "Run": "echo $name $(ps -o comm= -p $PPID) >seen", "Creates": "seen" });
    let resources = [
        with(built_in("Command", "a", &target, &shows), &json!({ "literal": "Run" })),
        built_in("Reboot", "b", &target, &json!({ "WhenExists": "seen" })),
    ];

    let applied = apply(&sandbox, &resources, "");

    applied.assert_outcomes(&["Changed", "Error"]);
    applied.assert_message(1, "the local host cannot safely restart itself");
    assert!(
        sandbox.read("seen").starts_with("Oslo server-") && !sandbox.path("restarted").exists()
    );
}

/// Only the test's own namespace hands programs for arm64 to qemu.
#[test]
fn the_build_for_arm64_runs_under_qemu() {
    let Some(qemu) = optional_program("qemu-aarch64-static") else { return };
    if !built_module().join("servers/linux-arm64").exists() {
        return skip("the module was built without the resource server for linux-arm64");
    }
    let mut sandbox = sandbox_with_home();
    stand_in(&mut sandbox, "uname", "echo Linux aarch64");
    sandbox.write("site/index.html", "Welcome");
    let target = json!({ "action": "Process" });
    let resources = [
        file(&sandbox, "facts", &target, "$($Facts.Architecture)"),
        built_in("Directory", "a", &target, &json!({ "Path": "copy", "Source": "site" })),
        built_in(
            "Command",
            "b",
            &target,
            &json!({ "Run": "cp copy/index.html b", "Creates": "b" }),
        ),
    ];
    sandbox.write("node.json", json!({ "resources": resources }).to_string());
    let script =
        "1, 2 | % { (Start-DscRunner node.json -Mode Set 6>$null).Results.Outcome -join ' ' }";
    let register = format!(
        r#"mkdir formats && mount -t binfmt_misc formats formats &&
        printf %s ':arm64:M:18:\xb7\x00::{}:' >formats/register && touch ready && exec "$@""#,
        qemu.display()
    );
    let (pwsh, mut command) = (sandbox.pwsh(), Command::new("unshare"));
    command.args(["--user", "--map-root-user", "--mount", "sh", "-c", &register, "sh"]);
    command.arg(pwsh.get_program()).args(pwsh.get_args()).args(["-Command", script]);
    command.envs(pwsh.get_envs().filter_map(|(name, value)| Some((name, value?))));

    let outcome = Outcome::of(command.current_dir(sandbox.root()));

    if !sandbox.path("ready").exists() {
        return skip("a namespace cannot have formats of its own before Linux 6.7");
    }
    assert_eq!(
        outcome.stdout, "Changed Changed Changed\nUnchanged Unchanged Unchanged\n",
        "{outcome:?}"
    );
    assert_eq!([sandbox.read("facts"), sandbox.read("b")], ["Arm64", "Welcome"]);
}
