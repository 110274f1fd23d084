//! A resource's preCondition or postCondition.

use std::fmt;

use pipeline_expression::ConditionKind;
use pipeline_model::{Map, Origin, Text, Value, boolean_word};

#[derive(Clone, Debug)]
pub struct Condition {
    /// The key that it was written under.
    pub key: &'static str,
    pub kind: ConditionKind,
    /// The PowerShell to evaluate.
    pub expression: Text,
    pub origin: Option<Origin>,
    /// Set for a YAML boolean.
    literal: Option<bool>,
}

impl Condition {
    pub(crate) fn read(resource: &Map, kind: ConditionKind) -> Option<Self> {
        let keys: &[_] = match kind {
            ConditionKind::Pre => &["preCondition", "condition"],
            ConditionKind::Post => &["postCondition"],
        };
        let (key, value) = keys.iter().find_map(|&key| Some((key, resource.present(key)?)))?;
        let expression = Self::code_of(value)?;
        let origin = resource.origin_of(key).cloned();
        Some(Self { key, kind, expression, origin, literal: value.as_bool() })
    }

    /// The PowerShell for what stands under a condition's key.
    pub fn code_of(written: &Value) -> Option<Text> {
        let flag = written.as_bool().or_else(|| boolean_word(written.as_str()?));
        flag.map(|flag| format!("${flag}").into()).or_else(|| written.scalar_text())
    }

    /// What the condition is called in messages, whichever key it was written under.
    pub fn name(&self) -> &'static str {
        match self.kind {
            ConditionKind::Pre => "preCondition",
            ConditionKind::Post => "postCondition",
        }
    }
}

/// As written.
impl fmt::Display for Condition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.literal {
            Some(flag) => flag.fmt(formatter),
            None => self.expression.fmt(formatter),
        }
    }
}
