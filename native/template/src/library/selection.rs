//! The filters that pick from the items of a list.

use super::Arguments;
use crate::fault::Outcome;
use crate::value::{Shape, Value};

/// A way into each item, such as `address.port`. Without steps it is the item itself.
#[derive(Default)]
pub(super) struct Attribute {
    steps: Vec<Value>,
    /// Takes the place of what is missing.
    pub default: Option<Value>,
}

impl Attribute {
    pub(super) fn new(written: &Value) -> Outcome<Self> {
        let step = |part: &str| part.parse::<usize>().map_or_else(|_| part.into(), Value::from);
        let steps = match written {
            Value::Whole(_) => vec![written.clone()],
            _ => written.text()?.split('.').map(step).collect(),
        };
        Ok(Self { steps, default: None })
    }

    pub(super) fn optional(arguments: &mut Arguments<'_>) -> Outcome<Self> {
        arguments.optional("attribute").as_ref().map_or_else(|| Ok(Self::default()), Self::new)
    }

    pub(super) fn of(&self, item: &Value, arguments: &Arguments<'_>) -> Outcome<Value> {
        arguments.budget.spend(self.steps.len())?;
        self.steps.iter().try_fold(item.clone(), |item, step| {
            let found = if item.is_undefined() { Some(item) } else { item.item(step)? };
            Ok(match (found, &self.default) {
                (None | Some(Value::Undefined(_)), Some(default)) => default.clone(),
                (Some(found), _) => found,
                (None, None) => arguments.undefined(format!(
                    "the attribute '{}' of an item is not defined",
                    arguments.shown(&step.to_text()?)
                )),
            })
        })
    }

    pub(super) fn of_all(&self, list: &Value, arguments: &Arguments<'_>) -> Outcome<Vec<Value>> {
        arguments.items_of(list)?.iter().map(|item| self.of(item, arguments)).collect()
    }
}

pub(super) fn map(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let items = items_or_none(value, arguments)?;
    if let Some(written) = arguments.named("attribute") {
        let default = arguments.named("default").filter(|it| !it.is_none());
        let attribute = Attribute { default, ..Attribute::new(&written)? };
        return items.iter().map(|item| attribute.of(item, arguments)).collect();
    }
    let name = arguments.text("filter")?;
    let (filter, arguments) = (
        super::filter(&name).or_else(|_| super::filter(arguments.shown(&name)))?,
        arguments.hand_on(),
    );
    items.into_iter().map(|item| filter.apply(item, arguments.clone())).collect()
}

/// Keeps the items whose test comes out as `wanted`.
pub(super) fn select(
    value: &Value,
    arguments: &mut Arguments<'_>,
    has_attribute: bool,
    wanted: bool,
) -> Outcome<Value> {
    let attribute = has_attribute.then(|| Attribute::new(&arguments.required("attribute")?));
    let attribute = attribute.transpose()?.unwrap_or_default();
    let name = arguments.take("test");
    let find = |name: &str| super::test(name).or_else(|_| super::test(arguments.shown(name)));
    let test = name.map(|name| find(name.text()?)).transpose()?;
    let (further, mut kept) = (arguments.hand_on(), Vec::new());
    for item in items_or_none(value, arguments)? {
        let tested = attribute.of(&item, arguments)?;
        if test.map_or_else(|| tested.is_true(), |test| test.apply(&tested, further.clone()))?
            == wanted
        {
            kept.push(item);
        }
    }
    Ok(Shape::List.of(kept))
}

pub(super) fn attr(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let steps = vec![arguments.text("name")?.into()];
    Attribute { steps, default: None }.of(value, arguments)
}

/// `value` is a key of the first argument.
pub(super) fn extract(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let container = arguments.required("container")?;
    let more = match arguments.optional("morekeys") {
        Some(Value::List(list)) => list.items().clone(),
        other => other.into_iter().collect(),
    };
    arguments.budget.spend(more.len())?;
    let inner = |outer: Option<Value>, key| outer.map_or(Ok(None), |it| it.defined()?.item(key));
    let found = std::iter::once(value).chain(&more).try_fold(Some(container), inner)?;
    Ok(found.unwrap_or_else(|| arguments.undefined("a key given to 'extract' is not defined")))
}

/// These filters take null, and whatever else is false, for an empty list. An item may be undefined.
fn items_or_none(value: &Value, arguments: &Arguments<'_>) -> Outcome<Vec<Value>> {
    let items = if value.is_text() || value.is_true()? { value.items()? } else { Vec::new() };
    arguments.budget.spend(items.len()).map(|()| items)
}
