//! What is secret for one resource alone.

use super::redactor::Redactor;
use super::{PublicWords, REDACTED, each_secret_by_name};
use crate::{Entry, Map, Text, Value, caseless};

/// A name is only a hint, and `SecretName: web01` must not blank out a node for the whole run. Nor
/// must whatever an expression has made of a secret. So these end with their resource.
#[derive(Default)]
pub struct ResourceSecrets {
    pub(super) redactor: Redactor,
    /// False while the redactor holds no more than a `Key` that is an identifier.
    pub(super) has_secret: bool,
    has_read_one: bool,
    has_credential: bool,
    /// The properties that were computed from a secret.
    computed: Vec<Text>,
}

impl ResourceSecrets {
    /// Whether its properties or scripts read a secret, so that its state may hold an earlier one.
    pub fn has_read_one(&self) -> bool {
        self.has_read_one
    }

    /// Likewise, or it was given a credential.
    pub fn holds_one(&self) -> bool {
        self.has_read_one || self.has_credential
    }

    /// What is shown of one of its verbose messages, wherever it runs. Resources compare aloud, and
    /// so quote the previous secret, which the run does not know.
    pub fn verbose_text<'a>(&self, text: &'a str) -> &'a str {
        if self.has_read_one { REDACTED } else { text }
    }

    pub fn note_read(&mut self) {
        self.has_read_one = true;
    }

    pub fn note_credential(&mut self) {
        self.has_credential = true;
    }

    /// Learns what the names in `read` mark as a secret, and returns whether there is any.
    pub fn learn_by_name(&mut self, read: &Entry) -> bool {
        let mut is_found = false;
        each_secret_by_name(read, &mut |text| {
            is_found = true;
            self.redactor.learn(text);
        });
        self.has_secret |= is_found;
        is_found
    }

    /// Learns a text that a name had marked before it was copied.
    pub fn learn(&mut self, secret: &str) {
        self.redactor.learn(secret);
        self.has_secret = true;
    }

    /// Whether a credential, a secure string or one of these secrets is anywhere in `value`.
    pub fn occur_in(&self, value: &Value) -> bool {
        self.redactor.occurs_in(value)
    }

    /// Learns the parts of `value` that are not `public`. Code has made them of a secret.
    pub fn learn_computed(&mut self, value: &Value, public: &PublicWords) {
        match value {
            Value::String(text) => {
                let parts = public.secret_parts(text);
                if !parts.is_empty() {
                    self.has_secret = true;
                    self.redactor.learn_whole(text);
                }
                for part in parts {
                    self.redactor.learn_whole(part);
                }
            }
            Value::List(items) => items.iter().for_each(|item| self.learn_computed(item, public)),
            Value::Map(map) => map.values().for_each(|item| self.learn_computed(item, public)),
            _ => {}
        }
    }

    /// Notes that no part of `property` may be shown.
    pub fn note_computed(&mut self, property: &Text) {
        self.note_read();
        self.computed.push(property.clone());
    }

    /// `properties` without those that were computed from a secret.
    pub fn without_computed(&self, properties: &Map) -> Map {
        properties.map_values(|Entry { key, value, .. }| {
            let is_computed = self.computed.iter().any(|name| caseless::eq(name, key));
            if is_computed { REDACTED.into() } else { value.clone() }
        })
    }

    /// Learns what stands under the sensitive names of the expanded `properties`.
    pub fn learn_properties(&mut self, properties: &Map) {
        let is_copied = properties.values().any(|value| self.occur_in(value));
        self.has_read_one |= is_copied || properties.entries().any(super::names_a_secret);
        self.has_secret |= self.redactor.learn_sensitive_in(properties);
    }
}
