//! PowerShell data files: the constant subset of the language that `Import-PowerShellDataFile` reads.

mod numbers;
mod strings;

use std::path::Path;
use std::sync::Arc;

use pipeline_model::{
    Diagnostic, Entry, Map, Origin, Result, Text, Value, caseless, document, limits,
};

use crate::data;

/// Parses a data file, which holds one hashtable or nothing. `file` is what origins and errors name.
pub fn parse(text: &str, file: &Path) -> Result<Value> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut parser = Parser { rest: &text, line: 1, depth: 0, file: file.into() };
    parser.skip_separators()?;
    if parser.rest.is_empty() {
        return Ok(Value::Null);
    }
    let start = parser.origin();
    let value = parser.operand()?;
    parser.skip_separators()?;
    match value {
        // A comma after a value adds a level that the parser had not counted on its way down.
        _ if data::is_deeper_than(&value, limits::NESTING) => Err(document::too_deep(&start)),
        Value::Map(_) if parser.rest.is_empty() => Ok(value),
        Value::Map(_) => Err(parser.error("more follows the hashtable")),
        _ => Err(syntax_error(&start, "a data file must hold a hashtable, @{ }")),
    }
}

struct Parser<'a> {
    rest: &'a str,
    line: usize,
    depth: usize,
    file: Arc<Path>,
}

impl<'a> Parser<'a> {
    /// One value, or several with commas between them.
    fn expression(&mut self) -> Result<Value> {
        let mut items = vec![self.operand()?];
        while {
            self.skip_blanks()?;
            self.eat(",")
        } {
            self.skip_lines()?;
            items.push(self.operand()?);
        }
        Ok(Value::from_output(items))
    }

    fn operand(&mut self) -> Result<Value> {
        if self.depth > limits::NESTING {
            return Err(document::too_deep(&self.origin()));
        }
        self.depth += 1;
        let value = self.unbounded_operand();
        self.depth -= 1;
        value
    }

    fn unbounded_operand(&mut self) -> Result<Value> {
        let start = self.origin();
        if self.eat("[ordered]") {
            self.skip_blanks()?;
        }
        if self.eat("@{") {
            self.hashtable(start)
        } else if self.eat("@(") {
            self.array(&start)
        } else if self.eat(",") {
            self.skip_lines()?;
            Ok(vec![self.operand()?].into())
        } else if self.eat("(") {
            self.parenthesised()
        } else if let Some(text) = self.string()? {
            Ok(text.into())
        } else {
            self.constant()
        }
    }

    fn hashtable(&mut self, start: Origin) -> Result<Value> {
        let mut map = Map::new();
        while !self.closes("}", &start)? {
            let origin = self.origin();
            let key = self.key()?;
            self.skip_blanks()?;
            if !self.eat("=") {
                return Err(self.error(&format!("'=' is missing after the key '{key}'")));
            }
            self.skip_lines()?;
            let value = self.statement('}')?;
            if let Some(first) =
                map.insert_entry(Entry { key, value, origin: Some(origin.clone()) })
            {
                let line = first.origin.map_or(0, |origin| origin.line);
                let reason = format!("the key '{}' is already given on line {line}", first.key);
                return Err(document::problem("DuplicateKey", &origin, &reason));
            }
        }
        Ok(map.with_origin(Some(start)).into())
    }

    /// As in PowerShell, each statement in `@( )` adds its items, not itself.
    fn array(&mut self, start: &Origin) -> Result<Value> {
        let mut items = Vec::new();
        while !self.closes(")", start)? {
            match self.statement(')')? {
                Value::List(several) => items.extend_from_slice(&several),
                one => items.push(one),
            }
        }
        Ok(items.into())
    }

    fn parenthesised(&mut self) -> Result<Value> {
        self.skip_lines()?;
        let value = self.expression()?;
        self.skip_lines()?;
        if self.eat(")") { Ok(value) } else { Err(self.not_data()) }
    }

    fn statement(&mut self, closing: char) -> Result<Value> {
        let value = self.expression()?;
        if self.rest.is_empty() || self.rest.starts_with(['\n', ';', closing]) {
            Ok(value)
        } else {
            Err(self.not_data())
        }
    }

    fn key(&mut self) -> Result<Text> {
        if let Some(text) = self.string()? {
            return Ok(text.into());
        }
        let word = self.next_word();
        if word.is_empty() || word.starts_with('$') {
            return Err(self.not_data());
        }
        Ok(self.advance(word.len()).into())
    }

    fn constant(&mut self) -> Result<Value> {
        let word = self.next_word();
        let value = match word.to_ascii_lowercase().as_str() {
            "$true" => true.into(),
            "$false" => false.into(),
            "$null" => Value::Null,
            other => numbers::parse(other).ok_or_else(|| self.not_data())?,
        };
        self.advance(word.len());
        Ok(value)
    }

    fn next_word(&self) -> &'a str {
        let is_part = |c: char| c.is_alphanumeric() || "_-+.$".contains(c);
        &self.rest[..self.rest.find(|c| !is_part(c)).unwrap_or(self.rest.len())]
    }

    fn closes(&mut self, closing: &str, start: &Origin) -> Result<bool> {
        self.skip_separators()?;
        if self.rest.is_empty() {
            return Err(syntax_error(start, &format!("the closing '{closing}' is missing")));
        }
        Ok(self.eat(closing))
    }

    /// Skips blanks, comments and continued lines, up to the end of the line.
    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
            if self.eat("<#") {
                let end = self
                    .rest
                    .find("#>")
                    .ok_or_else(|| self.error("the comment has no closing '#>'"))?;
                self.advance(end + "#>".len());
            } else if self.eat("#") {
                self.advance(self.rest.find('\n').unwrap_or(self.rest.len()));
            } else if !self.eat("`\n") {
                return Ok(());
            }
        }
    }

    fn skip_lines(&mut self) -> Result<()> {
        self.skip_blanks()?;
        while self.eat("\n") {
            self.skip_blanks()?;
        }
        Ok(())
    }

    fn skip_separators(&mut self) -> Result<()> {
        self.skip_lines()?;
        while self.eat(";") {
            self.skip_lines()?;
        }
        Ok(())
    }

    fn eat(&mut self, token: &str) -> bool {
        let rest = caseless::strip_prefix(self.rest, token);
        rest.map(|rest| self.advance(self.rest.len() - rest.len())).is_some()
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += taken.matches('\n').count();
        self.rest = rest;
        taken
    }

    fn origin(&self) -> Origin {
        Origin::new(self.file.clone(), self.line)
    }

    fn not_data(&self) -> Diagnostic {
        let found: String = self.rest.chars().take_while(|c| *c != '\n').take(30).collect();
        let reason = if found.is_empty() {
            "something is missing".into()
        } else {
            format!("'{found}' is not expected")
        };
        self.error(&reason).help(
            "A data file holds only hashtables, arrays, quoted strings, numbers, $true, $false and $null.",
        )
    }

    fn error(&self, reason: &str) -> Diagnostic {
        syntax_error(&self.origin(), reason)
    }
}

fn syntax_error(origin: &Origin, reason: &str) -> Diagnostic {
    document::problem("InvalidSyntax", origin, reason)
}
