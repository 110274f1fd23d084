//! The target of a node: the settings `Target` and `DefaultTarget`, and its own `defaultTarget`.

use std::sync::Arc;

use pipeline_expression::mentions;
use pipeline_model::{Category, Diagnostic, Entry, Map, Result, SettingsBlock, Text, caseless};

use super::{LOCAL_TARGET, Target, Transport};
use crate::configuration::Imported;
use crate::keys::DEFAULT_TARGET;
use crate::reader::{Problems, Reader};
use crate::refusal::refuse_for_errors;
use crate::settings::Settings;

const COMPUTER: &str = "computerName";
const NODE_NAME: &str = "$(nodeName)";

/// What the settings say of where a node runs.
#[derive(Clone, Debug)]
pub struct TargetDefaults {
    of_action: Target,
    block: Option<Map>,
    node: Text,
}

impl TargetDefaults {
    /// `team_actions` are the names of the Target scripts under `-ActionPath`.
    pub fn new(settings: &Settings, team_actions: Arc<[Text]>) -> Self {
        let block = settings.default_target.as_ref().and_then(|it| it.value.as_map()).cloned();
        Self { block, ..Target::of_setting(settings.target.clone(), team_actions).into() }
    }

    #[must_use]
    pub fn for_node(&self, node: &Text) -> Self {
        Self { node: node.clone(), ..self.clone() }
    }

    /// The target of the node that `document` configures. Adds what is wrong to `findings`.
    pub(crate) fn of_node(
        &self,
        document: &Map,
        imported: &Imported,
        findings: &mut Vec<Diagnostic>,
    ) -> Target {
        let computer = imported.computer_name.as_ref();
        let mut target = self.of_settings(computer, document.contains_key(DEFAULT_TARGET.name));
        if let Some(entry) = document.entry(DEFAULT_TARGET.name) {
            findings.extend(mistakes_in(entry, "the node"));
            if let Some(block) = entry.value.as_map() {
                target = target.with_default(block);
                findings.extend(target.stray_host("The defaultTarget", block));
            }
        }
        let is_named = computer.is_some() || self.block.is_some();
        if is_named && !target.is_on_runner() && !target.has_key(COMPUTER) {
            target.literals.insert(COMPUTER, computer.unwrap_or(&self.node).clone());
        }
        if let Some(computer) = computer.filter(|name| **name != self.node) {
            findings.extend(target.put_in_computer(computer).err());
        }
        target
    }

    /// A node that stands for a `computer` is applied to the runner only if it is the runner.
    fn of_settings(&self, computer: Option<&Text>, has_own_block: bool) -> Target {
        let target = match (&self.block, computer) {
            (Some(block), _) => self.of_action.with_default(block),
            (None, Some(_)) => self.of_action.clone(),
            (None, None) => return self.of_action.clone(),
        };
        let is_runner = is_runners_name(computer.unwrap_or(&self.node));
        // With a port or an address, `localhost` may well be a virtual machine.
        if is_runner && !target.is_on_runner() && !target.has_key(COMPUTER) && !has_own_block {
            Target::of_setting(LOCAL_TARGET.into(), target.team_actions)
        } else if computer.is_some() && !is_runner && target.is_on_runner() {
            let undecided = Target::of_setting("None".into(), target.team_actions);
            Target { transport: Transport::Undecided, ..undecided }
        } else {
            target
        }
    }
}

impl From<Target> for TargetDefaults {
    fn from(of_action: Target) -> Self {
        Self { of_action, block: None, node: Text::default() }
    }
}

impl Target {
    /// The error for a node that stands for a computer to which no setting leads.
    pub(crate) fn unreachable(computer: &str) -> Diagnostic {
        let message = format!(
            "The node is the computer '{computer}', which is not this one, and no DefaultTarget leads there."
        );
        Diagnostic::error("NoDefaultTarget", message).category(Category::InvalidOperation).help(
            "Pass -RunnerSettings @{ DefaultTarget = @{ action = 'WinRM' } }, or the same with 'SSH'.",
        )
    }

    /// Lays a default block over this target. All its values but two expand as properties do.
    fn with_default(&self, block: &Map) -> Self {
        let is_literal = |entry: &Entry| {
            ["action", "credential"].iter().any(|key| caseless::eq(key, &entry.key))
        };
        let (literals, templates): (Vec<_>, Vec<_>) =
            block.entries().cloned().partition(is_literal);
        let mut target = self.with(&Map::from_iter(literals).with_origin(block.origin().cloned()));
        target.templates = target.templates.entries().cloned().chain(templates).collect();
        target
    }

    /// In `'$(nodeName).corp'` the computer is meant, where a node's file has another name.
    fn put_in_computer(&mut self, computer: &str) -> Result<()> {
        let Some(entry) = self.templates.entry(COMPUTER).cloned() else { return Ok(()) };
        let Some(written) = entry.value.as_str() else { return Ok(()) };
        if mentions(&written.replace(NODE_NAME, ""), "nodeName") {
            let message = format!(
                "The node's file is not named as its computer '{computer}' is, so this could lead to another."
            );
            return Err(Diagnostic::error("InvalidTarget", message)
                .help(format!("Write just {NODE_NAME}, which here stands for the computer."))
                .at(entry.origin.as_ref()));
        }
        let as_text = computer.replace('`', "``").replace('$', "`$");
        self.templates.insert_entry(Entry {
            value: written.replace(NODE_NAME, &as_text).into(),
            ..entry.clone()
        });
        Ok(())
    }

    fn has_key(&self, key: &str) -> bool {
        self.templates.contains_key(key) || self.literals.contains_key(key)
    }
}

/// The setting `DefaultTarget`. Without an action, it could leave nodes to be applied to the runner.
pub(crate) fn read_default_target(settings: &SettingsBlock) -> Result<Option<Entry>> {
    const SETTING: &str = "DefaultTarget";
    let Some(entry) = settings.values().entry(SETTING).filter(|it| !it.value.is_null()) else {
        return Ok(None);
    };
    if !entry.value.as_map().is_some_and(Target::stands_alone) {
        return Err(
            settings.invalid(SETTING, "a mapping with an action, such as { action: WinRM }")
        );
    }
    refuse_for_errors(&mistakes_in(entry, "the settings")).map(|()| Some(entry.clone()))
}

fn mistakes_in(block: &Entry, subject: &str) -> Vec<Diagnostic> {
    let mut reader = Reader { subject: &subject, expands: true, problems: Problems::default() };
    reader.check_entry(block, &DEFAULT_TARGET, "");
    let Problems { findings, faults } = reader.problems;
    findings.into_iter().chain(faults.into_iter().map(|fault| fault.error)).collect()
}

/// `web01.other.example` is not taken for a runner that only knows itself as `web01`.
fn is_runners_name(name: &str) -> bool {
    let own = whoami::fallible::hostname().unwrap_or_default();
    let names = ["localhost", "127.0.0.1", &own, own.split('.').next().unwrap_or_default()];
    names.into_iter().any(|known| !known.is_empty() && caseless::eq(known, name))
}
