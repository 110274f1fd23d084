//! Engines run one method of one resource, and reduce whatever answers to a [`MethodResult`].
//!
//! | Engine | Module |
//! |---|---|
//! | Inline, drop-in and DscV2 | `scripted` |
//! | DscV3 | `dsc`, which starts the program |
//! | Direct | `direct`, which picks `powershell`, `command` or `dsc` for each type |

mod call;
mod command;
mod configuration_document;
mod deadline;
mod direct;
mod dsc;
mod dsc_v2;
mod found;
mod objects;
mod powershell;
mod property_rule;
mod result;
mod schema;
mod scripted;
mod selection;
mod session;
mod v3;
mod verdict;

use std::cell::Cell;

pub use call::{Call, Declared, Method};
pub use configuration_document::convert_to_document_command;
use pipeline_model::actions::{Action, ActionScript, Catalog, Hook};
use pipeline_model::{Diagnostic, Handle, Host, Result, caseless};
pub use pipeline_remote::{Catalogue, ModuleSettings};
pub use result::{MethodResult, flat_state};
pub use selection::{choose, resolve_auto};

use crate::call::ResourceType;
use crate::direct::Direct;
use crate::dsc::Dsc;
use crate::dsc_v2::InstalledResources;
use crate::property_rule::{Knowledge, Side};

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

/// The engines of one run, with what they have looked up so far. Dropping it deletes their
/// temporary files.
pub struct Engines {
    catalog: Catalog,
    modules: ModuleSettings,
    has_warned_of_shipping: Cell<bool>,
    installed: InstalledResources,
    dsc: Dsc,
    direct: Direct,
}

impl Engines {
    pub fn new(catalog: Catalog) -> Self {
        Self {
            catalog,
            modules: ModuleSettings::default(),
            has_warned_of_shipping: Cell::default(),
            installed: InstalledResources::default(),
            dsc: Dsc::default(),
            direct: Direct::default(),
        }
    }

    #[must_use]
    pub fn with_modules(self, modules: &ModuleSettings) -> Self {
        Self {
            installed: InstalledResources::new(modules.clone()),
            direct: Direct::new(modules.clone()),
            modules: modules.clone(),
            ..self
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
        let version = self.modules.pin(call.module_name);
        let context = |call| scripted::context(call, version);
        if self.modules.ship
            && call.channel.is_some()
            && *engine != Engine::Direct
            && !self.has_warned_of_shipping.replace(true)
        {
            host.warn("PipelineRunnerSettings.ShipModules is ignored: only the 'Direct' engine ships modules.");
        }
        let output = match engine {
            Engine::Inline(block) => host.call_inline(block, context(call)),
            Engine::Custom(script) => script.call(host, context(call)),
            Engine::DscV2(script) => dsc_v2::invoke(host, script, call, context(call)),
            Engine::DscV3 if version.is_some() => return Err(dsc::cannot_pin(call)),
            Engine::DscV3 => return self.dsc.invoke_as_engine(host, call),
            Engine::Direct => return self.direct.invoke(host, &self.dsc, call),
        };
        let output = output.map_err(|error| match call.channel {
            Some(channel) => channel.classify(host, error),
            None => error,
        });
        scripted::normalise(host, call.method, output?)
    }

    /// The property rule, for the engines that can tell what a type accepts before it runs. Under
    /// DscV3 it only finds misspelt types. No module is imported.
    pub fn check_resources(
        &self,
        host: &dyn Host,
        engine: &Engine,
        resources: &[Declared<'_>],
    ) -> Result<()> {
        match engine {
            Engine::DscV2(_) => {
                property_rule::check(host, resources, |wanted| self.installed.look_up(host, wanted))
            }
            Engine::Direct => property_rule::check(host, resources, |wanted| {
                self.direct.look_up(host, &self.dsc, wanted)
            }),
            Engine::DscV3 => {
                property_rule::refuse(host, self.problems_on(Side::Local, host, engine, resources))
            }
            Engine::Inline(_) | Engine::Custom(_) => Ok(()),
        }
    }

    /// The property rule for resources with a target, by this machine's copy of their modules.
    pub fn check_remote_resources(
        &self,
        host: &dyn Host,
        engine: &Engine,
        resources: &[Declared<'_>],
    ) -> Result<()> {
        property_rule::refuse(host, self.problems_on(Side::Remote, host, engine, resources))
    }

    /// The problems that those two would find on any machine. It writes nothing, and passes over
    /// the types that this machine cannot look into.
    pub fn find_problems(
        &self,
        host: &dyn Host,
        engine: &Engine,
        resources: &[Declared<'_>],
    ) -> Vec<Diagnostic> {
        [
            self.problems_on(Side::Local, host, engine, resources),
            self.problems_on(Side::Remote, host, engine, resources),
        ]
        .concat()
    }

    fn problems_on(
        &self,
        side: Side,
        host: &dyn Host,
        engine: &Engine,
        resources: &[Declared<'_>],
    ) -> Vec<Diagnostic> {
        let look_up = |wanted: ResourceType<'_>| {
            let known = match (engine, side) {
                (Engine::DscV2(_), _) => self.installed.certain(host, wanted),
                (Engine::DscV3, Side::Local) => self.direct.misspelling(host, &self.dsc, wanted),
                (Engine::Direct, Side::Local) => self.direct.certain(host, &self.dsc, wanted),
                (Engine::Direct, Side::Remote) => self.direct.by_runners_copy(host, wanted),
                (Engine::DscV3, Side::Remote) | (Engine::Inline(_) | Engine::Custom(_), _) => {
                    Ok(Knowledge::Opaque)
                }
            };
            Ok(known.unwrap_or(Knowledge::Opaque))
        };
        property_rule::problems(resources, side, look_up, &drop).unwrap_or_default()
    }
}
