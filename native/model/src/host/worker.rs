use crate::{Diagnostic, Text, Value};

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
    /// Its process is gone, or never started. The text is PowerShell's explanation.
    Lost(Text),
}
