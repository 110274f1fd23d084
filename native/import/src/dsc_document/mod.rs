//! The reader of `dsc config` documents. What a document says is honoured, or refused by name.

mod dialect;
mod directives;
mod expression;
mod functions;
mod keys;
mod links;
mod parameters;
mod problems;
mod resources;
mod scope;
mod values;

use std::path::{self, Path};

use pipeline_model::{Host, Map, Result, document};

use self::dialect::Dialect;
use self::resources::Reader;
use crate::LiteralResource;

/// The resources in the order in which they run, or `None` when `document` is not for dsc or
/// `winget`. It is parsed from `text`, and `given` holds the values of its parameters.
pub fn read(
    host: &dyn Host,
    path: &Path,
    (text, document): (&str, &Map),
    given: &Map,
) -> Result<Option<Vec<LiteralResource>>> {
    let Some(dialect) = Dialect::of(path, document)? else { return Ok(None) };
    let file = path::absolute(path).map_err(|error| document::unreadable(path, &error))?;
    let source = Source { host, dialect, folder: file.parent().unwrap_or(&file) };
    let given = given.try_map_values(|entry| host.copy_as_data(&entry.value))?;
    given.values().for_each(|value| host.keep_secrets_in(value));
    Reader::read(source, &values::as_dsc_types(document, text), &given).map(Some)
}

/// What a document shares with the documents of its groups.
#[derive(Clone, Copy)]
struct Source<'a> {
    host: &'a dyn Host,
    dialect: Dialect,
    folder: &'a Path,
}
