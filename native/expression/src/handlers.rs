//! The code of a Datum handler, which the compile gives to PowerShell itself where it must.

use pipeline_model::{Host, Map, Result, Value, caseless};

use crate::evaluator::Evaluator;
use crate::fact::Fact;
use crate::parsed::Form;
use crate::read::{Name, Role, Source};
use crate::syntax::{Expression, Operator};
use crate::undefined::Undefined;
use crate::vocabulary::Function;
use crate::{native, variable};

impl Evaluator {
    /// Runs a handler's code, or gives `None`, with nothing done, where that would need PowerShell.
    /// Unlike [`run`](Self::run), it keeps a list that is read or written as one, however short.
    pub fn run_natively(&self, host: &dyn Host, code: &str, locals: &Map) -> Option<Result<Value>> {
        self.cache.parsed(Form::Code, code).natively(host, |tree| match tree {
            Expression::Statements(statements) if matches!(&statements[..], [only] if keeps_list(only)) => {
                native::evaluate(host, &statements[0], locals, Undefined::IsNull)
            }
            _ => native::evaluate(host, tree, locals, Undefined::IsNull),
        })
    }

    /// `code` as PowerShell must get it to give the answer of [`run_natively`](Self::run_natively).
    pub fn for_powershell(&self, host: &dyn Host, code: &str) -> Result<String> {
        self.cache.parsed(Form::Code, code).handler_script(host)
    }

    /// A variable that goes into the value of `code`, or of a loop in it, and that nothing defines or tests.
    pub fn undefined_variable(&self, host: &dyn Host, code: &str, locals: &Map) -> Option<Name> {
        let parsed = self.cache.parsed(Form::Code, code);
        let facts = parsed.facts(host).ok().filter(|facts| !facts.iter().any(may_define_names))?;
        let is_provided_for = |name: &Name| {
            facts.iter().any(|fact| match fact {
                Fact::Write { path, .. } => {
                    caseless::eq(variable::split(path).1, name.unqualified())
                }
                Fact::Read(read) => {
                    read.role == Role::Tested
                        && read.name.as_ref().is_some_and(|it| it.is_like(name))
                }
                _ => false,
            })
        };
        let is_defined = |name: &Name| {
            name.source != Source::Session
                || locals.contains_key(name.unqualified())
                || is_provided_for(name)
                || name.is_defined(host)
        };
        facts.iter().find_map(|fact| match fact {
            Fact::Read(read) if read.role == Role::Value && !read.is_in_branch => {
                read.undefined(is_defined).cloned()
            }
            _ => None,
        })
    }

    /// Whether `code` calls `nodeName`, which gives nothing before a node runs.
    pub fn asks_for_node_name(&self, host: &dyn Host, code: &str) -> bool {
        let is_the_call =
            |fact: &Fact| matches!(fact, Fact::Command { function: Some(Function::NodeName), .. });
        self.cache
            .parsed(Form::Code, code)
            .facts(host)
            .is_ok_and(|facts| facts.iter().any(is_the_call))
    }
}

/// Any command may, except our functions and those that only pass a list on.
fn may_define_names(fact: &Fact) -> bool {
    let Fact::Command { function: None, text, .. } = fact else { return false };
    let mut words = text.split([' ', '{']);
    let passes_on = "% ? foreach where ForEach-Object Where-Object Select-Object Sort-Object";
    !variable::is_among(words.next().unwrap_or_default(), passes_on)
        || words.any(|word| variable::is_among(word, "-PipelineVariable -pv -OutVariable -ov"))
}

/// As `Test-KeptList` in `Read-Syntax.ps1` does. What a filter finds is unrolled, so that one match is its item.
fn keeps_list(expression: &Expression) -> bool {
    match expression.bare() {
        Expression::Access(..) | Expression::Array(_) => true,
        Expression::Operation(_, others) => {
            others.iter().all(|(operator, _)| *operator == Operator::Add)
        }
        _ => false,
    }
}
