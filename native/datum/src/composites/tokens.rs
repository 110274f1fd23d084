//! Replacing `<composite=Name>` with a parameter's value.

use pipeline_model::{Entry, Map, Origin, Result, Text, Value, caseless, suggest};

use super::mistake;
use crate::budget::Budget;
use crate::problems::with_help;

pub(super) struct Tokens<'a> {
    /// The instance, as messages call it.
    pub(super) subject: &'a str,
    pub(super) arguments: &'a Map,
    pub(super) budget: &'a Budget,
}

/// The text before the first token, the name in it, and the text after it.
fn first_token(text: &str) -> Option<(&str, &str, &str)> {
    let opening =
        |(start, _)| Some((start, caseless::strip_prefix(&text[start..], "<composite=")?));
    let (start, inside): (usize, _) = text.match_indices('<').find_map(opening)?;
    let (name, after) = inside.split_once('>')?;
    Some((&text[..start], name.trim(), after))
}

impl Tokens<'_> {
    pub(super) fn replace_in_map(&self, map: &Map) -> Result<Map> {
        let entry = |entry: &Entry| {
            let (value, origin) = self.replace(&entry.value, entry.origin.as_ref())?;
            Ok(Entry { key: entry.key.clone(), value, origin })
        };
        Ok(map.entries().map(entry).collect::<Result<Map>>()?.with_origin(map.origin().cloned()))
    }

    /// The new value, and where it was written: for a whole token, that is with the argument.
    fn replace(&self, value: &Value, origin: Option<&Origin>) -> Result<(Value, Option<Origin>)> {
        let replaced = match value {
            Value::Map(map) => self.replace_in_map(map)?.into(),
            Value::List(items) => {
                items.iter().map(|item| Ok(self.replace(item, origin)?.0)).collect::<Result<_>>()?
            }
            Value::String(text) => match first_token(text) {
                Some(("", name, "")) => {
                    let argument = self.argument(name, origin)?;
                    return Ok((argument.value.clone(), argument.origin.clone()));
                }
                Some(_) => self.embed(text, origin)?.into(),
                None => value.clone(),
            },
            scalar => scalar.clone(),
        };
        Ok((replaced, origin.cloned()))
    }

    fn embed(&self, mut rest: &str, origin: Option<&Origin>) -> Result<Text> {
        let mut text = String::new();
        while let Some((before, name, after)) = first_token(rest) {
            let value = &self.argument(name, origin)?.value;
            if matches!(value, Value::List(_) | Value::Map(_)) {
                let reason = format!(
                    "{} embeds '<composite={name}>' inside a longer string, but its value is a list or a map.",
                    self.subject
                );
                return Err(mistake("CompositeTokenNotText", &reason, origin)
                    .help("Make the token the whole value."));
            }
            text.extend([before, &value.scalar_text().unwrap_or_default()]);
            rest = after;
        }
        Ok((text + rest).into())
    }

    fn argument(&self, name: &str, origin: Option<&Origin>) -> Result<&Entry> {
        let Some(argument) = self.arguments.entry(name) else {
            let reason = format!(
                "{} uses the token '<composite={name}>', but the composite declares no parameter named '{name}'.",
                self.subject
            );
            let help = suggest::did_you_mean(name, self.arguments.keys());
            return Err(with_help(mistake("UnknownCompositeToken", &reason, origin), help));
        };
        self.budget.spend_on(&argument.value).map_err(|error| error.at(origin))?;
        Ok(argument)
    }
}
