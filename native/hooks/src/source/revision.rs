//! Checking out the one commit that a revision stands for.

use pipeline_model::{Category, Diagnostic, Result};
use pipeline_process::Output;

use super::checkout::is_commit_id;
use super::git::failure;
use super::remote::Remote;

pub(super) fn check(revision: &str) -> Result<&str> {
    let revision = revision.trim();
    // Git would read the first as an option, and the others as a refspec.
    let rule = if revision.starts_with('-') {
        "may not begin with '-'"
    } else if revision.contains([':', '*']) {
        "may not contain ':' or '*'"
    } else {
        return Ok(revision);
    };
    let what = format!(
        "[Clone-Repository] Revision '{revision}' is not a valid branch, tag or commit: a revision {rule}."
    );
    Err(failure("InvalidRevision", &what).category(Category::InvalidArgument))
}

/// Checks out `revision`, or else the default branch, and returns the commit.
pub(super) fn check_out(remote: &Remote<'_>, revision: Option<&str>) -> Result<String> {
    let Some(revision) = revision else {
        let commit = head(remote)?;
        let output = switch_to(remote, &["HEAD"])?;
        return if output.succeeded() {
            Ok(commit)
        } else {
            Err(not_found(remote, "HEAD", &output))
        };
    };
    let output = switch_by_name(remote, revision)?;
    if !output.succeeded() {
        return Err(not_found(remote, revision, &output));
    }
    let commit = head(remote)?;
    if is_commit_id(revision) && !revision.eq_ignore_ascii_case(&commit) {
        let what = format!(
            "[Clone-Repository] Revision verification failed for '{}': expected HEAD '{revision}' but the clone is at '{commit}'.",
            remote.url.masked
        );
        return Err(failure("RevisionMismatch", &what).category(Category::SecurityError));
    }
    Ok(commit)
}

/// Left to itself, git prefers a tag to a branch, and takes `origin` for the default branch.
fn switch_by_name(remote: &Remote<'_>, name: &str) -> Result<Output> {
    let (tag, branch) = (format!("refs/tags/{name}"), format!("refs/remotes/origin/{name}"));
    let exists = |reference: &str| -> Result<bool> {
        let is_name = name != "HEAD" && !is_commit_id(name);
        Ok(is_name && remote.git.answer(&["show-ref", "--verify", reference])?.is_some())
    };
    let is_known = || -> Result<bool> {
        let query = ["rev-parse", "--verify", &format!("{name}^{{commit}}")];
        Ok(name != "origin" && remote.git.answer(&query)?.is_some())
    };
    match (exists(&tag)?, exists(&branch)?) {
        (true, true) => Err(ambiguous(remote, name)),
        (true, false) => switch_to(remote, &["--detach", &tag]),
        (false, true) => switch_to(remote, &["--no-track", "-B", name, &branch]),
        (false, false) if is_known()? => switch_to(remote, &["--detach", name]),
        // A clone does not know `refs/heads/x` by that name, nor a pull request's ref or commit.
        (false, false) => match remote.run(&["fetch", "--quiet", "--", "origin", name])? {
            fetched if fetched.succeeded() => switch_to(remote, &["--detach", "FETCH_HEAD"]),
            failed => Ok(failed),
        },
    }
}

fn switch_to(remote: &Remote<'_>, target: &[&str]) -> Result<Output> {
    let options = ["checkout", "--quiet", "--force", "--no-recurse-submodules"];
    remote.git.run(&[&options, target, &["--"]].concat())
}

fn head(remote: &Remote<'_>) -> Result<String> {
    remote.git.answer(&["rev-parse", "--verify", "HEAD"])?.ok_or_else(|| {
        let what = format!("The default branch of '{}' has no commit.", remote.url.masked);
        failure("CloneFailed", &what).help("Name a branch with -ConfigurationRevision.")
    })
}

fn ambiguous(remote: &Remote<'_>, name: &str) -> Diagnostic {
    let what = format!(
        "Revision '{name}' of '{}' is both the tag 'refs/tags/{name}' and the branch 'refs/heads/{name}'.",
        remote.url.masked
    );
    failure("AmbiguousRevision", &what)
        .category(Category::InvalidArgument)
        .help("Give one of those full names.")
}

fn not_found(remote: &Remote<'_>, revision: &str, output: &Output) -> Diagnostic {
    let what = format!(
        "[Clone-Repository] Could not check out revision '{revision}' from '{}'. {}",
        remote.url.masked,
        remote.complaint(output)
    );
    failure("RevisionNotFound", &what).category(Category::ObjectNotFound)
}
