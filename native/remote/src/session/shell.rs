//! The command that sshd hands to the account's shell, which may be any shell.

use pipeline_plan::ShellWord;

use super::{SERVER_ARGUMENTS, SUDO, TUNING};

pub(super) struct Program(pub ShellWord);

impl Program {
    pub(super) fn command(&self, sudo: bool) -> String {
        self.after(if sudo { &SUDO } else { &[] })
    }

    /// The command with .NET tuned. Windows refuses it, and so does a sudo rule without SETENV.
    pub(super) fn tuned_command(&self, sudo: bool) -> Option<String> {
        let settings = TUNING.map(|(name, value)| format!("{name}={value}")).join(" ");
        let setter = if sudo { SUDO.join(" ") } else { "env".to_owned() };
        (!self.0.is_on_windows).then(|| self.after(&[&setter, &settings]))
    }

    fn after(&self, prefix: &[&str]) -> String {
        [prefix, &[&self.0.word], &SERVER_ARGUMENTS].concat().join(" ")
    }
}
