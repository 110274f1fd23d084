//! A scratch folder, and PowerShell processes that start in it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

/// Variables of the machine that would change what the module does.
const FOREIGN_VARIABLES: [&str; 9] = [
    "AZDODSC_CACHE_DIRECTORY",
    "DSC_RESOURCE_PATH",
    "GITHUB_STEP_SUMMARY",
    "PIPELINERUNNER_ACTION_PATH",
    "PIPELINERUNNER_CACHE_DIRECTORY",
    "PIPELINERUNNER_DSC_FULL_DISCOVERY",
    "PIPELINERUNNER_SECRET_KEY",
    "SYSTEM_ACCESSTOKEN",
    "SYSTEM_COLLECTIONURI",
];

#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// Its processes find the built module and the sandbox's `Modules/` on `PSModulePath`, and use the
/// sandbox's `tmp/` as their temporary directory and its `.state/` for the nodes' state.
pub struct Sandbox {
    root: PathBuf,
    environment: Vec<(String, OsString)>,
    _cleanup: TempDir,
}

#[derive(Debug)]
pub struct Outcome {
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = TempDir::with_prefix("sandbox").unwrap();
        fs::create_dir(folder.path().join("tmp")).unwrap();
        Self { root: folder.path().to_owned(), environment: Vec::new(), _cleanup: folder }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative))
            .unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    /// Copies a folder of the repository, or any absolute folder, into the sandbox.
    pub fn copy(&self, from: impl AsRef<Path>, to: &str) {
        copy_folder(&crate::repository().join(from), &self.path(to));
    }

    pub fn set_env(&mut self, name: &str, value: impl Into<OsString>) {
        self.environment.push((name.to_owned(), value.into()));
    }

    /// `pwsh` with no profile and no prompts; the caller adds `-File` or `-Command`.
    pub fn pwsh(&self) -> Command {
        let inherited = std::env::var_os("PSModulePath").unwrap_or_default();
        let own = [self.path("Modules"), crate::built_module().parent().unwrap().to_owned()];
        let inherited = std::env::split_paths(&inherited).filter(|path| path.is_absolute());
        let mut command = Command::new(crate::pwsh());
        command.args(["-NoLogo", "-NoProfile", "-NonInteractive"]);
        command.current_dir(&self.root).stdin(Stdio::null());
        // In a hidden console of its own, its Ctrl+C and its code page reach no other test.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        command
            .env("PSModulePath", std::env::join_paths(own.into_iter().chain(inherited)).unwrap());
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, self.path("tmp"))));
        command.env("PIPELINERUNNER_STATE_DIRECTORY", self.path(".state"));
        command.envs([("NO_COLOR", "1"), ("POWERSHELL_TELEMETRY_OPTOUT", "1")]);
        for name in FOREIGN_VARIABLES {
            command.env_remove(name);
        }
        command.envs(self.environment.iter().cloned());
        command
    }

    /// Runs `script` as a file, after importing the module.
    pub fn run(&self, script: &str) -> Outcome {
        self.run_bare(&format!("Import-Module Dsc.PipelineRunner -ErrorAction Stop\n{script}"))
    }

    pub fn run_bare(&self, script: &str) -> Outcome {
        Outcome::of(self.pwsh().arg("-File").arg(self.write(".script.ps1", script)))
    }

    /// Runs `script`, which must succeed, and returns its output as JSON.
    pub fn json(&self, script: &str) -> serde_json::Value {
        let outcome = self.run(&format!(
            "$output = & {{\n{script}\n}}\n\
             $json = ConvertTo-Json -InputObject $output -Depth 32 -EnumsAsStrings\n\
             [IO.File]::WriteAllText(\"$PSScriptRoot/.output.json\", $json)"
        ));
        assert_eq!(outcome.exit_code, Some(0), "{}\n{}", outcome.stdout, outcome.stderr);
        eprint!("{}", outcome.stderr);
        serde_json::from_str(&self.read(".output.json")).unwrap()
    }
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = if crate::is_wine() {
            output_through_files(command)
        } else {
            command.output().unwrap()
        };
        let text = |bytes| String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        Self {
            exit_code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

/// Wine's desktop process inherits the pipes of the first program that needs it, and keeps them open.
fn output_through_files(command: &mut Command) -> Output {
    let folder = TempDir::new().unwrap();
    let paths = ["stdout", "stderr"].map(|name| folder.path().join(name));
    let [stdout, stderr] = paths.each_ref().map(|path| fs::File::create(path).unwrap());
    let status = command.stdout(stdout).stderr(stderr).status().unwrap();
    let [stdout, stderr] = paths.map(|path| fs::read(path).unwrap());
    Output { status, stdout, stderr }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap_or_else(|error| panic!("{}: {error}", from.display())) {
        let entry = entry.unwrap();
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}
