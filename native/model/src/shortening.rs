//! Cutting a text that is too long to show.

use std::borrow::Cow;

/// Stands where a text in a report was cut. The redactor knows it, so a secret that is learnt after
/// the cut is still found by what is left of it.
pub const TRUNCATED: &str = "...[TRUNCATED]";

/// `text`, or its first `longest` characters and `mark`. Redact first: half a secret is not recognised.
pub fn shorten(text: &str, longest: usize, mark: &str) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}{mark}", &text[..end]),
        None => text.to_owned(),
    }
}

/// `text`, or past `longest` characters its beginning and its end, where a program gives its reason.
/// Each takes a quarter of that at most, so a message that quotes it is not cut again.
pub fn abridged(text: &str, longest: usize) -> Cow<'_, str> {
    if text.chars().nth(longest).is_none() {
        return text.into();
    }
    let start = text.char_indices().nth_back(longest / 4).map_or(0, |(at, _)| at);
    let ending = text[start..].trim_end();
    // The redactor knows each line of a secret, but not the end of one.
    let whole = ending.find('\n').or_else(|| ending.find(' ')).map_or("", |at| &ending[at..]);
    (shorten(text, longest / 4, TRUNCATED) + whole).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_keeps_its_beginning_and_its_last_whole_lines_or_words() {
        let long = format!("Größe{}", "é".repeat(40));
        assert_eq!(abridged(&format!("{long}\nab\nc\n"), 32), "Größeééé...[TRUNCATED]\nab\nc");
        assert_eq!(abridged(&format!("{long}: full"), 32), "Größeééé...[TRUNCATED] full");
        assert_eq!(abridged("123456789", 8), "12...[TRUNCATED]");
        assert_eq!(abridged("12345678", 8), "12345678");
    }
}
