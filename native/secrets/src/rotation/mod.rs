//! Encrypting a repository's values anew, and changing no other byte.

mod source;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use pipeline_model::{Category, Diagnostic, Host, Result};
use source::{Occurrence, Source};

use crate::commands::ListStores;
use crate::keys::Keys;
use crate::recipients::Recipients;
use crate::repository::{DEFINITION, Listing, check_writable, overwrite, repository_of};
use crate::sealed::damaged;

/// For the folder that holds a file's nearest `Datum.yml`, if it has one.
pub(crate) type RecipientsOf<'a> = &'a dyn Fn(Option<&Path>) -> Result<Rc<Recipients>>;

/// Writes nothing until every value has been opened, and nothing at all in a preview. Returns the
/// files that change.
pub(crate) fn rotate(
    host: &dyn Host,
    root: &Path,
    keys: &Keys,
    recipients_of: RecipientsOf<'_>,
    stores_of: ListStores,
    is_preview: bool,
) -> Result<Vec<PathBuf>> {
    let mut rotation = Rotation { host, keys, recipients_of, repositories: HashMap::new() };
    let (Listing { files, links }, mut changes) = (Listing::of(root)?, Vec::new());
    let definitions = files.iter().filter(|path| path.ends_with(DEFINITION));
    // A repository whose stores cannot be listed does not compile, so no run opens their values.
    let stores = definitions.filter_map(|path| stores_of(path.parent()?).ok()).flatten();
    let ways_out: Vec<_> =
        links.into_iter().map(|it| ("link", it)).chain(stores.map(|it| ("store", it))).collect();
    for path in files {
        host.cancellation().check()?;
        changes.extend(rotation.file(&path)?.map(|content| (path, content)));
    }
    for (kind, path) in ways_out.iter().filter(|(_, path)| leads_to_values_outside(path, root)) {
        host.warn(&format!(
            "The {kind} '{}' leads to encrypted values outside -Path, which are left as they are.",
            path.display()
        ));
    }
    if !is_preview {
        write_all(&changes)?;
    }
    Ok(changes.into_iter().map(|(path, _)| path).collect())
}

fn write_all(changes: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    for (path, _) in changes {
        check_writable(path).map_err(|error| not_written(path, &error, 0))?;
    }
    for (done, (path, content)) in changes.iter().enumerate() {
        overwrite(path, content).map_err(|error| not_written(path, &error, done))?;
    }
    Ok(())
}

struct Rotation<'a> {
    host: &'a dyn Host,
    keys: &'a Keys,
    recipients_of: RecipientsOf<'a>,
    repositories: HashMap<Option<PathBuf>, Repository>,
}

struct Repository {
    recipients: Rc<Recipients>,
    /// A value that was pasted twice stays the same in both places, since merges compare them.
    renewed: HashMap<String, String>,
}

impl Rotation<'_> {
    /// The new content of a file that changes.
    fn file(&mut self, path: &Path) -> Result<Option<Vec<u8>>> {
        let Some(source) = Source::read(path)? else { return Ok(None) };
        let mut replacements = Vec::new();
        for occurrence in source.occurrences() {
            if let Some(renewed) = self.renew(path, &occurrence)? {
                replacements.push((occurrence, renewed));
            }
        }
        (!replacements.is_empty()).then(|| source.with(&replacements)).transpose()
    }

    fn renew(&mut self, path: &Path, occurrence: &Occurrence) -> Result<Option<String>> {
        let Occurrence { sealed, origin, is_remark, .. } = occurrence;
        // No run can open it. A README or a comment may only show what a value looks like.
        if sealed.check(None).is_err() {
            if !is_remark {
                self.host.warn(&format!("{} It is left as it is.", damaged(Some(origin))));
            }
            return Ok(None);
        }
        let secret = match self.keys.open(sealed, Some(origin)) {
            Err(error) if *is_remark => {
                self.host.warn(&format!("{error} No run reads it, and it is left as it is."));
                return Ok(None);
            }
            opened => opened?,
        };
        let repository = match self.repositories.entry(repository_of(path)?) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let recipients = (self.recipients_of)(new.key().as_deref())?;
                new.insert(Repository { recipients, renewed: HashMap::new() })
            }
        };
        Ok(Some(match repository.renewed.entry(sealed.content.clone()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(repository.recipients.seal(&secret)?).clone(),
        }))
    }
}

/// What lies outside `root` is another's to change.
fn leads_to_values_outside(way: &Path, root: &Path) -> bool {
    let (Ok(real), Ok(root)) = (way.canonicalize(), root.canonicalize()) else { return false };
    let has_values = |path: &PathBuf| {
        Source::read(path).ok().flatten().is_some_and(|it| !it.occurrences().is_empty())
    };
    !real.starts_with(root) && Listing::of(&real).is_ok_and(|it| it.files.iter().any(has_values))
}

fn not_written(path: &Path, error: &io::Error, done: usize) -> Diagnostic {
    let message =
        format!("'{}' cannot be written: {error}. {done} file(s) were changed.", path.display());
    Diagnostic::error("SecretFileNotWritten", message)
        .category(Category::WriteError)
        .help("Mend that, and run the command again with both an old and a new key.")
}
