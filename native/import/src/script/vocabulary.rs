//! What the keywords of one configuration mean, by the modules that it imports.

use std::rc::Rc;

use pipeline_engines::{ExportedResource, Exports, WINDOWS_MODULE};
use pipeline_model::{Category, Diagnostic, Map, Result, Text, Value, caseless, map, suggest};

use super::modules::{Composite, Module, Modules};
use super::text_in;

const LCM: &str = "LocalConfigurationManager";

/// It takes the place of Windows' own resources, but for these.
const REPLACEMENT: (&str, [&str; 6]) =
    ("PSDscResources", ["File", "Log", "Package", "WaitForAll", "WaitForAny", "WaitForSome"]);

/// Windows' own composites, which each declare one resource for every item of a list.
static SETS: [Set; 5] = [
    Set { name: "GroupSet", member: "Group", list: "GroupName" },
    Set { name: "ProcessSet", member: "WindowsProcess", list: "Path" },
    Set { name: "ServiceSet", member: "Service", list: "Name" },
    Set { name: "WindowsFeatureSet", member: "WindowsFeature", list: "Name" },
    Set { name: "WindowsOptionalFeatureSet", member: "WindowsOptionalFeature", list: "Name" },
];

pub(super) struct Set {
    pub name: &'static str,
    pub member: &'static str,
    pub list: &'static str,
}

pub(super) enum Meaning {
    /// With the version of its module, if one was asked for.
    Resource(Rc<ExportedResource>, Option<Text>),
    Composite(Composite),
    Set(&'static Set),
    Lcm,
    /// It must be in one of these modules, which the runner lacks.
    Unseen(Vec<Module>),
}

pub(super) struct Vocabulary {
    imported: Vec<Module>,
    /// A composite can use the resources of its own module.
    own: Option<Module>,
    windows: Rc<Exports>,
}

impl Vocabulary {
    pub(super) fn new(modules: &Modules<'_>, own: Option<Module>) -> Self {
        Self { imported: Vec::new(), own, windows: modules.windows() }
    }

    /// `import` is one `Import-DscResource`, as the file's outline has it.
    pub(super) fn import(&mut self, modules: &Modules<'_>, import: &Map) -> Result<()> {
        let resources = import.get("Resources").map_or(&[][..], Value::items);
        let by_resource =
            resources.iter().filter_map(Value::as_str).flat_map(|it| modules.having(it));
        for name in text_in(import, "Module").into_iter().chain(by_resource) {
            let is_known = self.imported.iter().any(|it| caseless::eq(&it.name, &name));
            if !is_known && !caseless::eq(&name, WINDOWS_MODULE) {
                self.imported.push(modules.find(&name, text_in(import, "Version"))?);
            }
        }
        Ok(())
    }

    pub(super) fn lacks_modules(&self) -> bool {
        self.missing().next().is_some()
    }

    /// Its keywords, as `Read-ConfigurationFile.ps1` takes them.
    pub(super) fn keywords(&self) -> Vec<Map> {
        let keyword = |name: &str, properties: &[Text], is_nameless: bool| {
            let common = ["DependsOn", "PsDscRunAsCredential"].map(Text::from);
            let properties: Value = properties.iter().cloned().chain(common).collect();
            map! { "Name" => name, "Properties" => properties, "IsNameless" => is_nameless }
        };
        let mut keywords = Vec::from([LCM, "MSFT_KeyValuePair"].map(|it| keyword(it, &[], true)));
        // Of two with one name, the later counts.
        for exports in self.exports() {
            keywords.extend(
                exports.embedded.iter().map(|(name, members)| keyword(name, members, true)),
            );
        }
        for exports in self.exports() {
            keywords.extend(
                exports.resources.iter().map(|it| keyword(&it.name, &it.property_names(), false)),
            );
        }
        keywords.extend(self.composite_names().map(|name| keyword(name, &[], false)));
        keywords
    }

    pub(super) fn meaning(&self, keyword: &str) -> Result<Meaning> {
        let resource_in = |module: &Module| {
            let resource = module.exports.as_ref()?.resource(keyword)?;
            Some(Meaning::Resource(resource.clone(), module.version.clone()))
        };
        let mut found = self.imported.iter().filter_map(|module| {
            let meaning =
                resource_in(module).or_else(|| module.composite(keyword).map(Meaning::Composite));
            Some((&module.name, meaning?))
        });
        match (found.next(), found.next()) {
            (Some((_, meaning)), None) => Ok(meaning),
            (Some((first, _)), Some((second, _))) => {
                let message = format!("The resource '{keyword}' is in both {first} and {second}.");
                Err(Diagnostic::error("AmbiguousResource", message)
                    .help("Import only one of them."))
            }
            (None, _) => {
                let meaning =
                    self.own.as_ref().and_then(resource_in).or_else(|| self.of_windows(keyword));
                let unseen = || {
                    self.lacks_modules().then(|| Meaning::Unseen(self.missing().cloned().collect()))
                };
                meaning.or_else(unseen).ok_or_else(|| self.unknown(keyword))
            }
        }
    }

    pub(super) fn unknown(&self, keyword: &str) -> Diagnostic {
        let resources = self.exports().flat_map(|it| &it.resources).map(|it| &*it.name);
        let help = suggest::did_you_mean(keyword, resources.chain(self.composite_names()))
            .unwrap_or_else(|| {
                "If it is a resource, name its module with Import-DscResource.".to_owned()
            });
        Diagnostic::error(
            "ResourceTypeNotFound",
            format!("'{keyword}' is no command, and no resource of an imported module."),
        )
        .category(Category::ObjectNotFound)
        .help(help)
    }

    fn of_windows(&self, keyword: &str) -> Option<Meaning> {
        if caseless::eq(keyword, LCM) {
            return Some(Meaning::Lcm);
        }
        if let Some(set) = SETS.iter().find(|set| caseless::eq(set.name, keyword)) {
            return Some(Meaning::Set(set));
        }
        let (resource, (replacement, kept)) = (self.windows.resource(keyword)?, REPLACEMENT);
        let is_replaced =
            |it: &&Module| caseless::eq(&it.name, replacement) && !kept.contains(&&*resource.name);
        Some(match self.missing().find(is_replaced) {
            Some(module) => Meaning::Unseen(vec![module.clone()]),
            None => Meaning::Resource(resource.clone(), None),
        })
    }

    fn exports(&self) -> impl Iterator<Item = &Exports> {
        let modules = self.own.iter().chain(&self.imported).filter_map(|it| it.exports.as_deref());
        [&*self.windows].into_iter().chain(modules)
    }

    fn composite_names(&self) -> impl Iterator<Item = &str> {
        let composites =
            self.imported.iter().filter_map(|it| it.exports.as_ref()).flat_map(|it| &it.composites);
        composites.map(|(name, _)| &**name).chain(SETS.iter().map(|set| set.name))
    }

    fn missing(&self) -> impl Iterator<Item = &Module> {
        self.imported.iter().filter(|module| module.exports.is_none())
    }
}
