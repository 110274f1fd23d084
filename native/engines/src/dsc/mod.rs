//! Running a resource with the `dsc` program: one `dsc resource` process for each method.

mod listing;
mod narrowing;

use listing::Listing;
use narrowing::Narrowing;
use pipeline_model::{Category, Diagnostic, Failure, Host, Result};
use pipeline_process::{Output, find_program};
use pipeline_remote::{DscInvocation, ResourceRuntime};
use serde_json::Value as Json;

use crate::call::ResourceType;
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

impl Dsc {
    /// The DscV3 engine.
    pub(crate) fn invoke_as_engine(
        &self,
        host: &dyn Host,
        call: &Call<'_>,
    ) -> Result<MethodResult> {
        let request = Request::new(host, DSC_V3, call)?;
        check_shape(call.resource_type())?;
        self.invoke(&request, call.runtime()?).map_err(|mut error| {
            // A type with no dot is most likely left over from a DscV2 configuration.
            if lacks_type(&error) && !call.module_name.contains('.') {
                error.message = format!("{} {error}", not_v3(call.resource_type()));
            }
            error
        })
    }

    pub(crate) fn invoke(
        &self,
        request: &Request<'_>,
        runtime: &dyn ResourceRuntime,
    ) -> Result<MethodResult> {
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
        let arguments: Vec<_> = command.into_iter().chain(input.map(str::to_owned)).collect();
        let output = self.run(
            request,
            runtime,
            DscInvocation { arguments: &arguments, stdin, variable: None },
        );
        let output = output.map_err(|error| request.interrupted(error))?;
        read(request, &output.ok_or_else(|| not_installed(request, runtime))?)
    }

    fn run(
        &self,
        request: &Request<'_>,
        runtime: &dyn ResourceRuntime,
        invocation: DscInvocation<'_>,
    ) -> Result<Option<Output>> {
        let Request { host, call, type_name, .. } = request;
        // Narrowing reads manifests, and only the runner's are at hand.
        let program = runtime.session_id().is_none().then(|| find_program(*host, "dsc")).flatten();
        let narrowed = program.map(|it| self.narrowing.resource_path(request, &it, &self.listing));
        if let Some(path) = narrowed.transpose()?.flatten() {
            let invocation =
                DscInvocation { variable: Some((narrowing::VARIABLE, &path)), ..invocation };
            let output = runtime.run_dsc(*host, &invocation, call.timeout)?;
            if output.as_ref().is_none_or(|it| it.exit_code != Some(EXIT_RESOURCE_NOT_FOUND)) {
                return Ok(output);
            }
            self.narrowing.give_up(type_name);
            // A set that began may have changed something.
            if call.method == Method::Set {
                return Ok(output);
            }
        }
        runtime.run_dsc(*host, &invocation, call.timeout)
    }
}

/// Fails for a type that the DscV3 engine refuses before it starts any process.
pub(crate) fn check_shape(wanted: ResourceType<'_>) -> Result<()> {
    if is_v3_identifier(&wanted.to_string()) {
        Ok(())
    } else {
        Err(Diagnostic::error("InvalidDscV3Type", not_v3(wanted)))
    }
}

fn not_v3(wanted: ResourceType<'_>) -> String {
    format!(
        "[Actions/Engine/{DSC_V3}] Resource type '{wanted}' is not a DSC v3 identifier. {V3_SHAPE}; a compiled configuration targeting the DscV3 engine must use DSC v3 resource types."
    )
}

/// Whether `dsc` is absent, or does not know the type.
pub(crate) fn lacks_type(error: &Diagnostic) -> bool {
    error.is(Failure::NotInstalled) || error.is(Failure::UnknownType)
}

/// A pin is a promise, which `dsc` cannot be made to keep.
pub(crate) fn cannot_pin(wanted: ResourceType<'_>) -> Diagnostic {
    let message = format!(
        "Module [{}] is pinned, but [{}] is no PowerShell resource that the runner loads itself, and dsc chooses the version of any other.",
        wanted.module_name, wanted
    );
    Diagnostic::error("ModuleNotPinnable", message)
        .category(Category::InvalidOperation)
        .help("Use the 'Direct' engine for a PowerShell module, or take it out of PipelineRunnerSettings.Modules.")
}

fn not_installed(request: &Request<'_>, runtime: &dyn ResourceRuntime) -> Diagnostic {
    let path = if runtime.session_id().is_some() { "the target's PATH" } else { "PATH" };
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
