//! The words that YAML 1.1, and so Ansible, takes for booleans. In our files they are text.

use std::sync::{Arc, LazyLock};

use crate::Text;

/// Every unquoted word of a file is one of these very texts. So all code sees plain text, and a
/// template can still tell `no` from `'no'`, as Ansible does.
static UNQUOTED: LazyLock<Vec<Text>> = LazyLock::new(|| {
    "yes Yes YES no No NO on On ON off Off OFF".split(' ').map(Text::from).collect()
});

/// `text`, as a YAML file gives it without quotes.
pub fn unquoted(text: &str) -> Text {
    let is_short = text.len() <= "yes".len();
    let word = is_short.then(|| UNQUOTED.iter().find(|word| ***word == *text)).flatten();
    word.cloned().unwrap_or_else(|| text.into())
}

/// Whether `text` is `yes`, `no`, `on` or `off`, and was written without quotes.
pub fn is_unquoted_word(text: &Text) -> bool {
    UNQUOTED.iter().any(|word| Arc::ptr_eq(word, text))
}

/// What `yes`, `no`, `on`, `off`, `true` or `false` means, in any case.
pub fn boolean_word(text: &str) -> Option<bool> {
    let is_among = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    [(["true", "yes", "on"], true), (["false", "no", "off"], false)]
        .into_iter()
        .find_map(|(words, meaning)| is_among(words).then_some(meaning))
}
