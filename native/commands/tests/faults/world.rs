//! The surroundings of one run, which meets its fault at one of its steps.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use pipeline_model::host::FakeHost;
use pipeline_model::{Map, Result};
use pipeline_runner::workers::{Loss, WorkerState};

use crate::estate::Estate;
use crate::faulty_host::{FaultyHost, Surroundings, text_of};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    Fail,
    Cancel,
    Kill,
}

/// What the caller and its workers share.
pub(crate) struct World {
    pub estate: Estate,
    /// Each call of the engine that began, such as `Set a.Drifted`.
    pub calls: Mutex<Vec<String>>,
    pub answered: Mutex<Vec<String>>,
    /// What `report.json` held when the caller's own process would have been killed.
    pub report_at_the_kill: Mutex<Option<serde_json::Value>>,
    fault: Option<(usize, Fault)>,
    steps: AtomicUsize,
}

impl World {
    pub(crate) fn new(estate: Estate, fault: Option<(usize, Fault)>) -> Self {
        let (calls, answered, report_at_the_kill, steps) = Default::default();
        Self { estate, calls, answered, report_at_the_kill, fault, steps }
    }

    pub(crate) fn steps(&self) -> usize {
        self.steps.load(Ordering::SeqCst)
    }
}

impl Surroundings for World {
    fn step(&self, host: &FaultyHost) -> Result<()> {
        let step = self.steps.fetch_add(1, Ordering::SeqCst);
        match self.fault.filter(|(at, _)| *at == step).map(|(_, fault)| fault) {
            None => Ok(()),
            Some(Fault::Fail) => Err(FakeHost::thrown("injected")),
            Some(Fault::Cancel) => {
                host.own.cancellation.cancel();
                host.own.cancellation.check()
            }
            Some(Fault::Kill) if host.is_worker => {
                host.own.line.lock().unwrap().ending = Some(WorkerState::Lost(Loss::Exited));
                // Unlike a panic, this lets nothing clean up.
                loop {
                    std::thread::park();
                }
            }
            Some(Fault::Kill) => {
                let report = self.estate.report("report.json");
                *self.report_at_the_kill.lock().unwrap() = report;
                Ok(())
            }
        }
    }

    /// The fault can come before the call, or after it has had its effect.
    fn call_engine(&self, host: &FaultyHost, method: &str, properties: &Map) -> Result<bool> {
        let call = format!("{method} {}", text_of(properties, "Id"));
        self.calls.lock().unwrap().push(call.clone());
        host.step()?;
        let has_drifted = call.starts_with("Test") && call.ends_with("Drifted");
        self.answered.lock().unwrap().push(call);
        Ok(!has_drifted)
    }

    fn state_folder(&self) -> PathBuf {
        self.estate.reports().with_file_name("state")
    }
}
