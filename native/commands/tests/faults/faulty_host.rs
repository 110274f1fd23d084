//! A host that counts every call as a step, and meets its fault at one of them.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use pipeline_model::host::{
    Cancellation, Contents, ExitCode, FakeHost, Invocation, Record, RunningFile, Script,
};
use pipeline_model::redaction::Secrets;
use pipeline_model::{Handle, Host, Result, Text, Value, map};
use pipeline_runner::workers::{Loss, WorkerState};

use crate::estate::Estate;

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

/// What the caller can learn of a worker.
#[derive(Default)]
pub(crate) struct Line {
    pub written: Vec<Value>,
    pub ending: Option<WorkerState>,
}

/// A worker as the caller holds it.
#[derive(Clone, Default)]
pub(crate) struct Remote {
    pub line: Arc<Mutex<Line>>,
    pub cancellation: Cancellation,
}

pub(crate) struct FaultyHost {
    pub fake: FakeHost,
    world: Arc<World>,
    own: Remote,
    is_worker: bool,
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

impl FaultyHost {
    pub(crate) fn of_caller(world: Arc<World>) -> Self {
        Self { fake: FakeHost::new(), world, own: Remote::default(), is_worker: false }
    }

    pub(crate) fn of_worker(world: Arc<World>, own: Remote) -> Self {
        Self { fake: FakeHost::new(), world, own, is_worker: true }
    }

    pub(crate) fn step(&self) -> Result<()> {
        let step = self.world.steps.fetch_add(1, Ordering::SeqCst);
        match self.world.fault.filter(|(at, _)| *at == step).map(|(_, fault)| fault) {
            None => Ok(()),
            Some(Fault::Fail) => Err(FakeHost::thrown("injected")),
            Some(Fault::Cancel) => {
                self.own.cancellation.cancel();
                self.own.cancellation.check()
            }
            Some(Fault::Kill) if self.is_worker => {
                self.own.line.lock().unwrap().ending = Some(WorkerState::Lost(Loss::Exited));
                // Unlike a panic, this lets nothing clean up.
                loop {
                    std::thread::park();
                }
            }
            Some(Fault::Kill) => {
                let report = self.world.estate.report("report.json");
                *self.world.report_at_the_kill.lock().unwrap() = report;
                Ok(())
            }
        }
    }

    /// For a call that has no way to fail.
    fn pass(&self) -> &FakeHost {
        _ = self.step();
        &self.fake
    }

    fn checked(&self) -> Result<&FakeHost> {
        self.step().map(|()| &self.fake)
    }

    /// The fault can come before the call, or after it has had its effect.
    fn call_engine(&self, context: &Value) -> Result<Value> {
        let member = |map: &Value, key| map.as_map().unwrap().get(key).unwrap().clone();
        let [method, id] = [member(context, "Method"), member(&member(context, "Property"), "Id")];
        let call = format!("{} {}", method.as_str().unwrap(), id.as_str().unwrap());
        self.world.calls.lock().unwrap().push(call.clone());
        self.step()?;
        let has_drifted = call.starts_with("Test") && call.ends_with("Drifted");
        self.world.answered.lock().unwrap().push(call);
        Ok(map! { "InDesiredState" => !has_drifted }.into())
    }
}

impl Host for FaultyHost {
    fn write(&self, record: Record<'_>) {
        match (self.pass(), record) {
            (_, Record::Output(value)) if self.is_worker => {
                self.own.line.lock().unwrap().written.push(value.clone());
            }
            (fake, record) => fake.write(record),
        }
    }

    fn wants_verbose(&self) -> bool {
        false
    }

    fn cancellation(&self) -> &Cancellation {
        &self.own.cancellation
    }

    fn invoke(&self, invocation: &Invocation<'_>) -> Result<Vec<Value>> {
        self.step()?;
        let engine = Contents::ScriptBlock("engine".into());
        match invocation.script {
            Script::Block(block) if block.token() == Some(&engine) => {
                Ok(vec![self.call_engine(&invocation.positional[0])?])
            }
            _ => Ok(Vec::new()),
        }
    }

    fn open(&self, object: &Handle) -> Result<Contents> {
        self.checked()?.open(object)
    }

    fn members(&self, object: &Handle, names: &[&str]) -> Result<Vec<Option<Value>>> {
        self.checked()?.members(object, names)
    }

    fn text_of(&self, value: &Value) -> Result<Text> {
        self.checked()?.text_of(value)
    }

    fn is_true(&self, value: &Value) -> Result<bool> {
        self.checked()?.is_true(value)
    }

    fn pin(&self, value: &Value) -> Result<Value> {
        self.checked()?.pin(value)
    }

    fn dispose(&self, object: &Handle) {
        self.pass();
        if let Some(worker) = object.token::<Remote>() {
            worker.cancellation.cancel();
            while worker.line.lock().unwrap().ending.is_none() {
                std::thread::yield_now();
            }
        }
    }

    fn variable(&self, name: &str) -> Option<Value> {
        self.pass().variable(name)
    }

    fn set_variable(&self, name: &str, value: Option<&Value>) -> Result<()> {
        self.checked()?.set_variable(name, value)
    }

    fn environment(&self) -> Vec<(String, String)> {
        self.pass().environment()
    }

    fn environment_variable(&self, name: &str) -> Option<String> {
        // It is read under a lock of the process, which a kill frees and a frozen thread would keep.
        if name == "PIPELINERUNNER_SECRET_KEY" {
            return None;
        }
        self.pass().environment_variable(name)
    }

    fn set_environment_variable(&self, name: &str, value: Option<&str>) -> Result<()> {
        self.checked()?.set_environment_variable(name, value)
    }

    fn resolve_path(&self, path: &str) -> Result<PathBuf> {
        self.checked()?.resolve_path(path)
    }

    fn temporary_directory(&self) -> PathBuf {
        self.pass().temporary_directory()
    }

    fn set_exit_code(&self, code: ExitCode) {
        self.pass().set_exit_code(code);
    }

    fn secrets(&self) -> &Secrets {
        self.fake.secrets()
    }

    fn running_file(&self) -> Option<Rc<dyn RunningFile>> {
        self.fake.running_file()
    }

    fn set_running_file(&self, file: Option<Rc<dyn RunningFile>>) {
        self.fake.set_running_file(file);
    }
}
