//! `fileText` and `template`.

use std::rc::Rc;

use pipeline_model::host::RunningFile;
use pipeline_model::{Category, Diagnostic, Host, Map, Result, Value, caseless};
use pipeline_secrets::holds_encrypted;
use pipeline_template::{Found, Template};

use crate::read::FACTS_VARIABLE;
use crate::vocabulary::Function;

/// What a template is told, unless it has a value of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provided {
    Facts,
    NodeName,
    /// The node's own keys.
    Node,
    /// Those of every node, with its variables.
    Nodes,
}

impl Provided {
    pub fn name(self) -> &'static str {
        match self {
            Self::Facts => FACTS_VARIABLE,
            Self::NodeName => Function::NodeName.name(),
            Self::Node => "Node",
            Self::Nodes => "Nodes",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Facts, Self::NodeName, Self::Node, Self::Nodes]
            .into_iter()
            .find(|it| caseless::eq(it.name(), name))
    }
}

pub(super) fn text(host: &dyn Host, path: &str) -> Result<Value> {
    Ok(running_file(host)?.file_text(host, path)?.into())
}

pub(super) fn render(host: &dyn Host, path: &str, further: Option<&Value>) -> Result<Value> {
    let further = further.map(|given| as_map(host, given)).transpose()?.unwrap_or_default();
    let file = running_file(host)?;
    let template = Template::load(|path| file.file_text(host, path), path)?;
    let look_up = |name: &str| match further.get(name) {
        Some(given) => Ok(Some(Found::Data(given.clone()))),
        None => look_up(host, &*file, name),
    };
    Ok(template.render(&look_up)?.into())
}

fn as_map(host: &dyn Host, further: &Value) -> Result<Map> {
    match host.copy_as_data(further)? {
        // It is opened only after the property's text is complete.
        Value::Map(values) if values.values().any(holds_encrypted) => {
            let message =
                "An encrypted value among a template's further values would not be opened.";
            Err(Diagnostic::error("SecretOutOfPlace", message)
                .help("Put it in a variable, and give that."))
        }
        Value::Map(values) => Ok(values),
        other => {
            let message =
                format!("A template's further values must be a map, not {}.", other.type_name());
            Err(Diagnostic::error("InvalidTemplateValues", message)
                .category(Category::InvalidArgument)
                .help("Give each a name: template 'site.j2' @{ Port = 80 }"))
        }
    }
}

/// As `$Name` would, but nothing of the caller's session shows through.
fn look_up(host: &dyn Host, file: &dyn RunningFile, name: &str) -> Result<Option<Found>> {
    let copy = |value: Option<Value>| value.map(|it| host.copy_as_data(&it)).transpose();
    if let Some(own) = copy(file.parameter(name).or_else(|| file.variable(name)))? {
        return Ok(Some(Found::Data(own)));
    }
    Ok(match Provided::named(name) {
        Some(Provided::Facts) => {
            copy(host.variable(&format!("script:{FACTS_VARIABLE}")))?.map(Found::Facts)
        }
        Some(Provided::NodeName) => Some(Found::Data(file.node_name().into())),
        Some(Provided::Node) => file.node_keys().map(Found::Data),
        Some(Provided::Nodes) => file.nodes().map(Found::Data),
        None => None,
    })
}

fn running_file(host: &dyn Host) -> Result<Rc<dyn RunningFile>> {
    host.running_file().ok_or_else(|| {
        Diagnostic::error("NoRunningFile", "A file can be read only by a resource, as it runs.")
            .category(Category::InvalidOperation)
    })
}
