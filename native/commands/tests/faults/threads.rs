//! Workers that are threads, each running the real `Invoke-RunnerWorker` on a host of its own.

use std::sync::Arc;

use pipeline_model::{Arguments, Handle, Map, Result};
use pipeline_runner::workers::{Isolation, Loss, WorkerNews, WorkerState, Workers};

use crate::faulty_host::{FaultyHost, Remote, Surroundings};

pub(crate) struct Threads<'a> {
    pub world: Arc<dyn Surroundings + Send + Sync>,
    /// Starting a worker and each message from one are steps of the caller's.
    pub caller: &'a FaultyHost,
}

impl Workers for Threads<'_> {
    fn start(&self, _: Isolation, parameters: &Map) -> Result<Handle> {
        self.caller.step()?;
        let (world, remote) = (self.world.clone(), Remote::default());
        let (own, mut arguments) = (remote.clone(), Arguments(parameters.clone()));
        // A thread must leave the process's console and environment alone.
        arguments.0.remove("OwnsProcess");
        std::thread::spawn(move || {
            let host = FaultyHost::of_worker(world.clone(), own.clone());
            let workers = Threads { world, caller: &host };
            let command = "Invoke-RunnerWorker";
            let ending = match pipeline_commands::run_command(
                &host,
                &workers,
                "".as_ref(),
                command,
                &arguments,
            ) {
                Ok(()) => WorkerState::Finished,
                Err(error) if error.is_cancellation() => WorkerState::Lost(Loss::Stopped),
                Err(error) => WorkerState::Threw(error),
            };
            own.line.lock().unwrap().ending = Some(ending);
        });
        Ok(Handle::new(remote))
    }

    fn read(&self, worker: &Handle) -> Result<WorkerNews> {
        let mut line = worker.token::<Remote>().unwrap().line.lock().unwrap();
        let (written, ending) = (std::mem::take(&mut line.written), line.ending.clone());
        for _ in 0..written.len() + usize::from(ending.is_some()) {
            self.caller.step()?;
        }
        Ok(WorkerNews { written, state: ending.unwrap_or(WorkerState::Running) })
    }
}
