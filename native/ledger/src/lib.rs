//! The one account of a run.
//!
//! A [`Ledger`] starts from failure: every node is not run, and only [`Event`]s change that. At any
//! moment its [`RunSummary`] is what the run would be if it ended there, so a run is green only
//! once it has been proven so. Nothing here calls PowerShell or touches a file.

mod batches;
mod carrying;
mod event;
mod file_result;
mod ledger;
mod node;
mod record;
mod run_summary;
mod shard;
mod start_order;
mod status;
mod totals;

pub use batches::{Amount, Batch, deal_into_batches};
pub use event::{Ending, Event};
pub use file_result::{FileResult, Revision};
pub use ledger::Ledger;
pub use node::NodeLedger;
pub use record::{Difference, ResourceResult};
pub use run_summary::{Conclusion, Heading, RunSummary};
pub use shard::Shard;
pub use start_order::{Next, StartOrder};
pub use status::{FileStatus, Mode, Outcome, RunStatus, Status};
pub use totals::Totals;
