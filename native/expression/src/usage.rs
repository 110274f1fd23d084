//! What a text does, found without running it.

use std::collections::HashSet;

use pipeline_model::caseless::Caseless;
use pipeline_model::{Text, suggest};

use crate::functions::Function;
use crate::syntax::{self, Expression};
use crate::variable::{self, Scope};

/// One finding of our parser or of PowerShell's. Facts come in source order, outermost first.
#[derive(Debug)]
pub(crate) enum Fact {
    /// A variable that is read, by its path.
    Read(Text),
    /// A variable that is assigned, or bound by `param` or `foreach`.
    Write { path: Text, text: Text },
    /// `function` is `None` for any other command, and for a computed name.
    Command { function: Option<Function>, literal_argument: Option<Text>, text: Text },
    /// `[string]::IsNullOrEmpty(…)` or `[string]::IsNullOrWhiteSpace(…)`.
    BlankTest(Text),
    /// Anything else that can have a side effect, with the words for it.
    Effect { kind: Text, text: Text },
}

impl Fact {
    pub(crate) const METHOD_CALL: &str = "method call";
}

/// The variables and functions that a text uses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Read unqualified or as `$script:`, and neither automatic nor assigned by the text itself.
    pub variables: Vec<Text>,
    /// Assigned as `$script:` or `$global:`.
    pub assigned: Vec<Text>,
    pub calls: Vec<Call>,
    /// The text of each command that is not one of the functions.
    other_commands: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// Spelt as the manual spells it.
    pub function: &'static str,
    /// The only argument, when that is a constant.
    pub literal_argument: Option<Text>,
    /// As in `equals('a', 'b')`, which passes one list where two arguments are needed.
    pub has_comma_for_space: bool,
}

impl Usage {
    /// Commands that are nearly a function's name, each with that name.
    pub fn misspelt(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.other_commands.iter().filter_map(|command| near_miss(command))
    }

    /// Whether the text can only be evaluated while resources run.
    pub fn needs_run_time(&self) -> bool {
        self.reads_get_output() || self.calls_any([Function::Result, Function::StopProcessing])
    }

    pub fn reads_get_output(&self) -> bool {
        self.calls_any([Function::Reference, Function::Using])
    }

    fn calls_any(&self, functions: [Function; 2]) -> bool {
        let names = functions.map(Function::name);
        self.calls.iter().any(|call| names.contains(&call.function))
    }

    pub(crate) fn of(facts: &[Fact]) -> Self {
        let mut usage = Self::default();
        let (mut assigned, mut accounted_for) = (HashSet::new(), HashSet::new());
        for fact in facts {
            if let Fact::Write { path, .. } = fact {
                let (scope, name) = variable::split(path);
                if matches!(scope, Scope::Script | Scope::Global) {
                    if assigned.insert(Caseless(name)) {
                        usage.assigned.push(name.into());
                    }
                } else if scope != Scope::Environment {
                    accounted_for.insert(Caseless(name));
                }
            }
        }
        for fact in facts {
            match fact {
                Fact::Read(path) => {
                    if let (Scope::Nearest | Scope::Script, name) = variable::split(path)
                        && !variable::is_automatic(name)
                        && accounted_for.insert(Caseless(name))
                    {
                        usage.variables.push(name.into());
                    }
                }
                Fact::Command { function: Some(function), literal_argument, text } => {
                    usage.calls.push(Call {
                        function: function.name(),
                        literal_argument: literal_argument.clone(),
                        has_comma_for_space: function.takes_two() && has_one_list(text),
                    });
                }
                Fact::Command { function: None, text, .. } => {
                    usage.other_commands.push(text.clone());
                }
                _ => {}
            }
        }
        usage
    }
}

fn has_one_list(command: &str) -> bool {
    if !command.contains(',') {
        return false;
    }
    let Some((Expression::Statements(statements), _)) = syntax::code(command) else { return false };
    matches!(&statements[..], [Expression::Call { arguments, .. }] if arguments.len() == 1)
}

/// A short name is close to too many programs, as `cat` is to `concat` and `man` to `max`.
fn near_miss(command: &str) -> Option<(&str, &'static str)> {
    let name = command.split([' ', '(']).next().filter(|name| name.len() > 4)?;
    Some((name, suggest::nearest(name, Function::ALL.iter().map(|known| known.name()))?))
}
