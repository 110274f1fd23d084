//! The steps that gather what the engine is given: properties, a credential and a session.

use pipeline_engines::account_in;
use pipeline_model::redaction::REDACTED;
use pipeline_model::{Diagnostic, Host, Map, Result, Text, Value};
use pipeline_plan::{Address, Part, RUN_AS, Target};
use pipeline_remote::{Connection, Connections, FarEnd};
use pipeline_secrets::holds_encrypted;

use super::{Evaluation, Halt, Step};

/// Gives the connection to an address, with a credential.
type Opener = fn(&mut Connections, &dyn Host, &Address, FarEnd, &Value) -> Result<Connection>;

impl Evaluation<'_, '_> {
    pub(super) fn expand_properties(&mut self) -> Step {
        self.try_expand_properties().map_err(|error| self.unresolved("properties", &error))
    }

    pub(super) fn inject_credential(&mut self) -> Step {
        self.try_inject_credential().map_err(|error| self.unresolved("resourceCredential", &error))
    }

    pub(super) fn reach_target(&mut self) -> Step {
        self.reach(self.far_end())
    }

    pub(super) fn reach(&mut self, far_end: FarEnd) -> Step {
        self.connect(Connections::open, far_end).map_err(|error| self.target_failed(&error))
    }

    pub(super) fn far_end(&self) -> FarEnd {
        self.run.selected.far_end_for(self.resource)
    }

    /// For what either could answer. PowerShell need not be started, or be there yet, where the node has
    /// a built-in resource too.
    pub(super) fn far_end_for_machine(&self) -> FarEnd {
        let served = self.prepared.served_targets(&self.run.selected);
        let is_served = served.iter().any(|it| it.is_written_like(&self.resource.target));
        if is_served { FarEnd::ResourceServer } else { self.far_end() }
    }

    fn try_expand_properties(&mut self) -> Result<()> {
        let expanded = self.expand(Part::Property, &self.resource.templates())?;
        if self.run.selected.minds_blanks(self.resource) {
            let analysis = self.run.runner.analysis(self.host, &self.prepared.configuration);
            analysis.check_blanks(self.resource, &expanded)?;
        }
        let expanded = self.resource.with_literals(expanded);
        self.properties = self.decrypt(&self.resource.properties, expanded)?;
        if !self.resource.fetches_account() {
            self.take_account()?;
        }
        self.tracker().note_properties(&self.properties);
        self.tracker().note_scripts();
        Ok(())
    }

    fn try_inject_credential(&mut self) -> Result<()> {
        if let Some(wanted) = &self.resource.credential {
            let credential = self.run.fetch_credential(&wanted.block)?;
            self.properties.insert(wanted.property.clone(), credential);
            if self.resource.fetches_account() {
                self.take_account()?;
            }
            if self.properties.contains_key(&wanted.property) {
                self.host.secrets().of_resource_mut().note_credential();
            }
        }
        Ok(())
    }

    /// Where we see to the account, the resource never gets its password.
    fn take_account(&mut self) -> Result<()> {
        let is_ours = self.run.selected.leaves_account_to_us(self.resource);
        let governance = self.run.file.governance.as_ref();
        let value = self.properties.get(RUN_AS).filter(|_| self.resource.names_account());
        // A null that an engine is given has the resource run as the caller.
        let is_read = |value: &&Value| {
            is_ours || governance.is_some() || (value.is_null() && !self.run.selected.is_inline())
        };
        let account = value.filter(is_read).map(account_in).transpose()?;
        if let Some((governance, account)) = governance.zip(account.as_ref()) {
            governance.permit_account(self.resource, account.name())?;
        }
        if is_ours {
            self.properties.remove(RUN_AS);
            self.account = account;
        }
        Ok(())
    }

    pub(super) fn connect(&mut self, open: Opener, far_end: FarEnd) -> Result<()> {
        let target = &self.resource.target;
        if target.is_local() || self.address.is_some() {
            return Ok(());
        }
        let block = self.target_block()?;
        let host = self.host;
        let is_secret = |name: &Text| host.redact(name) != **name;
        let shown =
            |name: Option<Text>| name.map(|it| if is_secret(&it) { REDACTED.into() } else { it });
        // A host that cannot be reached is named in its record too.
        self.record.computer_name = shown(Target::computer_name(&block));
        if let Some(governance) = &self.run.file.governance {
            let analysis = self.run.runner.analysis(self.host, &self.prepared.configuration);
            governance.permit_connection(analysis, self.resource, &block)?;
        }
        let address = target.address(&block)?;
        let credential = target.credential.as_ref().map(|it| self.run.fetch_credential(&it.block));
        let opened = open(
            &mut self.run.connections,
            self.host,
            &address,
            far_end,
            &credential.transpose()?.into(),
        );
        self.connection = opened.map_err(|error| error.at(block.origin()))?;
        self.record.computer_name = shown(self.connection.computer_name.clone());
        self.address = Some(address);
        Ok(())
    }

    fn target_block(&self) -> Result<Map> {
        let target = &self.resource.target;
        let literals = self.run.runner.vault.reveal_block(self.host, &target.literals)?;
        let expanded =
            self.decrypt(&target.templates, self.expand(Part::Target, &target.templates)?)?;
        Ok(target.block(&expanded, &literals))
    }

    fn expand(&self, part: Part, values: &Map) -> Result<Map> {
        let runner = self.run.runner;
        let restricted = runner.settings.restrict_property_expressions;
        let expand =
            |values: &Map| runner.evaluator.expand_properties(self.host, values, restricted);
        let expanded =
            self.run.state.expanding_properties(|| self.tracker().expand(part, values, expand))?;
        if let Some(governance) = &self.run.file.governance {
            governance.permit_decryption(self.resource, &expanded)?;
        }
        Ok(expanded)
    }

    /// What a `reference` brings is a target's text, which must not get a secret by quoting its
    /// encrypted form. So nothing is opened unless `written` itself has an encrypted value.
    fn decrypt(&self, written: &Map, expanded: Map) -> Result<Map> {
        let runner = self.run.runner;
        let is_encrypted = |values: &Map| values.values().any(holds_encrypted);
        let is_meant = || {
            is_encrypted(written)
                || runner
                    .evaluator
                    .resolve_tokens(self.host, written)
                    .is_ok_and(|it| is_encrypted(&it))
        };
        if is_encrypted(&expanded) && is_meant() {
            return runner.vault.decrypt(self.host, &expanded);
        }
        Ok(expanded)
    }

    pub(super) fn target_failed(&mut self, cause: &Diagnostic) -> Halt {
        let (action, identity) = (&self.record.target, self.identity());
        let what = format!(
            "[Start-DscRunner] Could not establish the '{action}' target for resource [{identity}]"
        );
        self.fail("TargetFailed", &what, "target", cause)
    }

    pub(super) fn unresolved(&mut self, key: &str, cause: &Diagnostic) -> Halt {
        let what = format!(
            "[Start-DscRunner] Could not resolve the properties of resource [{}]",
            self.identity()
        );
        self.fail("PropertiesUnresolved", &what, key, cause)
    }
}
