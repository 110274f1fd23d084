//! The five functions of dsc that the runner has.

use std::fmt::Write;

use pipeline_model::redaction::marks_secret;
use pipeline_model::{Diagnostic, Result, Value, limits};

use super::dialect::Dialect;
use super::problems::{invalid, nearest_or};
use super::scope::{Definitions, Scope};
use super::values::{exposed_text, secret};

type Function = fn(&Scope<'_>, &[Value]) -> Result<Value>;

const FUNCTIONS: [(&str, Function); 5] = [
    ("concat", concat),
    ("envvar", envvar),
    ("parameters", parameters),
    ("resourceId", resource_id),
    ("variables", variables),
];

/// dsc sets this variable to the document's folder.
const CONFIG_ROOT: &str = "DSC_CONFIG_ROOT";

/// The most that `concat` gives, in bytes or items. A few variables could double it without end.
const LONGEST_CONCATENATION: usize = limits::ALIASED_VALUES;

pub(super) fn named(name: &str, dialect: Dialect) -> Result<Function> {
    match FUNCTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((known, function)) if *known == name => Ok(*function),
        Some((known, _)) => {
            Err(invalid(format!("There is no function {name}()."), format!("Write {known}().")))
        }
        None => Err(dialect.refusal(&format!("the function {name}()"), "Write the value")),
    }
}

fn parameters(scope: &Scope<'_>, arguments: &[Value]) -> Result<Value> {
    let [name] = plain_texts("parameters", arguments)?;
    let help =
        "Declare it under 'parameters'. A group does not see those of the document around it.";
    look_up(&scope.parameters, "parameter", name, help)
}

fn variables(scope: &Scope<'_>, arguments: &[Value]) -> Result<Value> {
    let [name] = plain_texts("variables", arguments)?;
    let help = "Define it under 'variables', above any variable that uses it. A parameter's \
                default sees no variable, and a group sees only its own.";
    look_up(&scope.variables, "variable", name, help)
}

fn look_up(definitions: &Definitions, noun: &str, name: &str, help: &str) -> Result<Value> {
    definitions.get(name).cloned().unwrap_or_else(|| {
        let help = nearest_or(name, definitions.keys().map(|known| &**known), help);
        Err(invalid(format!("There is no {noun} '{name}' here."), help))
    })
}

fn envvar(scope: &Scope<'_>, arguments: &[Value]) -> Result<Value> {
    let [name] = plain_texts("envvar", arguments)?;
    if name == CONFIG_ROOT {
        return Ok(scope.source.folder.display().to_string().into());
    }
    let host = scope.source.host;
    let value = host.environment_variable(name).ok_or_else(|| {
        let message = format!("The environment variable '{name}' is not set.");
        invalid(message, "Set it where the runner starts.")
    })?;
    Ok(if marks_secret(name, &value) { secret(host, &value) } else { value.into() })
}

fn resource_id(_: &Scope<'_>, arguments: &[Value]) -> Result<Value> {
    let [type_name, name] = plain_texts("resourceId", arguments)?;
    if type_name.matches('/').count() != 1 {
        let message = format!("resourceId() needs a type with one '/', not '{type_name}'.");
        return Err(invalid(message, "Write resourceId('<type>', '<name>')."));
    }
    Ok(format!("{type_name}:{}", percent_encoded(name)).into())
}

/// A resource's name as `resourceId` spells it.
pub(super) fn percent_encoded(name: &str) -> String {
    name.bytes().fold(String::new(), |mut encoded, byte| {
        if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
            encoded.push(byte.into());
        } else {
            _ = write!(encoded, "%{byte:02X}");
        }
        encoded
    })
}

fn concat(scope: &Scope<'_>, arguments: &[Value]) -> Result<Value> {
    let texts: Option<Vec<_>> = arguments.iter().map(exposed_text).collect();
    let lists: Option<Vec<_>> = arguments.iter().map(list_of_texts).collect();
    match (texts, lists) {
        (Some(texts), _) if texts.len() > 1 => {
            check_length(texts.iter().map(|text| text.len()).sum())?;
            let (text, host) = (texts.concat(), scope.source.host);
            let is_secret = arguments.iter().any(|it| matches!(it, Value::Secret(_)));
            Ok(if is_secret { secret(host, &text) } else { text.into() })
        }
        (_, Some(lists)) if lists.len() > 1 => {
            check_length(lists.iter().map(|list| list.len()).sum())?;
            Ok(lists.concat().into())
        }
        _ => Err(wrong_arguments("concat", "two or more texts, or two or more lists of texts")),
    }
}

fn list_of_texts(value: &Value) -> Option<&[Value]> {
    value.as_list().filter(|items| items.iter().all(|item| exposed_text(item).is_some()))
}

fn check_length(length: usize) -> Result<()> {
    if length <= LONGEST_CONCATENATION {
        return Ok(());
    }
    let message = format!("concat() gives more than {LONGEST_CONCATENATION} bytes or items.");
    Err(invalid(message, "Write the value, or give it as a parameter."))
}

/// The arguments of a function that takes names, which messages quote.
fn plain_texts<'a, const N: usize>(function: &str, arguments: &'a [Value]) -> Result<[&'a str; N]> {
    let texts: Option<Vec<_>> = arguments.iter().map(Value::as_str).collect();
    texts.and_then(|texts| texts.try_into().ok()).ok_or_else(|| {
        let expected = if N == 1 { "one text".to_owned() } else { format!("{N} texts") };
        wrong_arguments(function, &format!("{expected}, and no secret"))
    })
}

fn wrong_arguments(function: &str, expected: &str) -> Diagnostic {
    invalid(format!("{function}() cannot take these arguments."), format!("Give it {expected}."))
}
