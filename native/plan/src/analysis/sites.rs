//! The one list of a node's texts that are evaluated.

use pipeline_expression::{ConditionKind, is_plain, may_hold_secret, parameter_token};
use pipeline_model::{Entry, Origin, Text, Value};
use pipeline_resources::Property;

use crate::condition::Condition;
use crate::configuration::Configuration;
use crate::resource::{Resource, ScriptKey};

/// The part of a resource that a text belongs to, which decides how it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Condition(ConditionKind),
    Script(ScriptKey),
    Property,
    /// A key of `defaultTarget`.
    Target,
}

/// One text that is evaluated.
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    pub part: Part,
    pub text: &'a Text,
    pub origin: Option<&'a Origin>,
    /// Whether it stands under a name that marks a password, so that no message may quote it.
    pub is_secret: bool,
    /// The parameter whose text it is, when a `<params=…>` token has brought it in.
    pub parameter: Option<&'a Entry>,
}

/// A string within a value.
pub struct WrittenText<'a> {
    pub text: &'a Text,
    /// Where the nearest key above it was written.
    pub origin: Option<&'a Origin>,
    /// Whether any key above it marks a password.
    pub is_secret: bool,
}

impl Configuration {
    /// Every site of the node, each once.
    pub fn sites(&self) -> impl Iterator<Item = Site<'_>> {
        let of_target =
            self.target.templates.entries().flat_map(|it| self.sites_in(it, Part::Target));
        of_target.chain(self.resources.iter().flat_map(|resource| self.own_sites_of(resource)))
    }

    /// The sites of `resource`, without those of the target that it inherits from the node.
    pub fn own_sites_of<'a>(&'a self, resource: &'a Resource) -> impl Iterator<Item = Site<'a>> {
        let expanded = resource.properties.entries().filter(|it| !resource.is_literal(&it.key));
        let scripts = ScriptKey::BOTH.into_iter().filter_map(|key| resource.script_site(key));
        let conditions = resource.conditions().map(Condition::site);
        conditions.chain(scripts).chain(expanded.flat_map(|it| self.sites_in(it, Part::Property)))
    }

    /// The texts that are expanded in a built-in `resource`, each with its property.
    pub(super) fn built_in_sites_of<'a>(
        &'a self,
        resource: &'a Resource,
    ) -> impl Iterator<Item = (&'static Property, Site<'a>)> {
        let definition = resource.built_in();
        let properties = resource
            .properties
            .entries()
            .filter_map(move |it| Some((definition?.property(&it.key)?, it)));
        properties.filter(|(_, entry)| !resource.is_literal(&entry.key)).flat_map(
            |(property, entry)| {
                let sites = self.sites_in(entry, Part::Property).into_iter();
                sites.filter(|site| site.token().is_none()).map(move |site| (property, site))
            },
        )
    }

    /// The sites in one property, or in one key of a target. A token is followed by those that it brings in.
    pub fn sites_in<'a>(&'a self, entry: &'a Entry, part: Part) -> Vec<Site<'a>> {
        let mut sites = Vec::new();
        for WrittenText { text, origin, is_secret } in texts_in(entry) {
            let (site, token) =
                (Site { part, text, origin, is_secret, parameter: None }, parameter_token(text));
            sites.extend((token.is_some() || !is_plain(text)).then_some(site));
            let parameter = token.and_then(|name| self.parameters.entry(name));
            let brought = parameter.into_iter().flat_map(texts_in).filter(|it| !is_plain(it.text));
            sites.extend(brought.map(|WrittenText { text, origin, .. }| Site {
                text,
                origin,
                parameter,
                ..site
            }));
        }
        sites
    }
}

impl<'a> Site<'a> {
    /// The name of the parameter, if the site is a `<params=…>` token.
    pub fn token(&self) -> Option<&'a str> {
        let may_be_one =
            matches!(self.part, Part::Property | Part::Target) && self.parameter.is_none();
        parameter_token(self.text).filter(|_| may_be_one)
    }
}

impl Condition {
    pub fn site(&self) -> Site<'_> {
        let (part, origin) = (Part::Condition(self.kind), self.origin.as_ref());
        Site { part, text: &self.expression, origin, is_secret: false, parameter: None }
    }
}

impl Resource {
    pub fn script_site(&self, key: ScriptKey) -> Option<Site<'_>> {
        let (text, origin) = (self.script(key)?, self.written().origin_of(key.key()));
        Some(Site { part: Part::Script(key), text, origin, is_secret: false, parameter: None })
    }
}

/// The strings in `entry`, at any depth.
pub fn texts_in(entry: &Entry) -> Vec<WrittenText<'_>> {
    let mut found = Vec::new();
    add_texts(&entry.value, entry.origin.as_ref(), may_hold_secret(&entry.key), &mut found);
    found
}

/// Whether expanding `entry` could change it.
pub fn is_expanded(entry: &Entry) -> bool {
    texts_in(entry).iter().any(|it| !is_plain(it.text) || parameter_token(it.text).is_some())
}

fn add_texts<'a>(
    value: &'a Value,
    origin: Option<&'a Origin>,
    is_secret: bool,
    found: &mut Vec<WrittenText<'a>>,
) {
    match value {
        Value::String(text) => found.push(WrittenText { text, origin, is_secret }),
        Value::List(items) => items.iter().for_each(|it| add_texts(it, origin, is_secret, found)),
        Value::Map(map) => {
            for Entry { key, value, origin: own } in map.entries() {
                add_texts(value, own.as_ref().or(origin), is_secret || may_hold_secret(key), found);
            }
        }
        _ => {}
    }
}
