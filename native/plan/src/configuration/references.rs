//! A variable that asks for another's value. Nothing else in a variable is expanded, so what looks
//! as if it would be is an error.

use std::collections::HashMap;

use pipeline_expression::{
    FACTS_VARIABLE, Lookup, Meaning, Name, Provided, Source, Spot, parameter_token, spots,
};
use pipeline_model::redaction::may_mark_secret;
use pipeline_model::{Category, Diagnostic, Entry, Map, Origin, Result, Text, Value, limits};
use pipeline_secrets::is_protected_data;

use super::variables::{MODE_VARIABLE, published_name};
use crate::analysis::texts_in;

/// A variable, and the variable or parameter whose value it has taken.
#[derive(Clone, Debug)]
pub struct Borrowing {
    pub variable: Text,
    pub source: Text,
}

/// `variables` with their lookups replaced. One that has a mistake stays as written.
pub(super) fn resolve(
    variables: Map,
    parameters: &Map,
    findings: &mut Vec<Diagnostic>,
) -> (Map, Vec<Borrowing>) {
    let may_refer = |entry| {
        texts_in(entry)
            .iter()
            .any(|it| parameter_token(it.text).is_some() || spots(it.text).next().is_some())
    };
    if !variables.entries().any(may_refer) {
        return (variables, Vec::new());
    }
    let mut resolver = Resolver::new(&variables, parameters);
    let values = variables.map_values(|entry| {
        resolver.variable(entry).unwrap_or_else(|error| {
            let is_same =
                |it: &Diagnostic| it.message == error.message && it.origin == error.origin;
            if !findings.iter().any(is_same) {
                findings.push(error);
            }
            entry.value.clone()
        })
    });
    (values, resolver.borrowings)
}

/// Whether `text` would give a value of the node in `document`, or of its run, if it were expanded.
pub fn refers_to_node(text: &str, document: &Map) -> bool {
    let defines = |section: &str, name: &str| document.get(section)?.as_map()?.get(name).map(drop);
    let is_of_run = |name: &str| [FACTS_VARIABLE, MODE_VARIABLE].contains(&name);
    let refers = |spot: Spot<'_>| match spot.meaning {
        Meaning::Name(name) => {
            is_of_run(name) || defines("variables", name).or(defines("parameters", name)).is_some()
        }
        Meaning::Environment(_) | Meaning::Lookup(_) | Meaning::Call => true,
    };
    parameter_token(text).is_some() || spots(text).any(refers)
}

struct Resolver<'a> {
    variables: &'a Map,
    parameters: &'a Map,
    /// For each PowerShell variable: the call that asks for its value.
    calls: Map,
    resolved: HashMap<Text, Result<Value>>,
    /// The variables that wait for one another, the last being the one in hand.
    waiting: Vec<Text>,
    borrowings: Vec<Borrowing>,
    copied: usize,
}

impl<'a> Resolver<'a> {
    fn new(variables: &'a Map, parameters: &'a Map) -> Self {
        let mut calls = Map::new();
        for (function, section) in [("variables", variables), ("parameters", parameters)] {
            for (name, key) in section.keys().filter_map(|key| Some((published_name(key)?, key))) {
                calls.insert(name, format!("$({function} '{key}')"));
            }
        }
        let (resolved, waiting, borrowings, copied) = Default::default();
        Self { variables, parameters, calls, resolved, waiting, borrowings, copied }
    }

    fn variable(&mut self, Entry { key, value, origin }: &Entry) -> Result<Value> {
        if let Some(known) = self.resolved.get(key) {
            return known.clone();
        }
        if let Some(first) = self.waiting.iter().position(|it| it == key) {
            let path = self.waiting[first..].join(" -> ");
            return Err(mistake(format!("Variables ask for each other: {path} -> {key}.")));
        }
        if self.waiting.len() == limits::NESTING {
            return Err(too_much());
        }
        self.waiting.push(key.clone());
        let outcome = self.value(value, origin.as_ref());
        self.waiting.pop();
        self.resolved.insert(key.clone(), outcome.clone());
        outcome
    }

    fn parameter(&self, entry: &Entry) -> Result<Value> {
        let is_expression = |spot: Spot<'_>| !self.is_for_another_program(&spot.meaning, false);
        if texts_in(entry).iter().any(|it| spots(it.text).any(is_expression)) {
            let name = &entry.key;
            return Err(mistake(format!(
                "The parameter '{name}' holds an expression, which only <params={name}> in a property expands."
            )));
        }
        Ok(entry.value.clone())
    }

    fn value(&mut self, value: &Value, origin: Option<&Origin>) -> Result<Value> {
        match value {
            Value::String(text) => self.text(text).map_err(|error| error.at(origin)),
            Value::List(items) => Value::try_splicing(items, |item| self.value(item, origin)),
            Value::Map(map) => map
                .try_map_values(|it| self.value(&it.value, it.origin.as_ref().or(origin)))
                .map(Value::Map),
            other => Ok(other.clone()),
        }
    }

    fn text(&mut self, text: &Text) -> Result<Value> {
        if let Some(name) = parameter_token(text) {
            return self.look_up(&Lookup {
                is_parameter: true,
                name: name.into(),
                keys: Vec::new(),
            });
        }
        let (mut resolved, mut copied) = (String::new(), 0);
        for Spot { place, meaning } in spots(text) {
            let around = (&text[..place.start], &text[place.end..]);
            let is_whole = matches!(around, ("" | "`", "") | ("$(" | "$(`", ")"));
            if self.is_for_another_program(&meaning, is_whole) {
                continue;
            }
            let (before, written) = (&text[copied..place.start], &text[place.clone()]);
            match (before.strip_suffix('`'), meaning) {
                (Some(before), _) => resolved.extend([before, written]),
                (None, Meaning::Lookup(lookup)) if place.len() == text.len() => {
                    return self.look_up(&lookup);
                }
                (None, Meaning::Lookup(lookup)) => {
                    resolved.extend([before, &as_text(&self.look_up(&lookup)?, &lookup.name)?]);
                }
                (None, Meaning::Name(name)) => {
                    return Err(self.unexpanded(written, self.calls.get(name)));
                }
                (None, Meaning::Environment(name)) => {
                    let call = may_mark_secret(name).then(|| format!("$(secret '{name}')").into());
                    return Err(self.unexpanded(written, call.as_ref()));
                }
                (None, Meaning::Call) => {
                    let beginning = written.split([' ', ')']).next().unwrap_or_default();
                    return Err(self.unexpanded(beginning, None));
                }
            }
            copied = place.end;
        }
        Ok(if copied == 0 { text.clone().into() } else { (resolved + &text[copied..]).into() })
    }

    /// A script in a variable may read its own computer's environment, but hardly for a secret or as all of its text.
    fn is_for_another_program(&self, meaning: &Meaning<'_>, is_whole_text: bool) -> bool {
        match meaning {
            Meaning::Name(name) => !self.is_of_node(name),
            Meaning::Environment(name) => !is_whole_text && !may_mark_secret(name),
            Meaning::Lookup(_) | Meaning::Call => false,
        }
    }

    /// A variable's own name in its text, as in `Path: $PATH:/opt`, is for another program.
    fn is_of_node(&self, name: &str) -> bool {
        let is_own = self.waiting.last().is_some_and(|own| own.eq_ignore_ascii_case(name));
        Provided::named(name).is_some_and(|it| it.name() == name)
            || (self.calls.contains_key(name) && !is_own)
    }

    fn look_up(&mut self, Lookup { is_parameter, name, keys }: &Lookup) -> Result<Value> {
        let (section, source) = if *is_parameter {
            (self.parameters, Source::Parameters)
        } else {
            (self.variables, Source::Variables)
        };
        let entry = section.entry(name).ok_or_else(|| {
            let message = Name::new(source, name).explain(section.keys(), false, false);
            Diagnostic::error("UndefinedVariable", message)
        })?;
        let mut value = if *is_parameter { self.parameter(entry)? } else { self.variable(entry)? };
        for key in keys.iter().filter_map(Value::scalar_text) {
            let item = || value.as_list()?.get(key.parse::<usize>().ok()?);
            let inner = value.as_map().and_then(|map| map.get(&key)).or_else(item).cloned();
            value = inner.ok_or_else(|| mistake(format!("'{name}' has nothing under '{key}'.")))?;
        }
        self.spend_on(&value, 1)?;
        let variable = self.waiting.last().cloned().unwrap_or_default();
        self.borrowings.push(Borrowing { variable, source: entry.key.clone() });
        Ok(value)
    }

    fn spend_on(&mut self, value: &Value, depth: usize) -> Result<()> {
        self.copied += 1 + value.as_str().map_or(0, |text| text.len() / limits::BYTES_PER_VALUE);
        match value {
            _ if self.copied > limits::ALIASED_VALUES || depth > limits::NESTING => Err(too_much()),
            Value::List(items) => items.iter().try_for_each(|it| self.spend_on(it, depth + 1)),
            Value::Map(map) => map.values().try_for_each(|it| self.spend_on(it, depth + 1)),
            _ => Ok(()),
        }
    }

    /// Only the beginning of the expression is quoted, since the rest may be a password.
    fn unexpanded(&self, beginning: &str, call: Option<&Value>) -> Diagnostic {
        let variable = self.waiting.last().map_or("", |name| name);
        let asking = call.and_then(Value::as_str).map_or_else(
            || "For a value, write the expression in the property, or use a handler.".to_owned(),
            |call| format!("For the value, write {call}."),
        );
        mistake(format!(
            "The variable '{variable}' holds '{beginning}', and a variable is not expanded. \
             {asking} To keep the text, put a backtick before it: `{beginning}"
        ))
    }
}

/// As in a property, the items of a list are joined with spaces.
fn as_text(value: &Value, name: &str) -> Result<String> {
    let text = |item: &Value| item.written_text().filter(|text| !is_protected_data(text));
    let texts: Option<Vec<_>> = value.items().iter().map(text).collect();
    texts.map(|texts| texts.join(" ")).ok_or_else(|| {
        mistake(format!("'{name}' is a map or an [ENC=…] value, which cannot be part of a text."))
    })
}

fn mistake(message: String) -> Diagnostic {
    Diagnostic::error("InvalidVariable", message)
}

fn too_much() -> Diagnostic {
    let (levels, values) = (limits::NESTING, limits::ALIASED_VALUES);
    mistake(format!(
        "Variables ask for each other more than {levels} levels deep, or for more than {values} values."
    ))
    .category(Category::LimitsExceeded)
}
