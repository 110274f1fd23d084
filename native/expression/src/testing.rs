//! A running file for tests that need no runner.

use std::cell::Cell;

use pipeline_model::host::RunningFile;
use pipeline_model::{Diagnostic, Host, Map, Result, Text, Value};

/// The file `nodes/web01.yml`.
#[derive(Default)]
pub struct FakeFile {
    /// Its variables, which are also its parameters.
    pub declared: Map,
    /// What `reference` and `using` find.
    pub outputs: Map,
    pub result: Value,
    /// How often `stopProcessing` took effect.
    pub stops: Cell<usize>,
}

impl FakeFile {
    pub fn declaring(declared: Map) -> Self {
        Self { declared, ..Self::default() }
    }
}

impl RunningFile for FakeFile {
    fn variable(&self, name: &str) -> Option<Value> {
        self.declared.get(name).cloned()
    }

    fn parameter(&self, name: &str) -> Option<Value> {
        self.variable(name)
    }

    fn reference(&self, name: &str) -> Result<Value> {
        self.using(name)
    }

    fn using(&self, identity: &str) -> Result<Value> {
        let output = self.outputs.get(identity).cloned();
        output.ok_or_else(|| Diagnostic::error("NoOutput", format!("No output of {identity}.")))
    }

    fn file_text(&self, _: &dyn Host, path: &str) -> Result<Text> {
        Ok(format!("The text of {path}.").into())
    }

    fn node_name(&self) -> Text {
        "web01".into()
    }

    fn configuration_file(&self) -> Text {
        "nodes/web01.yml".into()
    }

    fn result(&self) -> Value {
        self.result.clone()
    }

    fn stop_processing(&self) {
        self.stops.set(self.stops.get() + 1);
    }
}
