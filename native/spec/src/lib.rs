//! Resources as typed specifications, and the order that their links give them.
//!
//! [`keys`] is the one table of what a resource may say. The parser here, the check, the expansion
//! of composites and the JSON Schemas all follow it.

mod condition;
mod credential;
mod graph;
mod instances;
pub mod keys;
mod kind;
mod links;
mod reader;
mod resource;
mod target;

pub use condition::Condition;
pub use credential::Credential;
pub use graph::{Causes, Graph, Link};
pub use instances::Instances;
pub use kind::{Key, Kind, Passing};
pub use links::EdgeKind;
pub use reader::Fault;
pub use resource::{Resource, ScriptKey};
pub use target::{LOCAL_TARGET, Target};
