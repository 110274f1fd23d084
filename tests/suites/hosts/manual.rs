//! The examples of the manual.

use std::fs;

use pipeline_test_support::repository;

/// The code blocks in that language of a page in `docs`.
pub(crate) fn blocks(page: &str, language: &str) -> Vec<String> {
    let page = fs::read_to_string(repository().join("docs").join(page)).unwrap();
    let blocks = page.split("```").filter_map(|it| it.strip_prefix(language)?.strip_prefix('\n'));
    blocks.map(str::to_owned).collect()
}
