//! What the property rule learns from `Get-DscResource`. The engine itself is a script.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use pipeline_model::caseless::Caseless;
use pipeline_model::host::Script;
use pipeline_model::{Host, Result, Text, Value, map};

use crate::ResourceType;
use crate::powershell::Found;
use crate::powershell::schema::{Property, Schema};
use crate::property_rule::{Knowledge, not_found};

#[derive(Default)]
pub(crate) struct InstalledResources {
    schemas: RefCell<HashMap<Caseless<String>, Rc<Schema>>>,
    /// Why `Get-DscResource` does not work, once that is known.
    unavailable: OnceCell<Text>,
    has_warned: Cell<bool>,
}

impl InstalledResources {
    pub(crate) fn look_up(&self, host: &dyn Host, wanted: ResourceType<'_>) -> Result<Knowledge> {
        Ok(match (self.find(host, wanted)?, self.unavailable.get()) {
            (_, Some(reason)) => {
                if !self.has_warned.replace(true) {
                    host.warn(&format!(
                        "[Test-ResourcesForIncorrectProperties] Properties are not checked, because Get-DscResource is missing or cannot load. The 'Direct' engine does not need it. Cause: {reason}"
                    ));
                }
                Knowledge::Opaque
            }
            (Found::Nothing, None) => Knowledge::Unusable(not_found(wanted, None)),
            (found, None) => Knowledge::certain(wanted, found),
        })
    }

    pub(crate) fn find(
        &self,
        host: &dyn Host,
        wanted: ResourceType<'_>,
    ) -> Result<Found<Rc<Schema>>> {
        let key = Caseless(wanted.to_string());
        if let Some(schema) = self.schemas.borrow().get(&key) {
            return Ok(Found::Resource(schema.clone()));
        }
        if self.unavailable.get().is_some() {
            return Ok(Found::Nothing);
        }
        let parameters = map! { "ModuleName" => wanted.module_name, "Name" => wanted.name };
        let output = host.call(Script::Private("Get-InstalledResource"), &parameters)?;
        let answer = host.copy_as_data(&Value::from_output(output))?;
        let [properties, others, reason] =
            host.members_of(&answer, ["Properties", "Others", "Unavailable"])?;
        if let Some(reason) = reason {
            _ = self.unavailable.set(host.text_of(&reason)?);
        }
        let Some(properties) = properties else {
            let others = others.unwrap_or_default();
            return Ok(Found::among(wanted, others.items().iter().filter_map(Value::as_str)));
        };
        let schema =
            Rc::new(Schema { properties: Property::list_from(&properties), ..Schema::default() });
        self.schemas.borrow_mut().insert(key, schema.clone());
        Ok(Found::Resource(schema))
    }
}
