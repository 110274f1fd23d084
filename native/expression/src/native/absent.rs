//! The keys that code takes its value from, and that are not there. PowerShell gives null for them.

use pipeline_model::host::Contents;
use pipeline_model::{Diagnostic, Map, Result, Text, Value, suggest};

use super::{Evaluation, Flow, certain};
use crate::read::Position;
use crate::syntax::{Expression, Operator, Step};
use crate::vocabulary::{Function, Reads};

#[derive(Debug)]
pub struct Absent {
    /// Where the path begins, without its dollar sign: `Net`, or `(variables 'Net')`.
    pub variable: Text,
    /// The keys that led on.
    pub found: Vec<Text>,
    pub key: Text,
    /// What lacks the key. It is empty where there was null.
    pub within: Map,
    /// Whether its null may be meant: it is computed with, or is the last resort of `coalesce`.
    pub may_be_meant: bool,
}

impl Evaluation<'_> {
    /// Looks at the paths that are the value of `expression`, or a part of its text. One that is
    /// tested, or has a default, is optional.
    pub(super) fn find_absent(&self, expression: &Expression, found: &mut Vec<Absent>) -> Flow<()> {
        let is_text = |part: &Expression| {
            matches!(part, Expression::Constant(Value::String(_)) | Expression::Interpolation(_))
        };
        let is_number = |part: &Expression| matches!(part.constant(), Some(Value::Number(_)));
        match expression.bare() {
            Expression::Access(target, steps) => {
                found.extend(self.absent_step(target, steps).ok().flatten());
                if let Some(Step::Method(method, arguments)) = steps.last()
                    && method.gives_text()
                {
                    let mut parts = std::iter::once(&**target).chain(arguments);
                    parts.try_for_each(|part| self.find_absent(part, found))?;
                }
            }
            Expression::Array(inner) => self.find_absent(inner, found)?,
            Expression::Interpolation(parts)
            | Expression::List(parts)
            | Expression::Table(_, parts) => {
                parts.iter().try_for_each(|part| self.find_absent(part, found))?;
            }
            Expression::Operation(first, others)
                if others.iter().all(|(operator, _)| operator.is_arithmetic()) =>
            {
                let mut parts = std::iter::once(&**first).chain(others.iter().map(|(_, it)| it));
                let only_adds = others.iter().all(|(operator, _)| *operator == Operator::Add);
                if only_adds && parts.clone().any(is_text) {
                    parts.try_for_each(|part| self.find_absent(part, found))?;
                } else if !only_adds || parts.clone().any(is_number) {
                    parts.try_for_each(|part| self.find_maybe_meant(part, found))?;
                }
            }
            Expression::Operation(list, others) if matches!(others[..], [(Operator::Join, _)]) => {
                self.find_absent(list, found)?;
            }
            Expression::Call { function, arguments, .. } if function.writes_out_its_arguments() => {
                arguments.iter().try_for_each(|argument| self.find_absent(argument, found))?;
            }
            Expression::Call { function: Function::Coalesce, arguments, .. } => {
                for (index, argument) in arguments.iter().enumerate() {
                    if index + 1 == arguments.len() || !self.is_null(argument)? {
                        return self.find_maybe_meant(argument, found);
                    }
                }
            }
            Expression::If(clauses) => {
                for (condition, block) in clauses {
                    if !self.is_absent(condition) && self.holds(condition)? {
                        return self.find_absent(block, found);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn is_null(&self, expression: &Expression) -> Flow<bool> {
        Ok(match expression.bare() {
            Expression::Call { function, .. } if function.writes_out_its_arguments() => false,
            _ => self.is_absent(expression) || self.value(expression)?.is_null(),
        })
    }

    /// It can tell where an evaluation would leave the answer to PowerShell.
    fn is_absent(&self, expression: &Expression) -> bool {
        let Expression::Access(target, steps) = expression.bare() else { return false };
        matches!(self.absent_step(target, steps), Ok(Some(_)))
    }

    fn find_maybe_meant(&self, expression: &Expression, found: &mut Vec<Absent>) -> Flow<()> {
        let mut own = Vec::new();
        let flow = self.find_absent(expression, &mut own);
        found.extend(own.into_iter().map(|it| Absent { may_be_meant: true, ..it }));
        flow
    }

    /// Looks at the paths that a condition tests or compares, unless it compares them with null.
    pub(super) fn find_absent_in_condition(
        &self,
        expression: &Expression,
        found: &mut Vec<Absent>,
    ) {
        let operands: Vec<_> = match expression.bare() {
            Expression::Not(operand) => vec![&**operand],
            Expression::Operation(first, others) => {
                std::iter::once(&**first).chain(others.iter().map(|(_, it)| it)).collect()
            }
            Expression::Call { function, arguments, .. }
                if matches!(
                    Position::of_argument(*function),
                    Position::Comparison | Position::Logic
                ) =>
            {
                arguments.iter().collect()
            }
            _ => return drop(self.find_absent(expression, found)),
        };
        if !operands.iter().any(|it| it.constant().is_some_and(Value::is_null)) {
            for operand in operands {
                self.find_absent_in_condition(operand, found);
            }
        }
    }

    fn absent_step(&self, target: &Expression, steps: &[Step]) -> Flow<Option<Absent>> {
        let variable = match target.bare() {
            Expression::Variable(name) => name.clone(),
            Expression::Call { function, arguments, .. }
                if matches!(
                    function.reads(),
                    Reads::Variable | Reads::Parameter | Reads::Output
                ) =>
            {
                let name = certain(self.values(arguments)?.first().and_then(Value::scalar_text))?;
                format!("({} '{name}')", function.name()).into()
            }
            _ => return Ok(None),
        };
        let mut value = self.value(target)?;
        let mut found = Vec::new();
        for step in steps {
            let (Step::Member(key) | Step::Index(key)) = step else { break };
            let key = self.value(key)?.scalar_text().unwrap_or_default();
            // PowerShell's own object is opened only when it lacks the member, and a list is asked for its items' members.
            if self.step(&value, step).is_err() {
                let is_member = matches!(step, Step::Member(_));
                let of_items = || self.entries_of_items(&value).filter(|_| is_member);
                value = certain(self.entries(&value).or_else(of_items))?.into();
            }
            // A member such as `Count` has a value without being a key.
            let next = if key.is_empty() { Value::Null } else { self.step(&value, step)? };
            if let Some(within) = next
                .is_null()
                .then(|| self.entries(&value))
                .flatten()
                .filter(|it| !it.contains_key(&key))
            {
                return Ok(Some(Absent { variable, found, key, within, may_be_meant: false }));
            }
            found.push(key);
            value = next;
        }
        Ok(None)
    }

    /// Those of all the maps in a list.
    fn entries_of_items(&self, list: &Value) -> Option<Map> {
        let maps: Vec<_> =
            self.items(list).ok()??.iter().map(|it| self.entries(it)).collect::<Option<_>>()?;
        (!maps.is_empty()).then(|| maps.iter().flat_map(Map::entries).cloned().collect())
    }

    fn entries(&self, value: &Value) -> Option<Map> {
        match value {
            Value::Null => Some(Map::new()),
            // What a class resource's Get returns is such an object here, and a map from a target.
            Value::Object(object) => match self.host.open(object).ok()? {
                Contents::Dictionary(map) | Contents::Properties { readable: map, .. } => Some(map),
                _ => None,
            },
            other => other.as_map().cloned(),
        }
    }
}

impl Absent {
    /// A map may lack a key, so only one that is close to another of its keys is a mistake.
    pub(crate) fn refuse_slip(&self) -> Result<()> {
        let slip = suggest::slip_for(&self.key, self.within.keys());
        let Some(meant) = slip.filter(|_| !self.may_be_meant) else { return Ok(()) };
        let message = format!(
            "{} Did you mean '{meant}'? If it is optional, give a default with ??.",
            self.describe()
        );
        Err(Diagnostic::error("MisspeltKey", message))
    }

    /// Such as `$Datum.Global has no 'Dns'.`
    pub fn describe(&self) -> String {
        let path = [std::slice::from_ref(&self.variable), &self.found].concat().join(".");
        format!("${path} has no '{}'.", self.key)
    }
}
