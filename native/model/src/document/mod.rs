//! Reading and writing YAML and JSON documents.

mod json_reader;
mod scalar;
mod yaml_reader;
mod yaml_writer;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use yaml_writer::to_yaml;

use crate::{Category, Diagnostic, Entry, Failure, Origin, Result, Value, limits};

/// The code of the error for a file whose content Git LFS has not fetched.
pub const LFS_POINTER: &str = "LfsPointer";

/// Reads a document. A file with nothing but blanks and comments is null.
pub fn read(path: &Path) -> Result<Value> {
    parse(&read_text(path)?, path)
}

/// Parses one document, as JSON if `file` is named so. `file` is what origins and errors name.
pub fn parse(text: &str, file: &Path) -> Result<Value> {
    if !is_json(file) {
        return yaml_reader::parse(text, file);
    }
    json_reader::parse(text, file).unwrap_or_else(|error| {
        // Datum reads these files as YAML, so some hold a `#` comment or text without quotes.
        yaml_reader::parse(text, file).map_err(|_| {
            let origin = Origin::new(file, error.line_display());
            problem("InvalidSyntax", &origin, &error.kind().to_string())
                .help("Check the commas, quotes and brackets there.")
        })
    })
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Reads UTF-8, or UTF-16 with a byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    // Reading a pipe or a device might never end.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(unreadable(path, &io::Error::other("it is not a regular file")));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        let reason = format!("the file is larger than {} MiB", limits::FILE_BYTES >> 20);
        return Err(problem("FileTooLarge", &Origin::whole_file(path), &reason)
            .category(Category::LimitsExceeded)
            .help("Split it into several files."));
    }
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') {
        let before = text.split([char::REPLACEMENT_CHARACTER, '\0']).next().unwrap_or_default();
        let origin = Origin::new(path, before.matches('\n').count() + 1);
        let reason = format!(
            "the text is not valid {}; it may be saved as Windows-1252, or as UTF-16 without a byte order mark",
            encoding.name()
        );
        return Err(problem("InvalidEncoding", &origin, &reason).help("Save the file as UTF-8."));
    }
    refuse_lfs_pointer(path, &text)?;
    Ok(text.into_owned())
}

/// `text` is how the file at `path` begins.
pub fn refuse_lfs_pointer(path: &Path, text: &str) -> Result<()> {
    if is_lfs_pointer(text) {
        let reason = "the file is a Git LFS pointer, not the content that it stands for";
        return Err(problem(LFS_POINTER, &Origin::whole_file(path), reason)
            .category(Category::ReadError)
            .failure(Failure::NotFetched)
            .help("Install Git LFS, and run 'git lfs pull' in the checkout."));
    }
    Ok(())
}

/// Whether `text` begins as the stub does that Git keeps in place of a large file.
pub fn is_lfs_pointer(text: &str) -> bool {
    text.starts_with("version https://git-lfs.github.com/spec/")
}

/// The error for a file or folder that the system would not let us read.
pub fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    problem("UnreadableFile", &Origin::whole_file(path), &format!("it cannot be read: {error}"))
        .category(Category::ReadError)
}

/// The error for values that go beyond [`limits::NESTING`].
pub fn too_deep(origin: &Origin) -> Diagnostic {
    let reason = format!("values are nested more than {} levels deep", limits::NESTING);
    problem("NestedTooDeep", origin, &reason).category(Category::LimitsExceeded)
}

/// An error whose message begins with the file and line.
pub fn problem(code: &'static str, origin: &Origin, reason: &str) -> Diagnostic {
    Diagnostic::error(code, format!("{origin}: {reason}."))
        .category(Category::ParserError)
        .at(Some(origin))
}

fn repeated_key(first: &Entry, again: &Origin) -> Diagnostic {
    let line = first.origin.as_ref().map_or(0, |origin| origin.line);
    let reason = format!("the key '{}' is already given on line {line}", first.key);
    problem("DuplicateKey", again, &reason).help("Remove or rename one of them; keys ignore case.")
}
