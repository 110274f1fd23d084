//! What one template's source reads and names, found without rendering it.

use crate::fault::Fault;
use crate::library;
use crate::syntax::{
    Action, Argument, Expression, Form, Load, Macro, Name, Passing, Purpose, Statement, Step, Tag,
    Target,
};

/// What becomes of a render when a name is not defined. Ordered from the mildest to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// The template asks whether there is one, or may define it itself.
    Optional,
    /// It fails if it comes that way.
    InBranch,
    Always,
}

/// A name that the template has not given a value at that place.
pub(crate) struct Read<'a> {
    pub name: &'a Name,
    /// The key that is read of it. Without one, any may be.
    pub key: Option<&'a str>,
    pub line: usize,
    pub need: Need,
}

pub(crate) struct Inclusion<'a> {
    pub load: &'a Load,
    pub need: Need,
}

#[derive(Default)]
pub(crate) struct Outline<'a> {
    pub reads: Vec<Read<'a>>,
    /// The names that it calls without having given them a value there, with their lines.
    pub calls: Vec<(&'a Name, usize)>,
    /// The methods that no data has, with their lines.
    pub other_methods: Vec<(&'a Name, usize)>,
    /// Filters and tests that do not exist, with their lines.
    pub faults: Vec<(Fault, usize)>,
    pub inclusions: Vec<Inclusion<'a>>,
    /// Every name that it gives a value, anywhere.
    pub assigned: Vec<&'a str>,
    /// Whether a statement can bear on later ones other than by assigning a name.
    pub has_effects: bool,
    /// Those that are sure to have a value at the place that is being read.
    in_scope: Vec<&'a str>,
}

/// The names that `statement` may give a value.
pub(crate) fn assigned_by(statement: &Statement) -> Vec<Name> {
    Outline::of(std::slice::from_ref(statement), Need::Always)
        .assigned
        .into_iter()
        .map(Name::from)
        .collect()
}

impl<'a> Outline<'a> {
    /// `need` is that of the template itself.
    pub(crate) fn of(body: &'a [Statement], need: Need) -> Self {
        let mut outline = Self::default();
        outline.scope(&[], body, need);
        outline
    }

    /// Reads `body`, whose assignments cannot be counted on after it.
    fn scope(&mut self, given: &[&'a str], body: &'a [Statement], mut need: Need) {
        let outer = self.in_scope.len();
        for name in given {
            self.bind(name);
        }
        for Statement { tag, .. } in body {
            self.statement(tag, need);
            // What follows is not written.
            if let Tag::Load(Load { purpose: Purpose::Extends, .. }) = tag {
                need = need.min(Need::InBranch);
            }
        }
        self.in_scope.truncate(outer);
    }

    fn statement(&mut self, tag: &'a Tag, need: Need) {
        let (perhaps, outer) = (need.min(Need::InBranch), self.in_scope.len());
        match tag {
            Tag::Text(_) => {}
            Tag::Break | Tag::Continue => self.has_effects = true,
            Tag::Print(expression) | Tag::Do(expression) => self.expression(expression, need),
            Tag::If(branches, otherwise) => {
                for (index, (condition, body)) in branches.iter().enumerate() {
                    self.expression(condition, if index == 0 { need } else { perhaps });
                    self.scope(&[], body, perhaps);
                }
                self.scope(&[], otherwise, perhaps);
            }
            Tag::For(it) => {
                self.expression(&it.items, need);
                self.assign(&it.target);
                self.expressions(&it.condition, perhaps);
                self.scope(&["loop"], &it.body, perhaps);
                self.in_scope.truncate(outer);
                self.scope(&[], &it.otherwise, perhaps);
            }
            // An undefined value that is only handed on fails where it is used, if anywhere.
            Tag::Set(target, value) => {
                self.expression(value, perhaps);
                self.assign(target);
            }
            Tag::With(assignments, body) => {
                self.expressions(assignments.iter().map(|(_, value)| value), perhaps);
                for (target, _) in assignments {
                    self.assign(target);
                }
                self.scope(&[], body, need);
                self.in_scope.truncate(outer);
            }
            Tag::Capture(target, filters, body) => {
                self.scope(&[], body, need);
                self.steps(filters, perhaps);
                if let Some(target) = target {
                    self.assign(target);
                }
            }
            Tag::Macro(definition) => {
                self.bind(&definition.name);
                self.definition(definition, perhaps);
            }
            Tag::Call(call, caller) => {
                self.expression(call, need);
                self.definition(caller, perhaps);
            }
            // Another template may replace it, and it does not see the loop around it.
            Tag::Block(block) => {
                let hidden = if block.is_scoped {
                    self.in_scope.clone()
                } else {
                    std::mem::take(&mut self.in_scope)
                };
                self.scope(&["super"], &block.body, perhaps);
                self.in_scope = hidden;
            }
            Tag::Load(load) => self.load(load, need),
        }
    }

    fn load(&mut self, load: &'a Load, need: Need) {
        self.expression(&load.paths, need);
        self.inclusions.push(Inclusion { load, need });
        match &load.purpose {
            Purpose::Include { .. } => {}
            Purpose::Extends => self.has_effects |= need != Need::Always,
            Purpose::ImportAs(name) => self.bind(name),
            Purpose::ImportFrom(names) => names.iter().for_each(|(_, alias)| self.bind(alias)),
        }
    }

    fn definition(&mut self, definition: &'a Macro, need: Need) {
        let outer = self.in_scope.len();
        definition.parameters.iter().for_each(|(name, _)| self.bind(name));
        self.expressions(
            definition.parameters.iter().filter_map(|(_, default)| default.as_ref()),
            need,
        );
        self.scope(&definition.extras, &definition.body, need);
        self.in_scope.truncate(outer);
    }

    fn assign(&mut self, target: &'a Target) {
        match target {
            Target::Name(name) => self.bind(name),
            Target::Member(..) => self.has_effects = true,
            Target::Several(targets) => targets.iter().for_each(|target| self.assign(target)),
        }
    }

    fn bind(&mut self, name: &'a str) {
        self.in_scope.push(name);
        self.assigned.push(name);
    }

    fn expression(&mut self, expression: &'a Expression, need: Need) {
        let perhaps = need.min(Need::InBranch);
        match &expression.form {
            Form::Constant(_) => {}
            Form::Name(_) => self.read(expression, None, need),
            Form::List(items) | Form::Tuple(items) => self.expressions(items, perhaps),
            Form::Map(entries) => {
                self.expressions(entries.iter().flat_map(|(key, it)| [key, it]), perhaps);
            }
            Form::Not(operand) | Form::Signed { operand, .. } => self.expression(operand, need),
            Form::Logic { operands, .. } => {
                self.expressions(operands.first(), need);
                self.expressions(operands.iter().skip(1), perhaps);
            }
            Form::Compare(first, others) => {
                let mut operands = std::iter::once(&**first).chain(others.iter().map(|(_, it)| it));
                self.expressions(operands.by_ref().take(2), need);
                self.expressions(operands, perhaps);
            }
            Form::Calculate(first, others) => {
                self.expressions(
                    std::iter::once(&**first).chain(others.iter().map(|(_, it)| it)),
                    need,
                );
            }
            Form::Choice { condition, then, otherwise } => {
                self.expression(condition, need);
                self.expressions([&**then].into_iter().chain(otherwise.as_deref()), perhaps);
            }
            Form::Chain(subject, steps) => self.chain(subject, steps, need),
        }
    }

    fn expressions(&mut self, all: impl IntoIterator<Item = &'a Expression>, need: Need) {
        all.into_iter().for_each(|expression| self.expression(expression, need));
    }

    fn chain(&mut self, subject: &'a Expression, steps: &'a [Step], need: Need) {
        let need_of_subject =
            if steps.iter().any(provides_for_undefined) { Need::Optional } else { need };
        match (subject.as_name(), steps.first().map(|it| &it.action)) {
            (Some(name), Some(Action::Call(_))) => {
                self.has_effects |= matches!(&**name, "joiner" | "cycler");
                self.calls
                    .extend((!self.in_scope.contains(&&**name)).then_some((name, subject.line)));
            }
            (Some(name), Some(Action::Method(..))) if &**name == "self" => {
                self.read(subject, None, Need::Optional);
            }
            (Some(_), Some(Action::Member(key))) => self.read(subject, Some(key), need_of_subject),
            (Some(_), Some(Action::Index(key))) => {
                self.read(subject, key.as_constant_text(), need_of_subject);
            }
            _ => self.expression(subject, need_of_subject),
        }
        self.steps(steps, need.min(Need::InBranch));
    }

    fn steps(&mut self, steps: &'a [Step], need: Need) {
        for step in steps {
            self.step(step, need);
        }
    }

    fn read(&mut self, expression: &'a Expression, key: Option<&'a str>, need: Need) {
        let name = expression.as_name().filter(|name| !self.in_scope.contains(&&***name));
        self.reads.extend(name.map(|name| Read { name, key, line: expression.line, need }));
    }

    fn step(&mut self, Step { action, line, .. }: &'a Step, need: Need) {
        let (arguments, fault) = match action {
            Action::Member(_) => return,
            Action::Index(index) => return self.expression(index, need),
            Action::Slice(bounds) => return self.expressions(bounds.iter().flatten(), need),
            Action::Call(arguments) => (arguments, None),
            Action::Method(name, arguments) => {
                self.has_effects |= library::is_changing_method(name) || &**name == "changed";
                self.other_methods.extend((!library::is_method(name)).then_some((name, *line)));
                (arguments, None)
            }
            Action::Filter(name, arguments) => {
                (arguments, library::filter(name).err().or_else(|| misnamed(name, arguments)))
            }
            Action::Test { name, arguments, .. } => (arguments, library::test(name).err()),
        };
        self.faults.extend(fault.map(|fault| (fault, *line)));
        self.expressions(arguments.iter().map(|it| &it.value), need);
    }
}

/// Whether it is `default`, or asks whether there is a value.
fn provides_for_undefined(step: &Step) -> bool {
    match &step.action {
        Action::Filter(name, _) => matches!(name.rsplit('.').next(), Some("default" | "d")),
        Action::Test { name, .. } => library::test(name).is_ok_and(|it| it.takes_undefined()),
        _ => false,
    }
}

/// For a filter that is given the name of a filter or test that does not exist.
fn misnamed(filter: &str, arguments: &[Argument]) -> Option<Fault> {
    let name = |index: usize| {
        let argument = arguments.get(index).filter(|it| matches!(it.passing, Passing::ByPosition));
        argument?.value.as_constant_text()
    };
    match filter {
        "map" => library::filter(name(0)?).err(),
        "select" | "reject" => library::test(name(0)?).err(),
        "selectattr" | "rejectattr" => library::test(name(1)?).err(),
        _ => None,
    }
}
