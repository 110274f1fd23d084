//! Running a resource with the `dsc` program: one `dsc resource` process for each method.

mod listing;
mod narrowing;
mod remote;

use std::path::Path;

use listing::Listing;
use narrowing::Narrowing;
use pipeline_model::{Category, Diagnostic, Failure, Host, Result};
use pipeline_process::{Command, Output, find_program};
use serde_json::Value as Json;

use crate::session::Machine;
use crate::v3::Request;
use crate::v3::type_name::{V3_SHAPE, is_v3_identifier};
use crate::{Call, DSC_V3, Method, MethodResult};

/// The code of the error for a machine without `dsc`.
pub(crate) const NOT_INSTALLED: &str = "DscNotInstalled";

const EXIT_RESOURCE_NOT_FOUND: i32 = 7;

#[derive(Default)]
pub(crate) struct Dsc {
    pub listing: Listing,
    narrowing: Narrowing,
}

/// How `dsc` is told what to do.
struct Invocation<'a> {
    arguments: Vec<String>,
    stdin: &'a str,
}

impl Dsc {
    /// The DscV3 engine.
    pub(crate) fn invoke_as_engine(
        &self,
        host: &dyn Host,
        call: &Call<'_>,
    ) -> Result<MethodResult> {
        let request = Request::new(host, DSC_V3, call)?;
        let not_v3 = || {
            request.say(format!(
                "Resource type '{}' is not a DSC v3 identifier. {V3_SHAPE}; a compiled configuration targeting the DscV3 engine must use DSC v3 resource types.",
                request.type_name
            ))
        };
        if !is_v3_identifier(&request.type_name) {
            return Err(Diagnostic::error("InvalidDscV3Type", not_v3()));
        }
        self.invoke(&request, &Machine::of(host, DSC_V3, call)?).map_err(|mut error| {
            // A type with no dot is most likely left over from a DscV2 configuration.
            if lacks_type(&error) && !call.module_name.contains('.') {
                error.message = format!("{} {error}", not_v3());
            }
            error
        })
    }

    pub(crate) fn invoke(&self, request: &Request<'_>, machine: &Machine) -> Result<MethodResult> {
        let Request { host, type_name, payload, .. } = request;
        let command = ["resource", &request.verb(), "--resource", type_name].map(str::to_owned);
        host.verbose(|| {
            request.say(format!("dsc {} --input {}", command.join(" "), payload.redacted_json()))
        });
        let (input, stdin) = if payload.suits_command_line {
            (["--input", &payload.json], "")
        } else {
            (["--file", "-"], &*payload.json)
        };
        let arguments = command.into_iter().chain(input.map(str::to_owned)).collect();
        let invocation = Invocation { arguments, stdin };
        let output = match machine {
            Machine::Local => find_program(*host, "dsc")
                .map(|program| self.run_here(request, &program, &invocation))
                .transpose(),
            Machine::Remote(far) => remote::run(request, far, &invocation),
        };
        let output = output.map_err(|error| request.interrupted(error))?;
        read(request, &output.ok_or_else(|| not_installed(request, machine))?)
    }

    fn run_here(
        &self,
        request: &Request<'_>,
        program: &Path,
        invocation: &Invocation<'_>,
    ) -> Result<Output> {
        let Request { host, call, type_name, .. } = request;
        let command = Command::new(*host, program)
            .args(&invocation.arguments)
            .stdin(invocation.stdin)
            .timeout(call.timeout);
        if let Some(path) = self.narrowing.resource_path(request, program, &self.listing)? {
            let output = command.clone().env(narrowing::VARIABLE, path).run(host.cancellation())?;
            if output.exit_code != Some(EXIT_RESOURCE_NOT_FOUND) {
                return Ok(output);
            }
            self.narrowing.give_up(type_name);
            // A set that began may have changed something.
            if call.method == Method::Set {
                return Ok(output);
            }
        }
        command.run(host.cancellation())
    }
}

/// Whether `dsc` is absent, or does not know the type.
pub(crate) fn lacks_type(error: &Diagnostic) -> bool {
    error.is(Failure::NotInstalled) || error.is(Failure::UnknownType)
}

/// A pin is a promise, which `dsc` cannot be made to keep.
pub(crate) fn cannot_pin(call: &Call<'_>) -> Diagnostic {
    let message = format!(
        "Module [{}] is pinned, but [{}] is no PowerShell resource that the runner loads itself, and dsc chooses the version of any other.",
        call.module_name,
        call.resource_type()
    );
    Diagnostic::error("ModuleNotPinnable", message)
        .category(Category::InvalidOperation)
        .help("Use the 'Direct' engine for a PowerShell module, or take it out of PipelineRunnerSettings.Modules.")
}

fn not_installed(request: &Request<'_>, machine: &Machine) -> Diagnostic {
    let path = match machine {
        Machine::Local => "PATH",
        Machine::Remote(_) => "the target's PATH",
    };
    let text = format!(
        "The 'dsc' executable was not found on {path}, so [{}] cannot run.",
        request.type_name
    );
    request
        .error(NOT_INSTALLED, text)
        .category(Category::NotInstalled)
        .failure(Failure::NotInstalled)
        .help("Install DSC v3 there.")
}

fn read(request: &Request<'_>, output: &Output) -> Result<MethodResult> {
    let type_name = &request.type_name;
    if !output.succeeded() {
        let exit = output.exit_code.map_or_else(|| "by signal".to_owned(), |code| code.to_string());
        let is_unknown = output.exit_code == Some(EXIT_RESOURCE_NOT_FOUND);
        let (verb, cause) = (request.verb(), request.cause(output));
        let text = format!("'dsc resource {verb}' failed for [{type_name}] (exit {exit}): {cause}");
        return Err(if is_unknown {
            request.error("DscResourceNotFound", text).failure(Failure::UnknownType)
        } else {
            request.error("DscFailed", text)
        });
    }
    request.relay(&output.stderr);
    if output.stdout.trim().is_empty() {
        return request.result(&Json::Null);
    }
    let document = serde_json::from_str(&output.stdout).map_err(|reason| {
        let excerpt = request.excerpt(&output.stdout);
        let text = format!(
            "Could not parse dsc.exe output as JSON for [{type_name}]: {reason}. The output began: {excerpt}"
        );
        request.error("InvalidDscOutput", text)
    })?;
    request.result(&document)
}
