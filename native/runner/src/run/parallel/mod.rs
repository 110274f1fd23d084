//! `-ThrottleLimit`: nodes run in workers, and are logged as if one after another.
//!
//! Nodes and events travel through an `exchange` on disk, so that what a worker has journalled
//! outlives it. Only the job and the streams travel through PowerShell.

mod console;
mod exchange;
mod isolation;
mod ordered_log;
mod pool;
mod sealed_document;
mod shared_secrets;
mod worker;

pub(super) use pool::Pool;
pub use worker::work;
