//! Equality, order and membership. Lists and maps must have been read whole.

use std::cmp::Ordering;

use pipeline_model::DottedVersion;

use super::{Meaning, Value};
use crate::budget::Budget;
use crate::fault::{Fault, Outcome};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
}

impl Comparison {
    pub(crate) const ALL: [Self; 8] = [
        Self::Equal,
        Self::NotEqual,
        Self::Less,
        Self::LessOrEqual,
        Self::Greater,
        Self::GreaterOrEqual,
        Self::In,
        Self::NotIn,
    ];

    pub(crate) fn words(self) -> &'static [&'static str] {
        match self {
            Self::Equal => &["=="],
            Self::NotEqual => &["!="],
            Self::Less => &["<"],
            Self::LessOrEqual => &["<="],
            Self::Greater => &[">"],
            Self::GreaterOrEqual => &[">="],
            Self::In => &["in"],
            Self::NotIn => &["not", "in"],
        }
    }

    pub(crate) fn holds(self, left: &Value, right: &Value, budget: &Budget) -> Outcome<bool> {
        let is_membership = matches!(self, Self::In | Self::NotIn);
        budget.read_whole(left)?;
        if !(is_membership && matches!(right, Value::Map(_))) {
            budget.read_whole(right)?;
        }
        match self {
            Self::Equal | Self::NotEqual => Ok(left.equals(right)? == (self == Self::Equal)),
            Self::In | Self::NotIn => Ok(right.contains(left)? == (self == Self::In)),
            _ => Ok(self.accepts(left.order(right)?)),
        }
    }

    pub(crate) fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal | Self::In => order.is_eq(),
            Self::NotEqual | Self::NotIn => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }
}

impl Value {
    pub(crate) fn equals(&self, other: &Self) -> Outcome<bool> {
        if let Some(order) = self.order_of_versions(other) {
            return Ok(order.is_eq());
        }
        if let (Some(left), Some(right)) = (self.as_number(), other.as_number()) {
            return Ok(left.order(right)?.is_eq());
        }
        let is_unclear = |it: &Self| matches!(it.meaning(), Some(Meaning::Unclear));
        Ok(match (self, other) {
            (Self::None, Self::None) => true,
            (Self::List(left), Self::List(right)) => {
                let (ours, theirs) = (left.items(), right.items());
                left.shape.is_like(right.shape)
                    && ours.len() == theirs.len()
                    && first_difference(&ours, &theirs)?.is_none()
            }
            (Self::Map(left), Self::Map(right)) => {
                for (key, ours) in left.pairs() {
                    if !right.get_exactly(&key)?.map_or(Ok(false), |theirs| ours.equals(&theirs))? {
                        return Ok(false);
                    }
                }
                left.len() == right.len()
            }
            (Self::Object(_), Self::Object(_)) | (Self::Omitted, Self::Omitted) => {
                return Err(self.incomparable(other));
            }
            (Self::Bool(_), _) | (_, Self::Bool(_)) => self.as_bool() == other.as_bool(),
            (Self::Whole(_) | Self::Real(_), it) | (it, Self::Whole(_) | Self::Real(_))
                if is_unclear(it) =>
            {
                return Err(self.incomparable(other));
            }
            _ => self.as_text().is_some() && self.as_text() == other.as_text(),
        })
    }

    pub(crate) fn order(&self, other: &Self) -> Outcome<Ordering> {
        if let Some(order) = self.order_of_versions(other) {
            return Ok(order);
        }
        match (self, other, self.as_number().zip(other.as_number())) {
            (.., Some((left, right))) => left.order(right),
            (Self::List(left), Self::List(right), _) if left.shape.is_like(right.shape) => {
                let (ours, theirs) = (left.items(), right.items());
                let by_length = ours.len().cmp(&theirs.len());
                first_difference(&ours, &theirs)?
                    .map_or(Ok(by_length), |at| ours[at].order(&theirs[at]))
            }
            _ if self.is_text() && other.is_text() => Ok(self.as_text().cmp(&other.as_text())),
            _ => Err(self.incomparable(other)),
        }
    }

    pub(crate) fn contains(&self, part: &Self) -> Outcome<bool> {
        match self {
            Self::Map(map) => Ok(map.get(part)?.is_some()),
            Self::List(list) => Ok(part.position_in(&list.items())?.is_some()),
            _ => Ok(self
                .as_text()
                .ok_or_else(|| self.is_not("a list, map or text"))?
                .contains(part.text()?)),
        }
    }

    pub(crate) fn position_in(&self, items: &[Self]) -> Outcome<Option<usize>> {
        for (index, item) in items.iter().enumerate() {
            if item.equals(self)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    pub(crate) fn is_version(&self) -> bool {
        matches!(self.meaning(), Some(Meaning::Version(_)))
    }

    /// When one is a version, and the other is written as one.
    fn order_of_versions(&self, other: &Self) -> Option<Ordering> {
        let version = |it: &Self| match it.meaning() {
            Some(Meaning::Version(version)) => Some(version.clone()),
            _ => DottedVersion::parse(&it.to_text().ok()?),
        };
        (self.is_version() || other.is_version())
            .then(|| Some(version(self)?.cmp(&version(other)?)))?
    }

    fn incomparable(&self, other: &Self) -> Fault {
        let reason = format!("{} cannot be compared with {}", self.kind(), other.kind());
        match (self.is_text() || other.is_text(), self.meaning()) {
            (true, _) => Fault::new(reason).help(
                "Convert the text with 'int' or 'float', or use the test 'version'.".to_owned(),
            ),
            (_, Some(_)) => self.refusal(reason),
            (_, None) => other.refusal(reason),
        }
    }
}

fn first_difference(left: &[Value], right: &[Value]) -> Outcome<Option<usize>> {
    for (index, (left, right)) in left.iter().zip(right).enumerate() {
        if !left.equals(right)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
