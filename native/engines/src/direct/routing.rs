//! Deciding what kind of resource a type is.

use std::cell::RefCell;
use std::collections::HashMap;
use std::env::split_paths;
use std::fs;
use std::rc::Rc;
use std::time::Duration;

use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Host, Result, suggest};
use pipeline_process::find_program;

use crate::ResourceType;
use crate::command::CommandResource;
use crate::command::discovery::Manifests;
use crate::dsc::Dsc;
use crate::powershell::{self, Found, Modules};
use crate::session::Machine;
use crate::v3::type_name::is_v3_identifier;

/// How long `dsc` may take to list its resources, for which no resource's own timeout is at hand.
const LISTING_TIMEOUT: Option<Duration> = Some(Duration::from_mins(5));

#[derive(Clone)]
pub(super) enum Route {
    PowerShell(Rc<powershell::Resource>),
    Command(Rc<CommandResource>),
    /// Only `dsc` can run it, if anything can.
    Dsc {
        reason: String,
        suggestion: Option<String>,
    },
    Unknown {
        suggestion: Option<String>,
    },
}

impl Route {
    fn dsc(reason: impl Into<String>) -> Self {
        Self::Dsc { reason: reason.into(), suggestion: None }
    }
}

#[derive(Default)]
pub(super) struct Router {
    pub modules: Modules,
    manifests: RefCell<Option<Manifests>>,
    /// This machine's types. An unknown one is not kept, as another file may yet install it.
    routes: RefCell<HashMap<Caseless<String>, Route>>,
}

impl Router {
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
        let route = self.search(host, dsc, wanted)?;
        if !matches!(route, Route::Unknown { .. }) {
            self.routes.borrow_mut().insert(key, route.clone());
        }
        Ok(route)
    }

    pub(super) fn there(
        &self,
        host: &dyn Host,
        machine: &Machine,
        wanted: ResourceType<'_>,
    ) -> Result<Route> {
        let suggestion = match self.modules.find(host, machine, wanted)? {
            Found::Resource(resource) => return Ok(Route::PowerShell(resource)),
            Found::Misspelt { suggestion } => Some(suggestion),
            Found::Nothing => None,
        };
        Ok(if is_v3_identifier(&wanted.to_string()) {
            Route::Dsc {
                reason: "no PowerShell module on the target provides it".into(),
                suggestion,
            }
        } else {
            Route::Unknown { suggestion }
        })
    }

    /// As in `dsc`, a command resource hides a PowerShell resource of the same type.
    fn search(&self, host: &dyn Host, dsc: &Dsc, wanted: ResourceType<'_>) -> Result<Route> {
        let type_name = wanted.to_string();
        let was_scanned = self.manifests.borrow().is_some();
        let by_manifest = self.by_manifest(host, &type_name);
        if let Some(route @ Route::Command(_)) = by_manifest {
            return Ok(route);
        }
        let in_module = match self.modules.find(host, &Machine::Local, wanted)? {
            Found::Resource(resource) => return Ok(Route::PowerShell(resource)),
            Found::Misspelt { suggestion } => Some(suggestion),
            Found::Nothing => None,
        };
        let newly_installed = || {
            self.manifests.take();
            self.by_manifest(host, &type_name)
        };
        match by_manifest.or_else(|| was_scanned.then(newly_installed).flatten()) {
            Some(route) => Ok(route),
            // Asking dsc takes seconds, and its PowerShell adapter would see the same module.
            None if in_module.is_some() => Ok(Route::Unknown { suggestion: in_module }),
            None => self.by_listing(host, dsc, wanted),
        }
    }

    fn by_manifest(&self, host: &dyn Host, type_name: &str) -> Option<Route> {
        let mut manifests = self.manifests.borrow_mut();
        let found = manifests.get_or_insert_with(|| Manifests::discover(host)).find(type_name)?;
        if let Some(notice) = found.as_ref().ok().and_then(CommandResource::deprecation) {
            host.warn(&format!("[Actions/Engine/Direct] [{type_name}] is deprecated: {notice}"));
        }
        Some(found.map_or_else(Route::dsc, |resource| Route::Command(Rc::new(resource))))
    }

    fn by_listing(&self, host: &dyn Host, dsc: &Dsc, wanted: ResourceType<'_>) -> Result<Route> {
        let type_name = wanted.to_string();
        let mut known = Vec::new();
        if let Some(program) = find_program(host, "dsc").filter(|_| is_v3_identifier(&type_name)) {
            let own = dsc.listing.own(host, &program, LISTING_TIMEOUT)?;
            let adapted = dsc.listing.adapted(host, &program, LISTING_TIMEOUT)?;
            known.extend(own.iter().chain(adapted).map(|listed| listed.type_name.as_str()));
        }
        if known.iter().any(|listed| caseless::eq(listed, &type_name)) {
            return Ok(Route::dsc("an adapter or extension provides it"));
        }
        let manifests = self.manifests.borrow();
        known.extend(manifests.iter().flat_map(Manifests::type_names));
        known.sort_unstable();
        let suggestion = suggest::did_you_mean(&type_name, known);
        Ok(Route::Unknown { suggestion: suggestion.or_else(|| nearest_module(host, wanted)) })
    }
}

fn nearest_module(host: &dyn Host, wanted: ResourceType<'_>) -> Option<String> {
    let path = host.environment_variable("PSModulePath")?;
    let entries =
        split_paths(&path).filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
    let names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let module_name = suggest::nearest(wanted.module_name, names.iter().map(String::as_str))
        .filter(|nearest| !caseless::eq(nearest, wanted.module_name))?;
    Some(format!("Did you mean '{}'?", ResourceType { module_name, ..wanted }))
}
