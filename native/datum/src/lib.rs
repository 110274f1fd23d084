//! Compiles a Datum hierarchy into one document per node.
//!
//! For each node, `precedence` finds its layers in the `tree` of files, `merge` combines them by
//! the `rules` while running `handlers`, and `composites` expands the resources. A file is parsed
//! when a node first needs it and never again, and nodes share the values that no merge changed.

mod applied_policy;
mod budget;
pub mod commands;
mod composites;
mod data;
mod definition;
mod embedding;
mod governance;
mod handlers;
mod listing;
mod merge;
mod nodes;
mod output;
mod own_modules;
mod precedence;
mod problems;
pub mod psd1;
mod ready_made;
mod repository;
mod rules;
mod session;
mod trace;
mod tree;
mod versions;
mod workshop;

pub use definition::read_settings;
pub use nodes::is_plain_file_name;
pub use output::{Build, build, home_of};
pub use own_modules::{ModulePath, OwnModules};
pub use ready_made::expand_installed;
pub use repository::{Caller, Repository};
pub use session::{Compilation, CompiledNode};
pub use tree::store_folders;
pub use workshop::data_folder;

/// The keys that are looked up for every node, in the order in which they are written.
const DOCUMENT_KEYS: [&str; 5] =
    ["parameters", "variables", "conditions", DEFAULT_TARGET, "resources"];

/// The one key that a compiled file has only when a layer sets it.
const DEFAULT_TARGET: &str = "defaultTarget";

/// The key that lists the composites of a node under `AllNodes`.
const CONFIGURATIONS: &str = "Configurations";

/// Both divide a path into the tree, on every platform.
const SEPARATORS: [char; 2] = ['/', '\\'];
