//! The filter `comment`.

use super::Arguments;
use super::texts::{plain, replaced};
use crate::budget::check_text;
use crate::fault::{Outcome, fail};
use crate::value::{Value, is_blank};

/// Each style's name, first line, mark before every line, and last line.
const STYLES: [[&str; 4]; 5] = [
    ["plain", "", "# ", ""],
    ["erlang", "", "% ", ""],
    ["c", "", "// ", ""],
    ["cblock", "/*", " * ", " */"],
    ["xml", "<!--", " - ", "-->"],
];

pub(super) fn comment(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let style = arguments.text_or("style", "plain")?;
    let Some([_, first, mark, last]) = STYLES.into_iter().find(|it| it[0] == style) else {
        return fail("the style is none of plain, erlang, c, cblock and xml");
    };
    if !arguments.rest().is_empty() {
        return fail("the arguments after the style must have names");
    }
    let (mark, newline) =
        (arguments.text_or("decoration", mark)?, arguments.text_or("newline", "\n")?);
    let bare_mark = mark.trim_end_matches(is_blank);
    let (above, below) =
        (arguments.text_or("prefix", bare_mark)?, arguments.text_or("postfix", bare_mark)?);
    let (first, last) = (arguments.text_or("beginning", first)?, arguments.text_or("end", last)?);
    let mut repeated = |count, line: String| {
        let count = arguments.size(count)?.unwrap_or(1);
        check_text(count.saturating_mul(line.len())).map(|()| line.repeat(count))
    };
    let line = |text: &str| if text.is_empty() { String::new() } else { [text, &newline].concat() };
    let marked = mark.clone()
        + &replaced(plain(value)?, &newline, &[&*newline, &mark].concat(), usize::MAX)?;
    let parts = [
        line(&first),
        repeated("prefix_count", if above == newline { above } else { line(&above) })?,
        marked.replace(&[&*mark, &newline].concat(), &[bare_mark, &newline].concat()),
        repeated("postfix_count", [&*newline, &below].concat())?,
        if last.is_empty() { last } else { [&*newline, &last].concat() },
    ];
    Ok(parts.concat().into())
}
