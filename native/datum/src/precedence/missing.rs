//! When a layer that is not there is a mistake. Most are not: an entry may suit only some nodes.

use pipeline_model::{Diagnostic, Origin, Value, caseless, suggest};

use super::layer::{DeadEnd, Layer};
use crate::handlers::{Handlers, NodeKey};
use crate::nodes::Store;
use crate::{CONFIGURATIONS, DOCUMENT_KEYS};

/// A larger folder has a file for each node, and a search of it for every node would be quadratic.
const MOST_ALTERNATIVES: usize = 256;

pub(super) fn required(
    entry: &str,
    layer: &Layer<'_>,
    handlers: &Handlers<'_>,
    precedence: Option<&Origin>,
) -> Diagnostic {
    let keys = keys_behind(layer, handlers);
    let help = if let Some(key) = keys.iter().find(|key| key.is_null) {
        format!("Give the node the key '{}'.", key.name)
    } else if let Some(meant) = layer.dead_end.as_ref().and_then(meant_name) {
        format!("Did you mean '{meant}'?")
    } else {
        "Create it; an empty file will do.".to_owned()
    };
    let node = &handlers.node.name;
    let message = format!(
        "The node '{node}' has no layer '{}', and RequiredLayers lists '{entry}'.",
        layer.name
    );
    let file = handlers.node.file(handlers.tree).ok().flatten().map(crate::tree::Item::origin);
    Diagnostic::error("RequiredLayerMissing", message)
        .help(help)
        .at(keys.iter().find_map(|key| key.origin.as_ref()))
        .at(file.as_ref().filter(|_| !keys.is_empty()).or(precedence))
        .on_node(node.clone())
}

/// An error when the name that led nowhere is close to one that exists, or is several of them.
pub(super) fn misspelt(
    layer: &Layer<'_>,
    handlers: &Handlers<'_>,
    precedence: Option<&Origin>,
) -> Option<Diagnostic> {
    let dead_end = layer.dead_end.as_ref()?;
    if caseless::eq(&dead_end.name, &handlers.node.name) {
        return None;
    }
    let meant = meant_name(dead_end).or_else(|| namesake_but_for_zeros(dead_end));
    let meant = meant.map(|it| format!("'{it}'")).or_else(|| names_within(dead_end))?;
    let keys = keys_behind(layer, handlers);
    if keys.iter().any(|key| key.is_null) {
        return None;
    }
    let error = Diagnostic::error("LayerNotFound", format!("There is no layer '{}'.", layer.name))
        .help(format!("Did you mean {meant}? If not, create it as an empty file."));
    Some(error.at(keys.iter().find_map(|key| key.origin.as_ref()).or(precedence)))
}

/// An error when the node lacks the key that an entry reads, and one close to it names a layer.
pub(super) fn misspelt_key(
    layer: &Layer<'_>,
    handlers: &Handlers<'_>,
    is_read_by_an_entry: impl Fn(&str) -> bool,
) -> Option<Diagnostic> {
    let lacking =
        keys_behind(layer, handlers).into_iter().find(|key| key.origin.is_none() && key.is_null)?;
    let data = handlers.node.data(handlers.tree).ok()?;
    let written = data.entry(suggest::slip_for(&lacking.name, data.keys())?)?;
    let layers = layer.dead_end.as_ref()?.alternatives(MOST_ALTERNATIVES);
    let mut names = written.value.items().iter().filter_map(Value::scalar_text);
    let names_a_layer = names.any(|name| layers.iter().any(|it| caseless::eq(it, &name)));
    (names_a_layer && !is_read_by_an_entry(&written.key)).then(|| {
        let (key, meant) = (&written.key, &lacking.name);
        Diagnostic::error("MisspeltKey", format!("The key '{key}' chooses no layer."))
            .help(format!("Did you mean '{meant}'? If not, add '{meant}: null'."))
            .at(written.origin.as_ref())
            .on_node(handlers.node.name.clone())
    })
}

/// The node's own file is none of its layers. That is an error where its data would be lost.
pub(super) fn own_file(layers: &[Layer<'_>], handlers: &Handlers<'_>) -> Option<Diagnostic> {
    let file = handlers.node.file(handlers.tree).ok()??;
    if layers.iter().filter_map(Layer::origin).any(|origin| origin.file == file.path) {
        return None;
    }
    let among_nodes = layers.iter().filter(|layer| {
        layer
            .name
            .split('/')
            .next()
            .is_some_and(|store| caseless::eq(store, handlers.node.store.name()))
    });
    let null_key =
        among_nodes.flat_map(|layer| keys_behind(layer, handlers)).find(|key| key.is_null);
    let data = file.value().ok()?.as_map();
    let node = &handlers.node.name;
    let (own_keys, entry) = match handlers.node.store {
        Store::Projects => (None, r"Projects\$($Node.ProjectPresence)\$($Node.Project)"),
        Store::AllNodes => (Some(&CONFIGURATIONS), r"AllNodes\$($Node.Environment)\$($Node.Name)"),
    };
    let mut keys = DOCUMENT_KEYS.iter().chain(own_keys);
    let holds_data = keys.any(|key| data.is_some_and(|data| data.present(key).is_some()));
    let (cause, help) = match &null_key {
        Some(NodeKey { name, .. }) => (
            format!("its key '{name}' is null"),
            format!("Set '{name}' there, or build the ResolutionPrecedence entry on another key."),
        ),
        None if holds_data => (
            "no ResolutionPrecedence entry leads to it".to_owned(),
            format!("Add the entry {entry}."),
        ),
        None => return None,
    };
    let message = format!("The file of the node '{node}' is none of its layers, because {cause}.");
    let origin = null_key.and_then(|key| key.origin).unwrap_or_else(|| file.origin());
    let finding = if holds_data { Diagnostic::error } else { Diagnostic::warning };
    Some(finding("NodeFileUnused", message).help(help).at(Some(&origin)).on_node(node.clone()))
}

/// The keys of the node that made the name which led nowhere.
fn keys_behind(layer: &Layer<'_>, handlers: &Handlers<'_>) -> Vec<NodeKey> {
    let template = layer.dead_end.as_ref().and_then(|dead_end| dead_end.template.as_ref());
    template.map(|template| handlers.keys_named_by(template)).unwrap_or_default()
}

fn meant_name<'a>(dead_end: &'a DeadEnd<'_>) -> Option<&'a str> {
    suggest::slip_for(&dead_end.name, dead_end.alternatives(MOST_ALTERNATIVES))
}

/// `Site: 1` does not lead to `01.yml`, nor `Site: 01` to `1.yml`.
fn namesake_but_for_zeros<'a>(dead_end: &'a DeadEnd<'_>) -> Option<&'a str> {
    if !dead_end.name.contains(|it: char| it.is_ascii_digit()) {
        return None;
    }
    let unpadded = |name: &str| -> String {
        let runs = name.split_inclusive(|it: char| !it.is_ascii_digit());
        caseless::fold(&runs.map(|run| run.trim_start_matches('0')).collect::<String>())
    };
    let own = unpadded(&dead_end.name);
    let is_namesake = |name: &&str| name.len() != dead_end.name.len() && unpadded(name) == own;
    dead_end.alternatives(MOST_ALTERNATIVES).into_iter().find(is_namesake)
}

/// As in `Role: Web, Db` or `Role: Web.yml`, or where a handler has made text of a list.
fn names_within<'a>(dead_end: &'a DeadEnd<'_>) -> Option<String> {
    let layers = dead_end.alternatives(MOST_ALTERNATIVES);
    let bare = |name: &'a str| {
        name.trim_start_matches('-').trim_end_matches(".yml").trim_end_matches(".yaml")
    };
    let names = dead_end.name.split([',', ';', ' ']).map(bare);
    let names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
    let exists = |name: &&str| layers.iter().any(|layer| caseless::eq(layer, name));
    let meant = match names[..] {
        [] => return None,
        [only] => format!("'{only}'"),
        _ => format!("a list, [{}]", names.join(", ")),
    };
    names.iter().all(exists).then_some(meant)
}
