//! The Source hook, which yields the directory that holds the configuration.

mod authorization;
mod checkout;
mod clone;
mod export;
mod git;
mod home;
mod provenance;
mod remote;
mod revision;
mod submodules;
mod url;

use std::path::PathBuf;

use pipeline_model::actions::{Action, Catalog, Hook, invalid_context, invalid_result, returned};
use pipeline_model::{Category, Diagnostic, Handle, Host, Map, Result, Value};
use tempfile::TempDir;

pub use self::export::{Export, WorkingTree};
pub use self::home::{Home, Relation};
pub use self::provenance::Provenance;
pub use self::url::{check_git_url, is_git_url, mask_url};
use crate::action::context_text;

type BuiltIn = fn(&dyn Host, &Map) -> Result<Source>;

const BUILT_INS: [(&str, BuiltIn); 2] = [("Local", local), ("Git", clone::from_context)];

/// A configuration directory. A clone of ours is deleted when this is dropped; no other ever is.
#[derive(Debug)]
pub struct Source {
    pub directory: PathBuf,
    pub provenance: Provenance,
    clone: Option<TempDir>,
}

impl Source {
    /// Leaves a clone where it is, for `-KeepTemporaryDirectory`.
    pub fn keep(&mut self) {
        if let Some(clone) = &mut self.clone {
            clone.disable_cleanup(true);
        }
    }
}

/// Runs the Source action; an inline one wins over the name.
pub fn fetch_source(
    host: &dyn Host,
    catalog: &Catalog,
    name: &str,
    inline: Option<&Handle>,
    context: &Map,
) -> Result<Source> {
    let output = match inline {
        Some(block) => host.call_inline(block, context.clone())?,
        None => match catalog.find(Hook::Source, name, &BUILT_INS)? {
            Action::BuiltIn(fetch) => return fetch(host, context),
            Action::Script(script) => script.call(host, context.clone())?,
        },
    };
    from_result(host, &returned(output))
}

fn local(host: &dyn Host, context: &Map) -> Result<Source> {
    let path = context_text(host, context, "Path")?.ok_or_else(|| {
        invalid_context("[Actions/Source/Local] No 'Path' supplied in the action context.")
            .help("Pass -ConfigurationSourcePath.")
    })?;
    existing_directory(host, &path).ok_or_else(|| {
        let message = format!(
            "[Actions/Source/Local] The configuration path '{}' does not exist or is not a directory.",
            mask_url(&path)
        );
        let error = Diagnostic::error("SourceNotFound", message).category(Category::ObjectNotFound);
        if is_git_url(&path) { error.help("To clone a URL, add -Source Git.") } else { error }
    })
}

fn from_result(host: &dyn Host, result: &Value) -> Result<Source> {
    let path = host.text_of(result)?;
    if path.trim().is_empty() {
        return Err(invalid_result(
            "[Invoke-DscRunner] The Source action returned no configuration directory.",
        ));
    }
    existing_directory(host, &path).ok_or_else(|| {
        invalid_result(format!(
            "The Source action returned '{}', which is not a directory.",
            mask_url(&path)
        ))
        .help("The directory's path must be the action's last output.")
    })
}

fn existing_directory(host: &dyn Host, path: &str) -> Option<Source> {
    let directory = host.resolve_path(path).ok().filter(|directory| directory.is_dir())?;
    Some(Source { provenance: Provenance::of(host, &directory), directory, clone: None })
}
