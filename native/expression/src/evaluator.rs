//! Templates, handler code and execution scripts.

use std::sync::LazyLock;

use pipeline_model::host::Script;
use pipeline_model::{Category, Diagnostic, Failure, Host, Map, Origin, Result, Text, Value};

use crate::allow_list;
use crate::fact::Fact;
use crate::native::{self, Absent};
use crate::parsed::{Cache, Form, Parsed};
use crate::undefined::Undefined;
use crate::usage::Usage;
use crate::vocabulary::{Function, mentions};
use crate::warnings::Warnings;

static NO_LOCALS: LazyLock<Map> = LazyLock::new(Map::new);

/// Evaluates the expressions of one run. It remembers parses, never values.
pub struct Evaluator {
    pub(crate) cache: Cache,
    /// `None` for one that is [quiet](Self::quiet).
    warnings: Option<Warnings>,
}

impl Default for Evaluator {
    fn default() -> Self {
        Self::new()
    }
}

impl Evaluator {
    pub fn new() -> Self {
        Self { warnings: Some(Warnings::default()), ..Self::quiet() }
    }

    /// One that warns of nothing, for a caller that finds the same mistakes by reading.
    pub fn quiet() -> Self {
        Self { cache: Cache::default(), warnings: None }
    }

    /// Expands `template` as PowerShell expands a string. `locals` are variables beside the module's.
    pub fn expand(&self, host: &dyn Host, template: &Text, locals: &Map) -> Result<Text> {
        if is_plain(template) {
            return Ok(template.clone());
        }
        as_text(self.cache.parsed(Form::Template, template).evaluate(
            host,
            locals,
            Undefined::IsNull,
        ))
    }

    /// [`expand`](Self::expand), or `None`, with nothing done, where that would need PowerShell.
    pub fn expand_natively(
        &self,
        host: &dyn Host,
        template: &Text,
        locals: &Map,
    ) -> Option<Result<Text>> {
        if is_plain(template) {
            return Some(Ok(template.clone()));
        }
        let parsed = self.cache.parsed(Form::Template, template);
        parsed.evaluate_natively(host, locals, Undefined::IsNull).map(as_text)
    }

    /// Evaluates a property or a condition, in which an undefined name is a mistake.
    pub(crate) fn evaluate_strictly(
        &self,
        host: &dyn Host,
        parsed: &Parsed,
        origin: Option<&Origin>,
        is_secret: bool,
    ) -> Result<Value> {
        let value = parsed.evaluate(host, &NO_LOCALS, Undefined::Fails { is_secret })?;
        if let Some(warnings) = &self.warnings {
            parsed.compared_with_nothing(host).for_each(|name| warnings.give(host, name, origin));
        }
        Ok(value)
    }

    /// Runs any statements, and collects their output as an assignment would.
    pub fn run(&self, host: &dyn Host, code: &str, locals: &Map) -> Result<Value> {
        self.cache.parsed(Form::Code, code).evaluate(host, locals, Undefined::IsNull)
    }

    /// The calls in `code` that may change what they are given. One that chooses or joins is none.
    /// With `-replace`, all of it counts as one.
    pub fn changing_calls(&self, host: &dyn Host, code: &str) -> Vec<Text> {
        let parsed = self.cache.parsed(Form::Code, code);
        let changing = |fact: &Fact| match fact {
            Fact::Command {
                function: Some(Function::Coalesce | Function::Concat | Function::Template),
                ..
            } => None,
            Fact::Command { text, .. } => Some(text.clone()),
            Fact::Effect { kind, text } if **kind == *Fact::METHOD_CALL => Some(text.clone()),
            _ => None,
        };
        let calls = parsed.facts(host).unwrap_or_default().iter().filter_map(changing);
        calls.chain(mentions(code, "-replace").then(|| code.into())).collect()
    }

    /// The keys of `locals` from which `code` would take its value or its text, and that are not there.
    pub fn absent_keys(&self, host: &dyn Host, code: &str, locals: &Map) -> Vec<Absent> {
        let find = |parsed: &Parsed| Some(native::absent_keys(host, parsed.ours()?.0, locals));
        let parsed = self.cache.parsed(Form::Code, code);
        find(&parsed).unwrap_or_else(|| {
            let ingredients = parsed.ingredients(host);
            ingredients
                .filter_map(|it| find(&self.cache.parsed(Form::Code, it)))
                .flatten()
                .collect()
        })
    }

    /// Validates `template` without running it. `restricted` is the setting of that name.
    pub fn check_template(
        &self,
        host: &dyn Host,
        template: &str,
        restricted: bool,
    ) -> Result<Usage> {
        if is_plain(template) {
            return Ok(Usage::default());
        }
        let parsed = self.cache.parsed(Form::Template, template);
        let facts = parsed.facts(host).map_err(|error| explained(error, restricted))?;
        if restricted {
            allow_list::check_template(facts, template)?;
        }
        parsed.usage(host)
    }

    /// Parses an execution script. A syntax error's message is the parser's reason.
    pub fn check_script(&self, host: &dyn Host, code: &str) -> Result<Usage> {
        self.cache.parsed(Form::Code, code).usage(host)
    }

    /// Runs an execution script in a child of the module's scope, always in PowerShell.
    pub fn run_script(&self, host: &dyn Host, code: &str) -> Result<Vec<Value>> {
        let parsed = self.cache.parsed(Form::Code, code);
        let script = parsed.execution_script(host)?;
        parsed.keep_secrets(host);
        host.call(Script::Source(&script), &Map::new())
    }
}

/// Whether `template` expands to itself.
pub fn is_plain(template: &str) -> bool {
    !template.bytes().any(|byte| matches!(byte, b'$' | b'`'))
}

pub(crate) fn as_text(expanded: Result<Value>) -> Result<Text> {
    match expanded {
        Ok(Value::String(text)) => Ok(text),
        Ok(_) => Err(left_early()),
        Err(error) => Err(explained(error, false)),
    }
}

/// Words a syntax error without quoting the template, which may be a password.
fn explained(error: Diagnostic, restricted: bool) -> Diagnostic {
    if !error.is(Failure::Syntax) {
        return error;
    }
    if restricted {
        return allow_list::unparsable_template(&error.message);
    }
    Diagnostic::error("InvalidExpression", format!("The text cannot be expanded: {error}"))
        .category(Category::ParserError)
        .help("Write `$ for a literal dollar sign, and `` for a literal backtick.")
}

fn left_early() -> Diagnostic {
    Diagnostic::error("ExpressionLeftEarly", "An expression returned before its text was complete.")
        .category(Category::InvalidResult)
        .help("Inside $( ), write the value without 'return'.")
}
