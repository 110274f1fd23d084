//! `Get-DscCapabilityPolicyReport`: what a policy makes of each file, with nothing merged or run.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use pipeline_expression::Evaluator;
use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Diagnostic, Host, Map, Result, Shape, Text, Value, map};
use pipeline_plan::{Analysis, Configuration, Library, Resource, Settings, Target};

use crate::authors::Authors;
use crate::capability::{Capability, Need};
use crate::file_owners::{DEFINITION, FileOwners, pattern_form};
use crate::lineage::Lineage;
use crate::policy::{Layer, Owner};
use crate::settings;
use crate::sources::{Sources, precedence};

const ERROR: &str = "Error";
const WARNING: &str = "Warning";
const INFORMATION: &str = "Information";

pub struct Report {
    fields: Map,
    findings: Vec<Map>,
}

/// One resource as one file declares it.
struct Declaration {
    file: Arc<Path>,
    resource: Resource,
}

impl Report {
    /// `definition` is the result of reading `Datum.yml`; when that failed, `sources` has an empty one.
    pub fn new(
        host: &dyn Host,
        root: &Path,
        file_owners: Option<&FileOwners>,
        definition: Result<()>,
        sources: &Sources<'_>,
    ) -> Self {
        let none = || Value::from(Vec::new());
        let fields = map! {
            "ConfigurationPath" => root.display().to_string(),
            "PolicyPath" => Value::Null,
            "PolicySha256" => Value::Null,
            "PolicyVersion" => Value::Null,
            "Default" => Value::Null,
            "Layers" => none(),
            "Settings" => Map::new(),
            "Files" => none(),
            "ResolutionPrecedence" => none(),
            "Resources" => none(),
        };
        let mut report = Self { fields, findings: Vec::new() };
        report.note_all(WARNING, "UnreadableDefinition", definition.err());
        if let Some(file_owners) = file_owners {
            report.describe_policy(file_owners, sources);
            report.describe_files(file_owners, sources);
            report.describe_resources(host, file_owners, sources);
        } else {
            report.note(
                INFORMATION,
                "NoPolicy",
                "The configuration has no policy, so every layer may do anything.",
            );
        }
        report
    }

    pub fn to_value(&self) -> Value {
        let mut fields = self.fields.clone();
        fields.insert("Findings", self.findings.iter().cloned().collect::<Value>());
        fields.insert("HasError", self.findings.iter().any(|it| text(it, "Severity") == ERROR));
        fields.with_shape(Shape::Class("CapabilityPolicyReport")).into()
    }

    pub fn to_lines(&self) -> Vec<String> {
        let fields = &self.fields;
        let rows =
            |key| fields.get(key).map_or(&[][..], Value::items).iter().filter_map(Value::as_map);
        let mut lines = vec![format!("Configuration: {}", text(fields, "ConfigurationPath"))];
        if fields.present("PolicyPath").is_some() {
            let [path, hash, default] =
                ["PolicyPath", "PolicySha256", "Default"].map(|key| text(fields, key));
            lines.push(format!("Policy: {path} ({}), default {default}", &hash[..12]));
        }
        for layer in rows("Layers") {
            let [name, count, paths] = ["Name", "FileCount", "Paths"].map(|key| text(layer, key));
            lines.push(format!("Layer {name}: {count} file(s) in {paths}"));
            let capabilities = layer.get("Capabilities").and_then(Value::as_map);
            for (capabilities, key) in
                capabilities.into_iter().flat_map(|it| it.keys().map(move |key| (it, key)))
            {
                let granted = text(capabilities, key);
                lines.extend(
                    (!matches!(&*granted, "" | "False")).then(|| format!("  {key}: {granted}")),
                );
            }
        }
        for resource in rows("Resources") {
            let is_allowed = resource.get("Allowed") == Some(&true.into());
            let [kind, name, file, layers] =
                ["Type", "Name", "DeclaredIn", "DeclaringLayers"].map(|key| text(resource, key));
            lines.push(format!(
                "{} {kind}/{name} in {file} ({layers})",
                if is_allowed { "Allowed" } else { "REFUSED" }
            ));
        }
        for finding in &self.findings {
            let [severity, code, message] =
                ["Severity", "Code", "Message"].map(|key| text(finding, key));
            lines.push(format!("{severity} {code}: {message}"));
        }
        lines
    }

    fn describe_policy(&mut self, file_owners: &FileOwners, sources: &Sources<'_>) {
        let policy = file_owners.policy();
        self.fields.insert("PolicyPath", policy.path().display().to_string());
        self.fields.insert("PolicySha256", policy.sha256.clone());
        self.fields.insert("PolicyVersion", 1);
        self.fields.insert("Default", policy.default_name());
        self.fields.insert("Settings", policy.settings.clone());
        if policy.allows_by_default {
            self.note(
                WARNING,
                "DefaultAllow",
                "The default is Allow, so a layer has every capability that it does not list.",
            );
        }
        let mut layers = Vec::new();
        for (position, layer) in policy.layers.iter().enumerate() {
            let count = file_owners.file_count(sources, Owner::Layer(position));
            if count > 0 && !layer.allows(Need::Some(Capability::Resources)) {
                let message = format!(
                    "The layer '{}' owns {count} file(s), but may declare no type.",
                    layer.name
                );
                self.note(WARNING, "LayerDeclaresNothing", &message);
            }
            layers.push(describe_layer(layer, count));
        }
        self.fields.insert("Layers", layers);
        self.note_all(WARNING, "LayerMatchesNothing", file_owners.idle_layers(sources));
    }

    fn describe_files(&mut self, file_owners: &FileOwners, sources: &Sources<'_>) {
        let policy = file_owners.policy();
        let paths = sources.files.iter().filter(|file| file.is_layer).map(|file| file.path.clone());
        let files =
            [file_owners.root.join(DEFINITION).into()].into_iter().chain(paths).map(|path| {
                let (file, layer) =
                    (file_owners.shown(&path), policy.name_of(file_owners.owner(&path)));
                row(map! { "Path" => pattern_form(&file), "File" => file, "Layer" => layer })
            });
        self.fields.insert("Files", files.collect::<Value>());
        let entries = precedence(sources.definition).map(|entry| {
            let layer = policy.name_of(policy.claimant(&entry.replace('\\', "/")));
            row(map! { "Path" => entry, "Layer" => (!(sources.is_script_block)(entry)).then_some(layer) })
        });
        self.fields.insert("ResolutionPrecedence", entries.collect::<Value>());

        let owner = policy.name_of(file_owners.definition_owner());
        let message = format!(
            "{DEFINITION} belongs to the layer {owner}, which so decides the settings and the merge."
        );
        self.note(INFORMATION, "DefinitionFileOwner", &message);
        self.note_all(ERROR, "UnclaimedFile", file_owners.unclaimed_files(sources));
        self.note_all(ERROR, "PreCompileRefusal", file_owners.judge_layout(sources));
        self.note_all(ERROR, "PreCompileRefusal", file_owners.script_blocks(sources));
        if sources
            .definition
            .present("PipelineRunnerSettings")
            .is_some_and(|it| it.as_map().is_none())
        {
            self.note(WARNING, "UnreadableSettings", "PipelineRunnerSettings is not a map.");
        }
        self.note_all(
            ERROR,
            "SettingsRefusal",
            file_owners.judge_settings(&settings::of(sources.definition), false),
        );
    }

    fn describe_resources(
        &mut self,
        host: &dyn Host,
        file_owners: &FileOwners,
        sources: &Sources<'_>,
    ) {
        let declarations = self.declarations(sources);
        let mut by_name = HashMap::<_, Authors>::default();
        for Declaration { file, resource } in &declarations {
            let authors = by_name.entry(Caseless(&*resource.name)).or_default();
            authors.add(file_owners.owner(file), resource.written().origin());
        }
        let (policy, evaluator, mut rows) = (file_owners.policy(), Evaluator::new(), Vec::new());
        let no_files = Rc::new(Library::default());
        for Declaration { file, resource } in &declarations {
            let authors = &by_name[&Caseless(&*resource.name)];
            let mut written = resource.written().clone();
            // An instance is judged by its members, which only a compile knows.
            if caseless::strip_prefix(&resource.type_name, "Composite/").is_some() {
                written.remove("type");
            }
            let document = map! { "resources" => written };
            let mut governance =
                file_owners.attribute(&Text::default(), &document, &Lineage::default());
            governance.provenance.resources.values_mut().for_each(|own| own.join(authors));
            let configuration = Configuration::of(
                &document,
                &default_target(sources).into(),
                no_files.clone(),
                &mut Vec::new(),
            );
            let refusals = governance.judge(
                Analysis { host, evaluator: &evaluator, configuration: &configuration },
                None,
            );

            let target = &resource.target;
            if !target.is_on_runner() && Target::computer_name(&target.literals).is_none() {
                let message = format!(
                    "Resource [{}] has the target '{}', but names no computer.",
                    resource.identity, target.action
                );
                self.note(WARNING, "RemoteTargetWithoutComputer", &message);
            }
            rows.push(row(map! {
                "Name" => resource.name.clone(),
                "Type" => resource.type_name.clone(),
                "DeclaredIn" => file_owners.shown(file),
                "Layer" => policy.name_of(file_owners.owner(file)),
                "DeclaringLayers" => authors.iter().map(|it| policy.name_of(it.owner)).collect::<Value>(),
                "TargetAction" => target.action.clone(),
                "Allowed" => refusals.is_empty(),
                "Refusals" => refusals.iter().map(|it| it.message.as_str()).collect::<Value>(),
            }));
            self.note_all(ERROR, "DeclarationRefused", refusals);
        }
        self.fields.insert("Resources", rows);
    }

    fn declarations(&mut self, sources: &Sources<'_>) -> Vec<Declaration> {
        let (target, mut declarations) = (Arc::new(default_target(sources)), Vec::new());
        for file in sources.files.iter().filter(|file| file.is_layer) {
            let content = (file.content)().unwrap_or_else(|error| {
                self.note_all(WARNING, "UnreadableFile", [error]);
                Value::Null
            });
            let items =
                content.as_map().and_then(|it| it.get("resources")).map_or(&[][..], Value::items);
            declarations.extend(items.iter().filter(|item| item.as_map().is_some()).map(|item| {
                Declaration {
                    file: file.path.clone(),
                    resource: Resource::parse(item, None, &target),
                }
            }));
        }
        declarations
    }

    fn note(&mut self, severity: &str, code: &str, message: &str) {
        let finding = map! { "Severity" => severity, "Code" => code, "Message" => message };
        self.findings.push(finding.with_shape(Shape::CustomObject));
    }

    fn note_all(
        &mut self,
        severity: &str,
        code: &str,
        problems: impl IntoIterator<Item = Diagnostic>,
    ) {
        for problem in problems {
            self.note(severity, code, &problem.to_line());
        }
    }
}

fn default_target(sources: &Sources<'_>) -> Target {
    Target::of_setting(Settings::sound_among(&settings::of(sources.definition)).target, [].into())
}

fn describe_layer(layer: &Layer, file_count: usize) -> Value {
    let granted = |(capability, name): &(Capability, &'static str)| {
        (*name, layer.grant(*capability).extent.to_value())
    };
    row(map! {
        "Name" => layer.name.clone(),
        "Paths" => layer.paths.iter().map(|it| it.written.clone()).collect::<Value>(),
        "FileCount" => file_count,
        "Capabilities" => Capability::ALL.iter().map(granted).collect::<Map>().with_shape(Shape::OrderedDictionary),
    })
}

fn row(fields: Map) -> Value {
    fields.with_shape(Shape::CustomObject).into()
}

/// A scalar, or the items of a list with commas between them.
fn text(fields: &Map, key: &str) -> String {
    let items = fields.get(key).map_or(&[][..], Value::items);
    items.iter().filter_map(Value::scalar_text).collect::<Vec<_>>().join(", ")
}
