//! The filters for paths with slashes, which give the same on any runner.

use super::Arguments;
use super::texts::plain;
use crate::fault::{Outcome, fail};
use crate::value::{Shape, Value};

/// What comes before the last name, and that name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |at| at + 1))
}

pub(super) fn base_name(value: &Value, _: &mut Arguments<'_>) -> Outcome<Value> {
    Ok(split(plain(value)?).1.into())
}

pub(super) fn folder(value: &Value, _: &mut Arguments<'_>) -> Outcome<Value> {
    let (folder, _) = split(plain(value)?);
    Ok(Some(folder.trim_end_matches('/')).filter(|it| !it.is_empty()).unwrap_or(folder).into())
}

/// The dots with which a name begins start no extension.
pub(super) fn split_extension(value: &Value, _: &mut Arguments<'_>) -> Outcome<Value> {
    let path = plain(value)?;
    let name = split(path).1.trim_start_matches('.');
    let (stem, extension) =
        path.split_at(path.len() - name.rfind('.').map_or(0, |at| name.len() - at));
    Ok(Shape::Tuple.of(vec![stem.into(), extension.into()]))
}

/// A part that begins with a slash starts anew.
pub(super) fn join(value: &Value, _: &mut Arguments<'_>) -> Outcome<Value> {
    let parts = match value {
        Value::List(list) if list.items().is_empty() => return fail("the list is empty"),
        Value::List(list) => list.items().clone(),
        only => vec![only.clone()],
    };
    let mut path = String::new();
    for part in &parts {
        if plain(part)?.starts_with('/') {
            path.clear();
        } else if !path.is_empty() && !path.ends_with('/') {
            path.push('/');
        }
        path.push_str(part.text()?);
    }
    Ok(path.into())
}
