//! Class-based and MOF resources, called in PowerShell without `Invoke-DscResource`.

mod conversion;
mod drift;
mod functions;
mod lookup;
mod mof;
pub(crate) mod schema;

use std::rc::Rc;

use functions::{Arguments, Functions};
pub(crate) use lookup::{Found, Modules};
use pipeline_model::{Category, Diagnostic, Host, Map, Result, Shape, Text, Value, map};
use schema::Schema;

use crate::property_rule::Subject;
use crate::result::properties_message;
use crate::session::Machine;
use crate::{Call, Method, MethodResult};

/// A resource type that is loaded on some machine.
pub(crate) struct Resource {
    /// The table that holds its class or module; null for the one in a session.
    store: Value,
    key: Text,
    pub schema: Rc<Schema>,
    /// `None` for a class.
    functions: Option<Functions>,
}

impl Resource {
    /// `Raw` is shaped as `Invoke-DscResource` shapes it.
    pub(crate) fn invoke(
        &self,
        host: &dyn Host,
        machine: &Machine,
        call: &Call<'_>,
    ) -> Result<MethodResult> {
        let Call { module_name, name, .. } = *call;
        let subject = Subject { module_name, name, properties: &self.schema.properties };
        let given = call.properties.try_map_values(|entry| host.copy_collections(&entry.value))?;
        let desired = conversion::convert(&self.schema, subject, &given)?;
        let instance = Instance { host, machine, resource: self, subject, desired };
        match call.method {
            Method::Test => instance.test(call.wants_current_state),
            Method::Set => instance.set(),
            Method::Get => instance.get().map(MethodResult::of),
        }
    }
}

struct Instance<'a> {
    host: &'a dyn Host,
    machine: &'a Machine,
    resource: &'a Resource,
    subject: Subject<'a>,
    desired: Map,
}

struct Reply {
    result: Value,
    reboot_required: bool,
}

impl Instance<'_> {
    fn test(&self, wants_current_state: bool) -> Result<MethodResult> {
        let returned = self.host.copy_collections(&self.run(Method::Test)?.result)?;
        let verdict = match returned.items() {
            [only] => {
                only.scalar_text().and_then(|text| text.to_ascii_lowercase().parse::<bool>().ok())
            }
            _ => None,
        };
        let verdict =
            verdict.ok_or_else(|| self.failure(Method::Test, "it returned no boolean."))?;
        let raw = map! { "InDesiredState" => verdict }.with_shape(Shape::CustomObject);
        let mut result = MethodResult { in_desired_state: Some(verdict), ..MethodResult::of(raw) };
        if verdict {
            return Ok(result);
        }
        match self.explain_drift() {
            Ok((state, differing)) => {
                result.message = properties_message("Differing", &differing);
                result.differing = Some(differing);
                result.current_state = wants_current_state.then(|| state.clone());
                result.actual = Some(state);
            }
            Err(error) if error.is_cancellation() => return Err(error),
            // The verdict stands without its explanation.
            Err(error) => self.host.verbose(|| {
                format!("[Actions/Engine/Direct] The differing properties are unknown: {error}")
            }),
        }
        Ok(result)
    }

    fn explain_drift(&self) -> Result<(Value, Vec<Text>)> {
        let state = self.get()?;
        let differing = drift::differing(self.host, &self.desired, &state)?;
        Ok((state, differing))
    }

    fn set(&self) -> Result<MethodResult> {
        let reboot_required = self.run(Method::Set)?.reboot_required;
        let raw = map! { "RebootRequired" => reboot_required }.with_shape(Shape::CustomObject);
        Ok(MethodResult { reboot_required, ..MethodResult::of(raw) })
    }

    fn get(&self) -> Result<Value> {
        Ok(self.run(Method::Get)?.result)
    }

    fn run(&self, method: Method) -> Result<Reply> {
        let Arguments { values, cim_classes } = match &self.resource.functions {
            Some(functions) => functions
                .arguments(method, &self.resource.schema, self.subject, &self.desired)
                .map_err(|why| self.failure(method, &why))?,
            None => Arguments { values: self.desired.clone(), cim_classes: Map::new() },
        };
        let parameters = map! {
            "Store" => self.resource.store.clone(),
            "Key" => self.resource.key.clone(),
            "Method" => method.name(),
            "Property" => values,
            "CimClass" => cim_classes,
            "ShowVerbose" => self.host.wants_verbose(),
        };
        let reply = self.machine.run(self.host, "Invoke-ResourceMethod", parameters)?;
        match self.host.members_of(&reply, ["Result", "RebootRequired", "Refused", "Failure"])? {
            [Some(result), Some(Value::Bool(reboot_required)), ..] => {
                Ok(Reply { result, reboot_required })
            }
            [_, _, Some(Value::String(name)), Some(Value::String(why))] => {
                Err(conversion::unconvertible(self.subject, self.subject.find(&name)?, &why))
            }
            [.., Some(Value::String(why))] => Err(self.failure(method, &why)),
            _ => Err(self.failure(method, "it ended without returning.")),
        }
    }

    fn failure(&self, method: Method, why: &str) -> Diagnostic {
        let Subject { module_name, name, .. } = self.subject;
        let message =
            format!("[Actions/Engine/Direct] {method} failed for [{module_name}/{name}]: {why}");
        Diagnostic::error("ResourceFailed", message).category(Category::InvalidResult)
    }
}
