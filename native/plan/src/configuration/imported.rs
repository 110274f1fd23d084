//! The section `importedDsc`, in which the reader of another format notes what resources cannot say.

use pipeline_model::{Diagnostic, Entry, Map, Result, SettingsBlock, Text, Value, map};

use crate::settings::ModuleSettings;

const SECTION: &str = "importedDsc";

#[derive(Clone, Debug, Default)]
pub struct Imported {
    /// The real computer that the node stands for.
    pub computer_name: Option<Text>,
    /// For a run that names none.
    pub engine: Option<Text>,
    /// Whether resources run in the order in which they are written, as their authors expect.
    pub keeps_order: bool,
    /// The version of each module for which the source asks.
    pub modules: Map,
    /// What only a run needs, and the reader could not get.
    pub unresolved: Vec<Diagnostic>,
}

impl Imported {
    /// `asked` is a module's name with a version. A node has one version of each.
    pub fn ask_for_version(&mut self, asked: Entry) -> Result<()> {
        let (module, origin) = (asked.key.clone(), asked.origin.clone());
        let version = asked.value.scalar_text().unwrap_or_default();
        match self.modules.insert_entry(asked).and_then(|it| it.value.scalar_text()) {
            Some(other) if other != version => {
                let message = format!(
                    "One node needs the module {module} in two versions, {other} and {version}."
                );
                Err(Diagnostic::error("ModuleVersionConflict", message).at(origin.as_ref()))
            }
            _ => Ok(()),
        }
    }

    /// Takes in what a further composite of the node has noted.
    pub fn join(&mut self, other: Self) -> Result<()> {
        self.keeps_order |= other.keeps_order;
        self.unresolved.extend(other.unresolved);
        other.modules.entries().try_for_each(|asked| self.ask_for_version(asked.clone()))
    }

    /// Adds it to `document`, unless there is nothing to note.
    pub fn write(&self, document: &mut Map) {
        let describe = |problem: &Diagnostic| {
            map! { "message" => problem.message.clone(), "help" => problem.help.clone() }
                .with_origin(problem.origin.clone())
        };
        let unresolved = || self.unresolved.iter().map(describe).collect::<Value>();
        let section = map! {
            "computerName" => self.computer_name.clone(),
            "engine" => self.engine.clone(),
            "keepsOrder" => self.keeps_order.then_some(true),
            "modules" => (!self.modules.is_empty()).then(|| self.modules.clone()),
            "unresolved" => (!self.unresolved.is_empty()).then(unresolved),
        };
        let section: Map = section.entries().filter(|it| !it.value.is_null()).cloned().collect();
        if !section.is_empty() {
            let origin = document.origin().cloned();
            document.insert_entry(Entry { key: SECTION.into(), value: section.into(), origin });
        }
    }

    /// Makes the node that `document` configures stand for the computer `name`.
    pub fn set_computer_name(document: &mut Map, name: &str) {
        let imported = Self::read(document, &mut Vec::new());
        Self { computer_name: Some(name.into()), ..imported }.write(document);
    }

    pub(super) fn read(document: &Map, findings: &mut Vec<Diagnostic>) -> Self {
        let Some(section) = document.get(SECTION).and_then(Value::as_map) else {
            return Self::default();
        };
        let text = |map: &Map, key| map.get(key).and_then(Value::scalar_text);
        let problem = |noted: &Map| {
            let message = text(noted, "message").unwrap_or_default();
            let mut problem = Diagnostic::error("UnresolvedImport", &*message).at(noted.origin());
            problem.help = text(noted, "help").as_deref().map(str::to_owned);
            problem
        };
        let modules = ModuleSettings::read(&SettingsBlock::new(SECTION, section.clone()));
        let unresolved = section.get("unresolved").map_or(&[][..], Value::items);
        Self {
            computer_name: text(section, "computerName"),
            engine: text(section, "engine"),
            keeps_order: section.get("keepsOrder").and_then(Value::as_bool).unwrap_or_default(),
            modules: modules.map_err(|it| findings.push(it)).unwrap_or_default().pins().clone(),
            unresolved: unresolved.iter().filter_map(Value::as_map).map(problem).collect(),
        }
    }
}
