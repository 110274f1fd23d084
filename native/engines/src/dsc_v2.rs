//! What the property rule learns from `Get-DscResource`. The engine itself is a script.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use pipeline_model::caseless::Caseless;
use pipeline_model::host::Script;
use pipeline_model::{Host, Result, Value, map};

use crate::ResourceType;
use crate::powershell::schema::{Property, Schema};
use crate::property_rule::{Knowledge, not_found};

#[derive(Default)]
pub(crate) struct InstalledResources {
    schemas: RefCell<HashMap<Caseless<String>, Rc<Schema>>>,
    unavailable: Cell<bool>,
}

impl InstalledResources {
    pub(crate) fn look_up(&self, host: &dyn Host, wanted: ResourceType<'_>) -> Result<Knowledge> {
        let key = Caseless(wanted.to_string());
        if let Some(schema) = self.schemas.borrow().get(&key) {
            return Ok(Knowledge::Schema(schema.clone()));
        }
        if self.unavailable.get() {
            return Ok(Knowledge::Opaque);
        }
        let parameters = map! { "ModuleName" => wanted.module_name, "Name" => wanted.name };
        let output = host.call(Script::Private("Get-InstalledResource"), &parameters)?;
        let found = host.copy_as_data(&Value::from_output(output))?;
        match host.members_of(&found, ["Properties", "Unavailable"])? {
            [Some(properties), _] => {
                let properties = Property::list_from(&properties);
                let schema = Rc::new(Schema { properties, classes: HashMap::new() });
                self.schemas.borrow_mut().insert(key, schema.clone());
                Ok(Knowledge::Schema(schema))
            }
            [_, Some(reason)] => {
                self.unavailable.set(true);
                host.warn(&format!(
                    "[Test-ResourcesForIncorrectProperties] Properties are not checked, because Get-DscResource is missing or cannot load. The 'Direct' engine does not need it. Cause: {}",
                    host.text_of(&reason)?
                ));
                Ok(Knowledge::Opaque)
            }
            _ => Ok(Knowledge::Unusable(not_found(wanted, None))),
        }
    }
}
