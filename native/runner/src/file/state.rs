//! What a file remembers from one resource to the next. Nothing of it reaches the next file.

use crate::node_file::NodeFile;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use pipeline_model::host::RunningFile;
use pipeline_model::redaction::ResourceSecrets;
use pipeline_model::{Diagnostic, Host, Map, Result, Text, Value};
use pipeline_plan::{Analysis, Causes, Configuration, EdgeKind, Graph, Resource};
use pipeline_template::Files;

use super::outputs::{Output, Outputs};
use super::secrecy::{SecretCarriers, Tracker};

/// PowerShell code reads and changes it while a step waits, so no borrow is held across a host call.
#[derive(Default)]
pub(super) struct FileState {
    node_name: Text,
    configuration_file: Text,
    variables: RefCell<Map>,
    parameters: RefCell<Map>,
    files: OnceCell<Files>,
    node_keys: OnceCell<Value>,
    nodes: OnceCell<Value>,
    /// Those that hold a secret, as they were written.
    sealed_parameters: RefCell<Map>,
    graph: OnceCell<Rc<Graph>>,

    stopped: Cell<bool>,
    warned_of_missing_verdict: Cell<bool>,
    outputs: RefCell<Outputs>,
    pub carriers: SecretCarriers,
    is_expanding_properties: Cell<bool>,
    /// For each resource that failed, or was skipped because one did: the one that failed.
    failure_causes: RefCell<Causes>,
    /// For each resource that was left drifted, or depends on one that was: that one.
    drift_causes: RefCell<Causes>,

    current: RefCell<Current>,
}

/// The resource that is being evaluated.
#[derive(Default)]
struct Current {
    identity: Text,
    result: Value,
}

impl FileState {
    pub(super) fn new(file: &NodeFile) -> Self {
        Self {
            node_name: file.name.clone(),
            configuration_file: file.shown_path.clone(),
            ..Self::default()
        }
    }

    pub(super) fn define(
        &self,
        variables: Map,
        parameters: Map,
        sealed_parameters: Map,
        configuration: &Configuration,
    ) {
        self.files.get_or_init(|| configuration.library.files.clone());
        if let Some(keys) = &configuration.node_keys {
            self.node_keys.get_or_init(|| keys.value.clone());
        }
        if let Some(nodes) = &configuration.nodes {
            self.nodes.get_or_init(|| nodes.value.clone());
        }
        self.sealed_parameters.replace(sealed_parameters);
        self.variables.replace(variables);
        self.parameters.replace(parameters);
    }

    pub(super) fn set_plan(&self, graph: Rc<Graph>, resources: &[Resource]) {
        self.outputs.replace(Outputs::expecting(resources));
        self.graph.get_or_init(|| graph);
    }

    pub(super) fn enter_resource(&self, host: &dyn Host, resource: &Resource) {
        self.leave_resource(host);
        self.current.borrow_mut().identity = resource.identity.clone();
    }

    pub(super) fn leave_resource(&self, host: &dyn Host) {
        self.current.take();
        host.secrets().set_resource(ResourceSecrets::default());
    }

    pub(super) fn tracker<'a>(
        &'a self,
        analysis: Analysis<'a>,
        resource: &'a Resource,
    ) -> Tracker<'a> {
        Tracker { analysis, carriers: &self.carriers, resource }
    }

    pub(super) fn set_result(&self, result: Value) {
        self.current.borrow_mut().result = result;
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stopped.get()
    }

    /// True the first time only.
    pub(super) fn should_warn_of_missing_verdict(&self) -> bool {
        !self.warned_of_missing_verdict.replace(true)
    }

    pub(super) fn store_output(&self, resource: &Resource, output: Output) {
        self.outputs.borrow_mut().store(resource, output);
    }

    /// Runs `expand`, during which a `reference` to nothing is an error.
    pub(super) fn expanding_properties<T>(&self, expand: impl FnOnce() -> T) -> T {
        self.is_expanding_properties.set(true);
        let expanded = expand();
        self.is_expanding_properties.set(false);
        expanded
    }

    pub(super) fn blame(&self, identity: &Text, cause: Text) {
        self.failure_causes.borrow_mut().note(self.graph(), identity, cause);
    }

    pub(super) fn failure_cause(&self, identity: &Text) -> Option<Text> {
        self.failure_causes.borrow().of(identity).cloned()
    }

    /// A resource that failed among those that `identity` depends on, or only through links of `kind`.
    pub(super) fn failed_dependency(
        &self,
        identity: &Text,
        kind: Option<EdgeKind>,
    ) -> Option<Text> {
        self.failure_causes.borrow().among_dependencies(self.graph(), identity, kind).cloned()
    }

    pub(super) fn note_drift(&self, identity: &Text, cause: Text) {
        self.drift_causes.borrow_mut().note(self.graph(), identity, cause);
    }

    /// A resource that was left drifted among those that `identity` depends on, however indirectly.
    pub(super) fn drifted_dependency(&self, identity: &Text) -> Option<Text> {
        self.drift_causes.borrow().among_dependencies(self.graph(), identity, None).cloned()
    }

    fn graph(&self) -> &Graph {
        self.graph.get().expect("no resource runs before the plan is set")
    }
}

impl RunningFile for FileState {
    fn variable(&self, name: &str) -> Option<Value> {
        self.variables.borrow().get(name).cloned()
    }

    fn parameter(&self, name: &str) -> Option<Value> {
        self.parameters.borrow().get(name).cloned()
    }

    fn sealed_parameter(&self, name: &str) -> Option<Value> {
        self.sealed_parameters.borrow().get(name).cloned()
    }

    fn reference(&self, name: &str) -> Result<Value> {
        self.outputs.borrow().reference(name, self.is_expanding_properties.get())
    }

    fn using(&self, identity: &str) -> Result<Value> {
        let caller = self.current.borrow().identity.clone();
        let source =
            self.graph.get().map(|graph| graph.gate_using(identity, &caller)).transpose()?;
        source.and_then(|source| self.outputs.borrow().of_identity(source)).ok_or_else(|| {
            let message = format!(
                "[using] Resource [{identity}] has not produced Get() output yet. It was skipped, failed \
                 before its Get, or its Get threw."
            );
            Diagnostic::error("NoOutputYet", message)
        })
    }

    fn file_text(&self, host: &dyn Host, path: &str) -> Result<Text> {
        self.files.get().unwrap_or(&Files::default()).read(host, path)
    }

    fn node_keys(&self) -> Option<Value> {
        self.node_keys.get().cloned()
    }

    fn nodes(&self) -> Option<Value> {
        self.nodes.get().cloned()
    }

    fn node_name(&self) -> Text {
        self.node_name.clone()
    }

    fn configuration_file(&self) -> Text {
        self.configuration_file.clone()
    }

    fn result(&self) -> Value {
        self.current.borrow().result.clone()
    }

    fn stop_processing(&self) {
        self.stopped.set(true);
    }
}
