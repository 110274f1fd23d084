//! `Invoke-DscPipelineRunner`: a run with its source and its Connect action chosen for Azure DevOps.

use pipeline_model::actions::Catalog;
use pipeline_model::{Arguments, Category, Diagnostic, Host, Result, Secret, map};

use super::{
    Selection, compile, conclude, fetch_source, refuse_policy_parameters, run_in_sequence,
    runner_for,
};
use crate::runner::Mode;

const PREFIX: &str = "[Invoke-DscPipelineRunner]";

pub(crate) fn invoke_pipeline_runner(
    host: &dyn Host,
    catalog: &Catalog,
    arguments: &Arguments,
) -> Result<()> {
    refuse_policy_parameters(arguments)?;
    let token = personal_access_token(arguments)?;
    let location = arguments.required_text("ConfigurationSourcePath")?;
    let is_remote = pipeline_hooks::is_git_url(location);
    if !is_remote && !host.resolve_path(location).is_ok_and(|path| path.is_dir()) {
        let message = format!(
            "{PREFIX} Invalid ConfigurationSourcePath: {}",
            pipeline_hooks::mask_url(location)
        );
        return Err(invalid("InvalidSourcePath", message)
            .help("Give a directory that exists, or a Git URL."));
    }
    let context = map! {
        "Path" => location,
        "Url" => location,
        "Revision" => arguments.text("ConfigurationRevision"),
        "Token" => arguments.get("JITToken").cloned(),
    };

    let source =
        fetch_source(host, catalog, arguments, if is_remote { "Git" } else { "Local" }, &context)?;
    let runner =
        runner_for(host, catalog, arguments, pipeline_datum::read_settings(&source.directory)?)?;
    let output = arguments.required_path(host, "ExportConfigDir")?;
    let files = compile(host, &source.directory, &output, is_remote, &Selection::of(arguments)?)?;
    if runner.options.mode != Mode::DryRun {
        authenticate(host, catalog, arguments, token)?;
    }
    conclude(host, &runner, arguments, run_in_sequence(host, &runner, files), None)
}

fn personal_access_token(arguments: &Arguments) -> Result<Option<Secret>> {
    let Some(token) = arguments.get("PATToken").and_then(|token| token.as_str()) else {
        return Ok(None);
    };
    if (20..=120).contains(&token.len()) && token.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Ok(Some(Secret::secure_string(token)));
    }
    let message = "The value supplied for -PATToken is not in the expected format (20 to 120 letters and digits).";
    Err(invalid("InvalidPatToken", message.to_owned()))
}

fn authenticate(
    host: &dyn Host,
    catalog: &Catalog,
    arguments: &Arguments,
    token: Option<Secret>,
) -> Result<()> {
    let context = map! {
        "OrganizationName" => arguments.text("AzureDevopsOrganizationName"),
        "AuthenticationType" => if token.is_some() { "PAT" } else { "ManagedIdentity" },
        "PATToken" => token,
    };
    pipeline_hooks::connect(host, catalog, "AzureDevOps", None, &context.into()).map_err(
        |mut error| {
            error.message = error.message.replacen("[Actions/Connect/AzureDevOps]", PREFIX, 1);
            error
        },
    )
}

fn invalid(code: &'static str, message: String) -> Diagnostic {
    Diagnostic::error(code, message).category(Category::InvalidArgument)
}
