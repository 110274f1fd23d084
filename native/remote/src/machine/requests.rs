//! What a [`ResourceRuntime`](super::ResourceRuntime) is asked to load and to call.

use std::ffi::OsStr;

use pipeline_model::{Host, Map, Text, Value, map};

/// A resource to load. Its methods are then called by `key`.
pub struct Import<'a> {
    pub key: &'a Text,
    /// The file to import.
    pub path: &'a Text,
    /// `None` for a MOF resource.
    pub class_name: Option<&'a str>,
    /// Whether a copy that the session already has is to be replaced.
    pub reload: bool,
    pub requirements: Option<&'a Requirements>,
}

/// Those of a module's required modules that are pinned are loaded first, or PowerShell would take the newest.
pub struct Requirements {
    pub manifest: Text,
    /// Versions, by the module's name.
    pub pins: Map,
}

pub struct MethodCall<'a> {
    pub key: &'a Text,
    /// `Test`, `Set` or `Get`.
    pub method: &'static str,
    pub values: Map,
    /// The properties that must become CIM instances first.
    pub instances: Map,
    /// How `Invoke-DscResource` names the resource, when that is to call it. `key` is then not used.
    pub by_lcm: Option<&'a Map>,
}

/// How `dsc` is told what to do.
#[derive(Clone, Copy)]
pub struct DscInvocation<'a> {
    pub arguments: &'a [String],
    pub stdin: &'a str,
    /// One more environment variable. Only the runner, whose files are at hand, is ever given one.
    pub variable: Option<(&'a str, &'a OsStr)>,
}

impl Import<'_> {
    /// `store` is the table that holds what has been loaded. A session puts its own in place of null.
    pub(super) fn to_parameters(&self, store: Value) -> Map {
        map! {
            "Store" => store,
            "Key" => self.key.clone(),
            "Path" => self.path.clone(),
            "ClassName" => self.class_name.unwrap_or_default(),
            "Reload" => self.reload,
            "Manifest" => self.requirements.map(|it| it.manifest.clone()),
            "Pins" => self.requirements.map(|it| it.pins.clone()),
        }
    }
}

impl MethodCall<'_> {
    pub(super) fn into_parameters(self, host: &dyn Host, store: Value) -> Map {
        let Self { key, method, values, instances, by_lcm } = self;
        let mut parameters = map! { "Store" => store, "Key" => key.clone(), "Method" => method, "Property" => values };
        if !instances.is_empty() {
            parameters.insert("CimProperty", instances);
        }
        if let Some(resource) = by_lcm {
            parameters.insert("ByLcm", resource.clone());
        }
        if host.wants_verbose() {
            parameters.insert("ShowVerbose", true);
        }
        parameters
    }
}
