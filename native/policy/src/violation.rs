//! The words for what a policy refuses, and for what would allow it.

use std::fmt::Write;

use pipeline_model::{Category, Diagnostic, Failure, Origin, Result};

use crate::capability::{Capability, Need};
use crate::policy::{Owner, Policy};

/// How many violations one message spells out.
const LISTED: usize = 50;

pub fn is_violation(problem: &Diagnostic) -> bool {
    problem.is(Failure::PolicyViolation) || problem.is(Failure::SettingViolation)
}

/// The one error for a command that these violations, if any, stop before it has done anything.
pub fn refusal(violations: Vec<Diagnostic>) -> Result<()> {
    let about_settings = violations.iter().all(|it| it.is(Failure::SettingViolation));
    let rule = if about_settings { "Assert-RunnerSettingsPolicy" } else { "Capability policy" };
    let count = violations.len();
    gather(format!("[{rule}] {count} violation(s); nothing was compiled or run:"), violations)
}

pub(crate) fn gather(mut message: String, violations: Vec<Diagnostic>) -> Result<()> {
    let Some(mut whole) = violations.first().cloned() else { return Ok(()) };
    for violation in violations.iter().take(LISTED) {
        _ = write!(message, "\n  - {}", violation.to_line());
    }
    if violations.len() > LISTED {
        _ = write!(message, "\n  - and {} more.", violations.len() - LISTED);
    }
    (whole.message, whole.help) = (message, None);
    Err(whole.gathering(violations))
}

pub(crate) fn violation(message: String, origin: Option<&Origin>) -> Diagnostic {
    Diagnostic::error("PolicyViolation", message)
        .failure(Failure::PolicyViolation)
        .category(Category::SecurityError)
        .at(origin)
}

impl Policy {
    /// `what` is a sentence without its end, such as `Resource [A/B/c] uses sudo`.
    pub(crate) fn denial(
        &self,
        what: &str,
        owner: Owner,
        need: Need<'_>,
        note: &str,
    ) -> Diagnostic {
        let layer = self.name_of(owner);
        let message = format!("{what}, which is not allowed for layer(s) {layer}{note}.");
        violation(message, None).help(self.remedy(owner, need))
    }

    /// The function language is no way out for a module.
    pub(crate) fn remedy_for_module(&self, owner: Owner) -> String {
        let remedy = self.remedy(owner, Need::Flag(Capability::DatumScriptBlocks));
        format!("Only a layer that may run code can own a module. {remedy}")
    }

    fn remedy(&self, owner: Owner, need: Need<'_>) -> String {
        let Some(layer) = self.layer(owner) else {
            return format!("Add the file to the Paths of a layer in {}.", self.path().display());
        };
        let (capability, change) = match need {
            Need::Flag(flag) => (flag, format!("set '{}: true'", flag.name())),
            Need::Named(list, name) => (list, format!("add '{name}' to '{}'", list.name())),
            Need::Every(list) => (list, format!("add '*' to '{}'", list.name())),
            Need::Some(list) => (list, format!("add it to '{}'", list.name())),
            Need::Code => (Capability::DatumScriptBlocks, "set 'DatumScriptBlocks: true'".into()),
        };
        let line = layer.grant(capability).origin.as_ref();
        let place = line.map_or_else(|| self.path().display().to_string(), Origin::to_string);
        let first = match need {
            Need::Code => "Use the function language, or to allow any PowerShell,",
            _ => "To allow it,",
        };
        format!("{first} {change} for the layer '{}' at {place}.", layer.name)
    }
}
