//! Where a resource runs.

mod address;
mod defaults;
mod ssh;

use std::sync::{Arc, OnceLock};

pub use address::Address;
pub use defaults::TargetDefaults;
pub(crate) use defaults::read_default_target;
use pipeline_model::{Diagnostic, Entry, Map, Result, Text, caseless};
use pipeline_secrets::uses_secret;
pub use ssh::{ShellWord, split_port};

use crate::analysis::is_expanded;
use crate::credential::Credential;
use crate::keys;
use crate::kind::flag;
use crate::reader::trimmed;

pub const LOCAL_TARGET: &str = "Local";

/// What a target's action is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Local,
    Process,
    Ssh,
    WinRm,
    /// A script of the team's own, of which nothing is known.
    Custom,
    /// Another computer, to which no setting leads. It can be rehearsed, but not run.
    Undecided,
}

impl Transport {
    pub(crate) const BUILT_IN: &[Self] = &[Self::Local, Self::Process, Self::Ssh, Self::WinRm];

    /// A script among `team_actions` takes the place of the module's own action, but for `Local`.
    fn of(action: &str, team_actions: &[Text]) -> Self {
        let is_replaced = team_actions.iter().any(|own| caseless::eq(own, action));
        let built_in = Self::BUILT_IN.iter().copied().find(|it| caseless::eq(it.name(), action));
        built_in.filter(|&it| it == Self::Local || !is_replaced).unwrap_or(Self::Custom)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Local => LOCAL_TARGET,
            Self::Process => "Process",
            Self::Ssh => "SSH",
            Self::WinRm => "WinRM",
            Self::Custom | Self::Undecided => "",
        }
    }
}

/// A target with the setting, the node's default and the resource's own keys laid over each other.
#[derive(Clone, Debug)]
pub struct Target {
    pub action: Text,
    pub transport: Transport,
    pub credential: Option<Credential>,
    /// The keys from `defaultTarget` whose values expand as properties do.
    pub templates: Map,
    /// The keys that are taken as written, which win over those.
    pub literals: Map,
    team_actions: Arc<[Text]>,
    fault: OnceLock<Option<Diagnostic>>,
}

impl Target {
    /// The target of a node that says nothing of it. `team_actions` are the names of the Target
    /// scripts under `-ActionPath`.
    pub fn of_setting(action: Text, team_actions: Arc<[Text]>) -> Self {
        Self {
            transport: Transport::of(&action, &team_actions),
            action,
            credential: None,
            templates: Map::new(),
            literals: Map::new(),
            team_actions,
            fault: OnceLock::new(),
        }
    }

    /// A block that names an action stands alone; any other changes only the keys that it has.
    pub(crate) fn with(&self, block: &Map) -> Self {
        let mut target = match trimmed(block, "action") {
            Some(action) => Self::of_setting(action, self.team_actions.clone()),
            None => Self { fault: OnceLock::new(), ..self.clone() },
        };
        for entry in block.entries() {
            target.templates.remove(&entry.key);
            target.literals.insert_entry(entry.clone());
        }
        target.literals = target.literals.with_origin(block.origin().cloned());
        target.credential = target.literals.get("credential").and_then(Credential::read);
        target
    }

    /// Whether `block` replaces the target that it would inherit. Otherwise it changes keys of that.
    pub fn stands_alone(block: &Map) -> bool {
        trimmed(block, "action").is_some()
    }

    pub fn is_local(&self) -> bool {
        self.transport == Transport::Local
    }

    pub fn is_on_runner(&self) -> bool {
        matches!(self.transport, Transport::Local | Transport::Process)
    }

    /// Whether both are sure to come to one address.
    pub fn is_written_like(&self, other: &Self) -> bool {
        caseless::eq(&self.action, &other.action)
            && (&self.templates, &self.literals) == (&other.templates, &other.literals)
    }

    /// What takes its place in a run that has all rights on the computer to which it leads.
    pub fn seen_from_there(&self) -> Result<Self> {
        let block = self.block(&self.templates, &self.literals);
        let before_host = || Some(Self::computer_name(&block)?.split_once('@')?.0.into());
        let in_options = || trimmed(block.get("options")?.as_map()?, "User");
        let account = trimmed(&block, "userName").or_else(before_host).or_else(in_options);
        let is_root = block.present("sudo").is_some_and(|it| flag(it) != Some(false));
        match account.filter(|name| **name != *"root" && !is_root && cfg!(unix)) {
            None => Ok(Self::of_setting(LOCAL_TARGET.into(), self.team_actions.clone())),
            Some(account) => {
                let message = format!(
                    "Its target runs it as '{account}', and a schedule would run it as root."
                );
                let help = "Give the target 'sudo: true', and a resource that needs another account PsDscRunAsCredential.";
                Err(Diagnostic::error("ScheduleChangesAccount", message).help(help))
            }
        }
    }

    pub fn is_undecided(&self) -> bool {
        self.transport == Transport::Undecided
    }

    /// The block for the Target action, from the values that its two kinds of key have come to.
    pub fn block(&self, templates: &Map, literals: &Map) -> Map {
        let entries = templates.entries().chain(literals.entries()).cloned();
        entries.collect::<Map>().with_origin(self.literals.origin().cloned())
    }

    /// Parses a block from [`Target::block`]. It fails for whatever would keep it from connecting.
    pub fn address(&self, block: &Map) -> Result<Address> {
        block.entries().try_for_each(|entry| self.check_honoured(entry))?;
        Address::read(self.action.clone(), self.transport, block)
            .map_err(|it| it.at(block.origin()))
    }

    /// The address without the keys that are not known yet: secrets, and the templates that `expanded` lacks.
    pub fn address_so_far(&self, expanded: &Map) -> Result<Address> {
        let is_template = |entry: &Entry| {
            self.templates.contains_key(&entry.key) && !expanded.contains_key(&entry.key)
        };
        let is_known = |entry: &Entry| {
            !(uses_secret(&entry.value) || (is_template(entry) && is_expanded(entry)))
        };
        let mut block = self.block(
            &self.templates.entries().chain(expanded.entries()).cloned().collect(),
            &self.literals,
        );
        for entry in block.clone().entries().filter(|entry| !is_known(entry)) {
            // A text may yet expand to nothing, but a local target's texts are never expanded.
            if self.is_local() || !is_template(entry) {
                self.check_honoured(entry)?;
            }
            block.remove(&entry.key);
            if caseless::eq(&entry.key, "computerName") {
                block.insert("computerName", "localhost");
            }
        }
        self.address(&block)
    }

    /// Why no resource can run there, if that shows in how it is written.
    pub(crate) fn fault(&self) -> Option<&Diagnostic> {
        self.fault.get_or_init(|| self.address_so_far(&Map::new()).err()).as_ref()
    }

    /// A key that is ignored would have a resource run as another account, or in another place.
    fn check_honoured(&self, entry: &Entry) -> Result<()> {
        let asks_nothing =
            entry.value.as_str().map_or(entry.value.is_null(), |it| it.trim().is_empty())
                || (caseless::eq(&entry.key, "sudo") && flag(&entry.value) == Some(false))
                || entry.value.as_map().is_some_and(Map::is_empty);
        let honoured_by =
            keys::find(keys::TARGET, &entry.key).map_or(&[][..], |key| key.honoured_by);
        if asks_nothing
            || matches!(self.transport, Transport::Custom | Transport::Undecided)
            || honoured_by.contains(&self.transport)
        {
            return Ok(());
        }
        let (action, key) = (self.transport.name(), &entry.key);
        let others: Vec<_> = honoured_by.iter().map(|it| it.name()).collect();
        let help = match others.join(" and ") {
            none if none.is_empty() => "Remove it.".to_owned(),
            others => {
                format!("It is for {others}. Remove it, set it to null, or change the action.")
            }
        };
        let message = format!("The {action} target does not honour the key '{key}'.");
        Err(Diagnostic::error("TargetKeyIgnored", message).help(help).at(entry.origin.as_ref()))
    }

    /// The host that a block from [`Target::block`] names.
    pub fn computer_name(block: &Map) -> Option<Text> {
        trimmed(block, "computerName")
    }

    /// An error when `block` names a host and the resource would run on the runner all the same.
    pub(crate) fn stray_host(&self, subject: &str, block: &Map) -> Option<Diagnostic> {
        let is_meant = Self::stands_alone(block);
        let host = Self::computer_name(block).filter(|_| self.is_local() && !is_meant)?;
        let message = format!(
            "{subject} names the computer '{host}' but no action, so the runner \
             itself would be changed."
        );
        let help =
            "Add 'action: SSH' or 'action: WinRM'; or 'action: Local' if the runner is meant.";
        let error = Diagnostic::error("TargetWithoutAction", message).help(help);
        Some(error.at(block.origin_of("computerName")))
    }
}
