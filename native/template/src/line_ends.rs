//! Undoing what a checkout did to a file's line ends, and nothing else.

use std::path::Path;

use pipeline_model::{Category, Diagnostic, Host, Origin, Result};

/// `text` is what `file` holds.
pub(crate) fn as_stored(host: &dyn Host, file: &Path, text: String) -> Result<String> {
    let is_in_checkout = || file.ancestors().any(|folder| folder.join(".git").exists());
    if text.contains("\r\n") && is_in_checkout() && was_converted(&ask_git(host, file)?) {
        return Ok(text.replace("\r\n", "\n"));
    }
    Ok(text)
}

/// A line such as `i/lf w/crlf attr/text=auto`, then a tab and the name. An untracked file has none.
fn ask_git(host: &dyn Host, file: &Path) -> Result<String> {
    let git =
        pipeline_process::git(host).ok_or_else(|| unknown(file, "git was not found on PATH."))?;
    let (folder, name) = (file.parent().unwrap_or(file), file.file_name().unwrap_or_default());
    let query = [
        "-c",
        "core.fsmonitor=false",
        "--literal-pathspecs",
        "ls-files",
        "--eol",
        "--",
        &name.to_string_lossy(),
    ];
    let output = git.current_dir(folder).args(query).run(host.cancellation())?;
    if output.succeeded() { Ok(output.stdout) } else { Err(unknown(file, output.stderr.trim())) }
}

fn was_converted(listing: &str) -> bool {
    let words: Vec<_> = listing.split('\t').next().unwrap_or_default().split([' ', '/']).collect();
    listing.starts_with("i/lf ") && !words.iter().any(|it| matches!(*it, "eol=crlf" | "-text"))
}

fn unknown(file: &Path, why: &str) -> Diagnostic {
    let message = format!(
        "The lines of '{}' end in CRLF, and Git cannot say whether it stores them so: {why}",
        file.display()
    );
    Diagnostic::error("LineEndsUnknown", message)
        .category(Category::ReadError)
        .help("Make git work in that folder, or check it out with core.autocrlf=false.")
        .at(Some(&Origin::whole_file(file)))
}
