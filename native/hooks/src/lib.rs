//! The Source, Connect and Credential actions: the built-in ones, and calling the scripts.

mod action;
mod connect;
mod credential;
mod source;

pub use connect::{SignIn, sign_in};
pub use credential::{
    check_credential_action, check_credential_keys, foreseen_password, resolve_credential,
};
pub use source::{
    Export, Home, Provenance, Relation, Source, WorkingTree, check_git_url, fetch_source,
    is_git_url, mask_url,
};
