//! Operators, member access and the values that they apply to.

use pipeline_model::Number;

use super::parser::{Mark, Parser, is_name_character, require};
use super::{BlankTest, Expression, Method, Operator, Step};
use crate::fact::Fact;
use crate::limits;

impl Parser<'_> {
    /// `commas` is false where a comma separates a method's arguments.
    pub(super) fn expression(&mut self, commas: bool) -> Option<Expression> {
        self.operation(0, commas)
    }

    fn operation(&mut self, precedence: u8, commas: bool) -> Option<Expression> {
        if precedence > Operator::TIGHTEST {
            return if commas { self.list() } else { self.unary() };
        }
        let first = self.operation(precedence + 1, commas)?;
        let mut others = Vec::new();
        loop {
            let before = self.rest;
            match self.operator() {
                Some(operator) if operator.precedence() == precedence => {
                    self.skip_lines();
                    others.push((operator, self.operation(precedence + 1, commas)?));
                }
                _ => {
                    self.rest = before;
                    break;
                }
            }
        }
        Some(if others.is_empty() { first } else { Expression::Operation(first.into(), others) })
    }

    fn operator(&mut self) -> Option<Operator> {
        self.skip_blanks();
        match self.next()? {
            '+' => Some(Operator::Add),
            '*' => Some(Operator::Multiply),
            '/' => Some(Operator::Divide),
            '%' => Some(Operator::Remainder),
            '-' => match self.take_while(|next| next.is_ascii_alphabetic()) {
                "" => (self.peek() != Some('-')).then_some(Operator::Subtract),
                word => {
                    require(self.rest.starts_with([' ', '\t', '\r', '\n', '(', '$', '\'', '"']))?;
                    Operator::named(&word.to_ascii_lowercase())
                }
            },
            _ => None,
        }
    }

    fn list(&mut self) -> Option<Expression> {
        let mut items = self.separated(Self::unary)?;
        if items.len() == 1 { items.pop() } else { Some(Expression::List(items)) }
    }

    fn separated(&mut self, rule: fn(&mut Self) -> Option<Expression>) -> Option<Vec<Expression>> {
        let mut items = vec![rule(self)?];
        loop {
            self.skip_blanks();
            if !self.eat(",") {
                return Some(items);
            }
            self.skip_lines();
            items.push(rule(self)?);
        }
    }

    fn unary(&mut self) -> Option<Expression> {
        if self.eat_word("-not") || (self.eat("!") && self.negation_follows()?) {
            self.skip_blanks();
            return Some(Expression::Not(self.nested(Self::unary)?.into()));
        }
        match self.peek()? {
            '-' | '0'..='9' => Some(Expression::Constant(self.number()?.into())),
            '[' => self.blank_test(),
            _ => self.access(),
        }
    }

    /// After `!`, a digit or letter can make a command's name.
    fn negation_follows(&self) -> Option<bool> {
        self.rest.starts_with([' ', '$', '(', '[']).then_some(true)
    }

    /// Decimal digits, with no exponent or suffix.
    pub(super) fn number(&mut self) -> Option<Number> {
        let written = self.rest;
        let negative = self.eat("-");
        let digits = self.take_while(|next| is_name_character(next) || next == '.');
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        require(digits.len() <= 18 && digits.splitn(2, '.').all(is_digits))?;
        let text = &written[..written.len() - self.rest.len()];
        let number =
            Number::parse_integer(text).or_else(|| text.parse().ok().map(Number::Double))?;
        require(!(negative && number.to_f64() == 0.0))?;
        Some(number)
    }

    fn blank_test(&mut self) -> Option<Expression> {
        let start = self.mark();
        let name = self.take_while(|next| next.is_ascii_alphabetic() || "[].:".contains(next));
        let test = BlankTest::named(name)?;
        let argument = self.between(["(", ")"], |parser| parser.expression(false))?;
        self.note(start, Fact::BlankTest);
        Some(Expression::BlankTest(test, argument.into()))
    }

    /// A value with its members, indexes and method calls.
    pub(super) fn access(&mut self) -> Option<Expression> {
        let start = self.mark();
        let target = self.primary()?;
        let mut steps = Vec::new();
        while self.rest.starts_with(['.', '[']) {
            // Each method call notes all the text before it.
            require(steps.len() < limits::DEPTH)?;
            steps.push(if self.eat(".") {
                self.member(start)?
            } else {
                Step::Index(self.between(["[", "]"], |parser| parser.expression(true))?)
            });
        }
        Some(if steps.is_empty() { target } else { Expression::Access(target.into(), steps) })
    }

    fn member(&mut self, start: Mark<'_>) -> Option<Step> {
        if self.rest.starts_with(['(', '\'', '"', '$']) {
            return self.primary().map(Step::Member);
        }
        require(self.peek()?.is_ascii_alphabetic() || self.peek()? == '_')?;
        let name = self.take_while(is_name_character);
        if self.peek() != Some('(') {
            return Some(Step::Member(Expression::Constant(name.into())));
        }
        let method = Method::named(name)?;
        let arguments = self.between(["(", ")"], |parser| match parser.peek()? {
            ')' => Some(Vec::new()),
            _ => parser.separated(|parser| parser.expression(false)),
        })?;
        self.note(start, |text| Fact::Effect { kind: Fact::METHOD_CALL.into(), text });
        Some(Step::Method(method, arguments))
    }

    fn primary(&mut self) -> Option<Expression> {
        match self.peek()? {
            '\'' | '"' => self.quoted(),
            '(' => self.between(["(", ")"], Self::pipeline),
            '@' => Some(Expression::Array(self.between(["@(", ")"], Self::statements)?.into())),
            '$' if self.rest.starts_with("$(") => self.between(["$(", ")"], Self::statements),
            '$' => self.variable(),
            _ => None,
        }
    }
}
