//! Joining report folders into one run, provided that they are all of it and nothing twice.

use std::collections::{BTreeMap, HashMap};
use std::path::{Display, Path, PathBuf};

use pipeline_ledger::{Conclusion, Heading, RunSummary, Shard};
use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Diagnostic, Entry, Host, Result, Text};

use super::{Merged, shared};
use crate::stored;
use crate::verdict::counted;

const MOST_NAMED: usize = 20;

struct Part<'a> {
    folder: &'a Path,
    summary: RunSummary,
}

/// Files among `paths` are passed over, because a wildcard brings them along. When shards are only
/// missing, the refusal comes with the join of those that are there.
pub(super) fn join(host: &dyn Host, paths: &[PathBuf]) -> Result<(Merged, Option<Diagnostic>)> {
    let folders = paths.iter().filter(|path| !path.is_file());
    let parts = folders.map(|folder| read(host, folder)).collect::<Result<Vec<_>>>()?;
    if parts.is_empty() {
        return Err(Diagnostic::error("NoReports", "-Path names no report folder.")
            .help("Name the folders that the runs had as -ReportPath."));
    }
    let sharded = parts.iter().find_map(|part| Some((part.folder, part.summary.heading.shard?)));
    let mut gap = None;
    let mut provenance = format!("merged from {}", counted(parts.len(), "run"));
    if let Some((folder, shard)) = sharded {
        gap = check_shards(&parts, folder, shard)?;
        check_headings(&parts)?;
        provenance = format!("merged from {} of {}", parts.len(), counted(shard.count, "shard"));
    }
    check_nodes(&parts)?;
    Ok((Merged { provenance: Some(provenance), ..Merged::of(unite(parts)) }, gap))
}

fn read<'a>(host: &dyn Host, folder: &'a Path) -> Result<Part<'a>> {
    host.cancellation().check()?;
    Ok(Part { folder, summary: stored::read(folder)? })
}

fn unite(parts: Vec<Part<'_>>) -> RunSummary {
    let headings = || parts.iter().map(|part| &part.summary.heading);
    let is_shared =
        |own: &&Entry| headings().all(|it| it.filter_parameters.get(&own.key) == Some(&own.value));
    let heading = Heading {
        mode: shared(headings().map(|it| it.mode)),
        started_at: headings().filter_map(|it| it.started_at).min(),
        commit: shared(headings().map(|it| it.commit.clone())),
        repository: shared(headings().map(|it| it.repository.clone())),
        filter: shared(headings().map(|it| it.filter.clone())),
        filter_parameters: parts[0]
            .summary
            .heading
            .filter_parameters
            .entries()
            .filter(is_shared)
            .cloned()
            .collect(),
        source: shared(headings().map(|it| it.source.clone())),
        shard: None,
        sharded_nodes: None,
        pipeline_run: None,
        is_partial: headings().any(|it| it.is_partial),
    };
    let (files, not_run) = (Vec::new(), Vec::new());
    let mut whole = RunSummary { heading, files, not_run, conclusion: Conclusion::Finished };
    for Part { summary, .. } in parts {
        whole.files.extend(summary.files);
        whole.not_run.extend(summary.not_run);
        whole.conclude(summary.conclusion);
    }
    whole.files.sort_by(|left, right| caseless::cmp(&left.node_name, &right.node_name));
    whole.not_run.sort_by(|left, right| caseless::cmp(left, right));
    whole
}

/// Shards of different runs do not add up to all the nodes of either.
fn check_headings(parts: &[Part<'_>]) -> Result<()> {
    check_agreement(parts, "mode", |it| it.mode.map(|mode| mode.as_str().into()))?;
    check_agreement(parts, "repository", |it| it.repository.clone())?;
    check_agreement(parts, "commit", |it| it.commit.clone())?;
    check_agreement(parts, "node filter", |it| it.filter.clone())?;
    check_node_lists(parts)?;
    check_pipeline_runs(parts)
}

/// The folders of two parts that both say what `pick` takes, and differ in it.
fn disagreeing<'a>(
    parts: &'a [Part<'_>],
    pick: fn(&Heading) -> Option<&Text>,
) -> Option<[Display<'a>; 2]> {
    let mut known = parts.iter().filter_map(|it| Some((it.folder, pick(&it.summary.heading)?)));
    let (first, expected) = known.next()?;
    let (second, _) = known.find(|(_, found)| *found != expected)?;
    Some([first, second].map(Path::display))
}

/// A job that fails before its run begins may publish what its agent has kept from last night.
fn check_pipeline_runs(parts: &[Part<'_>]) -> Result<()> {
    disagreeing(parts, |it| it.pipeline_run.as_ref()).map_or(Ok(()), |[first, second]| {
        let reason =
            format!("The shards in '{first}' and '{second}' are of different pipeline runs.");
        Err(Diagnostic::error("ShardMismatch", reason)
            .help("Check that every job of this run wrote its own reports."))
    })
}

/// Shards take the nodes in turn, so one node more or fewer moves others between them.
fn check_node_lists(parts: &[Part<'_>]) -> Result<()> {
    let Some([first, second]) = disagreeing(parts, |it| it.sharded_nodes.as_ref()) else {
        return Ok(());
    };
    let reason = format!(
        "The shards differ in their list of nodes: a node was added, removed or renamed between \
         '{first}' and '{second}', so one may not have run."
    );
    Err(Diagnostic::error("ShardMismatch", reason)
        .help("Run every shard from the same configuration."))
}

fn check_agreement(
    parts: &[Part<'_>],
    what: &str,
    pick: fn(&Heading) -> Option<Text>,
) -> Result<()> {
    let mut known = parts.iter().filter_map(|Part { folder, summary }| {
        // A report of version 1.0 does not say, and a run that was aborted may not have known.
        let would_say =
            summary.heading.mode.is_some() && summary.conclusion == Conclusion::Finished;
        let value = pick(&summary.heading).or_else(|| would_say.then(Text::default))?;
        Some((folder.display(), value))
    });
    let Some((first, expected)) = known.next() else { return Ok(()) };
    let Some((second, found)) = known.find(|(_, value)| *value != expected) else { return Ok(()) };
    let [expected, found] = [expected, found]
        .map(|value| if value.is_empty() { "none".to_owned() } else { format!("'{value}'") });
    let reason = format!(
        "The shards differ in their {what}: '{first}' has {expected}, but '{second}' has {found}."
    );
    Err(Diagnostic::error("ShardMismatch", reason).help("Merge the shards of one run."))
}

/// Every part must be another shard of the same split as `example`. Returns the refusal for any
/// that are absent.
fn check_shards(
    parts: &[Part<'_>],
    example_folder: &Path,
    example: Shard,
) -> Result<Option<Diagnostic>> {
    let count = example.count;
    let mut seen = BTreeMap::new();
    for Part { folder, summary } in parts {
        let Some(shard) = summary.heading.shard.filter(|shard| shard.count == count) else {
            let other =
                summary.heading.shard.map_or("a whole run".to_owned(), |it| format!("shard {it}"));
            let (first, second) = (example_folder.display(), folder.display());
            let reason = format!("'{first}' holds shard {example}, but '{second}' holds {other}.");
            return Err(
                Diagnostic::error("ShardMismatch", reason).help("Merge the shards of one run.")
            );
        };
        if let Some(first) = seen.insert(shard.index, folder) {
            let (first, second) = (first.display(), folder.display());
            let reason = format!("Shard {shard} is repeated: it is in '{first}' and '{second}'.");
            return Err(
                Diagnostic::error("ShardRepeated", reason).help("Give each job its own -Shard.")
            );
        }
    }
    if seen.len() == count {
        return Ok(None);
    }
    let absent = (1..=count).filter(|index| !seen.contains_key(index)).take(MOST_NAMED);
    let named: Vec<_> = absent.map(|index| Shard { index, count }.to_string()).collect();
    let missing = count - seen.len();
    let more = if missing > named.len() { ", ..." } else { "" };
    let reason = format!("{missing} of {count} shard(s) missing: {}{more}.", named.join(", "));
    Ok(Some(
        Diagnostic::error("ShardMissing", reason)
            .help("Check that every job ran and published its folder."),
    ))
}

fn check_nodes(parts: &[Part<'_>]) -> Result<()> {
    let mut seen = HashMap::new();
    for (place, Part { folder, summary }) in parts.iter().enumerate() {
        for node in summary.node_names() {
            if let Some(first) = seen.insert(Caseless(node), place).filter(|first| *first != place)
            {
                let (first, second) = (parts[first].folder.display(), folder.display());
                let reason =
                    format!("Node '{node}' is repeated: it is in '{first}' and '{second}'.");
                return Err(Diagnostic::error("NodeRepeated", reason)
                    .help("Run every shard from the same revision and with the same -Node."));
            }
        }
    }
    Ok(())
}
