//! Giving a text to PowerShell, to run or to read.

use pipeline_model::host::Script;
use pipeline_model::{Category, Diagnostic, Host, Map, Result, Text, Value, caseless, map};

use crate::functions::Function;
use crate::syntax::{self, BlankTest, Piece};
use crate::usage::Fact;

/// The code of an error whose message is the parser's reason.
pub(crate) const SYNTAX_ERROR: &str = "InvalidSyntax";

pub(crate) fn run(host: &dyn Host, script: &str, locals: &Map) -> Result<Value> {
    // Building `$Datum` in PowerShell costs as much as the hierarchy is large.
    let mentioned = locals.entries().filter(|local| caseless::contains(script, &local.key));
    let arguments = [script.into(), mentioned.cloned().collect::<Map>().into()];
    host.call_with(Script::Private("Invoke-HandOver"), &arguments, &Map::new())
        .map(Value::from_output)
}

/// Whether `if ($left -eq $right)` holds.
pub(crate) fn equal(host: &dyn Host, left: &Value, right: &Value) -> Result<bool> {
    let operands = map! { "left" => left.clone(), "right" => right.clone() };
    Ok(run(host, "[bool] ($left -eq $right)", &operands)? == Value::Bool(true))
}

/// The facts in PowerShell's own syntax tree of `script`.
pub(crate) fn read_syntax(host: &dyn Host, script: &str) -> Result<Vec<Fact>> {
    let output = host.call(Script::Private("Read-Syntax"), &map! { "Code" => script })?;
    output.as_chunks().0.iter().map(fact).collect()
}

fn fact(row: &[Value; 4]) -> Result<Fact> {
    let [kind, text, name, literal_argument] = row.each_ref().map(Value::scalar_text);
    let [kind, text, name] = [kind, text, name].map(Option::unwrap_or_default);
    Ok(match &*kind {
        "error" => return Err(syntax_error(&text)),
        "read" => Fact::Read(name),
        "write" => Fact::Write { path: name, text },
        "command" => Fact::Command { function: Function::named(&name), literal_argument, text },
        Fact::METHOD_CALL if BlankTest::named(&name).is_some() => Fact::BlankTest(text),
        _ => Fact::Effect { kind, text },
    })
}

fn syntax_error(reason: &str) -> Diagnostic {
    Diagnostic::error(SYNTAX_ERROR, reason).category(Category::ParserError)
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
