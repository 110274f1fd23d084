//! Cutting a text that is too long to show.

/// `text`, or its first `longest` characters and `mark`. Redact first: half a secret is not recognised.
pub fn shorten(text: &str, longest: usize, mark: &str) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}{mark}", &text[..end]),
        None => text.to_owned(),
    }
}
