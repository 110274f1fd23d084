//! An account's home folder, where `useradd` and its relatives need help.

use std::fs;

use pipeline_model::Result;

use crate::Context;
use crate::disk::Way;

/// They follow any link as they make, hand over or remove a home. This fails for another account's.
pub(super) fn check_way(context: &Context<'_>, home: &str) -> Result<()> {
    Way::through(context, home).map(drop)
}

/// Makes the home of an account that exists, as open as `useradd` would.
pub(super) fn make(context: &Context<'_>, user: &str) -> Result<()> {
    let settings = fs::read_to_string("/etc/login.defs").unwrap_or_default();
    let umask = format!("{:04o}", umask_in(&settings));
    context
        .run("mkhomedir_helper", context.tool("mkhomedir_helper")?.args([user, &umask]))
        .map(drop)
}

fn umask_in(settings: &str) -> u32 {
    let octal = |key: &str| {
        let mut values = settings.lines().filter_map(|line| line.trim().strip_prefix(key));
        u32::from_str_radix(values.next_back()?.trim(), 8).ok()
    };
    octal("HOME_MODE").map(|mode| !mode & 0o777).or_else(|| octal("UMASK")).unwrap_or(0o022)
}
