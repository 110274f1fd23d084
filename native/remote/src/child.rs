//! The Process target: a child of the runner, perhaps behind `sudo`.

use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Failure, Host, Result};
use pipeline_plan::Address;
use pipeline_process::find_program;

use crate::failure::unreachable;
use crate::refusal::Refusal;
use crate::ssh::SUDO;
use crate::{FarEnd, advice};

/// The program and the arguments that start `program` as the account of `address`.
pub(crate) fn command(
    host: &dyn Host,
    address: &Address,
    program: &Path,
    arguments: &[&str],
) -> Result<(PathBuf, Vec<String>)> {
    let owned = |words: &[&str]| words.iter().map(|it| (*it).to_owned()).collect();
    if !address.sudo {
        return Ok((program.to_owned(), owned(arguments)));
    }
    let program = program.to_string_lossy();
    Ok((find(host, SUDO[0])?, owned(&[&SUDO[1..], &[&program], arguments].concat())))
}

pub(crate) fn failure(
    address: &Address,
    far_end: FarEnd,
    refusal: &Refusal,
    what: &str,
) -> Diagnostic {
    let cause = refusal.cause(address, far_end);
    not_started(what, &cause, advice::on_starting(far_end, &cause).unwrap_or_default())
}

pub(crate) fn not_started(what: &str, cause: &str, advice: &str) -> Diagnostic {
    unreachable(&format!("Could not start {what}"), cause, advice)
}

pub(crate) fn find(host: &dyn Host, name: &str) -> Result<PathBuf> {
    let found = if name.contains(std::path::is_separator) {
        Some(host.resolve_path(name)?).filter(|path| path.is_file())
    } else {
        find_program(host, name)
    };
    found.ok_or_else(|| {
        Diagnostic::error("ProgramNotFound", format!("The program '{name}' was not found."))
            .category(Category::NotInstalled)
            .failure(Failure::NotInstalled)
    })
}
