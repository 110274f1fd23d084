//! `ResolutionPrecedence`: the layers of a node, from the highest down.

mod layer;
mod path;

use pipeline_model::{Map, Origin, Text, Value, caseless};

pub(crate) use layer::Layer;
use path::Segment;

use crate::definition;
use crate::handlers::Handlers;
use crate::problems::Problems;
use crate::tree::Item;

const KEY: &str = "ResolutionPrecedence";

pub(crate) struct Precedence {
    /// Each entry as written, and divided for when it holds no handler.
    entries: Vec<(Text, Vec<Segment>)>,
    origin: Option<Origin>,
}

impl Precedence {
    pub(crate) fn read(definition: &Map, tree: &Item, problems: &Problems) -> Self {
        let origin = definition.origin_of(KEY);
        let written = definition.get(KEY).map_or(&[][..], Value::items);
        if !definition.contains_key(KEY) {
            let error = definition::invalid("Datum.yml has no ResolutionPrecedence.", origin);
            problems
                .add(error.help("List the paths of the layers there, the most specific first."));
        }
        if written.iter().any(|entry| matches!(entry, Value::List(_) | Value::Map(_))) {
            let error =
                definition::invalid("Each ResolutionPrecedence entry must be text.", origin);
            problems
                .add(error.help("Put quotes around an entry that begins with '[' or holds ': '."));
        }
        let paths: Vec<Text> = if written.is_empty() {
            tree.children().unwrap_or_default().iter().map(|store| store.name.clone()).collect()
        } else {
            written.iter().filter_map(Value::scalar_text).collect()
        };
        let entries = paths.into_iter().map(|text| (text.clone(), path::split(&text))).collect();
        Self { entries, origin: origin.cloned() }
    }

    pub(crate) fn names_store(&self, store: &str) -> bool {
        self.entries.iter().any(|(_, segments)| {
            matches!(segments.first(), Some(Segment::Name(name)) if caseless::eq(name, store))
        })
    }

    pub(crate) fn layers<'a>(&self, handlers: &Handlers<'a>) -> Vec<Layer<'a>> {
        let mut layers = Vec::with_capacity(self.entries.len());
        for (text, segments) in &self.entries {
            if handlers.apply_to(text) {
                layers.extend(self.layers_from_handler(text, handlers));
            } else if !segments.is_empty() {
                layers.push(Layer::find(segments, handlers, self.origin.as_ref()));
            }
        }
        layers
    }

    /// A handler that gives no path still gets a layer, so that a trace shows it.
    fn layers_from_handler<'a>(&self, entry: &Text, handlers: &Handlers<'a>) -> Vec<Layer<'a>> {
        let origin = self.origin.as_ref();
        let result = handlers.resolve(&entry.clone().into(), origin);
        // One that failed has kept its text.
        let texts =
            result.items().iter().filter_map(Value::scalar_text).filter(|text| text != entry);
        let paths = texts.map(|text| path::split(&text)).filter(|path| !path.is_empty());
        let layers: Vec<_> = paths.map(|path| Layer::find(&path, handlers, origin)).collect();
        if layers.is_empty() { vec![Layer::nowhere(entry)] } else { layers }
    }

    /// Parses the layers that are the same for every node.
    pub(crate) fn check_fixed_layers(&self, tree: &Item, problems: &Problems) {
        for (_, segments) in &self.entries {
            let found = segments.iter().try_fold(tree, |item, segment| match segment {
                Segment::Name(name) if item.is_folder() => item.child(name).ok()?,
                _ => item.is_data_file().then_some(item),
            });
            if let Some(file) = found.filter(|item| item.is_data_file()) {
                problems.ok(file.value());
            }
        }
    }
}
