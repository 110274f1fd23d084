//! Private keys in PEM form.

use std::fmt;

const BEGIN: &str = "-----BEGIN ";

/// It has no `Debug`, because its body is a secret.
pub(crate) struct Armoured<'a> {
    pub label: &'a str,
    /// The base64, without blanks.
    pub body: String,
}

impl<'a> Armoured<'a> {
    /// `text` may have lost its line breaks, as in a secret of Azure Pipelines.
    pub(crate) fn all_in(text: &'a str) -> impl Iterator<Item = Self> {
        text.split(BEGIN).skip(1).filter_map(|block| {
            let (label, rest) = block.split_once("-----")?;
            let body = rest.split("-----END").next()?.split_whitespace().collect();
            label.ends_with("PRIVATE KEY").then_some(Self { label, body })
        })
    }

    /// The body as the program that made it wraps it.
    pub(crate) fn lines(&self) -> String {
        let width = if self.label.starts_with("OPENSSH") { 70 } else { 64 };
        let characters: Vec<char> = self.body.chars().collect();
        characters.chunks(width).map(String::from_iter).collect::<Vec<_>>().join("\n")
    }
}

impl fmt::Display for Armoured<'_> {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (label, lines) = (self.label, self.lines());
        writeln!(to, "{BEGIN}{label}-----\n{lines}\n-----END {label}-----")
    }
}
