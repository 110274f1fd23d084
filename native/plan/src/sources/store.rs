//! The folder beside the compiled files that holds their sources, each file under its hash.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Host, Result, Text, files};
use pipeline_resources::{Blob, Source};

use super::{NamedSource, listing_of};

const FOLDER: &str = "embedded-sources";

pub struct Store(PathBuf);

impl Store {
    /// That of the compiled files in `folder`.
    pub fn beside(folder: &Path) -> Self {
        Self(folder.join(FOLDER))
    }

    /// Adds what it lacks of `sources`, and returns the hashes of all their parts.
    pub fn add<'a>(
        &self,
        host: &dyn Host,
        sources: impl Iterator<Item = &'a NamedSource>,
    ) -> Result<HashSet<&'a str>> {
        let (watch, mut hashes) = (|| host.cancellation().check(), HashSet::new());
        let holds = |hash: &str| {
            let path = self.0.join(hash);
            File::open(&path)
                .is_ok_and(|file| Blob::of(file, &path, &watch).is_ok_and(|it| it.sha256 == hash))
        };
        for source in sources {
            if !hashes.insert(&*source.sha256) {
                continue;
            }
            for (_, blob) in source.content.files("") {
                if hashes.insert(&blob.sha256) && !holds(&blob.sha256) {
                    self.write(&blob.sha256, |file| {
                        blob.copy_to(file, &watch).map_err(io::Error::other)
                    })?;
                }
            }
            if !holds(&source.sha256) {
                self.write(&source.sha256, |file| file.write_all(&listing_of(&source.content)))?;
            }
        }
        Ok(hashes)
    }

    /// Removes all that it has but these `hashes`. Whatever else lies in its folder stays.
    pub fn keep_only(&self, hashes: &HashSet<&str>) {
        for entry in self.0.read_dir().into_iter().flatten().flatten() {
            if entry
                .file_name()
                .to_str()
                .is_some_and(|name| is_hash(name) && !hashes.contains(name))
            {
                _ = fs::remove_file(entry.path());
            }
        }
        _ = fs::remove_dir(&self.0);
    }

    pub(super) fn read(&self, path: &Text, hash: &str) -> Result<NamedSource> {
        let read = || {
            let mut content = serde_json::from_slice(&fs::read(self.find(hash)?).ok()?).ok()?;
            self.locate(&mut content)?;
            Some(NamedSource::new(path, content, BTreeSet::new())).filter(|it| it.sha256 == hash)
        };
        read().ok_or_else(|| {
            let message =
                format!("The source '{path}' is missing from '{}', or damaged.", self.0.display());
            Diagnostic::error("SourceMissing", message)
                .category(Category::ObjectNotFound)
                .help("Copy the whole folder that the compile wrote.")
        })
    }

    fn locate(&self, source: &mut Source) -> Option<()> {
        match source {
            Source::File(blob) => {
                blob.path = self.find(&blob.sha256)?;
                (blob.path.metadata().ok()?.len() == blob.size).then_some(())
            }
            Source::Folder(entries) => entries.values_mut().try_for_each(|it| self.locate(it)),
        }
    }

    fn find(&self, hash: &str) -> Option<PathBuf> {
        is_hash(hash).then(|| self.0.join(hash))
    }

    fn write(
        &self,
        hash: &str,
        fill: impl FnOnce(&mut dyn io::Write) -> io::Result<()>,
    ) -> Result<()> {
        let written =
            fs::create_dir_all(&self.0).and_then(|()| files::write_whole(&self.0.join(hash), fill));
        written.map_err(|error| {
            error.downcast().unwrap_or_else(|error| {
                let message = format!("Cannot write to '{}': {error}.", self.0.display());
                Diagnostic::error("OutputNotWritable", message).category(Category::WriteError)
            })
        })
    }
}

fn is_hash(name: &str) -> bool {
    name.len() == 64 && name.bytes().all(|digit| digit.is_ascii_hexdigit())
}
