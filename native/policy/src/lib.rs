//! The capability policy: what each layer of a configuration may use.
//!
//! A [`FileOwners`] knows which layer owns each file, and judges the files before any of their code
//! runs. The compile tells it the [`Lineage`] of each node, from which it works out who wrote each
//! resource. The resulting [`Governance`] travels with the node, and is the one gate of its configuration.

mod authors;
mod capability;
mod exports;
mod file_owners;
mod gate;
mod lineage;
mod location;
mod modules;
mod pattern;
mod policy;
mod provenance;
mod reading;
mod report;
mod settings;
mod sources;
mod violation;

pub use capability::Capability;
pub use exports::ExportLimit;
pub use file_owners::FileOwners;
pub use gate::Governance;
pub use lineage::{HandlerRecord, Lineage};
pub use location::{Choice, governing};
pub use policy::Policy;
pub use provenance::{FilesRead, PROVENANCE_ENDING};
pub use report::Report;
pub use sources::{SourceFile, Sources};
pub use violation::{is_violation, refusal};
