//! Who may hold a secret, and who may read a variable that holds one.

use pipeline_model::{Entry, Map, Origin, Result};
use pipeline_plan::{NodeValue, Resource};

use super::{Gate, Governance, Party, Subject};
use crate::capability::{Capability, Need};
use pipeline_secrets::{each_sealed, holds_encrypted};

/// Anyone can copy another layer's ciphertext, and have the run open it somewhere else.
const ENCRYPTED: Need<'_> = Need::Flag(Capability::EncryptedValues);

impl Governance {
    /// Fails unless what `resource` has just expanded to may be decrypted. An expression can put
    /// a ciphertext together from parts that the gate does not know for one.
    pub fn permit_decryption(&self, resource: &Resource, expanded: &Map) -> Result<()> {
        if !expanded.values().any(holds_encrypted) {
            return Ok(());
        }
        let authors = self.provenance.of_resource(&resource.identity);
        self.permit_use(resource, authors, ENCRYPTED, "an encrypted value")
    }
}

impl Gate<'_> {
    pub(super) fn secrets_in(&mut self, party: Party<'_>, entry: &Entry) {
        each_sealed(&entry.value, entry.origin.as_ref(), &mut |sealed, origin| {
            if sealed.is_encrypted() {
                self.require(party, ENCRYPTED, origin, "holds an encrypted value");
            } else {
                self.require_name(party, Capability::Secrets, &sealed.content, origin);
            }
        });
    }

    pub(super) fn secret_names(&mut self) {
        for NodeValue { entry, .. } in
            self.analysis.configuration.values().filter(NodeValue::is_secret)
        {
            let authors = self.provenance.of_name(&entry.key);
            self.secrets_in(Party { subject: Subject::Name(&entry.key), authors }, entry);
        }
    }

    /// To read a variable needs all that writing its secrets would.
    pub(super) fn reads_name(&mut self, party: Party<'_>, name: &Entry, origin: Option<&Origin>) {
        each_sealed(&name.value, None, &mut |sealed, _| {
            let named = Need::Named(Capability::Secrets, &sealed.content);
            let need = if sealed.is_encrypted() { ENCRYPTED } else { named };
            self.require(
                party,
                need,
                origin,
                format_args!("can read the secret in '{}'", name.key),
            );
        });
    }
}
