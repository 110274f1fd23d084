//! The Direct engine: for each type, the shortest way to run it.

mod routing;

use std::rc::Rc;

use pipeline_model::{Category, Diagnostic, Failure, Host, Result};
use pipeline_process::find_program;
use pipeline_remote::{ResourceRuntime, WindowsPowerShell};
use routing::{Route, Router};

use crate::call::{Call, Method, ResourceType};
use crate::dsc::{self, Dsc};
use crate::found::{Found, module_missing, not_found};
use crate::powershell::lcm::{Handover, out_of_reach};
use crate::powershell::{self, Modules};
use crate::property_rule::Knowledge;
use crate::result::MethodResult;
use crate::schema::Schema;
use crate::v3::Request;
use crate::{Context, DIRECT, built_in};

pub(crate) struct Direct {
    context: Rc<Context>,
    router: Router,
}

impl Direct {
    pub(crate) fn new(context: Rc<Context>) -> Self {
        Self { router: Router::new(context.clone()), context }
    }

    pub(crate) fn modules(&self) -> &Modules {
        &self.router.modules
    }

    pub(crate) fn invoke(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        call: &Call<'_>,
    ) -> Result<MethodResult> {
        // The manager logs an account on itself, and only an administrator may call it.
        let is_for_lcm = call.elsewhere.run_as.is_some()
            || built_in::needs_lcm(call.resource_type(), call.properties);
        match is_for_lcm.then(|| powershell::windows_schema(call.resource_type())).flatten() {
            Some(schema) => self.hand_over(host, schema, call),
            None => call.as_its_account(|call| self.route_and_follow(host, dsc, call)),
        }
    }

    fn hand_over(
        &self,
        host: &dyn Host,
        schema: Rc<Schema>,
        call: &Call<'_>,
    ) -> Result<MethodResult> {
        let version = self.context.modules.pin(call.module_name);
        Handover { schema, version }.invoke(host, call)
    }

    fn route_and_follow(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        call: &Call<'_>,
    ) -> Result<MethodResult> {
        let runtime = call.runtime()?;
        // Only on the runner can manifests be read, and their programs started without dsc.
        let route = match runtime.session_id() {
            None => self.router.here(host, dsc, call.resource_type())?,
            Some(_) => self.router.there(host, runtime, call)?,
        };
        if call.method == Method::Set {
            self.router.forget_unused_modules();
        }
        self.follow(host, dsc, runtime, route, call)
    }

    fn follow(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        runtime: &dyn ResourceRuntime,
        route: Route,
        call: &Call<'_>,
    ) -> Result<MethodResult> {
        let wanted = call.resource_type();
        let by_dsc = || dsc.invoke(&Request::new(host, DIRECT, call)?, runtime);
        match route {
            Route::PowerShell(resource) => powershell::invoke(host, runtime, &resource, call),
            Route::Lcm(schema) => self.hand_over(host, schema, call),
            Route::Command(_) | Route::Dsc { .. } if self.context.is_pinned(wanted) => {
                Err(dsc::cannot_pin(wanted))
            }
            Route::Command(resource) => resource.invoke(&Request::new(host, DIRECT, call)?),
            Route::Dsc { reason } => by_dsc().map_err(|mut error| {
                if dsc::lacks_type(&error) {
                    error.message = format!("{error} (It went to dsc because {reason}.)");
                }
                error
            }),
            Route::DscOrElse(otherwise) => match by_dsc() {
                Err(of_dsc) if dsc::lacks_type(&of_dsc) => {
                    self.follow(host, dsc, runtime, *otherwise, call).map_err(|mut error| {
                        error.message = format!("{error}. Nor could dsc run it there: {of_dsc}");
                        error
                    })
                }
                answered => answered,
            },
            Route::Refused(why) => Err(why),
            Route::Unknown { has_module: true } => Err(not_found(wanted, None)),
            Route::Unknown { has_module: false } => Err(module_missing(host, runtime, wanted)?),
        }
    }

    /// What is known of a type that runs on the runner.
    pub(crate) fn look_up(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        wanted: ResourceType<'_>,
    ) -> Result<Knowledge> {
        Ok(match self.router.here(host, dsc, wanted)? {
            Route::PowerShell(resource) => Knowledge::of(resource.known_schema()),
            Route::Lcm(schema) => match self.context.runner.windows_powershell(host)? {
                WindowsPowerShell::Absent => Knowledge::Unusable(out_of_reach(
                    wanted,
                    WindowsPowerShell::missing_on(&self.context.runner.name()),
                )),
                _ => Knowledge::Schema(schema),
            },
            Route::Dsc { reason } if find_program(host, "dsc").is_none() => {
                let message = format!(
                    "Resource [{wanted}] needs dsc because {reason}, and the 'dsc' executable was not found on PATH"
                );
                let problem = Diagnostic::error(dsc::NOT_INSTALLED, message);
                Knowledge::Absent(problem.category(Category::NotInstalled).help("Install DSC v3."))
            }
            Route::Command(_) | Route::Dsc { .. } if self.context.is_pinned(wanted) => {
                Knowledge::Unusable(dsc::cannot_pin(wanted))
            }
            Route::Command(_) | Route::Dsc { .. } | Route::DscOrElse(_) => Knowledge::Opaque,
            Route::Refused(why) if why.is(Failure::NotInstalled) => Knowledge::Absent(why),
            Route::Refused(why) => Knowledge::Unusable(why),
            Route::Unknown { has_module: true } => Knowledge::Unusable(not_found(wanted, None)),
            Route::Unknown { has_module: false } => {
                Knowledge::Absent(module_missing(host, &*self.context.runner, wanted)?)
            }
        })
    }

    /// What the runner's modules say of a type that runs on a target.
    pub(crate) fn by_runners_copy(
        &self,
        host: &dyn Host,
        wanted: ResourceType<'_>,
    ) -> Result<Knowledge> {
        Ok(match self.modules().find_here(host, wanted)? {
            Found::Resource(resource) => Knowledge::of(resource.known_schema()),
            // The target may have the pinned version that this machine lacks.
            Found::Unsupported(why)
                if why.is(Failure::NotInstalled) && !self.context.modules.ship =>
            {
                Knowledge::Unseen
            }
            Found::Unsupported(why) => Knowledge::Unusable(why),
            Found::Misspelt { suggestion } => {
                Knowledge::Unusable(not_found(wanted, Some(suggestion)))
            }
            Found::NotInModule => Knowledge::Unusable(not_found(wanted, None)),
            Found::NoModule => self
                .router
                .misspelt_module(host, wanted)?
                .map_or(Knowledge::Unseen, Knowledge::Unusable),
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
