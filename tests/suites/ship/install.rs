//! The ways in which the module reaches a machine.

use std::path::Path;
use std::process::Command;

use pipeline_test_support::{Outcome, Sandbox, built_module, optional_program, repository, skip};

use crate::{copy_examples, files_below, succeeded};

const CLEAN_RUN: &str = "3 of 3: Test is clean";

pub(crate) fn package(sandbox: &Sandbox, arguments: &[&str]) -> Outcome {
    let script = repository().join("build/New-Package.ps1");
    let mut command = sandbox.pwsh();
    Outcome::of(command.arg("-File").arg(script).args(["-Destination", "feed"]).args(arguments))
}

/// A sandbox that is also the home of its processes, which cannot see the built module.
pub(crate) fn new_account() -> Sandbox {
    let mut sandbox = Sandbox::new();
    let folders = [
        ("HOME", "home"),
        ("XDG_CACHE_HOME", "home/.cache"),
        ("XDG_CONFIG_HOME", "home/.config"),
        ("XDG_DATA_HOME", "home/.local/share"),
    ];
    for (name, folder) in folders {
        std::fs::create_dir_all(sandbox.path(folder)).unwrap();
        sandbox.set_env(name, sandbox.path(folder));
    }
    sandbox.set_env("PSModulePath", "");
    sandbox
}

#[test]
fn the_package_installs_from_a_local_repository_and_runs_the_example() {
    if !cfg!(target_os = "linux") {
        return skip("only on Linux can a test give PSResourceGet a home of its own");
    }
    let sandbox = new_account();
    copy_examples(&sandbox, "examples");
    succeeded(package(&sandbox, &[]));
    succeeded(sandbox.run_bare(
        "$ErrorActionPreference = 'Stop'
         Get-PSResourceRepository | Unregister-PSResourceRepository
         Register-PSResourceRepository -Name Local -Uri (Convert-Path feed) -Trusted
         Install-PSResource Dsc.PipelineRunner -Repository Local",
    ));

    let version = env!("CARGO_PKG_VERSION");
    let installed =
        sandbox.path("home/.local/share/powershell/Modules/Dsc.PipelineRunner").join(version);
    let files = files_below(&installed);
    for file in files_below(&built_module()) {
        assert!(files.contains(&file), "{} was not installed: {files:#?}", file.display());
    }
    let console = succeeded(sandbox.run_bare(
        "./examples/Invoke-Demo.ps1 -Module Dsc.PipelineRunner -ScratchPath demo
         (Get-Module Dsc.PipelineRunner).ModuleBase",
    ));
    assert!(console.contains(CLEAN_RUN), "{console}");
    assert_eq!(console.lines().last().map(Path::new), Some(&*installed));
}

#[test]
fn no_package_is_made_without_a_runtime_that_was_asked_for() {
    let sandbox = new_account();
    let outcome = package(&sandbox, &["-Runtime", "freebsd-x64"]);
    assert_eq!(outcome.exit_code, Some(1));
    assert!(outcome.stderr.contains("freebsd-x64"), "{outcome:?}");
    assert!(!sandbox.path("feed").exists());
}

#[test]
fn a_missing_native_library_names_the_runtime_the_path_and_those_shipped() {
    let sandbox = Sandbox::new();
    sandbox.copy(built_module(), "Dsc.PipelineRunner");
    let runtimes = sandbox.path("Dsc.PipelineRunner/runtimes");
    let library = files_below(&runtimes).remove(0);
    let runtime = library.iter().next().unwrap();
    std::fs::remove_dir_all(&runtimes).unwrap();
    std::fs::create_dir_all(runtimes.join("freebsd-x64")).unwrap();

    let message = succeeded(
        sandbox
            .run_bare("try { Import-Module ./Dsc.PipelineRunner } catch { $_.Exception.Message }"),
    );
    let expected = [
        format!("no native library for {}", runtime.display()),
        format!("{}' does not exist", library.display()),
        "This copy ships: freebsd-x64.".to_owned(),
    ];
    for part in expected {
        assert!(message.contains(&part), "{message}");
    }
}

#[test]
#[ignore = "slow: builds the whole module from a clone"]
fn a_fresh_clone_builds_and_runs_the_demo() {
    let Some(git) = optional_program("git") else { return };
    if !repository().join(".git").exists() {
        return skip("the source is not a Git repository");
    }
    let mut sandbox = Sandbox::new();
    let mut url = std::ffi::OsString::from("file://");
    url.push(repository());
    succeeded(Outcome::of(
        Command::new(git).args(["clone", "--quiet"]).arg(url).arg(sandbox.path("clone")),
    ));

    // Kept between runs, but apart from the workspace's own: cargo would mistake one build for the other.
    sandbox.set_env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("clone"));
    sandbox.set_env("PSModulePath", "");
    let build = ["-File", "clone/build.ps1", "Demo", "-Configuration", "Debug"];
    let console = succeeded(Outcome::of(sandbox.pwsh().args(build)));
    assert!(console.contains(CLEAN_RUN), "{console}");
    assert!(sandbox.path("clone/output/demo/reports/drift/report.html").is_file());
}
