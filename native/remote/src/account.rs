//! The account that a resource is to run as.

use pipeline_model::{Category, Diagnostic, Failure, Secret};

use crate::advice;

/// Defines the shell function `become`.
pub(crate) const BECOME: &str = include_str!("become.sh");

/// Only Windows uses the password. Elsewhere the right to be an account comes from root, or from sudo.
#[derive(Clone, Debug)]
pub struct Account(Secret);

impl Account {
    /// `None` for a secret that names no account.
    pub fn of(credential: Secret) -> Option<Self> {
        let is_a_name = |name: &str| !name.trim().is_empty() && !name.contains(char::is_control);
        credential.user_name().is_some_and(is_a_name).then_some(Self(credential))
    }

    pub fn name(&self) -> &str {
        self.0.user_name().unwrap_or_default()
    }

    pub fn credential(&self) -> &Secret {
        &self.0
    }

    /// The error for not becoming it. Its machine was reached, so other resources can still run there.
    pub(crate) fn refused(&self, computer: &str, cause: Diagnostic) -> Diagnostic {
        if cause.is_cancellation() || cause.is(Failure::TimedOut) {
            return cause;
        }
        let name = self.name();
        let rule = format!(
            "sudo may not prompt, so the account that connects needs a rule such as 'deploy ALL=({name}) NOPASSWD: /bin/sh'."
        );
        let advice = if advice::lacks_sudo_rule(&cause.message) { &rule } else { "" };
        let cause = cause.message.trim_end_matches('.');
        let message = format!("Could not run as '{name}' on [{computer}]: {cause}. {advice}");
        Diagnostic::error("RunAsFailed", message.trim_end()).category(Category::InvalidOperation)
    }
}

impl PartialEq for Account {
    fn eq(&self, other: &Self) -> bool {
        (self.name(), self.0.expose()) == (other.name(), other.0.expose())
    }
}
