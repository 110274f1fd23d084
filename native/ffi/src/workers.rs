//! The [`Workers`] trait, as calls to the shim.

use pipeline_model::{Diagnostic, Failure, Handle, Map, Result, Value};
use pipeline_runner::workers::{Isolation, Loss, WorkerNews, WorkerState, Workers};

use crate::abi::Operation;
use crate::decode::WireError;
use crate::session::Session;

impl Workers for Session {
    fn start(&self, isolation: Isolation, parameters: &Map) -> Result<Handle> {
        let request = [(isolation == Isolation::Process).into(), parameters.clone().into()];
        let worker = self.ask_one(Operation::StartWorker, &request)?;
        Ok(worker.as_object().ok_or(WireError::UnexpectedShape)?.clone())
    }

    fn read(&self, worker: &Handle) -> Result<WorkerNews> {
        let reply = self.ask(Operation::ReadWorker, &[worker.clone().into()])?;
        let [
            Value::List(written),
            Value::Bool(has_ended),
            Value::Bool(was_stopped),
            Value::Bool(has_exited),
            failure,
            thrown,
        ] = reply.as_slice()
        else {
            return Err(WireError::UnexpectedShape.into());
        };
        let state = match (failure.scalar_text(), thrown.as_object()) {
            _ if !has_ended => WorkerState::Running,
            (None, _) => WorkerState::Finished,
            (Some(message), Some(record)) => {
                let mut error =
                    Diagnostic::error("WorkerFailed", &*message).failure(Failure::ThrownByWorker);
                error.exception = Some(record.clone());
                WorkerState::Threw(error)
            }
            _ if *has_exited => WorkerState::Lost(Loss::Exited),
            _ if *was_stopped => WorkerState::Lost(Loss::Stopped),
            (Some(explanation), None) => WorkerState::Lost(Loss::Broken(explanation)),
        };
        Ok(WorkerNews { written: written.to_vec(), state })
    }
}
