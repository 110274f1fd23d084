//! Evaluating expressions.

use super::{Frame, Object, Renderer, without_context};
use crate::fault::{Fault, Outcome};
use crate::library;
use crate::syntax::{Action, Expression, Form, Step};
use crate::value::{Arithmetic, Comparison, Map, Shape, Value};

impl Renderer<'_> {
    pub(super) fn evaluate(&self, expression: &Expression, frame: &Frame) -> Outcome<Value> {
        let value = self.nested(|| match &expression.form {
            Form::Constant(value) => Ok(value.clone()),
            Form::Name(name) => self.name(name, expression.line, frame),
            Form::List(items) => self.list(Shape::List, items, frame),
            Form::Tuple(items) => self.list(Shape::Tuple, items, frame),
            Form::Map(entries) => self.map(entries, frame),
            Form::Not(operand) => self.is_true(operand, frame).map(|it| (!it).into()),
            Form::Signed { is_negative, operand } => self.signed(*is_negative, operand, frame),
            Form::Logic { stops_at, operands } => self.logic(*stops_at, operands, frame),
            Form::Compare(first, others) => self.compare(first, others, frame),
            Form::Calculate(first, others) => self.calculate(first, others, frame),
            Form::Choice { condition, then, otherwise } => {
                let chosen =
                    if self.is_true(condition, frame)? { Some(then) } else { otherwise.as_ref() };
                chosen.map_or(Ok(Value::Omitted), |it| self.evaluate(it, frame))
            }
            Form::Chain(subject, steps) => self.chain(subject, steps, expression.span.start, frame),
        });
        value.map_err(|fault| fault.at(frame.document.place(expression.line)))
    }

    pub(super) fn is_true(&self, condition: &Expression, frame: &Frame) -> Outcome<bool> {
        self.evaluate(condition, frame)?.is_true()
    }

    fn name(&self, name: &str, line: usize, frame: &Frame) -> Outcome<Value> {
        match frame.scope.get(name) {
            Some(Value::Undefined(fault)) if matches!(*fault, Fault::NotYetKnown) => {
                Err(Fault::NotYetKnown)
            }
            Some(value) => Ok(value),
            None if frame.scope.lacks_context => Err(without_context(name)),
            None => Ok(self
                .outside(name)?
                .unwrap_or_else(|| Fault::undefined(name).at(frame.document.place(line)).into())),
        }
    }

    fn list(&self, shape: Shape, items: &[Expression], frame: &Frame) -> Outcome<Value> {
        let items = items.iter().map(|item| self.evaluate(item, frame)).collect::<Outcome<_>>()?;
        self.budget.admit(shape.of(items).into_literal())
    }

    fn map(&self, entries: &[(Expression, Expression)], frame: &Frame) -> Outcome<Value> {
        let map = Map::default();
        for (key, value) in entries {
            map.insert(self.evaluate(key, frame)?, self.evaluate(value, frame)?)?;
        }
        self.budget.admit(Value::from(map).into_literal())
    }

    fn signed(&self, is_negative: bool, operand: &Expression, frame: &Frame) -> Outcome<Value> {
        let number = self.evaluate(operand, frame)?.number()?;
        Ok(if is_negative { number.negated()? } else { number }.into())
    }

    fn logic(&self, stops_at: bool, operands: &[Expression], frame: &Frame) -> Outcome<Value> {
        let mut value = Value::Bool(!stops_at);
        for operand in operands {
            if value.is_true()? == stops_at {
                break;
            }
            value = self.evaluate(operand, frame)?;
        }
        Ok(value)
    }

    fn compare(
        &self,
        first: &Expression,
        others: &[(Comparison, Expression)],
        frame: &Frame,
    ) -> Outcome<Value> {
        // Beside a version, `22.10` is not `22.1`.
        let operand =
            |(expression, value): &(&Expression, Value), other: &Value| match expression.form {
                Form::Constant(Value::Real(_)) if other.is_version() => {
                    frame.document.text[expression.span.clone()].into()
                }
                _ => value.clone(),
            };
        let mut left = (first, self.evaluate(first, frame)?);
        for (comparison, next) in others {
            let right = (next, self.evaluate(next, frame)?);
            if !comparison.holds(
                &operand(&left, &right.1),
                &operand(&right, &left.1),
                &self.budget,
            )? {
                return Ok(false.into());
            }
            left = right;
        }
        Ok(true.into())
    }

    fn calculate(
        &self,
        first: &Expression,
        others: &[(Arithmetic, Expression)],
        frame: &Frame,
    ) -> Outcome<Value> {
        others.iter().try_fold(self.evaluate(first, frame)?, |left, (operator, right)| {
            operator.apply(&left, &self.evaluate(right, frame)?, &self.budget)
        })
    }

    /// `start` is where the chain begins in the file.
    pub(super) fn chain(
        &self,
        subject: &Expression,
        steps: &[Step],
        start: usize,
        frame: &Frame,
    ) -> Outcome<Value> {
        let provided = steps.first().map(|step| self.call_provided(subject, &step.action, frame));
        let (first, steps) = match provided.transpose()?.flatten() {
            Some(result) => (result, &steps[1..]),
            None => (self.evaluate(subject, frame)?, steps),
        };
        steps.iter().try_fold(first, |value, step| self.step(value, step, start, frame))
    }

    pub(super) fn step(
        &self,
        subject: Value,
        step: &Step,
        start: usize,
        frame: &Frame,
    ) -> Outcome<Value> {
        let place = || frame.document.place(step.line);
        self.budget.spend(1)?;
        let found = self.act(subject, step, frame).map_err(|fault| fault.at(place()))?;
        Ok(found.unwrap_or_else(|| {
            Fault::undefined(&frame.document.text[start..step.end]).at(place()).into()
        }))
    }

    /// `None` for a member or an item that does not exist.
    fn act(&self, subject: Value, step: &Step, frame: &Frame) -> Outcome<Option<Value>> {
        let arguments = |written| self.arguments(written, step.line, frame);
        match &step.action {
            Action::Filter(name, written) => {
                library::filter(name)?.apply(subject, arguments(written)?)
            }
            Action::Test { name, arguments: written, is_negated } => {
                let passes = library::test(name)?.apply(&subject, arguments(written)?)?;
                Ok((passes != *is_negated).into())
            }
            _ if subject.is_undefined() => Ok(subject),
            Action::Member(name) => return self.item(&subject, &Value::Text(name.clone())),
            Action::Index(index) => return self.item(&subject, &self.evaluate(index, frame)?),
            Action::Slice(bounds) => self.slice(&subject, bounds, frame),
            Action::Call(written) => self.call(&subject, arguments(written)?),
            Action::Method(name, written) => self.call_method(&subject, name, arguments(written)?),
        }
        .map(Some)
    }

    fn item(&self, subject: &Value, key: &Value) -> Outcome<Option<Value>> {
        match subject {
            Value::Object(object) if let Object::Loop(state) = &**object => {
                self.loop_member(state, key.text()?)
            }
            _ => self.pay_for_texts([subject, key]).and_then(|()| subject.item(key)),
        }
    }

    fn slice(
        &self,
        subject: &Value,
        written: &[Option<Expression>; 3],
        frame: &Frame,
    ) -> Outcome<Value> {
        let mut bounds = [None; 3];
        for (bound, expression) in bounds.iter_mut().zip(written) {
            let value = expression.as_ref().map(|it| self.evaluate(it, frame)).transpose()?;
            *bound = value.filter(|it| !it.is_none()).map(|it| it.whole()).transpose()?;
        }
        self.pay_for_texts([subject])?;
        self.budget.admit(subject.slice(bounds)?)
    }

    fn pay_for_texts<const N: usize>(&self, values: [&Value; N]) -> Outcome<()> {
        values
            .iter()
            .filter_map(|it| it.as_text())
            .try_for_each(|it| self.budget.spend_on_text(it.len()))
    }
}
