//! What the engines can tell of a file's resources without calling one. No module is imported.

use pipeline_model::caseless::Caseless;
use pipeline_model::{Diagnostic, Entry, Host, Result, Text};
use pipeline_plan::Resource;
use pipeline_secrets::holds_encrypted;

use crate::call::ResourceType;
use crate::property_rule::{Inspection, Knowledge, check_credential, check_entry};
use crate::schema::Subject;
use crate::{Engine, Engines, dsc};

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
        }
        Ok(inspection)
    }

    /// Fails for a type that `engine` refuses, whatever is installed.
    pub fn check_type(&self, engine: &Engine, resource: &Resource) -> Result<()> {
        match (engine, ResourceType::of(resource)) {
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
        if subject.named(&property.key).is_none() {
            return Ok(());
        }
        check_entry(&schema, subject, property, |value| !holds_encrypted(value), &mut Vec::new())
    }

    /// The properties that tell instances of its type apart, if the runner has its module.
    pub fn key_properties(
        &self,
        host: &dyn Host,
        engine: &Engine,
        resource: &Resource,
    ) -> Vec<Text> {
        // Get-DscResource does not say which they are, but the module's files do.
        let engine = if matches!(engine, Engine::DscV2(_)) { &Engine::Direct } else { engine };
        let known = ResourceType::of(resource)
            .map(|it| self.remembered(host, engine, it, false, Depth::Full));
        let Some(Ok(Knowledge::Schema(schema))) = known else { return Vec::new() };
        schema.properties.iter().filter(|it| it.is_key).map(|it| it.name.clone()).collect()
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
