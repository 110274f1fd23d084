//! `Get-DscRunnerPlan`: the order of execution and its edges, as objects or as a diagram.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use pipeline_datum::ModulePath;
use pipeline_model::{Arguments, Host, Map, Result, Shape, Text, Value, caseless, map};
use pipeline_plan::{EdgeKind, Graph, Resource, refuse_for_errors};
use pipeline_runner::{Draft, Job, NodeFile, Runner, tags_of};

use crate::inspected::InspectedNodes;

pub fn plan(host: &dyn Host, job: Job, arguments: &Arguments) -> Result<()> {
    let inspected = InspectedNodes::open(host, arguments)?;
    refuse_for_errors(&inspected.diagnostics)?;
    let _module_path = ModulePath::with(host, &inspected.modules)?;
    let runner = InspectedNodes::runner(job, &inspected.settings)?;
    let as_mermaid = arguments.text("As").is_some_and(|form| caseless::eq(form, "Mermaid"));
    let arrange = |file: &NodeFile| {
        arrange(host, &runner, file).map_err(|error| error.on_node(file.name.clone()))
    };
    let tags = &runner.job.options.tags;
    if !tags.is_empty() {
        let mut known = BTreeSet::new();
        for file in &inspected.files {
            known.extend(tags_of(&arrange(file)?.1));
        }
        tags.check_against(&known)?;
    }
    for file in &inspected.files {
        let (graph, mut resources) = arrange(file)?;
        let left_out = tags.left_out(&graph, &resources);
        resources.retain(|resource| !left_out.contains(&resource.identity));
        if as_mermaid {
            host.output(mermaid(&file.name, &graph, &resources));
            continue;
        }
        for (resource, order) in resources.iter().zip(1..) {
            host.output(step(&file.name, inspected.batches[&file.name], &graph, order, resource));
        }
    }
    Ok(())
}

fn arrange(host: &dyn Host, runner: &Runner, file: &NodeFile) -> Result<(Graph, Vec<Resource>)> {
    let Draft { mut findings, plan } = Draft::of(file, runner);
    let mut plan = plan?;
    plan.link_by_rule(host, runner, &mut findings)?;
    refuse_for_errors(&findings)?;
    plan.sort(host, runner)?;
    if let Some(governance) = &file.governance {
        refuse_for_errors(&governance.judge(runner.analysis(host, &plan.configuration), None))?;
    }
    Ok((plan.graph, plan.configuration.resources))
}

fn step(node: &Text, batch: usize, graph: &Graph, order: usize, resource: &Resource) -> Map {
    let list = |identities: Vec<&Text>| identities.into_iter().cloned().collect::<Value>();
    let fields = map! {
        "NodeName" => node.clone(),
        "Order" => order,
        "Resource" => resource.identity.clone(),
        "ResourceType" => resource.type_name.clone(),
        "InstanceName" => resource.name.clone(),
        "DependsOn" => list(graph.dependencies(&resource.identity, None)),
        "Notify" => list(graph.notified_by(&resource.identity)),
        "Batch" => batch,
        "Tags" => resource.tags.iter().cloned().collect::<Value>(),
        "Stage" => resource.stage.name(),
    };
    fields.with_shape(Shape::Class("PlanStep"))
}

fn mermaid(node: &str, graph: &Graph, resources: &[Resource]) -> String {
    let numbers: HashMap<_, _> =
        resources.iter().map(|resource| &resource.identity).zip(1_usize..).collect();
    let mut diagram = format!("flowchart TD\n  subgraph plan[\"{}\"]\n", label(node));
    for (resource, number) in resources.iter().zip(1..) {
        _ = writeln!(diagram, "    r{number}[\"{number}: {}\"]", label(&resource.identity));
    }
    diagram.push_str("  end");
    for (resource, later) in resources.iter().zip(1_usize..) {
        for (kind, arrow) in [(EdgeKind::DependsOn, "-->"), (EdgeKind::Notify, "-. notify .->")] {
            for earlier in graph
                .dependencies(&resource.identity, Some(kind))
                .iter()
                .filter_map(|id| numbers.get(id))
            {
                _ = write!(diagram, "\n  r{earlier} {arrow} r{later}");
            }
        }
    }
    diagram
}

/// Mermaid reads markup in a label, so all but the plainest characters become entity codes.
fn label(text: &str) -> String {
    text.chars().fold(String::new(), |mut label, character| {
        if character.is_alphanumeric() || " /.-".contains(character) {
            label.push(character);
        } else {
            _ = write!(label, "#{};", u32::from(character));
        }
        label
    })
}
