//! What the property rule learns from `Get-DscResource`, and what Windows PowerShell needs besides the script.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use pipeline_model::caseless::Caseless;
use pipeline_model::host::Script;
use pipeline_model::{Diagnostic, Failure, Host, Map, Result, Text, Value, map};
use pipeline_plan::RUN_AS;
use pipeline_remote::WindowsPowerShell;

use crate::call::{Call, Elsewhere, ResourceType};
use crate::found::{Found, not_found, where_looked};
use crate::powershell::lcm::Handover;
use crate::powershell::windows_schema;
use crate::property_rule::Knowledge;
use crate::schema::{Property, Schema};
use crate::{Context, Engines, MethodResult, account_in};

pub(crate) struct InstalledResources {
    context: Rc<Context>,
    schemas: RefCell<HashMap<Caseless<String>, Rc<Schema>>>,
    /// Why `Get-DscResource` does not work, once that is known.
    unavailable: OnceCell<Text>,
    has_warned: Cell<bool>,
}

impl InstalledResources {
    pub(crate) fn new(context: Rc<Context>) -> Self {
        let (schemas, unavailable, has_warned) = Default::default();
        Self { context, schemas, unavailable, has_warned }
    }

    pub(crate) fn look_up(&self, host: &dyn Host, wanted: ResourceType<'_>) -> Result<Knowledge> {
        Ok(match (self.find(host, wanted)?, self.unavailable.get()) {
            (_, Some(reason)) => {
                if !self.has_warned.replace(true) {
                    (self.context.warn_once)(
                        host,
                        &format!(
                            "Properties are not checked, because Get-DscResource is missing or cannot load. The 'Direct' engine does not need it. Cause: {reason}"
                        ),
                    );
                }
                Knowledge::Unseen
            }
            (Found::NoModule, None) => Knowledge::Absent(self.absent(host, wanted)?),
            (found, None) => knowledge(wanted, found),
        })
    }

    /// What the runner's modules say of a type that runs on a target.
    pub(crate) fn by_runners_copy(
        &self,
        host: &dyn Host,
        wanted: ResourceType<'_>,
    ) -> Result<Knowledge> {
        Ok(knowledge(wanted, self.find(host, wanted)?))
    }

    /// It begins with the script module's message.
    fn absent(&self, host: &dyn Host, wanted: ResourceType<'_>) -> Result<Diagnostic> {
        let pin = self.context.modules.pin(wanted.module_name);
        let advice = pin
            .map(|it| format!("Install version {it}, which PipelineRunnerSettings.Modules pins."));
        let mut error = not_found(wanted, advice);
        error.message = format!(
            "{error}: the module is not installed. {}",
            where_looked(host, &*self.context.runner)?
        );
        Ok(error)
    }

    fn find(&self, host: &dyn Host, wanted: ResourceType<'_>) -> Result<Found<Rc<Schema>>> {
        let key = Caseless(wanted.to_string());
        if let Some(schema) = self.schemas.borrow().get(&key) {
            return Ok(Found::Resource(schema.clone()));
        }
        if self.unavailable.get().is_some() {
            return Ok(Found::NoModule);
        }
        let parameters = map! {
            "ModuleName" => wanted.module_name,
            "Name" => wanted.name,
            "Version" => self.context.modules.pin(wanted.module_name),
        };
        let output = host.call(Script::Private("Get-InstalledResource"), &parameters)?;
        let answer = host.copy_as_data(&Value::from_output(output))?;
        let [properties, others, reason] =
            host.members_of(&answer, ["Properties", "Others", "Unavailable"])?;
        if let Some(reason) = reason {
            _ = self.unavailable.set(host.text_of(&reason)?);
        }
        let Some(properties) = properties else {
            let others = others.unwrap_or_default();
            let names: Vec<_> = others.items().iter().filter_map(Value::as_str).collect();
            return Ok(if names.is_empty() {
                Found::NoModule
            } else {
                Found::among(wanted, names)
            });
        };
        let schema =
            Rc::new(Schema { properties: Property::list_from(&properties), ..Schema::default() });
        self.schemas.borrow_mut().insert(key, schema.clone());
        Ok(Found::Resource(schema))
    }
}

impl Engines {
    /// The schema of a MOF resource that `call` is to run in a session with Windows PowerShell,
    /// whose `Invoke-DscResource` takes a value only in the type that is declared.
    pub(crate) fn schema_in_windows_powershell(
        &self,
        host: &dyn Host,
        call: &Call<'_>,
    ) -> Result<Option<Rc<Schema>>> {
        let Some(runtime) = call.machine.runtime().filter(|it| it.session_id().is_some()) else {
            return Ok(None);
        };
        if runtime.windows_powershell(host)? != WindowsPowerShell::Itself {
            return Ok(None);
        }
        let installed =
            self.direct.modules().installed_schema(host, runtime, call.resource_type())?;
        Ok(installed.or_else(|| windows_schema(call.resource_type())))
    }
}

/// This engine gets the account as a property, which no schema declares.
pub(crate) fn hand_over(
    host: &dyn Host,
    handover: Handover<'_>,
    call: &Call<'_>,
) -> Result<MethodResult> {
    let mut properties = call.properties.clone();
    let account = properties.present(RUN_AS).map(account_in).transpose()?;
    properties.remove(RUN_AS);
    let elsewhere = Elsewhere { run_as: account.as_ref(), ..call.elsewhere };
    handover.invoke(host, &Call { properties: &properties, elsewhere, ..*call })
}

/// Marks the error of a command that is missing, such as `Invoke-DscResource` itself.
pub(crate) fn classify(host: &dyn Host, error: Diagnostic) -> Diagnostic {
    let test = Script::Source("$args[0] -is [Management.Automation.CommandNotFoundException]");
    let is_missing = error.exception.clone().is_some_and(|exception| {
        host.call_with(test, &[exception.into()], &Map::new()).is_ok_and(|it| it == [true.into()])
    });
    if is_missing { error.failure(Failure::NotInstalled) } else { error }
}

fn knowledge(wanted: ResourceType<'_>, found: Found<Rc<Schema>>) -> Knowledge {
    match found {
        Found::Resource(schema) => Knowledge::Schema(schema),
        Found::Unsupported(why) => Knowledge::Unusable(why),
        Found::Misspelt { suggestion } => Knowledge::Unusable(not_found(wanted, Some(suggestion))),
        Found::NotInModule => Knowledge::Unusable(not_found(wanted, None)),
        Found::NoModule => Knowledge::Unseen,
    }
}
