//! Handlers: text in a hierarchy that stands for the result of code.
//!
//! A handler runs only when its value is needed, so one that a higher layer overrides cannot fail
//! the node.

mod code;
mod declared;
mod evaluation;
mod syntax;

use pipeline_model::{
    Category, Diagnostic, Entry, Map, Origin, Result, Severity, Text, Value, caseless, map,
};

pub(crate) use declared::Declared;
use declared::External;
use evaluation::Evaluation;

use crate::budget::Budget;
use crate::data;
use crate::nodes::Node;
use crate::session::Session;

const FAILED: &str = "HandlerFailed";

/// Runs handlers for one node.
pub(crate) struct Handlers<'a> {
    pub(crate) session: &'a Session<'a>,
    pub(crate) node: &'a Node,
    /// `$Node`.
    locals: Map,
    budget: Budget,
}

impl<'a> Handlers<'a> {
    /// `data` is the content of the node's file.
    pub(crate) fn new(session: &'a Session<'a>, node: &'a Node, data: &Map) -> Self {
        let properties = node.properties(data).map_values(|entry| data::for_code(&entry.value));
        let mut handlers = Self {
            session,
            node,
            locals: map! { "Node" => properties },
            budget: Budget::new(too_many_values),
        };
        handlers.resolve_properties();
        handlers
    }

    pub(crate) fn apply_to(&self, text: &Text) -> bool {
        syntax::has_handler(text)
            || self.session.problems.ok(self.external_for(text)).flatten().is_some()
    }

    /// Whether `value` is a handler without `SkipDuringLoad`, whose result therefore merges.
    pub(crate) fn runs_on_load(&self, value: &Value) -> bool {
        match value {
            Value::String(text) if syntax::has_handler(text) => self.declared().code_runs_on_load,
            Value::String(text) => {
                self.external_for(text).ok().flatten().is_some_and(|handler| handler.runs_on_load)
            }
            _ => false,
        }
    }

    /// The result of `value` if it is a handler, else `value`. One that fails is noted and stays text.
    pub(crate) fn resolve(&self, value: &Value, origin: Option<&Origin>) -> Value {
        self.try_resolve(value, origin).unwrap_or_else(|mut error| {
            if error.code == FAILED && !self.declared().throw_on_error {
                error.severity = Severity::Warning;
                error = error.help("Its text is kept. Set 'DatumHandlersThrowOnError: true' in Datum.yml to fail instead.");
            }
            self.session.problems.add(error.on_node(self.node.name.clone()));
            value.clone()
        })
    }

    pub(crate) fn try_resolve(&self, value: &Value, origin: Option<&Origin>) -> Result<Value> {
        match value {
            Value::String(text) if self.apply_to(text) => {
                Evaluation::new(self).value(value, origin)
            }
            _ => Ok(value.clone()),
        }
    }

    /// `items` with each handler replaced by the items that it gives.
    pub(crate) fn resolve_items(&self, items: &[Value], origin: Option<&Origin>) -> Vec<Value> {
        let mut list = Vec::with_capacity(items.len());
        for item in items {
            splice(&mut list, item, self.resolve(item, origin));
        }
        list
    }

    /// [`Handlers::resolve`] at every depth.
    pub(crate) fn resolve_within(&self, value: &Value, origin: Option<&Origin>) -> Value {
        match value {
            Value::Map(map) => map
                .map_values(|entry| self.resolve_within(&entry.value, entry.origin.as_ref()))
                .into(),
            Value::List(items) => {
                let mut list = Vec::with_capacity(items.len());
                for item in items.iter() {
                    splice(&mut list, item, self.resolve_within(item, origin));
                }
                list.into()
            }
            scalar => self.resolve(scalar, origin),
        }
    }

    /// Expands a segment of a precedence entry.
    pub(crate) fn expand(&self, template: &Text, origin: Option<&Origin>) -> Result<Text> {
        let expanded = self.session.expand(template, &self.locals, origin);
        expanded.map_err(|error| self.segment_failed(template, error, origin))
    }

    /// Runs a `<%= %>` segment of a precedence entry.
    pub(crate) fn choose(
        &self,
        code: &str,
        current: Value,
        origin: Option<&Origin>,
    ) -> Result<Value> {
        let mut locals = self.locals.clone();
        locals.insert("CurrentNode", current);
        self.session
            .run(code, &locals, origin)
            .map_err(|error| self.segment_failed(code, error, origin))
    }

    fn segment_failed(
        &self,
        segment: &str,
        error: Diagnostic,
        origin: Option<&Origin>,
    ) -> Diagnostic {
        let what = format!("The ResolutionPrecedence segment '{}'", segment.trim());
        failed(&what, error).at(origin).on_node(self.node.name.clone())
    }

    fn declared(&self) -> &'a Declared {
        &self.session.repository.handlers
    }

    fn external_for(&self, text: &Text) -> Result<Option<&'a External>> {
        for handler in &self.declared().external {
            if handler.accepts(self.session.host, text)? {
                return Ok(Some(handler));
            }
        }
        Ok(None)
    }

    fn properties(&self) -> Map {
        self.locals.get("Node").and_then(Value::as_map).cloned().unwrap_or_default()
    }

    /// Runs the handlers in `$Node`, each after those of the properties that it reads.
    fn resolve_properties(&mut self) {
        let mut properties = self.properties();
        let is_handled = |entry: &&Entry| any_text(&entry.value, &|text| self.apply_to(text));
        let mut waiting: Vec<Entry> = properties.entries().filter(is_handled).cloned().collect();
        while !waiting.is_empty() {
            let can_run = |entry: &Entry| {
                !waiting.iter().any(|other| other.key != entry.key && reads(entry, &other.key))
            };
            let mut entry = waiting.remove(waiting.iter().position(can_run).unwrap_or(0));
            entry.value = data::for_code(&self.resolve_within(&entry.value, entry.origin.as_ref()));
            properties.insert_entry(entry);
            self.locals.insert("Node", properties.clone());
        }
    }
}

fn too_many_values(most: usize) -> Diagnostic {
    Diagnostic::error("TooManyValues", format!("Handlers give one node more than {most} values."))
        .category(Category::LimitsExceeded)
}

fn reads(entry: &Entry, property: &str) -> bool {
    any_text(&entry.value, &|code| {
        let paths = code::member_paths(code, "Node");
        paths.iter().filter_map(|path| path.first()).any(|name| caseless::eq(name, property))
    })
}

fn any_text(value: &Value, holds: &impl Fn(&Text) -> bool) -> bool {
    match value {
        Value::String(text) => holds(text),
        Value::List(items) => items.iter().any(|item| any_text(item, holds)),
        Value::Map(map) => map.values().any(|item| any_text(item, holds)),
        _ => false,
    }
}

/// Adds what `item` became. A handler may give several items, or none.
fn splice(list: &mut Vec<Value>, item: &Value, result: Value) {
    match (item, &result) {
        (Value::String(_), Value::List(_) | Value::Null) => list.extend_from_slice(result.items()),
        _ => list.push(result),
    }
}

/// Words what code threw. A problem with a place of its own is a file's, which the code only read.
fn failed(what: &str, mut error: Diagnostic) -> Diagnostic {
    if !error.is_cancellation() && error.origin.is_none() {
        error.code = FAILED;
        error.message = format!("{what} failed: {}", error.message);
    }
    error
}
