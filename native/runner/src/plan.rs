//! `Get-DscRunnerPlan`: the order of execution and its edges, as objects or as a diagram.

use std::collections::HashMap;
use std::fmt::Write;

use pipeline_model::actions::Catalog;
use pipeline_model::{Arguments, Diagnostic, Host, Map, Result, Shape, Text, Value, caseless, map};

use crate::configuration::{Configuration, EdgeKind, Graph, Resource};
use crate::estate::Estate;
use crate::file::arrange;
use crate::rules::fail_on_any;
use crate::runner::{Options, Runner};

pub(crate) fn command(host: &dyn Host, catalog: &Catalog, arguments: &Arguments) -> Result<()> {
    let estate = Estate::open(host, arguments)?;
    fail_on_any(estate.diagnostics.into_iter().filter(Diagnostic::is_error).collect())?;
    let runner = Runner::new(Options::new(host, catalog.clone(), arguments, Map::new())?)?;
    let as_mermaid = arguments.text("As").is_some_and(|form| caseless::eq(form, "Mermaid"));
    for file in &estate.files {
        let (graph, resources) = Configuration::load(file, &mut Vec::new())
            .and_then(|configuration| arrange(host, &runner, configuration.resources))
            .map_err(|error| error.on_node(file.name.clone()))?;
        if as_mermaid {
            host.output(mermaid(&file.name, &graph, &resources));
        } else {
            for (index, resource) in resources.iter().enumerate() {
                host.output(step(&file.name, &graph, index + 1, resource));
            }
        }
    }
    Ok(())
}

fn step(node: &Text, graph: &Graph, order: usize, resource: &Resource) -> Map {
    let list = |identities: Vec<&Text>| identities.into_iter().cloned().collect::<Value>();
    let fields = map! {
        "NodeName" => node.clone(),
        "Order" => order,
        "Resource" => resource.identity.clone(),
        "ResourceType" => resource.type_name.clone(),
        "InstanceName" => resource.name.clone(),
        "DependsOn" => list(graph.dependencies(&resource.identity, None)),
        "Notify" => list(graph.notified_by(&resource.identity)),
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
