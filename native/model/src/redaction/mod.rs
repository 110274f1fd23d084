//! Keeping secrets out of text, and keeping users' text from acting as a command in a CI log.

mod log_text;
mod public_words;
mod redactor;
mod resource;
mod secrets;
mod view;

pub use log_text::{as_log_line, as_plain_lines, without_colour};
pub use public_words::PublicWords;
pub use redactor::{Redactor, spellings_of};
pub use resource::ResourceSecrets;
pub(crate) use secrets::Agent;
pub use secrets::Secrets;

pub use crate::value::REDACTED;
use crate::{Entry, Value};

/// Anything shorter would blank out ordinary words.
pub const SHORTEST_SECRET: usize = 4;

const SHORTEST_KEY: usize = 12;

/// 256 bits in base64. Anything shorter is taken for a path.
const SHORTEST_KEY_WITH_SLASH: usize = 43;

const SENSITIVE_WORDS: [&str; 7] =
    ["password", "passphrase", "secret", "token", "key", "credential", "connectionstring"];

/// The words in `name` that mark the value under it as a secret.
pub fn sensitive_words(name: &str) -> impl Iterator<Item = &'static str> {
    SENSITIVE_WORDS.into_iter().filter(move |word| {
        name.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    })
}

pub fn is_sensitive_name(name: &str) -> bool {
    sensitive_words(name).next().is_some()
}

/// Whether `value` is taken for a secret because it stands under `name`. A key is an identifier or
/// a path far more often than not, so it must also look the part.
pub fn marks_secret(name: &str, value: &str) -> bool {
    if sensitive_words(name).any(|word| word != "key") {
        let is_flag = ["true", "false"].iter().any(|flag| flag.eq_ignore_ascii_case(value));
        return !is_flag && value.chars().count() >= SHORTEST_SECRET;
    }
    let may_be_path = value.contains('/') && !value.ends_with('=');
    let shortest = if may_be_path { SHORTEST_KEY_WITH_SLASH } else { SHORTEST_KEY };
    value.len() >= shortest && !value.contains('\\') && may_mark_secret(name)
}

/// Whether any value would be taken for a secret under `name`. None is under `SSH_KEY_PATH`.
pub fn may_mark_secret(name: &str) -> bool {
    let ends_with = |word| name.to_ascii_lowercase().ends_with(word);
    sensitive_words(name).any(|word| word != "key" || ends_with("key") || ends_with("keys"))
}

/// Whether a name in `entry`, at any depth, marks the text under it as a secret.
pub fn names_a_secret(entry: &Entry) -> bool {
    let mut is_found = false;
    each_secret_by_name(entry, &mut |_| is_found = true);
    is_found
}

/// Visits each such text. A bare `Key` identifies nearly every resource, and a number is a setting.
pub fn each_secret_by_name(entry: &Entry, visit: &mut dyn FnMut(&str)) {
    each_sensitive(entry, None, &mut |name, text| {
        let is_plain = name.eq_ignore_ascii_case("key") || text.parse::<u32>().is_ok();
        if !is_plain && marks_secret(name, text) {
            visit(text);
        }
    });
}

/// Visits each text and number under a sensitive name, with that name. `outer` is the one above `entry`.
fn each_sensitive(entry: &Entry, outer: Option<&str>, visit: &mut dyn FnMut(&str, &str)) {
    fn within(value: &Value, name: Option<&str>, visit: &mut dyn FnMut(&str, &str)) {
        match (value, name) {
            (Value::String(text), Some(name)) => visit(name, text),
            (Value::Number(number), Some(name)) => visit(name, &number.to_string()),
            (Value::List(items), _) => items.iter().for_each(|item| within(item, name, visit)),
            (Value::Map(map), _) => map.entries().for_each(|it| each_sensitive(it, name, visit)),
            _ => {}
        }
    }
    let own = Some(&*entry.key).filter(|key| is_sensitive_name(key));
    let stronger = outer.filter(|name| sensitive_words(name).any(|word| word != "key"));
    within(&entry.value, stronger.or(own).or(outer), visit);
}
