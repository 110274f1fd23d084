//! The built-in Git action.

use pipeline_model::actions::invalid_context;
use pipeline_model::{Category, Failure, Host, Map, Result, document, files, sh_word};
use tempfile::TempDir;

use super::authorization::Authorization;
use super::git::{Git, failure};
use super::remote::Remote;
use super::submodules::{self, Submodule};
use super::url::{GitUrl, identity};
use super::{Provenance, Source, revision};
use crate::action::context_text;

pub(super) fn from_context(host: &dyn Host, context: &Map) -> Result<Source> {
    let text = |key| context_text(host, context, key);
    let url = text("Url")?.or(text("Path")?).ok_or_else(|| {
        invalid_context("[Actions/Source/Git] No 'Url' supplied in the action context.")
            .help("Pass the URL as -ConfigurationSourcePath.")
    })?;
    let url = GitUrl::parse(&url)?;
    let (revision, token) = (text("Revision")?, text("Token")?);
    let revision = revision.as_deref().map(revision::check).transpose()?;
    let authorization =
        url.https.as_ref().and_then(|remote| Authorization::choose(host, remote, token.as_deref()));

    let directory = empty_directory(host)?;
    let mut git = Git::find(host, directory.path())?;
    if let Some(command) = ssh_command(host, context)? {
        git = git.with_variable("GIT_SSH_COMMAND", &command);
    }
    let remote = Remote { git, url, authorization };
    let commit = fetch(&remote, revision)?;
    host.info(&format!(
        "[Clone-Repository] Cloned '{}' at commit '{commit}' into '{}'.",
        remote.url.masked,
        directory.path().display()
    ));
    let repository = Some(identity(&remote.url.argument));
    let provenance = Provenance { commit: Some(commit), repository };
    Ok(Source { directory: directory.path().to_owned(), provenance, clone: Some(directory) })
}

/// The command for git's shell that uses the context's key and host keys, if it has either.
fn ssh_command(host: &dyn Host, context: &Map) -> Result<Option<String>> {
    let mut options = Vec::new();
    for (key, option, with) in [
        ("KeyFilePath", "IdentityFile", "IdentitiesOnly=yes"),
        ("KnownHostsPath", "UserKnownHostsFile", "StrictHostKeyChecking=yes"),
    ] {
        if let Some(written) = context_text(host, context, key)? {
            // ssh reads the word once more, as a line of its configuration.
            let path = host
                .resolve_path(&written)?
                .to_string_lossy()
                .replace('\\', "/")
                .replace('%', "%%");
            options.push(format!("-o {} -o {with}", sh_word(&format!("{option}=\"{path}\""))));
        }
    }
    Ok((!options.is_empty()).then(|| format!("ssh -o BatchMode=yes {}", options.join(" "))))
}

fn empty_directory(host: &dyn Host) -> Result<TempDir> {
    files::private_directory(&host.temporary_directory(), "clone").map_err(|error| {
        failure("CloneFailed", &format!("No temporary directory could be made: {error}."))
            .category(Category::WriteError)
    })
}

/// Fills the directory with all that a user's own checkout would hold, and returns the commit.
fn fetch(remote: &Remote<'_>, revision: Option<&str>) -> Result<String> {
    clone(remote)?;
    let commit = revision::check_out(remote, revision)?;
    fetch_large_files(remote)?;
    for submodule in submodules::list(&remote.git)? {
        fetch_submodule(remote, &submodule).map_err(|mut error| {
            error.message = format!("{} It is the submodule '{}'.", error.message, submodule.path);
            error
        })?;
    }
    Ok(commit)
}

/// With all its history and tags, which a handler may ask `git` about.
fn clone(remote: &Remote<'_>) -> Result<()> {
    let options = ["clone", "--quiet", "--no-checkout", "--origin", "origin"];
    // On Windows, the temporary directory may lie deeper than the user's own checkout.
    let long_paths = ["--config", "core.longpaths=true"];
    let place = ["--", &remote.url.argument, "."];
    let output = remote.run(&[&options[..], &long_paths, &place].concat())?;
    if output.succeeded() {
        return Ok(());
    }
    let what = format!(
        "[Clone-Repository] git clone of '{}' failed with exit code {}. {}",
        remote.url.masked,
        output.exit_code.unwrap_or(-1),
        remote.complaint(&output)
    );
    Err(failure("CloneFailed", &what).help(sign_in_advice(remote)))
}

fn sign_in_advice(remote: &Remote<'_>) -> &'static str {
    match (&remote.url.https, &remote.authorization) {
        (None, _) => "Over SSH, the host must be known and the key usable without a prompt.",
        (_, Some(token)) if !token.may_be_name => {
            "Check the URL and the token. A redirect to another host never gets the token."
        }
        _ => {
            "If the server needs a token, give Token in -SourceContext, or -JITToken. SYSTEM_ACCESSTOKEN goes to Azure DevOps only."
        }
    }
}

fn fetch_large_files(remote: &Remote<'_>) -> Result<()> {
    let git = &remote.git;
    let tracked = git.run(&["ls-files", "-z", "--", ":(attr:filter=lfs)"])?.stdout;
    let is_pointer = |path: &&str| {
        let refusal = document::read_text(&git.directory.join(path)).err();
        refusal.is_some_and(|error| error.is(Failure::NotFetched))
    };
    let Some(pointer) = tracked.split('\0').find(is_pointer) else { return Ok(()) };
    let mut output = git.run(&["lfs", "install", "--local", "--force", "--skip-repo"])?;
    if output.succeeded() {
        output = remote.run(&["lfs", "pull", "origin"])?;
    }
    if output.succeeded() {
        return Ok(());
    }
    let what = format!(
        "'{pointer}' in '{}' is a Git LFS pointer, and its content could not be fetched. {}",
        remote.url.masked,
        remote.complaint(&output)
    );
    Err(failure(document::LFS_POINTER, &what)
        .help("Git LFS must be installed, and reach its server."))
}

/// A submodule's URL passes the same rules, and the token goes along only to the same origin.
fn fetch_submodule(parent: &Remote<'_>, submodule: &Submodule) -> Result<()> {
    let url = GitUrl::parse(&submodule.url)?;
    let authorization = url.https.as_ref().and_then(|remote| {
        let inherited = parent.authorization.clone().filter(|token| token.origin == remote.origin);
        inherited.or_else(|| Authorization::choose(parent.git.host, remote, None))
    });
    let mut git = parent.git.clone();
    git.directory.push(&submodule.path);
    fetch(&Remote { git, url, authorization }, Some(&submodule.commit)).map(drop)
}
