//! Reading a source from a repository.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Host, Result, Text, document, submodule};
use pipeline_resources::{Blob, Source};
use pipeline_secrets::line_of_ciphertext;
use pipeline_template::{RepositoryPath, encrypted_in_file};

use super::NamedSource;

const MOST_ENTRIES: usize = 100_000;
const DEEPEST: usize = 50;

/// So much of a file's start is searched for what must not be copied as it is.
const SEARCHED_BYTES: u64 = 64 * 1024;

struct Reader<'a> {
    host: &'a dyn Host,
    /// The folders that are being read, from the outermost.
    open: Vec<PathBuf>,
    entries: usize,
    real_paths: BTreeSet<String>,
}

pub(super) fn read(host: &dyn Host, root: &Path, written: &Text) -> Result<NamedSource> {
    let start = RepositoryPath::find(root, written)?;
    if start.inside.is_empty() {
        return Err(unusable(written, "is the whole repository").help("Name a folder within it."));
    }
    let mut reader = Reader { host, open: Vec::new(), entries: 0, real_paths: BTreeSet::new() };
    // A purge would take it at its word.
    let empty =
        || unusable(written, "holds no file").help("Leave out Source to have an empty folder.");
    let content = reader.read(&start)?.ok_or_else(empty)?;
    Ok(NamedSource::new(written, content, reader.real_paths))
}

impl Reader<'_> {
    /// `None` for a folder without any file, which Git does not keep, and so only some checkouts have.
    fn read(&mut self, path: &RepositoryPath) -> Result<Option<Source>> {
        self.entries += 1;
        if self.entries > MOST_ENTRIES || self.open.len() > DEEPEST {
            let reason =
                format!("is past the limit of {MOST_ENTRIES} files, in folders {DEEPEST} deep");
            return Err(unusable(&path.inside, &reason).category(Category::LimitsExceeded));
        }
        if path.real.is_dir() {
            self.read_folder(path)
        } else if path.real.is_file() {
            self.real_paths.insert(path.inside.clone());
            self.read_file(path).map(|blob| Some(Source::File(blob)))
        } else {
            Err(unusable(&path.inside, "is neither a file nor a folder"))
        }
    }

    fn read_folder(&mut self, path: &RepositoryPath) -> Result<Option<Source>> {
        if self.open.contains(&path.real) {
            return Err(unusable(&path.inside, "holds a link that leads back to it"));
        }
        self.open.push(path.real.clone());
        let unreadable = |error| document::unreadable(&path.real, &error);
        let mut entries = BTreeMap::new();
        for entry in path.real.read_dir().map_err(unreadable)? {
            let name = entry.map_err(unreadable)?.file_name().into_string();
            let name =
                name.map_err(|_| unusable(&path.inside, "holds a name that is not UTF-8"))?;
            if !name.eq_ignore_ascii_case(".git") {
                entries.extend(self.read(&path.child(&name)?)?.map(|source| (name, source)));
            }
        }
        self.open.pop();
        if entries.is_empty() {
            return submodule::not_fetched(&path.real).map_or(Ok(None), Err);
        }
        Ok(Some(Source::Folder(entries)))
    }

    fn read_file(&self, RepositoryPath { real, inside, .. }: &RepositoryPath) -> Result<Blob> {
        let unreadable = |error| document::unreadable(real, &error);
        let (mut file, mut start) = (File::open(real).map_err(unreadable)?, Vec::new());
        file.by_ref().take(SEARCHED_BYTES).read_to_end(&mut start).map_err(unreadable)?;
        let text = String::from_utf8_lossy(&start);
        document::refuse_lfs_pointer(real, &text)?;
        if let Some(line) = line_of_ciphertext(&text) {
            return Err(encrypted_in_file(inside, line));
        }
        Blob::of(start.chain(file), real, &|| self.host.cancellation().check())
    }
}

fn unusable(path: &str, reason: &str) -> Diagnostic {
    Diagnostic::error("UnusableSource", format!("The source '{path}' {reason}."))
}
