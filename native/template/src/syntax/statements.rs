//! Text, `{{ }}` and the tags in `{% %}`.

use std::rc::Rc;

use super::expressions::keyword;
use super::lexer::Kind;
use super::parser::Parser;
use super::{
    Action, Block, Expression, For, Form, Load, Macro, Name, Purpose, Statement, Tag, Target,
};
use crate::fault::{Outcome, fail};

const MOST_BRANCHES: usize = 1_000;

impl<'a> Parser<'a> {
    /// Reads up to one of the tags `ends`, and returns its name too. Without any, it reads the file.
    pub(super) fn statements_until(&mut self, ends: &[&str]) -> Outcome<(Vec<Statement>, &'a str)> {
        let mut statements = Vec::new();
        loop {
            let (line, kind, word) = (self.line(), self.peek(0), self.word(1));
            if let Kind::End = kind {
                return match ends.last() {
                    Some(end) => Err(self.expected(&format!("'{end}'"))),
                    None => Ok((statements, "")),
                };
            }
            self.next += 1;
            let tag = match kind {
                Kind::Text(text) => {
                    statements.push(Statement { tag: Tag::Text(text.clone()), line });
                    continue;
                }
                Kind::OpenPrint => Tag::Print(self.tuple(Self::expression)?),
                _ if ends.contains(&word) && self.eat(word) => return Ok((statements, word)),
                _ => self.nested(Self::tag)?,
            };
            self.close()?;
            statements.push(Statement { tag, line });
        }
    }

    /// The rest of a tag, and what follows up to one of `ends`.
    fn body_until(&mut self, ends: &[&str]) -> Outcome<(Vec<Statement>, &'a str)> {
        self.eat(":");
        self.close()?;
        self.statements_until(ends)
    }

    fn body(&mut self, end: &str, is_in_loop: bool) -> Outcome<Vec<Statement>> {
        let outer = std::mem::replace(&mut self.is_in_loop, is_in_loop);
        let (body, _) = self.body_until(&[end])?;
        self.is_in_loop = outer;
        Ok(body)
    }

    fn tag(&mut self) -> Outcome<Tag> {
        match &*self.name()? {
            "if" => self.branches(),
            "for" => self.repetition(),
            "break" if self.is_in_loop => Ok(Tag::Break),
            "continue" if self.is_in_loop => Ok(Tag::Continue),
            "set" => self.assignment(),
            "filter" => self.capture(None, "endfilter"),
            "with" => self.with(),
            "do" => self.tuple(Self::expression).map(Tag::Do),
            "macro" => self.name().and_then(|name| self.definition(name)).map(Tag::Macro),
            "call" => self.call(),
            "block" => self.block(),
            word @ ("include" | "extends" | "import" | "from") => self.load(word).map(Tag::Load),
            other => fail(format!("syntax error: the tag '{other}' is unknown or out of place")),
        }
    }

    fn branches(&mut self) -> Outcome<Tag> {
        let mut branches = Vec::new();
        while branches.len() < MOST_BRANCHES {
            let condition = self.tuple(Self::condition)?;
            let (body, end) = self.body_until(&["elif", "else", "endif"])?;
            branches.push((condition, body));
            match end {
                "else" => return Ok(Tag::If(branches, self.body("endif", self.is_in_loop)?)),
                "endif" => return Ok(Tag::If(branches, Vec::new())),
                _ => {}
            }
        }
        fail(format!("an 'if' has more than the limit of {MOST_BRANCHES} branches"))
    }

    fn repetition(&mut self) -> Outcome<Tag> {
        let target = self.targets()?;
        self.expect("in")?;
        let items = self.tuple(Self::condition)?;
        let condition = self.eat("if").then(|| self.expression()).transpose()?;
        let is_recursive = self.eat("recursive");
        let outer = std::mem::replace(&mut self.is_in_loop, true);
        let (body, end) = self.body_until(&["else", "endfor"])?;
        self.is_in_loop = outer;
        let otherwise = if end == "else" { self.body("endfor", false)? } else { Vec::new() };
        Ok(Tag::For(For { target, items, condition, is_recursive, body, otherwise }.into()))
    }

    fn targets(&mut self) -> Outcome<Target> {
        let only = self.target()?;
        if self.word(0) != "," {
            return Ok(only);
        }
        let mut targets = vec![only];
        while self.eat(",") && self.word(0) != ")" {
            targets.push(self.target()?);
        }
        Ok(Target::Several(targets))
    }

    fn target(&mut self) -> Outcome<Target> {
        if self.eat("(") {
            let targets = self.nested(Self::targets)?;
            return self.expect(")").map(|()| targets);
        }
        let name = self.name()?;
        if keyword(&name).is_some() || (self.is_in_loop && &*name == "loop") {
            return fail(format!("syntax error: '{name}' cannot be given a value"));
        }
        Ok(if self.eat(".") { Target::Member(name, self.name()?) } else { Target::Name(name) })
    }

    fn assignment(&mut self) -> Outcome<Tag> {
        let target = self.targets()?;
        if self.eat("=") {
            return Ok(Tag::Set(target, self.tuple(Self::expression)?));
        }
        self.capture(Some(target), "endset")
    }

    fn capture(&mut self, target: Option<Target>, end: &str) -> Outcome<Tag> {
        let mut filters = Vec::new();
        while (target.is_none() && filters.is_empty()) || self.eat("|") {
            filters.extend(self.step(Self::filter)?);
        }
        Ok(Tag::Capture(target, filters, self.body(end, false)?))
    }

    fn with(&mut self) -> Outcome<Tag> {
        let mut assignments = Vec::new();
        while !self.is_at_close() && (assignments.is_empty() || self.eat(",")) {
            let target = self.targets()?;
            self.expect("=")?;
            assignments.push((target, self.expression()?));
        }
        Ok(Tag::With(assignments, self.body("endwith", self.is_in_loop)?))
    }

    fn definition(&mut self, name: Name) -> Outcome<Rc<Macro>> {
        self.expect("(")?;
        let parameters = self.list(")", Self::parameter)?;
        self.macro_body(name, parameters, "endmacro")
    }

    fn parameter(&mut self) -> Outcome<(Name, Option<Expression>)> {
        Ok((self.name()?, self.eat("=").then(|| self.expression()).transpose()?))
    }

    fn macro_body(
        &mut self,
        name: Name,
        parameters: Vec<(Name, Option<Expression>)>,
        end: &str,
    ) -> Outcome<Rc<Macro>> {
        let (first, body) = (self.next, self.body(end, false)?);
        let tokens = &self.tokens[first..self.next];
        let is_named = |extra: &&str| {
            parameters.iter().all(|(name, _)| **name != **extra)
                && tokens.iter().any(|it| matches!(it.kind, Kind::Name(name) if name == *extra))
        };
        let extras = ["varargs", "kwargs", "caller"].into_iter().filter(is_named).collect();
        Ok(Macro { name, parameters, extras, body }.into())
    }

    fn call(&mut self) -> Outcome<Tag> {
        let parameters = if self.eat("(") { self.list(")", Self::parameter)? } else { Vec::new() };
        let call = self.expression()?;
        let last = if let Form::Chain(_, steps) = &call.form { steps.last() } else { None };
        if !last.is_some_and(|it| matches!(it.action, Action::Call(_) | Action::Method(..))) {
            return fail("syntax error: 'call' needs a call of a macro");
        }
        Ok(Tag::Call(call, self.macro_body("caller".into(), parameters, "endcall")?))
    }

    fn block(&mut self) -> Outcome<Tag> {
        let (name, is_scoped, is_required) =
            (self.name()?, self.eat("scoped"), self.eat("required"));
        let body = self.body("endblock", false)?;
        self.eat(&name);
        let block = Rc::new(Block { name: name.clone(), is_scoped, is_required, body });
        if self.blocks.insert(name.clone(), block.clone()).is_some() {
            return fail(format!("the block '{name}' is defined twice"));
        }
        Ok(Tag::Block(block))
    }

    fn load(&mut self, word: &str) -> Outcome<Load> {
        let paths = self.expression()?;
        let purpose = match word {
            "include" => Purpose::Include { may_be_missing: self.eat_all(&["ignore", "missing"]) },
            "import" => Purpose::ImportAs(self.expect("as").and_then(|()| self.name())?),
            "from" => Purpose::ImportFrom(self.imported_names()?),
            _ => return Ok(Load { paths, purpose: Purpose::Extends, has_context: true }),
        };
        let has_context = self.eat_all(&["with", "context"])
            || (!self.eat_all(&["without", "context"]) && word == "include");
        Ok(Load { paths, purpose, has_context })
    }

    fn imported_names(&mut self) -> Outcome<Vec<(Name, Name)>> {
        self.expect("import")?;
        let mut names = Vec::new();
        while names.is_empty() || (self.eat(",") && self.word(1) != "context") {
            let name = self.name()?;
            names.push((name.clone(), if self.eat("as") { self.name()? } else { name }));
        }
        Ok(names)
    }
}
