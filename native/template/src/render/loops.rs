//! `for`, and the `loop` that it defines.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use super::statements::Flow;
use super::{Frame, Object, Output, Renderer};
use crate::fault::{Outcome, fail};
use crate::library::Arguments;
use crate::syntax::For;
use crate::value::{Shape, Value};

pub(crate) struct Loop {
    statement: Rc<For>,
    depth: usize,
    index: Cell<usize>,
    /// `None` once it has ended.
    run: RefCell<Option<Rc<Run>>>,
}

struct Run {
    frame: Frame,
    /// The condition may read what the body has changed, so it is asked as late as can be.
    untested: RefCell<VecDeque<Value>>,
    accepted: RefCell<Vec<Value>>,
    last_asked_about: RefCell<Option<Value>>,
}

impl Loop {
    fn run(&self) -> Outcome<Rc<Run>> {
        self.run.borrow().clone().map_or_else(|| fail("'loop' is used after its end"), Ok)
    }

    pub(super) fn call(&self, method: &str, arguments: &mut Arguments<'_>) -> Outcome<Value> {
        let values = arguments.rest();
        match method {
            "cycle" if !values.is_empty() => Ok(values[self.index.get() % values.len()].clone()),
            "changed" => {
                let values = Shape::Tuple.of(values);
                arguments.budget.read_whole(&values)?;
                let last = self.run()?.last_asked_about.replace(Some(values.clone()));
                let is_same = |last: Value| {
                    arguments.budget.read_whole(&last).and_then(|()| last.equals(&values))
                };
                Ok((!last.map_or(Ok(false), is_same)?).into())
            }
            _ => fail(format!("'loop.{method}' cannot be called so")),
        }
    }
}

impl Renderer<'_> {
    pub(super) fn start_loop(
        &self,
        statement: &Rc<For>,
        frame: &Frame,
        output: &mut Output,
    ) -> Outcome<()> {
        self.repeat(statement, &self.evaluate(&statement.items, frame)?, 0, frame, output)
    }

    /// `loop(items)`
    pub(super) fn recurse(&self, outer: &Loop, items: &Value) -> Outcome<Value> {
        if !outer.statement.is_recursive {
            return fail("'loop' is called, but its 'for' is not marked 'recursive'");
        }
        let mut output = Output::default();
        self.repeat(&outer.statement, items, outer.depth + 1, &outer.run()?.frame, &mut output)?;
        output.into_value()
    }

    fn repeat(
        &self,
        statement: &Rc<For>,
        source: &Value,
        depth: usize,
        frame: &Frame,
        output: &mut Output,
    ) -> Outcome<()> {
        let items = source.items()?;
        let count = items.len();
        self.budget.spend(count)?;
        let (untested, accepted, last_asked_about) =
            (RefCell::new(items.into()), RefCell::default(), RefCell::default());
        let run =
            Some(Run { frame: frame.clone(), untested, accepted, last_asked_about }.into()).into();
        let object = Rc::new(Object::Loop(Loop {
            statement: statement.clone(),
            depth,
            index: 0.into(),
            run,
        }));
        let Object::Loop(state) = &*object else { unreachable!("it has just been made") };
        let rounds = self.rounds(state, &Value::Object(object.clone()), frame, output);
        state.run.take();
        if rounds? == 0 {
            self.run(&statement.otherwise, &frame.inner(), output)?;
        }
        if source.len()? != count {
            return fail("a loop changes the length of what it goes through");
        }
        Ok(())
    }

    /// Returns how many it began.
    fn rounds(
        &self,
        state: &Loop,
        as_value: &Value,
        frame: &Frame,
        output: &mut Output,
    ) -> Outcome<usize> {
        let (name, mut index) = ("loop".into(), 0);
        while let Some(item) = self.loop_item(state, index)? {
            state.index.set(index);
            index += 1;
            let inner = frame.inner();
            inner.scope.set(&name, as_value.clone());
            self.assign(&state.statement.target, item, &inner)?;
            if self.run(&state.statement.body, &inner, output)? == Flow::Break {
                break;
            }
        }
        Ok(index)
    }

    fn loop_item(&self, state: &Loop, index: usize) -> Outcome<Option<Value>> {
        let (run, For { target, condition, .. }) = (state.run()?, &*state.statement);
        while run.accepted.borrow().len() <= index {
            let Some(item) = run.untested.borrow_mut().pop_front() else { break };
            let passes = |condition| {
                let inner = run.frame.inner();
                self.assign(target, item.clone(), &inner)?;
                self.is_true(condition, &inner)
            };
            if condition.as_ref().map_or(Ok(true), passes)? {
                run.accepted.borrow_mut().push(item);
            }
        }
        Ok(run.accepted.borrow().get(index).cloned())
    }

    pub(super) fn loop_member(&self, state: &Loop, name: &str) -> Outcome<Option<Value>> {
        let index = state.index.get();
        let length = || {
            self.loop_item(state, usize::MAX).and_then(|_| Ok(state.run()?.accepted.borrow().len()))
        };
        Ok(Some(match name {
            "index0" => index.into(),
            "index" => (index + 1).into(),
            "first" => (index == 0).into(),
            "last" => self.loop_item(state, index + 1)?.is_none().into(),
            "length" => length()?.into(),
            "revindex" => (length()? - index).into(),
            "revindex0" => (length()? - index - 1).into(),
            "depth0" => state.depth.into(),
            "depth" => (state.depth + 1).into(),
            "previtem" if index > 0 => return self.loop_item(state, index - 1),
            "nextitem" => return self.loop_item(state, index + 1),
            _ => return Ok(None),
        }))
    }
}
