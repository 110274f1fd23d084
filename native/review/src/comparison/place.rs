//! Where one of the two configurations lies: in a folder or a file, or in a Git revision.

use std::path::{Path, PathBuf};

use pipeline_datum::data_folder;
use pipeline_hooks::Export;
use pipeline_import::Format;
use pipeline_model::{Arguments, Diagnostic, Failure, Host, Result};
use pipeline_runner::{NodeFile, documents_in};

pub(super) struct Place {
    /// A folder, or one document or script.
    pub root: PathBuf,
    /// The revision as it was given, and its files.
    pub export: Option<(String, Export)>,
}

impl Place {
    /// What `-Path` names.
    pub(super) fn at_hand(host: &dyn Host, arguments: &Arguments) -> Result<Self> {
        Ok(Self::of(&host.resolve_path(arguments.text("Path").unwrap_or("."))?))
    }

    /// A folder that merely shares its name with a branch does not hide the branch.
    pub(super) fn find(host: &dyn Host, arguments: &Arguments, name: &str) -> Result<Self> {
        // A revision such as `:/fix` is no path at all.
        let path = host.resolve_path(name).ok().filter(|path| path.exists());
        if let Some(place) = path.as_deref().map(Self::of).filter(Self::holds_a_configuration) {
            return Ok(place);
        }
        let at_hand = Self::at_hand(host, arguments)?;
        match Export::of(host, at_hand.folder(), name) {
            Ok(export) => {
                let file = at_hand.root.strip_prefix(at_hand.folder()).unwrap_or(Path::new(""));
                let root = export.folder.join(file).components().collect();
                Ok(Self { root, export: Some((name.to_owned(), export)) })
            }
            Err(error) if !error.is(Failure::UnknownRevision) => Err(error),
            Err(error) => path.as_deref().map(Self::of).ok_or(error),
        }
    }

    pub(super) fn folder(&self) -> &Path {
        self.root.parent().filter(|_| self.root.is_file()).unwrap_or(&self.root)
    }

    /// Any folder has some YAML, so of documents only a single one or compiled MOFs count.
    pub(super) fn holds_a_configuration(&self) -> bool {
        let is_mof = |file: &NodeFile| Format::of(&file.path) == Some(Format::Mof);
        if self.root.is_file() {
            return Format::of(&self.root).is_some()
                || NodeFile::at(self.root.clone()).has_known_extension();
        }
        self.root.join("Datum.yml").is_file()
            || documents_in(&self.root).is_ok_and(|files| files.iter().any(is_mof))
    }

    /// The revision's own copy of `file`, where that lies in the same checkout as `at_hand`.
    pub(super) fn counterpart(&self, file: &Path, at_hand: &Self) -> Option<PathBuf> {
        let (_, export) = self.export.as_ref()?;
        let depth = export.folder.strip_prefix(&export.top).ok()?.components().count();
        let (folder, file) = (at_hand.folder().canonicalize().ok()?, file.canonicalize().ok()?);
        Some(export.top.join(file.strip_prefix(folder.ancestors().nth(depth)?).ok()?))
    }

    /// Puts the revision in the place of its temporary folder, which is gone when the error is read.
    pub(super) fn name_in(&self, mut error: Diagnostic) -> Diagnostic {
        let Some((revision, _)) = &self.export else { return error };
        let root = self.folder().display().to_string();
        error.message = error.message.replace(&root, &format!("{revision}:."));
        if let Some(origin) = &mut error.origin {
            let file = origin.file.display().to_string().replace(&root, &format!("{revision}:."));
            origin.file = PathBuf::from(file).into();
        }
        error
    }

    fn of(path: &Path) -> Self {
        let folder = path.parent().filter(|_| path.ends_with("Datum.yml")).unwrap_or(path);
        Self { root: data_folder(folder), export: None }
    }
}
