//! From a template's text to its tree, by the grammar of Jinja2.

mod expressions;
mod lexer;
mod literals;
mod parser;
mod settings;
mod statements;
mod tree;

use std::rc::Rc;

pub(crate) use literals::control_character;
use pipeline_model::Text;
pub(crate) use settings::Settings;
pub(crate) use tree::*;

use crate::fault::{Outcome, Place};

/// One file, parsed.
pub(crate) struct Document {
    pub path: Rc<str>,
    pub text: Text,
    pub body: Vec<Statement>,
    pub blocks: Blocks,
}

impl Document {
    /// `start` is where the template begins, after any line of settings.
    pub(crate) fn parse(
        path: &str,
        text: Text,
        start: usize,
        settings: &Settings,
    ) -> Outcome<Self> {
        let path = Rc::from(path);
        let tokens = lexer::tokens(&path, &text, start, settings)?;
        let (body, blocks) = parser::Parser::new(&path, &tokens).document()?;
        Ok(Self { path, text, body, blocks })
    }

    pub(crate) fn place(&self, line: usize) -> Place {
        Place { path: self.path.clone(), line }
    }
}
