//! The function language. Arguments arrive bound, by PowerShell or by the native evaluator.

mod collections;
mod files;
mod numbers;
mod text;

use pipeline_model::{Arguments, Category, Diagnostic, Host, Result, Value, caseless};

use crate::undefined;
use crate::vocabulary::Function;
pub(crate) use collections::opened;
pub use files::Provided;
pub(crate) use text::{to_lower, to_upper};

impl Function {
    /// `arguments` are in the order of the parameters in the root module, switch last.
    pub(crate) fn call(self, host: &dyn Host, arguments: &[Value]) -> Result<Value> {
        let argument = |index: usize| arguments.get(index).unwrap_or(&Value::Null);
        let string = |index: usize| argument(index).as_str().unwrap_or_default();
        let switch = |index: usize| argument(index).as_bool().unwrap_or_default();
        let flattened = || collections::flatten(host, arguments);
        let file = || host.running_file();
        Ok(match self {
            Self::Variables => file().and_then(|file| file.variable(string(0))).into(),
            Self::Parameters => parameter(host, string(0), self.name())?,
            Self::Reference => file().map(|file| file.reference(string(0))).transpose()?.into(),
            Self::Using => file().ok_or_else(|| no_notifier(string(0)))?.using(string(0))?,
            Self::NodeName => file().map(|file| file.node_name()).into(),
            Self::ConfigurationFile => file().map(|file| file.configuration_file()).into(),
            Self::Secret => pipeline_secrets::from_environment(host, string(0))?.into(),
            Self::Equals => crate::operands::equal_texts(string(0), string(1))?.into(),
            Self::Not => (!switch(0)).into(),
            Self::Concat => text::concat(host, &flattened()?)?.into(),
            Self::Empty => collections::is_empty(host, argument(0))?.into(),
            Self::Coalesce => flattened()?.into_iter().find(|value| !value.is_null()).into(),
            Self::ToLower => to_lower(&text::as_in_string(host, argument(0))?).into(),
            Self::ToUpper => to_upper(&text::as_in_string(host, argument(0))?).into(),
            Self::StartsWith => {
                let (value, prefix) = (text::of(host, argument(0))?, text::of(host, argument(1))?);
                let found = caseless::strip_prefix(&value, &prefix).is_some();
                (found && (!switch(2) || value.starts_with(&*prefix))).into()
            }
            Self::Contains => {
                collections::contains(host, argument(0), argument(1), switch(2))?.into()
            }
            Self::Add | Self::Mul | Self::Min | Self::Max => {
                numbers::fold(host, self, &flattened()?)?
            }
            Self::Sub | Self::Div | Self::Mod => {
                numbers::fold(host, self, &[argument(0).clone(), argument(1).clone()])?
            }
            Self::Int => numbers::int(host, argument(0))?.into(),
            Self::Float => numbers::float(host, argument(0))?.into(),
            Self::FileText => files::text(host, string(0))?,
            Self::Template => files::render(host, string(0), arguments.get(1))?,
            Self::Nodes => file().and_then(|file| file.nodes()).ok_or_else(no_nodes)?,
            Self::Result => file().map(|file| file.result()).into(),
            Self::StopProcessing => {
                if let Some(file) = file() {
                    file.stop_processing();
                }
                true.into()
            }
        })
    }
}

/// A function called from PowerShell code, with the arguments `Name` and `Arguments`.
pub fn function_command(host: &dyn Host, arguments: &Arguments) -> Result<()> {
    let name = arguments.required_text("Name")?;
    let bound = opened(host, arguments.get("Arguments").unwrap_or(&Value::Null))?;
    let value = match Function::named(name) {
        Some(function) => function.call(host, bound.items())?,
        None => undefined::guard(host, name, bound.items())?,
    };
    host.output(value);
    Ok(())
}

/// The value of a parameter. `reader` is who the error is from.
pub(crate) fn parameter(host: &dyn Host, name: &str, reader: &str) -> Result<Value> {
    host.running_file().and_then(|file| file.parameter(name)).ok_or_else(|| {
        let message =
            format!("[{reader}] Parameter '{name}' not found in the parameters hashtable.");
        Diagnostic::error("ParameterNotFound", message)
            .category(Category::ObjectNotFound)
            .help("Declare it under 'parameters', with a 'defaultValue'.")
    })
}

fn no_nodes() -> Diagnostic {
    Diagnostic::error(
        "NoNodeList",
        "Only a node that is compiled from a repository can list the others.",
    )
    .category(Category::InvalidOperation)
    .help("In a ready-made file, write the list as a variable.")
}

fn no_notifier(identity: &str) -> Diagnostic {
    let message = format!(
        "[using] Resource [{identity}] has no 'notify' declaration, or does not exist. \
         No configuration file is running."
    );
    Diagnostic::error("UsingOutsideFile", message).category(Category::InvalidOperation)
}
