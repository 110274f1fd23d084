//! `Test-ResourcesForIncorrectProperties`: what can be known to be wrong before anything runs.

use std::collections::BTreeSet;
use std::rc::Rc;

use pipeline_model::redaction::{REDACTED, is_sensitive_name};
use pipeline_model::{Diagnostic, Entry, Host, Result, Secret, Text, Value, caseless};
use pipeline_plan::{RUN_AS, Resource};
use pipeline_secrets::holds_encrypted;

use crate::call::ResourceType;
use crate::powershell::check_value;
use crate::run_as::{account_in, account_missing};
use crate::schema::{Schema, Subject};

const RULE: &str = "[Test-ResourcesForIncorrectProperties]";

/// What an engine knows about a resource type.
#[derive(Clone)]
pub(crate) enum Knowledge {
    Schema(Rc<Schema>),
    /// The type checks its own properties when it runs.
    Opaque,
    /// The runner has no copy of its module to look into.
    Unseen,
    /// What it needs is not installed, though an earlier step may yet install it.
    Absent(Diagnostic),
    /// The type is misspelt, or of a kind that cannot run.
    Unusable(Diagnostic),
}

impl Knowledge {
    pub(crate) fn of(schema: Option<Rc<Schema>>) -> Self {
        schema.map_or(Self::Opaque, Self::Schema)
    }
}

/// What the rule has found in a file.
#[derive(Default)]
pub struct Inspection {
    /// What is wrong on any machine.
    pub problems: Vec<Diagnostic>,
    /// What this machine lacks, and would need for the file's first resource.
    pub not_installed: Vec<Diagnostic>,
    /// The modules that the file's types name.
    pub used_modules: BTreeSet<Text>,
    /// The modules that could not be looked into.
    pub unseen_modules: BTreeSet<Text>,
    /// Lines that suit the verbose stream only.
    details: Vec<String>,
    /// Whether the engine can tell what a type accepts, so that finding nothing is a pass.
    is_thorough: bool,
}

impl Inspection {
    pub(crate) fn new(is_thorough: bool) -> Self {
        Self { is_thorough, ..Self::default() }
    }

    /// Logs the outcome, and fails when the file cannot run here.
    pub fn enforce(self, host: &dyn Host) -> Result<()> {
        self.details.into_iter().for_each(|line| host.verbose(|| line));
        let problems = [self.not_installed, self.problems].concat();
        let Some(first) = problems.first() else {
            if self.is_thorough {
                host.info(&format!("{RULE} Tests Passed"));
            }
            return Ok(());
        };
        for problem in &problems {
            host.info(&format!("[Dsc.PipelineRunner] {problem}"));
            if let Some(advice) = problem.advice() {
                host.info(&format!("    {advice}"));
            }
        }
        let message =
            format!("{RULE} Tests Failed ({} issue(s)). Stopping runner.", problems.len());
        let help = format!("{first}. {}", first.help.as_deref().unwrap_or_default());
        Err(Diagnostic::error("IncorrectProperties", message)
            .help(help.trim_end())
            .at(first.origin.as_ref())
            .gathering(problems))
    }

    /// `can_wait` says whether something may run before `resource`, or keep it from running.
    pub(crate) fn add(
        &mut self,
        resource: &Resource,
        knowledge: &Knowledge,
        can_wait: impl Fn() -> bool,
    ) {
        let (identity, written) = (&resource.identity, resource.written());
        let missing =
            ["Properties", "Name"].into_iter().filter(|key| written.present(key).is_none());
        let mut missing = missing.peekable();
        if matches!(knowledge, Knowledge::Unseen | Knowledge::Absent(_)) {
            self.unseen_modules.extend(resource.split_type().map(|(module, _)| module.into()));
        }
        let found = match knowledge {
            Knowledge::Opaque | Knowledge::Unseen => return,
            Knowledge::Absent(why) if can_wait() => {
                return self
                    .details
                    .push(format!("{why}. It is looked for again when [{identity}] runs."));
            }
            _ if missing.peek().is_some() => {
                let lacks = |key| format!("'{key}' key does not exist for resource: [{identity}]");
                missing
                    .map(|key| {
                        Diagnostic::error("MissingResourceKey", lacks(key)).at(written.origin())
                    })
                    .collect()
            }
            Knowledge::Absent(why) => {
                return self.not_installed.push(resource.locate("type", why.clone()));
            }
            Knowledge::Unusable(why) => vec![why.clone().at(written.origin_of("type"))],
            Knowledge::Schema(schema) => self.against(schema, resource),
        };
        self.problems
            .extend(found.into_iter().map(|it: Diagnostic| it.on_resource(identity.clone())));
    }

    fn against(&mut self, schema: &Schema, resource: &Resource) -> Vec<Diagnostic> {
        // A value of the wrong kind is a fault of the resource, and has its own message.
        if resource.written().get("properties").and_then(Value::as_map).is_none() {
            return Vec::new();
        }
        let (subject, given) = (Subject::of(resource, schema), &resource.properties);
        let mut found = Vec::new();
        for entry in given.entries() {
            let is_final =
                |value: &Value| !holds_encrypted(value) && !resource.expands(&entry.key, value);
            found.extend(check_entry(schema, subject, entry, is_final, &mut self.details).err());
        }
        let supplied = resource.credential.as_ref().map(|credential| &*credential.property);
        let omitted = subject
            .omitted(given)
            .filter(|it| supplied.is_none_or(|name| !caseless::eq(name, &it.name)));
        found.extend(
            omitted.map(|it| subject.mandatory(it).at(resource.written().origin_of("properties"))),
        );
        if schema.needs_account && !resource.names_account() {
            let missing = ResourceType::of(resource).map(account_missing);
            found.extend(missing.map(|it| it.at(resource.written().origin_of("type"))));
        }
        found
    }
}

/// Fails for a property that the type lacks, or whose value it cannot take. `is_final` says whether
/// a value is already what the resource will get.
pub(crate) fn check_entry(
    schema: &Schema,
    subject: Subject<'_>,
    entry: &Entry,
    is_final: impl Fn(&Value) -> bool,
    details: &mut Vec<String>,
) -> Result<()> {
    let mut check = || {
        if caseless::eq(&entry.key, RUN_AS) && subject.named(RUN_AS).is_none() {
            let is_known = is_final(&entry.value) && !entry.value.is_null();
            return is_known.then(|| account_in(&entry.value)).transpose().map(drop);
        }
        let property = subject.find(&entry.key)?;
        if property.mandatory && entry.value.is_null() {
            return Err(subject.mandatory(property));
        }
        let mut texts =
            entry.value.items().iter().filter(|it| is_final(it)).filter_map(Value::scalar_text);
        if let Some(value) = texts.find(|text| !property.permits(text)) {
            let shown = if is_sensitive_name(&entry.key) { REDACTED } else { &value };
            details.push(format!(
                "[Dsc.PipelineRunner] Property [{}] provided value: {shown}",
                entry.key
            ));
            return Err(subject.not_permitted(&entry.key, property));
        }
        if property.element_type.is_empty() || !is_final(&entry.value) {
            return Ok(());
        }
        check_value(schema, subject, entry)
    };
    check().map_err(|problem| problem.at(entry.origin.as_ref()))
}

/// Fails when the type has no property that could take what the `resourceCredential` fetches.
pub(crate) fn check_credential(schema: &Schema, resource: &Resource) -> Result<()> {
    let Some(credential) = &resource.credential else { return Ok(()) };
    let origin = credential.block.origin_of("propertyName").or(credential.block.origin()).cloned();
    let takes = |secret: Secret| {
        let entry = Entry {
            key: credential.property.clone(),
            value: secret.into(),
            origin: origin.clone(),
        };
        check_entry(schema, Subject::of(resource, schema), &entry, |_| true, &mut Vec::new())
    };
    let either =
        takes(Secret::secure_string("")).or_else(|_| takes(Secret::credential("user", "")));
    either.map_err(|problem| resource.locate("resourceCredential", problem))
}
