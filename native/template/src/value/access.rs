//! The items of a value: all of them, one, or a slice.

use super::{Shape, Value};
use crate::budget::check_items;
use crate::fault::{Outcome, fail};

impl Value {
    /// What a loop over it gives: a list's items, a map's keys or a text's characters.
    pub(crate) fn items(&self) -> Outcome<Vec<Self>> {
        match self {
            Self::List(list) => Ok(list.items().clone()),
            Self::Map(map) => Ok(map.pairs().into_iter().map(|(key, _)| key).collect()),
            _ => {
                let meant = self.as_meant();
                let text = meant.as_text().filter(|_| meant.is_text());
                let text = text.ok_or_else(|| meant.is_not("a list"))?;
                check_items(text.chars().count())?;
                Ok(text.chars().map(|it| it.to_string().into()).collect())
            }
        }
    }

    pub(crate) fn len(&self) -> Outcome<usize> {
        match self {
            Self::List(list) => Ok(list.items().len()),
            Self::Map(map) => Ok(map.len()),
            _ => self
                .as_text()
                .map(|it| it.chars().count())
                .ok_or_else(|| self.is_not("a list, map or text")),
        }
    }

    /// `value.key` or `value[key]`, if there is one.
    pub(crate) fn item(&self, key: &Self) -> Outcome<Option<Self>> {
        let index = |length: usize| {
            let index = key.whole().ok()?;
            usize::try_from(if index < 0 { index + length as i128 } else { index }).ok()
        };
        Ok(match (self, key.defined()?.as_text()) {
            (Self::Map(map), _) => map.get(key)?,
            (Self::List(list), Some(name @ ("grouper" | "list"))) if list.shape == Shape::Group => {
                list.items().get(usize::from(name == "list")).cloned()
            }
            (Self::List(list), _) => {
                let items = list.items();
                index(items.len()).and_then(|at| items.get(at).cloned())
            }
            (Self::Omitted, _) => return Err(self.is_not("a value")),
            (Self::Object(object), _) => object.member(key)?,
            _ => self.as_text().and_then(|text| {
                Some(self.with_text(text.chars().nth(index(text.chars().count())?)?.to_string()))
            }),
        })
    }

    /// `value[start:stop:stride]`
    pub(crate) fn slice(&self, bounds: [Option<i128>; 3]) -> Outcome<Self> {
        if let Self::List(list) = self {
            let shape = if list.shape.is_tuple() { Shape::Tuple } else { list.shape };
            return Ok(shape.of(pick(&list.items(), bounds)?));
        }
        let text = self.as_text().ok_or_else(|| self.is_not("a list or text"))?;
        let characters: Vec<_> = text.chars().collect();
        Ok(self.with_text(String::from_iter(pick(&characters, bounds)?)))
    }
}

fn pick<T: Clone>(items: &[T], [start, stop, stride]: [Option<i128>; 3]) -> Outcome<Vec<T>> {
    let (length, stride) = (items.len() as i128, stride.unwrap_or(1));
    if stride == 0 {
        return fail("a slice's step is zero");
    }
    // Going backwards, a bound lies after its item instead of before it.
    let cut = |bound: Option<i128>, default: usize| {
        let from_start = bound.map(|it| if it < 0 { it + length } else { it });
        let place = from_start.map(|it| it.saturating_add((stride < 0).into()).clamp(0, length));
        place.and_then(|it| usize::try_from(it).ok()).unwrap_or(default)
    };
    let every = usize::try_from(stride.unsigned_abs()).unwrap_or(usize::MAX);
    Ok(if stride > 0 {
        let run = items.get(cut(start, 0)..cut(stop, items.len())).unwrap_or_default();
        run.iter().step_by(every).cloned().collect()
    } else {
        let run = items.get(cut(stop, 0)..cut(start, items.len())).unwrap_or_default();
        run.iter().rev().step_by(every).cloned().collect()
    })
}
