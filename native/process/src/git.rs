//! Git, for whichever repository its directory is in.

use pipeline_model::Host;

use crate::{Command, find_program};

/// Set when we run from a git hook; they would point our calls at the caller's repository.
const REPOSITORY_VARIABLES: [&str; 9] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

/// `None` when it is not on `PATH`.
pub fn git(host: &dyn Host) -> Option<Command> {
    let command = Command::new(host, &find_program(host, "git")?).env("GIT_TERMINAL_PROMPT", "0");
    Some(REPOSITORY_VARIABLES.into_iter().fold(command, Command::env_remove))
}
