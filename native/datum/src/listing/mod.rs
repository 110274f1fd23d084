//! The list of all nodes that `nodes` and a template's `Nodes` give. It holds no secret.

mod keys;

use std::rc::Rc;

pub(crate) use keys::{KnownKeys, NodeRead};
use pipeline_model::{Entry, Map, Result, Text, Value, caseless};
use pipeline_plan::{Configuration, NodeList, PlainSecrets};
use pipeline_secrets::uses_secret;

use crate::embedding::holds_call;

const NAME: &str = "Name";
const VARIABLES: &str = "Variables";

pub(crate) struct Listing {
    pub list: Rc<NodeList>,
    pub keys: KnownKeys,
}

/// Takes the nodes in name order.
#[derive(Default)]
pub(crate) struct Lister {
    nodes: Vec<Value>,
    /// The name of the one that is being added.
    current: Text,
    keys: KnownKeys,
}

impl Lister {
    /// `own` are the keys of `$Node`, and `read` what the node's handlers have read under sensitive names.
    pub(crate) fn add(
        &mut self,
        name: &Text,
        own: &Map,
        configuration: &Configuration,
        read: Vec<Entry>,
    ) {
        let values = configuration.values().map(|it| it.entry).chain(own.entries());
        let (nothing, values) = (Map::new(), values.cloned().chain(read).collect::<Vec<_>>());
        let secrets = PlainSecrets::of(&nothing, &values);
        self.current = name.clone();

        // A node's own keys are not expanded, so a call in one would be listed as its source.
        let (calls, plain): (Vec<_>, Vec<_>) = own.entries().cloned().partition(holds_call);
        for entry in calls {
            self.keys.withhold(&entry.key, name);
        }
        let plain: Map = plain.into_iter().filter(|it| !caseless::eq(&it.key, NAME)).collect();
        let mut node = Map::from_iter([(NAME, name.clone())]);
        for entry in self.public_entries(&secrets, "", &plain).entries() {
            node.insert_entry(entry.clone());
        }
        let variables = self.public_entries(&secrets, "", &configuration.variables);
        self.keys.learn(&node, &variables);
        node.insert(VARIABLES, variables);
        self.nodes.push(node.into());
    }

    pub(crate) fn finish(self) -> Result<Listing> {
        Ok(Listing { list: NodeList::of(self.nodes)?.into(), keys: self.keys })
    }

    fn public_entries(&mut self, secrets: &PlainSecrets<'_>, outer: &str, map: &Map) -> Map {
        let public = |entry: &Entry| {
            let value =
                self.public(secrets, PlainSecrets::name_within(outer, &entry.key), &entry.value);
            if value.is_none() {
                self.keys.withhold(&entry.key, &self.current);
            }
            Some(Entry { value: value?, ..entry.clone() })
        };
        map.entries().filter_map(public).collect()
    }

    /// A map loses the entries that hold a secret. A list with one goes whole, or its items would move.
    fn public(&mut self, secrets: &PlainSecrets<'_>, name: &str, value: &Value) -> Option<Value> {
        match value {
            Value::Map(map) => Some(self.public_entries(secrets, name, map).into()),
            Value::List(items) => {
                items.iter().map(|item| self.public(secrets, name, item)).collect()
            }
            Value::Secret(_) | Value::Object(_) => None,
            single => {
                (!uses_secret(single) && !secrets.is_in(name, single)).then(|| single.clone())
            }
        }
    }
}
