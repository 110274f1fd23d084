//! The operators that calculate.

use std::cmp::Ordering;

use super::{Shape, Value, escape_html};
use crate::budget::{Budget, check_items, check_text};
use crate::fault::{Fault, Outcome, fail};
use crate::library::percent_format;

/// Up to here, every whole number is also a real one.
const LARGEST_EXACT: i128 = 1 << f64::MANTISSA_DIGITS;

#[derive(Clone, Copy)]
pub(crate) enum Number {
    Whole(i128),
    Real(f64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    Join,
}

pub(crate) fn too_large() -> Fault {
    Fault::new("a number is too large")
}

impl Number {
    pub(crate) fn is_zero(self) -> bool {
        matches!(self.simplest(), Self::Whole(0))
    }

    #[expect(clippy::cast_precision_loss, reason = "it is exact in this range")]
    pub(crate) fn to_real(self) -> Outcome<f64> {
        match self {
            Self::Whole(whole) if whole.unsigned_abs() > LARGEST_EXACT.unsigned_abs() => {
                Err(too_large())
            }
            Self::Whole(whole) => Ok(whole as f64),
            Self::Real(real) => Ok(real),
        }
    }

    /// Without its fraction.
    #[expect(clippy::cast_possible_truncation, reason = "that is its purpose")]
    pub(crate) fn to_whole(self) -> Outcome<i128> {
        match self {
            Self::Whole(whole) => Ok(whole),
            Self::Real(real) if real.abs() < 1e38 => Ok(real as i128),
            Self::Real(_) => Err(too_large()),
        }
    }

    /// A whole number, if it equals one.
    pub(super) fn simplest(self) -> Self {
        match self {
            Self::Real(real) if real.fract() == 0.0 => self.to_whole().map_or(self, Self::Whole),
            _ => self,
        }
    }

    pub(super) fn order(self, other: Self) -> Outcome<Ordering> {
        match (self, other) {
            (Self::Whole(left), Self::Whole(right)) => Ok(left.cmp(&right)),
            _ => self.to_real()?.partial_cmp(&other.to_real()?).ok_or_else(too_large),
        }
    }

    pub(crate) fn negated(self) -> Outcome<Self> {
        match self {
            Self::Whole(whole) => whole.checked_neg().map(Self::Whole).ok_or_else(too_large),
            Self::Real(real) => Ok(Self::Real(-real)),
        }
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        match number {
            Number::Whole(whole) => Self::Whole(whole),
            Number::Real(real) => Self::Real(real),
        }
    }
}

impl Arithmetic {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::FloorDivide => "//",
            Self::Remainder => "%",
            Self::Power => "**",
            Self::Join => "~",
        }
    }

    pub(crate) fn apply(self, left: &Value, right: &Value, budget: &Budget) -> Outcome<Value> {
        let numbers = left.defined()?.as_number().zip(right.defined()?.as_number());
        if self == Self::Join || (self == Self::Remainder && left.is_text()) {
            budget.read_whole(left).and_then(|()| budget.read_whole(right))?;
        }
        let are_texts =
            left.as_text().and(right.as_text()).is_some() && (left.is_text() || right.is_text());
        let is_repeatable =
            |it: &Value| matches!(it, Value::List(_)) || (it.is_text() && !it.is_version());
        budget.admit(match (self, left, right, numbers) {
            (Self::Join, ..) => [left.to_text()?, right.to_text()?].concat().into(),
            (.., Some((left, right))) => self.of_numbers(left, right)?,
            (Self::Add, ..) if are_texts => add_texts(left, right)?,
            (Self::Add, Value::List(first), Value::List(second), _)
                if first.shape == second.shape && first.shape != Shape::Range =>
            {
                first.shape.of([&first.items()[..], &second.items()].concat()).into_literal()
            }
            (Self::Multiply, ..) if is_repeatable(left) => repeat(left, right)?,
            (Self::Multiply, ..) if is_repeatable(right) => repeat(right, left)?,
            (Self::Remainder, ..) if left.is_text() => percent_format(left, right)?,
            _ => {
                let reason =
                    format!("'{}' cannot take {} and {}", self.symbol(), left.kind(), right.kind());
                return Err(if left.meaning().is_some() { left } else { right }.refusal(reason));
            }
        })
    }

    fn of_numbers(self, left: Number, right: Number) -> Outcome<Value> {
        if matches!(self, Self::Divide | Self::FloorDivide | Self::Remainder) && right.is_zero() {
            return fail("a number is divided by zero");
        }
        match (self, left, right) {
            (Self::Divide, ..) | (Self::Power, _, Number::Whole(..0)) => {}
            (_, Number::Whole(left), Number::Whole(right)) => {
                return self.of_wholes(left, right).map(Value::Whole).ok_or_else(too_large);
            }
            _ => {}
        }
        Value::real(self.of_reals(left.to_real()?, right.to_real()?))
    }

    fn of_wholes(self, left: i128, right: i128) -> Option<i128> {
        // Python rounds a quotient down, so a remainder has the divisor's sign.
        let remainder = || Some(left.checked_rem(right)?.checked_add(right)? % right);
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::FloorDivide => left.checked_sub(remainder()?)?.checked_div(right),
            Self::Remainder => remainder(),
            Self::Power => left.checked_pow(right.try_into().ok()?),
            Self::Divide | Self::Join => None,
        }
    }

    fn of_reals(self, left: f64, right: f64) -> f64 {
        let remainder = || match left % right {
            0.0 => 0.0_f64.copysign(right),
            rest if (rest < 0.0) == (right < 0.0) => rest,
            rest => rest + right,
        };
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::FloorDivide => {
                let rest = left % right;
                let is_below = rest != 0.0 && (rest < 0.0) != (right < 0.0);
                // It is a whole number, but for an error of rounding.
                let quotient = (left - rest) / right - f64::from(is_below);
                (quotient.floor() + f64::from(quotient - quotient.floor() > 0.5))
                    .copysign(left / right)
            }
            Self::Remainder => remainder(),
            Self::Power => left.powf(right),
            Self::Join => f64::NAN,
        }
    }
}

/// Markup escapes the text that is added to it.
fn add_texts(left: &Value, right: &Value) -> Outcome<Value> {
    let (first, second) = (left.text()?, right.text()?);
    Ok(match (left, right) {
        (Value::Markup(_), Value::Markup(_)) => left.with_text([first, second].concat()),
        (Value::Markup(_), _) => left.with_text([first, &escape_html(second)].concat()),
        (_, Value::Markup(_)) => right.with_text(escape_html(first) + second),
        _ => [first, second].concat().into(),
    })
}

fn repeat(subject: &Value, times: &Value) -> Outcome<Value> {
    let times = usize::try_from(times.whole()?.max(0)).map_err(|_| too_large())?;
    match subject {
        Value::List(list) if list.shape != Shape::Range => {
            let items = list.items();
            check_items(items.len().saturating_mul(times))?;
            let repeated = items.iter().cycle().take(items.len() * times).cloned().collect();
            Ok(list.shape.of(repeated).into_literal())
        }
        _ => {
            check_text(subject.text()?.len().saturating_mul(times))?;
            Ok(subject.with_text(subject.text()?.repeat(times)))
        }
    }
}
