//! Text comparison that ignores case as .NET's `OrdinalIgnoreCase` does, in any culture.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

/// The one character that stands for every casing of `character`.
pub fn fold_char(character: char) -> char {
    if character.is_ascii() {
        return character.to_ascii_uppercase();
    }
    let mut upper = character.to_uppercase();
    match (upper.next(), upper.next()) {
        // .NET maps one character to one, and never `ı` or `ſ` into ASCII.
        (Some(only), None) if !only.is_ascii() => only,
        _ => character,
    }
}

/// A spelling that is the same for all texts that are [`eq`].
pub fn fold(text: &str) -> String {
    text.chars().map(fold_char).collect()
}

pub fn eq(left: &str, right: &str) -> bool {
    left.eq_ignore_ascii_case(right) || (!left.is_ascii() && cmp(left, right).is_eq())
}

pub fn cmp(left: &str, right: &str) -> Ordering {
    left.chars().map(fold_char).cmp(right.chars().map(fold_char))
}

pub fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let mut rest = text.chars();
    prefix
        .chars()
        .all(|wanted| rest.next().map(fold_char) == Some(fold_char(wanted)))
        .then_some(rest.as_str())
}

pub fn contains(text: &str, part: &str) -> bool {
    fold(text).contains(&fold(part))
}

/// A key for hash maps that ignores case and keeps its spelling.
#[derive(Clone, Copy, Debug)]
pub struct Caseless<T>(pub T);

impl<T: AsRef<str>> Hash for Caseless<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for character in self.0.as_ref().chars() {
            state.write_u32(fold_char(character).into());
        }
    }
}

impl<T: AsRef<str>> PartialEq for Caseless<T> {
    fn eq(&self, other: &Self) -> bool {
        eq(self.0.as_ref(), other.0.as_ref())
    }
}

impl<T: AsRef<str>> Eq for Caseless<T> {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ignores_case_beyond_ascii() {
        assert!(eq("Größe-Øst", "GRÖßE-øST"));
        assert_eq!(strip_prefix("ÉTÉ/x", "été/"), Some("x"));
    }

    #[test]
    fn keeps_letters_apart_that_dotnet_keeps_apart() {
        assert!(!eq("ı", "I"));
        assert!(!eq("ß", "SS"));
    }
}
