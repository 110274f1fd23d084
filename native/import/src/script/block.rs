//! One block of a configuration, and the instances around it.

use std::rc::Rc;

use pipeline_model::{Diagnostic, Entry, Map, Origin, Result, Text, Value};

use super::arguments::Arguments;
use super::source::Source;
use super::vocabulary::Set;
use super::{is_set, text_in};
use crate::LiteralResource;
use crate::members::Link;

pub(super) const DEPENDS_ON: &str = "DependsOn";

/// What a block takes from the instances around it.
#[derive(Clone, Default)]
pub(super) struct Scope {
    /// What its members' names end in.
    pub within: Text,
    /// Whether an instance in it adds nothing to that.
    pub is_left_unnamed: bool,
    pub depth: usize,
    pub links: Vec<Link>,
    pub run_as: Option<Entry>,
    /// Those of the outermost instance, when that is written in YAML.
    pub arguments: Option<Rc<Arguments>>,
}

/// One block of a resource or an instance.
#[derive(Clone)]
pub(super) struct Block {
    pub keyword: Text,
    pub name: Text,
    pub node: Text,
    /// Without `DependsOn`. Its origin is the block's.
    pub values: Map,
    pub links: Vec<Link>,
    /// Whether its values are a hashtable that `Get-DscSplattedResource` was given.
    pub is_splatted: bool,
    /// The variables that a composite sees.
    pub surroundings: Value,
}

impl Block {
    pub(super) fn read(source: &Source, declaration: &Map, scope: &Scope) -> Self {
        let origin = source.origin_in(declaration);
        let values = declaration.get("Values").and_then(Value::as_map).cloned().unwrap_or_default();
        let placed = |entry: &Entry| Entry {
            origin: Some(source.origin_of(&origin, &entry.key)),
            ..entry.clone()
        };
        let values = match &scope.arguments {
            Some(arguments) => arguments.place(&values),
            None => values.entries().map(placed).collect::<Map>().with_origin(Some(origin.clone())),
        };
        let block = Self {
            keyword: text_in(declaration, "Keyword").unwrap_or_default(),
            name: text_in(declaration, "Name").unwrap_or_default().trim().into(),
            node: text_in(declaration, "Node").unwrap_or_else(|| "localhost".into()),
            values,
            links: Vec::new(),
            is_splatted: is_set(declaration, "IsSplatted"),
            surroundings: declaration.get("Surroundings").cloned().unwrap_or_default(),
        };
        block.with_links(scope)
    }

    /// Takes `DependsOn` out of the values.
    pub(super) fn with_links(mut self, scope: &Scope) -> Self {
        if let Some(Entry { value, origin, .. }) = self.values.remove(DEPENDS_ON) {
            let written = value.items().iter().flat_map(Value::items);
            let written =
                written.map(|it| it.scalar_text().unwrap_or_else(|| it.type_name().into()));
            let link =
                |written| Link { written, within: scope.within.clone(), origin: origin.clone() };
            self.links = written.filter(|it| !it.trim().is_empty()).map(link).collect();
        }
        self
    }

    pub(super) fn id(&self, scope: &Scope) -> String {
        format!("[{}]{}{}", self.keyword, self.name, scope.within)
    }

    pub(super) fn resource(
        &self,
        type_name: &str,
        properties: Map,
        scope: &Scope,
    ) -> LiteralResource {
        let (name, origin): (_, Option<&Origin>) =
            (format!("{}{}", self.name, scope.within), self.values.origin());
        LiteralResource {
            type_name: type_name.into(),
            name: name.into(),
            properties,
            depends_on: Vec::new(),
            origin: origin.cloned(),
        }
    }

    pub(super) fn members_of(&self, set: &Set) -> Result<Vec<Self>> {
        let list =
            self.values.entry(set.list).filter(|it| !it.value.items().is_empty()).ok_or_else(
                || {
                    Diagnostic::error(
                        "MandatoryProperty",
                        format!("{} needs a value for {}.", set.name, set.list),
                    )
                },
            )?;
        let member = |(number, item): (usize, &Value)| {
            let mut values = self.values.clone();
            values.insert_entry(Entry { value: item.clone(), ..list.clone() });
            if set.member == "WindowsProcess" && !values.contains_key("Arguments") {
                values.insert("Arguments", "");
            }
            Self {
                keyword: set.member.into(),
                name: format!("Resource{number}").into(),
                values,
                links: Vec::new(),
                ..self.clone()
            }
        };
        Ok(list.value.items().iter().flat_map(Value::items).enumerate().map(member).collect())
    }
}
