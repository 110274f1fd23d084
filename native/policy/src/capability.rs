//! The things that a layer may be allowed.

use pipeline_model::caseless;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capability {
    Targets,
    Engines,
    Resources,
    Credentials,
    RemoteTargets,
    TargetOptions,
    Secrets,
    Environment,
    Files,
    Functions,
    RunAs,
    ExecutionScripts,
    Notify,
    DatumScriptBlocks,
    Reboot,
    DefaultTarget,
    Sudo,
    EncryptedValues,
    ShipModules,
}

impl Capability {
    /// Each with its name, in the order of the variants.
    pub const ALL: [(Self, &str); 19] = [
        (Self::Targets, "Targets"),
        (Self::Engines, "Engines"),
        (Self::Resources, "Resources"),
        (Self::Credentials, "Credentials"),
        (Self::RemoteTargets, "RemoteTargets"),
        (Self::TargetOptions, "TargetOptions"),
        (Self::Secrets, "Secrets"),
        (Self::Environment, "Environment"),
        (Self::Files, "Files"),
        (Self::Functions, "Functions"),
        (Self::RunAs, "RunAs"),
        (Self::ExecutionScripts, "ExecutionScripts"),
        (Self::Notify, "Notify"),
        (Self::DatumScriptBlocks, "DatumScriptBlocks"),
        (Self::Reboot, "Reboot"),
        (Self::DefaultTarget, "DefaultTarget"),
        (Self::Sudo, "Sudo"),
        (Self::EncryptedValues, "EncryptedValues"),
        (Self::ShipModules, "ShipModules"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Whether it is granted as a list of wildcards. The others are true or false.
    pub fn is_list(self) -> bool {
        (self as usize) < Self::ExecutionScripts as usize
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, own)| caseless::eq(own, name)).map(|(found, _)| *found)
    }
}

/// What something asks of the layers that wrote it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Need<'a> {
    Flag(Capability),
    Named(Capability, &'a str),
    /// The name is computed, so only `*` covers it.
    Every(Capability),
    /// The name is judged when it is known, but an empty list covers none.
    Some(Capability),
    /// Any PowerShell.
    Code,
}

#[cfg(test)]
mod tests {
    use super::Capability;

    #[test]
    fn the_table_follows_the_variants() {
        for (capability, name) in Capability::ALL {
            assert_eq!((capability.name(), name), (name, &*format!("{capability:?}")));
        }
    }
}
