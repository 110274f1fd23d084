//! `nodeName()` is not PowerShell, so a condition's empty argument lists are rewritten.

use crate::syntax::{is_double_quote, is_single_quote};
use crate::vocabulary::{Arity, Function};

/// What the character in hand is part of.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Code,
    Verbatim,
    Expandable,
    VerbatimHereString,
    ExpandableHereString,
    LineComment,
    BlockComment,
}

/// Turns `name()` into `(name)` for the functions without parameters, except in literal text.
pub(crate) fn empty_argument_lists(condition: &str) -> String {
    let mut rewritten = String::with_capacity(condition.len());
    let mut nesting = Vec::new();
    let mut rest = condition;
    while !rest.is_empty() {
        let within = nesting.last().copied().unwrap_or(Within::Code);
        if within == Within::Code
            && can_precede_call(&rewritten)
            && let Some(name) = empty_call(rest)
        {
            rewritten.extend(["(", name, ")"]);
            rest = &rest[name.len() + "()".len()..];
        } else {
            let taken = step(within, rest, rewritten.chars().next_back(), &mut nesting);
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

/// Enters or leaves what `rest` starts with, and says how many characters that took.
fn step(within: Within, rest: &str, previous: Option<char>, nesting: &mut Vec<Within>) -> usize {
    use Within::{
        BlockComment, Code, Expandable, ExpandableHereString, LineComment, Verbatim,
        VerbatimHereString,
    };
    let mut characters = rest.chars().map(|character| match character {
        quote if is_single_quote(quote) => '\'',
        quote if is_double_quote(quote) => '"',
        other => other,
    });
    let ahead = [(); 3].map(|()| characters.next().unwrap_or_default());
    let starts_token = previous.is_none_or(|last| !last.is_alphanumeric());
    let (entered, taken) = match (within, ahead) {
        (Code | Expandable | ExpandableHereString, ['`', ..]) => return 2,
        (Expandable | ExpandableHereString, ['$', '(', _]) => (Some(Code), 2),
        (Code, ['(', ..]) => (Some(Code), 1),
        (Code, ['@', '\'', _]) => (Some(VerbatimHereString), 2),
        (Code, ['@', '"', _]) => (Some(ExpandableHereString), 2),
        (Code, ['\'', ..]) => (Some(Verbatim), 1),
        (Code, ['"', ..]) => (Some(Expandable), 1),
        (Code, ['<', '#', _]) => (Some(BlockComment), 2),
        (Code, ['#', ..]) if starts_token => (Some(LineComment), 1),
        (Code, [')', ..])
        | (Verbatim, ['\'', ..])
        | (Expandable, ['"', ..])
        | (LineComment, ['\n', ..]) => (None, 1),
        (BlockComment, ['#', '>', _]) => (None, 2),
        (VerbatimHereString, ['\n', '\'', '@']) | (ExpandableHereString, ['\n', '"', '@']) => {
            (None, 3)
        }
        _ => return 1,
    };
    match entered {
        Some(inner) => nesting.push(inner),
        None => drop(nesting.pop()),
    }
    taken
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
