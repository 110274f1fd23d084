//! The steps that gather what the engine is given: properties, a credential and a session.

use pipeline_model::{Diagnostic, Result, caseless};

use super::{Evaluation, Halt, Step};
use crate::settings::LOCAL_TARGET;

impl Evaluation<'_, '_> {
    pub(super) fn expand_properties(&mut self) -> Step {
        self.try_expand_properties().map_err(|error| self.unresolved("properties", &error))
    }

    pub(super) fn inject_credential(&mut self) -> Step {
        self.try_inject_credential().map_err(|error| self.unresolved("resourceCredential", &error))
    }

    pub(super) fn reach_target(&mut self) -> Step {
        self.record.target = self.resource.target_action(&self.run.runner.settings.target);
        self.try_reach_target().map_err(|error| {
            let what = format!(
                "Could not establish the '{}' target for resource [{}]",
                self.record.target,
                self.identity()
            );
            self.fail("TargetFailed", &what, "target", &error)
        })
    }

    fn try_expand_properties(&mut self) -> Result<()> {
        let runner = self.run.runner;
        let restricted = runner.settings.restrict_property_expressions;
        self.timeout = self.resource.timeout()?.or(runner.settings.timeout);
        self.properties = runner.evaluator.expand_properties(
            self.host,
            &self.resource.properties()?,
            restricted,
        )?;
        self.run.state.learn_properties(&self.properties);
        Ok(())
    }

    fn try_inject_credential(&mut self) -> Result<()> {
        if let Some(block) = self.resource.credential()? {
            let credential = pipeline_hooks::resolve_credential(
                self.host,
                &self.run.runner.options.catalog,
                block,
            )?;
            let property = self.resource.text_in("resourceCredential", "propertyName");
            self.properties.insert(property.unwrap_or_else(|| "Credential".into()), credential);
        }
        Ok(())
    }

    fn try_reach_target(&mut self) -> Result<()> {
        let target = self.resource.target()?.cloned().unwrap_or_default();
        if !caseless::eq(&self.record.target, LOCAL_TARGET) {
            let connection = self.run.connections.open(self.host, &self.record.target, &target)?;
            self.record.computer_name.clone_from(&connection.computer_name);
            self.connection = Some(connection);
        }
        Ok(())
    }

    fn unresolved(&mut self, key: &str, cause: &Diagnostic) -> Halt {
        let what = format!("Could not resolve the properties of resource [{}]", self.identity());
        self.fail("PropertiesUnresolved", &what, key, cause)
    }
}
