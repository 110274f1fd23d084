//! The examples of the manual.

use std::fs;

use crate::repository;

/// A fenced block of a page.
#[derive(Clone, Debug)]
pub struct Block {
    pub language: String,
    pub text: String,
}

impl Block {
    /// The file that its first line names in a comment, as `# Roles/Web.yml` does.
    pub fn file_name(&self) -> Option<&str> {
        let first = self.text.lines().next()?.trim_start_matches('{').strip_prefix("# ")?;
        Some(first.trim_end_matches(" #}")).filter(|it| it.contains('.') && !it.contains(' '))
    }
}

/// The text of a page in `docs`.
pub fn page(name: &str) -> String {
    fs::read_to_string(repository().join("docs").join(name)).unwrap()
}

pub fn blocks(markdown: &str) -> Vec<Block> {
    let fenced = markdown.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n'));
    fenced.map(|(language, text)| Block { language: language.into(), text: text.into() }).collect()
}

/// The texts of a page's blocks in one language.
pub fn examples(name: &str, language: &str) -> Vec<String> {
    blocks(&page(name)).into_iter().filter(|it| it.language == language).map(|it| it.text).collect()
}
