//! Importing a resource's module, which waits until the resource first runs: an earlier one may
//! install what the import needs, and a skipped one needs none.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Diagnostic, Failure, Host, Map, Result, Text, Value};

use pipeline_remote::{Import, Requirements, ResourceRuntime};

use super::functions::Functions;
use super::listing::needs_account;
use crate::call::{Call, ResourceType};
use crate::schema::{Property, Schema};

/// A resource type that some machine has.
pub(crate) struct Resource {
    imports: Rc<Imports>,
    /// The file to import.
    path: Text,
    kind: Kind,
    loaded: OnceCell<Loaded>,
}

pub(super) enum Kind {
    /// `outline` is what the source says of its properties, which does not include their types.
    Class {
        name: Text,
        outline: Option<Rc<Schema>>,
    },
    Script(Rc<Schema>),
    /// Only the Local Configuration Manager can load it.
    Binary(Rc<Schema>),
}

pub(super) struct Loaded {
    pub key: Text,
    pub schema: Rc<Schema>,
    pub calling: Calling,
}

pub(super) enum Calling {
    Class,
    Functions(Functions),
    /// Through `Invoke-DscResource`, which knows it by these parameters.
    Lcm(Map),
}

/// What a run has imported of one module on one machine.
#[derive(Default)]
pub(super) struct Imports {
    files: RefCell<HashSet<Text>>,
    /// A shipped module has none, since only the pinned versions are sent with it.
    requirements: Option<Requirements>,
}

/// A method's call, and where it is made.
#[derive(Clone, Copy)]
pub(super) struct Caller<'a> {
    pub host: &'a dyn Host,
    pub runtime: &'a dyn ResourceRuntime,
    pub call: &'a Call<'a>,
}

impl Imports {
    /// For the module `name`, whose required modules may be among the `pins`.
    pub(super) fn under(pins: &Map, name: &str, manifest: Option<Text>) -> Self {
        let manifest = manifest.filter(|_| pins.keys().any(|other| !caseless::eq(other, name)));
        let requirements = manifest.map(|manifest| Requirements { manifest, pins: pins.clone() });
        Self { requirements, ..Self::default() }
    }

    pub(super) fn any(&self) -> bool {
        !self.files.borrow().is_empty()
    }
}

impl Resource {
    pub(super) fn new(imports: Rc<Imports>, path: Text, kind: Kind) -> Self {
        Self { imports, path, kind, loaded: OnceCell::new() }
    }

    /// Its properties, as far as they are known without importing anything.
    pub(crate) fn known_schema(&self) -> Option<Rc<Schema>> {
        match (self.loaded.get(), &self.kind) {
            (Some(Loaded { schema, .. }), _)
            | (None, Kind::Script(schema) | Kind::Binary(schema)) => Some(schema.clone()),
            (None, Kind::Class { outline, .. }) => outline.clone(),
        }
    }

    pub(crate) fn binary_schema(&self) -> Option<Rc<Schema>> {
        if let Kind::Binary(schema) = &self.kind { Some(schema.clone()) } else { None }
    }

    /// Its schema, if that is written in MOF, and so has every type.
    pub(crate) fn mof_schema(&self) -> Option<Rc<Schema>> {
        self.known_schema().filter(|_| !matches!(self.kind, Kind::Class { .. }))
    }

    /// The file that holds a MOF resource's functions.
    pub(super) fn script_path(&self) -> Option<&Text> {
        matches!(self.kind, Kind::Script(_)).then_some(&self.path)
    }

    pub(crate) fn is_module_in_use(&self) -> bool {
        self.imports.any()
    }

    /// A failure is not kept, as a later resource may find the machine changed.
    pub(super) fn load(&self, caller: Caller<'_>) -> Result<&Loaded> {
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded);
        }
        let wanted = caller.call.resource_type();
        let key = Text::from(wanted.to_string());
        let described = self.import(caller, &key)?;
        let part = |key| described.get(key).and_then(Value::as_map).cloned().unwrap_or_default();
        let (schema, calling) = match &self.kind {
            Kind::Script(schema) | Kind::Binary(schema) => (
                schema.clone(),
                Calling::Functions(Functions::from_description(&part("Functions"))),
            ),
            Kind::Class { name, .. } => {
                let schema = class_schema(name, &part("Classes"), needs_account(&described));
                (Rc::new(schema.ok_or_else(|| self.no_such_class(wanted))?), Calling::Class)
            }
        };
        Ok(self.loaded.get_or_init(|| Loaded { key, schema, calling }))
    }

    fn import(&self, Caller { host, runtime, call, .. }: Caller<'_>, key: &Text) -> Result<Map> {
        let class_name = match &self.kind {
            Kind::Class { name, .. } => Some(&**name),
            Kind::Script(_) | Kind::Binary(_) => None,
        };
        let path = &self.path;
        let reload = !self.imports.files.borrow().contains(path);
        let requirements = self.imports.requirements.as_ref().filter(|_| reload);
        let import = Import { key, path, class_name, reload, requirements };
        let answer = runtime.import(host, &import, call.timeout).map_err(|mut error| {
            if !error.is_cancellation() && !error.is(Failure::TimedOut) {
                error.message = format!("Could not import '{path}': {error}");
            }
            call.explain_timeout(error)
        })?;
        self.imports.files.borrow_mut().insert(path.clone());
        Ok(answer.as_map().cloned().unwrap_or_default())
    }

    fn no_such_class(&self, wanted: ResourceType<'_>) -> Diagnostic {
        let message = format!(
            "Module [{}] exports the resource [{}], but defines no [DscResource()] class of that name.",
            wanted.module_name, wanted.name
        );
        Diagnostic::error("ResourceClassNotFound", message)
            .help(format!("Check RootModule and NestedModules in '{}'.", self.path))
    }
}

fn class_schema(name: &Text, described: &Map, needs_account: bool) -> Option<Schema> {
    let classes: HashMap<_, _> = described
        .entries()
        .map(|class| (Caseless(class.key.clone()), Property::list_from(&class.value)))
        .collect();
    Some(Schema {
        properties: classes.get(&Caseless(name.clone()))?.clone(),
        classes,
        needs_account,
    })
}
