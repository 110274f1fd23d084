//! PowerShell's parameter binding, for the signatures in `Dsc.PipelineRunner.psm1`.

use crate::vocabulary::Arity;
use pipeline_model::{Number, Value};

use crate::scalars::{scalar_text, scalar_truth};
use crate::vocabulary::Function as F;

/// `None` where binding would fail, so that the error is PowerShell's own.
pub(super) fn bind(
    function: F,
    mut arguments: Vec<Value>,
    case_sensitive: bool,
) -> Option<Vec<Value>> {
    let has_switch = matches!(function, F::StartsWith | F::Contains);
    if arguments.len() > most_arguments(function) || (case_sensitive && !has_switch) {
        return None;
    }
    match function {
        F::Variables
        | F::Parameters
        | F::Reference
        | F::Using
        | F::Secret
        | F::Equals
        | F::FileText => {
            for argument in &mut arguments {
                *argument = scalar_text(argument)?.into();
            }
        }
        F::Template => {
            if let Some(path) = arguments.first_mut() {
                *path = scalar_text(path)?.into();
            }
        }
        F::Not => {
            if let [statement] = &mut arguments[..] {
                let binds = matches!(statement, Value::Bool(_) | Value::Number(_))
                    && !matches!(statement, Value::Number(number) if matches!(number.plain(), Number::Big(_)));
                *statement = scalar_truth(statement).filter(|_| binds)?.into();
            }
        }
        F::StartsWith | F::Contains => {
            arguments.resize(2, Value::Null);
            arguments.push(case_sensitive.into());
        }
        _ => {}
    }
    Some(arguments)
}

fn most_arguments(function: F) -> usize {
    match function {
        F::Concat | F::Coalesce | F::Add | F::Mul | F::Min | F::Max => usize::MAX,
        _ if matches!(function.arity(), Arity::Two | Arity::OneOrTwo) => 2,
        _ => usize::from(function.arity() != Arity::Zero),
    }
}
