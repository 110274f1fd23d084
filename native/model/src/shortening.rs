//! Cutting a text that is too long to show.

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

/// For a text of more than `longest` characters: its beginning and its last lines, where a program
/// gives its reason. Each takes a quarter of that at most, so a message that quotes it is not cut again.
pub(crate) fn abridged(text: &str, longest: usize) -> Option<String> {
    text.chars().nth(longest)?;
    let (ending, _) = text.char_indices().nth_back(longest / 4)?;
    // The redactor knows each line of a secret, but not the end of one.
    let last_lines = text[ending..].find('\n').map_or("", |at| &text[ending + at..]);
    Some(shorten(text, longest / 4, TRUNCATED) + last_lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_keeps_its_beginning_and_its_last_whole_lines() {
        let long = format!("Größe{}\nab\nc", "é".repeat(40));
        assert_eq!(abridged(&long, 32).unwrap(), "Größeééé...[TRUNCATED]\nab\nc");
        assert_eq!(abridged("123456789", 8).unwrap(), "12...[TRUNCATED]");
        assert_eq!(abridged("12345678", 8), None);
    }
}
