//! The commands that read a configuration and call no resource.
//!
//! They ask `pipeline_plan` what a node's texts read, and take a file through the runner's own first
//! stages, so that what they say is what a run would do.

mod check;
mod comparison;
mod inspected;
mod plan;
mod scaffold;

pub use check::check;
pub use comparison::compare;
pub use plan::plan;
pub use scaffold::scaffold;
