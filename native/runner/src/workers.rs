//! The seam through which a parallel run starts other runspaces and hears from them.

use pipeline_model::{Diagnostic, Handle, Map, Result, Text, Value};

pub trait Workers {
    /// Starts `Invoke-RunnerWorker` with copies of `parameters`, and with the caller's location and
    /// preferences. [`Host::dispose`](pipeline_model::Host::dispose) stops and ends it.
    fn start(&self, isolation: Isolation, parameters: &Map) -> Result<Handle>;

    /// What a worker has done since it was last asked. It does not wait.
    fn read(&self, worker: &Handle) -> Result<WorkerNews>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isolation {
    /// A runspace of the caller's process, for a node that cannot observe the environment.
    Runspace,
    /// A process that begins with a copy of the caller's environment.
    Process,
}

#[derive(Clone, Debug)]
pub struct WorkerNews {
    /// In the order of writing: output as itself, and each record of another stream as a handle.
    pub written: Vec<Value>,
    pub state: WorkerState,
}

#[derive(Clone, Debug)]
pub enum WorkerState {
    Running,
    Finished,
    /// Its command threw. Thrown again, the error reaches the caller as it left the worker.
    Threw(Diagnostic),
    Lost(Loss),
}

#[derive(Clone, Debug)]
pub enum Loss {
    /// Its process is gone.
    Exited,
    /// Its command was stopped, as by a signal.
    Stopped,
    /// It did not start, or the line to it broke. The text is PowerShell's explanation.
    Broken(Text),
}
