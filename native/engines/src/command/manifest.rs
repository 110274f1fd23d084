//! The part of a DSC v3 resource manifest that we run ourselves.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value as Json;

/// Keys that have no bearing on get, test, set and delete, or that discovery has dealt with.
const IRRELEVANT_KEYS: [&str; 11] = [
    "$schema",
    "condition",
    "description",
    "export",
    "kind",
    "metadata",
    "resolve",
    "tags",
    "type",
    "version",
    "whatIf",
];

/// An unknown key is refused, so that a manifest with a newer feature goes to `dsc`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Manifest {
    pub get: Option<Operation>,
    pub set: Option<Operation>,
    pub test: Option<Operation>,
    pub delete: Option<Operation>,
    pub validate: Option<Operation>,
    pub schema: Option<SchemaSource>,
    #[serde(default)]
    pub exit_codes: HashMap<String, String>,
    pub deprecation_message: Option<String>,
}

impl Manifest {
    /// The error says why only `dsc` can run the resource.
    pub(crate) fn read(document: &Json) -> Result<Self, String> {
        match document["kind"].as_str() {
            _ if document.get("requireAdapter").is_some() => {
                return Err("it needs an adapter".into());
            }
            None | Some("resource") => {}
            Some(kind) => return Err(format!("its kind is '{kind}'")),
        }
        let mut keys = document.as_object().cloned().unwrap_or_default();
        keys.retain(|key, _| !IRRELEVANT_KEYS.contains(&key.as_str()));
        serde_json::from_value(keys.into()).map_err(|error| {
            format!("its manifest has something that Direct does not implement ({error})")
        })
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Operation {
    pub executable: String,
    pub args: Option<Vec<Argument>>,
    pub input: Option<InputKind>,
    #[serde(rename = "return")]
    pub returns: Option<ReturnKind>,
    pub handles_exist: Option<bool>,
    pub require_security_context: Option<SecurityContext>,
    #[serde(rename = "implementsPretest")]
    _pretest: Option<IgnoredAny>,
    #[serde(rename = "whatIfReturns")]
    _what_if_returns: Option<IgnoredAny>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub(crate) enum Argument {
    Literal(String),
    Input {
        json_input_arg: String,
    },
    Type {
        resource_type_arg: String,
    },
    /// Passed only in a what-if run, or to an adapter.
    Unused {
        #[serde(rename = "whatIfArg", alias = "resourcePathArg")]
        _flag: IgnoredAny,
    },
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum InputKind {
    Env,
    Stdin,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum ReturnKind {
    State,
    StateAndDiff,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub(crate) enum SecurityContext {
    Current,
    Elevated,
    Restricted,
}

/// In a YAML manifest, `dsc` wants these written as tags.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum SchemaSource {
    #[serde(alias = "!command")]
    Command(Operation),
    #[serde(alias = "!embedded")]
    Embedded(Json),
}
