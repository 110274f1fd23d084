//! What executing a node tells the ledger.

use std::time::{Duration, SystemTime};

use pipeline_model::{Text, Value, transfer};
use serde::{Deserialize, Serialize};

use crate::file_result::Revision;
use crate::record::ResourceResult;
use crate::status::FileStatus;

/// Its serde form is for the journals of workers, and is not a report format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Started {
        at: SystemTime,
        revision: Revision,
        engine: Text,
        policy_bypassed: bool,
    },
    /// The identities of the node's resources, in the order of execution.
    Planned(Vec<Text>),
    /// This resource is the next, out of its planned turn or without one.
    BroughtForward(Text),
    /// Comes before the next resource's Set is called, with its record so far.
    AboutToSet(ResourceResult),
    /// The next resource's record.
    Finished(ResourceResult),
    /// The runner's own machine is to be restarted once the run has been reported.
    RestartWanted,
    /// The records so far, without a secret that became known only after they were made.
    Redacted(Vec<ResourceResult>),
    /// A report of the node could not be made, for this reason.
    ReportFailed(Text),
    /// Comes last, once the node has been reported.
    Ended(Ending),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub status: FileStatus,
    pub error_message: Option<Text>,
    pub duration: Duration,
    #[serde(with = "transfer::optional")]
    pub rsop: Option<Value>,
}
