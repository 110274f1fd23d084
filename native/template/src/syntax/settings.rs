//! A first line such as `#jinja2: lstrip_blocks: True`.

use super::literals;
use crate::fault::{Fault, Outcome, fail};

const MARK: &str = "#jinja2:";

/// The defaults are those of Ansible's `template` module.
#[derive(Clone)]
pub(crate) struct Settings {
    pub(super) trim_blocks: bool,
    pub(super) lstrip_blocks: bool,
    pub(super) keep_trailing_newline: bool,
    /// Without one, lines end as they do in the file.
    pub(super) newline_sequence: Option<String>,
    pub(super) block: [String; 2],
    pub(super) variable: [String; 2],
    pub(super) comment: [String; 2],
}

impl Settings {
    /// The settings that `text` asks for, and where its template begins.
    pub(crate) fn of(text: &str) -> Outcome<(Self, usize)> {
        let mut settings = Self {
            trim_blocks: true,
            lstrip_blocks: false,
            keep_trailing_newline: false,
            newline_sequence: None,
            block: ["{%", "%}"].map(String::from),
            variable: ["{{", "}}"].map(String::from),
            comment: ["{#", "#}"].map(String::from),
        };
        let Some(rest) = text.strip_prefix(MARK) else { return Ok((settings, 0)) };
        let Some((line, template)) = rest.split_once('\n') else {
            return fail(format!("no template follows the '{MARK}' line"));
        };
        for pair in line.split(',') {
            let Some((key, value)) = pair.split_once(':') else {
                return fail(format!("each setting after '{MARK}' must be written 'name: value'"));
            };
            settings.set(key.trim(), value.trim())?;
        }
        Ok((settings, text.len() - template.len()))
    }

    fn set(&mut self, key: &str, value: &str) -> Outcome<()> {
        let wrong = |kind| Fault::new(format!("the setting '{key}' must be {kind}"));
        let flag = || match value {
            "True" => Ok(true),
            "False" => Ok(false),
            _ => Err(wrong("True or False")),
        };
        let text = || match literals::text(value) {
            Ok((text, length)) if length == value.len() && !text.is_empty() => Ok(text),
            _ => Err(wrong("a text in quotes")),
        };
        match key {
            "trim_blocks" => self.trim_blocks = flag()?,
            "lstrip_blocks" => self.lstrip_blocks = flag()?,
            "keep_trailing_newline" => self.keep_trailing_newline = flag()?,
            "newline_sequence" => {
                let known = Some(text()?).filter(|it| matches!(&**it, "\n" | "\r\n" | "\r"));
                self.newline_sequence = Some(known.ok_or_else(|| wrong(r"'\n', '\r\n' or '\r'"))?);
            }
            "block_start_string" => self.block[0] = text()?,
            "block_end_string" => self.block[1] = text()?,
            "variable_start_string" => self.variable[0] = text()?,
            "variable_end_string" => self.variable[1] = text()?,
            "comment_start_string" => self.comment[0] = text()?,
            "comment_end_string" => self.comment[1] = text()?,
            _ => return fail(format!("there is no setting '{key}'")),
        }
        Ok(())
    }
}
