//! What a text does, found without running it.

use std::collections::HashSet;

use pipeline_model::caseless::Caseless;
use pipeline_model::{Text, suggest};

use crate::fact::Fact;
use crate::further::Further;
use crate::read::{Name, Read, Role, Source};
use crate::variable::{self, Scope};
use crate::vocabulary::{Arity, Function, Reads};
use crate::{allow_list, syntax};

/// The names and functions that a text uses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Of names that the text does not assign itself.
    pub reads: Vec<Read>,
    /// Assigned as `$script:`, `$global:` or `$env:`.
    pub assigned: Vec<Name>,
    pub calls: Vec<Call>,
    pub node_keys: Vec<NodeKey>,
    /// Whether it can read variables or parameters that it does not name.
    pub reads_any_name: bool,
    /// Whether it goes beyond what `RestrictPropertyExpressions` allows.
    pub runs_code: bool,
    /// The text of each command that is not one of the functions.
    other_commands: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub function: Function,
    /// The only argument, or a template's path, when that is a constant.
    pub literal_argument: Option<Text>,
    pub further: Further,
    /// In a branch, which may not be taken.
    pub is_conditional: bool,
    /// As in `equals('a', 'b')`, which passes one list where two arguments are needed.
    pub has_comma_for_space: bool,
}

/// A key that a text reads, with no default, from what `nodes` gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeKey {
    pub name: Text,
    /// The key that is read just before it, if one is.
    pub parent: Option<Text>,
    /// False when it is read from a variable of the text's own, which may hold something else.
    pub is_certain: bool,
}

impl Usage {
    /// Commands that are nearly a function's name, each with that name.
    pub fn misspelt(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.other_commands.iter().filter_map(|command| near_miss(command))
    }

    pub fn calls_any(&self, readers: &[Reads]) -> bool {
        self.calls.iter().any(|call| readers.contains(&call.function.reads()))
    }

    /// The names that it reads, with those that stand in for an undefined one.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.reads.iter().flat_map(|read| read.name.iter().chain(&read.alternatives))
    }

    pub fn reads_environment(&self) -> bool {
        let mut names = self.reads.iter().filter_map(|read| read.name.as_ref());
        names.any(|name| name.source == Source::Environment)
    }

    pub(crate) fn of(facts: &[Fact], reads_any_name: bool) -> Self {
        let runs_code = allow_list::runs_code(facts);
        let mut usage = Self { reads: inputs(facts), reads_any_name, runs_code, ..Self::default() };
        for fact in facts {
            match fact {
                Fact::Write { path, .. } => usage.assigned.extend(match variable::split(path) {
                    (Scope::Script | Scope::Global, name) => Some(Name::new(Source::Session, name)),
                    (Scope::Environment, name) => Some(Name::new(Source::Environment, name)),
                    (Scope::Nearest | Scope::Other, _) => None,
                }),
                Fact::Command {
                    function: Some(function),
                    literal_argument,
                    further,
                    is_conditional,
                    text,
                } => {
                    usage.calls.push(Call {
                        function: *function,
                        literal_argument: literal_argument.clone(),
                        further: further.clone(),
                        is_conditional: *is_conditional,
                        has_comma_for_space: function.arity() == Arity::Two && has_one_list(text),
                    });
                }
                Fact::Command { function: None, text, .. } => {
                    usage.other_commands.push(text.clone());
                }
                Fact::NodeKey(key) => usage.node_keys.push(key.clone()),
                _ => {}
            }
        }
        usage
    }
}

/// The reads of names that the text does not assign. Where it tests for a name, a comparison
/// with that name shows no slip either.
pub(crate) fn inputs(facts: &[Fact]) -> Vec<Read> {
    let (mut reads, mut assigned, mut tested) = (Vec::new(), HashSet::new(), HashSet::new());
    for fact in facts {
        match fact {
            Fact::Read(read) => reads.push(read),
            Fact::Write { path, .. } => {
                let (scope, name) = variable::split(path);
                assigned.insert((scope == Scope::Environment, Caseless(name)));
            }
            _ => {}
        }
    }
    for read in reads.iter().filter(|read| read.role == Role::Tested) {
        tested.extend(read.name.as_ref().map(|name| Caseless(name.unqualified())));
    }
    let is_assigned = |name: &Name| {
        let key = (name.source == Source::Environment, Caseless(variable::split(&name.text).1));
        !matches!(name.source, Source::Variables | Source::Parameters) && assigned.contains(&key)
    };
    let is_tested = |name: &Name| tested.contains(&Caseless(name.unqualified()));
    reads.retain(|read| {
        read.name.as_ref().is_none_or(|name| {
            !(is_assigned(name) || (read.role == Role::Compared && is_tested(name)))
        })
    });
    reads.into_iter().cloned().collect()
}

fn has_one_list(command: &str) -> bool {
    command.contains(',')
        && syntax::arguments(command).is_some_and(|arguments| arguments.len() == 1)
}

/// A short name is close to too many programs, as `cat` is to `concat` and `man` to `max`.
fn near_miss(command: &str) -> Option<(&str, &'static str)> {
    let name = command.split([' ', '(', '{']).next().filter(|name| name.len() > 4)?;
    Some((name, suggest::nearest(name, Function::ALL.iter().map(|known| known.name()))?))
}
