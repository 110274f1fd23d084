//! The two passes over a resource's properties.

use pipeline_model::{Diagnostic, Entry, Host, Map, Result, Shape, Text, Value, caseless};
use pipeline_secrets::is_encrypted;

use crate::evaluator::{Evaluator, as_text, is_plain};
use crate::functions;
use crate::native::Absent;
use crate::parsed::Form;
use crate::syntax::embedded_expressions;
use crate::undefined::may_hold_secret;

/// The name in a string that is wholly `<params=Name>`.
pub fn parameter_token(text: &str) -> Option<&str> {
    let name = caseless::strip_prefix(text, "<params=")?.strip_suffix('>')?;
    // `<params=a>-<params=b>` is longer text, not the parameter `a>-<params=b`.
    (!name.is_empty() && !name.contains(['>', '\n'])).then_some(name)
}

impl Evaluator {
    /// Replaces parameter tokens, then expands every string once.
    /// `restricted` is the setting `RestrictPropertyExpressions`.
    pub fn expand_properties(
        &self,
        host: &dyn Host,
        properties: &Map,
        restricted: bool,
    ) -> Result<Map> {
        let resolved = self.resolve_tokens(host, properties)?;
        replace_strings(&resolved, None, &|text| !is_plain(text), &|template, place| {
            if restricted {
                self.check_template(host, template, true)?;
            }
            self.refuse_changed_ciphertext(host, template)?;
            let parsed = self.cache.parsed(Form::Template, template);
            let value = self.evaluate_strictly(
                host,
                &parsed,
                place.entry.origin.as_ref(),
                place.is_secret(),
            );
            let text = as_text(value)?;
            self.absent_in(host, template).iter().try_for_each(Absent::refuse_slip)?;
            Ok(text.into())
        })
    }

    /// An encrypted value is opened after the expansion, so code may only pass it on.
    fn refuse_changed_ciphertext(&self, host: &dyn Host, template: &str) -> Result<()> {
        let holding = embedded_expressions(template).filter(|code| is_encrypted(code));
        if holding.flat_map(|code| self.changing_calls(host, code)).any(|call| is_encrypted(&call))
        {
            let message = "An expression computes with an encrypted value, which is opened only \
                           afterwards. Put it in a variable, and use that.";
            return Err(Diagnostic::error("SecretOutOfPlace", message));
        }
        Ok(())
    }

    /// Replaces parameter tokens only.
    pub fn resolve_tokens(&self, host: &dyn Host, properties: &Map) -> Result<Map> {
        replace_strings(properties, None, &|text| parameter_token(text).is_some(), &|token, _| {
            let name = parameter_token(token).unwrap_or_default();
            if let Some(sealed) = host.running_file().and_then(|file| file.sealed_parameter(name)) {
                return Ok(sealed);
            }
            let value = functions::parameter(host, name, "Resolve-PipelineParameter")?;
            // PowerShell would shuffle an ordered dictionary on its way into a [hashtable] property.
            Ok(host.copy_collections(&value)?.reshaped(|_| Shape::Hashtable))
        })
    }
}

type Selector<'a> = &'a dyn Fn(&str) -> bool;
type Replacer<'a> = &'a dyn Fn(&Text, &Place<'_>) -> Result<Value>;

/// The entry that holds a string, and those around it.
struct Place<'a> {
    entry: &'a Entry,
    outer: Option<&'a Place<'a>>,
}

impl Place<'_> {
    fn is_secret(&self) -> bool {
        may_hold_secret(&self.entry.key) || self.outer.is_some_and(Place::is_secret)
    }
}

/// Replaces the selected strings at any depth. A map without one is shared, not copied.
fn replace_strings(
    map: &Map,
    outer: Option<&Place<'_>>,
    selects: Selector<'_>,
    replace: Replacer<'_>,
) -> Result<Map> {
    if !map.values().any(|value| holds(value, selects)) {
        return Ok(map.clone());
    }
    map.try_map_values(|entry| {
        replace_in(&entry.value, &Place { entry, outer }, selects, replace)
            .map_err(|error| error.at(entry.origin.as_ref().or(map.origin())))
    })
}

fn holds(value: &Value, selects: Selector<'_>) -> bool {
    value.any_leaf(&mut |leaf| matches!(leaf, Value::String(text) if selects(text)))
}

fn replace_in(
    value: &Value,
    place: &Place<'_>,
    selects: Selector<'_>,
    replace: Replacer<'_>,
) -> Result<Value> {
    match value {
        Value::String(text) if selects(text) => replace(text, place),
        Value::Map(map) => replace_strings(map, Some(place), selects, replace).map(Value::Map),
        Value::List(items) => {
            Value::try_splicing(items, |item| replace_in(item, place, selects, replace))
        }
        other => Ok(other.clone()),
    }
}
