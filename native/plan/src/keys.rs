//! The keys of a resource, and of the blocks within it.

use std::ops::RangeInclusive;

use pipeline_model::caseless;

use crate::kind::Passing::{Appended, Conjoined, Inherited, Refused};
use crate::kind::{Key, Kind};
use crate::stage::Stage;
use crate::target::Transport::{Process, Ssh, WinRm};

/// From a second to a week.
pub const SECONDS: RangeInclusive<u64> = 1..=604_800;
pub(crate) const CONNECT_SECONDS: RangeInclusive<u64> = 1..=3600;
pub(crate) const PORTS: RangeInclusive<u64> = 1..=65_535;

pub static RESOURCE: &[Key] = &[
    Key::new(
        "name",
        Kind::Name,
        "Names the resource among those of its type. A knockout such as --Name removes the \
         resource of lower layers.",
    ),
    Key::new(
        "type",
        Kind::Type,
        "A built-in resource such as Builtin/File, Module/Resource, a DSC v3 type such as Microsoft.DSC.Debug/Echo, or Composite/<Name> for \
         Composites/<Name>.yml.",
    ),
    Key::new(
        "properties",
        Kind::Mapping,
        "What the resource gets, or a composite's parameters. Strings expand as in PowerShell: \
         $Name, $(expression), and `$ for a dollar sign.",
    )
    .directing(),
    Key::new(
        "literal",
        Kind::Names,
        "Properties that are passed on as written, with no expansion.",
    )
    .directing()
    .passed(Refused),
    Key::new("dependsOn", Kind::Links, "Resources that run before this one.")
        .directing()
        .passed(Appended),
    Key::new(
        "notify",
        Kind::Links,
        "Resources that run after this one, are set whenever this one had to be changed, and may \
         read its state with using.",
    )
    .directing()
    .passed(Appended),
    Key::new(
        "preCondition",
        Kind::Condition,
        "A PowerShell expression without side effects. When it is false, the resource is skipped.",
    )
    .directing()
    .passed(Conjoined),
    Key::new("condition", Kind::Condition, "The older name of preCondition.")
        .directing()
        .passed(Conjoined),
    Key::new(
        "postCondition",
        Kind::Condition,
        "An expression checked after Test and Set, which may call result() and stopProcessing(). \
         When it is false, the resource fails.",
    )
    .directing()
    .passed(Refused),
    Key::new(
        "preExecutionScript",
        Kind::Script,
        "PowerShell that runs on the runner before Test. It needs AllowExecutionScripts.",
    )
    .directing()
    .passed(Refused),
    Key::new(
        "postExecutionScript",
        Kind::Script,
        "PowerShell that runs on the runner after the postCondition, whatever the status. It \
         needs AllowExecutionScripts.",
    )
    .directing()
    .passed(Refused),
    Key::new(
        "target",
        Kind::Target,
        "The computer on which the resource runs. With an action it replaces the node's \
         defaultTarget; without one it changes only the keys that it has.",
    )
    .directing()
    .passed(Inherited),
    Key::new(
        "resourceCredential",
        Kind::Credential,
        "Fetches a credential at run time and passes it as a property.",
    )
    .directing()
    .passed(Inherited),
    Key::new(
        "timeoutSeconds",
        Kind::WholeNumber(SECONDS),
        "Ends a method after this long and fails the resource, in place of the TimeoutSeconds \
         setting.",
    )
    .passed(Inherited),
    Key::new(
        "retries",
        Kind::WholeNumber(0..=1000),
        "How often to repeat the resource from its Test after an error. With it, a Set counts only \
         once Test passes, so a health check is waited for.",
    )
    .passed(Inherited),
    Key::new(
        "retryDelaySeconds",
        Kind::WholeNumber(0..=3600),
        "The pause before each of the retries, 5 by default.",
    )
    .passed(Inherited),
    Key::new(
        "verifySet",
        Kind::Flag,
        "Whether Test must pass after a Set, in place of the VerifySet setting. Write false for a \
         resource whose Test never passes.",
    )
    .passed(Inherited),
    Key::new(
        "refreshOnly",
        Kind::Flag,
        "Sets the resource only when it is notified, whatever its Test says.",
    )
    .directing()
    .passed(Inherited),
    Key::new(
        "stage",
        Kind::Choice(&Stage::NAMES),
        "Runs the resource only around a change: just before the node's first Set, or last, once \
         nothing has failed.",
    )
    .directing()
    .passed(Inherited),
    Key::new("tags", Kind::Names, "Names by which -Tag and -SkipTag choose resources.")
        .directing()
        .passed(Appended),
    Key::new(
        "overrides",
        Kind::Overrides,
        "For a composite instance: changes to its members, keyed by member name. Their properties \
         merge; other keys replace.",
    ),
    Key::new("description", Kind::Note, "A note for readers."),
];

/// A node's own key.
pub static DEFAULT_TARGET: Key = Key::new(
    "defaultTarget",
    Kind::Target,
    "The target of each of the node's resources. Apart from action and credential, its values \
     expand as properties do.",
)
.directing();

/// Those that both a CIM session and a PowerShell session have.
pub(crate) const AUTHENTICATIONS: [&str; 5] =
    ["Default", "Basic", "Negotiate", "Kerberos", "CredSSP"];

pub static TARGET: &[Key] = &[
    Key::new(
        "action",
        Kind::Action(&["Local", "SSH", "WinRM", "Process"]),
        "The Target action. Without one, the node's defaultTarget or the Target setting applies.",
    )
    .directing(),
    Key::new("computerName", Kind::Text, "The host to connect to.").directing(),
    Key::new(
        "configurationName",
        Kind::Text,
        "WinRM: the session configuration, such as PowerShell.7.",
    )
    .directing()
    .only_for(&[WinRm]),
    Key::new("credential", Kind::Credential, "WinRM: the account to connect as.")
        .directing()
        .only_for(&[WinRm]),
    Key::new("useSsl", Kind::Flag, "WinRM: connects over HTTPS.").directing().only_for(&[WinRm]),
    Key::new("authentication", Kind::Choice(&AUTHENTICATIONS), "WinRM: how the account signs in.")
        .directing()
        .only_for(&[WinRm]),
    Key::new("port", Kind::WholeNumber(PORTS), "SSH and WinRM: the port.")
        .directing()
        .only_for(&[Ssh, WinRm]),
    Key::new("userName", Kind::Text, "SSH: the account to connect as.")
        .directing()
        .only_for(&[Ssh]),
    Key::new("keyFilePath", Kind::Text, "SSH: the private key file.").directing().only_for(&[Ssh]),
    Key::new("options", Kind::Mapping, "SSH: options for ssh, such as ProxyJump.")
        .directing()
        .only_for(&[Ssh]),
    Key::new("powershellPath", Kind::Text, "SSH and Process: the PowerShell to start.")
        .directing()
        .only_for(&[Ssh, Process]),
    Key::new("subsystem", Kind::Text, "SSH: an sshd subsystem to use in place of starting one.")
        .directing()
        .only_for(&[Ssh]),
    Key::new("sudo", Kind::Flag, "Runs the resource as root, through a sudo that does not prompt.")
        .directing()
        .only_for(&[Ssh, Process]),
    Key::new(
        "connectTimeoutSeconds",
        Kind::WholeNumber(CONNECT_SECONDS),
        "How long to try to reach the host.",
    ),
    Key::new("description", Kind::Note, "A note for readers."),
];

/// A custom action may take further keys.
pub static CREDENTIAL: &[Key] = &[
    Key::new(
        "action",
        Kind::Action(&["Environment", "SecretManagement", "Static"]),
        "The Credential action, Environment by default. A custom one may take further keys.",
    ),
    Key::new(
        "propertyName",
        Kind::Text,
        "For a resourceCredential: the property that receives it, Credential by default.",
    ),
    Key::new("UserNameVariable", Kind::Text, "Environment: the variable that holds the user name."),
    Key::new("PasswordVariable", Kind::Text, "Environment: the variable that holds the password."),
    Key::new(
        "UserName",
        Kind::Text,
        "Static: the user name. SecretManagement: the user name to pair with a secure string.",
    ),
    Key::new("Password", Kind::Text, "Static: the password, in clear text. Prefer another action."),
    Key::new("Name", Kind::Text, "SecretManagement: the secret's name."),
    Key::new("Vault", Kind::Text, "SecretManagement: the vault to look in."),
];

/// What other tools call a key that guards, repeats or directs a resource, each group with our way.
/// Ignored, such a key would let a resource be applied when, or as whom, it was not meant to be.
static FOREIGN: &[(&[&str], &str)] = &[
    (&["when", "if", "onlyif", "only_if"], "Write the guard as 'preCondition'."),
    (&["unless", "not_if"], "Write the guard as 'preCondition', with -not."),
    (&["creates", "removes"], "Write the guard as 'preCondition', or as a property of its type."),
    (&["check_mode"], "Run with -WhatIf, or write \"preCondition: $Mode -ne 'Set'\"."),
    (
        &["no_log"],
        "Read the value with $(secret 'NAME'), or encrypt it. That keeps it out of logs.",
    ),
    (&["run_once"], "Put the resource into one node's file."),
    (&["failed_when"], "Write the opposite as 'postCondition'."),
    (
        &["loop", "foreach", "with_items", "with_dict", "with_list"],
        "Write each of the 'resources', or an instance of a composite for each item.",
    ),
    (
        &["become", "sudo"],
        "Write 'target: { action: Process, sudo: true }', or add 'sudo' to its target.",
    ),
    (&["delegate_to", "computerName"], "Name the computer under 'target'."),
    (
        &["PsDscRunAsCredential", "runAs", "become_user"],
        "Write PsDscRunAsCredential among its 'properties', or as the 'propertyName' of a 'resourceCredential'.",
    ),
    (&["require", "requires", "depends", "after"], "Write 'dependsOn'."),
    (&["notifies"], "Write 'notify'."),
    (&["Ensure", "state"], "Move it under 'properties'."),
    (&["before"], "Write 'dependsOn' on the later resource."),
    (&["subscribe", "subscribes"], "Write 'notify' on the resource whose change it follows."),
];

/// Our way to say what a resource's key `name` says in another tool.
pub(crate) fn advice_for_foreign(name: &str) -> Option<&'static str> {
    let is_among = |names: &[&str]| names.iter().any(|foreign| caseless::eq(foreign, name));
    FOREIGN.iter().find(|(names, _)| is_among(names)).map(|(_, advice)| *advice)
}

pub fn find(table: &'static [Key], name: &str) -> Option<&'static Key> {
    table.iter().find(|key| caseless::eq(key.name, name))
}
