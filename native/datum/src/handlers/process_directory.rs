//! The process's own current directory, from which .NET resolves a relative path.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::{ReentrantMutex, ReentrantMutexGuard};
use pipeline_model::{Host, Result, document};

/// A process has one, so the compiles of its runspaces take turns at it.
static TURN: ReentrantMutex<()> = ReentrantMutex::new(());

/// Puts the earlier directory back when it is dropped.
pub(super) struct ProcessDirectory {
    /// `None` when it had been deleted.
    earlier: Option<PathBuf>,
    _turn: ReentrantMutexGuard<'static, ()>,
}

impl ProcessDirectory {
    pub(super) fn enter(host: &dyn Host, folder: &Path) -> Result<Self> {
        let turn = loop {
            match TURN.try_lock_for(Duration::from_millis(25)) {
                Some(turn) => break turn,
                None => host.cancellation().check()?,
            }
        };
        let earlier = env::current_dir().ok();
        env::set_current_dir(folder).map_err(|error| document::unreadable(folder, &error))?;
        Ok(Self { earlier, _turn: turn })
    }
}

impl Drop for ProcessDirectory {
    fn drop(&mut self) {
        // The repository may be a temporary folder, which Windows cannot delete while it is current.
        _ = env::set_current_dir(self.earlier.take().unwrap_or_else(env::temp_dir));
    }
}
