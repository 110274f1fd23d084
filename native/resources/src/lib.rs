//! The built-in resources, whose types are `Builtin/<name>`. They run on the machine that this code
//! runs on, and know nothing of PowerShell.
//!
//! A resource is one struct of properties that implements [`Resource`]. Its fields and their comments
//! are the whole definition: the property check, the editor schema and the manual's tables follow.
//!
//! | Module | Job |
//! |---|---|
//! | `files`, `command`, `http`, `reboot`, `system` | The resources |
//! | `call` | Calling one, from this process or from another machine |
//! | `disk` | Reaching, replacing and removing what is on the disk, safely |
//! | `accounts`, `shell`, `context` | Users and groups; users' scripts; other programs |
//! | `source` | A repository's files, known by their hashes |
//! | `unfinished` | The mark beside what a failed script has made |

mod accounts;
mod call;
mod command;
mod context;
mod definition;
mod disk;
mod error;
mod files;
mod http;
mod reboot;
mod resource;
mod shell;
mod source;
mod system;
mod unfinished;

use std::sync::LazyLock;

pub use accounts::own_account_name;
pub use call::{Answers, Call, Methods};
pub use context::{Context, Neighbour};
pub use definition::{Definition, Property, Shape};
use pipeline_model::caseless;
pub use resource::{Difference, Nature, Resource};
pub use source::{AtHand, Blob, Source, SourceKind, Supply, Take};

/// What stands before the slash in their types.
pub const MODULE: &str = "Builtin";

/// The module of the resources that come with Windows.
pub const WINDOWS_MODULE: &str = "PSDesiredStateConfiguration";

static WINDOWS_FILE: LazyLock<Definition> = LazyLock::new(Definition::of::<files::WindowsFile>);

pub static DEFINITIONS: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    vec![
        Definition::of::<files::File>(),
        Definition::of::<files::Directory>(),
        Definition::of::<files::Link>(),
        Definition::of::<files::Line>(),
        Definition::of::<command::Command>(),
        Definition::of::<http::Http>(),
        Definition::of::<reboot::Reboot>(),
        Definition::of::<system::Package>(),
        Definition::of::<system::Service>(),
        Definition::of::<system::User>(),
        Definition::of::<system::Group>(),
        Definition::of::<system::AuthorizedKey>(),
    ]
});

pub fn is_module(name: &str) -> bool {
    caseless::eq(name.trim(), MODULE)
}

/// The script module's manual writes it with the second of these modules, which has no such resource.
pub fn is_windows_file(module: &str, name: &str) -> bool {
    caseless::eq(name.trim(), "File")
        && [WINDOWS_MODULE, "PSDscResources"].iter().any(|it| caseless::eq(module.trim(), it))
}

/// The definition of the type `module/name`.
pub fn find(module: &str, name: &str) -> Option<&'static Definition> {
    if is_windows_file(module, name) {
        return Some(&WINDOWS_FILE);
    }
    is_module(module).then(|| DEFINITIONS.iter().find(|it| caseless::eq(&it.name, name.trim())))?
}
