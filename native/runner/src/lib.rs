//! The lifecycle of a run, a file and a resource.
//!
//! `run` takes the steps of a run, `file` the stages of one file and `file::resource` the steps of
//! one resource. A [`Job`] says how, and `planning` turns a file into what they execute. The commands
//! that only read go through the same first stages, by [`examine`] and [`preview`].

mod documents;
mod file;
mod fingerprint;
mod foreseen_secrets;
mod internal_error;
mod job;
mod known_facts;
mod node_file;
mod planning;
mod policy;
mod rules;
mod run;
mod runner;
mod selection;
mod tags;
mod usable_actions;
pub mod workers;

pub use documents::{Import, ImportRequest, documents_in};
pub use file::{Examination, examine, preview};
pub use internal_error::{catch_internal_error, internal_error};
pub use job::{Given, Job, Options};
pub use node_file::NodeFile;
pub use planning::{Draft, Plan};
pub use policy::{refuse_for_documents, refuse_governed};
pub use run::{Request, invoke, one_file, work};
pub use runner::{Runner, SelectedEngine};
pub use selection::{Chosen, Fleet, Selection, in_order};
pub use tags::{TagFilter, tags_of};
