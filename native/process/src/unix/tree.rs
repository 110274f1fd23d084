//! Ending a child together with all that it started.

use libc::pid_t;

#[cfg(target_os = "macos")]
use super::system::children_of;
use super::system::signal;

/// Kills the child's process group, and the descendants that have left it, as `timeout` does.
pub(super) fn kill(child: pid_t) {
    let mut family = vec![child];
    let mut visited = 0;
    while let Some(&parent) = family.get(visited) {
        // A stopped process starts no more children, and keeps the ones it has findable.
        signal(parent, libc::SIGSTOP);
        family.extend(children_of(parent));
        visited += 1;
    }
    for member in family {
        signal(-member, libc::SIGKILL);
        signal(member, libc::SIGKILL);
    }
}

#[cfg(not(target_os = "macos"))]
fn children_of(parent: pid_t) -> Vec<pid_t> {
    let parent_of = |id: pid_t| -> Option<pid_t> {
        // The line reads `id (name) state parent ...`, and the name may hold anything.
        let stat = std::fs::read(format!("/proc/{id}/stat")).ok()?;
        String::from_utf8_lossy(&stat).rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()
    };
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    ids.filter(|id| parent_of(*id) == Some(parent)).collect()
}
