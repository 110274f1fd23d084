//! An entry in which a node's list stands, as `Role: [Web, Db]` does, is one path for each item.

use pipeline_expression::embedded_expressions;
use pipeline_model::{Category, Diagnostic, Origin, Result, Text, Value, caseless};

use super::path::Segment;
use crate::handlers::Handlers;

const MOST_PATHS: usize = 1000;

/// The first item's is the highest. Of two lists, the earlier changes more slowly.
pub(super) fn paths_of(
    segments: &[Segment],
    handlers: &Handlers<'_>,
    origin: Option<&Origin>,
) -> Result<Vec<Vec<Segment>>> {
    let mut paths = vec![segments.to_vec()];
    let mut seen = Vec::new();
    for code in
        segments.iter().filter_map(Segment::template).flat_map(|it| embedded_expressions(it))
    {
        if seen.contains(&code) || !handlers.keys_named_by(code).iter().any(|key| key.is_list) {
            continue;
        }
        seen.push(code);
        // Code that fails is reported when the path comes to it.
        let Ok(Value::List(items)) = handlers.evaluate(code, origin) else { continue };
        if paths.len() * items.len() > MOST_PATHS {
            let message =
                format!("A ResolutionPrecedence entry gives more than {MOST_PATHS} layers.");
            let error =
                Diagnostic::error("TooManyLayers", message).category(Category::LimitsExceeded);
            return Err(error.at(origin).on_node(handlers.node.name.clone()));
        }
        let indexes = distinct(&items);
        let with_items = |path: &Vec<Segment>| -> Vec<_> {
            indexes
                .iter()
                .map(|index| replaced(path, code, &format!("$({code}[{index}])")))
                .collect()
        };
        if !indexes.is_empty() {
            paths = paths.iter().flat_map(with_items).collect();
        }
    }
    Ok(paths)
}

/// The place of each item that is no repeat. A layer that is summed twice would double its lists.
fn distinct(items: &[Value]) -> Vec<usize> {
    let mut seen = foldhash::HashSet::default();
    let name = |index: usize| caseless::fold(&items[index].scalar_text().unwrap_or_default());
    (0..items.len()).filter(|&index| seen.insert(name(index))).collect()
}

/// The item is chosen by code, so that its text is never expanded.
fn replaced(path: &[Segment], list: &str, item: &str) -> Vec<Segment> {
    let replace = |text: &Text| Segment::Template(text.replace(list, item).into());
    path.iter().map(|segment| segment.template().map_or_else(|| segment.clone(), replace)).collect()
}
