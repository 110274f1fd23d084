//! The nodes under `AllNodes`: their `Configurations` list composites, and the top-level key of
//! each name holds its parameters.

use pipeline_import::{DEFAULT_ENGINE, Expanded, Instance};
use pipeline_model::{Diagnostic, Entry, Map, Result, Text, Value, caseless, suggest};
use pipeline_plan::{Imported, WrittenText, fail_on_any, texts_in};
use pipeline_policy::Lineage;
use pipeline_secrets::{is_encrypted, uses_secret};

use super::Session;
use crate::CONFIGURATIONS;
use crate::composites::surroundings;
use crate::handlers::Properties;
use crate::merge::Merger;
use crate::nodes::Node;
use crate::precedence::Layer;

/// One name of a node's `Configurations`.
pub(super) struct Listed {
    /// Under the composite's name, its merged parameters.
    pub parameters: Entry,
    /// The lists that name it, and what each layer has under its name.
    offers: Vec<Entry>,
}

impl Session<'_> {
    pub(super) fn listed(&self, merger: &Merger<'_>, layers: &[Layer<'_>]) -> Vec<Listed> {
        let offers =
            |key: &str| layers.iter().filter_map(|it| it.offer(key).ok()?).collect::<Vec<_>>();
        self.repository.lcm_keys().for_each(|key| self.note_lcm_settings(&offers(key)));
        let Some(list) = merger.look_up(CONFIGURATIONS, layers, None) else { return Vec::new() };
        let (lists, mut listed) = (offers(CONFIGURATIONS), Vec::<Listed>::new());
        for item in list.value.items().iter().filter(|item| !item.is_null()) {
            let Some(name) = item.as_str().map(str::trim) else {
                let message =
                    format!("{CONFIGURATIONS} must list names, not a {}.", item.type_name());
                self.problems.add(
                    Diagnostic::error("InvalidConfigurations", message).at(list.origin.as_ref()),
                );
                continue;
            };
            if listed.iter().any(|it| caseless::eq(&it.parameters.key, name)) {
                continue;
            }
            let names_it = |offer: &&Entry| offer.value.items().contains(item);
            let naming = lists.iter().filter(names_it).cloned().collect::<Vec<_>>();
            let origin = naming.first().unwrap_or(&list).origin.clone();
            let unset = Entry { key: name.into(), value: Value::Null, origin };
            let parameters = merger.look_up(name, layers, None).unwrap_or(unset);
            // A handler may have given the name.
            let naming = if naming.is_empty() { lists.clone() } else { naming };
            listed.push(Listed { parameters, offers: [naming, offers(name)].concat() });
        }
        self.note_misspelt_parameters(&listed, layers);
        listed
    }

    /// It is an error where the composite then gets no parameters at all.
    fn note_misspelt_parameters(&self, listed: &[Listed], layers: &[Layer<'_>]) {
        let names = || listed.iter().map(|it| &*it.parameters.key);
        for Entry { key, origin, .. } in layers.iter().flat_map(Layer::maps) {
            if names().any(|name| caseless::eq(name, key)) {
                continue;
            }
            let Some(meant) = suggest::slip_for(key, names()) else { continue };
            if self.importer.composite_named(key).is_err() {
                let gets_none = listed
                    .iter()
                    .any(|it| *it.parameters.key == *meant && it.parameters.value.is_null());
                let finding = if gets_none { Diagnostic::error } else { Diagnostic::warning };
                let finding =
                    finding("MisspeltKey", format!("The key '{key}' is the name of no composite."));
                self.problems
                    .add(finding.help(format!("Did you mean '{meant}'?")).at(origin.as_ref()));
            }
        }
    }

    /// Puts the members of the `listed` composites before the node's own resources.
    pub(super) fn add_members(
        &self,
        (node, properties): (&Node, &Properties),
        listed: &[Listed],
        lineage: &Lineage,
        document: &mut Map,
    ) -> Result<Imported> {
        let instances = listed.iter().map(|it| self.instance(it, lineage));
        let (instances, errors): (Vec<_>, Vec<_>) = instances.partition(Result::is_ok);
        fail_on_any(errors.into_iter().filter_map(Result::err).collect())?;
        let instances: Vec<_> = instances.into_iter().flatten().collect();

        let keys = properties.only(|_| true)?;
        if let Some(applied_policy) =
            self.repository.applied_policy.as_ref().filter(|_| !listed.is_empty())
        {
            applied_policy.file_owners.permit_node_keys(&keys)?;
        }
        let computer = keys.get("NodeName").and_then(Value::written_text);
        let computer =
            computer.filter(|it| !it.trim().is_empty()).unwrap_or_else(|| node.name.clone());
        let variables = self.variables(&computer, keys, listed, &instances)?;
        let Expanded { resources, notes } = self.importer.expand(&instances, &variables)?;

        let own = document.entry("resources").cloned().expect("every document has the key");
        let members = resources.iter().map(|it| Value::from(it.to_map()));
        let value = members.chain(own.value.items().iter().cloned()).collect();
        document.insert_entry(Entry { value, ..own });
        Ok(Imported { computer_name: Some(computer), engine: Some(DEFAULT_ENGINE.into()), ..notes })
    }

    fn instance(
        &self,
        Listed { parameters, offers }: &Listed,
        lineage: &Lineage,
    ) -> Result<Instance> {
        let Entry { key: name, value, origin } = parameters;
        let mistake = |message: String| Diagnostic::error("InvalidConfigurations", message);
        let arguments = match value {
            Value::Null => Map::new(),
            Value::Map(arguments) => arguments.clone(),
            other => {
                let message = format!(
                    "'{name}' must be a map of that composite's parameters, not a {}.",
                    other.type_name()
                );
                return Err(mistake(message).at(origin.as_ref()));
            }
        };
        refuse_what_nothing_evaluates(parameters)?;
        if let Some(applied_policy) = &self.repository.applied_policy {
            applied_policy.file_owners.permit_composite(name, &arguments, offers, lineage)?;
        }
        let listed_at = offers.first().and_then(|list| list.origin.as_ref());
        let composite = self.importer.composite_named(name).map_err(|it| it.at(listed_at))?;
        Ok(Instance {
            name: composite.name.clone(),
            composite,
            names_members: true,
            arguments,
            origin: origin.clone(),
        })
    }

    /// `$Node` has the parameters of all its composites too. `$Datum` is costly, so it is there only if named.
    fn variables(
        &self,
        computer: &Text,
        mut node: Map,
        listed: &[Listed],
        instances: &[Instance],
    ) -> Result<Map> {
        node.insert(
            CONFIGURATIONS,
            listed.iter().map(|it| it.parameters.key.clone()).collect::<Value>(),
        );
        for Listed { parameters, .. } in listed {
            node.insert_entry(parameters.clone());
        }
        let mut variables = surroundings(computer, &node);
        let reads_datum = |it: &Instance| {
            ["$Datum", ".Datum"].iter().any(|word| self.importer.mentions(&it.composite, word))
        };
        if instances.iter().any(reads_datum) {
            let datum = self.interpreter.pinned_datum()?;
            let mut data = variables
                .get("ConfigurationData")
                .and_then(Value::as_map)
                .cloned()
                .unwrap_or_default();
            data.insert("Datum", datum.clone());
            variables.insert("ConfigurationData", data);
            variables.insert("Datum", datum);
        }
        Ok(variables)
    }

    /// Those under `Settings` by their own names, and the others by their block's.
    fn note_lcm_settings(&self, offers: &[Entry]) {
        for block in offers.iter().filter_map(|it| it.value.as_map()).flat_map(Map::entries) {
            let settings = block.value.as_map().filter(|_| caseless::eq(&block.key, "Settings"));
            let names = settings.map_or_else(|| vec![&*block.key], |it| it.keys().collect());
            self.importer
                .note_lcm_settings(names.into_iter().map(Text::from), block.origin.as_ref());
        }
    }
}

/// These would reach a resource as they are written.
fn refuse_what_nothing_evaluates(parameters: &Entry) -> Result<()> {
    for WrittenText { text, origin, .. } in texts_in(parameters) {
        let (message, help) = if text.trim_start().starts_with("[Command=") {
            ("The handler [Command=…] is not run.", "Write it as [x={ … }=].")
        } else if uses_secret(&text.clone().into()) && !is_encrypted(text) {
            (
                "$(secret …) is not read in a composite's parameters.",
                "Write the secret as AGE(…) or [ENC=…].",
            )
        } else {
            continue;
        };
        return Err(Diagnostic::error("InvalidConfigurations", message).help(help).at(origin));
    }
    Ok(())
}
