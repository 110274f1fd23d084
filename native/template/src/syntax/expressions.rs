//! Expressions, from the loosest operator to the tightest.

use super::lexer::Kind;
use super::parser::Parser;
use super::{Action, Argument, Expression, Form, Name, Passing, Step};
use crate::fault::{Outcome, fail};
use crate::value::{Arithmetic, Comparison, Value};

/// By precedence, the loosest first.
const ARITHMETIC: [&[Arithmetic]; 4] = {
    use Arithmetic::{Add, Divide, FloorDivide, Join, Multiply, Power, Remainder, Subtract};
    [&[Add, Subtract], &[Join], &[Multiply, Divide, FloorDivide, Remainder], &[Power]]
};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Outcome<Expression> {
        self.nested(|parser| {
            let (first, then) = (parser.next, parser.condition()?);
            if !parser.eat("if") {
                return Ok(then);
            }
            let (then, condition) = (then.into(), parser.condition()?.into());
            let otherwise = parser.eat("else").then(|| parser.expression()).transpose()?;
            let choice = Form::Choice { condition, then, otherwise: otherwise.map(Box::new) };
            Ok(parser.since(first, choice))
        })
    }

    /// An expression without an `if` of its own.
    pub(super) fn condition(&mut self) -> Outcome<Expression> {
        self.logic("or", |parser| parser.logic("and", Self::negation))
    }

    /// One `item`, or several with commas between them, which make a tuple.
    pub(super) fn tuple(
        &mut self,
        item: fn(&mut Self) -> Outcome<Expression>,
    ) -> Outcome<Expression> {
        let (first, only) = (self.next, item(self)?);
        if self.word(0) != "," {
            return Ok(only);
        }
        let mut items = vec![only];
        while self.eat(",") && !self.is_at_close() && self.word(0) != ")" {
            items.push(item(self)?);
        }
        Ok(self.since(first, Form::Tuple(items)))
    }

    fn logic(
        &mut self,
        word: &str,
        operand: fn(&mut Self) -> Outcome<Expression>,
    ) -> Outcome<Expression> {
        let (first, only) = (self.next, operand(self)?);
        if self.word(0) != word {
            return Ok(only);
        }
        let mut operands = vec![only];
        while self.eat(word) {
            operands.push(operand(self)?);
        }
        Ok(self.since(first, Form::Logic { stops_at: word == "or", operands }))
    }

    fn negation(&mut self) -> Outcome<Expression> {
        let first = self.next;
        if self.eat("not") {
            let operand = self.nested(Self::negation)?;
            return Ok(self.since(first, Form::Not(operand.into())));
        }
        let (left, mut others) = (self.arithmetic(0)?, Vec::new());
        while let Some(&operator) = Comparison::ALL.iter().find(|it| self.eat_all(it.words())) {
            others.push((operator, self.arithmetic(0)?));
        }
        Ok(if others.is_empty() {
            left
        } else {
            self.since(first, Form::Compare(left.into(), others))
        })
    }

    fn arithmetic(&mut self, precedence: usize) -> Outcome<Expression> {
        let Some(operators) = ARITHMETIC.get(precedence) else { return self.filtered() };
        let (first, left, mut others) = (self.next, self.arithmetic(precedence + 1)?, Vec::new());
        while let Some(&operator) = operators.iter().find(|it| self.eat(it.symbol())) {
            others.push((operator, self.arithmetic(precedence + 1)?));
        }
        Ok(if others.is_empty() {
            left
        } else {
            self.since(first, Form::Calculate(left.into(), others))
        })
    }

    fn filtered(&mut self) -> Outcome<Expression> {
        let first = self.next;
        let (subject, mut steps) = match self.signed()? {
            Expression { form: Form::Chain(subject, steps), span, .. }
                if span.start == self.tokens[first].span.start =>
            {
                (*subject, steps)
            }
            other => (other, Vec::new()),
        };
        while let Some(step) = self.step(Self::filter_or_test)? {
            steps.push(step);
        }
        Ok(self.chain(first, subject, steps))
    }

    fn signed(&mut self) -> Outcome<Expression> {
        let (first, is_negative) = (self.next, self.word(0) == "-");
        if !self.eat("-") && !self.eat("+") {
            return self.accessed();
        }
        let operand = self.nested(Self::signed)?.into();
        Ok(self.since(first, Form::Signed { is_negative, operand }))
    }

    fn accessed(&mut self) -> Outcome<Expression> {
        let (first, subject, mut steps) = (self.next, self.primary()?, Vec::new());
        while let Some(step) = self.step(Self::access)? {
            steps.push(step);
        }
        Ok(self.chain(first, subject, steps))
    }

    fn chain(&self, first: usize, subject: Expression, steps: Vec<Step>) -> Expression {
        if steps.is_empty() {
            subject
        } else {
            self.since(first, Form::Chain(subject.into(), steps))
        }
    }

    pub(super) fn step(
        &mut self,
        parse: fn(&mut Self) -> Outcome<Option<Action>>,
    ) -> Outcome<Option<Step>> {
        let line = self.line();
        Ok(parse(self)?.map(|action| Step { action, line, end: self.end() }))
    }

    fn access(&mut self) -> Outcome<Option<Action>> {
        Ok(Some(if self.eat(".") {
            if let Kind::Constant(Value::Whole(_)) = self.peek(0) {
                return Ok(Some(Action::Index(self.primary()?)));
            }
            let name = self.name()?;
            if self.word(0) == "(" {
                Action::Method(name, self.arguments()?)
            } else {
                Action::Member(name)
            }
        } else if self.eat("[") {
            let subscript = self.subscript()?;
            self.expect("]")?;
            subscript
        } else if self.word(0) == "(" {
            Action::Call(self.arguments()?)
        } else {
            return Ok(None);
        }))
    }

    fn subscript(&mut self) -> Outcome<Action> {
        let bound = |parser: &mut Self| {
            (!matches!(parser.word(0), ":" | "]")).then(|| parser.expression()).transpose()
        };
        let start = bound(self)?;
        if !self.eat(":") {
            return start.map(Action::Index).ok_or_else(|| self.expected("an index"));
        }
        let stop = bound(self)?;
        let stride = if self.eat(":") { bound(self)? } else { None };
        Ok(Action::Slice([start, stop, stride].into()))
    }

    fn filter_or_test(&mut self) -> Outcome<Option<Action>> {
        if self.eat("|") {
            return self.filter();
        }
        if !self.eat("is") {
            return Ok(None);
        }
        let (is_negated, name) = (self.eat("not"), self.dotted_name()?);
        let has_bare_argument = match self.peek(0) {
            Kind::Name(word) => !matches!(*word, "else" | "or" | "and"),
            other => matches!(other, Kind::Constant(_) | Kind::Symbol("[" | "{")),
        };
        let arguments = if has_bare_argument {
            vec![Argument { passing: Passing::ByPosition, value: self.accessed()? }]
        } else {
            self.arguments()?
        };
        Ok(Some(Action::Test { name, arguments, is_negated }))
    }

    pub(super) fn filter(&mut self) -> Outcome<Option<Action>> {
        Ok(Some(Action::Filter(self.dotted_name()?, self.arguments()?)))
    }

    fn dotted_name(&mut self) -> Outcome<Name> {
        let mut parts = vec![self.name()?];
        while self.eat(".") {
            parts.push(self.name()?);
        }
        Ok(parts.join(".").into())
    }

    /// None, without a bracket.
    fn arguments(&mut self) -> Outcome<Vec<Argument>> {
        if !self.eat("(") {
            return Ok(Vec::new());
        }
        let (mut has_named, mut has_items, mut has_entries) = (false, false, false);
        self.list(")", |parser| {
            let passing = if has_entries {
                return fail("syntax error: an argument follows the one with **");
            } else if parser.eat("**") {
                has_entries = true;
                Passing::Entries
            } else if parser.word(1) == "=" {
                has_named = true;
                Passing::ByName(parser.name().and_then(|name| parser.expect("=").map(|()| name))?)
            } else if has_items {
                return fail("syntax error: an argument without a name follows the one with *");
            } else if parser.eat("*") {
                has_items = true;
                Passing::Items
            } else if has_named {
                return fail("syntax error: an argument without a name follows one with a name");
            } else {
                Passing::ByPosition
            };
            Ok(Argument { passing, value: parser.expression()? })
        })
    }

    fn primary(&mut self) -> Outcome<Expression> {
        let (first, kind) = (self.next, self.peek(0));
        if !matches!(kind, Kind::Name(_) | Kind::Constant(_) | Kind::Symbol("(" | "[" | "{")) {
            return Err(self.expected("a value"));
        }
        self.next += 1;
        let form = match kind {
            Kind::Name(name) => {
                keyword(name).map_or_else(|| Form::Name(Name::from(*name)), Form::Constant)
            }
            Kind::Constant(Value::Text(text)) => Form::Constant(self.adjacent_texts(text)),
            Kind::Constant(number) => Form::Constant(number.clone()),
            Kind::Symbol("[") => Form::List(self.list("]", Self::expression)?),
            Kind::Symbol("{") => Form::Map(self.list("}", Self::entry)?),
            _ if self.eat(")") => Form::Tuple(Vec::new()),
            _ => {
                let inner = self.tuple(Self::expression)?;
                return self.expect(")").map(|()| inner);
            }
        };
        Ok(self.since(first, form))
    }

    fn adjacent_texts(&mut self, first: &str) -> Value {
        let mut text = first.to_owned();
        while let Kind::Constant(Value::Text(more)) = self.peek(0) {
            text.push_str(more);
            self.next += 1;
        }
        text.into()
    }

    fn entry(&mut self) -> Outcome<(Expression, Expression)> {
        let key = self.expression()?;
        self.expect(":")?;
        Ok((key, self.expression()?))
    }
}

pub(super) fn keyword(name: &str) -> Option<Value> {
    match name {
        "true" | "True" => Some(true.into()),
        "false" | "False" => Some(false.into()),
        "none" | "None" => Some(Value::None),
        _ => None,
    }
}
