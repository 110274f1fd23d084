//! Giving a document's parameters their values. No message quotes one.

use std::cmp::Ordering::{Greater, Less};

use pipeline_model::{Diagnostic, Entry, Map, Result, Text, Value};

use super::keys::{self, Kind};
use super::problems::{Problems, invalid, nearest_or};
use super::scope::Scope;
use super::values::{concealed, credential_as_mapping, exposed_text, whole_number};

const TYPES: [(&str, Kind); 7] = [
    ("string", Kind::Text),
    ("secureString", Kind::Text),
    ("int", Kind::WholeNumber),
    ("bool", Kind::Boolean),
    ("object", Kind::Mapping),
    ("secureObject", Kind::Mapping),
    ("array", Kind::List),
];

/// The code of the problem that a parameter holds until its default has been evaluated.
const CIRCULAR: &str = "CircularParameter";

/// `given` is `None` for a group, which nobody can give parameters.
pub(super) fn define(
    scope: &mut Scope<'_>,
    declared: &Map,
    given: Option<&Map>,
    problems: &mut Problems,
) {
    let strangers = given.into_iter().flat_map(Map::keys).filter(|it| !declared.contains_key(it));
    problems.extend(strangers.map(|name| undeclared(name, declared)));
    let parameters: Vec<_> = declared.entries().map(|it| Parameter::read(it, problems)).collect();
    settle(scope, parameters, given);
    problems.extend(scope.parameters.values().filter_map(|value| value.clone().err()));
}

/// A default may use any other parameter, so those that wait are tried until none gets further.
fn settle(scope: &mut Scope<'_>, mut waiting: Vec<Parameter>, given: Option<&Map>) {
    scope.parameters = waiting.iter().map(|it| (it.name.clone(), Err(it.circular()))).collect();
    loop {
        let count = waiting.len();
        waiting.retain(|parameter| {
            let value = parameter.value(scope, given);
            let still_waits = value.as_ref().is_err_and(|problem| problem.code == CIRCULAR);
            scope.parameters.insert(parameter.name.clone(), value);
            still_waits
        });
        if waiting.len() == count {
            return;
        }
    }
}

fn undeclared(name: &str, declared: &Map) -> Diagnostic {
    let message =
        format!("-ConfigurationParameter has '{name}', which the document does not declare.");
    invalid(message, nearest_or(name, declared.keys(), "Leave it out.")).at(declared.origin())
}

struct Parameter {
    name: Text,
    /// Its origin is that of the name.
    declaration: Map,
}

impl Parameter {
    fn read(entry: &Entry, problems: &mut Problems) -> Self {
        let declaration = entry.value.as_map().cloned().unwrap_or_default();
        let declaration = declaration.with_origin(entry.origin.clone());
        keys::PARAMETER.check(&declaration, problems);
        Self { name: entry.key.clone(), declaration }
    }

    fn value(&self, scope: &Scope<'_>, given: Option<&Map>) -> Result<Value> {
        let mut value = match given.and_then(|given| given.get(&self.name)) {
            Some(value) => credential_as_mapping(value),
            None => self.default(scope, given.is_some())?,
        };
        if self.type_name().starts_with("secure") {
            value = concealed(scope.source.host, &value);
        }
        self.check_type(&value)?;
        self.check_allowed(&value)?;
        self.check_range(["minValue", "maxValue"], whole_number(&value))?;
        self.check_range(["minLength", "maxLength"], length(&value))?;
        Ok(value)
    }

    fn default(&self, scope: &Scope<'_>, can_be_given: bool) -> Result<Value> {
        let Some(default) = self.declaration.present("defaultValue") else {
            let help = if can_be_given {
                format!("Give it with -ConfigurationParameter @{{ '{}' = ... }}.", self.name)
            } else {
                "Give it a 'defaultValue': -ConfigurationParameter does not reach a group.".into()
            };
            return Err(self.problem("defaultValue", "has no value", help));
        };
        scope.evaluate(default).map_err(|it| it.at(self.declaration.origin_of("defaultValue")))
    }

    fn type_name(&self) -> &str {
        self.declaration.get("type").and_then(Value::as_str).unwrap_or_default()
    }

    fn check_type(&self, value: &Value) -> Result<()> {
        let Some((_, kind)) = TYPES.iter().find(|(name, _)| *name == self.type_name()) else {
            let help = format!("Write one of {}.", TYPES.map(|(name, _)| name).join(", "));
            return Err(self.problem("type", "has no type that dsc knows", help));
        };
        let found =
            format!("must be {}, but is of the type {}", kind.described(), value.type_name());
        if kind.fits(value) { Ok(()) } else { Err(self.wrong_value("type", &found)) }
    }

    fn check_allowed(&self, value: &Value) -> Result<()> {
        const KEY: &str = "allowedValues";
        let Some(allowed) = self.declaration.present(KEY) else { return Ok(()) };
        let comparable = |value| (exposed_text(value), whole_number(value));
        match comparable(value) {
            (None, None) => Err(self.misplaced(KEY)),
            wanted if allowed.items().iter().any(|it| comparable(it) == wanted) => Ok(()),
            _ => Err(self.wrong_value(KEY, "is not one of its allowedValues")),
        }
    }

    fn check_range(&self, [least, most]: [&str; 2], measure: Option<i64>) -> Result<()> {
        for (key, beyond, side) in [(least, Less, "below"), (most, Greater, "above")] {
            let Some(limit) = self.declaration.get(key).and_then(whole_number) else { continue };
            if measure.ok_or_else(|| self.misplaced(key))?.cmp(&limit) == beyond {
                return Err(self.wrong_value(key, &format!("is {side} its {key} of {limit}")));
            }
        }
        Ok(())
    }

    fn circular(&self) -> Diagnostic {
        let help = "Write the value for one of the parameters in the circle.";
        let mut problem = self.problem("defaultValue", "has a default that needs itself", help);
        problem.code = CIRCULAR;
        problem
    }

    fn misplaced(&self, key: &str) -> Diagnostic {
        let what = format!("is of the type {}, which cannot have '{key}'", self.type_name());
        self.problem(key, &what, "Remove it.")
    }

    fn wrong_value(&self, key: &str, what: &str) -> Diagnostic {
        self.problem(key, what, "Correct its value in -ConfigurationParameter or 'defaultValue'.")
    }

    fn problem(&self, key: &str, what: &str, help: impl Into<String>) -> Diagnostic {
        let message = format!("The parameter '{}' {what}.", self.name);
        invalid(message, help).at(self.declaration.origin_of(key))
    }
}

/// dsc measures a text in bytes.
fn length(value: &Value) -> Option<i64> {
    let length = exposed_text(value).map(str::len).or(value.as_list().map(<[_]>::len))?;
    length.try_into().ok()
}
