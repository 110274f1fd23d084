//! Engines that are PowerShell code: inline blocks, drop-in scripts and DscV2.

use pipeline_model::{Category, Diagnostic, Host, Map, Result, Value, map, suggest};

use crate::call::{Call, Method};
use crate::objects::member_names;
use crate::result::{MethodResult, flat_state};
use crate::verdict;

const FIELDS: [&str; 5] = ["InDesiredState", "RebootRequired", "Message", "Raw", "CurrentState"];

type Fields = [Option<Value>; FIELDS.len()];

pub(crate) fn context(call: &Call<'_>, pinned_version: Option<&str>) -> Map {
    let mut context = map! {
        "Method" => call.method.name(),
        "ModuleName" => call.module_name,
        "Name" => call.name,
        "Property" => call.properties.clone(),
        "Session" => call.session.clone(),
    };
    if let Some(version) = pinned_version {
        context.insert("ModuleVersion", version);
    }
    context
}

/// Reduces an engine's output to a result.
pub(crate) fn normalise(
    host: &dyn Host,
    method: Method,
    output: Vec<Value>,
) -> Result<MethodResult> {
    let (returned, [verdict, reboot, message, raw, state]) = find_result(host, method, output)?;
    let present = |field: Option<Value>| field.filter(|value| !value.is_null());
    let in_desired_state = match verdict {
        None | Some(Value::Null) if method != Method::Test => Some(true),
        None => check_members(host, &returned).map(|()| None)?,
        Some(given) => Some(flag(method, FIELDS[0], &given)?),
    };
    let reboot_required = match present(reboot) {
        Some(given @ Value::String(_)) => flag(method, FIELDS[1], &given)?,
        Some(given) => host.is_true(&given)?,
        None => false,
    };
    let mut result = MethodResult {
        in_desired_state,
        reboot_required,
        current_state: present(state),
        ..MethodResult::of(raw.unwrap_or(returned))
    };
    result.message = match present(message) {
        Some(Value::String(text)) => Some(text),
        other => other.map(|value| host.text_of(&value)).transpose()?,
    };
    if let (Some(false), Some(state)) = (result.in_desired_state, &result.current_state) {
        result.actual = Some(flat_state(host, state)?);
    }
    Ok(result)
}

/// Picks the result from among what stray commands wrote, where that is beyond doubt.
fn find_result(host: &dyn Host, method: Method, mut output: Vec<Value>) -> Result<(Value, Fields)> {
    output.retain(|item| !item.is_null());
    let mut results = Vec::with_capacity(1);
    for item in &output {
        let fields = host.members_of(item, FIELDS)?;
        if fields.iter().any(Option::is_some) {
            results.push((item.clone(), fields));
        }
    }
    let count = results.len();
    match (results.pop(), &output[..]) {
        (Some(only), _) if count == 1 => Ok(only),
        (Some(_), _) => Err(unusable("AmbiguousEngineResult", method, &format!("{count} results"))),
        (None, []) => Err(unusable("NoEngineResult", method, "no result")),
        (None, [object @ (Value::Map(_) | Value::Object(_))]) => {
            Ok((object.clone(), Fields::default()))
        }
        (None, _) if method != Method::Test => Ok((Value::from_output(output), Fields::default())),
        (None, [other]) => {
            Err(unusable("InvalidEngineResult", method, &format!("a bare {}", other.type_name())))
        }
        (None, several) => {
            let returned = format!("{} objects, none of them a result", several.len());
            Err(unusable("InvalidEngineResult", method, &returned))
        }
    }
}

fn unusable(code: &'static str, method: Method, returned: &str) -> Diagnostic {
    let message = format!(
        "[ConvertTo-DscMethodResult] The '{method}' engine returned {returned}. An engine must return an object exposing InDesiredState, RebootRequired, Message and Raw."
    );
    Diagnostic::error(code, message).category(Category::InvalidResult)
}

fn flag(method: Method, field: &str, value: &Value) -> Result<bool> {
    verdict::read(value).ok_or_else(|| {
        let kind = match value {
            Value::Null => "null",
            Value::String(_) => "a text other than true or false",
            Value::Number(_) => "a number",
            _ => "not a single boolean",
        };
        unusable("InvalidEngineResult", method, &format!("a result whose {field} is {kind}"))
    })
}

/// A Test may leave its verdict out, but not beside a member that could be meant as one.
fn check_members(host: &dyn Host, result: &Value) -> Result<()> {
    let invalid = |returned: &str| unusable("InvalidEngineResult", Method::Test, returned);
    let names = member_names(host, result)?.ok_or_else(|| invalid("a bare value"))?;
    let is_known = |name: &str| FIELDS.iter().any(|field| field.eq_ignore_ascii_case(name));
    let unknown: Vec<_> = names.iter().map(|name| &**name).filter(|name| !is_known(name)).collect();
    if unknown.is_empty() {
        return Ok(());
    }
    let mut error = invalid(&format!("no InDesiredState, but {}", unknown.join(", ")));
    error.help = unknown.iter().find_map(|name| suggest::did_you_mean(name, FIELDS));
    Err(error)
}
