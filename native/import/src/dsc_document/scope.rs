//! Evaluating texts, with the parameters and variables of one document.

use std::collections::BTreeMap;

use pipeline_model::{Map, Result, Text, Value};

use super::Source;
use super::dialect::Dialect;
use super::expression::Expression;
use super::functions;
use super::problems::{Problems, invalid, nearest_or};
use super::values::{exactly, exposed_text, whole_number};

/// `winget` replaces it with the file's folder.
const WINGET_ROOT: &str = "${WinGetConfigRoot}";

/// A faulty one holds its problem, so that using it is not a second mistake.
pub(super) type Definitions = BTreeMap<Text, Result<Value>>;

pub(super) struct Scope<'a> {
    pub source: Source<'a>,
    pub parameters: Definitions,
    pub variables: Definitions,
}

impl<'a> Scope<'a> {
    pub(super) fn new(source: Source<'a>) -> Self {
        Self { source, parameters: Definitions::new(), variables: Definitions::new() }
    }

    /// Each sees the parameters, and the variables above it.
    pub(super) fn define_variables(&mut self, variables: &Map, problems: &mut Problems) {
        for entry in variables.entries() {
            let value = self.evaluate(&entry.value).map_err(|it| it.at(entry.origin.as_ref()));
            problems.note(value.clone());
            self.variables.insert(entry.key.clone(), value);
        }
    }

    /// What a text stands for. A list or a mapping stays as written, with the texts in it.
    pub(super) fn evaluate(&self, value: &Value) -> Result<Value> {
        let Value::String(text) = value else { return Ok(value.clone()) };
        let dialect = self.source.dialect;
        if dialect == Dialect::WinGet && text.contains(WINGET_ROOT) {
            let remedy = "Build the path with concat() and envvar('DSC_CONFIG_ROOT')";
            return Err(dialect.refusal(&format!("'{WINGET_ROOT}'"), remedy));
        }
        self.value_of(&Expression::parse(text)?)
    }

    /// `properties` with the texts at every depth evaluated.
    pub(super) fn evaluate_properties(&self, properties: &Map, problems: &mut Problems) -> Map {
        properties.map_values(|entry| {
            let value = self.property(&entry.value, problems);
            problems.note(value.map_err(|it| it.at(entry.origin.as_ref()))).unwrap_or_default()
        })
    }

    fn property(&self, value: &Value, problems: &mut Problems) -> Result<Value> {
        match value {
            Value::Map(members) => Ok(self.evaluate_properties(members, problems).into()),
            Value::List(items) => items.iter().map(|item| self.item(item, problems)).collect(),
            single => self.evaluate(single),
        }
    }

    fn item(&self, written: &Value, problems: &mut Problems) -> Result<Value> {
        let help = "Give the whole list as one parameter or variable.";
        match (written, self.property(written, problems)?) {
            (Value::List(_), _) => Err(invalid("A list cannot be written inside a list.", help)),
            (Value::String(_), item) if exposed_text(&item).is_none() => {
                Err(invalid("An expression in a list must give a text.", help))
            }
            (_, item) => Ok(item),
        }
    }

    fn value_of(&self, expression: &Expression<'_>) -> Result<Value> {
        match expression {
            Expression::Literal(value) => Ok(value.clone()),
            Expression::Call { function, arguments, accessors } => {
                let function = functions::named(function, self.source.dialect)?;
                let arguments = arguments.iter().map(|argument| self.value_of(argument));
                let result = function(self, &arguments.collect::<Result<Vec<_>>>()?)?;
                accessors.iter().try_fold(result, |whole, key| part(&whole, &self.value_of(key)?))
            }
        }
    }
}

fn part(whole: &Value, key: &Value) -> Result<Value> {
    match (whole, key) {
        (Value::Map(members), Value::String(name)) => member(members, name),
        (Value::List(items), Value::Number(_)) => item_at(items, key),
        _ => Err(invalid(
            format!("A {} has no part that a {} selects.", whole.type_name(), key.type_name()),
            "Select from a mapping by a name, and from a list by a number.",
        )),
    }
}

fn member(members: &Map, name: &str) -> Result<Value> {
    exactly(members, name).cloned().ok_or_else(|| {
        let help = nearest_or(name, members.keys(), "Name a member that it has.");
        invalid(format!("The mapping has no member '{name}'."), help)
    })
}

fn item_at(items: &[Value], index: &Value) -> Result<Value> {
    let index = whole_number(index).and_then(|index| usize::try_from(index).ok());
    index.and_then(|index| items.get(index)).cloned().ok_or_else(|| {
        invalid(format!("The index is outside a list of {}.", items.len()), "Count from 0.")
    })
}
