//! What the engines can tell of a file's resources without calling one. No module is imported.

use std::collections::BTreeSet;
use std::rc::Rc;

use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Diagnostic, Entry, Host, Map, Result, Text, Value};
use pipeline_plan::{RUN_AS, Resource};
use pipeline_remote::ResourceRuntime;
use pipeline_secrets::holds_encrypted;

use crate::call::ResourceType;
use crate::powershell::windows_schema;
use crate::property_rule::{Inspection, Knowledge, check_credential, check_entry};
use crate::schema::{Schema, Subject};
use crate::{Engine, Engines, built_in, dsc};

/// How far an inspection goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Before a real run, which asks each target for its own modules and meets the rest itself.
    BeforeRun,
    /// For a dry run or the check, after which nothing is left to find a mistake.
    Full,
}

impl Engines {
    /// The property rule. Under DscV3 it only finds misspelt types.
    pub fn inspect(
        &self,
        host: &dyn Host,
        engine: &Engine,
        resources: &[Resource],
        depth: Depth,
    ) -> Result<Inspection> {
        let is_thorough = matches!(engine, Engine::DscV2(_) | Engine::Direct);
        let mut inspection = Inspection::new(is_thorough);
        if depth == Depth::BeforeRun {
            // The file before this one may have installed something.
            self.knowledge.take();
        }
        for (place, resource) in resources.iter().enumerate() {
            let knowledge = self.knowledge_of(host, engine, resource, depth);
            let knowledge = knowledge.map_err(|error| resource.locate("type", error))?;
            inspection.add(resource, &knowledge, || place > 0 || first_can_wait(resources));
            // A test's mock of Get-DscResource need not list the credential.
            if let Knowledge::Schema(schema) = &knowledge
                && (depth == Depth::Full || *engine == Engine::Direct)
            {
                inspection.problems.extend(check_credential(schema, resource).err());
            }
            if resource.built_in().is_some() {
                let is_final = |it: &&Entry| !resource.expands(&it.key, &it.value);
                let known = resource.properties.entries().filter(is_final).cloned().collect();
                inspection.problems.extend(self.check_whole(host, engine, resource, &known).err());
            }
        }
        let types = resources.iter().filter_map(ResourceType::of);
        inspection.used_modules = types.map(|it| it.module_name.into()).collect();
        inspection.problems.extend(self.misspelt_pins(host, &inspection.used_modules));
        Ok(inspection)
    }

    /// A misspelt name would leave its module to run in the newest version.
    fn misspelt_pins(&self, host: &dyn Host, used: &BTreeSet<Text>) -> Vec<Diagnostic> {
        let exists = |name: &str| self.is_known_module(host, name, used);
        let checked = used.iter().map(|module| self.context.modules.check_spelling(module, exists));
        checked.filter_map(Result::err).collect()
    }

    /// A warning for each pin of a module that the runner lacks, and that is not among those `used`
    /// by a whole estate.
    pub fn idle_pins(&self, host: &dyn Host, used: &BTreeSet<Text>) -> Result<Vec<Diagnostic>> {
        let mut warnings = Vec::new();
        for Entry { key: name, origin, .. } in self.context.modules.pins().entries() {
            if !self.is_known_module(host, name, used)? {
                let message = format!(
                    "PipelineRunnerSettings.Modules pins [{name}], which no checked resource uses and is not installed here"
                );
                warnings.push(Diagnostic::warning("IdleModulePin", message).at(origin.as_ref()));
            }
        }
        Ok(warnings)
    }

    fn is_known_module(&self, host: &dyn Host, name: &str, used: &BTreeSet<Text>) -> Result<bool> {
        Ok(used.iter().any(|module| caseless::eq(module, name))
            || !self.context.runner.find_module(host, name, None, None)?.is_null())
    }

    /// Fails for a type that `engine` refuses, whatever is installed.
    pub fn check_type(&self, engine: &Engine, resource: &Resource) -> Result<()> {
        match (engine, ResourceType::of(resource)) {
            (_, Some(wanted)) if engine.passes_on(wanted.module_name, wanted.name) => Ok(()),
            (Engine::DscV3, Some(wanted)) if self.context.is_pinned(wanted) => {
                Err(dsc::cannot_pin(wanted))
            }
            (Engine::DscV3, Some(wanted)) => dsc::check_shape(wanted),
            _ => Ok(()),
        }
    }

    /// Fails when `resource` cannot take what one of its properties has expanded to.
    pub fn check_expanded(
        &self,
        host: &dyn Host,
        engine: &Engine,
        resource: &Resource,
        property: &Entry,
    ) -> Result<()> {
        let Knowledge::Schema(schema) = self.knowledge_of(host, engine, resource, Depth::Full)?
        else {
            return Ok(());
        };
        let subject = Subject::of(resource, &schema);
        // The inspection has already named a property that the type lacks.
        if subject.named(&property.key).is_none() && !caseless::eq(&property.key, RUN_AS) {
            return Ok(());
        }
        check_entry(&schema, subject, property, |value| !holds_encrypted(value), &mut Vec::new())
    }

    /// Fails for a built-in resource whose properties or target do not go together. `known` are the
    /// properties whose values are known.
    pub fn check_whole(
        &self,
        host: &dyn Host,
        engine: &Engine,
        resource: &Resource,
        known: &Map,
    ) -> Result<()> {
        let is_ours =
            resource.split_type().is_some_and(|(module, name)| engine.passes_on(module, name));
        if is_ours { built_in::check(host, resource, known) } else { Ok(()) }
    }

    /// The properties that tell instances of its type apart, if the runner has its module.
    pub fn key_properties(
        &self,
        host: &dyn Host,
        engine: &Engine,
        resource: &Resource,
    ) -> Vec<Text> {
        let Some(schema) = self.runners_schema(host, engine, resource) else { return Vec::new() };
        schema.properties.iter().filter(|it| it.is_key).map(|it| it.name.clone()).collect()
    }

    /// Whether `value` is among the few that `property` can have, if the runner has its module.
    pub fn is_listed_value(
        &self,
        host: &dyn Host,
        engine: &Engine,
        resource: &Resource,
        (property, value): (&str, &Value),
    ) -> bool {
        let Some(schema) = self.runners_schema(host, engine, resource) else { return false };
        let known = Subject::of(resource, &schema).named(property);
        known.filter(|it| !it.permitted.is_empty()).is_some_and(|known| {
            value.items().iter().all(|it| it.scalar_text().is_some_and(|it| known.permits(&it)))
        })
    }

    fn runners_schema(
        &self,
        host: &dyn Host,
        engine: &Engine,
        resource: &Resource,
    ) -> Option<Rc<Schema>> {
        // Get-DscResource does not say which properties are keys, but the module's files do.
        let engine = if matches!(engine, Engine::DscV2(_)) { &Engine::Direct } else { engine };
        match self.remembered(host, engine, ResourceType::of(resource)?, false, Depth::Full) {
            Ok(Knowledge::Schema(schema)) => Some(schema),
            _ => None,
        }
    }

    fn knowledge_of(
        &self,
        host: &dyn Host,
        engine: &Engine,
        resource: &Resource,
        depth: Depth,
    ) -> Result<Knowledge> {
        let is_local = resource.target.is_local();
        // A real run asks the target, unless the runner's copy is the one that runs there.
        let is_judged_here = is_local || depth == Depth::Full || self.context.modules.ship;
        match (engine, ResourceType::of(resource)) {
            (_, Some(wanted)) if engine.passes_on(wanted.module_name, wanted.name) => {
                self.remembered(host, engine, wanted, true, depth)
            }
            (Engine::Inline(_) | Engine::Custom(_), _) | (_, None) => Ok(Knowledge::Opaque),
            (_, Some(wanted)) if is_judged_here => {
                self.remembered(host, engine, wanted, is_local, depth)
            }
            _ => Ok(Knowledge::Opaque),
        }
    }

    fn remembered(
        &self,
        host: &dyn Host,
        engine: &Engine,
        wanted: ResourceType<'_>,
        is_local: bool,
        depth: Depth,
    ) -> Result<Knowledge> {
        let key = (std::mem::discriminant(engine), is_local, Caseless(wanted.to_string()));
        if let Some(known) = self.knowledge.borrow().get(&key) {
            return Ok(known.clone());
        }
        let known = self.look_up(host, engine, wanted, is_local, depth)?;
        self.knowledge.borrow_mut().insert(key, known.clone());
        Ok(known)
    }

    fn look_up(
        &self,
        host: &dyn Host,
        engine: &Engine,
        wanted: ResourceType<'_>,
        is_local: bool,
        depth: Depth,
    ) -> Result<Knowledge> {
        if engine.passes_on(wanted.module_name, wanted.name) {
            return Ok(built_in::knowledge_of(wanted));
        }
        // Only Windows has these. The module of that name elsewhere is PowerShell 7's, with no resources.
        match windows_schema(wanted) {
            Some(schema) if depth == Depth::Full && *engine == Engine::Direct => {
                return Ok(Knowledge::Schema(schema));
            }
            Some(_) if !is_local => return Ok(Knowledge::Unseen),
            _ => {}
        }
        if depth == Depth::Full && matches!(engine, Engine::DscV2(_) | Engine::Direct) {
            let unreadable = |error: Diagnostic| {
                if error.is_cancellation() {
                    Err(error)
                } else {
                    Ok(Some(unreadable(wanted, error)))
                }
            };
            if let Some(why) =
                self.direct.modules().syntax_error(host, wanted).or_else(unreadable)?
            {
                return Ok(Knowledge::Unusable(why));
            }
        }
        match (engine, is_local) {
            (Engine::DscV2(_), true) => self.installed.look_up(host, wanted),
            (Engine::Direct, true) => self.direct.look_up(host, &self.dsc, wanted),
            (Engine::DscV2(_), false) => self.installed.by_runners_copy(host, wanted),
            (Engine::Direct, false) => self.direct.by_runners_copy(host, wanted),
            // If dsc cannot list its resources, the call itself says so.
            (Engine::DscV3, true) => {
                Ok(self.direct.misspelling(host, &self.dsc, wanted).unwrap_or(Knowledge::Opaque))
            }
            (Engine::DscV3 | Engine::Inline(_) | Engine::Custom(_), _) => Ok(Knowledge::Opaque),
        }
    }
}

fn unreadable(wanted: ResourceType<'_>, mut cause: Diagnostic) -> Diagnostic {
    cause.code = "InvalidResourceModule";
    cause.message = format!(
        "Module [{}] cannot be read, so [{wanted}] cannot run: {cause}",
        wanted.module_name
    );
    cause
}

/// Whether something may run before the first resource of a file, or keep it from running.
fn first_can_wait(resources: &[Resource]) -> bool {
    let [first, others @ ..] = resources else { return false };
    !first.depends_on.is_empty()
        || first.pre_condition.is_some()
        || first.pre_script.is_some()
        || others.iter().any(|other| !other.notify.is_empty())
}
