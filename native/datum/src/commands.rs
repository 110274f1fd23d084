//! The cmdlets that work on a hierarchy.

use pipeline_model::{Arguments, Category, Diagnostic, Host, Map, Result, Text, Value, map};
use pipeline_policy::Choice;

use crate::nodes::{self, Node, Store};
use crate::{
    Build, Caller, ModulePath, Repository, data, data_folder, definition, governance, output,
    problems, trace, tree, versions,
};

/// `Build-DatumConfiguration`.
pub fn build_datum_configuration(host: &dyn Host, arguments: &Arguments) -> Result<()> {
    let (repository, _module_path) = open(host, arguments)?;
    let build = Build {
        output: &arguments.required_path(host, "OutputPath")?,
        allowed_root: &arguments
            .path(host, "AllowedRoot")?
            .unwrap_or_else(|| host.temporary_directory()),
        source_is_remote: arguments.switch("SourceIsRemote"),
        nodes: &repository.node_names(),
    };
    crate::build(host, &repository, &build).map(drop)
}

/// `Test-DatumConfiguration`.
pub fn test_datum_configuration(host: &dyn Host, arguments: &Arguments) -> Result<()> {
    let datum = arguments.get("Datum").unwrap_or(&Value::Null);
    // A folder from `Get-Item` or `Resolve-Path` stands for its path, as text does.
    let [definition, full_name, provider_path] =
        host.members_of(datum, ["__Definition", "FullName", "ProviderPath"])?;
    let (definition, store) =
        match (definition, full_name.or(provider_path).as_ref().unwrap_or(datum).as_str()) {
            (None, Some(path)) => definition_at(host, path)?,
            (definition, _) => {
                let [settings] =
                    host.members_of(&definition.unwrap_or_default(), [definition::SETTINGS])?;
                let settings = host.copy_as_data(&settings.unwrap_or_default())?;
                (map! { definition::SETTINGS => settings }, Store::Projects)
            }
        };
    let definition =
        definition::with_settings(&definition, &arguments.table(host, "RunnerSettings")?);
    problems::failure("", &versions::check(&definition, store))
}

fn definition_at(host: &dyn Host, path: &str) -> Result<(Map, Store)> {
    let path = host.resolve_path(path)?;
    let root = data_folder(path.parent().filter(|_| path.is_file()).unwrap_or(&path));
    let definition = definition::read(&root)?;
    let store = Store::of(&tree::read_stores(&root, &definition, &problems::Problems::default()));
    Ok((definition, store))
}

/// `Resolve-DscDatumProject`.
pub fn resolve_dsc_datum_project(host: &dyn Host, arguments: &Arguments) -> Result<()> {
    let name = node_name(host, arguments.get("NodeName").unwrap_or(&Value::Null))?;
    nodes::check_name(&name)?;
    let (repository, _module_path) = open(host, arguments)?;
    let node = match arguments.get("AllNodes") {
        None => repository.node(&name)?.clone(),
        Some(given) => {
            let known = repository.node(&name).cloned().unwrap_or(Node {
                name,
                store: repository.store,
                folders: None,
                stand_in: None,
            });
            let data = node_data(host, given)?;
            if known.folders.is_none()
                && let Some(key) = crate::DOCUMENT_KEYS.iter().find(|key| data.contains_key(key))
            {
                let message = format!(
                    "The node '{}' has no file, so no layer would bring in the '{key}' of -AllNodes.",
                    known.name
                );
                return Err(Diagnostic::error("InvalidNodeData", message)
                    .help(format!("Create its file under {}.", known.store.name())));
            }
            Node { stand_in: Some(data), ..known }
        }
    };
    host.info(&format!("Processing node: {}", node.name));
    output::build_one(host, &repository, &node, &arguments.required_path(host, "OutputPath")?)
}

fn node_name(host: &dyn Host, given: &Value) -> Result<Text> {
    let [name] = host.members_of(given, ["Name"])?;
    Ok(name.as_ref().unwrap_or(given).scalar_text().unwrap_or_default())
}

fn node_data(host: &dyn Host, given: &Value) -> Result<Map> {
    data::from_code(host, given, None)?.as_map().cloned().ok_or_else(|| {
        let message = "-AllNodes must be a map: the data of the node's file.";
        Diagnostic::error("InvalidNodeData", message).category(Category::InvalidArgument)
    })
}

/// `Trace-DscRunnerValue`.
pub fn trace_dsc_runner_value(host: &dyn Host, arguments: &Arguments) -> Result<()> {
    let (repository, _module_path) = open(host, arguments)?;
    let node = repository.node(arguments.required_text("Node")?)?;
    host.output(trace::trace(host, &repository, node, arguments.required_text("Path")?)?);
    Ok(())
}

/// `Get-DscCapabilityPolicyReport`.
pub fn get_dsc_capability_policy_report(host: &dyn Host, arguments: &Arguments) -> Result<()> {
    let root = data_folder(&arguments.required_path(host, "ConfigurationPath")?);
    let report = governance::report(host, &root, &Choice::of(host, arguments)?)?;
    if arguments.switch("AsText") {
        report.to_lines().iter().for_each(|line| host.output(host.sanitise(line)));
    } else {
        host.output(report.to_value());
    }
    Ok(())
}

fn open<'a>(host: &'a dyn Host, arguments: &Arguments) -> Result<(Repository, ModulePath<'a>)> {
    let root = data_folder(&arguments.required_path(host, "ConfigurationPath")?);
    let caller = Caller::of(host, arguments)?;
    let module_path = ModulePath::of_repository(host, &root, &caller)?;
    Ok((Repository::open_under(host, &root, &caller, &module_path)?, module_path))
}
