//! Handing a resource to the Local Configuration Manager of its machine, through Windows PowerShell.

use std::rc::Rc;

use pipeline_model::{Category, Diagnostic, Host, Map, Result, Value, map};
use pipeline_plan::RUN_AS;
use pipeline_remote::Detour;
use pipeline_resources::WINDOWS_MODULE;

use super::functions::Arguments;
use super::loading::{Caller, Calling, Loaded};
use super::{cim, windows_schema};
use crate::call::{Call, ResourceType};
use crate::result::MethodResult;
use crate::schema::{Schema, Subject};

/// A resource that `Invoke-DscResource` is to call.
pub(crate) struct Handover<'a> {
    pub schema: Rc<Schema>,
    pub version: Option<&'a str>,
}

impl Handover<'_> {
    /// It runs as the system, unless `call` has an account: then the manager logs that on.
    pub(crate) fn invoke(self, host: &dyn Host, call: &Call<'_>) -> Result<MethodResult> {
        let wanted = call.resource_type();
        let machine = (call.elsewhere.detour)(&Detour::WindowsPowerShell)
            .map_err(|cause| out_of_reach(wanted, cause))?;
        let call = Call { machine: &*machine, ..*call };
        let module: Value = match self.version {
            _ if windows_schema(wanted).is_some() => WINDOWS_MODULE.into(),
            Some(version) => {
                map! { "ModuleName" => wanted.module_name, "RequiredVersion" => version }.into()
            }
            None => wanted.module_name.into(),
        };
        let calling = Calling::Lcm(map! { "Name" => wanted.name, "ModuleName" => module });
        let loaded = Loaded { key: wanted.to_string().into(), schema: self.schema, calling };
        let runtime = call.runtime()?;
        super::invoke_loaded(Caller { host, runtime, call: &call }, &loaded)
    }
}

/// The error for a resource that cannot be handed over, for that `cause`.
pub(crate) fn out_of_reach(wanted: ResourceType<'_>, mut cause: Diagnostic) -> Diagnostic {
    if !cause.is_cancellation() {
        cause.message =
            format!("Only Windows' Local Configuration Manager can run [{wanted}]: {cause}");
    }
    cause.category(Category::NotInstalled)
}

/// `Invoke-DscResource` converts nothing but credentials and a dictionary of pairs.
pub(super) fn arguments(
    schema: &Schema,
    subject: Subject<'_>,
    desired: &Map,
    call: &Call<'_>,
) -> Arguments {
    let mut arguments = Arguments::default();
    for entry in desired.entries() {
        match subject.named(&entry.key).filter(|it| !it.is("PSCredential")) {
            Some(property) => {
                arguments
                    .instances
                    .insert(entry.key.clone(), cim::describe(schema, property, &entry.value));
            }
            None => arguments.values.insert(entry.key.clone(), entry.value.clone()),
        }
    }
    if let Some(account) = call.elsewhere.run_as {
        arguments.values.insert(RUN_AS, account.credential().clone());
    }
    arguments
}
