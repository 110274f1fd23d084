//! Handlers: text in a hierarchy that stands for the result of code.
//!
//! A handler runs only when its value is needed, so one that a higher layer overrides cannot fail
//! the node.

mod absent;
mod declared;
mod evaluation;
mod interpreter;
mod members;
mod process_directory;
mod properties;
mod secrets;
mod syntax;
mod watch;

use pipeline_model::{Category, Diagnostic, Entry, Map, Origin, Result, Text, Value};

pub(crate) use declared::Declared;
use declared::External;
use evaluation::Evaluation;
pub(crate) use interpreter::Interpreter;
pub(crate) use properties::{NodeKey, Properties};
pub(crate) use syntax::has_handler;
use watch::HandlerWatch;

use crate::budget::Budget;
use crate::data;
use crate::nodes::Node;
use crate::problems::Problems;
use crate::tree::Item;

/// Runs handlers for one node.
pub(crate) struct Handlers<'a> {
    pub(crate) node: &'a Node,
    pub(crate) tree: &'a Item,
    pub(crate) problems: &'a Problems,
    /// Present under a policy.
    pub(crate) watch: Option<HandlerWatch<'a>>,
    interpreter: &'a Interpreter<'a>,
    declared: &'a Declared,
    pub(crate) properties: Properties,
    budget: Budget,
}

impl<'a> Handlers<'a> {
    /// `data` is the content of the node's file.
    pub(crate) fn new(
        interpreter: &'a Interpreter<'a>,
        declared: &'a Declared,
        node: &'a Node,
        data: &Map,
    ) -> Self {
        let values = node.properties(data).map_values(|entry| data::for_code(&entry.value));
        let tree = interpreter.tree;
        let file = || node.file(tree).ok().flatten().unwrap_or(tree).origin();
        let mut handlers = Self {
            watch: interpreter
                .applied_policy
                .map(|applied_policy| HandlerWatch::new(applied_policy, tree, file())),
            node,
            tree,
            problems: interpreter.problems,
            interpreter,
            declared,
            properties: Properties { values, failures: Vec::new() },
            budget: Budget::new(too_many_values),
        };
        handlers.resolve_properties();
        handlers
    }

    pub(crate) fn apply_to(&self, text: &Text) -> bool {
        syntax::has_handler(text) || self.problems.ok(self.external_for(text)).flatten().is_some()
    }

    /// Whether `value` is a handler without `SkipDuringLoad`, whose result therefore merges.
    pub(crate) fn runs_on_load(&self, value: &Value) -> bool {
        match value {
            Value::String(text) if syntax::has_handler(text) => self.declared.code_runs_on_load,
            Value::String(text) => {
                self.external_for(text).ok().flatten().is_some_and(|handler| handler.runs_on_load)
            }
            _ => false,
        }
    }

    /// The result of `value` if it is a handler, else `value`. One that fails is noted as an
    /// error of the node, and gives nothing.
    pub(crate) fn resolve(&self, value: &Value, origin: Option<&Origin>) -> Value {
        let result = self.try_resolve(value, origin);
        let result = result.map_err(|error| error.on_node(self.node.name.clone()));
        self.problems.ok(result).unwrap_or_default()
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
        let locals = self.properties.locals_for(template);
        let expanded = locals.and_then(|locals| self.interpreter.expand(template, &locals, origin));
        expanded.map_err(|error| self.segment_failed(template, error, origin))
    }

    /// Runs one `$( )` of such a segment.
    pub(crate) fn evaluate(&self, code: &str, origin: Option<&Origin>) -> Result<Value> {
        let value = self.interpreter.run(code, &self.properties.locals_for(code)?, origin)?;
        data::from_code(self.interpreter.host, &value, origin)
    }

    /// Runs a `<%= %>` segment of a precedence entry on `current`, which is written at `place`.
    pub(crate) fn choose(
        &self,
        code: &str,
        origin: Option<&Origin>,
        current: Value,
        place: Option<&Origin>,
    ) -> Result<Value> {
        let chosen = self.properties.locals_for(code).and_then(|mut locals| {
            locals.insert("CurrentNode", current);
            self.interpreter.run(code, &locals, origin)
        });
        let chosen = chosen.map_err(|error| self.segment_failed(code, error, origin))?;
        data::from_code(self.interpreter.host, &chosen, place)
    }

    pub(crate) fn permit_result_as_code(&self, origin: Option<&Origin>) -> Result<()> {
        self.watch.as_ref().map_or(Ok(()), |it| it.permit_result_as_code(origin))
    }

    fn note_inputs(&self, code: &str, origin: Option<&Origin>) {
        self.watch.iter().for_each(|watch| watch.note_inputs(code, origin));
    }

    pub(crate) fn keys_named_by(&self, code: &str) -> Vec<NodeKey> {
        self.properties.named_by(code)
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

    fn external_for(&self, text: &Text) -> Result<Option<&'a External>> {
        for handler in &self.declared.external {
            if handler.accepts(self.interpreter.host, text)? {
                return Ok(Some(handler));
            }
        }
        Ok(None)
    }

    /// Runs the handlers in `$Node`, each after those of the properties that it reads.
    fn resolve_properties(&mut self) {
        let is_handled = |entry: &&Entry| any_text(&entry.value, &mut |text| self.apply_to(text));
        let handled = self.properties.values.entries().filter(is_handled).cloned().collect();
        for mut entry in properties::in_reading_order(&handled) {
            entry.value = data::for_code(&self.resolve_property(&entry, &[]));
            self.properties.values.insert_entry(entry);
        }
    }

    fn resolve_property(&mut self, entry: &Entry, parents: &[Text]) -> Value {
        let path = [parents, std::slice::from_ref(&entry.key)].concat();
        if let Value::Map(map) = &entry.value {
            return map.map_values(|child| self.resolve_property(child, &path)).into();
        }
        let result = Evaluation::new(self).value(&entry.value, entry.origin.as_ref());
        result.unwrap_or_else(|error| {
            if error.is_cancellation() {
                self.problems.add(error.clone());
            }
            self.properties.failures.push((path, error));
            Value::Null
        })
    }
}

/// Fails on a `[x= =]` among the members of composites, whose definitions run none.
pub(crate) fn refuse_in_members(value: &Value, origin: Option<&Origin>) -> Result<()> {
    match value {
        Value::String(text) if syntax::has_handler(text) => {
            let message = "A handler in a composite's definition does not run.";
            Err(Diagnostic::error("HandlerInComposite", message)
                .help("Give the composite a parameter, and put the handler in the instance.")
                .at(origin))
        }
        Value::List(items) => items.iter().try_for_each(|item| refuse_in_members(item, origin)),
        Value::Map(map) => map.entries().try_for_each(|entry| {
            refuse_in_members(&entry.value, entry.origin.as_ref().or(origin))
        }),
        _ => Ok(()),
    }
}

fn too_many_values(most: usize) -> Diagnostic {
    Diagnostic::error("TooManyValues", format!("Handlers give one node more than {most} values."))
        .category(Category::LimitsExceeded)
}

fn any_text(value: &Value, holds: &mut impl FnMut(&Text) -> bool) -> bool {
    value.any_leaf(&mut |leaf| matches!(leaf, Value::String(text) if holds(text)))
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
        error.code = "HandlerFailed";
        error.message = format!("{what} failed: {}", error.message);
    }
    error
}
