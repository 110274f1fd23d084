//! Engines run one method of one resource, and reduce whatever answers to a [`MethodResult`].
//!
//! | Engine | Module |
//! |---|---|
//! | Inline, drop-in and DscV2 | `scripted` |
//! | DscV3 | `dsc`, which starts the program |
//! | Direct | `direct`, which picks `powershell`, `command` or `dsc` for each type |
//!
//! `built_in` takes the types `Builtin/…` from all but an inline engine, and Windows' `File` from Direct.

mod built_in;
mod call;
mod command;
mod configuration_document;
mod direct;
mod dsc;
mod dsc_v2;
mod found;
mod inspecting;
mod objects;
mod powershell;
mod property_rule;
mod result;
mod run_as;
mod schema;
mod scripted;
mod selection;
mod v3;
mod verdict;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::mem::Discriminant;
use std::rc::Rc;

pub use built_in::Surroundings;
pub use call::{Call, Elsewhere, Method};
pub use configuration_document::convert_to_document_command;
pub use inspecting::Depth;
use pipeline_model::actions::{Action, ActionScript, Catalog, Hook};
use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Handle, Host, Result};
use pipeline_plan::ModuleSettings;
use pipeline_remote::ThisMachine;
pub use pipeline_resources::{Nature, Neighbour, WINDOWS_MODULE};
pub use powershell::{ExportedResource, Exports, mof_tokens};
pub use property_rule::Inspection;
pub use result::{MethodResult, flat_state};
pub use run_as::account_in;
pub use schema::Property;
pub use selection::resolve_auto;

use crate::call::ResourceType;
use crate::direct::Direct;
use crate::dsc::Dsc;
use crate::dsc_v2::InstalledResources;
use crate::powershell::lcm::Handover;
use crate::property_rule::Knowledge;

const DSC_V2: &str = "DscV2";
const DSC_V3: &str = "DscV3";
const DIRECT: &str = "Direct";

#[derive(Clone, Debug, PartialEq)]
pub enum Engine {
    /// The block given to `-EngineAction`.
    Inline(Handle),
    /// A team's own `Actions/Engine/<Name>.ps1`.
    Custom(ActionScript),
    /// The script that ships with the module.
    DscV2(ActionScript),
    DscV3,
    Direct,
}

/// What the engines of a run work with.
pub struct Context {
    pub modules: ModuleSettings,
    pub runner: Rc<ThisMachine>,
    /// Writes a warning that a run shows once, however many of its workers come upon it.
    pub warn_once: fn(&dyn Host, &str),
}

/// The engines of one run, with what they have looked up so far. Dropping it deletes their
/// temporary files.
pub struct Engines {
    catalog: Catalog,
    context: Rc<Context>,
    has_warned_of_shipping: Cell<bool>,
    installed: InstalledResources,
    dsc: Dsc,
    direct: Direct,
    knowledge: RefCell<HashMap<Question, Knowledge>>,
}

/// An engine, whether the resource is local, and its type.
type Question = (Discriminant<Engine>, bool, Caseless<String>);

impl Default for Context {
    fn default() -> Self {
        let (modules, runner) = Default::default();
        Self { modules, runner, warn_once: |host, text| host.warn(text) }
    }
}

impl Context {
    fn is_pinned(&self, wanted: ResourceType<'_>) -> bool {
        self.modules.pin(wanted.module_name).is_some()
    }
}

impl Engines {
    pub fn new(catalog: Catalog, context: Context) -> Self {
        let context = Rc::new(context);
        Self {
            catalog,
            has_warned_of_shipping: Cell::default(),
            installed: InstalledResources::new(context.clone()),
            dsc: Dsc::default(),
            direct: Direct::new(context.clone()),
            knowledge: RefCell::default(),
            context,
        }
    }

    pub fn named(&self, name: &str) -> Result<Engine> {
        let built_ins = [(DSC_V3, &Engine::DscV3), (DIRECT, &Engine::Direct)];
        Ok(match self.catalog.find(Hook::Engine, name, &built_ins)? {
            Action::Script(script) if script.in_module && caseless::eq(name, DSC_V2) => {
                Engine::DscV2(script)
            }
            Action::Script(script) => Engine::Custom(script),
            Action::BuiltIn(engine) => engine.clone(),
        })
    }

    pub fn invoke(
        &self,
        host: &dyn Host,
        engine: &Engine,
        call: &Call<'_>,
    ) -> Result<MethodResult> {
        if engine.passes_on(call.module_name, call.name)
            && !built_in::needs_lcm(call.resource_type(), call.properties)
        {
            return call.as_its_account(|call| built_in::invoke(host, call));
        }
        let version = self.context.modules.pin(call.module_name);
        let context = || scripted::context(call, version);
        if self.context.modules.ship
            && *engine != Engine::Direct
            && call.machine.runtime().is_some_and(|it| it.session_id().is_some())
            && !self.has_warned_of_shipping.replace(true)
        {
            let warning = "PipelineRunnerSettings.ShipModules is ignored: only the 'Direct' engine ships modules.";
            (self.context.warn_once)(host, warning);
        }
        let output = match engine {
            Engine::Inline(block) => host.call_inline(block, context()),
            Engine::Custom(script) => script.call(host, context()),
            Engine::DscV2(script) => {
                if let Some(schema) = self.schema_in_windows_powershell(host, call)? {
                    return dsc_v2::hand_over(host, Handover { schema, version }, call);
                }
                let output = call.machine.invoke_dsc_v2(host, script, context(), call.timeout);
                output.map_err(|error| call.explain_timeout(dsc_v2::classify(host, error)))
            }
            Engine::DscV3 if version.is_some() => {
                return Err(dsc::cannot_pin(call.resource_type()));
            }
            Engine::DscV3 => {
                return call.as_its_account(|call| self.dsc.invoke_as_engine(host, call));
            }
            Engine::Direct => return self.direct.invoke(host, &self.dsc, call),
        };
        scripted::normalise(
            host,
            call.method,
            output.map_err(|error| call.machine.explain(host, error))?,
        )
    }
}
