//! The one JSON escape that YAML lacks: a character written as two UTF-16 halves.

/// Replaces each `\uD83D\uDE00` pair in JSON text with the character that it stands for.
pub(super) fn join_surrogates(json: &str) -> String {
    let mut joined = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(start) = rest.find('\\') {
        joined.push_str(&rest[..start]);
        rest = &rest[start..];
        let length = if let Some(character) = leading_pair(rest) {
            joined.push(character);
            r"\uD83D\uDE00".len()
        } else {
            let length = if rest.starts_with(r"\\") { 2 } else { 1 };
            joined.push_str(&rest[..length]);
            length
        };
        rest = &rest[length..];
    }
    joined + rest
}

fn leading_pair(text: &str) -> Option<char> {
    let half = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix(r"\u")?, 16).ok();
    char::decode_utf16([half(0)?, half(6)?]).next()?.ok().filter(|joined| joined.len_utf16() == 2)
}
