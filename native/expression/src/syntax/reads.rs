//! Finds the names that a tree reads, and marks those that must be defined.
//! `Private/Read-Syntax.ps1` gives the same positions for PowerShell's tree.

use pipeline_model::{Text, Value};

use super::tree::{Comparison, Expression, Operator, Step};
use crate::fact::Fact;
use crate::read::{Context, Name, Position, Read, Role, Source};
use crate::usage::NodeKey;
use crate::vocabulary::Function;

pub(super) struct Finder<'a>(pub(super) &'a mut Vec<Fact>);

impl Finder<'_> {
    pub(super) fn template(&mut self, template: &mut Expression) {
        let Expression::Interpolation(parts) = template else { return };
        for part in parts {
            self.variable(part, None, true, Context::default());
        }
    }

    pub(super) fn code(&mut self, expression: &mut Expression, context: Context) {
        let operand = context.enter(Position::Operand);
        match expression {
            Expression::Constant(_) | Expression::Required(..) => {}
            Expression::Variable(_)
            | Expression::ScriptVariable(_)
            | Expression::Environment(_) => {
                self.variable(expression, None, false, context);
            }
            Expression::Interpolation(parts) | Expression::Table(_, parts) => {
                self.all(parts, operand);
            }
            Expression::List(items) | Expression::Statements(items) => self.all(items, context),
            Expression::Array(statements) => self.code(statements, context),
            Expression::If(clauses) => {
                for (condition, block) in clauses {
                    self.code(condition, context.enter(Position::Test));
                    self.code(block, context.enter(Position::Branch));
                }
            }
            Expression::Call { function, arguments, required, .. } => {
                if let Some(read) = read_by_call(*function, arguments, context) {
                    *required = (read.role == Role::Value).then(|| read.clone().into());
                    self.0.push(Fact::Read(read));
                }
                self.all(arguments, context.enter(Position::of_argument(*function)));
            }
            Expression::BlankTest(_, argument) => {
                self.code(argument, context.enter(Position::Test));
            }
            Expression::Not(inner) => self.code(inner, context.enter(Position::Logic)),
            Expression::Operation(first, others) => self.operation(first, others, context),
            Expression::Access(target, steps) => self.access(target, steps, context),
        }
    }

    fn all(&mut self, expressions: &mut [Expression], context: Context) {
        for expression in expressions {
            self.code(expression, context);
        }
    }

    /// Any other expression is searched as code.
    fn variable(
        &mut self,
        expression: &mut Expression,
        member: Option<&str>,
        in_text: bool,
        context: Context,
    ) {
        let Some(path) = path_of(expression) else { return self.code(expression, context) };
        let Some(name) = Name::of_variable(&path, member, in_text) else { return };
        let read = context.read(Some(name), in_text);
        if read.role == Role::Value {
            let variable = std::mem::replace(expression, Expression::Constant(Value::Null));
            *expression = Expression::Required(read.clone().into(), variable.into());
        }
        self.0.push(Fact::Read(read));
    }

    /// The last operator is the outermost.
    fn operation(
        &mut self,
        first: &mut Expression,
        others: &mut [(Operator, Expression)],
        mut context: Context,
    ) {
        let is_null = |operand: &_| matches!(operand, Expression::Constant(Value::Null));
        let mut contexts = Vec::with_capacity(others.len());
        for (index, (operator, right)) in others.iter().enumerate().rev() {
            context = context.enter(match operator {
                Operator::And | Operator::Or | Operator::Xor => Position::Logic,
                Operator::Compare { test: Comparison::Equal, .. }
                    if is_null(right) || (index == 0 && is_null(first)) =>
                {
                    Position::Test
                }
                Operator::Compare { .. } => Position::Comparison,
                _ => Position::Operand,
            });
            contexts.push(context);
        }
        self.code(first, context);
        for ((_, right), context) in others.iter_mut().zip(contexts.into_iter().rev()) {
            self.code(right, context);
        }
    }

    fn node_keys(&mut self, steps: &[Step]) {
        let mut parent = None;
        for name in steps.chunks(1).filter_map(first_key).map(Text::from) {
            let parent = parent.replace(name.clone());
            self.0.push(Fact::NodeKey(NodeKey { name, parent, is_certain: true }));
        }
    }

    fn access(&mut self, target: &mut Expression, steps: &mut [Step], context: Context) {
        let operand = context.enter(Position::Operand);
        if matches!(target.bare(), Expression::Call { function: Function::Nodes, .. }) {
            self.node_keys(steps);
        }
        let calls_method = steps.iter().any(|step| matches!(step, Step::Method(..)));
        self.variable(
            target,
            first_key(steps),
            false,
            if calls_method { operand } else { context },
        );
        for step in steps {
            match step {
                Step::Member(key) | Step::Index(key) => self.code(key, operand),
                Step::Method(_, arguments) => self.all(arguments, operand),
            }
        }
    }
}

/// What `variables` reads, and what a `coalesce` of nothing but names comes down to.
pub(crate) fn read_by_call(
    function: Function,
    arguments: &[Expression],
    context: Context,
) -> Option<Read> {
    match function {
        Function::Variables => Some(context.read(declared_name(arguments), false)),
        Function::Coalesce => {
            let mut alternatives = arguments.iter().map(name_of).collect::<Option<Vec<_>>>()?;
            let last = context.read(Some(alternatives.pop()?), false);
            Some(Read { alternatives, ..last })
        }
        _ => None,
    }
}

fn name_of(expression: &Expression) -> Option<Name> {
    match expression {
        Expression::Call { function: Function::Variables, arguments, .. } => {
            declared_name(arguments)
        }
        Expression::Access(target, steps) => {
            Name::of_variable(&path_of(target)?, first_key(steps), false)
        }
        _ => Name::of_variable(&path_of(expression)?, None, false),
    }
}

fn declared_name(arguments: &[Expression]) -> Option<Name> {
    let [Expression::Constant(name)] = arguments else { return None };
    Some(Name::new(Source::Variables, &name.scalar_text()?))
}

fn path_of(expression: &Expression) -> Option<String> {
    match expression {
        Expression::Variable(path) | Expression::ScriptVariable(path) => Some(path.to_string()),
        Expression::Environment(name) => Some(format!("env:{name}")),
        _ => None,
    }
}

fn first_key(steps: &[Step]) -> Option<&str> {
    match steps.first()? {
        Step::Member(Expression::Constant(key)) | Step::Index(Expression::Constant(key)) => {
            key.as_str()
        }
        _ => None,
    }
}
