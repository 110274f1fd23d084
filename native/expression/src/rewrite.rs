//! `nodeName()` is not PowerShell, so a condition's empty argument lists are rewritten.

use crate::quoting::{QuoteScanner, Quoting};
use crate::vocabulary::{Arity, Function};

/// Turns `name()` into `(name)` for the functions without parameters, except in literal text.
pub(crate) fn empty_argument_lists(condition: &str) -> String {
    let mut rewritten = String::with_capacity(condition.len());
    let mut scanner = QuoteScanner::new(true);
    let mut rest = condition;
    while !rest.is_empty() {
        if scanner.quoting() == Quoting::Code
            && can_precede_call(&rewritten)
            && let Some(name) = empty_call(rest)
        {
            rewritten.extend(["(", name, ")"]);
            rest = &rest[name.len() + "()".len()..];
        } else {
            let taken = scanner.advance(rest, rewritten.chars().next_back());
            let length = rest.chars().take(taken).map(char::len_utf8).sum();
            rewritten.push_str(&rest[..length]);
            rest = &rest[length..];
        }
    }
    rewritten
}

/// Not in a word, and not where the name would be a method's.
fn can_precede_call(before: &str) -> bool {
    !before.ends_with(|last: char| last.is_alphanumeric() || matches!(last, '_' | '.' | ':'))
}

fn empty_call(code: &str) -> Option<&str> {
    let (name, rest) = code.split_at(code.find(|next: char| !next.is_ascii_alphabetic())?);
    (rest.starts_with("()") && Function::named(name)?.arity() == Arity::Zero).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::empty_argument_lists;

    #[test]
    fn rewrites_calls() {
        for (written, rewritten) in [
            ("RESULT().Message -or stopProcessing()", "(RESULT).Message -or (stopProcessing)"),
            ("equals nodeName() 'it''s'", "equals (nodeName) 'it''s'"),
            (r#""a $(nodeName()) nodeName()""#, r#""a $((nodeName)) nodeName()""#),
            ("# it's\nconfigurationFile()", "# it's\n(configurationFile)"),
            ("<# \" #> @'\n'\n'@ + nodeName()", "<# \" #> @'\n'\n'@ + (nodeName)"),
        ] {
            assert_eq!(empty_argument_lists(written), rewritten);
        }
    }

    #[test]
    fn leaves_everything_else() {
        for text in [
            "'result()' + ‘result()’ + “result()”",
            "\"`\"result() `$(result())\"",
            "myresult() result( ) $a.result() concat()",
        ] {
            assert_eq!(empty_argument_lists(text), text);
        }
    }
}
