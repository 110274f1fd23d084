//! A target's block, parsed.

use std::time::Duration;

use pipeline_model::{
    Category, Diagnostic, Entry, Map, Result, SettingsBlock, Text, Value, caseless,
};

use super::Transport;
use crate::keys::{AUTHENTICATIONS, CONNECT_SECONDS, PORTS};

/// Where and as whom to connect. Resources with equal addresses share a connection.
#[derive(Clone, Debug)]
pub struct Address {
    pub action: Text,
    pub transport: Transport,
    /// For SSH, perhaps with `user@` before it and `:port` after it.
    pub computer_name: Text,
    pub configuration_name: Text,
    pub credential: Option<Map>,
    pub port: Option<u16>,
    pub user_name: Option<Text>,
    pub key_file_path: Option<Text>,
    /// Each value is the text that ssh expects.
    pub options: Map,
    pub subsystem: Option<Text>,
    pub powershell_path: Option<Text>,
    pub use_ssl: bool,
    pub authentication: Option<Text>,
    pub sudo: bool,
    pub connect_timeout: Option<Duration>,
}

impl Address {
    pub(super) fn read(action: Text, transport: Transport, target: &Map) -> Result<Self> {
        let block = SettingsBlock::new("target", target.clone());
        let seconds = block.whole_number("connectTimeoutSeconds", CONNECT_SECONDS)?;
        let address = Self {
            action,
            transport,
            computer_name: block.text("computerName")?.unwrap_or_default(),
            configuration_name: block.text("configurationName")?.unwrap_or_default(),
            credential: read_credential(&block)?,
            port: block.whole_number("port", PORTS)?.and_then(|port| port.try_into().ok()),
            user_name: block.text("userName")?,
            key_file_path: block.text("keyFilePath")?,
            options: read_options(&block.block("options")?)?,
            subsystem: block.text("subsystem")?,
            powershell_path: block.text("powershellPath")?,
            use_ssl: block.flag("useSsl")?.unwrap_or(false),
            authentication: block
                .choice("authentication", &AUTHENTICATIONS.map(|it| (it, it)))?
                .map(Text::from),
            sudo: block.flag("sudo")?.unwrap_or(false),
            connect_timeout: seconds.map(Duration::from_secs),
        };
        address.check()?;
        Ok(address)
    }

    /// Behind one name, different ports may lead to different computers.
    pub fn is_same_computer(&self, other: &Self) -> bool {
        caseless::eq(&self.computer_name, &other.computer_name)
    }

    /// Whether both are sure to lead to one computer, whoever connects.
    pub fn is_same_route(&self, other: &Self) -> bool {
        let is_here = |it: &Self| matches!(it.transport, Transport::Local | Transport::Process);
        (is_here(self) && is_here(other))
            || (self.is_same_computer(other)
                && caseless::eq(&self.action, &other.action)
                && (self.port, &self.options) == (other.port, &other.options))
    }

    /// Whether a shell of Linux may be had there, as far as that shows before connecting.
    pub fn may_give_a_shell(&self) -> bool {
        match self.transport {
            // sshd decides what a subsystem starts, and as whom.
            Transport::Ssh => {
                self.subsystem.is_none() && self.ssh_program().is_ok_and(|it| !it.is_on_windows)
            }
            Transport::Process => cfg!(target_os = "linux"),
            _ => false,
        }
    }

    fn check(&self) -> Result<()> {
        match (self.transport, &*self.computer_name) {
            (Transport::Ssh | Transport::WinRm, "") => {
                let action = self.transport.name();
                Err(invalid(format!(
                    "[Actions/Target/{action}] 'ComputerName' is required in the Target context."
                )))
            }
            (Transport::Ssh, _) => self.check_for_ssh(),
            // A resource meant for another computer would change this one.
            (Transport::Process, name) if !matches!(name, "" | "localhost") => Err(self
                .refusal(&format!("It runs on this computer, not on '{name}'."))
                .help("Remove computerName, or use the SSH action.")),
            _ => Ok(()),
        }
    }

    pub(super) fn refusal(&self, reason: &str) -> Diagnostic {
        invalid(format!("The {} target cannot be used. {reason}", self.transport.name()))
    }

    /// The credential block as far as it says who connects.
    fn identity(&self) -> Option<Map> {
        let fold = |entry: &Entry| {
            entry
                .value
                .as_str()
                .map_or_else(|| entry.value.clone(), |text| caseless::fold(text).into())
        };
        let mut identity = self.credential.as_ref()?.map_values(fold);
        identity.remove("Password");
        Some(identity)
    }
}

impl PartialEq for Address {
    fn eq(&self, other: &Self) -> bool {
        // To ssh, `Web01` and `web01` are different `Host` blocks.
        let minds_case = caseless::eq(&self.action, Transport::Ssh.name());
        self.is_same_route(other)
            && (!minds_case || self.computer_name == other.computer_name)
            && caseless::eq(&self.action, &other.action)
            && caseless::eq(&self.configuration_name, &other.configuration_name)
            && (&self.user_name, &self.key_file_path) == (&other.user_name, &other.key_file_path)
            && (&self.subsystem, &self.powershell_path)
                == (&other.subsystem, &other.powershell_path)
            && (self.use_ssl, &self.authentication) == (other.use_ssl, &other.authentication)
            && self.sudo == other.sudo
            && self.identity() == other.identity()
    }
}

/// Each option as the text that `ssh` expects.
fn read_options(options: &SettingsBlock) -> Result<Map> {
    options.values().try_map_values(|entry| match &entry.value {
        // YAML makes a boolean of what ssh spells `yes` and `no`.
        Value::Bool(flag) => Ok(if *flag { "yes" } else { "no" }.into()),
        _ => options
            .text(&entry.key)?
            .map(Value::from)
            .ok_or_else(|| options.invalid(&entry.key, "a single value")),
    })
}

fn read_credential(target: &SettingsBlock) -> Result<Option<Map>> {
    match target.get("credential") {
        None => Ok(None),
        Some(Value::Map(block)) => Ok(Some(block.clone())),
        // The value is not shown: it may be a password.
        Some(other) => Err(invalid(format!(
            "target.credential must be a mapping, not a {}.",
            other.type_name()
        ))
        .help("Give it UserNameVariable and PasswordVariable, or another Credential action's keys.")
        .at(target.values().origin_of("credential"))),
    }
}

fn invalid(message: String) -> Diagnostic {
    Diagnostic::error("InvalidActionContext", message).category(Category::InvalidArgument)
}
