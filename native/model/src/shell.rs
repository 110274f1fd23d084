//! Writing a command line for `sh`.

/// `text` as one word in which nothing is special.
pub fn sh_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
