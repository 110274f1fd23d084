//! Where `fileText` and `template` find their files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Host, Map, Result, Text, Value, document, map};
use pipeline_secrets::line_of_ciphertext;

use crate::line_ends;
use crate::repository_path::{RepositoryPath, normalised, not_found};

/// The key of a compiled file that holds them, as a list of `path` and `text`.
pub const EMBEDDED_FILES: &str = "embeddedFiles";

#[derive(Clone, Debug)]
pub enum Files {
    /// A repository, or the folder of a ready-made file. No path leads out of it.
    Folder(PathBuf),
    Embedded(BTreeMap<String, Text>),
}

impl Default for Files {
    fn default() -> Self {
        Self::Embedded(BTreeMap::new())
    }
}

impl Files {
    /// Those that `document` embeds or, if it embeds none, those beside it in `folder`.
    pub fn of_document(document: &Map, folder: &Path) -> Self {
        let Some(embedded) = document.get(EMBEDDED_FILES) else {
            return Self::Folder(folder.to_owned());
        };
        let file = |item: &Value| {
            let text = |key| item.as_map()?.get(key)?.scalar_text();
            Some((text("path")?.to_string(), text("text")?))
        };
        Self::Embedded(embedded.items().iter().filter_map(file).collect())
    }

    /// Its lines end alike in any checkout.
    pub fn read(&self, host: &dyn Host, written: &str) -> Result<Text> {
        let path = normalised(written)?;
        let text: Text = match self {
            Self::Folder(root) => {
                let real = RepositoryPath::find(root, &path)?.real;
                line_ends::as_stored(host, &real, document::read_text(&real)?)?.into()
            }
            Self::Embedded(files) => files.get(&path).cloned().ok_or_else(|| {
                let help = "Name it by a constant path, so that the compile embeds it.";
                not_found(&path).help(help)
            })?,
        };
        match line_of_ciphertext(&text) {
            Some(line) => Err(encrypted_in_file(&path, line)),
            None => Ok(text),
        }
    }
}

/// What goes under [`EMBEDDED_FILES`].
pub fn embedding_of(files: BTreeMap<String, Text>) -> Value {
    let by_path =
        files.into_iter().filter_map(|(path, text)| Some((normalised(&path).ok()?, text)));
    by_path
        .collect::<BTreeMap<_, _>>()
        .into_iter()
        .map(|(path, text)| map! { "path" => path, "text" => text })
        .collect()
}

/// The error for a file that holds an encrypted value.
pub fn encrypted_in_file(path: &str, line: usize) -> Diagnostic {
    let message = format!(
        "The file '{path}' has an encrypted value at line {line}, which is not opened there."
    );
    Diagnostic::error("SecretOutOfPlace", message)
        .category(Category::SecurityError)
        .help("Put it in a variable, and read that from a template.")
}
