//! The Direct engine: for each type, the shortest way to run it.

mod routing;

use pipeline_model::{Category, Diagnostic, Failure, Host, Result};
use pipeline_process::find_program;
use pipeline_remote::ModuleSettings;
use routing::{Route, Router};

use crate::call::{Call, Method, ResourceType};
use crate::dsc::{self, Dsc};
use crate::found::{Found, not_found};
use crate::property_rule::Knowledge;
use crate::result::MethodResult;
use crate::session::Machine;
use crate::v3::Request;
use crate::{DIRECT, powershell};

#[derive(Default)]
pub(crate) struct Direct {
    router: Router,
}

impl Direct {
    pub(crate) fn new(modules: ModuleSettings) -> Self {
        Self { router: Router::new(modules) }
    }

    pub(crate) fn invoke(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        call: &Call<'_>,
    ) -> Result<MethodResult> {
        let machine = Machine::of(host, DIRECT, call)?;
        let route = match machine {
            Machine::Local => self.router.here(host, dsc, call.resource_type())?,
            Machine::Remote(_) => self.router.there(host, &machine, call.resource_type())?,
        };
        if call.method == Method::Set {
            self.router.forget_unused_modules();
        }
        match route {
            Route::PowerShell(resource) => powershell::invoke(host, &machine, &resource, call),
            Route::Command(_) | Route::Dsc { .. } if self.router.is_pinned(call.module_name) => {
                Err(dsc::cannot_pin(call))
            }
            Route::Command(resource) => resource.invoke(&Request::new(host, DIRECT, call)?),
            Route::Dsc { reason, suggestion } => {
                dsc.invoke(&Request::new(host, DIRECT, call)?, &machine).map_err(|mut error| {
                    if dsc::lacks_type(&error) {
                        error.message = format!("{error} (It went to dsc because {reason}.)");
                        error.help = suggestion.or(error.help.take());
                    }
                    error
                })
            }
            Route::Refused(why) => Err(why),
            Route::Unknown { .. } => Err(not_found(call.resource_type(), None)),
        }
    }

    pub(crate) fn look_up(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        wanted: ResourceType<'_>,
    ) -> Result<Knowledge> {
        Ok(match self.router.here(host, dsc, wanted)? {
            Route::PowerShell(resource) => Knowledge::of(resource.known_schema()),
            Route::Dsc { reason, .. } if find_program(host, "dsc").is_none() => {
                let message = format!(
                    "Resource [{wanted}] needs dsc because {reason}, and the 'dsc' executable was not found on PATH"
                );
                let problem = Diagnostic::error(dsc::NOT_INSTALLED, message);
                Knowledge::Absent(problem.category(Category::NotInstalled).help("Install DSC v3."))
            }
            Route::Command(_) | Route::Dsc { .. } => Knowledge::Opaque,
            Route::Refused(why) if why.is(Failure::NotInstalled) => Knowledge::Absent(why),
            Route::Refused(why) => Knowledge::Unusable(why),
            Route::Unknown { has_module: true } => Knowledge::Unusable(not_found(wanted, None)),
            Route::Unknown { has_module: false } => Knowledge::Absent(not_found(wanted, None)),
        })
    }

    /// What holds on any machine, not only on this one with the modules that it happens to have.
    /// It writes nothing, and starts `dsc` only to confirm a misspelling.
    pub(crate) fn certain(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        wanted: ResourceType<'_>,
    ) -> Result<Knowledge> {
        Ok(match self.router.without_listing(host, dsc, wanted)? {
            Some(Route::PowerShell(resource)) => Knowledge::of(resource.known_schema()),
            Some(Route::Refused(why)) => Knowledge::Unusable(why),
            _ => Knowledge::Opaque,
        })
    }

    /// What this machine's modules say of a type that runs on a target.
    pub(crate) fn by_runners_copy(
        &self,
        host: &dyn Host,
        wanted: ResourceType<'_>,
    ) -> Result<Knowledge> {
        let modules = &self.router.modules;
        Ok(match modules.find(host, &Machine::Local, wanted)? {
            Found::Resource(resource) => Knowledge::of(resource.known_schema()),
            // The target may have the pinned version that this machine lacks.
            Found::Unsupported(why) if why.is(Failure::NotInstalled) && !modules.settings.ship => {
                Knowledge::Opaque
            }
            Found::Unsupported(why) => Knowledge::Unusable(why),
            Found::Misspelt { suggestion } => {
                Knowledge::Unusable(not_found(wanted, Some(suggestion)))
            }
            Found::NotInModule | Found::NoModule => Knowledge::Opaque,
        })
    }

    /// Only whether a type is a misspelling of an installed one, which holds under `dsc` too.
    pub(crate) fn misspelling(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        wanted: ResourceType<'_>,
    ) -> Result<Knowledge> {
        Ok(match self.router.without_listing(host, dsc, wanted)? {
            Some(Route::Refused(why)) if why.is(Failure::UnknownType) => Knowledge::Unusable(why),
            _ => Knowledge::Opaque,
        })
    }
}
