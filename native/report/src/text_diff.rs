//! How two texts of several lines differ, as the hunks of a unified diff.

use std::time::Duration;

use pipeline_model::{Host, TRUNCATED, Text, shorten};
use similar::TextDiff;

const CONTEXT: usize = 3;
const MOST_LINES: usize = 200;
const MOST_CHARACTERS: usize = 1000;

/// After it the diff is still true, but may be longer than need be.
const PATIENCE: Duration = Duration::from_secs(1);

/// From `actual` to `desired`. Equal texts have none, nor have two of one line each.
pub fn unified(actual: &str, desired: &str) -> Option<Text> {
    if actual == desired || [actual, desired].iter().all(|text| text.lines().nth(1).is_none()) {
        return None;
    }
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(actual, desired);
    let whole = diff.unified_diff().context_radius(CONTEXT).to_string();
    let mut lines = whole.split_terminator('\n');
    let mut kept: Vec<_> = lines.by_ref().take(MOST_LINES).map(shortened).collect();
    if let more @ 1.. = lines.count() {
        kept.push(format!("[TRUNCATED: {more} more lines]"));
    }
    Some(kept.join("\n").into())
}

/// Each side is put together again, since a secret may span lines.
pub(crate) fn shows_secret(host: &dyn Host, diff: &str) -> bool {
    ['-', '+'].into_iter().any(|sign| {
        let lines = diff.split('\n').filter_map(|line| line.strip_prefix([sign, ' ']));
        let side = lines.collect::<Vec<_>>().join("\n");
        host.redact(&side) != side
    })
}

fn shortened(line: &str) -> String {
    shorten(line, MOST_CHARACTERS, TRUNCATED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_differing_texts_of_several_lines_have_a_diff() {
        assert_eq!(unified("a\n", "b\n"), None);
        assert_eq!(unified("a\nb", "a\nb"), None);
        assert_eq!(&*unified("", "a\nb\n").unwrap(), "@@ -0,0 +1,2 @@\n+a\n+b");
    }

    #[test]
    fn line_ends_count() {
        assert_eq!(&*unified("a\r\nb\n", "a\nb\n").unwrap(), "@@ -1,2 +1,2 @@\n-a\r\n+a\n b");
        assert_eq!(
            &*unified("a\nb", "a\nb\n").unwrap(),
            "@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+b"
        );
    }

    #[test]
    fn a_long_diff_says_what_it_leaves_out() {
        let diff = unified("", &("x".repeat(2000) + &"\n".repeat(300))).unwrap();
        let lines: Vec<_> = diff.lines().collect();
        assert_eq!(lines[1], format!("+{}...[TRUNCATED]", "x".repeat(999)));
        assert_eq!(lines[MOST_LINES..], ["[TRUNCATED: 101 more lines]"]);
    }
}
