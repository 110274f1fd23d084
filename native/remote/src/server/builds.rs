//! The package's builds of the resource server: `servers/<runtime>/dsc-resource-server`.

use std::path::{Path, PathBuf};

use pipeline_protocol::PROGRAM;

#[derive(Clone)]
pub(crate) struct Builds(PathBuf);

/// Why the resource server cannot run on a machine that has been reached.
pub(super) struct Obstacle {
    pub cause: String,
    pub advice: String,
}

impl Builds {
    pub(crate) fn in_module(root: &Path) -> Self {
        Self(root.join("servers"))
    }

    /// `system` and `architecture` are the target's words for them: those of `uname`, or of its facts.
    pub(super) fn find(&self, system: &str, architecture: &str) -> Result<PathBuf, Obstacle> {
        let runtime = runtime_of(system, architecture);
        let extension = if runtime.starts_with("win-") { "exe" } else { "" };
        let program = self.0.join(&runtime).join(PROGRAM).with_extension(extension);
        if program.is_file() {
            return Ok(program);
        }
        Err(Obstacle {
            cause: format!("This copy of the module has no resource server for {runtime}"),
            advice: format!(
                "Put a build for it at '{}', or use PowerShell resources there.",
                program.display()
            ),
        })
    }
}

/// As .NET names it. It becomes part of a path, so nothing else of the target's words is kept.
fn runtime_of(system: &str, architecture: &str) -> String {
    let word = |text: &str| {
        match &*text.to_ascii_lowercase() {
            "windows" => "win",
            "macos" => "osx",
            "x86_64" | "amd64" => "x64",
            "aarch64" => "arm64",
            other => other,
        }
        .replace(|it: char| !it.is_ascii_alphanumeric(), "_")
    };
    format!("{}-{}", word(system), word(architecture))
}

#[cfg(test)]
mod tests {
    use super::runtime_of;

    #[test]
    fn a_targets_words_name_a_runtime_and_no_other_folder() {
        for (system, architecture, runtime) in [
            ("Linux", "x86_64", "linux-x64"),
            ("Linux", "aarch64", "linux-arm64"),
            ("Windows", "X64", "win-x64"),
            ("macOS", "Arm64", "osx-arm64"),
            ("Linux", "/../..", "linux-______"),
        ] {
            assert_eq!(runtime_of(system, architecture), runtime);
        }
    }
}
