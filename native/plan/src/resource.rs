//! One resource, parsed.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use pipeline_expression::ConditionKind;
use pipeline_model::{Diagnostic, Entry, Map, Origin, Text, Value, caseless, suggest};
use pipeline_resources::Definition;

use crate::analysis::is_expanded;
use crate::condition::Condition;
use crate::credential::Credential;
use crate::keys;
use crate::kind::{flag, whole_number};
use crate::reader::{Fault, Problems, Reader, trim};
use crate::stage::Stage;
use crate::target::Target;

/// The property that every type has, and that names the account to run it as.
pub const RUN_AS: &str = "PsDscRunAsCredential";

const RETRY_DELAY_SECONDS: u64 = 5;

/// A key whose value is of the wrong kind counts as absent, and is among the [`faults`](Self::faults).
#[derive(Clone, Debug)]
pub struct Resource {
    pub type_name: Text,
    pub name: Text,
    /// `type/name`.
    pub identity: Text,
    /// As written, before any expansion.
    pub properties: Map,
    /// The names of those that are not expanded.
    literal: Vec<Text>,
    pub depends_on: Vec<Text>,
    pub notify: Vec<Text>,
    pub tags: Vec<Text>,
    pub pre_condition: Option<Condition>,
    pub post_condition: Option<Condition>,
    pub pre_script: Option<Text>,
    pub post_script: Option<Text>,
    pub target: Arc<Target>,
    pub credential: Option<Credential>,
    pub timeout: Option<Duration>,
    pub retries: u64,
    pub retry_delay: Duration,
    pub verify_set: Option<bool>,
    pub refresh_only: bool,
    pub stage: Stage,
    /// For users' rules, which expect a hashtable, and for the places of the keys.
    written: Map,
    problems: Problems,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptKey {
    Pre,
    Post,
}

impl Resource {
    /// Anything but a map becomes a malformed resource at `list_origin`.
    pub fn parse(item: &Value, list_origin: Option<&Origin>, node_target: &Arc<Target>) -> Self {
        let written =
            item.as_map().cloned().unwrap_or_else(|| Map::new().with_origin(list_origin.cloned()));
        let text = |key| written.get(key).and_then(Value::scalar_text);
        let block = |key| written.get(key).and_then(Value::as_map);
        let number = |key| written.get(key).and_then(whole_number);
        let names = |key| written.get(key).map_or(&[][..], Value::items).iter().filter_map(trim);
        let (type_name, name) =
            (text("type").unwrap_or_default(), text("name").unwrap_or_default());
        let mut resource = Self {
            identity: format!("{type_name}/{name}").into(),
            type_name,
            name,
            properties: block("properties").cloned().unwrap_or_default(),
            literal: names("literal").collect(),
            depends_on: names("dependsOn").collect(),
            notify: names("notify").collect(),
            tags: names("tags").collect(),
            pre_condition: Condition::read(&written, ConditionKind::Pre),
            post_condition: Condition::read(&written, ConditionKind::Post),
            pre_script: text(ScriptKey::Pre.key()),
            post_script: text(ScriptKey::Post.key()),
            target: block("target")
                .map_or_else(|| node_target.clone(), |own| node_target.with(own).into()),
            credential: written.get("resourceCredential").and_then(Credential::read),
            timeout: number("timeoutSeconds").map(Duration::from_secs),
            retries: number("retries").unwrap_or_default(),
            retry_delay: Duration::from_secs(
                number("retryDelaySeconds").unwrap_or(RETRY_DELAY_SECONDS),
            ),
            verify_set: written.get("verifySet").and_then(flag),
            refresh_only: written.get("refreshOnly").and_then(flag).unwrap_or_default(),
            stage: text("stage").and_then(|name| Stage::named(&name)).unwrap_or_default(),
            written,
            problems: Problems::default(),
        };
        resource.problems = resource.find_problems();
        resource
    }

    pub fn written(&self) -> &Map {
        &self.written
    }

    pub fn is_literal(&self, property: &str) -> bool {
        self.literal.iter().any(|name| caseless::eq(name, property))
    }

    /// Whether `value`, written under `property`, becomes something else before the resource gets it.
    pub fn expands(&self, property: &Text, value: &Value) -> bool {
        !self.is_literal(property)
            && is_expanded(&Entry { key: property.clone(), value: value.clone(), origin: None })
    }

    /// The properties that are expanded.
    pub fn templates(&self) -> Map {
        let mut templates = self.properties.clone();
        for name in &self.literal {
            templates.remove(name);
        }
        templates
    }

    /// All the properties, given what [`Resource::templates`] expanded to.
    pub fn with_literals(&self, expanded: Map) -> Map {
        if self.literal.is_empty() {
            return expanded;
        }
        self.properties.map_values(|it| expanded.get(&it.key).unwrap_or(&it.value).clone())
    }

    /// Warnings, and the errors that refuse the whole file.
    pub fn findings(&self) -> &[Diagnostic] {
        &self.problems.findings
    }

    /// The errors that concern this resource alone.
    pub fn faults(&self) -> &[Fault] {
        &self.problems.faults
    }

    /// The module and resource names, unless the type lacks one.
    pub fn split_type(&self) -> Option<(&str, &str)> {
        let halves = self.type_name.split_once('/');
        halves.filter(|(module, name)| !module.trim().is_empty() && !name.trim().is_empty())
    }

    /// The definition of its type, if that is one of ours.
    pub fn built_in(&self) -> Option<&'static Definition> {
        self.split_type().and_then(|(module, name)| pipeline_resources::find(module, name))
    }

    /// Whether it runs on its node's computer, and that is not the runner.
    pub fn follows_node_elsewhere(&self) -> bool {
        let own = self.written.get("target").and_then(Value::as_map);
        let leads_away =
            |own: &Map| Target::stands_alone(own) || Target::computer_name(own).is_some();
        !self.target.is_on_runner() && !own.is_some_and(leads_away)
    }

    /// Whether it is to run as another account.
    pub fn names_account(&self) -> bool {
        self.properties.present(RUN_AS).is_some() || self.fetches_account()
    }

    /// Whether both are sure to run as one account, given one target.
    pub fn has_account_of(&self, other: &Self) -> bool {
        let written = |it: &Self| {
            let fetched = it.credential.as_ref().filter(|_| it.fetches_account());
            (it.properties.present(RUN_AS).cloned(), fetched.map(|it| it.block.clone()))
        };
        written(self) == written(other)
    }

    /// Whether its `resourceCredential` gives that account.
    pub fn fetches_account(&self) -> bool {
        self.credential.as_ref().is_some_and(|it| caseless::eq(&it.property, RUN_AS))
    }

    /// Whether a notification or a stage says when it runs.
    pub fn is_triggered(&self) -> bool {
        self.refresh_only || self.stage != Stage::Main
    }

    pub fn is_well_formed(&self) -> bool {
        self.split_type().is_some() && !self.name.trim().is_empty()
    }

    pub fn malformed(&self, number: usize) -> Diagnostic {
        let message = format!(
            "Resource #{number} is malformed: 'type' must be a 'Module/Resource' string and 'name' a non-empty scalar."
        );
        let mut error = Diagnostic::error("MalformedResource", message).at(self.written.origin());
        error.help = (self.type_name.is_empty() && !self.name.is_empty()).then(|| {
            format!(
                "Only where lower layers have '{}' of exactly one type may 'type' be left out.",
                self.name
            )
        });
        error
    }

    /// Points `diagnostic` at `key` of this resource.
    pub fn locate(&self, key: &str, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.written.origin_of(key)).on_resource(self.identity.clone())
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.pre_condition.iter().chain(&self.post_condition)
    }

    pub fn deprecated_condition(&self) -> Option<Diagnostic> {
        self.pre_condition.as_ref().filter(|condition| condition.key == "condition")?;
        let message = format!(
            "[Start-DscRunner] Resource [{}] uses the deprecated 'condition' key; rename it to 'preCondition'.",
            self.identity
        );
        Some(self.locate("condition", Diagnostic::warning("DeprecatedKey", message)))
    }

    /// It is an error where one layer writes `preCondition`, and another the older name to override it.
    fn overshadowed_condition(&self) -> Option<Diagnostic> {
        self.written().present("preCondition").and(self.written().present("condition"))?;
        let [newer, older] =
            ["preCondition", "condition"].map(|key| self.written.origin_of(key).map(|it| &it.file));
        let finding = if newer == older { Diagnostic::warning } else { Diagnostic::error };
        let message = format!(
            "Resource [{}] has a 'preCondition', so its 'condition' is ignored.",
            self.identity
        );
        let finding =
            finding("DeprecatedKey", message).help("Write 'preCondition' in every layer.");
        Some(self.locate("condition", finding))
    }

    pub fn script(&self, script: ScriptKey) -> Option<&Text> {
        match script {
            ScriptKey::Pre => self.pre_script.as_ref(),
            ScriptKey::Post => self.post_script.as_ref(),
        }
    }

    pub fn has_scripts(&self) -> bool {
        self.pre_script.is_some() || self.post_script.is_some()
    }

    /// Another layer may have left the property out, so only a near miss is an error.
    fn unknown_literal(&self, name: &str) -> Option<Diagnostic> {
        if self.properties.contains_key(name) {
            return None;
        }
        let message = format!(
            "Resource [{}] has '{name}' under 'literal', but no such property.",
            self.identity
        );
        let finding = match suggest::did_you_mean(name, self.properties.keys()) {
            Some(help) => Diagnostic::error("UnknownLiteral", message).help(help),
            None => Diagnostic::warning("UnknownLiteral", message),
        };
        Some(self.locate("literal", finding))
    }

    fn find_problems(&self) -> Problems {
        let subject = fmt::from_fn(|to| write!(to, "resource [{}]", self.identity));
        let mut reader =
            Reader { subject: &subject, expands: false, problems: Problems::default() };
        reader.check_map(&self.written, keys::RESOURCE, "");
        let Problems { mut findings, mut faults } = reader.problems;
        if let Some(block) = self.written.get("target").and_then(Value::as_map) {
            findings.extend(self.target.stray_host(&format!("The target of {subject}"), block));
        }
        // A key that is misspelt, or of the wrong kind, has been named already.
        if findings.iter().all(|it| !it.is_error())
            && !faults.iter().any(|it| it.path.starts_with("target"))
        {
            faults.extend(self.target.fault().map(|error| Fault {
                path: "target".to_owned(),
                detail: error.message.clone(),
                error: error.clone(),
            }));
        }
        findings.extend(self.overshadowed_condition());
        findings.extend(self.literal.iter().filter_map(|name| self.unknown_literal(name)));
        if findings.is_empty() && self.is_well_formed() && !self.written.contains_key("properties")
        {
            let message = format!("Resource [{}] has no 'properties'.", self.identity);
            let help = "Write 'properties: {}' if it needs none.";
            findings.push(Diagnostic::warning("NoProperties", message).help(help));
        }
        for problem in findings.iter_mut().chain(faults.iter_mut().map(|fault| &mut fault.error)) {
            *problem = self.locate("name", problem.clone());
        }
        Problems { findings, faults }
    }
}

/// What tells an instance from the others of its type: the values of its `keys`, if all are known.
pub fn instance_key<'a>(
    type_name: &str,
    keys: impl IntoIterator<Item = &'a Text>,
    properties: &Map,
) -> Option<Vec<String>> {
    // Windows disregards case, but a path from the root is one of Unix.
    let spell = |key: &Text| {
        let text = properties.get(key)?.scalar_text()?;
        Some(if text.starts_with('/') { text.to_string() } else { caseless::fold(&text) })
    };
    let mut identity =
        keys.into_iter().map(spell).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())?;
    identity.push(caseless::fold(type_name));
    Some(identity)
}

pub fn faults_of(resources: &[Resource]) -> impl Iterator<Item = Diagnostic> {
    resources.iter().flat_map(Resource::faults).map(|fault| fault.error.clone())
}

impl ScriptKey {
    pub const BOTH: [Self; 2] = [Self::Pre, Self::Post];

    pub fn key(self) -> &'static str {
        match self {
            Self::Pre => "preExecutionScript",
            Self::Post => "postExecutionScript",
        }
    }
}
