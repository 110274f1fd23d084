//! A text with what is known about it, and the cache that keeps this for a run.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use pipeline_model::{Host, Map, Result, Text, Value};

use crate::native::{self, Stop};
use crate::syntax::{self, Expression};
use crate::usage::Fact;
use crate::{hand_over, limits, rewrite};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Template,
    Code,
    Condition,
}

pub(crate) struct Parsed {
    form: Form,
    /// What is run: for a condition, the rewritten text.
    source: Text,
    /// Absent when only PowerShell can parse the source.
    tree: Option<Expression>,
    facts: OnceCell<Vec<Fact>>,
}

impl Parsed {
    fn new(form: Form, text: &Text) -> Self {
        let source = match form {
            Form::Condition => rewrite::empty_argument_lists(text).into(),
            Form::Template | Form::Code => text.clone(),
        };
        let parse = if form == Form::Template { syntax::template } else { syntax::code };
        let (tree, facts) = parse(&source).unzip();
        Self { form, source, tree, facts: facts.map_or_else(OnceCell::new, OnceCell::from) }
    }

    /// Fails with the code [`hand_over::SYNTAX_ERROR`] when the source does not parse.
    pub(crate) fn facts(&self, host: &dyn Host) -> Result<&[Fact]> {
        if let Some(facts) = self.facts.get() {
            return Ok(facts);
        }
        let facts = hand_over::read_syntax(host, &self.script()?)?;
        Ok(self.facts.get_or_init(|| facts))
    }

    pub(crate) fn evaluate(&self, host: &dyn Host, locals: &Map) -> Result<Value> {
        self.evaluate_natively(host, locals).unwrap_or_else(|| self.hand_over(host, locals))
    }

    pub(crate) fn evaluate_natively(&self, host: &dyn Host, locals: &Map) -> Option<Result<Value>> {
        match native::evaluate(host, self.tree.as_ref()?, locals) {
            Ok(value) => Some(Ok(value)),
            Err(Stop::Failed(error)) => Some(Err(error)),
            Err(Stop::Unsure) => None,
        }
    }

    fn hand_over(&self, host: &dyn Host, locals: &Map) -> Result<Value> {
        hand_over::run(host, &self.script()?, locals).or_else(|error| {
            // Where the cause is the syntax, the parser's own words say it best.
            self.facts(host)?;
            Err(error)
        })
    }

    /// The source as a script that PowerShell can safely be given.
    fn script(&self) -> Result<String> {
        if self.form == Form::Template {
            limits::check(syntax::embedded_expressions(&self.source).flat_map(str::chars))?;
            hand_over::here_string(&self.source)
        } else {
            limits::check(self.source.chars())?;
            Ok(self.source.to_string())
        }
    }
}

#[derive(Default)]
pub(crate) struct Cache(RefCell<Entries>);

#[derive(Default)]
struct Entries {
    by_form: [HashMap<Text, Rc<Parsed>>; 3],
    weight: usize,
}

impl Cache {
    /// In bytes of source. A full cache starts again, because parsing is cheap.
    const CAPACITY: usize = 2 * 1024 * 1024;
    const WEIGHT_OF_AN_ENTRY: usize = 64;

    pub(crate) fn parsed(&self, form: Form, text: &str) -> Rc<Parsed> {
        let mut entries = self.0.borrow_mut();
        if let Some(parsed) = entries.by_form[form as usize].get(text) {
            return Rc::clone(parsed);
        }
        if entries.weight > Self::CAPACITY {
            *entries = Entries::default();
        }
        let text = Text::from(text);
        let parsed = Rc::new(Parsed::new(form, &text));
        entries.weight += text.len() + Self::WEIGHT_OF_AN_ENTRY;
        entries.by_form[form as usize].insert(text, Rc::clone(&parsed));
        parsed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_keeps_a_parse_until_it_is_full() {
        let cache = Cache::default();
        let first = cache.parsed(Form::Template, "$a");
        assert!(Rc::ptr_eq(&first, &cache.parsed(Form::Template, "$a")));
        assert!(!Rc::ptr_eq(&first, &cache.parsed(Form::Code, "$a")));
        for number in 0..Cache::CAPACITY / Cache::WEIGHT_OF_AN_ENTRY {
            cache.parsed(Form::Template, &number.to_string());
        }
        assert_eq!(Rc::strong_count(&first), 1);
    }
}
