//! Finding and loading class-based and MOF resources, once for each type and connection.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Diagnostic, Host, Map, Result, Text, Value, map, suggest};

use super::Resource;
use super::functions::Functions;
use super::mof::{self, Definition};
use super::schema::{Property, Schema};
use crate::ResourceType;
use crate::session::Machine;

/// The outcome of looking for a type among the PowerShell modules.
#[derive(Clone)]
pub(crate) enum Found<T = Rc<Resource>> {
    Resource(T),
    /// The module is installed, and has a resource of nearly that name.
    Misspelt {
        suggestion: String,
    },
    Nothing,
}

impl<T> Found<T> {
    /// The outcome for a module that has only resources of other names.
    pub(crate) fn among<'a>(
        wanted: ResourceType<'a>,
        others: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        suggest::nearest(wanted.name, others).map_or(Self::Nothing, |name| Self::Misspelt {
            suggestion: format!("Did you mean '{}'?", ResourceType { name, ..wanted }),
        })
    }
}

impl Found {
    pub(crate) fn schema(self) -> Found<Rc<Schema>> {
        match self {
            Self::Resource(resource) => Found::Resource(resource.schema.clone()),
            Self::Misspelt { suggestion } => Found::Misspelt { suggestion },
            Self::Nothing => Found::Nothing,
        }
    }
}

#[derive(Default)]
pub(crate) struct Modules {
    /// The table in which this machine's loaded types and modules stay. A session has its own.
    store: OnceCell<Value>,
    found: RefCell<HashMap<(Text, Caseless<String>), Found>>,
    /// The files that this run has imported, each with its connection.
    imported: RefCell<HashSet<(Text, Text)>>,
}

impl Modules {
    pub(crate) fn find(
        &self,
        host: &dyn Host,
        machine: &Machine,
        wanted: ResourceType<'_>,
    ) -> Result<Found> {
        let key = (machine.connection(host)?, Caseless(wanted.to_string()));
        if let Some(found) = self.found.borrow().get(&key) {
            return Ok(found.clone());
        }
        let found = Search { modules: self, host, machine, wanted }.run()?;
        // Here a miss stops the file, and the next one looks again. In a session it is the way to dsc.
        if matches!((&found, machine), (Found::Resource(_), _) | (_, Machine::Remote(_))) {
            self.found.borrow_mut().insert(key, found.clone());
        }
        Ok(found)
    }

    fn store(&self, host: &dyn Host, machine: &Machine) -> Result<Value> {
        match (machine, self.store.get()) {
            (Machine::Remote(_), _) => Ok(Value::Null),
            (Machine::Local, Some(store)) => Ok(store.clone()),
            (Machine::Local, None) => {
                let store = host.pin(&Map::new().into())?;
                Ok(self.store.get_or_init(|| store).clone())
            }
        }
    }
}

struct Search<'a> {
    modules: &'a Modules,
    host: &'a dyn Host,
    machine: &'a Machine,
    wanted: ResourceType<'a>,
}

impl Search<'_> {
    fn run(&self) -> Result<Found> {
        let ResourceType { module_name, name } = self.wanted;
        if !is_module_name(module_name) {
            return Ok(Found::Nothing);
        }
        let parameters = map! { "ModuleName" => module_name, "Name" => name };
        let module = self.ask("Find-ResourceModule", parameters)?;
        let Some(path) = text(&module, "Path") else { return Ok(Found::Nothing) };
        let mut names: Vec<_> =
            list(&module, "Classes").iter().filter_map(Value::scalar_text).collect();
        if let Some(class_name) = names.iter().find(|known| caseless::eq(known, name)) {
            return self.load_class(&path, class_name);
        }
        let mut unreadable = None;
        for script in list(&module, "Scripts").iter().filter_map(Value::as_map) {
            let [path, schema] =
                ["Path", "Schema"].map(|key| text(script, key).unwrap_or_default());
            match mof::parse(&schema) {
                Some(definition) if definition.answers_to(name) => {
                    return self.load_script(&path, definition);
                }
                Some(definition) => names.push(definition.name().clone()),
                None if caseless::contains(&schema, name) => unreadable = Some(path),
                None => {}
            }
        }
        match unreadable {
            Some(path) => Err(invalid_schema(&path)),
            None => Ok(Found::among(self.wanted, names.iter().map(|other| &**other))),
        }
    }

    fn load_class(&self, path: &Text, class_name: &str) -> Result<Found> {
        let described = self.import(path, class_name)?;
        let mut classes: HashMap<_, _> = described
            .entries()
            .map(|class| (Caseless(class.key.clone()), Property::list_from(&class.value)))
            .collect();
        let properties = classes.remove(&Caseless(class_name.into())).ok_or_else(|| {
            let message = format!(
                "[Actions/Engine/Direct] Module [{}] exports the resource [{class_name}], but defines no [DscResource()] class of that name.",
                self.wanted.module_name
            );
            Diagnostic::error("ResourceClassNotFound", message)
                .help(format!("Check RootModule and NestedModules in '{path}'."))
        })?;
        self.loaded(Schema { properties, classes }, None)
    }

    fn load_script(&self, path: &Text, definition: Definition) -> Result<Found> {
        let functions = Functions::from_description(&self.import(path, "")?);
        self.loaded(definition.schema, Some(functions))
    }

    fn loaded(&self, schema: Schema, functions: Option<Functions>) -> Result<Found> {
        let store = self.modules.store(self.host, self.machine)?;
        Ok(Found::Resource(Rc::new(Resource {
            store,
            key: self.key(),
            schema: Rc::new(schema),
            functions,
        })))
    }

    fn import(&self, path: &Text, class_name: &str) -> Result<Map> {
        let file = (self.machine.connection(self.host)?, path.clone());
        let is_first_use = self.modules.imported.borrow_mut().insert(file);
        let parameters = map! {
            "Store" => self.modules.store(self.host, self.machine)?,
            "Key" => self.key(),
            "Path" => path.clone(),
            "ClassName" => class_name,
            "Reload" => is_first_use,
        };
        self.ask("Import-Resource", parameters).map_err(|mut error| {
            if !error.is_cancellation() {
                error.message =
                    format!("[Actions/Engine/Direct] Could not import '{path}': {error}");
            }
            error
        })
    }

    fn key(&self) -> Text {
        self.wanted.to_string().into()
    }

    fn ask(&self, script: &str, parameters: Map) -> Result<Map> {
        let answer = self.host.copy_as_data(&self.machine.run(self.host, script, parameters)?)?;
        Ok(answer.as_map().cloned().unwrap_or_default())
    }
}

fn invalid_schema(code: &str) -> Diagnostic {
    let message = format!(
        "[Actions/Engine/Direct] The schema.mof beside '{code}' is not a valid resource schema."
    );
    Diagnostic::error("InvalidResourceSchema", message)
        .help("It must be well-formed MOF with a class that derives from OMI_BaseResource.")
}

/// `Get-Module` would take anything else for a path or a pattern.
fn is_module_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || "_-. ".contains(c))
}

fn text(map: &Map, key: &str) -> Option<Text> {
    map.get(key)?.scalar_text()
}

fn list<'a>(map: &'a Map, key: &str) -> &'a [Value] {
    map.get(key).map_or(&[], Value::items)
}
