//! One resource, as written.

use std::fmt;
use std::time::Duration;

use pipeline_expression::ConditionKind;
use pipeline_model::{Diagnostic, Map, Origin, Result, Text, Value};

use super::misspelt_keys;
use crate::settings::TIMEOUT_SECONDS;

const KEYS: [&str; 14] = [
    "name",
    "type",
    "properties",
    "dependsOn",
    "notify",
    "preCondition",
    "condition",
    "postCondition",
    "preExecutionScript",
    "postExecutionScript",
    "target",
    "resourceCredential",
    "timeoutSeconds",
    "description",
];

const TARGET_KEYS: [&str; 8] = [
    "action",
    "computerName",
    "configurationName",
    "credential",
    "port",
    "userName",
    "keyFilePath",
    "options",
];

const CREDENTIAL_KEYS: [&str; 8] = [
    "action",
    "propertyName",
    "UserNameVariable",
    "PasswordVariable",
    "UserName",
    "Password",
    "Name",
    "Vault",
];

#[derive(Clone, Debug)]
pub(crate) struct Resource {
    pub keys: Map,
    pub type_name: Text,
    pub name: Text,
    /// `type/name`.
    pub identity: Text,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ScriptKey {
    Pre,
    Post,
}

/// A condition as written: a YAML boolean, or the text of an expression.
pub(crate) struct Condition<'a> {
    pub key: &'static str,
    pub kind: ConditionKind,
    pub value: &'a Value,
    pub origin: Option<&'a Origin>,
}

impl Resource {
    /// Anything but a map becomes a malformed resource at `list_origin`.
    pub(crate) fn new(item: &Value, list_origin: Option<&Origin>) -> Self {
        let keys =
            item.as_map().cloned().unwrap_or_else(|| Map::new().with_origin(list_origin.cloned()));
        let text = |key| keys.get(key).and_then(Value::scalar_text).unwrap_or_default();
        let (type_name, name) = (text("type"), text("name"));
        Self { identity: format!("{type_name}/{name}").into(), type_name, name, keys }
    }

    /// The module and resource names, unless the type lacks one.
    pub(crate) fn split_type(&self) -> Option<(&str, &str)> {
        let halves = self.type_name.split_once('/');
        halves.filter(|(module, name)| !module.trim().is_empty() && !name.trim().is_empty())
    }

    pub(crate) fn is_well_formed(&self) -> bool {
        self.split_type().is_some() && !self.name.trim().is_empty()
    }

    pub(crate) fn malformed(&self, number: usize) -> Diagnostic {
        let message = format!(
            "Resource #{number} is malformed: 'type' must be a 'Module/Resource' string and 'name' a non-empty scalar."
        );
        Diagnostic::error("MalformedResource", message).at(self.keys.origin())
    }

    /// Points `diagnostic` at `key` of this resource.
    pub(crate) fn locate(&self, key: &str, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.keys.origin_of(key)).on_resource(self.identity.clone())
    }

    /// The identities under `dependsOn` or `notify`.
    pub(crate) fn references(&self, key: &str) -> impl Iterator<Item = Result<Text>> {
        let items = self.keys.get(key).map_or(&[][..], Value::items);
        items.iter().filter(|item| !item.is_null()).filter_map(move |item| {
            match item.scalar_text() {
                Some(text) if text.trim().is_empty() => None,
                Some(text) if text.trim().len() == text.len() => Some(Ok(text)),
                Some(text) => Some(Ok(text.trim().into())),
                None => {
                    Some(Err(self.wrong_kind(key, item, "an identity or a list of identities")))
                }
            }
        })
    }

    pub(crate) fn properties(&self) -> Result<Map> {
        Ok(self.block("properties", "a mapping")?.cloned().unwrap_or_default())
    }

    pub(crate) fn credential(&self) -> Result<Option<&Map>> {
        self.block("resourceCredential", "a mapping (action, propertyName)")
    }

    pub(crate) fn target(&self) -> Result<Option<&Map>> {
        self.block("target", "a mapping (action, computerName, credential)")
    }

    /// The Target action's name: the resource's own, else `default`.
    pub(crate) fn target_action(&self, default: &Text) -> Text {
        self.text_in("target", "action").unwrap_or_else(|| default.clone())
    }

    /// The text under `key` in the resource's `block`, unless it is blank.
    pub(crate) fn text_in(&self, block: &str, key: &str) -> Option<Text> {
        let text = self.keys.get(block)?.as_map()?.get(key)?.scalar_text()?;
        Some(text.trim()).filter(|text| !text.is_empty()).map(Text::from)
    }

    pub(crate) fn condition(&self, kind: ConditionKind) -> Option<Condition<'_>> {
        let keys: &[_] = match kind {
            ConditionKind::Pre => &["preCondition", "condition"],
            ConditionKind::Post => &["postCondition"],
        };
        keys.iter().find_map(|&key| {
            let value = self.keys.present(key)?;
            Some(Condition { key, kind, value, origin: self.keys.origin_of(key) })
        })
    }

    pub(crate) fn deprecated_condition(&self) -> Option<Diagnostic> {
        self.condition(ConditionKind::Pre).filter(|condition| condition.key == "condition")?;
        let message = format!(
            "[Start-DscRunner] Resource [{}] uses the deprecated 'condition' key; rename it to 'preCondition'.",
            self.identity
        );
        Some(self.locate("condition", Diagnostic::warning("DeprecatedKey", message)))
    }

    pub(crate) fn script(&self, script: ScriptKey) -> Result<Option<Text>> {
        let text = |code: &Value| {
            code.scalar_text().ok_or_else(|| self.wrong_kind(script.key(), code, "text"))
        };
        self.keys.present(script.key()).map(text).transpose()
    }

    pub(crate) fn has_script(&self, script: ScriptKey) -> bool {
        self.keys.present(script.key()).is_some()
    }

    pub(crate) fn has_scripts(&self) -> bool {
        ScriptKey::BOTH.into_iter().any(|script| self.has_script(script))
    }

    pub(crate) fn timeout(&self) -> Result<Option<Duration>> {
        let read = |value: &Value| {
            let seconds = value.scalar_text().and_then(|text| text.trim().parse().ok());
            seconds.filter(|seconds| TIMEOUT_SECONDS.contains(seconds)).map(Duration::from_secs).ok_or_else(|| {
                let message = format!(
                    "The 'timeoutSeconds' of resource [{}] must be a whole number from {} to {}.",
                    self.identity,
                    TIMEOUT_SECONDS.start(),
                    TIMEOUT_SECONDS.end()
                );
                self.locate("timeoutSeconds", Diagnostic::error("InvalidResourceKey", message))
            })
        };
        self.keys.present("timeoutSeconds").map(read).transpose()
    }

    pub(super) fn warnings(&self) -> Vec<Diagnostic> {
        let owner = format!("Resource [{}]", self.identity);
        let mut warnings = misspelt_keys(&self.keys, &KEYS, &owner);
        if let Ok(Some(target)) = self.target() {
            warnings.extend(misspelt_keys(
                target,
                &TARGET_KEYS,
                &format!("The target of [{}]", self.identity),
            ));
        }
        if let Ok(Some(credential)) = self.credential() {
            let owner = format!("The resourceCredential of [{}]", self.identity);
            warnings.extend(misspelt_keys(credential, &CREDENTIAL_KEYS, &owner));
        }
        if warnings.is_empty() && self.is_well_formed() && !self.keys.contains_key("properties") {
            let message = format!("[Start-DscRunner] {owner} has no 'properties'.");
            warnings.push(
                Diagnostic::warning("NoProperties", message)
                    .help("Write 'properties: {}' if it needs none."),
            );
        }
        warnings.into_iter().map(|warning| self.locate("name", warning)).collect()
    }

    fn block(&self, key: &str, expected: &str) -> Result<Option<&Map>> {
        self.keys
            .present(key)
            .map(|value| value.as_map().ok_or_else(|| self.wrong_kind(key, value, expected)))
            .transpose()
    }

    fn wrong_kind(&self, key: &str, found: &Value, expected: &str) -> Diagnostic {
        let message = format!(
            "The '{key}' of resource [{}] must be {expected}, not a {}.",
            self.identity,
            found.type_name()
        );
        self.locate(key, Diagnostic::error("InvalidResourceKey", message))
    }
}

impl ScriptKey {
    pub(crate) const BOTH: [Self; 2] = [Self::Pre, Self::Post];

    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Pre => "preExecutionScript",
            Self::Post => "postExecutionScript",
        }
    }
}

impl Condition<'_> {
    /// What the condition is called in messages, whichever key it was written under.
    pub(crate) fn name(&self) -> &'static str {
        match self.kind {
            ConditionKind::Pre => "preCondition",
            ConditionKind::Post => "postCondition",
        }
    }

    /// The PowerShell to evaluate.
    pub(crate) fn expression(&self) -> Result<Text> {
        match self.value {
            Value::Bool(flag) => Ok(format!("${flag}").into()),
            other => other.scalar_text().ok_or_else(|| {
                let message =
                    format!("A {} must be text, not a {}.", self.name(), other.type_name());
                Diagnostic::error("InvalidResourceKey", message)
                    .help("Put quotes around an expression that begins with '{' or '['.")
                    .at(self.origin)
            }),
        }
    }
}

/// As written.
impl fmt::Display for Condition<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value {
            Value::Bool(flag) => flag.fmt(formatter),
            other => other.scalar_text().unwrap_or_default().fmt(formatter),
        }
    }
}
