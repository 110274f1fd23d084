//! A composite's definition, `Composites/<Name>.yml`.

use foldhash::HashSet;
use pipeline_model::{Entry, Map, Result, Text, Value, caseless};

use super::{Identity, mistake, refuse_unknown_keys};

pub(super) struct Composite {
    pub(super) name: Text,
    /// Every parameter, with its default or null.
    pub(super) defaults: Map,
    pub(super) required: Vec<Text>,
    pub(super) members: Vec<Map>,
}

impl Composite {
    pub(super) fn read(name: &Text, definition: &Map) -> Result<Self> {
        let subject = format!("Composite '{name}'");
        refuse_unknown_keys(&subject, definition, &["description", "parameters", "resources"])?;
        let members = members(&subject, definition)?;
        let mut composite =
            Self { name: name.clone(), defaults: Map::new(), required: Vec::new(), members };
        match definition.present("parameters") {
            None => {}
            Some(Value::Map(parameters)) => {
                parameters.entries().try_for_each(|entry| composite.declare(entry))?;
            }
            Some(_) => {
                let reason =
                    format!("{subject} has 'parameters' that are not a map of names to defaults.");
                return Err(mistake(
                    "InvalidComposite",
                    &reason,
                    definition.origin_of("parameters"),
                ));
            }
        }
        Ok(composite)
    }

    fn declare(&mut self, parameter: &Entry) -> Result<()> {
        let subject = format!("Parameter '{}' of composite '{}'", parameter.key, self.name);
        let default = match &parameter.value {
            Value::Null => None,
            Value::Map(settings) => {
                refuse_unknown_keys(&subject, settings, &["defaultValue", "description"])?;
                settings.get("defaultValue")
            }
            Value::List(_) => {
                let error = mistake(
                    "InvalidComposite",
                    &format!("{subject} is a bare list."),
                    parameter.origin.as_ref(),
                );
                return Err(error.help("Put the list under 'defaultValue:'."));
            }
            scalar => Some(scalar),
        };
        if default.is_none() {
            self.required.push(parameter.key.clone());
        }
        self.defaults.insert_entry(Entry {
            value: default.cloned().unwrap_or_default(),
            ..parameter.clone()
        });
        Ok(())
    }
}

fn members(subject: &str, definition: &Map) -> Result<Vec<Map>> {
    let origin = definition.origin_of("resources");
    let resources = definition.get("resources").map_or(&[][..], Value::items);
    if resources.is_empty() {
        return Err(mistake("InvalidComposite", &format!("{subject} has no resources."), origin));
    }
    let mut identities = HashSet::default();
    let mut member = |resource: &Value| {
        let member = resource.as_map().cloned().unwrap_or_default();
        let reason = match Identity::of(&member) {
            None => format!("{subject} has a resource without a 'name' or a 'type'."),
            Some(identity) if !identities.insert(caseless::fold(&identity.to_string())) => {
                format!("{subject} defines the resource [{identity}] more than once.")
            }
            Some(_) => return Ok(member),
        };
        Err(mistake("InvalidComposite", &reason, member.origin().or(origin)))
    };
    resources.iter().map(&mut member).collect()
}
