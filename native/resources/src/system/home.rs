//! An account's home folder, where `useradd` and its relatives need help.

use std::fs;
use std::path::Path;

use pipeline_model::Result;

use crate::Context;
use crate::accounts::{Account, Record};
use crate::disk::Way;
use crate::error::failed;

/// They follow any link as they make, hand over or remove a home. This fails for another account's.
pub(super) fn check_way(context: &Context<'_>, home: &str) -> Result<()> {
    Way::through(context, home).map(drop)
}

/// `userdel` would remove a home that another account lives in too.
pub(super) fn check_is_own(account: &Account) -> Result<()> {
    let is_within = |other: &Account| {
        other.name != account.name && Path::new(&other.home).starts_with(&account.home)
    };
    Account::local()?.into_iter().find(is_within).map_or(Ok(()), |other| {
        Err(failed(format!(
            "'{}' holds the home of '{}' too. Leave out RemoveHome.",
            account.home, other.name
        )))
    })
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
