//! What a condition, or a restricted property, may contain.

use pipeline_model::{Category, Diagnostic, Result, caseless, suggest};

use crate::fact::Fact;
use crate::syntax::embedded_expressions;
use crate::variable::{self, Scope};
use crate::vocabulary::{Function, Reads};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConditionKind {
    Pre,
    Post,
}

const REFUSAL: &str = "[Expand-SafeString] Refusing to expand a property value that";

pub(crate) fn check_condition(facts: &[Fact], text: &str, kind: ConditionKind) -> Result<()> {
    match facts.iter().find_map(|fact| offence(fact, kind)) {
        Some(offence) => Err(offence.rejection(text, kind)),
        None => Ok(()),
    }
}

/// Holds the expressions in `template` to the rules of a preCondition, but for blank tests.
pub(crate) fn check_template(facts: &[Fact], template: &str) -> Result<()> {
    let Some(offence) = offence_of_template(facts) else { return Ok(()) };
    // The text around the expression may be a password.
    let expression = embedded_expressions(template).find(|code| code.contains(offence.text));
    let mut error = offence.rejection(expression.unwrap_or(offence.text), ConditionKind::Pre);
    error.code = "PropertyExpressionRejected";
    error.message = format!("{REFUSAL} runs code. {}", error.message);
    Err(error.help("Use the function language, or turn RestrictPropertyExpressions off."))
}

/// Whether [`check_template`] would refuse it.
pub(crate) fn runs_code(facts: &[Fact]) -> bool {
    offence_of_template(facts).is_some()
}

fn offence_of_template(facts: &[Fact]) -> Option<Offence<'_>> {
    let mut judged = facts.iter().filter(|fact| !matches!(fact, Fact::BlankTest(_)));
    judged.find_map(|fact| offence(fact, ConditionKind::Pre))
}

pub(crate) fn unparsable_template(reason: &str) -> Diagnostic {
    let message = format!("{REFUSAL} does not parse as a single expandable string.");
    Diagnostic::error("InvalidExpression", message).category(Category::ParserError).help(reason)
}

struct Offence<'a> {
    kind: &'a str,
    text: &'a str,
}

fn offence(fact: &Fact, condition: ConditionKind) -> Option<Offence<'_>> {
    let (kind, text) = match fact {
        Fact::Read(_) | Fact::Operand(_) | Fact::Ingredient(_) | Fact::NodeKey(_) => return None,
        Fact::Write { path, .. } if variable::split(path).0 == Scope::Nearest => return None,
        Fact::Write { text, .. } => ("variable assignment", text),
        Fact::Command { function: Some(function), .. } if permits(condition, *function) => {
            return None;
        }
        Fact::Command { text, .. } => ("command invocation", text),
        Fact::BlankTest(text) => (Fact::METHOD_CALL, text),
        Fact::Effect { kind, text } => (&**kind, text),
    };
    Some(Offence { kind, text })
}

fn permits(condition: ConditionKind, function: Function) -> bool {
    condition == ConditionKind::Post || function.reads() != Reads::Progress
}

impl Offence<'_> {
    fn rejection(&self, expression: &str, condition: ConditionKind) -> Diagnostic {
        let permitted = Function::ALL.iter().filter(|function| permits(condition, **function));
        // The message is the script module's, which has no functions for files.
        let permitted = permitted.filter(|function| !Reads::EMBEDDED.contains(&function.reads()));
        let names: Vec<_> = permitted.map(|function| function.name()).collect();
        let message = format!(
            "[Dsc.PipelineRunner] A 'condition' must be a side-effect-free predicate. Rejected \
             condition [{expression}] because it contains a {} [{}]. Conditions may only call {}; \
             they may not invoke other commands, assign variables, or call methods.",
            self.kind,
            self.text,
            names.join(", ")
        );
        let mut error =
            Diagnostic::error("ConditionRejected", message).category(Category::SecurityError);
        error.help = self.advice(names);
        error
    }

    fn advice(&self, permitted: Vec<&str>) -> Option<String> {
        let name = self.text.split([' ', '(']).next()?;
        match self.kind {
            "variable assignment" => Some("To compare two values, write -eq.".into()),
            "file redirection" => Some("To compare two numbers, write -gt or -lt.".into()),
            "command invocation" if self.text.contains("==") || self.text.contains("!=") => {
                Some("Write a variable as $name, and compare with -eq or -ne.".into())
            }
            "command invocation" if Function::named(name).is_some() => {
                Some(format!("Only a postCondition can call {name}."))
            }
            "command invocation" if caseless::eq(name, "true") || caseless::eq(name, "false") => {
                Some(format!("Write ${name}."))
            }
            "command invocation" => suggest::did_you_mean(name, permitted),
            _ => None,
        }
    }
}
