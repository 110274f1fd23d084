//! Evaluates a syntax tree exactly as PowerShell would, or not at all.
//!
//! PowerShell has two nulls: the value, and the one that stands for no output. Both are
//! [`Value::Null`] here, so evaluation is unsure wherever the two behave differently.

mod absent;
mod arithmetic;
mod binding;
mod comparison;
mod conversion;
mod members;

use std::cell::Cell;

pub use absent::Absent;
use pipeline_model::{Diagnostic, Host, Map, Value};

use crate::in_text;
use crate::read::{Read, Source};
use crate::scalars::scalar_text;
use crate::syntax::{BlankTest, Comparison, Expression, Operator};
use crate::undefined::{self, Undefined};
use crate::vocabulary::Function;

/// Why there is no value.
pub(crate) enum Stop {
    /// PowerShell must answer. Nothing has had an effect.
    Unsure,
    /// A function failed, as it would have when called from PowerShell.
    Failed(Diagnostic),
}

type Flow<T> = Result<T, Stop>;

/// No answer means that PowerShell must give it.
fn certain<T>(answer: Option<T>) -> Flow<T> {
    answer.ok_or(Stop::Unsure)
}

/// A failed look at an object is for PowerShell to report, or to ignore.
fn seen<T>(answer: pipeline_model::Result<T>) -> Flow<T> {
    certain(answer.ok())
}

pub(crate) fn evaluate(
    host: &dyn Host,
    tree: &Expression,
    locals: &Map,
    undefined: Undefined,
) -> Flow<Value> {
    let evaluation = Evaluation::new(host, locals, undefined);
    let outcome = evaluation.value(tree);
    if evaluation.stop_requested.get() && !matches!(outcome, Err(Stop::Unsure)) {
        Function::StopProcessing.call(host, &[]).map_err(Stop::Failed)?;
    }
    outcome
}

/// As far as that is certain. Nothing has an effect.
pub(crate) fn absent_keys(host: &dyn Host, tree: &Expression, locals: &Map) -> Vec<Absent> {
    let mut found = Vec::new();
    _ = Evaluation::new(host, locals, Undefined::IsNull).find_absent(tree, &mut found);
    found
}

/// Likewise, for a condition.
pub(crate) fn absent_keys_of_condition(host: &dyn Host, tree: &Expression) -> Vec<Absent> {
    let mut found = Vec::new();
    Evaluation::new(host, &Map::new(), Undefined::IsNull)
        .find_absent_in_condition(tree, &mut found);
    found
}

struct Evaluation<'a> {
    host: &'a dyn Host,
    locals: &'a Map,
    undefined: Undefined,
    /// The only side effect, held back until it is certain that PowerShell will not repeat it.
    stop_requested: Cell<bool>,
}

impl<'a> Evaluation<'a> {
    fn new(host: &'a dyn Host, locals: &'a Map, undefined: Undefined) -> Self {
        Self { host, locals, undefined, stop_requested: Cell::new(false) }
    }

    fn value(&self, expression: &Expression) -> Flow<Value> {
        Ok(match expression {
            Expression::Constant(value) => value.clone(),
            Expression::Variable(name) => {
                self.locals.get(name).cloned().or_else(|| self.host.variable(name)).into()
            }
            Expression::ScriptVariable(path) => self.host.variable(path).into(),
            Expression::Environment(name) => self.host.environment_variable(name).into(),
            Expression::Required(read, variable) => self.required(read, self.value(variable)?)?,
            Expression::Interpolation(parts) => self.interpolate(parts)?,
            Expression::List(items) => self.values(items)?.into(),
            Expression::Table(keys, values) => {
                keys.iter().cloned().zip(self.values(values)?).collect::<Map>().into()
            }
            Expression::Statements(_) | Expression::If(_) | Expression::Call { .. } => {
                Value::from_output(self.output(expression)?)
            }
            Expression::Array(statements) => {
                let output = self.output(statements)?;
                certain((output != [Value::Null]).then(|| output.into()))?
            }
            Expression::BlankTest(kind, argument) => {
                let text = certain(scalar_text(&self.value(argument)?))?;
                match kind {
                    BlankTest::NullOrEmpty => text.is_empty().into(),
                    BlankTest::NullOrWhiteSpace => text.trim().is_empty().into(),
                }
            }
            Expression::Not(operand) => (!self.holds(operand)?).into(),
            Expression::Operation(first, others) => self.operation(first, others)?,
            Expression::Access(target, steps) => steps
                .iter()
                .try_fold(self.value(target)?, |target, step| self.step(&target, step))?,
        })
    }

    fn values(&self, expressions: &[Expression]) -> Flow<Vec<Value>> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    fn holds(&self, condition: &Expression) -> Flow<bool> {
        self.is_true(&self.value(condition)?)
    }

    /// What `statement` writes to the pipeline.
    fn output(&self, statement: &Expression) -> Flow<Vec<Value>> {
        let value = match statement {
            Expression::Statements(statements) => return self.output_of_all(statements),
            Expression::If(clauses) => {
                for (condition, block) in clauses {
                    if self.holds(condition)? {
                        return self.output(block);
                    }
                }
                return Ok(Vec::new());
            }
            Expression::Call { function, arguments, case_sensitive, required } => {
                let bound = binding::bind(*function, self.values(arguments)?, *case_sensitive);
                self.call(*function, &certain(bound)?, required.as_deref())?
            }
            expression => self.value(expression)?,
        };
        Ok(self.items(&value)?.unwrap_or_else(|| vec![value]))
    }

    fn output_of_all(&self, statements: &[Expression]) -> Flow<Vec<Value>> {
        if let [only] = statements {
            return self.output(only);
        }
        let mut output = Vec::new();
        for statement in statements {
            output.append(&mut self.output(statement)?);
        }
        certain((!output.contains(&Value::Null)).then_some(output))
    }

    fn call(&self, function: Function, bound: &[Value], required: Option<&Read>) -> Flow<Value> {
        let call = || function.call(self.host, bound).map_err(Stop::Failed);
        match (function, required.filter(|_| self.undefined != Undefined::IsNull), bound) {
            (Function::StopProcessing, ..) => {
                self.stop_requested.set(true);
                Ok(true.into())
            }
            (Function::Variables, Some(_), [Value::String(name)]) => {
                undefined::required_variable(self.host, name).map_err(Stop::Failed)
            }
            (_, Some(read), _) => self.required(read, call()?),
            _ => call(),
        }
    }

    /// `value`, unless it stands for a name that is not defined.
    fn required(&self, read: &Read, value: Value) -> Flow<Value> {
        let is_own_value = read
            .name
            .as_ref()
            .is_some_and(|name| matches!(name.source, Source::Session | Source::Environment));
        if let Undefined::Fails { is_secret } = self.undefined
            && (value.is_null()
                || !is_own_value
                || (read.in_text
                    && matches!(value, Value::Map(_) | Value::List(_) | Value::Object(_))))
        {
            read.require(self.host, is_secret).map_err(Stop::Failed)?;
        }
        Ok(value)
    }

    fn interpolate(&self, parts: &[Expression]) -> Flow<Value> {
        if let [only] = parts {
            return self.text(&self.value(only)?).map(Value::String);
        }
        // PowerShell makes text of the parts only when it has them all.
        let (mut joined, mut follows_list) = (String::new(), false);
        for value in self.values(parts)? {
            let text = self.text(&value)?;
            // The guards of the hand-over refuse an index there.
            certain((!follows_list || !text.starts_with('[')).then_some(()))?;
            follows_list = matches!(value, Value::List(_) | Value::Object(_));
            joined.push_str(&text);
        }
        Ok(joined.into())
    }

    fn operation(&self, first: &Expression, others: &[(Operator, Expression)]) -> Flow<Value> {
        let apply = |left, (operator, right): &_| self.operate(&left, *operator, right);
        let is_in =
            |(operator, _): &_| matches!(operator, Operator::Compare { test: Comparison::In, .. });
        match self.value(first).and_then(|first| others.iter().try_fold(first, apply)) {
            // PowerShell evaluates the right side of -in first, so its error may be another.
            Err(Stop::Failed(_)) if others.iter().any(is_in) => Err(Stop::Unsure),
            outcome => outcome,
        }
    }

    fn operate(&self, left: &Value, operator: Operator, right: &Expression) -> Flow<Value> {
        Ok(match operator {
            Operator::And => (self.is_true(left)? && self.holds(right)?).into(),
            Operator::Or => (self.is_true(left)? || self.holds(right)?).into(),
            Operator::Xor => (self.is_true(left)? != self.holds(right)?).into(),
            Operator::Compare { test, negated, case_sensitive } => {
                (self.compare(left, test, &self.value(right)?, case_sensitive)? != negated).into()
            }
            Operator::Join => {
                let separator = self.value(right)?;
                let items = certain(self.items(&seen(in_text::guard(self.host, left))?)?)?;
                certain(conversion::join(&items, certain(separator.as_str())?))?.into()
            }
            _ => certain(arithmetic::apply(left, operator, &self.value(right)?))?,
        })
    }
}
