//! A node's configuration, parsed once, and the one analysis of what it reads.
//!
//! A reader turns a document into a [`Configuration`]: [`Resource`]s with their [`Target`]s, which a
//! [`Graph`] orders. [`Configuration::sites`] lists its texts, and [`Analysis::inputs`] says what each
//! reads. The compile, the policy, the check, the comparison and the run all ask here.
//!
//! [`keys`] is the one table of what a resource may say. The parser, the expansion of composites and
//! the JSON Schemas all follow it.

mod analysis;
mod condition;
mod configuration;
mod credential;
mod graph;
mod instances;
pub mod keys;
mod kind;
mod links;
mod reader;
mod reference;
mod refusal;
mod resource;
mod settings;
mod sources;
mod stage;
mod target;

pub use analysis::{
    Analysis, Content, FileRead, Inputs, Library, NodeValue, Part, Proofreader, Site, WrittenText,
    is_expanded, texts_in,
};
pub use condition::Condition;
pub use configuration::{
    Borrowing, COPIED_SECRETS, Configuration, ConfigurationFile, EMBEDDED_NODE, Imported,
    MODE_VARIABLE, NODE_LIST, NodeList, NodeLists, PlainSecrets, check_names, list_copied_secrets,
    published_name, refers_to_node, refuse_dsc_document,
};
pub use credential::Credential;
pub use graph::{Causes, Graph, Link};
pub use instances::Instances;
pub use kind::{Key, Kind, Passing};
pub use links::EdgeKind;
pub use reader::Fault;
pub use reference::meant_by_reference;
pub use refusal::{fail_on_any, refuse_for_errors};
pub use resource::{RUN_AS, Resource, ScriptKey, faults_of, instance_key};
pub use settings::{
    GetPolicy, ModuleSettings, OnDependencyFailure, Reboot, Settings, Version, is_module_name,
};
pub use sources::{EMBEDDED_SOURCES, NamedSource, SOURCE, Sources, Store};
pub use stage::Stage;
pub use target::{Address, LOCAL_TARGET, ShellWord, Target, TargetDefaults, Transport, split_port};
