//! What is particular to Windows. On Linux, `./build.sh TestWindows` runs these under Wine.
#![cfg(windows)]

mod accounts;
mod commands;
mod files;
mod first_run;
mod machine;
mod paths;
mod processes;
mod resource_server;
mod schedule;
mod scripts;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pipeline_test_support::Sandbox;

const DEFINITION: &str = r"
ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)', 'Shared\All']
PipelineRunnerSettings: { ConfigurationVersion: '0.1', PipelineRunnerVersion: '1.0' }
lookup_options: { variables: deep }
";

/// Writes a repository, as a Windows editor saves it, whose nodes all have the layer `shared`.
fn write_estate(sandbox: &Sandbox, folder: &str, nodes: &[&str], shared: &str) {
    let write = |path: &str, text: &str| {
        sandbox
            .write(&format!("{folder}/{path}"), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    };
    write("Datum.yml", DEFINITION);
    write("Shared/All.yml", shared);
    for node in nodes {
        write(&format!("Projects/Live/{node}.yml"), &format!("variables:\n  Own: {node}\n"));
    }
}

fn probe() -> PathBuf {
    std::path::absolute(env!("CARGO_BIN_EXE_windows-probe")).unwrap()
}

fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_mins(1), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Whether a probe that was started in `folder` still runs.
fn is_held(folder: &Path) -> bool {
    assert!(folder.join("lock").exists(), "no probe has started");
    File::open(folder.join("lock")).is_err()
}
