//! The one redactor of a run.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;

use super::redactor::{Redactor, blank_out};
use super::{each_sensitive, marks_secret};
use crate::{Map, Text, Value};

/// What a command, and every command that its scripts call, must not show.
#[derive(Default)]
pub struct Secrets {
    known: RefCell<HashSet<Text>>,
    of_run: RefCell<Redactor>,
    of_resource: RefCell<ResourceSecrets>,
    /// The CI agent that reads this process's output. It is looked for once.
    pub(crate) agent: OnceCell<Option<Agent>>,
}

/// A CI agent that masks what it is told to, even in what bypasses PowerShell's streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Agent {
    GitHub,
    Azure,
}

/// The values under a resource's sensitive names. A name is only a hint, and `SecretName: web01`
/// must not blank out a node for the whole run, so they count for that resource alone.
#[derive(Default)]
pub struct ResourceSecrets {
    redactor: Redactor,
    has_secret: bool,
    /// Whether its state may hold an earlier secret.
    pub(crate) conceals_state: bool,
}

impl ResourceSecrets {
    pub fn of(properties: &Map) -> Self {
        let mut redactor = Redactor::default();
        Self {
            has_secret: redactor.learn_sensitive_in(properties),
            redactor,
            conceals_state: false,
        }
    }
}

impl Secrets {
    /// Whether what users' code writes could hold a secret, and must take the slower way.
    pub fn are_present(&self) -> bool {
        !self.of_run.borrow().is_empty() || self.of_resource.borrow().has_secret
    }

    /// Whether the properties of the resource that is being evaluated [hold one](Self::are_held_by).
    pub fn conceal_state(&self) -> bool {
        self.of_resource.borrow().conceals_state
    }

    pub fn knows(&self, secret: &str) -> bool {
        self.known.borrow().contains(secret)
    }

    /// Those of the run, in no order.
    pub fn known(&self) -> Vec<Text> {
        self.known.borrow().iter().cloned().collect()
    }

    /// Returns whether `secret` is new. No CI agent is told of it, as `Host::keep_secret` does.
    pub fn learn(&self, secret: &str) -> bool {
        let is_new = self.known.borrow_mut().insert(secret.into());
        if is_new {
            self.of_run.borrow_mut().learn(secret);
        }
        is_new
    }

    /// Returns those of the resource before.
    pub fn set_resource(&self, secrets: ResourceSecrets) -> ResourceSecrets {
        self.of_resource.replace(secrets)
    }

    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut places = self.of_run.borrow().find(text);
        places.extend(self.of_resource.borrow().redactor.find(text));
        blank_out(text, places)
    }

    /// Whether a credential, a secure string or a secret of the run is anywhere in `value`.
    pub fn occur_in(&self, value: &Value) -> bool {
        self.of_run.borrow().occurs_in(value)
    }

    /// Whether a resource with these properties holds a secret, so that its actual state may hold
    /// an earlier one. A bare `Key` identifies nearly every resource, and a number is a setting.
    pub fn are_held_by(&self, properties: &Map) -> bool {
        let mut is_named = false;
        each_sensitive(properties, None, &mut |name, text| {
            let is_plain = name.eq_ignore_ascii_case("key") || text.parse::<u32>().is_ok();
            is_named |= !is_plain && marks_secret(name, text);
        });
        is_named || properties.values().any(|value| self.occur_in(value))
    }
}
