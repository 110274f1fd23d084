//! Writes values as block YAML that reads back to the same values, spelling included.

use std::fmt::Write;

use super::scalar;
use crate::{Category, Diagnostic, Map, Number, Result, Value, is_unquoted_word, limits};

/// Fails on a secret or a PowerShell object, which have no place in a file.
pub fn to_yaml(document: &Map) -> Result<String> {
    let mut yaml = String::new();
    if document.is_empty() {
        yaml.push_str("{}\n");
    }
    write_map(&mut yaml, document, 0, false)?;
    Ok(yaml)
}

/// `on_open_line` says that the first entry follows a `- ` that is already written.
fn write_map(yaml: &mut String, map: &Map, indent: usize, on_open_line: bool) -> Result<()> {
    for (index, entry) in map.entries().enumerate() {
        if index > 0 || !on_open_line {
            pad(yaml, indent);
        }
        // YAML finds the colon of a key only within 1024 characters, escapes included.
        if entry.key.len() > 128 {
            yaml.push_str("? ");
            write_text(yaml, &entry.key);
            yaml.push('\n');
            pad(yaml, indent);
        } else {
            write_text(yaml, &entry.key);
        }
        yaml.push(':');
        write_value(yaml, &entry.value, indent + 2, false)
            .map_err(|e| e.at(entry.origin.as_ref()))?;
    }
    Ok(())
}

fn write_value(yaml: &mut String, value: &Value, indent: usize, is_item: bool) -> Result<()> {
    if yaml.len() as u64 > limits::FILE_BYTES {
        let message =
            format!("The compiled file would be larger than {} MiB.", limits::FILE_BYTES >> 20);
        return Err(Diagnostic::error("FileTooLarge", message).category(Category::LimitsExceeded));
    }
    match value {
        Value::Map(map) if !map.is_empty() => {
            yaml.push(if is_item { ' ' } else { '\n' });
            return write_map(yaml, map, indent, is_item);
        }
        Value::List(items) if !items.is_empty() => {
            yaml.push('\n');
            return items.iter().try_for_each(|item| {
                pad(yaml, indent);
                yaml.push('-');
                write_value(yaml, item, indent + 2, true)
            });
        }
        Value::Map(_) => yaml.push_str(" {}"),
        Value::List(_) => yaml.push_str(" []"),
        Value::Null => yaml.push_str(" null"),
        Value::Bool(flag) => _ = write!(yaml, " {flag}"),
        Value::Number(Number::Double(real)) => _ = write!(yaml, " {real:?}"),
        Value::Number(number) => _ = write!(yaml, " {}", number.spelling()),
        Value::String(word) if is_unquoted_word(word) => _ = write!(yaml, " {word}"),
        Value::String(text) => {
            yaml.push(' ');
            write_text(yaml, text);
        }
        Value::Secret(_) | Value::Object(_) => {
            let message = format!("A {} cannot be written to a file.", value.type_name());
            return Err(Diagnostic::error("UnwritableValue", message));
        }
    }
    yaml.push('\n');
    Ok(())
}

fn write_text(yaml: &mut String, text: &str) {
    if is_safe_without_quotes(text) {
        yaml.push_str(text);
    } else if text.contains(needs_escape) {
        write_escaped(yaml, text);
    } else {
        _ = write!(yaml, "'{}'", text.replace('\'', "''"));
    }
}

/// Holds for readers of YAML 1.1 too, which take `yes` and `off` for booleans.
fn is_safe_without_quotes(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || matches!(c, '/' | '$' | '_'))
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || " _-./$()".contains(c))
        && !["y", "n", "yes", "no", "on", "off"].iter().any(|word| text.eq_ignore_ascii_case(word))
        && (text.len() > "false".len() || scalar::plain(text).as_str().is_some())
}

fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn write_escaped(yaml: &mut String, text: &str) {
    yaml.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => yaml.extend(['\\', character]),
            '\n' => yaml.push_str("\\n"),
            '\t' => yaml.push_str("\\t"),
            other if needs_escape(other) => _ = write!(yaml, "\\u{:04X}", u32::from(other)),
            other => yaml.push(other),
        }
    }
    yaml.push('"');
}

fn pad(yaml: &mut String, indent: usize) {
    yaml.extend(std::iter::repeat_n(' ', indent));
}
