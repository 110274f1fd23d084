//! The gate: every use in a node's configuration, held to each of the layers that wrote it.

mod accounts;
mod built_in;
mod expressions;
mod files;
mod names;
mod outputs;
mod secrets;
mod targets;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use outputs::Carriers;
use pipeline_model::{Diagnostic, Origin, Result, Text};
use pipeline_plan::keys::DEFAULT_TARGET;
use pipeline_plan::{Analysis, Part, Resource, ScriptKey};
use serde::{Deserialize, Serialize};

use crate::authors::{Author, Authors};
use crate::capability::{Capability, Need};
use crate::policy::Policy;
use crate::provenance::Provenance;
use crate::violation::gather;

/// The policy of one node, and who wrote each of its parts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Governance {
    pub(crate) policy: Arc<Policy>,
    pub(crate) provenance: Provenance,
}

/// What has the uses that are being judged.
#[derive(Clone, Copy)]
enum Subject<'a> {
    Resource(&'a Text),
    DefaultTarget,
    Name(&'a str),
    Template(&'a str),
}

/// A subject, and the layers that answer for it.
#[derive(Clone, Copy)]
struct Party<'a> {
    subject: Subject<'a>,
    authors: &'a Authors,
}

struct Gate<'a> {
    policy: &'a Policy,
    provenance: &'a Provenance,
    analysis: Analysis<'a>,
    /// Whether any variable or parameter holds a secret.
    has_secrets: bool,
    carriers: Carriers<'a>,
    violations: Vec<Diagnostic>,
}

impl Governance {
    /// For a file that was compiled under `policy` earlier.
    pub fn of_compiled_file(policy: Policy, file: &Path, node: &Text) -> Result<Self> {
        Ok(Self { provenance: Provenance::beside(file, node, &policy)?, policy: policy.into() })
    }

    /// The content of `<node>.provenance.json`.
    pub fn provenance_json(&self) -> String {
        self.provenance.to_json(&self.policy)
    }

    /// Every violation of a node. It runs none of its code. `engine` is unknown to some commands.
    pub fn judge(&self, analysis: Analysis<'_>, engine: Option<&str>) -> Vec<Diagnostic> {
        let mut gate = Gate::new(self, analysis);
        gate.names();
        gate.secret_names();
        gate.default_target();
        analysis
            .configuration
            .resources
            .iter()
            .for_each(|resource| gate.resource(resource, engine));
        let mut seen = foldhash::HashSet::default();
        gate.violations.retain(|it| seen.insert((it.message.clone(), it.origin.clone())));
        gate.violations.into_iter().map(|it| it.on_node(self.provenance.node.clone())).collect()
    }

    /// Lets a file's first resource run, or fails with all of its violations.
    pub fn admit(&self, analysis: Analysis<'_>, engine: &str) -> Result<()> {
        let (violations, hash) = (self.judge(analysis, Some(engine)), self.policy.short_hash());
        let heading = format!(
            "Capability policy: {} violation(s) in node '{}'; no resource was run. Policy: '{}' ({hash}).",
            violations.len(),
            self.provenance.node,
            self.policy.path().display()
        );
        gather(heading, violations)?;
        analysis.host.info(&format!("Capability policy: the file complies (policy {hash})."));
        Ok(())
    }

    /// Fails unless `resource` may restart the machine that it runs on.
    pub fn permit_reboot(&self, resource: &Resource) -> Result<()> {
        let authors = self.provenance.of_resource(&resource.identity);
        self.permit_use(
            resource,
            authors,
            Need::Flag(Capability::Reboot),
            "a restart of its target",
        )
    }

    fn permit_use(
        &self,
        resource: &Resource,
        authors: &Authors,
        need: Need<'_>,
        what: &str,
    ) -> Result<()> {
        let Some(author) = authors.iter().find(|it| !self.policy.allows(it.owner, need)) else {
            return Ok(());
        };
        let what = format!("Capability policy: resource [{}] uses {what}", resource.identity);
        Err(self.policy.denial(&what, author.owner, need, "").at(author.origin.as_ref()))
    }
}

impl<'a> Gate<'a> {
    fn new(governance: &'a Governance, analysis: Analysis<'a>) -> Self {
        Self {
            policy: &governance.policy,
            provenance: &governance.provenance,
            analysis,
            has_secrets: analysis.configuration.values().any(|value| value.is_secret()),
            carriers: Carriers::new(analysis),
            violations: Vec::new(),
        }
    }

    fn resource(&mut self, resource: &Resource, engine: Option<&str>) {
        let authors = self.provenance.of_resource(&resource.identity);
        let party = Party { subject: Subject::Resource(&resource.identity), authors };
        let at = |key| resource.written().origin_of(key);
        // One without a type calls nothing, but its expressions may still be evaluated.
        if resource.split_type().is_some() {
            self.require_name(party, Capability::Resources, &resource.type_name, at("type"));
        }
        if let Some(engine) = engine {
            self.require_name(party, Capability::Engines, engine, at("type"));
        }
        if !resource.notify.is_empty() {
            self.require(party, Need::Flag(Capability::Notify), at("notify"), "uses notify");
        }
        for script in ScriptKey::BOTH.into_iter().filter(|&it| resource.script(it).is_some()) {
            let (need, key) = (Need::Flag(Capability::ExecutionScripts), script.key());
            self.require(party, need, at(key), format_args!("has a {key}"));
        }
        if let Some(credential) = &resource.credential {
            self.credential(party, credential, at("resourceCredential"));
        }
        self.account_of(party, resource);
        self.target_of(party, resource);
        self.built_in(party, resource);
        // A script may do anything, so its capability covers all that it reads.
        let sites = self.analysis.configuration.own_sites_of(resource);
        sites
            .filter(|site| !matches!(site.part, Part::Script(_)))
            .for_each(|site| self.site(party, &site));
        for entry in resource.written().entries() {
            self.secrets_in(party, entry);
        }
    }

    fn without_code(&self, authors: &Authors) -> Authors {
        let mut confined = Authors::default();
        for author in authors.iter().filter(|it| !self.policy.allows(it.owner, Need::Code)) {
            confined.add(author.owner, author.origin.as_ref());
        }
        confined
    }

    fn require_name(
        &mut self,
        party: Party<'_>,
        list: Capability,
        name: &str,
        origin: Option<&Origin>,
    ) {
        let noun = match list {
            Capability::Targets => "the target action",
            Capability::Engines => "the engine",
            Capability::Resources => "the type",
            Capability::Credentials => "the credential action",
            Capability::RemoteTargets => "the computer",
            Capability::TargetOptions => "the target key",
            Capability::Secrets => "the secret",
            Capability::Environment => "the variable",
            Capability::Files => "the file",
            Capability::RunAs => "the account",
            _ => "the function",
        };
        self.require(party, Need::Named(list, name), origin, format_args!("uses {noun} '{name}'"));
    }

    /// Adds a violation for each author that lacks `need`.
    fn require(
        &mut self,
        party: Party<'_>,
        need: Need<'_>,
        origin: Option<&Origin>,
        what: impl fmt::Display,
    ) {
        let lacking = party.authors.iter().filter(|it| !self.policy.allows(it.owner, need));
        let lacking: Vec<_> = lacking.collect();
        let wrote = |author: &&Author, at: &Origin| {
            author.origin.as_ref().is_none_or(|own| own.file == at.file)
        };
        // A use that its own writer may have is wrong only where another layer joins in.
        let place = origin.filter(|at| lacking.iter().any(|author| wrote(author, at)));
        for author in lacking {
            let names: Vec<_> =
                party.authors.iter().map(|it| self.policy.name_of(it.owner)).collect();
            let kind = match party.subject {
                Subject::Resource(_) => "resource",
                Subject::Template(_) => "file",
                Subject::DefaultTarget | Subject::Name(_) => "value",
            };
            let note = format!(" (contributors to this {kind}: {})", names.join(", "));
            let what = format!("{} {what}", party.subject);
            let mut denial = self.policy.denial(&what, author.owner, need, &note);
            if let Subject::Resource(identity) = party.subject {
                denial = denial.on_resource(identity.clone());
            }
            self.violations.push(denial.at(place.or(author.origin.as_ref())));
        }
    }
}

impl fmt::Display for Subject<'_> {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Resource(identity) => write!(to, "Resource [{identity}]"),
            Self::DefaultTarget => write!(to, "The {}", DEFAULT_TARGET.name),
            Self::Template(path) => write!(to, "The template '{path}'"),
            Self::Name(name) => write!(to, "The value of '{name}'"),
        }
    }
}
