//! Compiling to files.

mod folder;
mod guard;
mod heading;

use std::path::Path;

use pipeline_hooks::Home;
use pipeline_model::{Category, Diagnostic, Host, Result, Text};

use folder::Others;
pub use heading::home_of;

use crate::nodes::Node;
use crate::problems::Problems;
use crate::session::Session;
use crate::{Compilation, CompiledNode, Repository, problems};

#[derive(Clone, Copy, Debug)]
pub struct Build<'a> {
    pub output: &'a Path,
    pub allowed_root: &'a Path,
    pub source_is_remote: bool,
    pub nodes: &'a [Text],
}

/// `Build-DatumConfiguration` for these nodes, each to `<output>/<name>.yml`.
///
/// Nothing in the output changes unless every node compiles. The files of nodes that no longer
/// exist are deleted only when all nodes are built.
pub fn build(
    host: &dyn Host,
    repository: &Repository,
    build: &Build<'_>,
) -> Result<Vec<CompiledNode>> {
    if build.source_is_remote {
        host.warn(
            "[Build-DatumConfiguration] The configuration was cloned from a remote source and will be \
             executed as trusted PowerShell code in this process. Use only a repository and a revision that you trust.",
        );
    }
    repository.applied_policy.iter().for_each(|it| host.info(&it.file_owners.policy().summary()));
    guard::check(repository, build.output, build.allowed_root)?;
    let all = repository.node_names();
    if all.is_empty() {
        repository.warnings.iter().for_each(|warning| host.report(warning));
        return Err(no_output(repository, build.output));
    }
    let compilation = repository.compile(host, build.nodes);
    let compiled: foldhash::HashSet<_> = compilation.nodes.iter().map(|node| &node.name).collect();
    let others = if compiled.len() == all.len() { Others::Delete } else { Others::Keep };
    write(host, repository, compilation, build.output, others)
}

/// `Resolve-DscDatumProject`: one node, leaving the files of all others alone.
pub(crate) fn build_one(
    host: &dyn Host,
    repository: &Repository,
    node: &Node,
    output: &Path,
) -> Result<()> {
    repository.applied_policy.iter().for_each(|it| host.info(&it.file_owners.policy().summary()));
    guard::check(repository, output, output)?;
    let problems = Problems::default();
    let session = Session::new(host, repository, &problems);
    let nodes = session.compile(node).into_iter().collect();
    session.finish();
    let compilation = Compilation { nodes, diagnostics: problems.into_vec() };
    write(host, repository, compilation, output, Others::Keep).map(drop)
}

fn write(
    host: &dyn Host,
    repository: &Repository,
    compilation: Compilation,
    output: &Path,
    others: Others,
) -> Result<Vec<CompiledNode>> {
    let Compilation { nodes, diagnostics } = compilation;
    diagnostics
        .iter()
        .filter(|problem| !problem.is_error())
        .for_each(|warning| host.report(warning));
    problems::compile_failure(&diagnostics)?;
    folder::replace(host, output, &Home::of(&repository.root.join("Datum.yml")), &nodes, others)?;
    host.verbose(|| format!("Compiled {} node(s) into '{}'.", nodes.len(), output.display()));
    Ok(nodes)
}

fn no_output(repository: &Repository, output: &Path) -> Diagnostic {
    let message = format!(
        "[Build-DatumConfiguration] Datum compilation produced no output in '{}' \u{2014} check the configuration path and YAML syntax.",
        output.display()
    );
    Diagnostic::error("NoNodes", message)
        .category(Category::ObjectNotFound)
        .help(format!("The repository has no nodes. {}", repository.store.rule()))
}
