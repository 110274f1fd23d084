//! What every other crate shares: the value model, documents, diagnostics and the [`Host`] seam.

pub mod actions;
mod arguments;
pub mod caseless;
mod diagnostic;
pub mod document;
mod dotted;
mod fault;
pub mod files;
pub mod host;
pub mod limits;
pub mod redaction;
mod settings_block;
mod shell;
mod shortening;
pub mod submodule;
pub mod suggest;
mod value;
mod words;

pub use arguments::Arguments;
pub use diagnostic::{Category, Diagnostic, Failure, Result, Severity};
pub use dotted::DottedVersion;
pub use fault::Fault;
pub use host::Host;
pub use settings_block::SettingsBlock;
pub use shell::sh_word;
pub use shortening::{TRUNCATED, abridged, shorten};
pub use value::{Entry, Handle, List, Map, Number, Origin, Secret, Shape, Text, Value, transfer};
pub use words::{boolean_word, is_unquoted_word, unquoted};
