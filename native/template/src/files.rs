//! Where `fileText` and `template` find their files.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use pipeline_model::{
    Category, Diagnostic, Failure, Host, Map, Result, Text, Value, document, map, suggest,
};
use pipeline_secrets::line_of_ciphertext;

use crate::line_ends;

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
                let real = find_below(root, &path)?;
                line_ends::as_stored(host, &real, document::read_text(&real)?)?.into()
            }
            Self::Embedded(files) => files.get(&path).cloned().ok_or_else(|| {
                let help = "Name it by a constant path, so that the compile embeds it.";
                not_found(&path).help(help)
            })?,
        };
        match line_of_ciphertext(&text) {
            Some(line) => Err(encrypted(&path, line)),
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

/// The path from `root` of the file that `written` leads to. It is empty when there is none.
pub fn real_path(root: &Path, written: &str) -> String {
    let follow = || {
        let root = root.canonicalize().ok()?;
        let real = root.join(normalised(written).ok()?).canonicalize().ok()?;
        let names: Vec<_> =
            real.strip_prefix(&root).ok()?.iter().map(|it| it.to_string_lossy()).collect();
        Some(names.join("/"))
    };
    follow().unwrap_or_default()
}

fn normalised(written: &str) -> Result<String> {
    let parts: Vec<_> =
        written.trim().split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
    let is_rooted = written.trim().starts_with(['/', '\\']) || written.contains(':');
    if is_rooted || parts.contains(&"..") {
        return Err(outside(written));
    }
    Ok(parts.join("/"))
}

fn find_below(root: &Path, path: &str) -> Result<PathBuf> {
    let root = dunce::canonicalize(root).map_err(|error| document::unreadable(root, &error))?;
    let written = root.join(path);
    let real = dunce::canonicalize(&written).map_err(|cause| {
        // A link that leads nowhere exists, and cannot be read.
        let is_absent = matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
        if !is_absent || written.is_symlink() {
            return document::unreadable(&written, &cause);
        }
        let mut error = not_found(path);
        error.help = neighbour_like(&written);
        error
    })?;
    // Git's own folder may hold a token.
    match real.strip_prefix(&root) {
        Ok(inside) if !inside.iter().any(|part| part.eq_ignore_ascii_case(".git")) => Ok(real),
        _ => Err(outside(path)),
    }
}

fn neighbour_like(missing: &Path) -> Option<String> {
    let entries = missing.parent()?.read_dir().ok()?.flatten();
    let mut names: Vec<_> = entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort_unstable();
    suggest::did_you_mean(missing.file_name()?.to_str()?, names.iter().map(String::as_str))
}

fn not_found(path: &str) -> Diagnostic {
    Diagnostic::error("FileNotFound", format!("The configuration has no file '{path}'."))
        .failure(Failure::NoSuchFile)
        .category(Category::ObjectNotFound)
}

fn encrypted(path: &str, line: usize) -> Diagnostic {
    let message = format!(
        "The file '{path}' has an encrypted value at line {line}, which is not opened there."
    );
    Diagnostic::error("SecretOutOfPlace", message)
        .category(Category::SecurityError)
        .help("Put it in a variable, and read that from a template.")
}

fn outside(path: &str) -> Diagnostic {
    Diagnostic::error(
        "FileOutsideRepository",
        format!("The path '{path}' leads out of the configuration."),
    )
    .category(Category::SecurityError)
    .help("Give a path from the folder that holds Datum.yml, without '..'.")
}
