//! Calling macros, methods and the functions that every template has.

use std::cell::Cell;
use std::rc::Rc;

use super::{Frame, Object, Renderer};
use crate::budget::check_items;
use crate::fault::{Fault, Outcome, fail};
use crate::library::{self, Arguments};
use crate::syntax::{Action, Argument, Expression, Form, Macro, Passing};
use crate::value::{Map, Shape, Value, too_large};

/// They exist only where they are called, so a variable may have one of these names.
pub(crate) const FUNCTIONS: [&str; 5] = ["range", "dict", "namespace", "joiner", "cycler"];

impl Renderer<'_> {
    pub(super) fn arguments(
        &self,
        written: &[Argument],
        line: usize,
        frame: &Frame,
    ) -> Outcome<Arguments<'_>> {
        let mut arguments =
            Arguments::new(&self.budget, frame.document.place(line), frame.document.text.clone());
        for Argument { passing, value } in written {
            let value = self.evaluate(value, frame)?.passed(&self.budget)?;
            match passing {
                Passing::ByPosition => arguments.push(value),
                Passing::ByName(name) => arguments.name(name.clone(), value)?,
                Passing::Items => {
                    arguments.items_of(&value)?.into_iter().for_each(|it| arguments.push(it));
                }
                Passing::Entries => {
                    for (name, value) in value.map()?.pairs() {
                        arguments.name(name.text()?.into(), value)?;
                    }
                }
            }
        }
        Ok(arguments)
    }

    /// The result, if this is a call of one of [`FUNCTIONS`] or of a block of `self`.
    pub(super) fn call_provided(
        &self,
        subject: &Expression,
        action: &Action,
        frame: &Frame,
    ) -> Outcome<Option<Value>> {
        let free = subject.as_name().filter(|name| frame.scope.get(name).is_none());
        match (free.map(|name| &**name), action) {
            (Some(name), Action::Call(written)) => {
                let mut arguments = self.arguments(written, subject.line, frame)?;
                arguments.values().try_for_each(|it| it.defined().map(drop))?;
                let result = self.function(name, &mut arguments)?;
                arguments.finish().map_err(|fault| fault.within(name))?;
                self.budget.admit(result).map(Some)
            }
            (Some("self"), Action::Method(name, _))
                if frame.page.blocks.borrow().contains_key(name) =>
            {
                self.block_text(name, 0, &Frame { scope: frame.page.top.clone(), ..frame.clone() })
                    .map(Some)
            }
            _ => Ok(None),
        }
    }

    fn function(&self, name: &str, arguments: &mut Arguments<'_>) -> Outcome<Value> {
        match name {
            "range" => range(&arguments.rest()),
            "dict" => library::map_of(arguments).map(Value::from),
            "namespace" => {
                let members = Rc::new(library::map_of(arguments)?);
                self.knots.add(&Value::Map(members.clone()));
                Ok(Object::Namespace(members).into())
            }
            "joiner" => {
                let separator = arguments.text_or("sep", ", ")?.into();
                Ok(Object::Joiner { separator, was_called: false.into() }.into())
            }
            "cycler" => {
                let items = Shape::List.of(arguments.rest());
                self.knots.add(&items);
                Ok(Object::Cycler { items, next: Cell::default() }.into())
            }
            _ => Err(library::unknown("function", name, FUNCTIONS)),
        }
    }

    pub(super) fn call(&self, callee: &Value, mut arguments: Arguments<'_>) -> Outcome<Value> {
        let Value::Object(object) = callee else { return Err(callee.is_not("a macro")) };
        let result = match &**object {
            Object::Macro(definition, home) => return self.call_macro(definition, home, arguments),
            Object::Block { name, level, frame } => self.block_text(name, *level, frame),
            Object::Loop(state) => self.recurse(state, &arguments.required("iterable")?),
            Object::Joiner { separator, was_called } => {
                Ok(if was_called.replace(true) { separator.clone() } else { "".into() })
            }
            _ => Err(callee.is_not("a macro")),
        };
        arguments.finish().and(result)
    }

    pub(super) fn call_method(
        &self,
        subject: &Value,
        name: &str,
        mut arguments: Arguments<'_>,
    ) -> Outcome<Value> {
        let object = if let Value::Object(object) = subject { Some(&**object) } else { None };
        let result = match (object, name) {
            (Some(Object::Loop(state)), _) => state.call(name, &mut arguments)?,
            (Some(Object::Cycler { items, next }), "next") => {
                let Some(item) = items.item(&next.get().into())? else {
                    return fail("a cycler has no items");
                };
                next.set((next.get() + 1) % items.len()?);
                item
            }
            _ => return self.call_member(subject, name, arguments),
        };
        arguments.finish().map(|()| result)
    }

    /// A method comes before a key of its name.
    fn call_member(&self, subject: &Value, name: &str, arguments: Arguments<'_>) -> Outcome<Value> {
        if let Some(method) = library::method(subject, name) {
            if library::is_changing_method(name) {
                // Ansible makes text of it only at the end, so the change would show above.
                if subject.is_written() {
                    return fail(format!("'{name}' changes a list or map that has been written"));
                }
                self.knots.add(subject);
            }
            return method.apply(subject, arguments);
        }
        match subject.item(&name.into())? {
            Some(member) => self.call(&member, arguments),
            None => fail(format!("{} has no method '{name}'", subject.kind())),
        }
    }

    pub(super) fn call_with_caller(
        &self,
        call: &Expression,
        caller: &Rc<Macro>,
        frame: &Frame,
    ) -> Outcome<Value> {
        let Form::Chain(subject, steps) = &call.form else { return self.evaluate(call, frame) };
        let (last, earlier) = steps.split_last().expect("a chain has a step");
        let target = self.chain(subject, earlier, call.span.start, frame)?;
        let with_caller = |written| {
            let mut arguments = self.arguments(written, last.line, frame)?;
            let caller = Object::Macro(caller.clone(), self.knots.hold(frame));
            arguments.name("caller".into(), caller.into()).map(|()| arguments)
        };
        match &last.action {
            Action::Call(written) => self.call(&target, with_caller(written)?),
            Action::Method(name, written) => {
                self.call_method(target.defined()?, name, with_caller(written)?)
            }
            _ => self.evaluate(call, frame),
        }
    }

    fn call_macro(
        &self,
        definition: &Macro,
        home: &Frame,
        arguments: Arguments<'_>,
    ) -> Outcome<Value> {
        let frame = home.inner();
        self.bind(definition, &frame, arguments).map_err(|fault| fault.within(&definition.name))?;
        self.capture(&definition.body, &frame)
    }

    fn bind(&self, definition: &Macro, frame: &Frame, mut arguments: Arguments<'_>) -> Outcome<()> {
        let place = arguments.place.clone();
        let lacking = |name: &str| {
            Fault::new(format!("'{}' is given no '{name}'", definition.name))
                .at(place.clone())
                .into()
        };
        let mut defaults = Vec::new();
        for (name, default) in &definition.parameters {
            let given = arguments.take(name);
            defaults.extend(default.as_ref().filter(|_| given.is_none()).map(|it| (name, it)));
            frame.scope.set(name, given.unwrap_or_else(|| lacking(name)));
        }
        if definition.extras.contains(&"caller") {
            let caller = arguments.named("caller").unwrap_or_else(|| lacking("caller"));
            frame.scope.set(&"caller".into(), caller);
        }
        if definition.extras.contains(&"varargs") {
            frame
                .scope
                .set(&"varargs".into(), self.budget.admit(Shape::Tuple.of(arguments.rest()))?);
        }
        if definition.extras.contains(&"kwargs") {
            frame.scope.set(
                &"kwargs".into(),
                self.budget.admit(Map::of(arguments.rest_by_name())?.into())?,
            );
        }
        for (name, default) in defaults {
            frame.scope.set(name, self.evaluate(default, frame)?);
        }
        arguments.finish()
    }
}

fn range(bounds: &[Value]) -> Outcome<Value> {
    let (start, end, step) = match bounds.iter().map(Value::whole).collect::<Outcome<Vec<_>>>()?[..]
    {
        [end] => (0, end, 1),
        [start, end] => (start, end, 1),
        [start, end, step] if step != 0 => (start, end, step),
        _ => return fail("'range' takes an end, or a start, an end and a step that is not zero"),
    };
    let distance = if (end > start) == (step > 0) { end.abs_diff(start) } else { 0 };
    let count = usize::try_from(distance.div_ceil(step.unsigned_abs())).map_err(|_| too_large())?;
    check_items(count)?;
    let numbers = std::iter::successors(Some(start), |it| it.checked_add(step));
    Ok(Shape::Range.of(numbers.take(count).map(Value::Whole).collect()))
}
