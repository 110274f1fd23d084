use pipeline_model::Result;
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Lines;
use super::content::WITHHELD;
use crate::Context;
use crate::disk::{Attributes, LocalPath, Place, Status, Validator, Way};
use crate::error::{failed, require};
use crate::resource::{Difference, Ensure, Properties, Resource};

/// One line of a file whose other lines are left alone.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Line {
    /// The file, which must exist.
    path: LocalPath,
    /// `Absent` removes every line that `Match` finds or, without that, each that equals `Line`.
    #[serde(default)]
    ensure: Ensure,
    /// The whole line. Case and blanks count, and a line that is commented out is another line.
    #[serde(rename = "Line")]
    text: Option<String>,
    /// A regular expression for the line that `Line` replaces. If it finds none, `Line` is added.
    #[serde(rename = "Match")]
    pattern: Option<Pattern>,
    /// Replaces every line that `Match` finds. Without it, finding several is an error.
    #[serde(default)]
    replace_all: bool,
    /// A regular expression. Only the lines above the first one that it finds count, and a new line is added just above that one.
    before: Option<Pattern>,
    #[serde(flatten)]
    attributes: Attributes,
    /// A command that must succeed before the new file takes the place of the old. `%s` is the new file.
    #[schemars(example = &"sshd -t -f %s")]
    validate: Option<Validator>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = without_line_end(&text);
        if text.contains(|c: char| c.is_control() && c != '\t') {
            return Err(r"A regular expression holds a control character. Write it in single quotes, where \b stays as it is.".to_owned());
        }
        if text.is_empty() {
            return Err("A regular expression is empty, so it would find every line.".to_owned());
        }
        Regex::new(text).map(Self).map_err(|cause| {
            let cause = cause.to_string();
            let reason = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
            format!("'{text}' is no regular expression: {reason}.")
        })
    }
}

impl Pattern {
    /// A byte of another encoding counts as one character.
    fn finds(&self, line: &[u8]) -> bool {
        self.0.is_match(&String::from_utf8_lossy(line))
    }
}

/// YAML's `|` and `>` end a text with a line break.
fn without_line_end(text: &str) -> &str {
    text.trim_end_matches(['\r', '\n'])
}

impl Properties for Line {
    const KEYS: &[&str] = &["Path", "Match"];
    const PATHS: &[&str] = &["Path"];
    const PLACE: &[&str] = &["Path"];
    const CODE: &[&str] = &["Validate"];

    fn check(&self) -> Result<()> {
        let is_known =
            self.text.is_some() || (self.ensure == Ensure::Absent && self.pattern.is_some());
        require(self.text.is_none() || !self.text().is_empty(), "Line is empty.")?;
        require(is_known, "Give the Line. Only to remove lines will Match alone do.")?;
        require(
            !self.text().contains(['\n', '\r', '\0']),
            "Line holds a line break. Use one resource for each line, or Builtin/File.",
        )
    }
}

impl Resource for Line {
    fn test(&self, context: &Context<'_>) -> Result<Vec<Difference>> {
        let way = Way::through(context, &self.path)?;
        let Some((place, status)) = way.found()? else {
            let missing = Difference::new("Line", self.text(), "The file does not exist");
            return Ok(Vec::from_iter((self.ensure == Ensure::Present).then_some(missing)));
        };
        let mut differences = Vec::from_iter(self.difference_in_lines(place, status)?);
        differences.extend(self.attributes.differences(context, status.access)?);
        if self.ensure == Ensure::Present {
            differences.extend(self.attributes.exposure(context, (place, status)));
        }
        Ok(differences)
    }

    fn set(&self, context: &Context<'_>) -> Result<()> {
        let way = Way::through(context, &self.path)?;
        match way.found()? {
            Some((place, status)) => self.apply(context, place, status),
            None if self.ensure == Ensure::Absent => Ok(()),
            None => Err(failed(format!(
                "The file '{}' does not exist. Correct the path, or add a Builtin/File before this resource.",
                self.path
            ))),
        }
    }

    fn get(&self, context: &Context<'_>) -> Result<Value> {
        let way = Way::through(context, &self.path)?;
        let found = way.found()?;
        let lines = found
            .map(|(place, status)| Lines::read(place, status))
            .transpose()?
            .unwrap_or_default();
        let line = self.own_part(&lines).find(|line| self.is_meant(line) || self.is_equal(line));
        let is_shown = found.is_some_and(|(place, status)| place.is_public(status.access.mode))
            && !context.holds_secret;
        let mut state =
            json!({ "Path": self.path.to_string(), "Ensure": Ensure::of(line.is_some()) });
        // What is not shown has no key. A null would be copied as an empty text.
        if is_shown || line.is_none() {
            state["Line"] = line.map(String::from_utf8_lossy).into();
        }
        Ok(state)
    }
}

impl Line {
    fn difference_in_lines(&self, place: &Place, status: Status) -> Result<Option<Difference>> {
        let lines = Lines::read(place, status)?;
        if self.edit(&lines)? == lines {
            return Ok(None);
        }
        let found = self.meant(&lines).map(|(_, line)| String::from_utf8_lossy(line));
        let actual = match found.collect::<Vec<_>>() {
            none if none.is_empty() => Value::Null,
            _ if self.attributes.is_private(place, status) => WITHHELD.into(),
            found => found.join("\n").into(),
        };
        let desired = (self.ensure == Ensure::Present).then(|| self.text());
        Ok(Some(Difference::new("Line", desired, actual)))
    }

    fn apply(&self, context: &Context<'_>, place: &Place, status: Status) -> Result<()> {
        let (lines, access) = (Lines::read(place, status)?, self.attributes.resolve(context)?);
        if self.ensure == Ensure::Present {
            self.attributes.refuse_exposure(context, (place, status))?;
        }
        let edited = self.edit(&lines)?;
        if edited == lines {
            return place.give(access);
        }
        edited.write(context, (place, Some(status)), access, self.validate.as_ref())
    }

    fn text(&self) -> &str {
        without_line_end(self.text.as_deref().unwrap_or_default())
    }

    fn is_equal(&self, line: &[u8]) -> bool {
        self.text.is_some() && line == self.text().as_bytes()
    }

    fn is_meant(&self, line: &[u8]) -> bool {
        self.pattern.as_ref().map_or_else(|| self.is_equal(line), |it| it.finds(line))
    }

    /// The lines above the one that `Before` finds. That is never the resource's own.
    fn own_part<'a>(&self, lines: &'a Lines) -> impl Iterator<Item = &'a [u8]> {
        let is_own = |line: &[u8]| self.is_meant(line) || self.is_equal(line);
        lines.iter().take_while(move |line| {
            is_own(line) || !self.before.as_ref().is_some_and(|it| it.finds(line))
        })
    }

    /// Each with its index.
    fn meant<'a>(&self, lines: &'a Lines) -> impl Iterator<Item = (usize, &'a [u8])> {
        self.own_part(lines).enumerate().filter(|(_, line)| self.is_meant(line))
    }

    fn edit(&self, lines: &Lines) -> Result<Lines> {
        let (mut edited, meant): (_, Vec<_>) = (lines.clone(), self.meant(lines).collect());
        if self.ensure == Ensure::Absent {
            edited.remove(meant.iter().map(|it| it.0));
            return Ok(edited);
        }
        if meant.len() > 1
            && !self.replace_all
            && !meant.iter().all(|(_, line)| self.is_equal(line))
        {
            // One program heeds the first of them, and another the last.
            let numbers: Vec<_> =
                meant.iter().take(10).map(|(index, _)| (index + 1).to_string()).collect();
            return Err(failed(format!(
                "Match finds {} lines of '{}': {}. Make it find one, or give 'ReplaceAll: true'.",
                meant.len(),
                self.path,
                numbers.join(", ")
            )));
        }
        for (index, _) in &meant {
            edited.replace(*index, self.text());
        }
        if !self.own_part(&edited).any(|line| self.is_equal(line)) {
            edited.insert(self.own_part(lines).count(), self.text());
        }
        Ok(edited)
    }
}
