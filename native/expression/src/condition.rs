//! preCondition and postCondition.

use std::rc::Rc;

use pipeline_model::{Category, Diagnostic, Failure, Host, Origin, Result, Value};

use crate::allow_list::{self, ConditionKind};
use crate::evaluator::Evaluator;
use crate::hand_over::{self};
use crate::parsed::{Form, Parsed};
use crate::scalars;
use crate::usage::Usage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    True,
    /// `value -eq $false` holds, which is narrower than not being true.
    False,
}

impl Evaluator {
    /// Rewrites, validates and evaluates a condition. `origin` is for its warnings.
    pub fn condition(
        &self,
        host: &dyn Host,
        text: &str,
        kind: ConditionKind,
        origin: Option<&Origin>,
    ) -> Result<Verdict> {
        let parsed = self.validated(host, text, kind)?;
        let value = self.evaluate_strictly(host, &parsed, origin, false)?;
        if value.is_null() {
            let message =
                format!("The condition {{{text}}} gave no value, so it is neither true nor false.");
            return Err(Diagnostic::error("EmptyCondition", message)
                .category(Category::InvalidResult)
                .help("Compare the value, or give it a default with coalesce."));
        }
        let is_false = match scalars::equal(&value, &Value::Bool(false)) {
            Some(is_false) => is_false,
            None => hand_over::equal(host, &value, &Value::Bool(false))?,
        };
        Ok(if is_false { Verdict::False } else { Verdict::True })
    }

    /// Validates a condition without running it.
    pub fn check_condition(
        &self,
        host: &dyn Host,
        text: &str,
        kind: ConditionKind,
    ) -> Result<Usage> {
        self.validated(host, text, kind)?.usage(host)
    }

    fn validated(&self, host: &dyn Host, text: &str, kind: ConditionKind) -> Result<Rc<Parsed>> {
        let parsed = self.cache.parsed(Form::Condition, text);
        let facts = parsed.facts(host).map_err(|mut error| {
            if error.is(Failure::Syntax) {
                error.code = "InvalidCondition";
                error.message = format!(
                    "[Dsc.PipelineRunner] Invalid 'condition' expression [{text}]: {error}"
                );
            }
            error
        })?;
        allow_list::check_condition(facts, text, kind)?;
        Ok(parsed)
    }
}
