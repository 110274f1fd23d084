//! Encrypting a repository's values anew, and changing no other byte.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use pipeline_model::{Category, Diagnostic, Host, Origin, Result, document, files, limits};

use crate::keys::Keys;
use crate::recipients::Recipients;
use crate::sealed::{AGE_MARK, age_at};

const DATA_EXTENSIONS: [&str; 4] = ["yml", "yaml", "json", "psd1"];

/// Writes nothing until every value has been opened, and nothing at all in a preview. Returns the
/// files that change.
pub(crate) fn rotate(
    host: &dyn Host,
    root: &Path,
    keys: &Keys,
    recipients: &Recipients,
    is_preview: bool,
) -> Result<Vec<PathBuf>> {
    let mut rotation = Rotation { keys, recipients, renewed: HashMap::new() };
    let mut changes = Vec::new();
    for path in files_under(root)? {
        host.cancellation().check()?;
        let bytes = fs::read(&path).map_err(|error| document::unreadable(&path, &error))?;
        changes.extend(rotation.file(&path, &bytes)?.map(|content| (path, content)));
    }
    for (done, (path, content)) in changes.iter().enumerate().filter(|_| !is_preview) {
        save(path, content).map_err(|error| {
            let message = format!(
                "'{}' cannot be written: {error}. {done} of {} files were changed before it.",
                path.display(),
                changes.len()
            );
            Diagnostic::error("SecretFileNotWritten", message)
                .category(Category::WriteError)
                .help("Mend that, and run the command again with both an old and a new key.")
        })?;
    }
    Ok(changes.into_iter().map(|(path, _)| path).collect())
}

struct Rotation<'a> {
    keys: &'a Keys,
    recipients: &'a Recipients,
    /// A value that was pasted twice stays the same in both places, since merges compare them.
    renewed: HashMap<String, String>,
}

impl Rotation<'_> {
    fn file(&mut self, path: &Path, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
        let encoding = Encoding::of(bytes);
        let units: Vec<&[u8]> = bytes.chunks(encoding.width()).collect();
        // One ASCII character for each unit, so that a place in the text is a place in the file.
        let text: String = units.iter().map(|unit| encoding.ascii(unit)).collect();
        let is_data = path.extension().is_some_and(|extension| {
            DATA_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        });
        let (mut content, mut copied) = (Vec::new(), 0);
        for sealed in text.match_indices(AGE_MARK).filter_map(|(at, _)| age_at(&text, at)) {
            let before = &text[..sealed.place.start];
            let origin = Origin::new(path, before.matches('\n').count() + 1);
            let line = before.rsplit('\n').next().unwrap_or_default();
            let is_prose = !is_data || line.contains('#');
            // A README or a comment may show what a value looks like.
            if is_prose && sealed.check(None).is_err() {
                continue;
            }
            if !self.renewed.contains_key(&sealed.content) {
                let renewed = self.recipients.seal(&self.keys.open(&sealed, Some(&origin))?)?;
                self.renewed.insert(sealed.content.clone(), renewed);
            }
            content.extend(units[copied..sealed.place.start].concat());
            content.extend(self.renewed[&sealed.content].bytes().flat_map(|it| encoding.unit(it)));
            copied = sealed.place.end;
        }
        Ok((copied > 0).then(|| [content, units[copied..].concat()].concat()))
    }
}

#[derive(Clone, Copy)]
enum Encoding {
    Bytes,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xFF, 0xFE, ..] => Self::Utf16Little,
            [0xFE, 0xFF, ..] => Self::Utf16Big,
            _ => Self::Bytes,
        }
    }

    fn width(self) -> usize {
        self.unit(0).len()
    }

    fn ascii(self, unit: &[u8]) -> char {
        match (self, unit) {
            (Self::Bytes, &[byte])
            | (Self::Utf16Little, &[byte, 0])
            | (Self::Utf16Big, &[0, byte])
                if byte.is_ascii() =>
            {
                byte.into()
            }
            _ => '?',
        }
    }

    fn unit(self, ascii: u8) -> Vec<u8> {
        match self {
            Self::Bytes => vec![ascii],
            Self::Utf16Little => vec![ascii, 0],
            Self::Utf16Big => vec![0, ascii],
        }
    }
}

/// In name order, without Git's own. A link is not followed: what it leads to is another's to change.
fn files_under(root: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = |error: io::Error| document::unreadable(root, &error);
    if root.is_file() {
        return Ok(vec![root.canonicalize().map_err(unreadable)?]);
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(root).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let metadata = entry.metadata().map_err(unreadable)?;
        if metadata.is_dir() && entry.file_name() != ".git" {
            found.extend(files_under(&entry.path())?);
        } else if metadata.is_file() && metadata.len() <= limits::FILE_BYTES {
            found.push(entry.path());
        }
    }
    found.sort();
    Ok(found)
}

fn save(path: &Path, content: &[u8]) -> io::Result<()> {
    let permissions = path.metadata()?.permissions();
    files::write_whole(path, |to| to.write_all(content))?;
    fs::set_permissions(path, permissions)
}
