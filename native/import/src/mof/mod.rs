//! The reader of compiled MOF documents.

mod syntax;

use std::collections::HashMap;
use std::path::Path;

use pipeline_engines::WINDOWS_MODULE;
use pipeline_model::host::Script;
use pipeline_model::{
    Diagnostic, Entry, Host, Map, Origin, Result, Secret, Text, Value, caseless, document, limits,
    map,
};
use syntax::{Instance, Parser};

use crate::file::no_resources;
use crate::members::{Link, Members};
use crate::{Expanded, LiteralResource};

/// What the compiler notes in each resource, beside its properties.
const BOOKKEEPING: [&str; 6] =
    ["ResourceID", "SourceInfo", "ModuleName", "ModuleVersion", "ConfigurationName", "DependsOn"];

const CMS_MARK: &str = "-----BEGIN CMS-----";

pub(crate) fn read(host: &dyn Host, path: &Path, text: &str) -> Result<Expanded> {
    let instances = parse(path, text)?;
    let heading = instances.iter().find(|it| caseless::eq(&it.class, "OMI_ConfigurationDocument"));
    let heading = heading.ok_or_else(|| {
        let reason = "it has no instance of OMI_ConfigurationDocument, so it is cut short or no compiled configuration";
        document::problem("InvalidSyntax", &Origin::whole_file(path), reason)
    })?;
    let content_type = text_of(&heading.properties, "ContentType").unwrap_or_default();
    let is_encrypted = caseless::eq(&content_type, "PasswordEncrypted");
    let mut reader = Reader { host, is_encrypted, expanded: Expanded::default() };
    let mut members = Members::default();
    // One that has no alias cannot be embedded in another, so it too is meant as a resource.
    let is_resource = |it: &&Instance| {
        let has = |key| it.properties.contains_key(key);
        has("ResourceID")
            || (has("ModuleName") && has("ModuleVersion"))
            || (it.alias.is_none() && !std::ptr::eq(*it, heading))
    };
    for instance in instances.iter().filter(is_resource) {
        let (id, resource) = reader.resource(&instance.properties)?;
        members.add(&id, resource, links(&instance.properties))?;
    }
    reader.expanded.resources = members.link()?;
    if reader.expanded.resources.is_empty() {
        return Err(no_resources(path, "The document has no resources."));
    }
    Ok(reader.expanded)
}

/// The names of the settings in a `.meta.mof`.
pub(crate) fn read_settings(path: &Path, text: &str) -> Result<Vec<Text>> {
    let instances = parse(path, text)?;
    let settings =
        instances.iter().filter(|it| caseless::eq(&it.class, "MSFT_DSCMetaConfiguration"));
    Ok(settings.flat_map(|it| own_properties(&it.properties)).map(|it| it.key.clone()).collect())
}

/// Each reference is replaced by the instance that it names.
fn parse(path: &Path, text: &str) -> Result<Vec<Instance>> {
    let (mut parser, mut instances) = (Parser::new(path, text), Vec::new());
    // With each value, how many it holds and how deep, since references can multiply both.
    let mut named = HashMap::<String, (Value, usize, usize)>::new();
    let mut copied = 0;
    loop {
        let (before, mut depth) = (copied, 0);
        let mut resolve = |alias: &str, origin: &Origin| {
            let (value, size, own_depth) = named.get(&caseless::fold(alias)).ok_or_else(|| {
                document::problem(
                    "InvalidSyntax",
                    origin,
                    "no earlier instance has the name that is referred to",
                )
            })?;
            (copied, depth) = (copied + size, depth.max(*own_depth));
            if copied > limits::COPIED_VALUES || depth * 2 > limits::NESTING {
                return Err(document::problem(
                    "ObjectTooLarge",
                    origin,
                    "its references are nested too deeply, or repeat too much",
                ));
            }
            Ok(value.clone())
        };
        let Some(instance) = parser.instance(&mut resolve)? else { return Ok(instances) };
        if let Some(alias) = &instance.alias {
            let size = copied - before + instance.properties.len() + 1;
            named.insert(caseless::fold(alias), (embedded(&instance), size, depth + 1));
        }
        instances.push(instance);
    }
}

/// The value that `instance` has as the property of another.
fn embedded(instance: &Instance) -> Value {
    let part = |key| text_of(&instance.properties, key).unwrap_or_default();
    if caseless::eq(&instance.class, "MSFT_Credential") {
        return Secret::credential(part("UserName"), part("Password")).into();
    }
    let properties: Map =
        instance.properties.entries().filter(|it| !it.value.is_null()).cloned().collect();
    properties.with_origin(instance.properties.origin().cloned()).into()
}

struct Reader<'a> {
    host: &'a dyn Host,
    /// Whether the passwords are encrypted for a certificate.
    is_encrypted: bool,
    expanded: Expanded,
}

impl Reader<'_> {
    /// With its classic name.
    fn resource(&mut self, instance: &Map) -> Result<(Text, LiteralResource)> {
        let invalid = |key, reason| {
            Diagnostic::error("MalformedResource", reason).at(instance.origin_of(key))
        };
        let id = text_of(instance, "ResourceID")
            .ok_or_else(|| invalid("ResourceID", "The instance has no ResourceID.".to_owned()))?;
        let (keyword, name) =
            id.strip_prefix('[').and_then(|rest| rest.split_once(']')).ok_or_else(|| {
                invalid("ResourceID", format!("The ResourceID '{id}' is not '[Type]name'."))
            })?;
        let module = text_of(instance, "ModuleName")
            .ok_or_else(|| invalid("ModuleName", format!("{id} has no ModuleName.")))?;
        let module = if caseless::eq(&module, WINDOWS_MODULE) {
            // Its version is whichever the machine's Windows brings.
            WINDOWS_MODULE.into()
        } else {
            if let Some(version) = instance.entry("ModuleVersion").filter(|it| !it.value.is_null())
            {
                self.expanded
                    .notes
                    .ask_for_version(Entry { key: module.clone(), ..version.clone() })?;
            }
            module
        };
        let opened = |entry: &Entry| {
            Ok(Entry { value: self.open(&id, entry, &entry.value)?, ..entry.clone() })
        };
        let resource = LiteralResource {
            type_name: format!("{module}/{keyword}").into(),
            name: name.into(),
            properties: own_properties(instance).map(opened).collect::<Result<_>>()?,
            depends_on: Vec::new(),
            origin: instance.origin().cloned(),
        };
        Ok((id, resource))
    }

    /// `value`, which stands in `property`, with its passwords in clear.
    fn open(&mut self, id: &str, property: &Entry, value: &Value) -> Result<Value> {
        match value {
            Value::List(items) => items.iter().map(|item| self.open(id, property, item)).collect(),
            Value::Map(map) => {
                map.try_map_values(|it| self.open(id, property, &it.value)).map(Value::Map)
            }
            Value::Secret(secret) if self.is_closed(secret.expose()) => {
                let password = self.decrypt(secret.expose())?;
                if password.is_none() {
                    self.expanded.notes.unresolved.push(unopened(id, property));
                }
                let password = password.unwrap_or_else(|| secret.expose().into());
                Ok(Secret::credential(secret.user_name().unwrap_or_default(), password).into())
            }
            other => Ok(other.clone()),
        }
    }

    fn is_closed(&self, password: &str) -> bool {
        password.contains(CMS_MARK) || (self.is_encrypted && !password.is_empty())
    }

    /// `None` when this machine lacks the certificate's key.
    fn decrypt(&self, message: &str) -> Result<Option<Text>> {
        let script = Script::Private("Dsc/Unprotect-MofPassword");
        match self.host.call(script, &map! { "Message" => message }).map(Value::from_output) {
            Ok(Value::Secret(password)) => Ok(Some(password.expose().into())),
            Err(error) if error.is_cancellation() => Err(error),
            _ => Ok(None),
        }
    }
}

fn unopened(id: &str, property: &Entry) -> Diagnostic {
    let message = format!(
        "The password in {} of {id} is encrypted for a certificate whose private key this machine does not have.",
        property.key
    );
    Diagnostic::error("UnresolvedImport", message)
        .help("Run on the node itself, or give the runner the script, with the credential as -ConfigurationParameter.")
        .at(property.origin.as_ref())
}

fn own_properties(instance: &Map) -> impl Iterator<Item = &Entry> {
    let is_own = |it: &&Entry| !BOOKKEEPING.iter().any(|key| caseless::eq(key, &it.key));
    instance.entries().filter(is_own).filter(|it| !it.value.is_null())
}

fn links(instance: &Map) -> Vec<Link> {
    let written = instance.get("DependsOn").map_or(&[][..], Value::items);
    let origin = instance.origin_of("DependsOn");
    let link = |written| Link { written, within: Text::default(), origin: origin.cloned() };
    written.iter().filter_map(Value::scalar_text).map(link).collect()
}

fn text_of(instance: &Map, key: &str) -> Option<Text> {
    instance.get(key)?.scalar_text()
}
