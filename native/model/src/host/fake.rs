//! A host for tests that need no PowerShell.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::{Cancellation, Contents, ExitCode, Host, Invocation, Record, RunningFile};
use crate::redaction::Secrets;
use crate::{Diagnostic, Handle, Map, Result, Text, Value};

type Responder = dyn Fn(&dyn Host, &Invocation<'_>) -> Result<Vec<Value>>;

/// Records what is written, and answers invocations with a closure.
/// Its objects are handles around a [`Contents`].
#[derive(Default)]
pub struct FakeHost {
    /// One line per record, such as `warning: text`.
    pub log: RefCell<Vec<String>>,
    pub output: RefCell<Vec<Value>>,
    pub environment: RefCell<BTreeMap<String, String>>,
    pub variables: RefCell<Map>,
    pub disposed: RefCell<Vec<Handle>>,
    /// The worst that was set.
    pub exit_code: Cell<Option<ExitCode>>,
    responder: Option<Box<Responder>>,
    cancellation: Cancellation,
    secrets: Secrets,
    running_file: RefCell<Option<Rc<dyn RunningFile>>>,
}

impl FakeHost {
    /// A host on which running any PowerShell fails the test.
    pub fn new() -> Self {
        Self::default()
    }

    pub fn answering(
        responder: impl Fn(&dyn Host, &Invocation<'_>) -> Result<Vec<Value>> + 'static,
    ) -> Self {
        Self { responder: Some(Box::new(responder)), ..Self::default() }
    }

    #[must_use]
    pub fn with_environment(self, name: &str, value: &str) -> Self {
        self.environment.borrow_mut().insert(name.to_owned(), value.to_owned());
        self
    }

    /// The error of a script that threw `message`.
    pub fn thrown(message: &str) -> Diagnostic {
        Diagnostic::error("ScriptFailed", message)
    }

    /// What was written to `stream`: `info`, `verbose`, `warning`, `error` or `progress`.
    pub fn lines(&self, stream: &str) -> Vec<String> {
        let prefix = format!("{stream}: ");
        self.log
            .borrow()
            .iter()
            .filter_map(|line| Some(line.strip_prefix(&prefix)?.to_owned()))
            .collect()
    }
}

impl Host for FakeHost {
    fn write(&self, record: Record<'_>) {
        let line = match record {
            Record::Output(value) => return self.output.borrow_mut().push(value.clone()),
            Record::Information(text) | Record::ScriptInformation { text, .. } => {
                format!("info: {text}")
            }
            Record::Verbose(text) => format!("verbose: {text}"),
            Record::Warning(text) => format!("warning: {text}"),
            Record::Error(error) => format!("error: {error}"),
            Record::Relayed { .. } => "relayed: ".to_owned(),
            Record::ScriptError { text, .. } => format!("error: {text}"),
            Record::Progress(bar) => {
                format!("progress: {} {}/{}", bar.activity, bar.done, bar.total)
            }
        };
        self.log.borrow_mut().push(line);
    }

    fn wants_verbose(&self) -> bool {
        true
    }

    fn cancellation(&self) -> &Cancellation {
        &self.cancellation
    }

    fn invoke(&self, invocation: &Invocation<'_>) -> Result<Vec<Value>> {
        match &self.responder {
            Some(respond) => respond(self, invocation),
            None => panic!("this test runs no PowerShell, but got {invocation:?}"),
        }
    }

    fn open(&self, object: &Handle) -> Result<Contents> {
        Ok(object.token::<Contents>().expect("a handle around Contents").clone())
    }

    fn members(&self, object: &Handle, names: &[&str]) -> Result<Vec<Option<Value>>> {
        let members = match self.open(object)? {
            Contents::Dictionary(map) | Contents::Properties { readable: map, .. } => map,
            _ => Map::new(),
        };
        Ok(names.iter().map(|name| members.get(name).cloned()).collect())
    }

    fn text_of(&self, value: &Value) -> Result<Text> {
        Ok(match value {
            Value::Null => "".into(),
            Value::List(items) => {
                let texts: Result<Vec<_>> = items.iter().map(|item| self.text_of(item)).collect();
                texts?.join(" ").into()
            }
            other => other.scalar_text().unwrap_or_else(|| other.type_name().into()),
        })
    }

    fn is_true(&self, value: &Value) -> Result<bool> {
        Ok(match value {
            Value::Null => false,
            Value::Bool(flag) => *flag,
            Value::Number(number) => number.to_f64() != 0.0,
            Value::String(text) => !text.is_empty(),
            Value::List(items) => !items.is_empty(),
            _ => true,
        })
    }

    fn pin(&self, value: &Value) -> Result<Value> {
        Ok(value.clone())
    }

    fn dispose(&self, object: &Handle) {
        self.disposed.borrow_mut().push(object.clone());
    }

    fn variable(&self, name: &str) -> Option<Value> {
        self.variables.borrow().get(name).cloned()
    }

    fn set_variable(&self, name: &str, value: Option<&Value>) -> Result<()> {
        match value {
            Some(value) => self.variables.borrow_mut().insert(name, value.clone()),
            None => drop(self.variables.borrow_mut().remove(name)),
        }
        Ok(())
    }

    fn environment(&self) -> Vec<(String, String)> {
        self.environment.borrow().clone().into_iter().collect()
    }

    fn environment_variable(&self, name: &str) -> Option<String> {
        self.environment.borrow().get(name).cloned()
    }

    fn set_environment_variable(&self, name: &str, value: Option<&str>) -> Result<()> {
        match value {
            Some(value) => self.environment.borrow_mut().insert(name.to_owned(), value.to_owned()),
            None => self.environment.borrow_mut().remove(name),
        };
        Ok(())
    }

    fn resolve_path(&self, path: &str) -> Result<PathBuf> {
        std::path::absolute(path).map_err(|error| Self::thrown(&error.to_string()))
    }

    fn temporary_directory(&self) -> PathBuf {
        self.environment_variable("TMPDIR").map_or_else(std::env::temp_dir, PathBuf::from)
    }

    fn set_exit_code(&self, code: ExitCode) {
        self.exit_code.set(self.exit_code.get().max(Some(code)));
    }

    fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    fn running_file(&self) -> Option<Rc<dyn RunningFile>> {
        self.running_file.borrow().clone()
    }

    fn set_running_file(&self, file: Option<Rc<dyn RunningFile>>) {
        self.running_file.replace(file);
    }
}
