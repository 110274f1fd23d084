//! Where `fileText` and `template` find their files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Map, Result, Text, Value, document, map, suggest};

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

    /// Its lines end alike on any system.
    pub fn read(&self, written: &str) -> Result<Text> {
        let path = normalised(written)?;
        Ok(match self {
            Self::Folder(root) => read_below(root, &path)?.replace("\r\n", "\n").into(),
            Self::Embedded(files) => files.get(&path).cloned().ok_or_else(|| {
                let help = "Name it by a constant path, so that the compile embeds it.";
                not_found(&path).help(help)
            })?,
        })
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

fn read_below(root: &Path, path: &str) -> Result<String> {
    let root = root.canonicalize().map_err(|error| document::unreadable(root, &error))?;
    let Ok(real) = root.join(path).canonicalize() else {
        let mut error = not_found(path);
        error.help = neighbour_like(&root.join(path));
        return Err(error);
    };
    // Git's own folder may hold a token.
    match real.strip_prefix(&root) {
        Ok(inside) if !inside.iter().any(|part| part.eq_ignore_ascii_case(".git")) => {
            document::read_text(&real)
        }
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
        .category(Category::ObjectNotFound)
}

fn outside(path: &str) -> Diagnostic {
    Diagnostic::error(
        "FileOutsideRepository",
        format!("The path '{path}' leads out of the configuration."),
    )
    .category(Category::SecurityError)
    .help("Give a path from the folder that holds Datum.yml, without '..'.")
}
