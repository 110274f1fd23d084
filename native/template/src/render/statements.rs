//! Running statements.

use super::{Frame, Object, Output, Renderer};
use crate::fault::{Fault, Outcome, fail};
use crate::outline::assigned_by;
use crate::syntax::{Expression, Statement, Step, Tag, Target};
use crate::value::Value;

/// What follows a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Onward,
    Break,
    Continue,
}

impl Renderer<'_> {
    pub(super) fn run(
        &self,
        body: &[Statement],
        frame: &Frame,
        output: &mut Output,
    ) -> Outcome<Flow> {
        for statement in body {
            match self.nested(|| self.statement(&statement.tag, frame, output)) {
                Ok(Flow::Onward) => {}
                Ok(flow) => return Ok(flow),
                Err(Fault::NotYetKnown) if self.may_skip => skip(statement, frame, output),
                Err(fault) => return Err(fault.at(frame.document.place(statement.line))),
            }
        }
        Ok(Flow::Onward)
    }

    /// What `body` writes.
    pub(super) fn capture(&self, body: &[Statement], frame: &Frame) -> Outcome<Value> {
        let mut output = Output::default();
        self.run(body, frame, &mut output)?;
        output.into_value()
    }

    fn statement(&self, tag: &Tag, frame: &Frame, output: &mut Output) -> Outcome<Flow> {
        match tag {
            Tag::If(branches, otherwise) => {
                return self.run(self.choose(branches, frame)?.unwrap_or(otherwise), frame, output);
            }
            Tag::With(assignments, body) => {
                return self.run(body, &self.with(assignments, frame)?, output);
            }
            Tag::Break => return Ok(Flow::Break),
            Tag::Continue => return Ok(Flow::Continue),
            Tag::Text(_) | Tag::Print(_) | Tag::Block(_) if output.is_closed => Ok(()),
            Tag::For(statement) => self.start_loop(statement, frame, output),
            Tag::Block(block) => self.place_block(block, frame, output),
            Tag::Load(load) => self.load(load, frame, output),
            _ => self.simple_statement(tag, frame).and_then(|written| {
                if output.is_closed && !written.is_none() {
                    return fail("it writes outside a block after 'extends'");
                }
                output.write(written, &self.budget)
            }),
        }
        .map(|()| Flow::Onward)
    }

    /// Returns what it writes.
    fn simple_statement(&self, tag: &Tag, frame: &Frame) -> Outcome<Value> {
        match tag {
            Tag::Text(text) => return Ok(Value::Text(text.clone())),
            Tag::Print(expression) => return self.evaluate(expression, frame),
            Tag::Call(call, caller) => return self.call_with_caller(call, caller, frame),
            Tag::Capture(None, filters, body) => return self.filtered(filters, body, frame),
            Tag::Capture(Some(target), filters, body) => {
                self.assign(target, self.filtered(filters, body, frame)?, frame)?;
            }
            Tag::Set(target, value) => self.assign(target, self.evaluate(value, frame)?, frame)?,
            Tag::Do(expression) => _ = self.evaluate(expression, frame)?.defined()?,
            Tag::Macro(definition) => {
                let value = Object::Macro(definition.clone(), self.knots.hold(frame));
                frame.scope.set(&definition.name, value.into());
            }
            _ => {}
        }
        Ok(Value::None)
    }

    fn choose<'t>(
        &self,
        branches: &'t [(Expression, Vec<Statement>)],
        frame: &Frame,
    ) -> Outcome<Option<&'t [Statement]>> {
        for (condition, body) in branches {
            if self.evaluate(condition, frame)?.is_true()? {
                return Ok(Some(body));
            }
        }
        Ok(None)
    }

    fn with(&self, assignments: &[(Target, Expression)], frame: &Frame) -> Outcome<Frame> {
        let inner = frame.inner();
        for (target, value) in assignments {
            self.assign(target, self.evaluate(value, frame)?, &inner)?;
        }
        Ok(inner)
    }

    fn filtered(&self, filters: &[Step], body: &[Statement], frame: &Frame) -> Outcome<Value> {
        let inner = frame.inner();
        let written = self.capture(body, &inner)?;
        filters.iter().try_fold(written, |value, step| self.step(value, step, step.end, &inner))
    }

    pub(super) fn assign(&self, target: &Target, value: Value, frame: &Frame) -> Outcome<()> {
        match target {
            Target::Name(name) => frame.scope.set(name, value),
            Target::Member(name, member) => match &frame.scope.get(name) {
                Some(Value::Object(object)) if let Object::Namespace(members) = &**object => {
                    members.insert(Value::Text(member.clone()), value)?;
                }
                _ => return fail(format!("'{name}' is not a namespace")),
            },
            Target::Several(targets) => {
                let items = value.items()?;
                self.budget.spend(items.len())?;
                if items.len() != targets.len() {
                    return fail(format!(
                        "{} names are given another number of values",
                        targets.len()
                    ));
                }
                targets
                    .iter()
                    .zip(items)
                    .try_for_each(|(target, it)| self.assign(target, it, frame))?;
            }
        }
        Ok(())
    }
}

/// Leaves unknown what `statement` would have written and assigned.
fn skip(statement: &Statement, frame: &Frame, output: &mut Output) {
    output.has_gap = true;
    for name in assigned_by(statement) {
        frame.scope.set(&name, Fault::NotYetKnown.into());
    }
}
