//! The files of a revision, written out without touching the repository's checkout or index.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use pipeline_model::files::private_directory;
use pipeline_model::{Category, Diagnostic, Failure, Host, Result};
use tempfile::TempDir;

use super::git::Git;

/// They would thin the files out, write beside the repository's own index, or start a program.
const SWITCHED_OFF: [&str; 4] =
    ["core.sparseCheckout", "core.splitIndex", "core.fsmonitor", "submodule.recurse"];

/// Its files are deleted when it is dropped.
#[derive(Debug)]
pub struct Export {
    /// The counterpart of the folder that it was made from. The revision may lack it.
    pub folder: PathBuf,
    /// The whole revision.
    pub top: PathBuf,
    _scratch: TempDir,
}

impl Export {
    /// Exports `revision` of the repository that holds `folder`, with its submodules and large files.
    pub fn of(host: &dyn Host, folder: &Path, revision: &str) -> Result<Self> {
        let not_found = |why: &str| {
            let message = format!("'{revision}' is neither a folder nor a Git revision: {why}");
            Diagnostic::error("RevisionNotFound", message)
                .failure(Failure::UnknownRevision)
                .category(Category::ObjectNotFound)
        };
        if !folder.is_dir() {
            return Err(not_found(&format!("'{}' is not a folder.", folder.display())));
        }
        let git = Git::find(host, folder).map_err(|_| not_found("git was not found on PATH."))?;
        let found =
            git.run(&["rev-parse", "--absolute-git-dir", "--show-toplevel", "--show-prefix"])?;
        let [repository, checkout, prefix] = found.stdout.lines().collect::<Vec<_>>()[..] else {
            return Err(not_found(found.stderr.trim()));
        };
        let Some(commit) = commit_of(&git, revision)? else {
            return Err(not_found("the repository has no such commit.")
                .help("A pipeline's checkout is often shallow: have it fetch more history."));
        };
        let scratch = private_directory(&host.temporary_directory(), "revision").map_err(failed)?;
        let mut settings = SWITCHED_OFF.map(|key| (key.to_owned(), "false".to_owned())).to_vec();
        settings.push(("core.hooksPath".to_owned(), text(&scratch.path().join("no-hooks"))));
        let git = git
            .with_settings(&settings)
            .with_variable("GIT_LFS_SKIP_SMUDGE", "0")
            .with_variable("GIT_INDEX_FILE", &text(&scratch.path().join("index")));
        let tree = Tree { repository: repository.into(), checkout: checkout.into(), commit };
        let files = scratch.path().join("files");
        tree.write(&git, &files)?;
        tree.link(&git, &files, scratch.path())?;
        Ok(Self {
            folder: files.join(prefix).components().collect(),
            top: files,
            _scratch: scratch,
        })
    }
}

/// The working tree that an [`Export`] is compared with.
pub struct WorkingTree {
    pub top: PathBuf,
    /// The files and folders that Git ignores, and so no revision has.
    pub ignored: HashSet<PathBuf>,
}

impl WorkingTree {
    /// `None` when `folder` lies in none.
    pub fn around(host: &dyn Host, folder: &Path) -> Result<Option<Self>> {
        let Ok(git) = Git::find(host, folder) else { return Ok(None) };
        let found = git.run(&["rev-parse", "--show-cdup"])?;
        if !found.succeeded() {
            return Ok(None);
        }
        let levels = Path::new(found.stdout.trim()).components().count();
        let top = folder.ancestors().nth(levels).unwrap_or(folder).to_owned();
        let arguments =
            ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        let listed = Git::find(host, &top)?.run(&arguments)?.stdout;
        let ignored = listed
            .split_terminator('\0')
            .map(|path| top.join(path).components().collect())
            .collect();
        Ok(Some(Self { top, ignored }))
    }
}

struct Tree {
    repository: PathBuf,
    /// Where its working tree is, or would be.
    checkout: PathBuf,
    commit: String,
}

impl Tree {
    fn write(&self, git: &Git<'_>, destination: &Path) -> Result<()> {
        fs::create_dir_all(destination).map_err(failed)?;
        let own = self.aim(git, destination);
        let run = |arguments: &[&str]| {
            let output = own.run(arguments)?;
            if output.succeeded() { Ok(output.stdout) } else { Err(failed(output.stderr.trim())) }
        };
        run(&["read-tree", &self.commit])?;
        run(&["checkout-index", "--all"])?;
        for entry in run(&["ls-files", "--stage", "-z"])?.split('\0') {
            let link = entry.strip_prefix("160000 ").and_then(|link| link.split_once(" 0\t"));
            let Some((commit, path)) = link else { continue };
            match self.submodule(git, path, commit, destination)? {
                Some(submodule) => submodule.write(git, &destination.join(path))?,
                // The compile refuses an empty submodule that it needs.
                None => git.host.warn(&format!(
                    "The Git submodule '{path}' is left empty: its commit {commit} has not been fetched."
                )),
            }
        }
        Ok(())
    }

    /// Makes `files` a working tree at this commit, so that a handler's `git` answers as it did then.
    /// The repository is not told of it: `folder` holds all that Git keeps for such a tree.
    fn link(&self, git: &Git<'_>, files: &Path, folder: &Path) -> Result<()> {
        let own = self.aim(git, files);
        let common = own.answer(&["rev-parse", "--git-common-dir"])?.unwrap_or_default();
        // The index is that of the submodule which was written last.
        own.run(&["read-tree", &self.commit])?;
        fs::write(folder.join("HEAD"), &self.commit)
            .and_then(|()| fs::write(folder.join("commondir"), common))
            .and_then(|()| fs::write(files.join(".git"), format!("gitdir: {}", folder.display())))
            .map_err(failed)
    }

    /// Git keeps the repository of a submodule that has since been removed.
    fn submodule(
        &self,
        git: &Git<'_>,
        path: &str,
        commit: &str,
        here: &Path,
    ) -> Result<Option<Self>> {
        let checkout = self.checkout.join(path);
        for repository in [checkout.join(".git"), self.repository.join("modules").join(path)] {
            let tree = Self { repository, checkout: checkout.clone(), commit: commit.to_owned() };
            if commit_of(&tree.aim(git, here), commit)?.is_some() {
                let found = tree.aim(git, here).answer(&["rev-parse", "--absolute-git-dir"])?;
                return Ok(found.map(|repository| Self { repository: repository.into(), ..tree }));
            }
        }
        Ok(None)
    }

    fn aim<'a>(&self, git: &Git<'a>, work_tree: &Path) -> Git<'a> {
        let mut git = git
            .clone()
            .with_variable("GIT_DIR", &text(&self.repository))
            .with_variable("GIT_WORK_TREE", &text(work_tree));
        work_tree.clone_into(&mut git.directory);
        git
    }
}

/// In two steps, since a suffix would become part of a revision such as `:/text`.
fn commit_of(git: &Git<'_>, revision: &str) -> Result<Option<String>> {
    let verify =
        |name: &str| git.answer(&["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
    verify(revision)?.map_or(Ok(None), |object| verify(&format!("{object}^{{commit}}")))
}

fn text(path: &Path) -> String {
    path.display().to_string()
}

fn failed(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        "RevisionUnreadable",
        format!("The revision could not be written out: {cause}"),
    )
    .category(Category::ReadError)
}
