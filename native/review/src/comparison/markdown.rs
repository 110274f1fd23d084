//! The changes as a comment on a pull request.

use std::collections::HashSet;
use std::fmt::Write;

use pipeline_model::Text;
use pipeline_model::redaction::as_log_line;

use super::changes::{Group, Kind, first_of, shortened};

/// GitHub takes a comment of 65,536 characters.
const MOST_BYTES: usize = 60_000;

pub(super) fn of(groups: &[Group], is_incomplete: bool) -> String {
    let mut page = format!("## Configuration changes\n\n{}\n", headline(groups));
    if is_incomplete {
        page.push_str(
            "\n**The earlier configuration has errors.** Its unreadable nodes show as added, and \
             what was removed from them does not show.\n",
        );
    }
    for group in groups.iter().filter(|group| group.removes_nodes()) {
        let nodes = code(&first_of(&group.reach.removed_nodes));
        _ = writeln!(
            page,
            "\n**A removed node is no longer managed, and its host stays as it is:** {nodes}"
        );
    }
    if groups.iter().any(|group| group.change.kind == Kind::Removed) {
        page.push_str(
            "\n**A removed resource stays on its host.** To take it away, apply it with \
             `Ensure: Absent` first.\n",
        );
    }
    let mut left_out = 0;
    for section in groups.iter().filter(|group| !group.removes_nodes()).map(section) {
        if page.len() + section.len() > MOST_BYTES {
            left_out += 1;
        } else {
            page.push_str(&section);
        }
    }
    if left_out > 0 {
        _ = writeln!(page, "\n**{left_out} more not shown.** The command's objects hold them all.");
    }
    page
}

fn headline(groups: &[Group]) -> String {
    if groups.is_empty() {
        return "No node is touched.".to_owned();
    }
    let nodes = groups.iter().flat_map(|it| it.reach.nodes.iter().chain(&it.reach.removed_nodes));
    let nodes = nodes.collect::<HashSet<_>>().len();
    let count = |kind| {
        let of_kind =
            groups.iter().filter(|group| group.change.kind == kind && !group.removes_nodes());
        of_kind.map(|group| &group.change.resource).collect::<HashSet<_>>().len()
    };
    let [removed, changed, added] = [Kind::Removed, Kind::Changed, Kind::Added].map(count);
    let touched = if nodes == 1 { "node is" } else { "nodes are" };
    format!("{nodes} {touched} touched: {removed} removed, {changed} changed, {added} added.")
}

fn section(group: &Group) -> String {
    let nodes = code(&first_of(group.node_names()));
    let mut section =
        format!("\n### {} {}\n\nOn {nodes}\n", group.change.kind, code(&group.change.resource));
    if !group.change.properties.is_empty() {
        section.push_str("\n| Property | Before | After | Source |\n| --- | --- | --- | --- |\n");
    }
    let mut diffs = String::new();
    for (property, sources) in group.properties() {
        let diff = property.diff();
        let value = |text: &Option<Text>| match text {
            None => String::new(),
            Some(_) if diff.is_some() => "see below".to_owned(),
            Some(text) if text.is_empty() => "empty".to_owned(),
            Some(text) => cell(&shortened(text)),
        };
        let (before, after) = (value(&property.before), value(&property.after));
        let (name, sources) = (cell(&property.name), cell(&first_of(sources)));
        _ = writeln!(section, "| {name} | {before} | {after} | {sources} |");
        if let Some(diff) = diff {
            let fence = backticks_around(&diff, 3);
            let lines = diff.split('\n').map(as_log_line).collect::<Vec<_>>().join("\n");
            _ = writeln!(diffs, "\n{}\n\n{fence}diff\n{lines}\n{fence}", code(&property.name));
        }
    }
    section + &diffs
}

/// In a code span nothing is markup, a link or a mention.
fn code(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let (line, ticks) = (as_log_line(text), backticks_around(text, 1));
    let padding = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{padding}{line}{padding}{ticks}")
}

/// A bar ends a cell even in a code span, unless an odd number of backslashes stands before it.
fn cell(text: &str) -> String {
    let mut pieces: Vec<_> = code(text).split('|').map(str::to_owned).collect();
    let last = pieces.len() - 1;
    for piece in &mut pieces[..last] {
        let backslashes = piece.len() - piece.trim_end_matches('\\').len();
        piece.push_str(&"\\".repeat(backslashes + 1));
    }
    pieces.join("|")
}

fn backticks_around(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_keeps_any_text_inside_its_code_span() {
        assert_eq!(cell("<b>@all\n# x"), r"`<b>@all\n# x`");
        assert_eq!(cell("a``b"), "``` a``b ```");
        assert_eq!(cell(r"a|b\|c"), r"`a\|b\\\|c`");
    }
}
