//! A host that counts every call as a step, at which its surroundings can bring about a fault.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use pipeline_model::host::{
    Cancellation, Contents, ExitCode, FakeHost, Invocation, Record, RunningFile, Script,
};
use pipeline_model::redaction::Secrets;
use pipeline_model::{Handle, Host, Map, Result, Text, Value, map};
use pipeline_runner::workers::WorkerState;

/// What a host's calls come to.
pub(crate) trait Surroundings {
    /// Comes with every call of `host`.
    fn step(&self, host: &FaultyHost) -> Result<()>;

    /// Returns whether the resource with these `properties` is in the desired state.
    fn call_engine(&self, host: &FaultyHost, method: &str, properties: &Map) -> Result<bool>;

    fn state_folder(&self) -> PathBuf;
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
    world: Arc<dyn Surroundings>,
    pub own: Remote,
    pub is_worker: bool,
}

impl FaultyHost {
    pub(crate) fn of_caller(world: Arc<dyn Surroundings>) -> Self {
        Self { fake: FakeHost::new(), world, own: Remote::default(), is_worker: false }
    }

    pub(crate) fn of_worker(world: Arc<dyn Surroundings>, own: Remote) -> Self {
        Self { fake: FakeHost::new(), world, own, is_worker: true }
    }

    pub(crate) fn step(&self) -> Result<()> {
        self.world.step(self)
    }

    /// For a call that has no way to fail.
    fn pass(&self) -> &FakeHost {
        _ = self.step();
        &self.fake
    }

    fn checked(&self) -> Result<&FakeHost> {
        self.step().map(|()| &self.fake)
    }

    fn call_engine(&self, context: &Map) -> Result<Value> {
        let properties = context.get("Property").and_then(Value::as_map).unwrap();
        let is_right = self.world.call_engine(self, text_of(context, "Method"), properties)?;
        Ok(map! { "InDesiredState" => is_right }.into())
    }
}

pub(crate) fn text_of<'a>(map: &'a Map, key: &str) -> &'a str {
    map.get(key).and_then(Value::as_str).unwrap()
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
                Ok(vec![self.call_engine(invocation.positional[0].as_map().unwrap())?])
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
        let own = self.pass().environment_variable(name);
        let is_state = name == "PIPELINERUNNER_STATE_DIRECTORY";
        if is_state { Some(self.world.state_folder().display().to_string()) } else { own }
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
