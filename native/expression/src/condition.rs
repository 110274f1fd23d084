//! preCondition and postCondition.

use std::rc::Rc;

use pipeline_model::host::Contents;
use pipeline_model::{Category, Diagnostic, Failure, Host, Origin, Result, Value};

use crate::allow_list::{self, ConditionKind};
use crate::evaluator::Evaluator;
use crate::hand_over;
use crate::lookups::spots;
use crate::native::{self, Absent};
use crate::operands::says_no;
use crate::parsed::{Form, Parsed};
use crate::scalars;
use crate::usage::Usage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    True,
    /// `value -eq $false` holds, or it is a text such as `no`. That is narrower than not being true.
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
        if let Some((tree, _)) = parsed.ours().filter(|_| text.contains(['.', '['])) {
            native::absent_keys_of_condition(host, tree)
                .iter()
                .try_for_each(Absent::refuse_slip)?;
        }
        if value.items().len() > 1 && value.items().iter().all(|item| item.as_bool().is_some()) {
            let message = format!("The condition {{{text}}} gave several answers.");
            return Err(Diagnostic::error("SeveralAnswers", message)
                .help("Join its lines with -and or -or."));
        }
        if value.is_null() {
            let message =
                format!("The condition {{{text}}} gave no value, so it is neither true nor false.");
            return Err(Diagnostic::error("EmptyCondition", message)
                .category(Category::InvalidResult)
                .help("Compare the value, or give it a default with coalesce."));
        }
        if value
            .as_object()
            .is_some_and(|it| matches!(host.open(it), Ok(Contents::ScriptBlock(..))))
        {
            let message = format!("The condition {{{text}}} is a script block, which is not run.");
            return Err(
                Diagnostic::error("InvalidCondition", message).help("Leave out its braces.")
            );
        }
        if value.as_str().is_some_and(|it| spots(it).any(|spot| spot.meaning.is_call())) {
            let message =
                format!("The condition {{{text}}} gave an expression, which is not evaluated.");
            return Err(Diagnostic::error("InvalidCondition", message)
                .help("Write that expression in the condition itself."));
        }
        let is_false = match scalars::equal(&value, &Value::Bool(false)) {
            _ if value.as_str().map(str::trim).is_some_and(says_no) => true,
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
