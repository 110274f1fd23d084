//! Class-based and MOF resources, called in PowerShell without `Invoke-DscResource`.

mod cim;
mod conversion;
mod drift;
mod exports;
mod functions;
pub(crate) mod lcm;
mod listing;
mod loading;
mod lookup;
mod mof;
pub mod mof_tokens;

pub(crate) use conversion::{as_credential, check_value, convert, convert_members, unconvertible};
pub(crate) use exports::windows_schema;
pub use exports::{ExportedResource, Exports};
use functions::Arguments;
pub(crate) use loading::Resource;
use loading::{Caller, Calling, Loaded};
pub(crate) use lookup::Modules;
use pipeline_model::{Category, Diagnostic, Failure, Host, Map, Result, Shape, Text, Value, map};
use pipeline_remote::{MethodCall, ResourceRuntime};

use crate::call::{Call, Method};
use crate::result::MethodResult;
use crate::run_as::account_missing;
use crate::schema::Subject;
use crate::verdict;

/// `Raw` is shaped as `Invoke-DscResource` shapes it.
pub(crate) fn invoke(
    host: &dyn Host,
    runtime: &dyn ResourceRuntime,
    resource: &Resource,
    call: &Call<'_>,
) -> Result<MethodResult> {
    let caller = Caller { host, runtime, call };
    invoke_loaded(caller, resource.load(caller)?)
}

fn invoke_loaded(caller: Caller<'_>, resource: &Loaded) -> Result<MethodResult> {
    let Caller { host, call, .. } = caller;
    if resource.schema.needs_account && call.elsewhere.run_as.is_none() {
        return Err(account_missing(call.resource_type()));
    }
    let Call { module_name, name, .. } = *call;
    let subject = Subject { module_name, name, properties: &resource.schema.properties };
    let given = call.properties.try_map_values(|entry| host.copy_collections(&entry.value))?;
    let desired = convert(&resource.schema, subject, &given)?;
    let instance = Instance { host, caller, resource, subject, desired };
    match call.method {
        Method::Test => instance.test(),
        Method::Set => instance.set(),
        Method::Get => instance.get().map(MethodResult::of),
    }
}

struct Instance<'a> {
    host: &'a dyn Host,
    caller: Caller<'a>,
    resource: &'a Loaded,
    subject: Subject<'a>,
    desired: Map,
}

struct Reply {
    /// The last thing that the method wrote.
    result: Value,
    /// How many booleans it wrote in all.
    booleans: i64,
    reboot_required: bool,
}

impl Instance<'_> {
    fn test(&self) -> Result<MethodResult> {
        let (Reply { result, booleans, .. }, following_get) = self.run_test()?;
        let stray_booleans = booleans - i64::from(result.as_bool().is_some());
        let verdict = match verdict::read(&result) {
            Some(verdict) if stray_booleans == 0 => verdict,
            Some(_) => return Err(self.failure(Method::Test, "it returned several booleans.")),
            None => return Err(self.failure(Method::Test, "it returned no boolean.")),
        };
        let raw = map! { "InDesiredState" => verdict }.with_shape(Shape::CustomObject);
        let mut result = MethodResult { in_desired_state: Some(verdict), ..MethodResult::of(raw) };
        if verdict {
            return Ok(MethodResult { following_get, ..result });
        }
        let state = following_get.unwrap_or_else(|| self.get());
        match state.and_then(|state| self.explain_drift(state, &mut result)) {
            Err(error) if ends_the_method(&error) => return Err(error),
            // The verdict stands without its explanation.
            Err(error) => {
                self.host.verbose(|| format!("The differing properties are unknown: {error}"));
            }
            Ok(()) => {}
        }
        Ok(result)
    }

    /// A Get that is sure to follow may go along.
    fn run_test(&self) -> Result<(Reply, Option<Result<Value>>)> {
        let Caller { host, runtime, call } = self.caller;
        let Some(get) = call.get_follows.then(|| self.method_call(Method::Get).ok()).flatten()
        else {
            return Ok((self.run(Method::Test)?, None));
        };
        let both = runtime.test_then_get(host, self.method_call(Method::Test)?, get, call.timeout);
        let (test, get) = both.map_err(|error| call.explain_timeout(error))?;
        let state = get.map(|reply| Ok(self.read(Method::Get, &reply?)?.result));
        Ok((self.read(Method::Test, &test)?, state))
    }

    fn explain_drift(&self, state: Value, result: &mut MethodResult) -> Result<()> {
        let differing = drift::differing(self.host, &self.resource.schema, &self.desired, &state)?;
        match &drift::reasons(self.host, &state)?[..] {
            [] => result.list_differences(&differing),
            phrases => result.message = Some(Text::from(phrases.join(" "))),
        }
        result.differing = Some(differing);
        result.current_state = self.caller.call.wants_current_state.then(|| state.clone());
        result.actual = Some(state);
        Ok(())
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
        let Caller { host, runtime, call } = self.caller;
        let reply = runtime.invoke(host, self.method_call(method)?, call.timeout);
        self.read(method, &reply.map_err(|error| call.explain_timeout(error))?)
    }

    fn method_call(&self, method: Method) -> Result<MethodCall<'_>> {
        let (Loaded { key, schema, calling }, desired) = (self.resource, &self.desired);
        let Arguments { values, instances } = match calling {
            Calling::Class => Arguments { values: desired.clone(), instances: Map::new() },
            Calling::Functions(functions) => functions
                .arguments(method, schema, self.subject, desired)
                .map_err(|why| self.failure(method, &why))?,
            Calling::Lcm(_) => lcm::arguments(schema, self.subject, desired, self.caller.call),
        };
        let by_lcm = if let Calling::Lcm(resource) = calling { Some(resource) } else { None };
        Ok(MethodCall { key, method: method.name(), values, instances, by_lcm })
    }

    fn read(&self, method: Method, reply: &Value) -> Result<Reply> {
        let fields = ["Result", "Booleans", "RebootRequired", "Refused", "Failure"];
        match self.host.members_of(reply, fields)? {
            [
                Some(result),
                Some(Value::Number(booleans)),
                Some(Value::Bool(reboot_required)),
                ..,
            ] => Ok(Reply { result, booleans: booleans.as_i64().unwrap_or(0), reboot_required }),
            [.., Some(Value::String(name)), Some(Value::String(why))] => {
                Err(conversion::unconvertible(self.subject, self.subject.find(&name)?, &why))
            }
            [.., Some(Value::String(why))] => Err(self.failure(method, &why)),
            _ => Err(self.failure(method, "it ended without returning.")),
        }
    }

    fn failure(&self, method: Method, why: &str) -> Diagnostic {
        let Subject { module_name, name, .. } = self.subject;
        let message = format!("{method} failed for [{module_name}/{name}]: {why}");
        Diagnostic::error("ResourceFailed", message).category(Category::InvalidResult)
    }
}

/// After these, the resource must not go on to its Set.
fn ends_the_method(error: &Diagnostic) -> bool {
    [Failure::Cancelled, Failure::TimedOut, Failure::ConnectionLost]
        .into_iter()
        .any(|it| error.is(it))
}
