//! Finding class-based and MOF resources, without running any of a module's code.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Diagnostic, Host, Map, Result, Text, Value, map};
use pipeline_remote::{ModuleSettings, Shipment, Shipper, is_module_name};

use super::loading::{Imports, Kind, Resource, needs_another_account};
use super::mof;
use crate::call::ResourceType;
use crate::found::Found;
use crate::schema::{Property, Schema};
use crate::session::Machine;

type Outcome = Found<Rc<Resource>>;

/// The modules that have been asked for.
#[derive(Default)]
pub(crate) struct Modules {
    pub settings: ModuleSettings,
    /// By connection and name. `None` is one that a target lacks.
    known: RefCell<HashMap<Place, Option<Rc<Module>>>>,
    shipper: Shipper,
    /// The listings of those that have been shipped, which hold for every target.
    shipped: RefCell<HashMap<Caseless<Text>, Map>>,
}

type Place = (Text, Caseless<Text>);

impl Modules {
    pub(crate) fn new(settings: ModuleSettings) -> Self {
        Self { settings, ..Self::default() }
    }

    pub(crate) fn find(
        &self,
        host: &dyn Host,
        machine: &Machine,
        wanted: ResourceType<'_>,
    ) -> Result<Outcome> {
        let module = self.module(host, machine, wanted.module_name)?;
        let Some(module) = module else { return Ok(Found::NoModule) };
        if !module.listing.contains_key("OtherVersions") {
            return Ok(module.find(wanted));
        }
        let others: Vec<_> =
            module.items("OtherVersions").iter().filter_map(Value::scalar_text).collect();
        Ok(Found::Unsupported(self.settings.missing(
            wanted.module_name,
            &machine.to_string(),
            &others,
        )))
    }

    /// A Set may have installed or upgraded any module that is not in use yet.
    pub(crate) fn forget_unused(&self) {
        self.known
            .borrow_mut()
            .retain(|_, module| module.as_ref().is_some_and(|it| it.imports.any()));
    }

    fn module(&self, host: &dyn Host, machine: &Machine, name: &str) -> Result<Option<Rc<Module>>> {
        let key = (machine.connection(), Caseless(name.into()));
        if let Some(known) = self.known.borrow().get(&key) {
            return Ok(known.clone());
        }
        let module = self.list(host, machine, name)?.map(Rc::new);
        // Here a missing module is looked for again. On a target it is the usual way to dsc.
        if module.is_some() || matches!(machine, Machine::Remote(_)) {
            self.known.borrow_mut().insert(key, module.clone());
        }
        Ok(module)
    }

    fn list(&self, host: &dyn Host, machine: &Machine, name: &str) -> Result<Option<Module>> {
        if !is_module_name(name) {
            return Ok(None);
        }
        if let Machine::Remote(far) = machine
            && self.settings.ship
            && let Some(shipment) = self.shipper.ship(host, &*far.channel, &self.settings, name)?
        {
            let listing = self.listing_of_shipped(host, name)?;
            return Ok(Some(Module { listing, shipment: Some(shipment), ..Module::default() }));
        }
        let parameters = map! { "ModuleName" => name, "Version" => self.settings.pin(name) };
        let script = "Find-ResourceModule";
        let answer = match machine {
            Machine::Local => {
                let output = self.settings.catalogue.describe(host, script, &parameters)?;
                Value::from_output(output.items().to_vec())
            }
            Machine::Remote(_) => host.copy_as_data(&machine.run(host, script, parameters)?)?,
        };
        Ok(answer.as_map().map(|listing| Module { listing: listing.clone(), ..Module::default() }))
    }

    fn listing_of_shipped(&self, host: &dyn Host, name: &str) -> Result<Map> {
        let key = Caseless(name.into());
        if let Some(listing) = self.shipped.borrow().get(&key) {
            return Ok(listing.clone());
        }
        let listing = self
            .module(host, &Machine::Local, name)?
            .map(|it| it.listing.clone())
            .unwrap_or_default();
        self.shipped.borrow_mut().insert(key, listing.clone());
        Ok(listing)
    }
}

#[derive(Default)]
struct Module {
    /// What `Find-ResourceModule.ps1` returned.
    listing: Map,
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
        let class = self.entries("Classes").find(|class| is_named(class, wanted.name))?;
        if let Some(refusal) = needs_another_account(wanted, class) {
            return Some(Found::Unsupported(refusal));
        }
        let outline = class.present("Properties").map(|described| {
            Rc::new(Schema { properties: Property::list_from(described), ..Schema::default() })
        });
        let kind = Kind::Class { name: text(class, "Name")?, outline };
        Some(self.resource(text(&self.listing, "Path")?, kind))
    }

    fn script(&self, wanted: ResourceType<'_>) -> Option<Outcome> {
        let mut unreadable = None;
        for (folder, schema) in self.schemas().filter(|(_, it)| caseless::contains(it, wanted.name))
        {
            match (mof::parse(schema), text(folder, "Path")) {
                (Some(definition), _) if !definition.answers_to(wanted.name) => {}
                (Some(definition), Some(path)) => {
                    return Some(self.resource(path, Kind::Script(Rc::new(definition.schema))));
                }
                (Some(_), None) => return Some(Found::Unsupported(binary(wanted))),
                (None, _) => unreadable = text(folder, "SchemaPath"),
            }
        }
        // Another resource's broken schema may merely mention this one.
        let broken = unreadable.map(|path| Found::Unsupported(invalid_schema(&path)));
        broken.map(|broken| self.composite(wanted).unwrap_or(broken))
    }

    fn composite(&self, wanted: ResourceType<'_>) -> Option<Outcome> {
        self.entries("Folders")
            .find(|folder| folder.contains_key("IsComposite") && is_named(folder, wanted.name))?;
        let message = format!(
            "Resource [{wanted}] is a composite resource, which only a compiled DSC configuration can use"
        );
        let help =
            "Declare the resources that it wraps, directly or as a composite of this module's own.";
        Some(Found::Unsupported(Diagnostic::error("CompositeResource", message).help(help)))
    }

    /// A class that the manifest exports, and that only importing the module can bring to light.
    fn unseen_class(&self, wanted: ResourceType<'_>) -> Option<Outcome> {
        let name = self.exports().find(|name| caseless::eq(name, wanted.name))?;
        Some(self.resource(text(&self.listing, "Path")?, Kind::Class { name, outline: None }))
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
        let classes = self.entries("Classes").filter_map(|class| text(class, "Name"));
        let scripts = self.schemas().filter_map(|(_, it)| Some(mof::parse(it)?.name().clone()));
        let mut names: Vec<_> = classes.chain(scripts).chain(self.exports()).collect();
        names.sort_unstable();
        names
    }

    /// The names in `DscResourcesToExport`, without its patterns.
    fn exports(&self) -> impl Iterator<Item = Text> {
        let names = self.items("Exports").iter().filter_map(Value::scalar_text);
        names.filter(|name| !name.contains(['*', '?', '[']))
    }

    fn schemas(&self) -> impl Iterator<Item = (&Map, &str)> {
        self.entries("Folders").filter_map(|folder| Some((folder, folder.get("Schema")?.as_str()?)))
    }

    fn entries(&self, key: &str) -> impl Iterator<Item = &Map> {
        self.items(key).iter().filter_map(Value::as_map)
    }

    fn items(&self, key: &str) -> &[Value] {
        self.listing.get(key).map_or(&[], Value::items)
    }
}

fn binary(wanted: ResourceType<'_>) -> Diagnostic {
    let message = format!(
        "Resource [{wanted}] has a schema but no .psm1 or .psd1 file beside it, and binary resources are not supported"
    );
    Diagnostic::error("BinaryResource", message)
}

fn invalid_schema(path: &str) -> Diagnostic {
    Diagnostic::error("InvalidResourceSchema", format!("'{path}' is not a valid resource schema"))
        .help("It must be well-formed MOF with a class that derives from OMI_BaseResource.")
}

fn is_named(entry: &Map, name: &str) -> bool {
    text(entry, "Name").is_some_and(|own| caseless::eq(&own, name))
}

fn text(map: &Map, key: &str) -> Option<Text> {
    map.get(key)?.scalar_text()
}
