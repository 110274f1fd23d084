//! The Direct engine: for each type, the shortest way to run it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::env::split_paths;
use std::fs;
use std::rc::Rc;
use std::time::Duration;

use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Category, Diagnostic, Host, Result, suggest};
use pipeline_process::find_program;

use crate::command::CommandResource;
use crate::command::discovery::Manifests;
use crate::dsc::{self, Dsc};
use crate::powershell::{self, Found, Modules};
use crate::property_rule::{Knowledge, not_found};
use crate::session::Machine;
use crate::v3::Request;
use crate::v3::type_name::is_v3_identifier;
use crate::{Call, DIRECT, Declared, MethodResult};

/// How long `dsc` may take to list its resources, for which no resource's own timeout is at hand.
const LISTING_TIMEOUT: Option<Duration> = Some(Duration::from_mins(5));

#[derive(Default)]
pub(crate) struct Direct {
    modules: Modules,
    manifests: RefCell<Option<Rc<Manifests>>>,
    /// This machine's types. An unknown one is not kept, as an earlier file may yet install it.
    routes: RefCell<HashMap<Caseless<String>, Route>>,
}

#[derive(Clone)]
enum Route {
    PowerShell(Rc<powershell::Resource>),
    Command(Rc<CommandResource>),
    /// Only `dsc` can run it, for the reason given.
    Dsc(String),
    Unknown {
        help: String,
    },
}

/// The two halves of a type.
type TypeName<'a> = (&'a str, &'a str);

impl Direct {
    pub(crate) fn invoke(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        call: &Call<'_>,
    ) -> Result<MethodResult> {
        let machine = Machine::of(host, DIRECT, call)?;
        let route = match machine {
            Machine::Local => self.local_route(host, dsc, (call.module_name, call.name))?,
            Machine::Remote(_) => {
                self.remote_route(host, &machine, (call.module_name, call.name))?
            }
        };
        match route {
            Route::PowerShell(resource) => resource.invoke(host, &machine, call),
            Route::Command(resource) => resource.invoke(&Request::new(host, DIRECT, call)?),
            Route::Dsc(reason) => {
                dsc.invoke(&Request::new(host, DIRECT, call)?, &machine).map_err(|mut error| {
                    if error.code == dsc::NOT_INSTALLED {
                        error.message = format!("{error} It needs dsc because {reason}.");
                    }
                    error
                })
            }
            Route::Unknown { help } => Err(not_found(call.module_name, call.name, &help)),
        }
    }

    pub(crate) fn look_up(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        declared: &Declared<'_>,
    ) -> Result<Knowledge> {
        Ok(match self.local_route(host, dsc, (declared.module_name, declared.name))? {
            Route::PowerShell(resource) => Knowledge::Schema(resource.schema.clone()),
            Route::Dsc(reason) if find_program(host, "dsc").is_none() => {
                let message = format!(
                    "Resource [{}] needs dsc because {reason}, and the 'dsc' executable was not found on PATH",
                    declared.type_name()
                );
                let problem = Diagnostic::error(dsc::NOT_INSTALLED, message);
                Knowledge::Unusable(
                    problem.category(Category::NotInstalled).help("Install DSC v3."),
                )
            }
            Route::Command(_) | Route::Dsc(_) => Knowledge::Opaque,
            Route::Unknown { help } => {
                Knowledge::Unusable(not_found(declared.module_name, declared.name, &help))
            }
        })
    }

    fn local_route(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        (module_name, name): TypeName<'_>,
    ) -> Result<Route> {
        let key = Caseless(format!("{module_name}/{name}"));
        if let Some(route) = self.routes.borrow().get(&key) {
            return Ok(route.clone());
        }
        let is_fresh = self.manifests.borrow().is_none();
        let mut route = self.search(host, dsc, (module_name, name))?;
        if !is_fresh && matches!(route, Route::Unknown { .. }) {
            self.manifests.take();
            route = self.manifest_route(host, &key.0).unwrap_or(route);
        }
        if !matches!(route, Route::Unknown { .. }) {
            self.routes.borrow_mut().insert(key, route.clone());
        }
        Ok(route)
    }

    /// As in `dsc`, a command resource hides a PowerShell resource of the same type.
    fn search(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        (module_name, name): TypeName<'_>,
    ) -> Result<Route> {
        let type_name = format!("{module_name}/{name}");
        let by_manifest = self.manifest_route(host, &type_name);
        if let Some(route @ Route::Command(_)) = by_manifest {
            return Ok(route);
        }
        let mut known =
            match (self.modules.find(host, &Machine::Local, module_name, name)?, by_manifest) {
                (Found::Resource(resource), _) => return Ok(Route::PowerShell(resource)),
                (_, Some(route)) => return Ok(route),
                (Found::Others(names), None) => qualified(module_name, &names),
                (Found::NoModule, None) => nearest_module(host, module_name)
                    .map(|m| format!("{m}/{name}"))
                    .into_iter()
                    .collect(),
            };
        if let Some(program) = find_program(host, "dsc").filter(|_| is_v3_identifier(&type_name)) {
            let own = dsc.listing.own(host, &program, LISTING_TIMEOUT)?;
            for listed in own.iter().chain(dsc.listing.adapted(host, &program, LISTING_TIMEOUT)?) {
                if caseless::eq(&listed.type_name, &type_name) {
                    return Ok(Route::Dsc("an adapter or extension provides it".to_owned()));
                }
                known.push(listed.type_name.clone());
            }
        }
        known.extend(self.manifests(host).type_names().map(str::to_owned));
        Ok(unknown(&type_name, known))
    }

    fn manifest_route(&self, host: &dyn Host, type_name: &str) -> Option<Route> {
        Some(match self.manifests(host).find(type_name)? {
            Ok(resource) => {
                if let Some(notice) = resource.deprecation() {
                    host.warn(&format!(
                        "[Actions/Engine/Direct] [{type_name}] is deprecated: {notice}"
                    ));
                }
                Route::Command(Rc::new(resource))
            }
            Err(reason) => Route::Dsc(reason),
        })
    }

    fn manifests(&self, host: &dyn Host) -> Rc<Manifests> {
        self.manifests
            .borrow_mut()
            .get_or_insert_with(|| Rc::new(Manifests::discover(host)))
            .clone()
    }

    fn remote_route(
        &self,
        host: &dyn Host,
        machine: &Machine,
        (module_name, name): TypeName<'_>,
    ) -> Result<Route> {
        let type_name = format!("{module_name}/{name}");
        let known = match self.modules.find(host, machine, module_name, name)? {
            Found::Resource(resource) => return Ok(Route::PowerShell(resource)),
            Found::Others(names) => qualified(module_name, &names),
            Found::NoModule => Vec::new(),
        };
        // A slip in the name of a module's resource is not worth asking dsc about.
        let is_slip = suggest::nearest(&type_name, known.iter().map(String::as_str)).is_some();
        Ok(if is_v3_identifier(&type_name) && !is_slip {
            Route::Dsc("no PowerShell module on the target provides it".to_owned())
        } else {
            unknown(&type_name, known)
        })
    }
}

fn qualified(module_name: &str, names: &[pipeline_model::Text]) -> Vec<String> {
    names.iter().map(|name| format!("{module_name}/{name}")).collect()
}

fn nearest_module(host: &dyn Host, module_name: &str) -> Option<String> {
    let path = host.environment_variable("PSModulePath")?;
    let entries =
        split_paths(&path).filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
    let names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let others = names.iter().map(String::as_str).filter(|name| !caseless::eq(name, module_name));
    suggest::nearest(module_name, others).map(str::to_owned)
}

fn unknown(type_name: &str, mut known: Vec<String>) -> Route {
    known.sort_unstable();
    let help = suggest::did_you_mean(type_name, known.iter().map(String::as_str)).unwrap_or_else(|| {
        "Put its module on PSModulePath, with a class listed in DscResourcesToExport, or its manifest on PATH."
            .to_owned()
    });
    Route::Unknown { help }
}
