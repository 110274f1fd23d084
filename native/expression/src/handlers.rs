//! The code of a Datum handler, which the compile gives to PowerShell itself where it must.

use pipeline_model::{Host, Map, Result, Value};

use crate::evaluator::Evaluator;
use crate::fact::Fact;
use crate::native;
use crate::parsed::Form;
use crate::read::{Name, Role, Source};
use crate::syntax::{Expression, Operator};
use crate::undefined::Undefined;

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

    /// A variable that is sure to go into the value of `code`, and that nothing defines.
    pub fn undefined_variable(&self, host: &dyn Host, code: &str, locals: &Map) -> Option<Name> {
        let is_defined = |name: &Name| {
            name.source != Source::Session
                || locals.contains_key(name.unqualified())
                || name.is_defined(host)
        };
        // Code that only PowerShell can parse may define a name through any command.
        let parsed = self.cache.parsed(Form::Code, code);
        parsed.ours()?.1.iter().find_map(|fact| match fact {
            Fact::Read(read) if read.role == Role::Value && !read.is_conditional => {
                read.undefined(is_defined).cloned()
            }
            _ => None,
        })
    }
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
