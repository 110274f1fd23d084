//! Evaluating one handler, and those in its result, within limits.

use pipeline_model::{
    Category, Diagnostic, Failure, Map, Origin, Result, Text, Value, caseless, document, limits,
};

use super::Handlers;
use super::declared::External;
use super::syntax::{self, Part};
use crate::data;

/// How many times over a handler's result may hold another handler.
const DEEPEST_RECURSION: usize = 32;

/// How many handlers one handler may lead to in all.
const MOST_HANDLERS: usize = 100_000;

pub(super) struct Evaluation<'a> {
    handlers: &'a Handlers<'a>,
    recursion: usize,
    nesting: usize,
    handlers_run: usize,
}

impl<'a> Evaluation<'a> {
    pub(super) fn new(handlers: &'a Handlers<'a>) -> Self {
        Self { handlers, recursion: 0, nesting: 0, handlers_run: 0 }
    }

    /// `value` with no handler left in it.
    pub(super) fn value(&mut self, value: &Value, origin: Option<&Origin>) -> Result<Value> {
        if self.nesting > 2 * limits::NESTING {
            return Err(endless("Handlers give values that are nested too deep.".into(), origin));
        }
        self.nesting += 1;
        let result = match value {
            Value::String(text) => self.text(text, origin).map_err(|error| error.at(origin)),
            Value::List(items) => self.list(items, origin),
            Value::Map(map) => map
                .try_map_values(|entry| self.value(&entry.value, entry.origin.as_ref().or(origin)))
                .map(Value::Map),
            other => Ok(other.clone()),
        };
        self.nesting -= 1;
        result
    }

    fn list(&mut self, items: &[Value], origin: Option<&Origin>) -> Result<Value> {
        let mut list = Vec::with_capacity(items.len());
        for item in items {
            super::splice(&mut list, item, self.value(item, origin)?);
        }
        Ok(list.into())
    }

    fn text(&mut self, text: &Text, origin: Option<&Origin>) -> Result<Value> {
        let handlers = self.handlers;
        let Some(watch) = handlers.watch.as_ref().filter(|_| handlers.apply_to(text)) else {
            return self.handle(text, origin);
        };
        if !watch.lets_run(origin)? {
            return Ok("".into());
        }
        if self.recursion > 0 {
            watch.permit_result_as_code(origin)?;
        }
        let result = self.handle(text, origin)?;
        watch.note_result(&result, origin);
        // Harmless parts can join into a handler, which the merge might then run.
        if result.as_str().is_some_and(syntax::has_handler) {
            watch.permit_result_as_code(origin)?;
        }
        Ok(result)
    }

    fn handle(&mut self, text: &Text, origin: Option<&Origin>) -> Result<Value> {
        if syntax::has_handler(text) {
            self.handlers.problems.extend(self.handlers.declared.undeclared_code.clone());
            return self.substitute(&syntax::split(text)?, origin);
        }
        match self.handlers.external_for(text)? {
            Some(handler) => self.step(origin, |handlers| call(handlers, handler, text, origin)),
            None => Ok(text.clone().into()),
        }
    }

    /// A handler that stands alone keeps its type; within other text it becomes text.
    fn substitute(&mut self, parts: &[Part<'_>], origin: Option<&Origin>) -> Result<Value> {
        let mut run = |code| {
            self.step(origin, |handlers| {
                handlers.note_inputs(code, origin);
                handlers.interpreter.run_handler(
                    code,
                    &handlers.properties.locals_for(code)?,
                    origin,
                )
            })
        };
        if let [Part::Text(before), Part::Code(code), Part::Text(after)] = parts
            && before.trim().is_empty()
            && after.trim().is_empty()
        {
            return run(code);
        }
        let mut text = String::new();
        for part in parts {
            match part {
                Part::Text(literal) => text.push_str(literal),
                Part::Code(code) => text.push_str(&embedded(&run(code)?)?),
            }
            if text.len() as u64 > limits::FILE_BYTES {
                return Err(endless(
                    "Handlers give a text that is larger than a file may be.".into(),
                    origin,
                ));
            }
        }
        Ok(text.into())
    }

    fn step(
        &mut self,
        origin: Option<&Origin>,
        run: impl FnOnce(&Handlers<'_>) -> Result<Value>,
    ) -> Result<Value> {
        self.handlers_run += 1;
        if self.recursion >= DEEPEST_RECURSION || self.handlers_run > MOST_HANDLERS {
            let message = format!(
                "A handler leads to further handlers more than {DEEPEST_RECURSION} levels deep, or to more than {MOST_HANDLERS} in all."
            );
            return Err(endless(message, origin));
        }
        let Handlers { interpreter, budget, .. } = self.handlers;
        interpreter.host.cancellation().check()?;
        budget.check()?;
        let result = run(self.handlers).map_err(|error| super::failed("A handler", error))?;
        let result = data::from_code(interpreter.host, &result, origin)?;
        refuse_lfs_pointer(&result)?;
        budget.spend_on(&result)?;
        self.recursion += 1;
        let settled = self.value(&result, origin);
        self.recursion -= 1;
        // As in Datum, text that a handler gave stays text when the handlers in it give scalars.
        settled.map(|settled| {
            result.as_str().and(settled.scalar_text()).map_or(settled, Value::String)
        })
    }
}

/// Gives the action each parameter that Datum would: its options, and these variables by name.
fn call(
    handlers: &Handlers<'_>,
    handler: &External,
    text: &Text,
    origin: Option<&Origin>,
) -> Result<Value> {
    let interpreter = handlers.interpreter;
    let mut parameters = Map::new();
    for name in &handler.parameters {
        let variable = if caseless::eq(name, "DatumTree") { "Datum" } else { name };
        handlers.note_inputs(&format!("${variable}"), origin);
        let value = match (handler.options.get(name), caseless::fold(name).as_str()) {
            (Some(option), _) => option.clone(),
            (None, "INPUTOBJECT") => text.clone().into(),
            (None, "NODE") => handlers.properties.whole()?,
            (None, "DATUM" | "DATUMTREE") => interpreter.pinned_datum()?,
            (None, "FILE") => interpreter.file_object(origin)?,
            _ => continue,
        };
        parameters.insert(name.clone(), value);
    }
    interpreter.run_in_powershell(handler.action.clone(), parameters, Map::new())
}

/// `Get-Content` gives a file as one text, or as its lines.
fn refuse_lfs_pointer(result: &Value) -> Result<()> {
    if !result.items().first().and_then(Value::as_str).is_some_and(document::is_lfs_pointer) {
        return Ok(());
    }
    let message = "A handler read a Git LFS pointer, not the content that it stands for.";
    Err(Diagnostic::error(document::LFS_POINTER, message)
        .failure(Failure::NotFetched)
        .help("Install Git LFS, and run 'git lfs pull' in the checkout."))
}

fn embedded(value: &Value) -> Result<Text> {
    let texts: Option<Vec<_>> = value.items().iter().map(Value::scalar_text).collect();
    texts.map(|texts| texts.join(" ").into()).ok_or_else(|| {
        Diagnostic::error(
            "InvalidHandler",
            "A handler within other text gave a map or nested lists, which have no text.",
        )
        .help("Make the handler the whole value, or select one of its properties.")
    })
}

fn endless(message: String, origin: Option<&Origin>) -> Diagnostic {
    Diagnostic::error("HandlerRecursion", message)
        .category(Category::LimitsExceeded)
        .help("Look for a value that refers to itself.")
        .at(origin)
}
