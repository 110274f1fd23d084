//! The secrets that a file holds encrypted, or names.

use pipeline_model::{Diagnostic, Entry, Host, Map, Origin, Result, Value, caseless};
use pipeline_secrets::{Sealed, Vault, each_sealed, is_encrypted};

use super::refers_to_node;
use crate::credential::Credential;
use crate::keys;
use crate::resource::Resource;

/// The keys of a resource in which an encrypted value is opened.
const OPENED_KEYS: [&str; 3] = ["properties", "resourceCredential", "target"];

/// Found without a key.
#[derive(Default)]
pub struct FileSecrets(Vec<Found>);

struct Found {
    sealed: Sealed,
    origin: Option<Origin>,
    /// False for a resource's own `secret 'NAME'`, whose absence fails that resource alone.
    is_required: bool,
}

impl FileSecrets {
    /// Adds the values that are damaged or out of place to `findings`.
    pub(super) fn of(
        document: &Map,
        sections: [&Map; 2],
        resources: &[Resource],
        findings: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut secrets = Self::default();
        for entry in sections.into_iter().flat_map(Map::entries) {
            secrets.add(&entry.value, entry.origin.as_ref(), true);
        }
        if let Some(target) = document.entry(keys::DEFAULT_TARGET.name) {
            secrets.add(&target.value, target.origin.as_ref(), false);
        }
        for entry in resources.iter().flat_map(|resource| resource.written().entries()) {
            let before = secrets.0.len();
            secrets.add(&entry.value, entry.origin.as_ref(), false);
            if secrets.0[before..].iter().any(|found| found.sealed.is_encrypted())
                && !OPENED_KEYS.iter().any(|key| caseless::eq(key, &entry.key))
            {
                let message = format!("An encrypted value is not opened in '{}'.", entry.key);
                let error = Diagnostic::error("SecretOutOfPlace", message)
                    .help("Put it in a variable, and use that.");
                findings.push(error.at(entry.origin.as_ref()));
            }
        }
        document.values().for_each(|value| find_encrypted_keys(value, findings));
        let credentials =
            resources.iter().flat_map(|it| it.credential.iter().chain(&it.target.credential));
        for unexpanded in credentials.filter_map(|it| unexpanded_in(it, document)) {
            // The resources of a node share its default target.
            if !findings
                .iter()
                .any(|known| known.code == unexpanded.code && known.origin == unexpanded.origin)
            {
                findings.push(unexpanded);
            }
        }
        findings
            .extend(secrets.0.iter().filter_map(|it| it.sealed.check(it.origin.as_ref()).err()));
        secrets
    }

    /// Fails unless all can be opened. The run then knows them, before any resource can show one.
    pub fn open(&self, host: &dyn Host, vault: &Vault) -> Result<()> {
        let open = |Found { sealed, origin, is_required }: &Found| {
            vault.open(host, sealed, origin.as_ref()).err().filter(|_| *is_required)
        };
        // Those after a failure are opened too, since other nodes may show them.
        self.0.iter().filter_map(open).reduce(|first, _| first).map_or(Ok(()), Err)
    }

    fn add(&mut self, value: &Value, origin: Option<&Origin>, is_published: bool) {
        each_sealed(value, origin, &mut |sealed, origin| {
            let is_required = is_published || sealed.is_encrypted();
            self.0.push(Found { sealed, origin: origin.cloned(), is_required });
        });
    }
}

fn find_encrypted_keys(value: &Value, findings: &mut Vec<Diagnostic>) {
    if let Value::List(items) = value {
        items.iter().for_each(|item| find_encrypted_keys(item, findings));
    }
    for Entry { key, value, origin } in value.as_map().into_iter().flat_map(Map::entries) {
        if is_encrypted(key) {
            let error =
                Diagnostic::error("SecretOutOfPlace", "An encrypted value is not opened as a key.")
                    .help("Make it a value, as in a list of maps.");
            findings.push(error.at(origin.as_ref()));
        }
        find_encrypted_keys(value, findings);
    }
}

/// A `Static` credential would take `$Password` for the password itself.
fn unexpanded_in(credential: &Credential, document: &Map) -> Option<Diagnostic> {
    if !caseless::eq(&credential.action, "Static") {
        return None;
    }
    let refers =
        |entry: &&Entry| entry.value.as_str().is_some_and(|it| refers_to_node(it, document));
    let entry = credential.block.entries().find(refers)?;
    let message = format!(
        "The credential's '{}' holds an expression, and a credential is not expanded.",
        entry.key
    );
    let help =
        "Write the value there, or AGE(…), or $(secret 'NAME'). To share one, use a handler.";
    Some(Diagnostic::error("InvalidCredential", message).help(help).at(entry.origin.as_ref()))
}
