//! Starting a resource's program as its manifest says.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::PathBuf;
use std::time::Instant;

use pipeline_model::host::Script;
use pipeline_model::{Category, Diagnostic, Failure, Map, Result, Value};
use pipeline_process::{Command, Environment, Output, find_program_in};
use serde_json::Value as Json;

use super::CommandResource;
use super::manifest::{Argument, InputKind, Operation, SecurityContext};
use super::search_path::SearchPath;
use crate::v3::Request;

/// Runs the programs of one method, which share its timeout.
pub(super) struct Launcher<'a> {
    pub request: &'a Request<'a>,
    pub resource: &'a CommandResource,
    environment: Environment,
    path: OsString,
    started: Instant,
}

impl<'a> Launcher<'a> {
    pub(super) fn new(request: &'a Request<'a>, resource: &'a CommandResource) -> Self {
        let environment = Environment::of(request.host);
        let path = SearchPath::of(request.host, &environment).joined();
        Self { request, resource, environment, path, started: Instant::now() }
    }

    /// Returns the standard output of an operation that succeeds.
    pub(super) fn run(&self, operation: &Operation, input: Option<&Json>) -> Result<String> {
        self.check_security_context(operation)?;
        let timeout = self.request.call.timeout;
        let left = timeout.map(|limit| limit.saturating_sub(self.started.elapsed()));
        let command = self.command(operation, input)?.timeout(left);
        let output = command.run(self.request.host.cancellation()).map_err(|mut error| {
            // The process had only what was left of the limit.
            if let Some(limit) = timeout.filter(|_| error.is(Failure::TimedOut)) {
                let (program, seconds) = (&operation.executable, limit.as_secs_f64());
                error.message =
                    format!("'{program}' did not finish within {seconds} seconds and was ended.");
            }
            self.request.interrupted(error)
        })?;
        if !output.succeeded() {
            return Err(self.exit_failure(operation, &output));
        }
        self.request.relay(&output.stderr);
        Ok(output.stdout)
    }

    pub(super) fn failure(&self, code: &'static str, why: impl Display) -> Diagnostic {
        let Request { call, type_name, .. } = self.request;
        self.request.error(code, format!("{} failed for [{type_name}]: {why}", call.method))
    }

    fn command(&self, operation: &Operation, input: Option<&Json>) -> Result<Command> {
        let mut command = Command::with_environment(&self.environment, &self.locate(operation)?)
            .current_dir(&self.resource.directory)
            .env("PATH", &self.path)
            .env("DSC_TRACE_LEVEL", self.environment.get("DSC_TRACE_LEVEL").unwrap_or("warn"));
        let json = input.map(Json::to_string).unwrap_or_default();
        for argument in operation.args.iter().flatten() {
            command = match argument {
                Argument::Literal(text) => command.arg(text),
                Argument::Input { json_input_arg } => command.args([json_input_arg, &json]),
                Argument::Type { resource_type_arg } => {
                    command.args([resource_type_arg, &self.resource.type_name])
                }
                Argument::Unused { .. } => command,
            };
        }
        match (operation.input, input.and_then(Json::as_object)) {
            (Some(InputKind::Stdin), _) => command = command.stdin(json),
            (Some(InputKind::Env), Some(properties)) => {
                for (name, value) in properties.iter().filter(|(_, value)| !value.is_null()) {
                    command = command
                        .env(name, as_variable(value).ok_or_else(|| self.not_a_variable(name))?);
                }
            }
            _ => {}
        }
        Ok(command)
    }

    fn locate(&self, operation: &Operation) -> Result<PathBuf> {
        let (name, directory) = (&operation.executable, &self.resource.directory);
        let is_bare = !name.contains(std::path::is_separator);
        let on_path = is_bare.then(|| find_program_in(name, &self.path)).flatten();
        let beside = || find_program_in(directory.join(name).to_str()?, directory.as_os_str());
        on_path.or_else(beside).ok_or_else(|| {
            let why = format!(
                "the program '{name}' is neither on PATH nor in '{}'.",
                directory.display()
            );
            self.failure("ResourceProgramNotFound", why).category(Category::NotInstalled)
        })
    }

    fn check_security_context(&self, operation: &Operation) -> Result<()> {
        let (needs_elevation, name) = match operation.require_security_context {
            None | Some(SecurityContext::Current) => return Ok(()),
            Some(SecurityContext::Elevated) => (true, "elevated"),
            Some(SecurityContext::Restricted) => (false, "restricted"),
        };
        let question = Script::Source("[Environment]::IsPrivilegedProcess");
        if self.request.host.call(question, &Map::new())? == [Value::Bool(needs_elevation)] {
            return Ok(());
        }
        let why = format!("it requires the security context '{name}'.");
        Err(self.failure("WrongSecurityContext", why).category(Category::SecurityError))
    }

    fn exit_failure(&self, operation: &Operation, output: &Output) -> Diagnostic {
        let ending = match output.exit_code {
            None => "was ended by a signal".to_owned(),
            Some(code) => match self.resource.manifest.exit_codes.get(&code.to_string()) {
                Some(meaning) => format!("exited with {code} ({meaning})"),
                None => format!("exited with {code}"),
            },
        };
        let why = format!("'{}' {ending}. {}", operation.executable, self.request.cause(output));
        self.failure("ResourceFailed", why.trim_end())
    }

    fn not_a_variable(&self, name: &str) -> Diagnostic {
        let why = format!(
            "the resource takes its input from environment variables, so the property '{name}' must be a single value or a list of texts and numbers."
        );
        self.failure("UnconvertibleProperty", why)
    }
}

fn as_variable(value: &Json) -> Option<String> {
    let plain = |value: &Json| match value {
        Json::String(text) => Some(text.clone()),
        Json::Number(number) => Some(number.to_string()),
        _ => None,
    };
    match value {
        Json::Bool(flag) => Some(flag.to_string()),
        Json::Array(items) => Some(items.iter().map(plain).collect::<Option<Vec<_>>>()?.join(",")),
        other => plain(other),
    }
}
