//! A process has one `PSModulePath`, so the commands of its runspaces take turns at it.

use std::cell::Cell;
use std::time::Duration;

use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};
use pipeline_model::{Host, Result};

static TURN: RwLock<()> = RwLock::new(());

thread_local! {
    #[allow(clippy::missing_const_for_thread_local, reason = "it is const, which the lint misses for Windows")]
    static HAS_TURN: Cell<bool> = const { Cell::new(false) };
}

const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// How many polls go by in silence, since most turns are short.
const QUIET_POLLS: usize = 20;

pub(super) enum Turn {
    Reading {
        _guard: RwLockReadGuard<'static, ()>,
    },
    Changing {
        _guard: RwLockWriteGuard<'static, ()>,
    },
    /// That of the command whose script called this one. Waiting for another could never end.
    Inherited,
}

impl Turn {
    /// Any number of commands can have this one at once.
    pub(super) fn to_read(host: &dyn Host) -> Result<Self> {
        Self::wait(host, || TURN.try_read_for(POLL_INTERVAL).map(|it| Self::Reading { _guard: it }))
    }

    pub(super) fn to_change(host: &dyn Host) -> Result<Self> {
        Self::wait(host, || {
            TURN.try_write_for(POLL_INTERVAL).map(|it| Self::Changing { _guard: it })
        })
    }

    fn wait(host: &dyn Host, take: impl Fn() -> Option<Self>) -> Result<Self> {
        if HAS_TURN.get() {
            return Ok(Self::Inherited);
        }
        let mut polls = 0;
        loop {
            if let Some(turn) = take() {
                HAS_TURN.set(true);
                return Ok(turn);
            }
            host.cancellation().check()?;
            polls += 1;
            if polls == QUIET_POLLS {
                host.info(
                    "Waiting for another command in this process, since a repository's modules need \
                     PSModulePath to themselves. To run nodes side by side, use -ThrottleLimit.",
                );
            }
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        HAS_TURN.set(matches!(self, Self::Inherited));
    }
}
