//! Has a machine keep itself in shape. Its system's own scheduler starts each run, so nothing of ours stays running.
//!
//! | Module | TimedCommand |
//! |---|---|
//! | `registration` | Reads what `Register-DscRunnerSchedule` is asked for |
//! | `definition` | What is kept of that, and the arguments of a run |
//! | `folder` | A schedule's files: its definition, keys and reports |
//! | `scheduler` | systemd's timers and Windows' tasks |
//! | `schedules` | Registers, lists and removes them |
//! | `last_run` | What `Get-DscRunnerSchedule` says of one |

mod definition;
mod folder;
mod last_run;
mod registration;
mod scheduler;
mod schedules;

pub use folder::ScheduledRun;
pub use schedules::Schedules;
