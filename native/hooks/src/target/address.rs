//! A resource's `target` block, checked.

use pipeline_model::{Entry, Map, Result, SettingsBlock, Text, Value, caseless, map};

use crate::action::invalid_context;

/// Where and as whom to connect. Resources with equal addresses share a connection.
pub(super) struct Address {
    action: Text,
    pub(super) computer_name: Text,
    configuration_name: Text,
    /// Those of `Port`, `UserName`, `KeyFilePath` and `Options` that were given.
    transport: Map,
    pub(super) credential: Option<Map>,
}

impl Address {
    pub(super) fn read(action: &str, target: &Map) -> Result<Self> {
        let block = SettingsBlock::new("target", target.clone());
        let port = block.whole_number("port", 1..=65535)?.and_then(|port| i32::try_from(port).ok());
        let transport = map! {
            "Port" => port,
            "UserName" => block.text("userName")?,
            "KeyFilePath" => block.text("keyFilePath")?,
            "Options" => read_options(&block.block("options")?)?,
        };
        Ok(Self {
            action: action.into(),
            computer_name: block.text("computerName")?.unwrap_or_default(),
            configuration_name: block.text("configurationName")?.unwrap_or_default(),
            transport: transport
                .entries()
                .filter(|entry| !entry.value.is_null())
                .cloned()
                .collect(),
            credential: read_credential(&block)?,
        })
    }

    pub(super) fn to_context(&self) -> Map {
        let mut context = self.transport.clone();
        context.insert("ComputerName", self.computer_name.clone());
        context.insert("ConfigurationName", self.configuration_name.clone());
        context
    }

    /// Behind one name, different ports may lead to different computers, which costs only a reconnect.
    pub(super) fn is_same_computer(&self, other: &Self) -> bool {
        caseless::eq(&self.computer_name, &other.computer_name)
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
        self.is_same_computer(other)
            && caseless::eq(&self.action, &other.action)
            && caseless::eq(&self.configuration_name, &other.configuration_name)
            // Case matters here: these are Unix account and file names.
            && self.transport == other.transport
            && self.identity() == other.identity()
    }
}

/// Each option as the text that `ssh` expects.
fn read_options(options: &SettingsBlock) -> Result<Option<Map>> {
    let texts = options.values().try_map_values(|entry| match &entry.value {
        // YAML makes a boolean of what ssh spells `yes` and `no`.
        Value::Bool(flag) => Ok(if *flag { "yes" } else { "no" }.into()),
        _ => options
            .text(&entry.key)?
            .map(Value::from)
            .ok_or_else(|| options.invalid(&entry.key, "a single value")),
    })?;
    Ok(Some(texts).filter(|texts| !texts.is_empty()))
}

fn read_credential(target: &SettingsBlock) -> Result<Option<Map>> {
    match target.get("credential") {
        None => Ok(None),
        Some(Value::Map(block)) => Ok(Some(block.clone())),
        // The value is not shown: it may be a password.
        Some(other) => Err(invalid_context(format!(
            "target.credential must be a mapping, not a {}.",
            other.type_name()
        ))
        .help("Give it UserNameVariable and PasswordVariable, or another Credential action's keys.")
        .at(target.values().origin_of("credential"))),
    }
}
