//! Reads the DSC that teams already have. Each format becomes a document of our own.
//!
//! | Format | Reader |
//! |---|---|
//! | `Configuration` scripts and composites | `script` |
//! | Compiled MOF | `mof` |
//! | `dsc config` and WinGet v3 | `dsc_document` |

pub mod dsc_document;
mod file;
mod lcm;
mod literal;
mod members;
mod mof;
mod node;
mod script;

pub use file::{Format, Request};
pub use literal::LiteralResource;
pub use node::{DEFAULT_ENGINE, Expanded, Node};
pub use script::{Composite, Importer, Instance, Options, is_installed};
