//! Finding class-based and MOF resources, without running any of a module's code.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use pipeline_model::caseless::{self, Caseless};
use pipeline_model::host::Script;
use pipeline_model::{Category, Diagnostic, Host, Map, Result, Text, Value, map};
use pipeline_plan::is_module_name;
use pipeline_remote::{ResourceRuntime, Shipment};

use super::listing::{Listing, outline, text};
use super::loading::{Imports, Kind, Resource};
use super::mof;
use crate::Context;
use crate::call::ResourceType;
use crate::found::Found;
use crate::schema::Schema;

type Outcome = Found<Rc<Resource>>;

/// The modules that have been asked for.
pub(crate) struct Modules {
    context: Rc<Context>,
    /// By connection and name. `None` is one that a target lacks.
    known: RefCell<HashMap<Place, Option<Rc<Module>>>>,
    /// The listings of those that have been shipped, which hold for every target.
    shipped: RefCell<HashMap<Caseless<Text>, Listing>>,
}

type Place = (Option<Text>, Caseless<Text>);

impl Modules {
    pub(crate) fn new(context: Rc<Context>) -> Self {
        Self { context, known: RefCell::default(), shipped: RefCell::default() }
    }

    /// [`find`](Self::find) among the runner's own modules.
    pub(crate) fn find_here(&self, host: &dyn Host, wanted: ResourceType<'_>) -> Result<Outcome> {
        self.find(host, &*self.context.runner, wanted, None)
    }

    /// The first mistake of syntax in the runner's copy of the code behind `wanted`. None of it runs.
    pub(crate) fn syntax_error(
        &self,
        host: &dyn Host,
        wanted: ResourceType<'_>,
    ) -> Result<Option<Diagnostic>> {
        let Some(module) = self.module(host, &*self.context.runner, wanted.module_name, None)?
        else {
            return Ok(None);
        };
        let script = match module.find(wanted) {
            Found::Resource(resource) => resource.script_path().cloned(),
            _ => None,
        };
        let paths =
            script.map_or_else(|| module.listing.items("Files").into(), |path| vec![path.into()]);
        let found = host.call(Script::Private("Find-SyntaxError"), &map! { "Path" => paths })?;
        Ok(found.first().and_then(Value::as_str).map(|reason| {
            let message = format!(
                "Module [{}] does not parse, so [{wanted}] cannot run: {reason}",
                wanted.module_name
            );
            Diagnostic::error("InvalidResourceModule", message).category(Category::ParserError)
        }))
    }

    pub(crate) fn find(
        &self,
        host: &dyn Host,
        runtime: &dyn ResourceRuntime,
        wanted: ResourceType<'_>,
        timeout: Option<Duration>,
    ) -> Result<Outcome> {
        let module = self.module(host, runtime, wanted.module_name, timeout)?;
        let Some(module) = module else { return Ok(Found::NoModule) };
        if !module.listing.0.contains_key("OtherVersions") {
            return Ok(module.find(wanted));
        }
        let others: Vec<_> =
            module.listing.items("OtherVersions").iter().filter_map(Value::scalar_text).collect();
        Ok(Found::Unsupported(self.context.modules.missing(
            wanted.module_name,
            &runtime.name(),
            &others,
        )))
    }

    /// The schema of a MOF resource that is installed on a machine. Nothing is shipped for it.
    pub(crate) fn installed_schema(
        &self,
        host: &dyn Host,
        runtime: &dyn ResourceRuntime,
        wanted: ResourceType<'_>,
    ) -> Result<Option<Rc<Schema>>> {
        let name = wanted.module_name;
        let module =
            self.remembered(runtime, name, || self.installed(host, runtime, name, None))?;
        Ok(match module.map(|it| it.find(wanted)) {
            Some(Found::Resource(resource)) => resource.mof_schema(),
            _ => None,
        })
    }

    /// A Set may have installed or upgraded any module that is not in use yet.
    pub(crate) fn forget_unused(&self) {
        self.known
            .borrow_mut()
            .retain(|_, module| module.as_ref().is_some_and(|it| it.imports.any()));
    }

    fn module(
        &self,
        host: &dyn Host,
        runtime: &dyn ResourceRuntime,
        name: &str,
        timeout: Option<Duration>,
    ) -> Result<Option<Rc<Module>>> {
        self.remembered(runtime, name, || self.list(host, runtime, name, timeout))
    }

    fn remembered(
        &self,
        runtime: &dyn ResourceRuntime,
        name: &str,
        look_for_it: impl FnOnce() -> Result<Option<Module>>,
    ) -> Result<Option<Rc<Module>>> {
        if !is_module_name(name) {
            return Ok(None);
        }
        let key = (runtime.session_id().cloned(), Caseless(name.into()));
        if let Some(known) = self.known.borrow().get(&key) {
            return Ok(known.clone());
        }
        let module = look_for_it()?.map(Rc::new);
        // Here a missing module is looked for again. On a target it is the usual way to dsc.
        if module.is_some() || key.0.is_some() {
            self.known.borrow_mut().insert(key, module.clone());
        }
        Ok(module)
    }

    fn list(
        &self,
        host: &dyn Host,
        runtime: &dyn ResourceRuntime,
        name: &str,
        timeout: Option<Duration>,
    ) -> Result<Option<Module>> {
        let settings = &self.context.modules;
        if (settings.ship || runtime.needs_shipping())
            && let Some(shipment) = runtime.receive_module(host, settings, name)?
        {
            let listing = self.listing_of_shipped(host, name)?;
            return Ok(Some(Module { listing, shipment: Some(shipment), ..Module::default() }));
        }
        self.installed(host, runtime, name, timeout)
    }

    fn installed(
        &self,
        host: &dyn Host,
        runtime: &dyn ResourceRuntime,
        name: &str,
        timeout: Option<Duration>,
    ) -> Result<Option<Module>> {
        let settings = &self.context.modules;
        let answer = runtime.find_module(host, name, settings.pin(name), timeout)?;
        Ok(answer.as_map().map(|listing| {
            let imports = Imports::under(settings.pins(), name, text(listing, "Path")).into();
            Module { listing: Listing(listing.clone()), imports, ..Module::default() }
        }))
    }

    fn listing_of_shipped(&self, host: &dyn Host, name: &str) -> Result<Listing> {
        let key = Caseless(name.into());
        if let Some(listing) = self.shipped.borrow().get(&key) {
            return Ok(listing.clone());
        }
        let listing = self
            .module(host, &*self.context.runner, name, None)?
            .map(|it| it.listing.clone())
            .unwrap_or_default();
        self.shipped.borrow_mut().insert(key, listing.clone());
        Ok(listing)
    }
}

#[derive(Default)]
struct Module {
    listing: Listing,
    /// Present when the listing is of the runner's copy, and the module runs on a target.
    shipment: Option<Shipment>,
    imports: Rc<Imports>,
    found: RefCell<HashMap<Caseless<Text>, Outcome>>,
}

impl Module {
    fn find(&self, wanted: ResourceType<'_>) -> Outcome {
        let search = || {
            self.class(wanted)
                .or_else(|| self.script(wanted))
                .or_else(|| self.composite(wanted))
                .or_else(|| self.unseen_class(wanted))
                .unwrap_or_else(|| Found::among(wanted, self.names().iter().map(|name| &**name)))
        };
        self.found.borrow_mut().entry(Caseless(wanted.name.into())).or_insert_with(search).clone()
    }

    fn class(&self, wanted: ResourceType<'_>) -> Option<Outcome> {
        let class = self.listing.entries("Classes").find(|class| is_named(class, wanted.name))?;
        let kind = Kind::Class { name: text(class, "Name")?, outline: outline(class) };
        Some(self.resource(self.listing.path()?, kind))
    }

    fn script(&self, wanted: ResourceType<'_>) -> Option<Outcome> {
        let mut unreadable = None;
        for (folder, schema) in
            self.listing.schemas().filter(|(_, it)| caseless::contains(it, wanted.name))
        {
            match (mof::parse(schema), text(folder, "Path")) {
                (Some(definition), _) if !definition.answers_to(wanted.name) => {}
                (Some(definition), Some(path)) => {
                    return Some(self.resource(path, Kind::Script(Rc::new(definition.schema))));
                }
                (Some(definition), None) => {
                    let kind = Kind::Binary(Rc::new(definition.schema));
                    return Some(self.resource(text(folder, "SchemaPath")?, kind));
                }
                (None, _) => unreadable = text(folder, "SchemaPath"),
            }
        }
        // Another resource's broken schema may merely mention this one.
        let broken = unreadable.map(|path| Found::Unsupported(invalid_schema(&path)));
        broken.map(|broken| self.composite(wanted).unwrap_or(broken))
    }

    fn composite(&self, wanted: ResourceType<'_>) -> Option<Outcome> {
        self.listing.composites().find(|(name, _)| caseless::eq(name, wanted.name))?;
        let message = format!(
            "Resource [{wanted}] is a composite resource, and was not expanded, since the runner lacked its module when it read the configuration"
        );
        let help = "Install the module on the runner, and compile again.";
        Some(Found::Unsupported(Diagnostic::error("CompositeResource", message).help(help)))
    }

    /// A class that the manifest exports, and that only importing the module can bring to light.
    fn unseen_class(&self, wanted: ResourceType<'_>) -> Option<Outcome> {
        let name = self.listing.exports().find(|name| caseless::eq(name, wanted.name))?;
        Some(self.resource(self.listing.path()?, Kind::Class { name, outline: None }))
    }

    fn resource(&self, path: Text, kind: Kind) -> Outcome {
        match self.shipment.as_ref().map(|shipment| shipment.locate(&path)).transpose() {
            Ok(there) => Found::Resource(Rc::new(Resource::new(
                self.imports.clone(),
                there.unwrap_or(path),
                kind,
            ))),
            Err(why) => Found::Unsupported(why),
        }
    }

    fn names(&self) -> Vec<Text> {
        let classes = self.listing.classes().map(|(name, _)| name);
        let scripts =
            self.listing.schemas().filter_map(|(_, it)| Some(mof::parse(it)?.name().clone()));
        let mut names: Vec<_> = classes.chain(scripts).chain(self.listing.exports()).collect();
        names.sort_unstable();
        names
    }
}

fn invalid_schema(path: &str) -> Diagnostic {
    Diagnostic::error("InvalidResourceSchema", format!("'{path}' is not a valid resource schema"))
        .help("It must be well-formed MOF with a class that derives from OMI_BaseResource.")
}

fn is_named(entry: &Map, name: &str) -> bool {
    text(entry, "Name").is_some_and(|own| caseless::eq(&own, name))
}
