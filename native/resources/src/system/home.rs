//! An account's home folder, where `useradd` and its relatives need help.

use std::fs;
use std::path::Path;

use pipeline_model::Result;

use crate::Context;
use crate::accounts::{Account, Record};
use crate::disk::{Kind, Way};
use crate::error::{OnPath, failed};

/// They follow any link as they make, hand over or remove a home. This fails for another account's.
pub(super) fn check_way(context: &Context<'_>, home: &str) -> Result<()> {
    Way::through(context, home).map(drop)
}

/// `userdel` removes the account first, so no later run would know of a home that it has left.
pub(super) fn check_removable(context: &Context<'_>, account: &Account) -> Result<()> {
    let way = Way::to(context, &account.home)?;
    let Some((place, status)) = way.found()? else { return Ok(()) };
    check_is_not_shared(account, &place.path)?;
    let obstacle = if status.kind != Kind::Folder {
        format!("is a {}", status.kind)
    } else if status.access.owner != Some(account.uid) {
        "belongs to another account".to_owned()
    } else if holds_a_mount(&place.path)? {
        "is a mount point, or holds one".to_owned()
    } else {
        return Ok(());
    };
    Err(failed(format!(
        "The home {place} {obstacle}, so nothing is removed. Leave out RemoveHome."
    )))
}

/// `userdel` would empty it.
fn holds_a_mount(folder: &Path) -> Result<bool> {
    let table = Path::new("/proc/self/mounts");
    let mounts = fs::read(table).trying_to("read", table)?;
    let mounts = String::from_utf8_lossy(&mounts);
    let mut points = mounts.lines().filter_map(|line| line.split(' ').nth(1));
    Ok(points.any(|point| Path::new(&point.replace(r"\040", " ")).starts_with(folder)))
}

/// `userdel` would remove a home that another account lives in too.
fn check_is_not_shared(account: &Account, home: &Path) -> Result<()> {
    let is_within = |other: &Account| {
        let real = fs::canonicalize(&other.home).is_ok_and(|it| it.starts_with(home));
        other.name != account.name && (real || Path::new(&other.home).starts_with(&account.home))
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
