//! One file of `Configuration` blocks: having PowerShell parse it, and run it.

use std::path::Path;
use std::sync::Arc;

use pipeline_expression::sensitive_in_environment;
use pipeline_model::host::Script;
use pipeline_model::{
    Category, Diagnostic, Entry, Map, Origin, Result, Text, Value, caseless, document, map, suggest,
};
use pipeline_plan::fail_on_any;

use super::modules::{Composite, Module};
use super::placeholders::UNANSWERED;
use super::vocabulary::Vocabulary;
use super::{Importer, is_set, maps_in, text_in};

/// They would hand a configuration to a Local Configuration Manager, or change the runner for one.
const NEVER_RUN: [&str; 17] = [
    "Start-DscConfiguration",
    "Test-DscConfiguration",
    "Get-DscConfiguration",
    "Get-DscConfigurationStatus",
    "Publish-DscConfiguration",
    "Restore-DscConfiguration",
    "Stop-DscConfiguration",
    "Update-DscConfiguration",
    "Remove-DscConfigurationDocument",
    "Get-DscLocalConfigurationManager",
    "Set-DscLocalConfigurationManager",
    "Invoke-DscResource",
    "New-DscChecksum",
    "Install-Module",
    "Install-PackageProvider",
    "Restart-Computer",
    "Stop-Computer",
];

/// Each parse may show imports that the one before it lacked the keywords to reach.
const MOST_PARSES: usize = 5;

pub(super) struct Source {
    pub path: Arc<Path>,
    pub configurations: Vec<Configuration>,
    text: String,
    /// What `Read-ConfigurationFile.ps1` returned.
    outline: Map,
}

pub(super) struct Configuration {
    pub name: Text,
    pub vocabulary: Vocabulary,
    outline: Map,
}

/// What a file is run with.
#[derive(Default)]
pub(super) struct Call {
    pub parameters: Map,
    pub file_parameters: Map,
    pub data: Option<Value>,
    /// Whether only the file's own calls count.
    pub is_left_to_file: bool,
    /// Present for a composite.
    pub surroundings: Option<Value>,
}

impl Source {
    pub(super) fn of_composite(importer: &Importer<'_>, composite: &Composite) -> Result<Self> {
        let text = document::read_text(&composite.path)?;
        let source = Self::parse(importer, &composite.path, text, Some(&composite.module))?;
        if source.configuration(&composite.name).is_none() {
            let reason = format!("it has no configuration '{}'", composite.name);
            return Err(document::problem("InvalidComposite", &source.origin(0), &reason));
        }
        Ok(source)
    }

    pub(super) fn parse(
        importer: &Importer<'_>,
        path: &Path,
        text: String,
        own: Option<&Module>,
    ) -> Result<Self> {
        for name in sensitive_in_environment(&text) {
            importer.host.keep_variable_secret(&name);
        }
        let mut source =
            Self { path: path.into(), configurations: Vec::new(), text, outline: Map::new() };
        let mut known = source.keywords(&[&Vocabulary::new(&importer.modules, own.cloned())]);
        for _ in 0..MOST_PARSES {
            let (keywords, may_lack) = known.clone();
            let arguments = map! {
                "Text" => &*source.text, "Path" => path.display().to_string(),
                "Keyword" => keywords, "MayLackKeywords" => may_lack,
            };
            let output =
                importer.host.call(Script::Private("Dsc/Read-ConfigurationFile"), &arguments);
            let output = Value::from_output(output.map_err(|it| it.at(Some(&source.origin(0))))?);
            source.outline =
                importer.host.copy_collections(&output)?.as_map().cloned().unwrap_or_default();
            let outlines = maps_in(&source.outline, "Configurations");
            source.configurations =
                outlines.map(|it| source.read(importer, it, own)).collect::<Result<_>>()?;
            let needed = source.keywords(
                &source.configurations.iter().map(|it| &it.vocabulary).collect::<Vec<_>>(),
            );
            if source.configurations.is_empty()
                || std::mem::replace(&mut known, needed.clone()) == needed
            {
                break;
            }
        }
        let syntax_error = |error: &Map| {
            let reason = text_in(error, "Message").unwrap_or_default();
            document::problem(
                "InvalidSyntax",
                &source.origin_in(error),
                reason.trim_end_matches('.'),
            )
        };
        fail_on_any(maps_in(&source.outline, "Errors").map(syntax_error).collect())?;
        Ok(source)
    }

    pub(super) fn configuration(&self, name: &str) -> Option<&Configuration> {
        self.configurations.iter().find(|it| caseless::eq(&it.name, name))
    }

    pub(super) fn mentions(&self, word: &str) -> bool {
        caseless::contains(&self.text, word)
    }

    pub(super) fn has_parameter(&self, name: &str) -> bool {
        parameter_in(&self.outline, name).is_some()
    }

    /// The line under `Line` in something that the scripts have described.
    pub(super) fn origin_in(&self, described: &Map) -> Origin {
        self.origin(text_in(described, "Line").and_then(|it| it.parse().ok()).unwrap_or_default())
    }

    /// Where `property` is written in the block that begins at `block`.
    pub(super) fn origin_of(&self, block: &Origin, property: &str) -> Origin {
        let line = || {
            let lines =
                self.outline.get("PropertyLines")?.as_map()?.get(&block.line.to_string())?;
            text_in(lines.as_map()?, property)?.parse().ok()
        };
        line().map_or_else(|| block.clone(), |line| self.origin(line))
    }

    /// What its code sets a name to, where that is a plain text.
    pub(super) fn constants(&self) -> impl Iterator<Item = &Entry> {
        maps_in(&self.outline, "Constants").flat_map(Map::entries)
    }

    /// Returns what `Invoke-ConfigurationFile.ps1` does. `wanted` is not empty.
    pub(super) fn run(
        &self,
        importer: &Importer<'_>,
        wanted: &[&Configuration],
        call: &Call,
    ) -> Result<Map> {
        let arguments = map! {
            "File" => self.outline.get("File").cloned(),
            "Wanted" => wanted.iter().map(|it| it.name.clone()).collect::<Value>(),
            "Otherwise" => (!call.is_left_to_file).then(|| wanted[0].name.clone()),
            "Given" => call.parameters.clone(),
            "GivenToFile" => call.file_parameters.clone(),
            "GivenData" => call.data.clone(),
            "Surroundings" => call.surroundings.clone(),
            "NeverRun" => NEVER_RUN.into_iter().collect::<Value>(),
            "Unanswered" => UNANSWERED,
            "SteadyFolder" => importer.options.steady.as_ref().map(|it| it.display().to_string()),
        };
        let output =
            importer.host.call(Script::Private("Dsc/Invoke-ConfigurationFile"), &arguments);
        let output = Value::from_output(output.map_err(|it| it.at(Some(&self.origin(0))))?);
        let result = importer.host.copy_collections(&output)?.as_map().cloned().unwrap_or_default();
        match result.get("Failure").and_then(Value::as_map) {
            Some(failure) => Err(self.failure(wanted[0], call, failure)),
            None => Ok(result),
        }
    }

    /// It has a place in this file, or that of the argument at fault, or else none.
    fn failure(&self, wanted: &Configuration, call: &Call, failure: &Map) -> Diagnostic {
        let here = Some(self.origin_in(failure)).filter(|it| it.known_line().is_some());
        if let Some(command) = text_in(failure, "Command").filter(|it| !it.contains('-')) {
            return wanted.vocabulary.unknown(&command).at(here.as_ref());
        }
        let message = text_in(failure, "Message").unwrap_or_default();
        let mut error =
            Diagnostic::error("ConfigurationFailed", &*message).category(Category::InvalidData);
        if let Some(parameter) = text_in(failure, "Parameter") {
            let known = failure.get("Parameters").map_or(&[][..], Value::items);
            error.help = suggest::did_you_mean(&parameter, known.iter().filter_map(Value::as_str));
            error = error.at(call.parameters.entry(&parameter).and_then(|it| it.origin.as_ref()));
        }
        if is_set(failure, "LacksParameter") && call.surroundings.is_none() {
            error = error.help("Pass it with -ConfigurationParameter @{ Name = value }.");
        }
        error.at(here.as_ref())
    }

    fn read(
        &self,
        importer: &Importer<'_>,
        outline: &Map,
        own: Option<&Module>,
    ) -> Result<Configuration> {
        let mut vocabulary = Vocabulary::new(&importer.modules, own.cloned());
        for import in maps_in(outline, "Imports") {
            vocabulary
                .import(&importer.modules, import)
                .map_err(|it| it.at(Some(&self.origin_in(import))))?;
        }
        Ok(Configuration {
            name: text_in(outline, "Name").unwrap_or_default(),
            vocabulary,
            outline: outline.clone(),
        })
    }

    /// Those that the text may use, and whether it may use others still.
    fn keywords(&self, vocabularies: &[&Vocabulary]) -> (Value, bool) {
        let text = caseless::fold(&self.text);
        let is_used = |it: &Map| {
            text_in(it, "Name").is_some_and(|name| text.contains(&caseless::fold(&name)))
        };
        let keywords = vocabularies.iter().flat_map(|it| it.keywords()).filter(is_used).collect();
        (keywords, vocabularies.iter().any(|it| it.lacks_modules()))
    }

    fn origin(&self, line: usize) -> Origin {
        Origin::new(self.path.clone(), line)
    }
}

impl Configuration {
    /// Whether it configures the Local Configuration Manager itself.
    pub(super) fn is_meta(&self) -> bool {
        is_set(&self.outline, "IsMeta")
    }

    /// Whether the file itself compiles it.
    pub(super) fn is_called(&self) -> bool {
        is_set(&self.outline, "IsCalled")
    }

    /// Whether another of the file uses it as a resource.
    pub(super) fn is_used(&self) -> bool {
        is_set(&self.outline, "IsUsed")
    }

    pub(super) fn outline(&self) -> &Map {
        &self.outline
    }

    pub(super) fn has_parameter(&self, name: &str) -> bool {
        parameter_in(&self.outline, name).is_some()
    }

    /// Whether its code compares a member of `parameter`, such as a credential's user name.
    pub(super) fn compares(&self, parameter: &str) -> bool {
        parameter_in(&self.outline, parameter).is_some_and(|it| is_set(it, "IsCompared"))
    }

    pub(super) fn takes_credential(&self, parameter: &str) -> bool {
        parameter_in(&self.outline, parameter).is_some_and(|it| is_set(it, "IsCredential"))
    }
}

fn parameter_in<'a>(outline: &'a Map, name: &str) -> Option<&'a Map> {
    maps_in(outline, "Parameters")
        .find(|it| text_in(it, "Name").is_some_and(|own| caseless::eq(&own, name)))
}
