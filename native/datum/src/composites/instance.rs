//! Turning one instance of a composite into its members.

use pipeline_model::{Diagnostic, Entry, Map, Origin, Result, Text, Value, caseless, suggest};
use pipeline_plan::{Condition, Passing, Target, keys, texts_in};

use super::definition::Composite;
use super::tokens::{Tokens, has_token};
use super::{Identity, links, mistake, refuse_unknown_keys};
use crate::budget::Budget;
use crate::problems::with_help;

pub(super) struct Instance<'a> {
    pub(super) resource: &'a Map,
    pub(super) identity: &'a Identity,
    /// The node's.
    pub(super) document: &'a Map,
    pub(super) budget: &'a Budget,
}

impl Instance<'_> {
    pub(super) fn members(&self, composite: &Composite) -> Result<Vec<Map>> {
        let tokens = Tokens {
            subject: &self.subject(),
            arguments: &self.arguments(composite)?,
            defaults: &composite.defaults,
            document: self.document,
            budget: self.budget,
        };
        let members = composite.members.iter().map(|member| tokens.replace_in_member(member));
        let mut members = members.collect::<Result<Vec<_>>>()?;
        self.apply_overrides(composite, &mut members)?;
        self.adopt(members)
    }

    /// Gives `members` the instance's name, and the keys that it passes on.
    pub(super) fn adopt(&self, mut members: Vec<Map>) -> Result<Vec<Map>> {
        self.rename(&mut members)?;
        members.iter_mut().try_for_each(|member| self.pass_on(member))?;
        Ok(members)
    }

    fn subject(&self) -> String {
        format!("Resource [{}]", self.identity)
    }

    fn mistake(&self, code: &'static str, reason: &str, origin: Option<&Origin>) -> Diagnostic {
        mistake(code, &format!("{} {reason}.", self.subject()), origin)
    }

    pub(super) fn check_keys(&self) -> Result<()> {
        self.block(self.resource, "properties")?;
        if let Some(entry) = passed(self.resource, Passing::Refused).next() {
            let reason =
                format!("sets '{}', which is not supported on a composite instance", entry.key);
            let error = self.mistake("InvalidCompositeInstance", &reason, entry.origin.as_ref());
            return Err(error.help("Set it on a member, under 'overrides'."));
        }
        let allowed = keys::RESOURCE.iter().filter(|key| key.passing != Passing::Refused);
        let allowed: Vec<_> = allowed.map(|key| key.name).collect();
        refuse_unknown_keys(&self.subject(), self.resource, &allowed)
    }

    fn block(&self, parent: &Map, key: &str) -> Result<Map> {
        match parent.present(key) {
            None => Ok(Map::new()),
            Some(Value::Map(block)) => Ok(block.clone()),
            Some(_) => Err(self.mistake(
                "InvalidCompositeInstance",
                &format!("has '{key}' that is not a map"),
                parent.origin_of(key),
            )),
        }
    }

    fn arguments(&self, composite: &Composite) -> Result<Map> {
        let Composite { name, defaults, required, .. } = composite;
        let given = self.block(self.resource, "properties")?;
        if let Some(key) = given.keys().find(|key| !defaults.contains_key(key)) {
            let reason = format!("sets '{key}', which composite '{name}' does not declare");
            let error = self.mistake("UnknownCompositeParameter", &reason, given.origin_of(key));
            return Err(with_help(error, suggest::did_you_mean(key, defaults.keys())));
        }
        let missing: Vec<_> =
            required.iter().filter(|key| given.present(key).is_none()).cloned().collect();
        if !missing.is_empty() {
            let reason = format!(
                "does not set the required parameter(s) '{}' of composite '{name}'",
                missing.join("', '")
            );
            return Err(self
                .mistake("MissingCompositeParameter", &reason, self.resource.origin())
                .help("Set them under 'properties'."));
        }
        Ok(defaults.entries().chain(given.entries()).cloned().collect())
    }

    fn apply_overrides(&self, composite: &Composite, members: &mut [Map]) -> Result<()> {
        let overrides = self.block(self.resource, "overrides")?;
        let name_of =
            |member: &Map| member.get("name").and_then(Value::scalar_text).unwrap_or_default();
        let names: Vec<Text> = members.iter().map(name_of).collect();
        for key in overrides.keys() {
            if !names.iter().any(|name| caseless::eq(name, key)) {
                let reason = format!(
                    "overrides '{key}', which is not a resource of composite '{}'",
                    composite.name
                );
                let error =
                    self.mistake("UnknownCompositeMember", &reason, overrides.origin_of(key));
                return Err(error.help(format!("Its resources are: {}.", names.join(", "))));
            }
        }
        for (member, name) in members.iter_mut().zip(&names) {
            self.block(&overrides, name)?
                .entries()
                .try_for_each(|change| self.apply(change, member))?;
        }
        Ok(())
    }

    fn apply(&self, change: &Entry, member: &mut Map) -> Result<()> {
        let mut change = change.clone();
        if ["name", "type"].iter().any(|key| caseless::eq(key, &change.key)) {
            let reason =
                format!("overrides the '{}' of a member, which cannot be changed", change.key);
            return Err(self.mistake("InvalidCompositeInstance", &reason, change.origin.as_ref()));
        }
        if keys::find(keys::RESOURCE, &change.key).is_none()
            && self.block(member, "properties")?.contains_key(&change.key)
        {
            let reason = format!("overrides '{}' of a member, outside 'properties'", change.key);
            return Err(self.mistake("InvalidCompositeInstance", &reason, change.origin.as_ref()));
        }
        if let Some(token) = texts_in(&change).iter().find(|it| has_token(it.text)) {
            let reason = "has a <composite=…> token under 'overrides', where none is replaced";
            return Err(self.mistake("InvalidCompositeInstance", reason, token.origin));
        }
        if caseless::eq(&change.key, "properties") {
            let mut properties = self.block(member, "properties")?;
            for entry in
                self.block(&[change.clone()].into_iter().collect(), "properties")?.entries()
            {
                properties.insert_entry(entry.clone());
            }
            change.value = properties.into();
        }
        member.insert_entry(change);
        Ok(())
    }

    /// Gives each member the name `<instance>::<member>`, also where its siblings link to it.
    fn rename(&self, members: &mut [Map]) -> Result<()> {
        let mut renamed = foldhash::HashMap::<String, Value>::default();
        for member in members.iter_mut() {
            let blank = || {
                self.mistake(
                    "InvalidComposite",
                    "gives a member no 'name' or no 'type'",
                    member.origin(),
                )
            };
            let old = Identity::of(member).ok_or_else(blank)?;
            let new = Identity {
                kind: old.kind.clone(),
                name: format!("{}::{}", self.identity.name, old.name).into(),
            };
            renamed.insert(caseless::fold(&old.to_string()), new.to_string().into());
            links::set(member, "name", new.name.into());
        }
        for member in members {
            links::rewrite(member, |link, _| {
                Ok(renamed.get(&caseless::fold(link.trim())).cloned())
            })?;
        }
        Ok(())
    }

    fn pass_on(&self, member: &mut Map) -> Result<()> {
        for entry in passed(self.resource, Passing::Appended) {
            self.budget.spend_on(&entry.value)?;
            links::append(member, entry);
        }
        for entry in passed(self.resource, Passing::Inherited) {
            let inherited = match member.entry(&entry.key) {
                Some(own) => adjusted_target(entry, own),
                None => Some(entry.clone()),
            };
            if let Some(inherited) = inherited {
                member.insert_entry(inherited);
            }
        }
        if let Some(outer) = precondition(self.resource) {
            let value = match precondition(member) {
                Some(own) => {
                    format!("({}) -and ({})", as_code(&outer.value), as_code(&own.value)).into()
                }
                None => outer.value.clone(),
            };
            member.remove("condition");
            member.insert_entry(Entry {
                key: "preCondition".into(),
                value,
                origin: outer.origin.clone(),
            });
        }
        Ok(())
    }
}

/// The entries of `resource` that an instance passes on in this way, in the order of the table.
fn passed(resource: &Map, passing: Passing) -> impl Iterator<Item = &Entry> {
    let keys = keys::RESOURCE.iter().filter(move |key| key.passing == passing);
    keys.filter_map(|key| resource.entry(key.name))
}

/// A member's target that names no action changes keys of the instance's, as it would those
/// of the node's default. Alone, it would put the member on another machine.
fn adjusted_target(outer: &Entry, own: &Entry) -> Option<Entry> {
    let (inherited, changes) = (outer.value.as_map()?, own.value.as_map()?);
    let is_adjustment = caseless::eq(&own.key, "target") && !Target::stands_alone(changes);
    let own_keys = changes.entries().filter(|entry| !caseless::eq(&entry.key, "action"));
    let merged = || inherited.entries().chain(own_keys).cloned().collect::<Map>();
    is_adjustment.then(|| Entry {
        value: merged().with_origin(changes.origin().cloned()).into(),
        ..own.clone()
    })
}

fn precondition(resource: &Map) -> Option<&Entry> {
    let is_set =
        |entry: &&Entry| entry.value.scalar_text().is_some_and(|text| !text.trim().is_empty());
    passed(resource, Passing::Conjoined).find(is_set)
}

fn as_code(condition: &Value) -> String {
    let code = Condition::code_of(condition).unwrap_or_default();
    // A comment would swallow the bracket after it.
    format!("{}{}", code.trim(), if code.contains('#') { "\n" } else { "" })
}
