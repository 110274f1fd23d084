//! The one redactor of a run.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, Ref, RefCell, RefMut};
use std::collections::HashSet;

use super::redactor::{Redactor, blank_out};
use super::{PublicWords, ResourceSecrets, SHORTEST_SECRET};
use crate::{Diagnostic, Text, Value};

/// What a command, and every command that its scripts call, must not show.
#[derive(Default)]
pub struct Secrets {
    known: RefCell<HashSet<Text>>,
    of_run: RefCell<Redactor>,
    has_a_short_one: Cell<bool>,
    of_resource: RefCell<ResourceSecrets>,
    /// Present while code runs that computes with a secret.
    pub(crate) computation: RefCell<Option<PublicWords>>,
    /// The private keys that were taken out of the environment.
    pub withheld_keys: RefCell<Option<Text>>,
    /// The CI agent that reads this process's output. It is looked for once.
    pub(crate) agent: OnceCell<Option<Agent>>,
}

/// A CI agent that masks what it is told to, even in what bypasses PowerShell's streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Agent {
    GitHub,
    Azure,
}

impl Secrets {
    /// Whether what users' code writes could hold a secret, and must take the slower way.
    pub fn are_present(&self) -> bool {
        !self.of_run.borrow().is_empty()
            || self.of_resource.borrow().has_secret
            || self.computation.borrow().is_some()
    }

    /// Whether one of the run's is too short to be found in a text.
    pub fn has_a_short_one(&self) -> bool {
        self.has_a_short_one.get()
    }

    /// Those of the resource that is being evaluated.
    pub fn of_resource(&self) -> Ref<'_, ResourceSecrets> {
        self.of_resource.borrow()
    }

    pub fn of_resource_mut(&self) -> RefMut<'_, ResourceSecrets> {
        self.of_resource.borrow_mut()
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
            let is_short = (1..SHORTEST_SECRET).contains(&secret.chars().count());
            self.has_a_short_one.update(|had_one| had_one || is_short);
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

    /// [`redact`](Self::redact) for what users' code has written. Of code that computes with a
    /// secret, only public words are left.
    pub fn screen(&self, text: &str) -> String {
        let text = self.redact(text);
        let computation = self.computation.borrow();
        let unknown = computation.as_ref().and_then(|public| public.unknown_stretch(&text));
        blank_out(&text, Vec::from_iter(unknown)).into_owned()
    }

    /// An error of ours, without the values that it quotes from a computation with a secret. What is
    /// left is public, so that it also passes when PowerShell throws it on.
    pub fn screen_own(&self, mut error: Diagnostic) -> Diagnostic {
        if let Some(public) = &mut *self.computation.borrow_mut() {
            let unknown = public.unknown_quotations(&error.message);
            error.message = self.redact(&blank_out(&error.message, unknown)).into_owned();
            public.add(&error.message);
        }
        error
    }

    /// Whether a credential, a secure string or a secret of the run is anywhere in `value`.
    pub fn occur_in(&self, value: &Value) -> bool {
        self.of_run.borrow().occurs_in(value)
    }
}
