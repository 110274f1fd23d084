//! Whether a name is defined while a file runs, and what to say when it is not.

use pipeline_model::host::Contents;
use pipeline_model::redaction::is_sensitive_name;
use pipeline_model::{Category, Diagnostic, Host, Map, Result, Text, Value, suggest};

use crate::in_text;
use crate::operands::Use;
use crate::read::{Name, PARAMETERS_TABLE, Read, Source, VARIABLES_TABLE};

/// The guard that fails for a name, given the index of its source and its text.
pub(crate) const REFUSE: &str = "refuse";

/// The guard that is `variables`, but fails for an undefined name.
const REQUIRE: &str = "require";

/// What an undefined name does where its value is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Undefined {
    /// As in PowerShell, which Datum's handlers and precedence entries rely on.
    IsNull,
    Fails {
        is_secret: bool,
    },
}

/// Whether the text under `key` may be a password, of which no message may quote a part.
/// Nearly every resource has a `Key` that is none.
pub fn may_hold_secret(key: &str) -> bool {
    is_sensitive_name(key) && !key.eq_ignore_ascii_case("key")
}

impl Name {
    pub(crate) fn is_defined(&self, host: &dyn Host) -> bool {
        let file = host.running_file();
        let variable = || file.as_ref().and_then(|file| file.variable(&self.text));
        let parameter = || file.as_ref().and_then(|file| file.parameter(&self.text));
        match self.source {
            Source::Session => host.variable(&self.text).is_some(),
            // An environment cannot hold a null.
            Source::Environment => {
                host.environment_variable(&self.text).is_some()
                    || host.variable(&self.text) == Some(Value::Null)
            }
            Source::Variables => variable().is_some(),
            Source::Parameters => parameter().is_some(),
            Source::PowerShell => variable().or_else(parameter).is_some(),
        }
    }

    /// As text, a map is the name of its .NET type. So is a map or a list within a list.
    pub(crate) fn lacks_text(&self, host: &dyn Host) -> bool {
        let items_of = |value: &Value| match value.as_object().map(|it| host.open(it)) {
            Some(Ok(Contents::List(items))) => Some(items),
            _ => value.as_list().map(<[Value]>::to_vec),
        };
        let is_nested = |item: &Value| items_of(item).is_some() || entries_of(host, item).is_some();
        let value = (self.source == Source::Session).then(|| host.variable(&self.text)).flatten();
        value.is_some_and(|value| match items_of(&value) {
            Some(items) => items.iter().any(is_nested),
            None => entries_of(host, &value).is_some(),
        })
    }

    /// For a map in a property's own text, as in `$Site.Name`.
    pub fn has_no_text(&self) -> Diagnostic {
        let message = format!(
            "The variable '{self}' is a map, which has no text. Read a key as $({self}.Key)."
        );
        Diagnostic::error("MapInText", message)
    }

    fn nests(&self) -> Diagnostic {
        let message = format!("The list '{self}' holds maps or lists, which have no text.");
        Diagnostic::error("MapInText", message)
    }

    /// Says that it is not defined, and which of `defined` may have been meant.
    pub fn explain<'a>(
        &self,
        defined: impl IntoIterator<Item = &'a str>,
        in_text: bool,
        is_secret: bool,
    ) -> String {
        let is_concealed = is_secret && in_text && self.source != Source::Environment;
        let statement = match self.source {
            _ if is_concealed => {
                "The name after a dollar sign in this secret is not defined.".into()
            }
            Source::PowerShell => {
                format!("The variable '{self}' is PowerShell's own, and no value.")
            }
            Source::Environment => format!("The environment variable '{self}' is not set."),
            Source::Parameters => format!("The parameter '{self}' is not defined."),
            Source::Session | Source::Variables => format!("The variable '{self}' is not defined."),
        };
        let suggestion = match self.unqualified().split_once(':') {
            _ if self.source == Source::PowerShell => None,
            Some((name, _)) if self.source == Source::Session => (!is_concealed)
                .then(|| format!("Before a colon, write a name in braces: ${{{name}}}.")),
            _ => suggest::nearest(self.unqualified(), defined)
                .map(|nearest| format!("Did you mean '{}'?", Self::new(self.source, nearest))),
        };
        let escape = in_text.then(|| {
            let written = if is_concealed { "$".to_owned() } else { self.to_string() };
            format!("For a literal dollar sign, write `{written}.")
        });
        [Some(statement), suggestion, escape].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// The advice is part of the message, which is all that survives PowerShell and reaches a report.
    pub(crate) fn error(&self, host: &dyn Host, in_text: bool, is_secret: bool) -> Diagnostic {
        let defined = defined_names(host, self.source);
        let message = self.explain(defined.iter().map(AsRef::as_ref), in_text, is_secret);
        Diagnostic::error("UndefinedVariable", message).category(Category::ObjectNotFound)
    }
}

impl Read {
    pub(crate) fn require(&self, host: &dyn Host, is_secret: bool) -> Result<()> {
        match (self.undefined(|name| name.is_defined(host)), &self.name) {
            (Some(name), _) => Err(name.error(host, self.in_text, is_secret)),
            (None, Some(name)) if self.in_text && name.lacks_text(host) => {
                Err(if map_in(host, &name.text).is_some() {
                    name.has_no_text()
                } else {
                    name.nests()
                })
            }
            _ => Ok(()),
        }
    }
}

pub(crate) fn required_variable(host: &dyn Host, name: &str) -> Result<Value> {
    let value = host.running_file().and_then(|file| file.variable(name));
    value.ok_or_else(|| Name::new(Source::Variables, name).error(host, false, false))
}

/// Answers a guard that was put into an expression before PowerShell got it.
pub(crate) fn guard(host: &dyn Host, guard: &str, arguments: &[Value]) -> Result<Value> {
    let unknown = || {
        Diagnostic::error("UnknownFunction", format!("There is no function named '{guard}'."))
            .category(Category::InvalidArgument)
    };
    match (guard, arguments) {
        (REQUIRE, [Value::String(name)]) => required_variable(host, name),
        (REFUSE, [index, Value::String(name)]) => {
            let source =
                Source::ALL.into_iter().find(|source| *index == Value::from(*source as i32));
            Err(Name::new(source.ok_or_else(unknown)?, name).error(host, false, false))
        }
        (_, [operand]) => match Use::named(guard).ok_or_else(unknown)? {
            Use::Text => in_text::guard(host, operand),
            Use::TextBeforeIndex => in_text::guard_before_index(host, operand),
            usage => usage.guard(operand),
        },
        _ => Err(unknown()),
    }
}

fn map_in(host: &dyn Host, variable: &str) -> Option<Map> {
    entries_of(host, &host.variable(variable)?)
}

fn entries_of(host: &dyn Host, value: &Value) -> Option<Map> {
    match value {
        Value::Map(entries) => Some(entries.clone()),
        Value::Object(object) => match host.open(object) {
            Ok(Contents::Dictionary(entries)) => Some(entries),
            _ => None,
        },
        _ => None,
    }
}

fn defined_names(host: &dyn Host, source: Source) -> Vec<Text> {
    let keys = |table| -> Vec<Text> {
        map_in(host, table).unwrap_or_default().keys().map(Text::from).collect()
    };
    match source {
        Source::Session => {
            let declared = [VARIABLES_TABLE, PARAMETERS_TABLE].into_iter().flat_map(keys);
            declared.map(|name| name.replace('.', "_").into()).collect()
        }
        Source::Environment => {
            host.environment().into_iter().map(|(name, _)| name.into()).collect()
        }
        Source::Variables => keys(VARIABLES_TABLE),
        Source::Parameters => keys(PARAMETERS_TABLE),
        Source::PowerShell => Vec::new(),
    }
}
