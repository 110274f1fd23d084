//! The engines that start processes, on a fake host.

mod commands;
mod discovery;
mod dsc_v3;
mod limits;
mod narrowing;
mod parity;

use std::path::Path;
use std::time::Duration;

use pipeline_engines::{Call, Context, Depth, Engine, Engines, Method, MethodResult};
use pipeline_model::actions::Catalog;
use pipeline_model::host::{FakeHost, Script};
use pipeline_model::{Map, Result, Value, map};
use pipeline_plan::{Resource, Target};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

/// One run, on a machine that has no PowerShell modules and whose user is not elevated.
struct Run {
    host: FakeHost,
    engines: Engines,
    engine: Engine,
    timeout: Option<Duration>,
    wants_current_state: bool,
    scratch: TempDir,
}

impl Run {
    fn new(engine: Engine, path: &[&Path]) -> Self {
        let scratch = TempDir::new().unwrap();
        let host = FakeHost::answering(|_, invocation| match invocation.script {
            Script::Source(_) => Ok(vec![false.into()]),
            _ => Ok(Vec::new()),
        });
        let host = host
            .with_environment("PATH", std::env::join_paths(path).unwrap().to_str().unwrap())
            .with_environment("HOME", scratch.path().to_str().unwrap())
            .with_environment("TMPDIR", scratch.path().to_str().unwrap());
        let engines =
            Engines::new(Catalog::new(Vec::new(), scratch.path().to_owned()), Context::default());
        Self { host, engines, engine, timeout: None, wants_current_state: false, scratch }
    }

    fn with_environment(mut self, name: &str, value: &str) -> Self {
        self.host = self.host.with_environment(name, value);
        self
    }

    /// `call` reads like `Test Probe/File`.
    fn call(&self, call: &str, properties: &Json) -> Result<MethodResult> {
        self.call_with(call, Value::from(properties).as_map().unwrap())
    }

    fn call_with(&self, call: &str, properties: &Map) -> Result<MethodResult> {
        let (method, type_name) = call.split_once(' ').unwrap();
        let (module_name, name) = type_name.split_once('/').unwrap();
        let methods = [Method::Test, Method::Set, Method::Get];
        let call = Call {
            method: *methods
                .iter()
                .find(|known| known.name().eq_ignore_ascii_case(method))
                .unwrap(),
            module_name,
            name,
            properties,
            session: &Value::Null,
            machine: &pipeline_remote::ThisMachine::default(),
            timeout: self.timeout,
            wants_current_state: self.wants_current_state,
            test_follows: false,
            get_follows: false,
            surroundings: pipeline_engines::Surroundings::default(),
            elsewhere: pipeline_engines::Elsewhere::default(),
        };
        self.engines.invoke(&self.host, &self.engine, &call)
    }

    /// What the property rule has against a resource of this type.
    fn objection(&self, type_name: &str) -> Option<String> {
        let written = map! { "type" => type_name, "name" => "one", "properties" => Map::new() };
        let resource = Resource::parse(
            &written.into(),
            None,
            &Target::of_setting("Local".into(), [].into()).into(),
        );
        let inspection =
            self.engines.inspect(&self.host, &self.engine, &[resource], Depth::BeforeRun);
        let error = inspection.and_then(|it| it.enforce(&self.host)).err()?;
        Some(error.into_parts()[0].to_line())
    }
}

fn summary(result: &MethodResult) -> Json {
    json!({
        "verdict": result.in_desired_state,
        "reboot": result.reboot_required,
        "message": result.message.as_deref(),
        "raw": result.raw,
    })
}

/// Reads a YAML file of `tests/cases/dsc`, with `<file>` standing for `file`.
fn cases(name: &str, file: &Path) -> Json {
    let path = pipeline_test_support::repository().join("tests/cases/dsc").join(name);
    let text = serde_json::to_string(&pipeline_model::document::read(&path).unwrap()).unwrap();
    serde_json::from_str(&text.replace("\"<file>\"", &json!(file).to_string())).unwrap()
}
