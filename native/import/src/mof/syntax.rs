//! Parsing the instances of a compiled MOF document. No message quotes it, since it holds passwords.

use std::iter::Peekable;
use std::path::Path;
use std::sync::Arc;
use std::vec;

use pipeline_engines::mof_tokens::{tokens, unquote};
use pipeline_model::{Diagnostic, Entry, Map, Number, Origin, Result, Text, Value, document};

pub(super) struct Instance {
    pub class: Text,
    /// The name by which later ones refer to it, without its `$`.
    pub alias: Option<Text>,
    pub properties: Map,
}

/// Gives the value that a reference to an earlier instance stands for.
pub(super) type Resolver<'a> = &'a mut dyn FnMut(&str, &Origin) -> Result<Value>;

pub(super) struct Parser<'a> {
    file: Arc<Path>,
    /// Each with its line.
    tokens: Peekable<vec::IntoIter<(&'a str, usize)>>,
    line: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(file: &Path, text: &'a str) -> Self {
        let (mut line, mut counted) = (1, 0);
        let placed = tokens(text).map(|token| {
            line += text[counted..token.start()].matches('\n').count();
            counted = token.start();
            (token.as_str(), line)
        });
        Self {
            file: file.into(),
            tokens: placed.collect::<Vec<_>>().into_iter().peekable(),
            line: 1,
        }
    }

    /// `None` at the end of the document.
    pub(super) fn instance(&mut self, resolve: Resolver<'_>) -> Result<Option<Instance>> {
        if self.tokens.peek().is_none() {
            return Ok(None);
        }
        self.expect("instance")?;
        let origin = self.origin();
        self.expect("of")?;
        let class = self.word()?.into();
        let alias =
            self.take("as").then(|| self.expect("$").and_then(|()| self.word())).transpose()?;
        self.expect("{")?;
        let mut properties = Map::new().with_origin(Some(origin));
        while !self.take("}") {
            let (key, origin) = (self.word()?, self.origin());
            self.expect("=")?;
            let entry = Entry {
                key: key.into(),
                value: self.value(resolve)?,
                origin: Some(origin.clone()),
            };
            if properties.insert_entry(entry).is_some() {
                return Err(document::problem(
                    "DuplicateKey",
                    &origin,
                    &format!("'{key}' is given twice"),
                ));
            }
            self.expect(";")?;
        }
        self.expect(";")?;
        Ok(Some(Instance { class, alias: alias.map(Text::from), properties }))
    }

    fn value(&mut self, resolve: Resolver<'_>) -> Result<Value> {
        if !self.take("{") {
            return self.single_value(resolve);
        }
        let mut items = Vec::new();
        while !self.take("}") {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(self.single_value(resolve)?);
        }
        Ok(items.into())
    }

    fn single_value(&mut self, resolve: Resolver<'_>) -> Result<Value> {
        let token = self.next().ok_or_else(|| self.expected("a value"))?;
        if let Some(mut text) = unquote(token) {
            // Strings that follow one another are one string.
            while let Some(more) = self.tokens.peek().and_then(|(token, _)| unquote(token)) {
                text.push_str(&more);
                self.next();
            }
            return Ok(text.into());
        }
        match &*token.to_ascii_lowercase() {
            "$" => resolve(self.word()?, &self.origin()),
            "null" => Ok(Value::Null),
            "true" => Ok(true.into()),
            "false" => Ok(false.into()),
            numeral => number(numeral).map(Value::from).ok_or_else(|| self.expected("a value")),
        }
    }

    fn word(&mut self) -> Result<&'a str> {
        let word = self
            .next()
            .filter(|it| it.starts_with(|first: char| first.is_alphabetic() || first == '_'));
        word.ok_or_else(|| self.expected("a name"))
    }

    fn expect(&mut self, wanted: &str) -> Result<()> {
        let found = self.next().filter(|token| token.eq_ignore_ascii_case(wanted));
        found.map(drop).ok_or_else(|| self.expected(&format!("'{wanted}'")))
    }

    fn take(&mut self, wanted: &str) -> bool {
        self.tokens.peek().is_some_and(|(token, _)| token.eq_ignore_ascii_case(wanted))
            && self.next().is_some()
    }

    fn next(&mut self) -> Option<&'a str> {
        let (token, line) = self.tokens.next()?;
        self.line = line;
        Some(token)
    }

    fn origin(&self) -> Origin {
        Origin::new(self.file.clone(), self.line)
    }

    fn expected(&self, what: &str) -> Diagnostic {
        document::problem("InvalidSyntax", &self.origin(), &format!("{what} is expected here"))
            .help("The file must be a MOF document as the DSC compiler writes it. It may be cut short.")
    }
}

fn number(numeral: &str) -> Option<Number> {
    match numeral.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16).ok().map(Number::narrowest),
        None if numeral.contains('.') => numeral.parse().ok().map(Number::Double),
        None => Number::parse_integer(numeral),
    }
}
