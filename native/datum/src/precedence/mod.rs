//! `ResolutionPrecedence`: the layers of a node, from the highest down.

mod layer;
mod lists;
mod missing;
mod path;

use pipeline_model::{Diagnostic, Map, Origin, Result, Text, Value, caseless, suggest};

pub(crate) use layer::Layer;
use path::Segment;

use crate::definition;
use crate::handlers::Handlers;
use crate::problems::Problems;
use crate::tree::Item;

const KEY: &str = "ResolutionPrecedence";
const REQUIRED: &str = "RequiredLayers";

pub(crate) struct Precedence {
    entries: Vec<Entry>,
    origin: Option<Origin>,
}

struct Entry {
    written: Text,
    /// For when it holds no handler.
    segments: Vec<Segment>,
    is_required: bool,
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
        let entry =
            |written: Text| Entry { segments: path::split(&written), written, is_required: false };
        let mut precedence =
            Self { entries: paths.into_iter().map(entry).collect(), origin: origin.cloned() };
        let settings = definition::block(definition, definition::SETTINGS).unwrap_or_default();
        for required in settings.get(REQUIRED).map_or(&[][..], Value::items) {
            let marked = precedence.require(required);
            problems.ok(marked.map_err(|error| error.at(settings.origin_of(REQUIRED))));
        }
        precedence
    }

    fn require(&mut self, listed: &Value) -> Result<()> {
        let listed = listed.scalar_text().unwrap_or_else(|| listed.type_name().into());
        let plain = |text: &str| caseless::fold(text.trim()).replace('\\', "/");
        let Some(entry) =
            self.entries.iter_mut().find(|entry| plain(&entry.written) == plain(&listed))
        else {
            let message = format!("{REQUIRED} lists '{listed}', which is not an entry of {KEY}.");
            let help =
                suggest::did_you_mean(&listed, self.entries.iter().map(|entry| &*entry.written));
            return Err(Diagnostic::error("InvalidSetting", message)
                .help(help.unwrap_or_else(|| "Write each entry as it is written there.".into())));
        };
        entry.is_required = true;
        Ok(())
    }

    pub(crate) fn names_store(&self, store: &str) -> bool {
        self.entries.iter().any(|entry| {
            matches!(entry.segments.first(), Some(Segment::Name(name)) if caseless::eq(name, store))
        })
    }

    /// Whether an entry such as `AllNodes\$($Node.Environment)\All` makes files of that name layers.
    pub(crate) fn names_shared_file(&self, store: &str, name: &str) -> bool {
        let is = |segment: Option<&Segment>, wanted| matches!(segment, Some(Segment::Name(it)) if caseless::eq(it, wanted));
        self.entries.iter().any(|it| is(it.segments.first(), store) && is(it.segments.last(), name))
    }

    /// Whether an entry has the name of `store` anywhere in it, as a handler may.
    pub(crate) fn mentions(&self, store: &str) -> bool {
        self.entries.iter().any(|entry| caseless::contains(&entry.written, store))
    }

    fn reads(&self, key: &str, handlers: &Handlers<'_>) -> bool {
        let mut read = self.entries.iter().flat_map(|it| handlers.keys_named_by(&it.written));
        read.any(|named| caseless::eq(&named.name, key))
    }

    pub(crate) fn layers<'a>(&self, handlers: &Handlers<'a>) -> Vec<Layer<'a>> {
        let origin = self.origin.as_ref();
        let mut layers = Vec::with_capacity(self.entries.len());
        let mut all_followed = true;
        for entry in &self.entries {
            let first = layers.len();
            let followed = handlers.problems.unless_failed(|| {
                if handlers.apply_to(&entry.written) {
                    layers.extend(self.layers_from_handler(&entry.written, handlers));
                } else if !entry.segments.is_empty() {
                    let paths = lists::paths_of(&entry.segments, handlers, origin);
                    let paths = handlers.problems.ok(paths).unwrap_or_default();
                    layers.extend(paths.iter().map(|path| Layer::find(path, handlers, origin)));
                }
            });
            all_followed &= followed.is_some();
            for layer in
                layers[first..].iter().filter(|layer| followed.is_some() && !layer.exists())
            {
                handlers.problems.extend(if entry.is_required {
                    Some(missing::required(&entry.written, layer, handlers, origin))
                } else {
                    missing::misspelt_key(layer, handlers, |key| self.reads(key, handlers))
                        .or_else(|| missing::misspelt(layer, handlers, origin))
                });
            }
        }
        if all_followed {
            handlers.problems.extend(missing::own_file(&layers, handlers));
        }
        layers
    }

    /// A handler that gives no path still gets a layer, so that a trace shows it.
    fn layers_from_handler<'a>(&self, entry: &Text, handlers: &Handlers<'a>) -> Vec<Layer<'a>> {
        let origin = self.origin.as_ref();
        let result = handlers.resolve(&entry.clone().into(), origin);
        let texts = result.items().iter().filter_map(Value::scalar_text);
        let paths = texts.map(|text| path::split(&text)).filter(|path| !path.is_empty());
        let is_permitted = |path: &Vec<Segment>| {
            let has_code = path.iter().any(|segment| !matches!(segment, Segment::Name(_)));
            !has_code || handlers.problems.ok(handlers.permit_result_as_code(origin)).is_some()
        };
        let layers: Vec<_> =
            paths.filter(is_permitted).map(|path| Layer::find(&path, handlers, origin)).collect();
        if layers.is_empty() { vec![Layer::nowhere(entry)] } else { layers }
    }

    /// Parses the layers that are the same for every node.
    pub(crate) fn check_fixed_layers(&self, tree: &Item, problems: &Problems) {
        for Entry { segments, .. } in &self.entries {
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
