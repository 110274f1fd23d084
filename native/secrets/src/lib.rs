//! Secrets that a repository holds encrypted, or names in the environment.
//!
//! They are ordinary text to the compile, so compiled files, plans and workers' jobs never hold one
//! in the clear. `sealed` finds them without a key, and a run's `Vault` opens them at the last moment.

pub mod commands;
mod environment;
mod keys;
mod recipients;
mod rotation;
mod run_key;
mod sealed;
mod vault;

pub use environment::from_environment;
pub use run_key::RunKey;
pub use sealed::{Form, Sealed, each_sealed, holds_encrypted, is_encrypted, uses_secret};
pub use vault::Vault;
