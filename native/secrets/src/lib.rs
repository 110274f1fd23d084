//! Secrets that a repository holds encrypted, or names in the environment.
//!
//! They are ordinary text to the compile, so compiled files, plans and workers' jobs never hold one
//! in the clear. `sealed` finds them without a key, and a run's `Vault` opens them at the last moment.

mod armoured;
pub mod commands;
mod credential_part;
mod environment;
mod keys;
mod recipients;
mod repository;
mod rotation;
mod run_key;
mod sealed;
mod vault;
mod withholding;

pub use credential_part::CredentialPart;
pub use environment::from_environment;
pub use run_key::RunKey;
pub use sealed::{
    Form, Sealed, each_sealed, holds_encrypted, is_encrypted, is_protected_data,
    line_of_ciphertext, protected_data, uses_secret,
};
pub use vault::Vault;
pub use withholding::WithheldKeys;
