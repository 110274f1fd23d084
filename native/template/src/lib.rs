//! Files of a repository, read as text or rendered as Jinja templates.
//!
//! The compile embeds each file that a node names, so that a compiled file stands alone.
//!
//! A template gives the text that Ansible would, or an error. That takes Python's rules for values,
//! down to the operators, which no Jinja library for Rust lets a caller choose. So `syntax` parses,
//! `render` runs, and `library` has the filters, tests and methods. `outline` reads without running.

mod budget;
mod fault;
mod files;
mod findings;
mod library;
mod line_ends;
mod loader;
mod outline;
mod render;
mod repository_path;
mod syntax;
mod template;
mod value;

pub use files::{EMBEDDED_FILES, Files, embedding_of, encrypted_in_file};
pub use findings::NameUse;
pub use outline::Need;
pub use render::{Found, LookUp};
pub use repository_path::{RepositoryPath, real_path};
pub use template::Template;
