//! Bounds on code. PowerShell walks its syntax trees recursively, and a long enough `1+1+…`
//! overflows its stack, which ends the process.

use pipeline_model::{Category, Diagnostic, Result};

/// The deepest nesting of brackets.
pub(crate) const DEPTH: usize = 64;

/// How many operator characters and opening brackets one text may bring to PowerShell.
const OPERATORS: usize = 10_000;

/// Refuses `code` unless PowerShell can safely parse it. Brackets and operators in string literals
/// count too, which errs on the safe side.
pub(crate) fn check(code: impl Iterator<Item = char>) -> Result<()> {
    let (mut depth, mut operators) = (0_usize, 0_usize);
    for character in code {
        match character {
            '(' | '[' | '{' => (depth, operators) = (depth + 1, operators + 1),
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            '+' | '-' | '–' | '—' | '―' | '*' | '/' | '%' | '!' | '?' | '.' | ':' | ',' | '='
            | '&' | '|' => operators += 1,
            _ => {}
        }
        if depth > DEPTH {
            return Err(refusal(&format!("nests brackets more than {DEPTH} deep")));
        }
        if operators > OPERATORS {
            return Err(refusal(&format!("has more than {OPERATORS} operators and brackets")));
        }
    }
    Ok(())
}

fn refusal(cause: &str) -> Diagnostic {
    Diagnostic::error("ExpressionTooComplex", format!("The expression or script {cause}."))
        .category(Category::LimitsExceeded)
        .help("Split it, or move its code into a PowerShell module and its data into a variable.")
}
