//! Statements: `if`, function calls and bare expressions.

use pipeline_model::Text;

use super::Expression;
use super::parser::{Parser, is_name_character, require};
use crate::fact::Fact;
use crate::further::Further;
use crate::vocabulary::Function;

impl Parser<'_> {
    pub(super) fn statements(&mut self) -> Option<Expression> {
        let mut statements = Vec::new();
        loop {
            self.take_while(|next| matches!(next, ' ' | '\t' | '\r' | '\n' | ';'));
            if self.at_end_of_statement() {
                return Some(Expression::Statements(statements));
            }
            statements.push(if self.eat_word("if") {
                self.clauses()?
            } else {
                self.first_pipeline()?
            });
            self.skip_blanks();
            require(self.at_end_of_statement())?;
        }
    }

    /// At the start of a statement, `using` is PowerShell's keyword.
    fn first_pipeline(&mut self) -> Option<Expression> {
        require(!self.rest.get(..5).is_some_and(|word| word.eq_ignore_ascii_case("using")))?;
        self.pipeline()
    }

    /// A function call or an expression.
    pub(super) fn pipeline(&mut self) -> Option<Expression> {
        if self.peek()?.is_ascii_alphabetic() { self.call() } else { self.expression(true) }
    }

    fn at_end_of_statement(&self) -> bool {
        matches!(self.peek(), None | Some('\r' | '\n' | ';' | ')' | '}'))
    }

    /// What follows `if`.
    fn clauses(&mut self) -> Option<Expression> {
        let mut clauses = Vec::new();
        loop {
            self.skip_lines();
            let condition = self.between(["(", ")"], Self::pipeline)?;
            clauses.push((condition, self.block()?));
            let after_block = self.rest;
            self.skip_lines();
            if self.eat_word("elseif") {
                continue;
            }
            if self.eat_word("else") {
                clauses.push((Expression::Constant(true.into()), self.block()?));
            } else {
                self.rest = after_block;
            }
            return Some(Expression::If(clauses));
        }
    }

    fn block(&mut self) -> Option<Expression> {
        self.skip_lines();
        let outer = std::mem::replace(&mut self.is_in_branch, true);
        let block = self.between(["{", "}"], Self::statements);
        self.is_in_branch = outer;
        block
    }

    fn call(&mut self) -> Option<Expression> {
        let start = self.mark();
        let function = Function::named(self.take_while(is_name_character))?;
        let (mut arguments, mut case_sensitive) = (Vec::new(), false);
        let mut separated = self.skip_blanks() || self.peek() == Some('(');
        while !self.at_end_of_statement() {
            require(separated)?;
            if self.rest.strip_prefix('-').is_some_and(|name| name.starts_with(char::is_alphabetic))
            {
                self.next();
                let name = self.take_while(is_name_character);
                require(!case_sensitive && name.eq_ignore_ascii_case("CaseSensitive"))?;
                case_sensitive = true;
            } else if function == Function::Template
                && arguments.len() == 1
                && self.rest.starts_with("@{")
            {
                arguments.push(self.between(["@{", "}"], Self::table)?);
            } else {
                arguments.push(self.argument()?);
            }
            separated = self.skip_blanks();
        }
        let literal_argument = match &arguments[..] {
            [Expression::Constant(constant), others @ ..]
                if constant.as_bool().is_none()
                    && (others.is_empty() || function == Function::Template) =>
            {
                constant.scalar_text()
            }
            _ => None,
        };
        let (further, is_conditional) = (Further::of(function, &arguments), self.is_in_branch);
        self.note(start, |text| Fact::Command {
            function: Some(function),
            literal_argument,
            further,
            is_conditional,
            text,
        });
        Some(Expression::Call { function, arguments, case_sensitive, required: None })
    }

    /// What stands between `@{` and `}`.
    fn table(&mut self) -> Option<Expression> {
        let (mut keys, mut values) = (Vec::<Text>::new(), Vec::new());
        while self.peek()? != '}' {
            require(self.peek()?.is_ascii_alphabetic() || self.peek()? == '_')?;
            let key = self.take_while(is_name_character);
            require(!keys.iter().any(|other| other.eq_ignore_ascii_case(key)))?;
            self.skip_blanks();
            require(self.eat("="))?;
            self.skip_lines();
            keys.push(key.into());
            values.push(self.first_pipeline()?);
            self.skip_blanks();
            require(self.at_end_of_statement())?;
            self.take_while(|next| matches!(next, ' ' | '\t' | '\r' | '\n' | ';'));
        }
        Some(Expression::Table(keys, values))
    }

    fn argument(&mut self) -> Option<Expression> {
        match self.peek()? {
            '\'' | '"' => self.quoted(),
            '0'..='9' => {
                let written = self.rest;
                let number = self.number()?;
                // A string parameter would get `007` or `1.10` as written, and any other the number.
                require(number.to_string() == written[..written.len() - self.rest.len()])?;
                Some(Expression::Constant(number.into()))
            }
            // As an argument, a negative number is a bare word.
            '-' | 'a'..='z' | 'A'..='Z' => {
                let word = self.take_while(|next| is_name_character(next) || "-./".contains(next));
                let is_plain = word.strip_prefix('-').is_none_or(|digits| {
                    digits.starts_with(|first: char| first.is_ascii_digit())
                        && digits.parse::<f64>().is_ok()
                });
                is_plain.then(|| Expression::Constant(word.into()))
            }
            '$' | '(' | '@' => self.access(),
            _ => None,
        }
    }
}
