//! Giving a text to PowerShell, to run or to read.

use pipeline_model::host::Script;
use pipeline_model::{
    Category, Diagnostic, Failure, Host, Map, Result, Text, Value, caseless, map,
};

use crate::fact::Fact;
use crate::further::Further;
use crate::operands::{Operand, Use, says_no};
use crate::read::{Context, Extent, Name, Position, Read};
use crate::syntax::{self, BlankTest, Expression, Piece, is_operator};
use crate::usage::NodeKey;
use crate::vocabulary::{Function, mentions};

pub(crate) fn run(host: &dyn Host, script: &str, locals: &Map) -> Result<Value> {
    // Building `$Datum` in PowerShell costs as much as the hierarchy is large.
    let mentioned = locals.entries().filter(|local| caseless::contains(script, &local.key));
    let arguments =
        [script.into(), failing_with_programs(script, mentioned.cloned().collect()).into()];
    host.call_with(Script::Private("Invoke-HandOver"), &arguments, &Map::new())
        .map(Value::from_output)
}

/// `locals`, with the preference by which a program's exit code fails `code`. Otherwise its empty
/// output would be the value. Code that looks at the outcome itself is left to do so.
pub fn failing_with_programs(code: &str, mut locals: Map) -> Map {
    let looks = ["LASTEXITCODE", "$?", "||", "&&"].into_iter().any(|way| mentions(code, way));
    locals.insert("PSNativeCommandUseErrorActionPreference", !looks);
    locals
}

/// Whether `if ($left -eq $right)` holds.
pub(crate) fn equal(host: &dyn Host, left: &Value, right: &Value) -> Result<bool> {
    let operands = map! { "left" => left.clone(), "right" => right.clone() };
    Ok(run(host, "[bool] ($left -eq $right)", &operands)? == Value::Bool(true))
}

/// The facts in PowerShell's own syntax tree of `script`.
pub(crate) fn read_syntax(host: &dyn Host, script: &str, is_template: bool) -> Result<Vec<Fact>> {
    let output = host.call(Script::Private("Read-Syntax"), &map! { "Code" => script })?;
    let mut facts = Vec::new();
    for row in output.as_chunks().0 {
        add_facts(row, is_template, &mut facts)?;
    }
    Ok(facts)
}

fn add_facts(row: &[Value; 6], is_template: bool, facts: &mut Vec<Fact>) -> Result<()> {
    let [kind, text, name, literal, offset, positions] = row.each_ref().map(Value::scalar_text);
    let [kind, text, name, offset, positions] =
        [kind, text, name, offset, positions].map(Option::unwrap_or_default);
    let context =
        positions.split_whitespace().map(position).fold(Context::default(), Context::enter);
    let extent = offset.parse().ok().map(|offset| Extent { offset, text: text.clone() });
    let mut add_read = |read: Option<Read>| {
        facts.extend(read.map(|read| Fact::Read(Read { extent: extent.clone(), ..read })));
    };
    let fact = match &*kind {
        "error" => return Err(syntax_error(&text)),
        "read" | "read in text" => {
            let in_text = is_template && &*kind != "read";
            let name = Name::of_variable(&name, literal.as_deref(), in_text);
            add_read(name.map(|name| context.read(Some(name), in_text)));
            return Ok(());
        }
        "operand" => {
            let is_beside_no = literal.is_some_and(|other| says_no(other.trim()));
            let usage = Use::named(&name).filter(|usage| *usage != Use::BesideNo || is_beside_no);
            let operand = usage.zip(extent);
            facts.extend(operand.map(|(usage, extent)| Fact::Operand(Operand { usage, extent })));
            return Ok(());
        }
        "parameter" => return refuse_operator(&name, &text),
        "node key" | "local key" => {
            Fact::NodeKey(NodeKey { name, parent: literal, is_certain: &*kind == "node key" })
        }
        "ingredient" => Fact::Ingredient(text),
        "write" => Fact::Write { path: name, text },
        "command" => {
            let function = Function::named(&name);
            add_read(function.and_then(|function| {
                let arguments = match &literal {
                    Some(literal) => vec![Expression::Constant(literal.clone().into())],
                    None => syntax::arguments(&text).unwrap_or_default(),
                };
                syntax::read_by_call(function, &arguments, context)
            }));
            let (further, is_conditional) = (Further::None, context.is_conditional);
            Fact::Command { function, literal_argument: literal, further, is_conditional, text }
        }
        // It follows the row of its command.
        "further" => {
            if let Some(Fact::Command { further, text: call, .. }) = facts.last_mut() {
                *further = match (literal, syntax::arguments(call)) {
                    (Some(keys), _) => Further::Keys(keys.lines().map(Text::from).collect()),
                    (_, Some(arguments)) => Further::of(Function::Template, &arguments),
                    _ => Further::Unknown,
                };
            }
            return Ok(());
        }
        Fact::METHOD_CALL if BlankTest::named(&name).is_some() => Fact::BlankTest(text),
        _ => Fact::Effect { kind, text },
    };
    facts.push(fact);
    Ok(())
}

/// These two take any number of operands, and would count the operator and its right side in.
fn refuse_operator(command: &str, parameter: &str) -> Result<()> {
    if is_operator(parameter)
        && matches!(Function::named(command), Some(Function::Coalesce | Function::Concat))
    {
        return Err(syntax_error(&format!(
            "{command} would take -{parameter} for an operand. Write ({command} …) -{parameter}, or quote it."
        )));
    }
    Ok(())
}

/// `word` is a position, or after a colon the name of what is called.
fn position(word: &str) -> Position {
    match (word, word.strip_prefix(':')) {
        (_, Some(called)) if BlankTest::named(called).is_some() => Position::Test,
        (_, Some(called)) => {
            Function::named(called).map_or(Position::Operand, Position::of_argument)
        }
        ("test", _) => Position::Test,
        ("comparison", _) => Position::Comparison,
        ("logic", _) => Position::Logic,
        ("fallback", _) => Position::Fallback,
        ("branch", _) => Position::Branch,
        ("loop", _) => Position::Loop,
        _ => Position::Operand,
    }
}

fn syntax_error(reason: &str) -> Diagnostic {
    Diagnostic::error("InvalidSyntax", reason)
        .failure(Failure::Syntax)
        .category(Category::ParserError)
}

/// `template` as a script. `ExpandString` will not do: it drops whatever follows a typographic or
/// an escaped quote.
pub(crate) fn here_string(template: &Text) -> Result<String> {
    let mut script = String::from("@\"\n");
    for piece in syntax::pieces(template) {
        match piece {
            Piece::Code(code) => script.push_str(code),
            // Nothing in the text may be taken for the here-string's last line.
            Piece::Plain('\n') | Piece::Escaped('\n') => script.push_str("`n"),
            Piece::Plain('\r') | Piece::Escaped('\r') => script.push_str("`r"),
            Piece::Plain(quote) if syntax::is_double_quote(quote) => script.extend(['`', quote]),
            Piece::Plain('`') => {
                return Err(syntax_error("A backtick at the end escapes nothing."));
            }
            Piece::Plain(character) => script.push(character),
            Piece::Escaped(character) => script.extend(['`', character]),
        }
    }
    Ok(script + "\n\"@")
}
