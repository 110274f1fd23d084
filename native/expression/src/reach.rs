//! How far a text can reach, for a policy that must bound it before it runs.

use pipeline_model::{Text, Value};

use crate::allow_list::{self, ConditionKind};
use crate::evaluator::{Evaluator, is_plain};
use crate::parsed::Form;
use crate::read::is_table;
use crate::syntax::{Expression, Step};
use crate::usage::Usage;
use crate::variable;
use crate::vocabulary::{Reads, mentions};

/// The members through which a table gives more than one of its values.
const WHOLE_TABLE: &str = "Count Keys Values SyncRoot psadapted psbase psextended psobject";

/// How PowerShell code gets at a variable without writing its name after a dollar sign.
const INDIRECT_READS: [&str; 9] = [
    "$variables",
    "$parameters",
    ":variables",
    ":parameters",
    "{variables}",
    "{parameters}",
    "Get-Variable",
    "Invoke-Expression",
    "ExpandString",
];

#[derive(Debug)]
pub struct Reach {
    pub usage: Usage,
    /// Whether it is in the restricted language, and reads none of PowerShell's own objects. Only
    /// what our own parser accepts can be: PowerShell's grammar runs code in a mere cast.
    pub is_confined: bool,
}

/// What the variables in a tree lead to.
#[derive(Default)]
pub(crate) struct Variables {
    pub any_name: bool,
    powershells_own: bool,
}

impl Evaluator {
    /// The reach of a condition, or else of a template. `None` when only PowerShell can parse it.
    pub fn reach(&self, text: &str, condition: Option<ConditionKind>) -> Option<Reach> {
        if condition.is_none() && is_plain(text) {
            return Some(Reach { usage: Usage::default(), is_confined: true });
        }
        let parsed = self.cache.parsed(condition.map_or(Form::Template, |_| Form::Condition), text);
        let (tree, facts) = parsed.ours()?;
        let allowed = match condition {
            Some(kind) => allow_list::check_condition(facts, text, kind),
            None => allow_list::check_template(facts, text),
        };
        let Variables { any_name, powershells_own } = Variables::of(tree);
        let is_confined = allowed.is_ok() && !powershells_own;
        Some(Reach { usage: Usage::of(facts, any_name), is_confined })
    }

    /// Whether `template` does no more than put values, each as it is, into its text.
    pub fn only_copies(&self, template: &str) -> bool {
        self.cache.parsed(Form::Template, template).ours().is_some_and(|(tree, _)| copies(tree))
    }

    /// Each `$name` that stands in `template` outside any `$( )`, as it is spelt there.
    pub fn inserted_names(&self, template: &str) -> Vec<Text> {
        let parsed = self.cache.parsed(Form::Template, template);
        let Some((Expression::Interpolation(parts), _)) = parsed.ours() else { return Vec::new() };
        let name = |part| {
            if let Expression::Variable(name) = unguarded(part) { Some(name.clone()) } else { None }
        };
        parts.iter().filter_map(name).collect()
    }

    /// What `template` expands to, if it is only text and `$names` that `value_of` knows.
    pub fn preview(&self, template: &str, value_of: impl Fn(&str) -> Option<Text>) -> Option<Text> {
        if is_plain(template) {
            return Some(template.into());
        }
        let parsed = self.cache.parsed(Form::Template, template);
        let parts = match parsed.ours()?.0 {
            Expression::Interpolation(parts) => &parts[..],
            whole => std::slice::from_ref(whole),
        };
        let text = |part| match unguarded(part) {
            Expression::Constant(value) => value.scalar_text(),
            Expression::Variable(name) => value_of(name),
            _ => None,
        };
        Some(parts.iter().map(text).collect::<Option<Vec<_>>>()?.concat().into())
    }
}

impl Variables {
    pub(crate) fn of(tree: &Expression) -> Self {
        let mut variables = Self::default();
        variables.follow(tree);
        variables
    }

    fn follow_all(&mut self, expressions: &[Expression]) {
        for expression in expressions {
            self.follow(expression);
        }
    }

    fn follow(&mut self, expression: &Expression) {
        match expression {
            Expression::Constant(_) | Expression::Environment(_) => {}
            Expression::Variable(name) | Expression::ScriptVariable(name) => {
                self.any_name |= is_table(name);
                self.powershells_own |=
                    !is_table(name) && (name.contains(':') || variable::is_no_value(name, true));
            }
            Expression::Required(_, inner)
            | Expression::Array(inner)
            | Expression::BlankTest(_, inner)
            | Expression::Not(inner) => self.follow(inner),
            Expression::Interpolation(parts)
            | Expression::List(parts)
            | Expression::Table(_, parts)
            | Expression::Statements(parts)
            | Expression::Call { arguments: parts, .. } => self.follow_all(parts),
            Expression::If(clauses) => {
                for (condition, block) in clauses {
                    self.follow(condition);
                    self.follow(block);
                }
            }
            Expression::Operation(first, others) => {
                self.follow(first);
                for (_, operand) in others {
                    self.follow(operand);
                }
            }
            Expression::Access(target, steps) => {
                if !names_one_value(target, steps) {
                    self.follow(target);
                }
                for step in steps {
                    match step {
                        Step::Member(key) | Step::Index(key) => self.follow(key),
                        Step::Method(_, arguments) => self.follow_all(arguments),
                    }
                }
            }
        }
    }
}

fn copies(expression: &Expression) -> bool {
    let is_key = |step: &Step| matches!(step, Step::Member(Expression::Constant(Value::String(key))) if !variable::is_among(key, "Length"));
    match unguarded(expression) {
        Expression::Constant(_)
        | Expression::Variable(_)
        | Expression::ScriptVariable(_)
        | Expression::Environment(_) => true,
        Expression::Interpolation(parts) | Expression::Statements(parts) => {
            parts.iter().all(copies)
        }
        Expression::Access(target, steps) => copies(target) && steps.iter().all(is_key),
        Expression::Call { function, arguments, .. } => {
            matches!(function.reads(), Reads::Variable | Reads::Parameter | Reads::Secret)
                && arguments.iter().all(|it| matches!(it, Expression::Constant(_)))
        }
        _ => false,
    }
}

fn unguarded(expression: &Expression) -> &Expression {
    match expression {
        Expression::Required(_, inner) => inner,
        other => other,
    }
}

/// As `$variables.Port` does.
fn names_one_value(target: &Expression, steps: &[Step]) -> bool {
    let is_of_table = matches!(unguarded(target), Expression::Variable(name) | Expression::ScriptVariable(name) if is_table(name));
    let Some(Step::Member(key) | Step::Index(key)) = steps.first() else { return false };
    is_of_table
        && matches!(key, Expression::Constant(Value::String(key)) if !variable::is_among(key, WHOLE_TABLE))
}

/// [`Variables::any_name`] for a text that only PowerShell can parse.
pub(crate) fn may_read_any_name(source: &str) -> bool {
    INDIRECT_READS.iter().any(|way| mentions(source, way))
}
