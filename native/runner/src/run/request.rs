//! What a run is asked to do, read once from the parameters of either command.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use pipeline_datum::Caller;
use pipeline_hooks::Source;
use pipeline_model::actions::Catalog;
use pipeline_model::{
    Arguments, Category, Diagnostic, Handle, Host, Map, Result, Secret, Text, Value, caseless, map,
};

use crate::documents::Documents;
use crate::job::Job;
use crate::policy::refuse_for_documents;
use crate::selection::Selection;

const AZURE_DEVOPS: &str = "[Invoke-DscPipelineRunner]";
const FILTERS: [&str; 5] = ["Node", "NodeProperty", "ExcludeNode", "Tag", "SkipTag"];

pub struct Request {
    pub(super) input: Input,
    pub(super) selection: Selection,
    /// Those of the parameters that filter nodes and resources, as plain data.
    pub(super) filter_parameters: Map,
    /// Without the settings, which a repository has yet to give.
    pub(super) job: Job,
    pub(super) throttle_limit: NonZeroUsize,
}

pub(super) enum Input {
    Repository(RepositoryInput),
    /// Ready-made, so they need no Source action and no compile.
    Documents {
        documents: Documents,
        settings: Map,
    },
}

pub(super) struct RepositoryInput {
    source: Text,
    source_action: Option<Handle>,
    context: Map,
    /// The caller's folder for the compiled files.
    pub cache: Option<PathBuf>,
    pub keeps_temporary_folders: bool,
    pub compiles_before_connecting: bool,
    pub caller: Caller,
}

impl Request {
    /// `Invoke-DscRunner`.
    pub fn read(host: &dyn Host, job: Job, arguments: &Arguments) -> Result<Self> {
        let selection = Selection::of(host, arguments)?;
        let caller = Caller::of(host, arguments)?;
        let input = match Documents::requested(host, arguments)? {
            Some(documents) => {
                refuse_for_documents("Invoke-DscRunner", &caller.policy)?;
                Input::Documents { documents, settings: caller.settings }
            }
            None if job.options.policy_bypassed => {
                return Err(invalid(
                    "InvalidPassthrough",
                    "[Invoke-DscRunner] -BypassDatumPolicy applies only to a passthrough configuration \
                     (-ConfigurationFile or -ConfigurationDirectory).",
                ));
            }
            None => Input::Repository(RepositoryInput {
                source: arguments.text("Source").unwrap_or("Local").into(),
                source_action: arguments.object("SourceAction").cloned(),
                context: source_context(arguments, arguments.table(host, "SourceContext")?),
                cache: arguments.path(host, "CacheDirectory")?,
                keeps_temporary_folders: arguments.switch("KeepTemporaryDirectory"),
                compiles_before_connecting: false,
                caller,
            }),
        };
        let limit = arguments.count("ThrottleLimit").and_then(NonZeroUsize::new);
        let throttle_limit = limit.unwrap_or(NonZeroUsize::MIN);
        let filter_parameters = filter_parameters(host, arguments)?;
        Ok(Self { input, selection, filter_parameters, job, throttle_limit })
    }

    /// `Invoke-DscPipelineRunner`, whose source and Connect action are chosen for Azure DevOps.
    pub fn for_azure_devops(host: &dyn Host, mut job: Job, arguments: &Arguments) -> Result<Self> {
        let caller = Caller::of(host, arguments)?;
        job.options.connect = "AzureDevOps".into();
        job.given.connect_context = azure_devops_context(arguments)?.into();
        let location = arguments.required_text("ConfigurationSourcePath")?;
        let is_remote = pipeline_hooks::is_git_url(location);
        if !is_remote && !host.resolve_path(location).is_ok_and(|path| path.is_dir()) {
            let shown = pipeline_hooks::mask_url(location);
            let message = format!("{AZURE_DEVOPS} Invalid ConfigurationSourcePath: {shown}");
            return Err(invalid("InvalidSourcePath", &message)
                .help("Give a directory that exists, or a Git URL."));
        }
        let input = Input::Repository(RepositoryInput {
            source: if is_remote { "Git" } else { "Local" }.into(),
            source_action: None,
            context: source_context(
                arguments,
                map! { "Token" => arguments.get("JITToken").cloned() },
            ),
            cache: Some(arguments.required_path(host, "ExportConfigDir")?),
            keeps_temporary_folders: arguments.switch("KeepTemporaryDirectory"),
            compiles_before_connecting: true,
            caller,
        });
        let selection = Selection::of(host, arguments)?;
        let filter_parameters = filter_parameters(host, arguments)?;
        Ok(Self { input, selection, filter_parameters, job, throttle_limit: NonZeroUsize::MIN })
    }

    pub(super) fn describe_filters(&self) -> Text {
        self.selection.filter.in_words(&self.job.options.tags)
    }

    pub(super) fn is_parallel(&self) -> bool {
        self.throttle_limit > NonZeroUsize::MIN
    }
}

impl RepositoryInput {
    pub(super) fn fetch(&self, host: &dyn Host, catalog: &Catalog) -> Result<Source> {
        let inline = self.source_action.as_ref();
        let mut source =
            pipeline_hooks::fetch_source(host, catalog, &self.source, inline, &self.context)?;
        if self.keeps_temporary_folders {
            source.keep();
        }
        Ok(source)
    }

    pub(super) fn is_remote(&self) -> bool {
        let url = self.context.get("Url").and_then(Value::as_str).unwrap_or_default();
        let has_scheme = |scheme: &&str| caseless::strip_prefix(url, scheme).is_some();
        caseless::eq(&self.source, "Git")
            || ["http:", "https:", "git:", "ssh:"].iter().any(has_scheme)
    }
}

fn filter_parameters(host: &dyn Host, arguments: &Arguments) -> Result<Map> {
    let given = FILTERS.iter().filter_map(|name| Some((*name, arguments.get(name)?)));
    given.map(|(name, value)| Ok((name, host.copy_as_data(value)?))).collect()
}

fn azure_devops_context(arguments: &Arguments) -> Result<Map> {
    let token = personal_access_token(arguments)?;
    let by_token = if token.is_some() { "PAT" } else { "ManagedIdentity" };
    let kind = arguments.text("AuthenticationType").unwrap_or(by_token);
    if caseless::eq(kind, "PAT") && token.is_none() {
        let message = format!("{AZURE_DEVOPS} -AuthenticationType PAT needs -PATToken.");
        return Err(invalid("InvalidPatToken", &message));
    }
    Ok(map! {
                "OrganizationName" => arguments.text("AzureDevopsOrganizationName"),
                "AuthenticationType" => kind,
                "PATToken" => token,
                "MessagePrefix" => AZURE_DEVOPS,
    })
}

fn source_context(arguments: &Arguments, mut context: Map) -> Map {
    let fills = [
        ("Path", "ConfigurationSourcePath"),
        ("Url", "ConfigurationSourcePath"),
        ("Revision", "ConfigurationRevision"),
    ];
    for (key, parameter) in fills {
        if let (None, Some(value)) = (context.present(key), arguments.text(parameter)) {
            context.insert(key, value);
        }
    }
    context
}

fn personal_access_token(arguments: &Arguments) -> Result<Option<Secret>> {
    let Some(token) = arguments.get("PATToken").and_then(Value::as_str) else { return Ok(None) };
    if (20..=120).contains(&token.len()) && token.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Ok(Some(Secret::secure_string(token)));
    }
    Err(invalid(
        "InvalidPatToken",
        "The value supplied for -PATToken is not in the expected format (20 to 120 letters and digits).",
    ))
}

fn invalid(code: &'static str, message: &str) -> Diagnostic {
    Diagnostic::error(code, message).category(Category::InvalidArgument)
}
