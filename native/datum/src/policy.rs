//! Capability policies cannot be enforced, so whatever one would govern is refused.

use std::fs;
use std::path::Path;

use pipeline_model::{Category, Diagnostic, Origin, Result};

/// Fails when a `Policy.yml` or `Policy.yaml` beside `<root>/Datum.yml` would govern a run.
pub fn refuse_policy(root: &Path) -> Result<()> {
    if !root.join("Datum.yml").is_file() {
        return Ok(());
    }
    let entries = fs::read_dir(root).into_iter().flatten().flatten();
    let is_policy = |entry: &fs::DirEntry| {
        ["Policy.yml", "Policy.yaml"]
            .iter()
            .any(|name| entry.file_name().eq_ignore_ascii_case(name))
    };
    match entries.filter(is_policy).map(|entry| entry.path()).min() {
        None => Ok(()),
        Some(path) => {
            let cause = format!("'{}' governs this configuration", path.display());
            Err(policy_refusal(&cause).at(Some(&Origin::whole_file(path))))
        }
    }
}

/// `cause` is a clause that says what asked for a policy, such as `-PolicyPath was given`.
pub fn policy_refusal(cause: &str) -> Diagnostic {
    let message = format!(
        "[Capability policy] Refused: {}, but this version cannot enforce a capability policy. \
         Nothing was compiled or run.",
        cause.trim_end_matches('.')
    );
    Diagnostic::error("PolicyNotSupported", message)
        .category(Category::SecurityError)
        .help("Keep the script module for this configuration, or remove the policy to run without its limits.")
}
