//! Whether the Target and Credential actions that a resource names exist, without using them.

use pipeline_hooks::check_credential_action;
use pipeline_model::actions::Catalog;
use pipeline_model::{Diagnostic, Text};
use pipeline_plan::{Credential, Resource};
use pipeline_remote::check_target_action;

pub(crate) struct MissingAction<'a> {
    /// `target` or `credential`.
    part: &'static str,
    /// The resource's key under which it is written.
    key: &'static str,
    action: &'a Text,
    cause: Diagnostic,
}

impl MissingAction<'_> {
    pub(crate) fn describe(&self) -> String {
        format!("{}: the action '{}' does not exist", self.part, self.action)
    }

    pub(crate) fn into_diagnostic(self, resource: &Resource) -> Diagnostic {
        let message = format!("Resource [{}], {}.", resource.identity, self.describe());
        let mut error = Diagnostic::error(self.cause.code, message);
        error.help.clone_from(&self.cause.help);
        resource.locate(self.key, error)
    }
}

pub(crate) fn missing<'a>(
    catalog: &'a Catalog,
    resource: &'a Resource,
) -> impl Iterator<Item = MissingAction<'a>> {
    let action = &resource.target.action;
    let target =
        check_target_action(catalog, action).err().filter(|_| !resource.target.is_undecided());
    let target = target.map(|cause| MissingAction { part: "target", key: "target", action, cause });
    let credentials = credentials(resource).filter_map(|(key, Credential { action, .. })| {
        let cause = check_credential_action(catalog, action).err()?;
        Some(MissingAction { part: "credential", key, action, cause })
    });
    target.into_iter().chain(credentials)
}

/// Each with the resource's key that holds it.
pub(crate) fn credentials(
    resource: &Resource,
) -> impl Iterator<Item = (&'static str, &Credential)> {
    let own = resource.credential.iter().map(|credential| ("resourceCredential", credential));
    own.chain(resource.target.credential.iter().map(|credential| ("target", credential)))
}
