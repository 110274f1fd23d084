//! Where a resource runs, and as whom.

use pipeline_expression::parameter_token;
use pipeline_model::{Entry, Map, Origin, Result, Text, Value, caseless};
use pipeline_plan::keys::DEFAULT_TARGET;
use pipeline_plan::{Analysis, Credential, Part, Resource, Target};

use super::{Gate, Governance, Party, Subject};
use crate::authors::Authors;
use crate::capability::{Capability, Need};
use crate::provenance::name_key;

const HOST: &str = "computerName";
const SUDO: &str = "sudo";

/// The keys of a target that need nothing, or are judged apart. Any other is a `TargetOptions` entry.
const PLAIN_KEYS: [&str; 4] = ["action", "credential", "port", "connectTimeoutSeconds"];

impl Governance {
    /// Fails unless `resource` may connect by `block`, which its target has just expanded to.
    pub fn permit_connection(
        &self,
        analysis: Analysis<'_>,
        resource: &Resource,
        block: &Map,
    ) -> Result<()> {
        let Some(host) = Target::computer_name(block) else { return Ok(()) };
        if resource.target.is_undecided() {
            return Ok(());
        }
        let mut steering = Authors::default();
        if let Some(template) = resource.target.templates.entry(HOST) {
            steering = self
                .provenance
                .of_default_target()
                .with(&Gate::new(self, analysis).suppliers(template));
        }
        let authors = self.provenance.of_resource(&resource.identity).with(&steering);
        let need = Need::Named(Capability::RemoteTargets, &host);
        self.permit_use(resource, &authors, need, &format!("the computer '{host}'"))?;
        if !host.contains('@') {
            return Ok(());
        }
        let need = Need::Named(Capability::TargetOptions, "userName");
        self.permit_use(resource, &steering, need, &format!("the account in '{host}'"))
    }
}

impl Gate<'_> {
    /// Whoever writes it directs every resource of the node, even by leaving it empty. Whoever
    /// writes a variable that it reads answers for the key that reads it.
    pub(super) fn default_target(&mut self) {
        let configuration = self.analysis.configuration;
        let target = &*configuration.target;
        let has_keys = !target.templates.is_empty() || !target.literals.is_empty();
        // The setting DefaultTarget is judged with the other settings.
        let is_written = has_keys && configuration.document.contains_key(DEFAULT_TARGET.name);
        if !is_written && self.provenance.default_target.is_empty() {
            return;
        }
        let party =
            Party { subject: Subject::DefaultTarget, authors: self.provenance.of_default_target() };
        self.require(party, Need::Flag(Capability::DefaultTarget), None, "is set");
        self.require_name(
            party,
            Capability::Targets,
            &target.action,
            target.literals.origin_of("action"),
        );
        if let Some(credential) = &target.credential {
            self.credential(party, credential, target.literals.origin_of("credential"));
        }
        for site in
            target.templates.entries().flat_map(|it| configuration.sites_in(it, Part::Target))
        {
            self.site(party, &site);
        }
        for entry in target.templates.entries() {
            let authors = party.authors.with(&self.suppliers(entry));
            self.target_key(Party { authors: &authors, ..party }, target, entry);
        }
        for entry in target.templates.entries().chain(target.literals.entries()) {
            self.secrets_in(party, entry);
        }
    }

    /// A resource that only inherits its target answers for where it runs and for running as root.
    /// One that changes any key of it answers for them all, since it could point them elsewhere.
    pub(super) fn target_of(&mut self, party: Party<'_>, resource: &Resource) {
        let (target, written) = (&*resource.target, resource.written());
        // No run goes there.
        if target.is_undecided() {
            return;
        }
        let has_its_own = written.get("target").and_then(Value::as_map).is_some();
        let origin = target.literals.entry("action").and_then(|action| action.origin.as_ref());
        self.require_name(
            party,
            Capability::Targets,
            &target.action,
            origin.or(written.origin_of("target")),
        );
        if let Some(credential) = target.credential.as_ref().filter(|_| has_its_own) {
            self.credential(party, credential, target.literals.origin_of("credential"));
        }
        for entry in target.templates.entries().chain(target.literals.entries()) {
            if has_its_own || caseless::eq(&entry.key, SUDO) {
                self.target_key(party, target, entry);
            } else if caseless::eq(&entry.key, HOST) {
                self.host(party, target, entry);
            }
        }
    }

    pub(super) fn credential(
        &mut self,
        party: Party<'_>,
        credential: &Credential,
        origin: Option<&Origin>,
    ) {
        self.require_name(party, Capability::Credentials, &credential.action, origin);
    }

    fn target_key(&mut self, party: Party<'_>, target: &Target, entry: &Entry) {
        let (is, origin) = (|key| caseless::eq(key, &entry.key), entry.origin.as_ref());
        if entry.value.is_null() || PLAIN_KEYS.into_iter().any(is) {
            return;
        }
        if is(HOST) {
            if self.host(party, target, entry).is_some_and(|host| host.contains('@')) {
                self.require_name(party, Capability::TargetOptions, "userName", origin);
            }
        } else if is(SUDO) {
            let value = self.known_text(target, entry);
            if !value.is_some_and(|text| caseless::eq(text.trim(), "false")) {
                self.require(party, Need::Flag(Capability::Sudo), origin, "uses sudo");
            }
        } else if let Some(options) = entry.value.as_map().filter(|_| is("options")) {
            for option in options.entries() {
                let name = format!("options.{}", option.key);
                self.require_name(party, Capability::TargetOptions, &name, option.origin.as_ref());
            }
        } else {
            self.require_name(party, Capability::TargetOptions, &entry.key, origin);
        }
    }

    /// Returns the host, if it is known before the run.
    fn host(&mut self, party: Party<'_>, target: &Target, entry: &Entry) -> Option<Text> {
        if target.is_local() || entry.value.is_null() {
            return None;
        }
        let (known, origin) = (self.known_text(target, entry), entry.origin.as_ref());
        match known.as_deref().map(str::trim) {
            Some("") => {}
            Some(host) => self.require_name(party, Capability::RemoteTargets, host, origin),
            None => self.require(
                party,
                Need::Some(Capability::RemoteTargets),
                origin,
                "uses a remote computer",
            ),
        }
        known
    }

    /// What a key of `target` will be, if it is taken as written or needs only the node's values.
    fn known_text(&self, target: &Target, entry: &Entry) -> Option<Text> {
        let mut text = entry.value.scalar_text()?;
        if !target.templates.contains_key(&entry.key) {
            return Some(text);
        }
        let Analysis { evaluator, configuration, .. } = self.analysis;
        if let Some(name) = parameter_token(&text) {
            text = configuration.parameters.get(name)?.scalar_text()?;
        }
        evaluator.preview(&text, |name| {
            // `a.b` and `a_b` are published as one variable, whose value is then left to the run.
            let mut namesakes =
                configuration.values().filter(|it| name_key(&it.entry.key) == name_key(name));
            namesakes.next().filter(|_| namesakes.next().is_none())?.entry.value.written_text()
        })
    }
}
