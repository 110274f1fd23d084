//! The instances of composites that are written in YAML, outside any script.

use pipeline_model::{Map, Result, Shape};
use pipeline_secrets::holds_encrypted;

use super::Expansion;
use crate::script::arguments::Arguments;
use crate::script::block::{Block, Scope};
use crate::script::placeholders::{Placeholders, computed};
use crate::script::text_in;
use crate::{Expanded, Importer, Instance};

impl<'a> Expansion<'a> {
    pub(in crate::script) fn of_instances(
        importer: &'a Importer<'a>,
        instances: &[Instance],
        variables: &Map,
    ) -> Result<Expanded> {
        let mut expansion = Self::new(importer);
        let surroundings = expansion.surroundings(variables);
        for instance in instances {
            let added = expansion.add_instance(instance, &surroundings);
            let checked =
                added.and_then(|()| Self::refuse_computed_secrets(importer, instance, variables));
            expansion.errors.extend(checked.err().map(|it| it.at(instance.origin.as_ref())));
        }
        Ok(expansion.finish()?.pop().unwrap_or_default().1)
    }

    /// A hash or an encoding of a stand-in leaves no trace of it, but changes when that does.
    fn refuse_computed_secrets(
        importer: &'a Importer<'a>,
        instance: &Instance,
        variables: &Map,
    ) -> Result<()> {
        let properties_with = |placeholders| {
            let mut trial = Self { placeholders, ..Self::new(importer) };
            let surroundings = trial.surroundings(variables);
            _ = trial.add_instance(instance, &surroundings);
            trial.nodes.values().flat_map(|it| it.members.properties()).cloned().collect::<Vec<_>>()
        };
        if !instance.arguments.values().any(holds_encrypted) {
            return Ok(());
        }
        let usual = || properties_with(Placeholders::default());
        let (first, other) = (usual(), properties_with(Placeholders::unlike_the_default()));
        // One that writes the time differs in any case.
        if first != other && first == usual() { Err(computed()) } else { Ok(()) }
    }

    fn surroundings(&mut self, variables: &Map) -> Map {
        variables
            .map_values(|it| self.placeholders.put_into(&it.value))
            .with_shape(Shape::CustomObject)
    }

    fn add_instance(&mut self, instance: &Instance, surroundings: &Map) -> Result<()> {
        let Instance { composite, name, names_members, arguments, origin } = instance;
        let outer = Scope {
            arguments: Some(Arguments::new(arguments, origin.as_ref()).into()),
            is_left_unnamed: !names_members,
            ..Scope::default()
        };
        let block = Block {
            keyword: composite.name.clone(),
            name: name.clone(),
            node: text_in(surroundings, "NodeName").unwrap_or_default(),
            values: arguments.clone().with_origin(origin.clone()),
            links: Vec::new(),
            is_splatted: false,
            surroundings: surroundings.clone().into(),
        };
        self.add_composite(composite, &block.with_links(&outer), &outer)
    }
}
