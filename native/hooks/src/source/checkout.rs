//! What Git's own files say about a folder. Starting git would cost more than a small run takes.

use std::fs;
use std::path::{Path, PathBuf};

/// Git itself follows no more symbolic references than this.
const MAX_LINKS: usize = 5;

/// The working tree that holds a folder.
pub(super) struct Checkout {
    pub top: PathBuf,
    /// Holds `HEAD`. Each linked worktree has its own.
    own: PathBuf,
    /// Holds the branches and the settings, which worktrees share.
    common: PathBuf,
}

impl Checkout {
    pub(super) fn around(folder: &Path) -> Option<Self> {
        let folder = folder.canonicalize().ok()?;
        let (top, own) =
            folder.ancestors().find_map(|it| Some((it.to_owned(), git_directory(it)?)))?;
        let common = first_line(&own.join("commondir")).map_or(own.clone(), |path| own.join(path));
        Some(Self { top, own, common })
    }

    /// Whether the references are in Git's binary format, which only git reads.
    pub(super) fn has_reftable(&self) -> bool {
        self.common.join("reftable").is_dir()
    }

    /// The commit that is checked out; there is none before the first.
    pub(super) fn commit(&self) -> Option<String> {
        let mut target = first_line(&self.own.join("HEAD"))?;
        for _ in 0..MAX_LINKS {
            let Some(name) = target.strip_prefix("ref:").map(str::trim) else { break };
            target = first_line(&self.common.join(name)).or_else(|| self.packed(name))?;
        }
        is_commit_id(&target).then_some(target)
    }

    /// The URL of `origin`, or else of the first remote. It may hold a password.
    pub(super) fn remote_url(&self) -> Option<String> {
        let settings = fs::read(self.common.join("config")).ok()?;
        let settings = String::from_utf8_lossy(&settings);
        let (mut remote, mut urls) = (None, Vec::new());
        for line in settings.lines().map(str::trim) {
            if let Some(section) = line.strip_prefix('[') {
                remote = section.strip_prefix("remote \"").and_then(|name| name.split('"').next());
            } else if let (Some(remote), Some((key, value))) = (remote, line.split_once('='))
                && key.trim().eq_ignore_ascii_case("url")
            {
                urls.push((remote, value.trim().trim_matches('"')));
            }
        }
        let (_, url) = urls.iter().find(|(remote, _)| *remote == "origin").or(urls.first())?;
        Some((*url).to_owned())
    }

    fn packed(&self, name: &str) -> Option<String> {
        let references = fs::read(self.common.join("packed-refs")).ok()?;
        let references = String::from_utf8_lossy(&references);
        let mut entries = references.lines().filter_map(|line| line.split_once(' '));
        entries.find(|(_, reference)| *reference == name).map(|(id, _)| id.to_owned())
    }
}

/// Whether `text` is a whole SHA-1 or SHA-256 id.
pub(super) fn is_commit_id(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// In a linked worktree or a submodule, `.git` is a file that names the directory.
fn git_directory(folder: &Path) -> Option<PathBuf> {
    let entry = folder.join(".git");
    if entry.join("HEAD").is_file() {
        return Some(entry);
    }
    Some(folder.join(first_line(&entry)?.strip_prefix("gitdir:")?.trim()))
}

fn first_line(file: &Path) -> Option<String> {
    Some(fs::read_to_string(file).ok()?.lines().next()?.trim().to_owned())
}
