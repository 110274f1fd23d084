//! Safe forms of the system calls that std lacks.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use libc::{c_int, c_short, pid_t};

pub(super) fn set_nonblocking(pipe: BorrowedFd<'_>, is_on: bool) -> io::Result<()> {
    let flags = if is_on { libc::O_NONBLOCK } else { 0 };
    // SAFETY: the descriptor is open for as long as it is borrowed, and F_SETFL takes an integer.
    check(unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETFL, flags) })
}

/// Waits until one of the pipes is ready or closed, and says which are.
pub(super) fn poll(
    pipes: [(Option<BorrowedFd<'_>>, c_short); 4],
    timeout: Duration,
) -> io::Result<[bool; 4]> {
    let mut entries = pipes.map(|(pipe, events)| libc::pollfd {
        fd: pipe.map_or(-1, |pipe| pipe.as_raw_fd()),
        events,
        revents: 0,
    });
    let milliseconds = c_int::try_from(timeout.as_micros().div_ceil(1000)).unwrap_or(c_int::MAX);
    // SAFETY: the pointer and the count describe `entries`; a negative descriptor is ignored.
    match check(unsafe { libc::poll(entries.as_mut_ptr(), 4, milliseconds) }) {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
        _ => Ok(entries.map(|entry| entry.revents != 0)),
    }
}

/// Waits until the child ends or, which std does not report, stops.
pub(super) fn wait(child: pid_t) -> io::Result<ExitStatus> {
    let mut status = 0;
    loop {
        // SAFETY: `status` outlives the call, which writes one integer to it.
        match check(unsafe { libc::waitpid(child, &raw mut status, libc::WUNTRACED) }) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result.map(|()| ExitStatus::from_raw(status)),
        }
    }
}

/// Signals a process or, with a negative id, a group. One that has gone already is no error.
pub(super) fn signal(id: pid_t, signal: c_int) {
    // SAFETY: kill takes two integers and touches no memory of ours.
    unsafe { libc::kill(id, signal) };
}

#[cfg(target_os = "macos")]
pub(super) fn children_of(parent: pid_t) -> Vec<pid_t> {
    const MOST: c_int = 4096;
    let mut children: Vec<pid_t> = vec![0; MOST as usize];
    // SAFETY: the buffer holds MOST ids of four bytes each, which is the size passed.
    unsafe { libc::proc_listchildpids(parent, children.as_mut_ptr().cast(), MOST * 4) };
    children.retain(|child| *child > 0);
    children
}

fn check(result: c_int) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
