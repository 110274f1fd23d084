//! What the tests of this suite set up alike.

use pipeline_test_support::Sandbox;
use serde_json::{Value, json};

/// A sandbox whose own `PSModulePath` has the module `Fleet`, and `FleetText`, which that requires.
pub(crate) fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/suites/remote/fixtures", "");
    sandbox
}

/// A server whose sessions find those modules too.
#[cfg(unix)]
pub(crate) fn server(sandbox: &Sandbox) -> Option<test_servers::SshServer> {
    let server = test_servers::SshServer::start(sandbox)?;
    server.set_env("PSModulePath", sandbox.path("Modules"));
    Some(server)
}

/// A resource whose Set runs `script`, and writes its output to the sandbox's file `name`.
pub(crate) fn deed(sandbox: &Sandbox, name: &str, target: &Value, script: &str) -> Value {
    if !script.is_empty() {
        sandbox.write(&format!("{name}.ps1"), script);
    }
    let mut deed =
        json!({ "type": "Fleet/Deed", "name": name, "properties": { "Path": sandbox.path(name) } });
    if !target.is_null() {
        deed["target"] = target.clone();
    }
    deed
}

/// `block` with `keys` laid over it. A null removes its key.
pub(crate) fn with(mut block: Value, keys: &Value) -> Value {
    let entries = block.as_object_mut().unwrap();
    entries.extend(keys.as_object().unwrap().clone());
    entries.retain(|_, value| !value.is_null());
    block
}

/// Puts a shell script before the runner's program of that name.
#[cfg(unix)]
pub(crate) fn stand_in(sandbox: &mut Sandbox, name: &str, script: &str) {
    let path = sandbox.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let folders = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    sandbox.set_env("PATH", folders);
}

pub(crate) struct Applied {
    pub records: Vec<Value>,
    /// Every stream, the verbose one included.
    pub log: String,
}

impl Applied {
    pub(crate) fn outcomes(&self) -> Vec<&str> {
        self.records.iter().map(|record| record["Outcome"].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub(crate) fn assert_outcomes(&self, expected: &[&str]) {
        assert_eq!(self.outcomes(), expected, "{}", self.log);
    }

    #[track_caller]
    pub(crate) fn assert_message(&self, index: usize, part: &str) {
        let message = &self.records[index]["ErrorMessage"];
        assert!(
            message.as_str().is_some_and(|text| text.contains(part)),
            "{message} lacks {part:?}"
        );
    }
}

/// Applies the resources with the Direct engine. `settings` are the entries of a hashtable.
pub(crate) fn apply(sandbox: &Sandbox, resources: &[Value], settings: &str) -> Applied {
    apply_with(sandbox, resources, &format!("-RunnerSettings @{{ {settings} }}"))
}

pub(crate) fn apply_with(sandbox: &Sandbox, resources: &[Value], parameters: &str) -> Applied {
    sandbox.write("node.json", json!({ "resources": resources }).to_string());
    let outcome = sandbox.run(&format!(
        "$ErrorView = 'NormalView'
        $file = Start-DscRunner node.json -Mode Set -Engine Direct -Verbose {parameters}
        ConvertTo-Json @($file.Results) -Depth 4 -EnumsAsStrings -WarningAction Ignore | Set-Content records.json"
    ));
    let log = outcome.stdout + &outcome.stderr;
    assert_eq!(outcome.exit_code, Some(0), "{log}");
    Applied { records: serde_json::from_str(&sandbox.read("records.json")).unwrap(), log }
}

/// Whether the process is gone, or soon will be.
#[cfg(unix)]
pub(crate) fn ends(id: &str) -> bool {
    (0..300).any(|_| {
        let has_ended = !is_running(id);
        std::thread::sleep(std::time::Duration::from_millis(if has_ended { 0 } else { 100 }));
        has_ended
    })
}

#[cfg(unix)]
pub(crate) fn is_running(id: &str) -> bool {
    let listed =
        std::process::Command::new("ps").args(["-o", "stat=", "-p", id.trim()]).output().unwrap();
    listed.status.success() && !listed.stdout.trim_ascii().starts_with(b"Z")
}

/// Waits for what another process is to bring about.
#[cfg(unix)]
#[track_caller]
pub(crate) fn until(holds: impl Fn() -> bool) {
    let came = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        holds()
    });
    assert!(came, "it never happened");
}

/// Starts `script`, whose output goes to the sandbox's file `<name>.log`.
#[cfg(unix)]
pub(crate) fn start(sandbox: &Sandbox, name: &str, script: &str) -> std::process::Child {
    let log = std::fs::File::create(sandbox.path(&format!("{name}.log"))).unwrap();
    let script = sandbox.write(&format!("{name}.run.ps1"), script);
    let mut command = sandbox.pwsh();
    command.arg("-File").arg(script).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap()
}

/// The notifications that are on record below `state`.
#[cfg(unix)]
pub(crate) fn records(state: &std::path::Path) -> Vec<std::path::PathBuf> {
    let paths =
        walkdir::WalkDir::new(state).into_iter().flatten().map(walkdir::DirEntry::into_path);
    paths
        .filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("notified-"))
        .collect()
}
