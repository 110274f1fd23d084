//! Files of a repository, read as text or rendered as Jinja templates.
//!
//! The compile embeds each file that a node names, so that a compiled file stands alone.

mod context;
mod files;
mod outline;
mod template;

pub use files::{EMBEDDED_FILES, Files, embedding_of, real_path};
pub use outline::Need;
pub use template::{NameUse, Template};
