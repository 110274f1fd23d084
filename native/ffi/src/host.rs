//! The [`Host`] trait, as calls to the shim.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use pipeline_model::host::{
    Cancellation, Contents, ExitCode, Invocation, Progress, Record, RunningFile, Script,
};
use pipeline_model::redaction::Secrets;
use pipeline_model::{Diagnostic, Handle, Host, Result, Text, Value};

use crate::abi::{ContentsKind, Operation, ScriptKind};
use crate::decode::WireError;
use crate::session::Session;

/// Drawing a bar costs far more than a resource can.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

impl Host for Session {
    fn write(&self, record: Record<'_>) {
        match record {
            Record::Output(value) => self.tell(Operation::WriteOutput, std::slice::from_ref(value)),
            Record::Information(line) => self.tell(Operation::WriteInformation, &[line.into()]),
            Record::Verbose(line) => self.tell(Operation::WriteVerbose, &[line.into()]),
            Record::Warning(line) => self.tell(Operation::WriteWarning, &[line.into()]),
            Record::Error(error) => self.tell(Operation::WriteError, &error_values(error)),
            Record::Relayed { record, text } => {
                self.tell(Operation::WriteRelayed, &[record.clone().into(), text.into()]);
            }
            Record::ScriptInformation { text, tags } => {
                let tags = tags.iter().cloned().collect();
                self.tell(Operation::WriteInformation, &[text.into(), tags]);
            }
            Record::ScriptError { text, code, category } => {
                self.tell(Operation::WriteScriptError, &[text, code, category].map(Value::from));
            }
            Record::Progress(progress) => self.write_progress(progress),
        }
    }

    fn wants_verbose(&self) -> bool {
        self.wants_verbose
    }

    fn cancellation(&self) -> &Cancellation {
        &self.cancellation
    }

    fn invoke(&self, invocation: &Invocation<'_>) -> Result<Vec<Value>> {
        let (kind, script) = match invocation.script {
            Script::Source(source) => (ScriptKind::Source, source.into()),
            Script::Block(block) => (ScriptKind::Block, block.clone().into()),
            Script::File(path) => (ScriptKind::File, path.display().to_string().into()),
            Script::Private(name) => (ScriptKind::Private, name.into()),
        };
        let request = [
            (kind as i32).into(),
            script,
            Value::List(invocation.positional.into()),
            invocation.named.clone().into(),
            invocation.redact_streams.into(),
        ];
        // A script that is stopped half way can fail with any error.
        self.ask(Operation::Invoke, &request)
            .or_else(|error| self.cancellation().check().and(Err(error)))
    }

    fn open(&self, object: &Handle) -> Result<Contents> {
        let reply = self.ask(Operation::Open, &[object.clone().into()])?;
        let is = |kind: ContentsKind| reply.first() == Some(&(kind as i32).into());
        Ok(match reply.get(1..).unwrap_or_default() {
            [scalar] if is(ContentsKind::Scalar) => Contents::Scalar(scalar.clone()),
            // Each character of the text stands for the byte of its number.
            [Value::String(bytes)] if is(ContentsKind::Bytes) => {
                Contents::Bytes(bytes.chars().filter_map(|byte| byte.try_into().ok()).collect())
            }
            [Value::String(source)] if is(ContentsKind::ScriptBlock) => {
                Contents::ScriptBlock(source.clone())
            }
            [Value::List(items)] if is(ContentsKind::List) => Contents::List(items.to_vec()),
            [Value::Map(entries)] if is(ContentsKind::Dictionary) => {
                Contents::Dictionary(entries.clone())
            }
            [Value::Map(readable), Value::List(names)] if is(ContentsKind::Properties) => {
                Contents::Properties {
                    readable: readable.clone(),
                    unreadable: names.iter().filter_map(Value::scalar_text).collect(),
                }
            }
            _ => return Err(WireError::UnexpectedShape.into()),
        })
    }

    fn members(&self, object: &Handle, names: &[&str]) -> Result<Vec<Option<Value>>> {
        let request = [object.clone().into(), names.iter().copied().collect()];
        let reply = self.ask_one(Operation::Members, &request)?;
        let found = reply.as_map().ok_or(WireError::UnexpectedShape)?;
        Ok(names.iter().map(|name| found.get(name).cloned()).collect())
    }

    fn text_of(&self, value: &Value) -> Result<Text> {
        value
            .scalar_text()
            .map_or_else(|| self.ask_text(Operation::TextOf, std::slice::from_ref(value)), Ok)
    }

    fn is_true(&self, value: &Value) -> Result<bool> {
        match value {
            Value::Bool(flag) => Ok(*flag),
            other => {
                Ok(self.ask_one(Operation::IsTrue, std::slice::from_ref(other))? == true.into())
            }
        }
    }

    fn pin(&self, value: &Value) -> Result<Value> {
        match value {
            Value::List(_) | Value::Map(_) => {
                self.ask_one(Operation::Pin, std::slice::from_ref(value))
            }
            other => Ok(other.clone()),
        }
    }

    fn dispose(&self, object: &Handle) {
        self.tell(Operation::Dispose, &[object.clone().into()]);
    }

    fn variable(&self, name: &str) -> Option<Value> {
        self.ask(Operation::GetVariable, &[name.into()]).ok()?.pop()
    }

    fn set_variable(&self, name: &str, value: Option<&Value>) -> Result<()> {
        match value {
            Some(value) => self.ask(Operation::SetVariable, &[name.into(), value.clone()]),
            None => self.ask(Operation::RemoveVariable, &[name.into()]),
        }
        .map(drop)
    }

    fn environment(&self) -> Vec<(String, String)> {
        let texts = self.ask(Operation::GetEnvironment, &[]).unwrap_or_default();
        let pair = |[name, value]: &[Value; 2]| {
            Some((name.as_str()?.to_owned(), value.as_str()?.to_owned()))
        };
        texts.as_chunks().0.iter().filter_map(pair).collect()
    }

    fn environment_variable(&self, name: &str) -> Option<String> {
        let value = self.ask_one(Operation::GetEnvironmentVariable, &[name.into()]).ok()?;
        value.as_str().map(str::to_owned)
    }

    fn set_environment_variable(&self, name: &str, value: Option<&str>) -> Result<()> {
        self.ask(Operation::SetEnvironmentVariable, &[name.into(), value.into()]).map(drop)
    }

    fn resolve_path(&self, path: &str) -> Result<PathBuf> {
        self.ask_text(Operation::ResolvePath, &[path.into()]).map(|path| PathBuf::from(&*path))
    }

    fn temporary_directory(&self) -> PathBuf {
        self.ask_text(Operation::TemporaryDirectory, &[])
            .map_or_else(|_| std::env::temp_dir(), |path| PathBuf::from(&*path))
    }

    fn set_exit_code(&self, code: ExitCode) {
        self.tell(Operation::SetExitCode, &[code.number().into()]);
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

impl Session {
    fn ask_text(&self, operation: Operation, request: &[Value]) -> Result<Text> {
        Ok(self.ask_one(operation, request)?.scalar_text().ok_or(WireError::UnexpectedShape)?)
    }

    fn write_progress(&self, progress: Progress<'_>) {
        if !self.wants_progress {
            return;
        }
        let too_soon =
            self.last_progress.get().is_some_and(|last| last.elapsed() < PROGRESS_INTERVAL);
        if too_soon && progress.done < progress.total {
            return;
        }
        self.last_progress.set(Some(Instant::now()));
        let request = [
            i32::from(progress.level).into(),
            progress.activity.into(),
            progress.status.into(),
            (progress.done * 100).checked_div(progress.total).unwrap_or(100).into(),
        ];
        self.tell(Operation::WriteProgress, &request);
    }
}

/// What the shim builds an error record from.
pub(crate) fn error_values(error: &Diagnostic) -> [Value; 5] {
    [
        error.to_value(),
        error.category_name().into(),
        error.advice().into(),
        error.exception.clone().into(),
        error.parts.iter().map(Diagnostic::to_value).collect(),
    ]
}
