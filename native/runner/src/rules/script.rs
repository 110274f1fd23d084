//! Lending a file's resources to a rule script, and taking them back.

use std::path::PathBuf;
use std::sync::Arc;

use pipeline_model::actions::stem;
use pipeline_model::host::{Contents, Script};
use pipeline_model::{Diagnostic, Entry, Host, Map, Origin, Result, Text, Value, map};
use pipeline_plan::{Configuration, EdgeKind, Graph, Instances, Resource, Target};

pub(crate) struct RuleScript {
    pub path: PathBuf,
}

impl RuleScript {
    /// Runs a rule that may change the resources in place. Its output means nothing.
    pub(crate) fn edit(
        &self,
        host: &dyn Host,
        graph: &Graph,
        configuration: &mut Configuration,
        settings: Option<Map>,
    ) -> Result<()> {
        let Configuration { resources, target, .. } = configuration;
        let lent = lend(host, graph, resources)?;
        self.call(host, &lent, settings)?;
        for (resource, object) in resources.iter_mut().zip(&lent) {
            if let Some(keys) = take_back(host, object)? {
                *resource = Resource::parse(
                    &with_origins_of(resource.written(), &keys).into(),
                    None,
                    target,
                );
            }
        }
        Ok(())
    }

    /// Runs a rule whose output is the list to go on with.
    pub(crate) fn rewrite(
        &self,
        host: &dyn Host,
        graph: &Graph,
        resources: &[Resource],
        target: &Arc<Target>,
    ) -> Result<Vec<Resource>> {
        let output = self.call(host, &lend(host, graph, resources)?, None)?;
        // `return , $list` gives the list as one item.
        let output =
            output.iter().map(|item| host.copy_collections(item)).collect::<Result<Vec<_>>>()?;
        let before: Map =
            resources.iter().map(|old| (old.identity.clone(), old.written().clone())).collect();
        let mut rewritten = Vec::new();
        for item in output.iter().flat_map(Value::items) {
            let keys = take_back(host, item)?.ok_or_else(|| self.not_a_resource(item))?;
            let mut resource = Resource::parse(&keys.into(), None, target);
            if let Some(Value::Map(old)) = before.get(&resource.identity) {
                let keys = with_origins_of(old, resource.written());
                resource = Resource::parse(&keys.into(), None, target);
            }
            rewritten.push(resource);
        }
        if rewritten.is_empty() {
            host.warn(&format!(
                "The rule '{}' returned no resources, so none will run.",
                stem(&self.path)
            ));
        }
        Ok(rewritten)
    }

    fn call(
        &self,
        host: &dyn Host,
        resources: &[Value],
        settings: Option<Map>,
    ) -> Result<Vec<Value>> {
        let arguments = map! {
            "RulePath" => self.path.display().to_string(),
            "PipelineResources" => resources.to_vec(),
            "Settings" => settings,
        };
        host.call(Script::Private("Invoke-PipelineRule"), &arguments).map_err(|mut error| {
            if !error.is_cancellation() {
                error.code = "RuleFailed";
            }
            error.at(Some(&Origin::whole_file(self.path.as_path())))
        })
    }

    fn not_a_resource(&self, item: &Value) -> Diagnostic {
        let message = format!(
            "The rule '{}' returned a {} among its resources.",
            stem(&self.path),
            item.type_name()
        );
        Diagnostic::error("RuleFailed", message)
            .help("Return the resources and nothing else; log with Write-Information.")
            .at(Some(&Origin::whole_file(self.path.as_path())))
    }
}

/// Each resource as a mutable table, with its notifiers among its `dependsOn`, and each link to a
/// composite instance spelt out.
fn lend(host: &dyn Host, graph: &Graph, resources: &[Resource]) -> Result<Vec<Value>> {
    let instances = Instances::among(resources.iter().map(|resource| &resource.name));
    let spell_out = |link: &Text| match instances.members(link) {
        Some(members) => members.iter().map(|&it| resources[it].identity.clone()).collect(),
        None => vec![link.clone()],
    };
    let lend_one = |resource: &Resource| {
        let mut keys = resource.written().clone();
        let [written, _] = [("dependsOn", &resource.depends_on), ("notify", &resource.notify)].map(
            |(key, links)| {
                let spelt: Vec<_> = links.iter().flat_map(spell_out).collect();
                if spelt != *links {
                    keys.insert(key, spelt.iter().cloned().collect::<Value>());
                }
                spelt
            },
        );
        let mut notifiers = graph.dependencies(&resource.identity, Some(EdgeKind::Notify));
        notifiers.retain(|notifier| !written.contains(notifier));
        if !notifiers.is_empty() {
            keys.insert("dependsOn", written.iter().chain(notifiers).cloned().collect::<Value>());
        }
        host.pin(&keys.into())
    };
    resources.iter().map(lend_one).collect()
}

fn take_back(host: &dyn Host, item: &Value) -> Result<Option<Map>> {
    let item = match host.copy_collections(item)? {
        Value::Object(object) => match host.open(&object)? {
            Contents::Properties { readable, .. } => host.copy_collections(&readable.into())?,
            _ => Value::Null,
        },
        other => other,
    };
    Ok(item.as_map().cloned())
}

/// `new`, with the places where its keys were written, and the order of whatever is unchanged.
fn with_origins_of(old: &Map, new: &Map) -> Map {
    let restore = |entry: &Entry| match old.entry(&entry.key) {
        Some(same) if same.value == entry.value => same.clone(),
        changed => Entry { origin: changed.and_then(|old| old.origin.clone()), ..entry.clone() },
    };
    new.entries().map(restore).collect::<Map>().with_origin(old.origin().cloned())
}
