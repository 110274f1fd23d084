//! preCondition and postCondition.

use std::rc::Rc;

use pipeline_model::{Host, Map, Result, Value};

use crate::hand_over::SYNTAX_ERROR;
use crate::parsed::{Form, Parsed};
use crate::{Evaluator, Usage, allow_list, hand_over, native};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConditionKind {
    Pre,
    Post,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    True,
    /// `value -eq $false` holds, which is narrower than not being true.
    False,
    /// Null, or no output.
    Nothing,
}

impl Evaluator {
    /// Rewrites, validates and evaluates a condition.
    pub fn condition(&self, host: &dyn Host, text: &str, kind: ConditionKind) -> Result<Verdict> {
        let value = self.validated(host, text, kind)?.evaluate(host, &Map::new())?;
        if value.is_null() {
            return Ok(Verdict::Nothing);
        }
        let is_false = match native::equal(&value, &Value::Bool(false)) {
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
        self.validated(host, text, kind)?.facts(host).map(Usage::of)
    }

    fn validated(&self, host: &dyn Host, text: &str, kind: ConditionKind) -> Result<Rc<Parsed>> {
        let parsed = self.cache.parsed(Form::Condition, text);
        let facts = parsed.facts(host).map_err(|mut error| {
            if error.code == SYNTAX_ERROR {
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
