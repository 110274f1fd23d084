//! Deciding what kind of resource a type is.

use std::cell::{RefCell, RefMut};
use std::collections::HashMap;
use std::env::split_paths;
use std::fs;
use std::rc::Rc;
use std::time::Duration;

use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Diagnostic, Failure, Host, Result, suggest};
use pipeline_process::find_program;
use pipeline_remote::ResourceRuntime;

use crate::Context;
use crate::call::{Call, ResourceType};
use crate::command::CommandResource;
use crate::command::discovery::Manifests;
use crate::dsc::Dsc;
use crate::found::{Found, module_missing, not_found};
use crate::powershell::{self, Modules};
use crate::schema::Schema;
use crate::v3::type_name::is_v3_identifier;

/// How long `dsc` may take to list its resources, for which no resource's own timeout is at hand.
const LISTING_TIMEOUT: Option<Duration> = Some(Duration::from_mins(5));

#[derive(Clone)]
pub(super) enum Route {
    PowerShell(Rc<powershell::Resource>),
    Command(Rc<CommandResource>),
    /// Only Windows' Local Configuration Manager can run it.
    Lcm(Rc<Schema>),
    /// Only `dsc` can run it, if anything can.
    Dsc {
        reason: String,
    },
    /// No module on a target has it, which is the cause to name unless `dsc` there does.
    DscOrElse(Box<Route>),
    /// It is misspelt, or of a kind that cannot run.
    Refused(Diagnostic),
    /// Nothing installed is like it.
    Unknown {
        has_module: bool,
    },
}

impl Route {
    fn dsc(reason: impl Into<String>) -> Self {
        Self::Dsc { reason: reason.into() }
    }

    fn misspelt(wanted: ResourceType<'_>, suggestion: String) -> Self {
        Self::Refused(not_found(wanted, Some(suggestion)))
    }

    fn of(wanted: ResourceType<'_>, found: Found<Rc<powershell::Resource>>) -> Self {
        if !matches!(found, Found::Resource(_))
            && let Some(schema) = powershell::windows_schema(wanted)
        {
            return Self::Lcm(schema);
        }
        match found {
            Found::Resource(resource) => {
                resource.binary_schema().map_or(Self::PowerShell(resource), Self::Lcm)
            }
            Found::Unsupported(why) => Self::Refused(why),
            Found::Misspelt { suggestion } => Self::misspelt(wanted, suggestion),
            Found::NotInModule => Self::Unknown { has_module: true },
            Found::NoModule => Self::Unknown { has_module: false },
        }
    }

    fn leads_nowhere(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::Unknown { .. })
    }
}

pub(super) struct Router {
    context: Rc<Context>,
    pub modules: Modules,
    manifests: RefCell<Option<Manifests>>,
    /// This machine's types. An unknown one is not kept, as a resource may yet install it.
    routes: RefCell<HashMap<Caseless<String>, Route>>,
}

impl Router {
    pub(super) fn new(context: Rc<Context>) -> Self {
        let (manifests, routes) = Default::default();
        Self { modules: Modules::new(context.clone()), context, manifests, routes }
    }

    pub(super) fn here(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        wanted: ResourceType<'_>,
    ) -> Result<Route> {
        let key = Caseless(wanted.to_string());
        if let Some(route) = self.routes.borrow().get(&key) {
            return Ok(route.clone());
        }
        let was_scanned = self.manifests.borrow().is_some();
        let mut route = self.on_disk(host, wanted)?;
        if was_scanned && route.leads_nowhere() {
            self.manifests.take();
            route = self.by_manifest(host, wanted).unwrap_or(route);
        }
        // For a near miss in a module, dsc's PowerShell adapter would only see the same module.
        if matches!(route, Route::Unknown { .. }) {
            route = self.by_listing(host, dsc, wanted)?.unwrap_or(route);
        }
        self.tell_of(host, &key.0, &route);
        if !route.leads_nowhere() {
            self.routes.borrow_mut().insert(key, route.clone());
        }
        Ok(route)
    }

    pub(super) fn there(
        &self,
        host: &dyn Host,
        runtime: &dyn ResourceRuntime,
        call: &Call<'_>,
    ) -> Result<Route> {
        let wanted = call.resource_type();
        let suits_dsc = is_v3_identifier(&wanted.to_string()) && !self.context.is_pinned(wanted);
        let found = self.modules.find(host, runtime, wanted, call.timeout)?;
        let is_lacking = !matches!(found, Found::Resource(_) | Found::Unsupported(_));
        let route = Route::of(wanted, found);
        Ok(if is_lacking && suits_dsc && route.leads_nowhere() {
            Route::DscOrElse(route.into())
        } else {
            route
        })
    }

    /// `None` when only `dsc`'s list could say, and no manifest's type is near.
    pub(super) fn without_listing(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        wanted: ResourceType<'_>,
    ) -> Result<Option<Route>> {
        let route = self.on_disk(host, wanted)?;
        if !matches!(route, Route::Unknown { .. }) {
            return Ok(Some(route));
        }
        let has_near =
            suggest::nearest(&wanted.to_string(), self.manifests(host).type_names()).is_some();
        if has_near { self.by_listing(host, dsc, wanted) } else { Ok(None) }
    }

    /// A Set may install or upgrade any module that is not in use yet.
    pub(super) fn forget_unused_modules(&self) {
        self.modules.forget_unused();
        self.routes.borrow_mut().retain(|_, route| match route {
            Route::PowerShell(resource) => resource.is_module_in_use(),
            _ => true,
        });
    }

    /// As in `dsc`, a command resource hides a PowerShell resource of the same type.
    fn on_disk(&self, host: &dyn Host, wanted: ResourceType<'_>) -> Result<Route> {
        let by_manifest = self.by_manifest(host, wanted);
        if let Some(route @ Route::Command(_)) = by_manifest {
            return Ok(route);
        }
        Ok(match Route::of(wanted, self.modules.find_here(host, wanted)?) {
            route @ (Route::PowerShell(_) | Route::Lcm(_)) => route,
            route => by_manifest.unwrap_or(route),
        })
    }

    fn manifests(&self, host: &dyn Host) -> RefMut<'_, Manifests> {
        RefMut::map(self.manifests.borrow_mut(), |scanned| {
            scanned.get_or_insert_with(|| Manifests::discover(host))
        })
    }

    fn by_manifest(&self, host: &dyn Host, wanted: ResourceType<'_>) -> Option<Route> {
        let found = self.manifests(host).find(&wanted.to_string())?;
        Some(found.map_or_else(Route::dsc, |resource| Route::Command(Rc::new(resource))))
    }

    fn tell_of(&self, host: &dyn Host, type_name: &str, route: &Route) {
        let warnings = self.manifests(host).take_warnings();
        for warning in warnings {
            (self.context.warn_once)(host, &warning);
        }
        if let Route::Command(resource) = route
            && let Some(notice) = resource.deprecation()
        {
            (self.context.warn_once)(
                host,
                &format!("Resource [{type_name}] is deprecated: {notice}"),
            );
        }
    }

    /// Asking `dsc` takes seconds. `None` when it knows neither the type nor any near it.
    fn by_listing(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        wanted: ResourceType<'_>,
    ) -> Result<Option<Route>> {
        let type_name = wanted.to_string();
        let mut known = Vec::new();
        if let Some(program) = find_program(host, "dsc").filter(|_| is_v3_identifier(&type_name)) {
            let own = dsc.listing.own(host, &program, LISTING_TIMEOUT)?;
            let adapted = dsc.listing.adapted(host, &program, LISTING_TIMEOUT)?;
            known.extend(own.iter().chain(adapted).map(|listed| listed.type_name.as_str()));
        }
        if known.iter().any(|listed| caseless::eq(listed, &type_name)) {
            return Ok(Some(Route::dsc("an adapter or extension provides it")));
        }
        let manifests = self.manifests(host);
        known.extend(manifests.type_names());
        known.sort_unstable();
        match suggest::did_you_mean(&type_name, known) {
            Some(suggestion) => Ok(Some(Route::misspelt(wanted, suggestion))),
            None => Ok(self.misspelt_module(host, wanted)?.map(Route::Refused)),
        }
    }

    /// The error for a module that is missing beside one of nearly its name, which has the wanted resource.
    pub(super) fn misspelt_module(
        &self,
        host: &dyn Host,
        wanted: ResourceType<'_>,
    ) -> Result<Option<Diagnostic>> {
        let path = host.environment_variable("PSModulePath").unwrap_or_default();
        let entries =
            split_paths(&path).filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        let names: Vec<_> =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        let Some(module_name) = suggest::nearest(
            wanted.module_name,
            names.iter().map(String::as_str).chain([pipeline_resources::MODULE]),
        ) else {
            return Ok(None);
        };
        let meant = ResourceType { module_name, ..wanted };
        let [own, nearest] = [wanted, meant].map(|it| self.modules.find_here(host, it));
        let exists = matches!(nearest?, Found::Resource(_))
            || pipeline_resources::find(module_name, wanted.name).is_some();
        if !(exists && matches!(own?, Found::NoModule)) {
            return Ok(None);
        }
        let missing = module_missing(host, &*self.context.runner, wanted)?;
        Ok(Some(missing.failure(Failure::UnknownType).help(format!("Did you mean '{meant}'?"))))
    }
}
