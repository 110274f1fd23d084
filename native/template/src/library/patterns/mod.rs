//! The filters and tests that take a regular expression.

mod dialect;

use fancy_regex::{Captures, Regex};

use super::Arguments;
use crate::budget::{Budget, check_items, check_text};
use crate::fault::{Fault, Outcome, fail};
use crate::value::{Shape, Value};
use dialect::Piece;

/// What compiling a pattern costs, in steps.
const COMPILING: usize = 200;

struct Pattern<'a> {
    regex: Regex,
    /// As the library spells it.
    source: String,
    budget: &'a Budget,
}

pub(super) fn is_match(
    value: &Value,
    arguments: &mut Arguments<'_>,
    is_at_start: bool,
) -> Outcome<bool> {
    let (text, written) = (value.to_text()?, arguments.text("pattern")?);
    let pattern = Pattern::new(&written, &text, ["ignorecase", "multiline"], arguments)?;
    Ok(pattern.find(&text, 0)?.is_some_and(|found| !is_at_start || place(&found).start == 0))
}

pub(super) fn replace(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (text, written) = (value.to_text()?, arguments.text("pattern")?);
    let replacement = arguments.text_or("replacement", "")?;
    let pattern = Pattern::new(&written, &text, ["ignorecase", "multiline"], arguments)?;
    let most = arguments.size("count")?.filter(|it| *it > 0).unwrap_or(usize::MAX);
    let replacement = dialect::replacement(&replacement, &pattern.regex)?;
    let (mut replaced, mut done, mut count) = (String::new(), 0, 0);
    pattern.each_match(&text, most, |found| {
        replaced.push_str(&text[done..place(found).start]);
        for piece in &replacement {
            replaced.push_str(match piece {
                Piece::Text(text) => text,
                Piece::Group(index) => group(found, *index).unwrap_or_default(),
            });
            check_text(replaced.len())?;
        }
        (done, count) = (place(found).end, count + 1);
        arguments.budget.spend(replacement.len())
    })?;
    if arguments.size("mandatory_count")?.is_some_and(|wanted| wanted > 0 && wanted != count) {
        return fail("the pattern does not match as often as 'mandatory_count' says");
    }
    Ok((replaced + &text[done..]).into())
}

/// Null, the match, or a list of the groups that the further arguments name.
pub(super) fn search(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (text, written, wanted) = (value.to_text()?, arguments.text("regex")?, arguments.rest());
    let pattern = Pattern::new(&written, &text, ["ignorecase", "multiline"], arguments)?;
    let no_group = || fail(r"a further argument must name a group, as '\\1' does");
    if !wanted.iter().all(|it| it.as_text().is_some_and(dialect::is_reference)) {
        return no_group();
    }
    let Some(found) = pattern.find(&text, 0)? else { return Ok(Value::None) };
    let named = |reference: &Value| match dialect::replacement(reference.text()?, &pattern.regex)?[..]
    {
        [Piece::Group(index)] => {
            arguments.budget.admit(group(&found, index).map_or(Value::None, Value::from))
        }
        _ => no_group(),
    };
    if wanted.is_empty() {
        Ok(text[place(&found)].into())
    } else {
        wanted.iter().map(named).collect()
    }
}

pub(super) fn find_all(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (text, written) = (value.to_text()?, arguments.text("regex")?);
    let pattern = Pattern::new(&written, &text, ["multiline", "ignorecase"], arguments)?;
    let mut all = Vec::new();
    pattern.each_match(&text, usize::MAX, |found| {
        let part = |index| arguments.budget.admit(group(found, index).unwrap_or_default().into());
        all.push(match found.len() {
            count @ ..=2 => part(count - 1)?,
            count => Shape::Tuple.of((1..count).map(part).collect::<Outcome<_>>()?),
        });
        check_items(all.len())
    })?;
    Ok(Shape::List.of(all))
}

pub(super) fn escape(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let special = match &*arguments.text_or("re_type", "python")? {
        "python" => "()[]{}?*+-|^$\\.&~# \t\n\r\x0b\x0c",
        "posix_basic" => "].[^$*\\",
        _ => return fail("the type must be 'python' or 'posix_basic'"),
    };
    let text = value.to_text()?;
    let escaped =
        text.chars().flat_map(|it| special.contains(it).then_some('\\').into_iter().chain([it]));
    Ok(escaped.collect::<String>().into())
}

impl<'a> Pattern<'a> {
    /// `options` are the names of the next two arguments.
    fn new(
        written: &str,
        text: &str,
        options: [&str; 2],
        arguments: &mut Arguments<'a>,
    ) -> Outcome<Self> {
        let mut flags = String::new();
        for option in options {
            flags.push_str(if arguments.flag(option)? { &option[..1] } else { "" });
        }
        Self::compile(dialect::pattern(written, flags, text)?, arguments.budget)
    }

    /// The library's reason would quote the pattern, which may be made of a secret.
    fn compile(source: String, budget: &'a Budget) -> Outcome<Self> {
        budget.spend(COMPILING + source.len() * 10)?;
        Ok(Self { regex: Regex::new(&source).map_err(|_| dialect::invalid())?, source, budget })
    }

    fn find<'t>(&self, text: &'t str, start: usize) -> Outcome<Option<Captures<'t>>> {
        self.budget.spend(self.regex.captures_len())?;
        self.regex
            .captures_from_pos(text, start)
            .map_err(|_| Fault::new("the pattern takes too long to match"))
    }

    /// Unlike the library, Python takes an empty match right after another one, and then tries for a
    /// longer one at the same place.
    fn each_match(
        &self,
        text: &str,
        most: usize,
        mut visit: impl FnMut(&Captures<'_>) -> Outcome<()>,
    ) -> Outcome<()> {
        let (mut start, mut was_empty, mut further) = (0, false, None);
        for _ in 0..most {
            if was_empty && further.is_none() {
                further = Some(Self::compile(format!(r"(?:{})(?!\G)", self.source), self.budget)?);
            }
            let pattern = further.as_ref().filter(|_| was_empty).unwrap_or(self);
            let Some(found) = pattern.find(text, start)? else { break };
            visit(&found)?;
            (start, was_empty) = (place(&found).end, place(&found).is_empty());
        }
        Ok(())
    }
}

fn place(found: &Captures<'_>) -> std::ops::Range<usize> {
    found.get(0).map_or(0..0, |whole| whole.range())
}

fn group<'t>(found: &Captures<'t>, index: usize) -> Option<&'t str> {
    found.get(index).map(|it| it.as_str())
}
