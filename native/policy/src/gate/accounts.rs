//! Who may have a resource run as which account.

use pipeline_model::{Result, Value};
use pipeline_plan::{RUN_AS, Resource};

use super::{Gate, Governance, Party};
use crate::capability::{Capability, Need};

impl Governance {
    /// Fails unless a schedule may run `resource` as root or the system, in place of the account that connects.
    pub fn permit_all_rights(&self, resource: &Resource) -> Result<()> {
        let authors = self.provenance.of_resource(&resource.identity);
        self.permit_use(resource, authors, Need::Flag(Capability::Sudo), "the rights of a schedule")
    }

    /// Fails unless `resource` may run as `account`, which its credential has just come to.
    pub fn permit_account(&self, resource: &Resource, account: &str) -> Result<()> {
        let authors = self.provenance.of_resource(&resource.identity);
        let need = Need::Named(Capability::RunAs, account);
        self.permit_use(resource, authors, need, &format!("the account '{account}'"))
    }
}

impl Gate<'_> {
    pub(super) fn account_of(&mut self, party: Party<'_>, resource: &Resource) {
        if !resource.names_account() {
            return;
        }
        let entry = resource.properties.entry(RUN_AS).filter(|_| !resource.fetches_account());
        let written = entry.and_then(|entry| {
            let name = entry.value.as_map()?.get("UserName")?;
            let is_final =
                !resource.expands(&entry.key, name) && !pipeline_secrets::uses_secret(name);
            Some(name).filter(|_| is_final).and_then(Value::written_text)
        });
        let origin = entry.and_then(|it| it.origin.as_ref());
        let origin = origin.or(resource.written().origin_of("resourceCredential"));
        match written {
            Some(name) => self.require_name(party, Capability::RunAs, &name, origin),
            None => self.require(
                party,
                Need::Some(Capability::RunAs),
                origin,
                "runs as another account",
            ),
        }
    }
}
