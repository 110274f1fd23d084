//! The table of filters, and those that choose a value.

use pipeline_model::boolean_word;

use super::Looks::{Nowhere, Top, Within};
use super::{
    Arguments, Row, comments, encodings, formats, json, lists, maps, numbers, ordering, paths,
    patterns, selection, text_methods, texts, yaml,
};
use crate::fault::{Outcome, fail};
use crate::value::{Number, Shape, Value};

pub(super) const ALL: &[Row<Value>] = &[
    ("default d", Nowhere, default),
    ("mandatory", Nowhere, mandatory),
    ("ternary", Nowhere, ternary),
    ("bool", Top, to_bool),
    ("type_debug", Top, type_name),
    ("int", Top, numbers::int),
    ("float", Top, numbers::float),
    ("abs", Top, numbers::abs),
    ("round", Top, numbers::round),
    ("pow", Top, numbers::pow),
    ("string", Within, |it, _| Ok(it.with_text(it.to_text()?))),
    ("lower", Within, |it, _| Ok(it.with_text(it.to_text()?.to_lowercase()))),
    ("upper", Within, |it, _| Ok(it.with_text(it.to_text()?.to_uppercase()))),
    ("capitalize", Within, |it, _| Ok(it.with_text(texts::capitalize(&it.to_text()?)))),
    ("title", Within, texts::title),
    ("trim", Within, |it, with| text_methods::strip(it, with, [true, true])),
    ("center", Within, texts::center),
    ("indent", Within, texts::indent),
    ("truncate", Within, texts::truncate),
    ("replace", Within, texts::replace),
    ("split", Within, text_methods::split),
    ("lines", Within, |it, _| Ok(it.text()?.lines().collect())),
    ("format", Within, formats::format_filter),
    ("comment", Within, comments::comment),
    ("regex_replace", Within, patterns::replace),
    ("regex_search", Within, patterns::search),
    ("regex_findall", Within, patterns::find_all),
    ("regex_escape", Within, patterns::escape),
    ("basename", Top, paths::base_name),
    ("dirname", Top, paths::folder),
    ("splitext", Top, paths::split_extension),
    ("path_join", Within, paths::join),
    ("quote", Within, encodings::shell_quote),
    ("escape e", Within, encodings::escape),
    ("safe", Within, |it, _| Ok(Value::Markup(it.to_text()?.into()))),
    ("urlencode", Within, encodings::url_encode),
    ("b64encode", Within, encodings::base64_encode),
    ("b64decode", Within, encodings::base64_decode),
    ("hash", Within, |it, with| encodings::digest(it, &with.text_or("hashtype", "sha1")?)),
    ("sha1 checksum", Within, |it, _| encodings::digest(it, "sha1")),
    ("md5", Within, |it, _| encodings::digest(it, "md5")),
    ("pprint", Within, texts::pretty),
    ("to_json", Within, json::to_json),
    ("to_nice_json", Within, json::to_nice_json),
    ("tojson", Within, json::to_json_for_html),
    ("from_json", Within, json::from_json),
    ("to_yaml", Within, yaml::to_yaml),
    ("to_nice_yaml", Within, yaml::to_nice_yaml),
    ("length count", Top, lists::length),
    ("list", Top, |it, with| Ok(Shape::List.of(with.items_of(it)?))),
    ("first", Top, |it, with| lists::end(it, with, 0)),
    ("last", Top, |it, with| lists::end(it, with, -1)),
    ("reverse", Top, lists::reverse),
    ("join", Top, lists::join),
    ("sum", Top, lists::sum),
    ("batch", Top, lists::batch),
    ("slice", Top, lists::columns),
    ("flatten", Within, lists::flatten_filter),
    ("zip", Top, lists::zip),
    ("product", Top, lists::product),
    ("chain", Top, lists::chain),
    ("sort", Top, ordering::sort),
    ("min", Top, |it, with| ordering::extreme(it, with, std::cmp::Ordering::Less)),
    ("max", Top, |it, with| ordering::extreme(it, with, std::cmp::Ordering::Greater)),
    ("groupby", Top, ordering::group_by),
    ("dictsort", Top, ordering::sort_map),
    ("unique", Top, ordering::unique),
    ("union", Within, |it, with| ordering::set(it, with, |_, _| true)),
    ("intersect", Within, |it, with| ordering::set(it, with, |left, right| left && right)),
    ("difference", Within, |it, with| ordering::set(it, with, |left, right| left && !right)),
    ("symmetric_difference", Within, |it, with| {
        ordering::set(it, with, |left, right| left != right)
    }),
    ("map", Top, selection::map),
    ("select", Top, |it, with| selection::select(it, with, false, true)),
    ("reject", Top, |it, with| selection::select(it, with, false, false)),
    ("selectattr", Top, |it, with| selection::select(it, with, true, true)),
    ("rejectattr", Top, |it, with| selection::select(it, with, true, false)),
    ("attr", Top, selection::attr),
    ("extract", Top, selection::extract),
    ("items", Top, maps::items),
    ("dict2items", Top, maps::to_items),
    ("items2dict", Top, maps::from_items),
    ("combine", Within, maps::combine),
];

fn default(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let fallback = arguments.take("default_value").unwrap_or_else(|| "".into());
    let replaces_false = arguments.flag("boolean")?;
    let is_replaced = value.is_undefined() || (replaces_false && !value.is_true()?);
    Ok(if is_replaced { fallback } else { value.clone() })
}

fn mandatory(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let help = arguments
        .optional("msg")
        .and_then(|it| Some(arguments.quotable(it.as_text()?)?.to_owned()));
    if let Value::Omitted = value {
        return Err(value.is_not("a value"));
    }
    value.defined().cloned().map_err(|fault| fault.help(help))
}

fn ternary(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (if_true, if_false) = (arguments.required("true_val")?, arguments.required("false_val")?);
    Ok(match arguments.optional("none_val") {
        Some(if_none) if value.is_none() => if_none,
        _ if value.is_true()? => if_true,
        _ => if_false,
    })
}

/// Ansible takes any other value for false, and has announced that it will stop.
fn to_bool(value: &Value, _: &mut Arguments<'_>) -> Outcome<Value> {
    match (value.as_number(), value.as_text()) {
        (Some(Number::Whole(1)), _) | (_, Some("1")) => Ok(true.into()),
        (Some(Number::Whole(0)), _) | (_, Some("0" | "")) => Ok(false.into()),
        _ if value.is_none() => Ok(false.into()),
        (_, text) => match text.and_then(boolean_word) {
            Some(flag) => Ok(flag.into()),
            None => fail("the value is none of true, false, yes, no, on, off, 1 and 0"),
        },
    }
}

fn type_name(value: &Value, _: &mut Arguments<'_>) -> Outcome<Value> {
    Ok(Value::from(match (value, value.as_number()) {
        (Value::None, _) => "NoneType",
        _ if value.as_bool().is_some() => "bool",
        (_, Some(Number::Whole(_))) => "int",
        (_, Some(Number::Real(_))) => "float",
        (Value::Text(_) | Value::Spelt(_), _) if value.is_text() => "str",
        (Value::List(list), _) if list.shape == Shape::List => "list",
        (Value::List(list), _) if list.shape == Shape::Tuple => "tuple",
        (Value::Map(_), _) => "dict",
        _ => return Err(value.is_not("plain data")),
    }))
}
