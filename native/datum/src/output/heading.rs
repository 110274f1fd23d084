//! The comments with which a compiled file begins: that it is one, for which node, and from where.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use pipeline_hooks::Home;

const COMPILED: &str = "# Compiled by Dsc.PipelineRunner for the node ";
const SOURCE: &str = "# Source: ";

/// Outside Git it says nothing of `home`, so that the same input gives the same bytes anywhere.
pub(super) fn of(node: &str, home: &Home) -> String {
    let portable = home.path.is_some().then(|| serde_json::json!(home.portable()));
    first_line(node) + &portable.map(|home| format!("{SOURCE}{home}\n")).unwrap_or_default()
}

/// A copy that a user saved under another name does not count.
pub(super) fn is_ours(path: &Path, node: &str) -> bool {
    let line = first_line(node);
    let mut start = vec![0; line.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == line.as_bytes()
}

/// That of the configuration from which `file` was compiled, or else its own.
pub fn home_of(file: &Path) -> Home {
    let opened = File::open(file).into_iter();
    let mut lines = opened.flat_map(|it| BufReader::new(it).lines().map_while(Result::ok));
    if !lines.next().is_some_and(|line| line.contains(COMPILED)) {
        return Home::of(file);
    }
    lines
        .next()
        .and_then(|line| serde_json::from_str(line.strip_prefix(SOURCE)?).ok())
        .unwrap_or_default()
}

fn first_line(node: &str) -> String {
    format!("{COMPILED}{node:?}. The next compile replaces it.\n")
}
