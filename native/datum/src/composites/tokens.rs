//! Replacing `<composite=Name>` with a parameter's value.

use pipeline_expression::{
    Meaning, QuoteScanner, Quoting, Spot, in_single_quotes, parameter_token, spots,
};
use pipeline_model::{Diagnostic, Entry, Map, Origin, Result, Text, Value, caseless, suggest};
use pipeline_plan::{Kind, keys, refers_to_node};
use pipeline_secrets::{holds_encrypted, uses_secret};

use super::{in_code, mistake};
use crate::budget::Budget;
use crate::problems::with_help;

pub(super) struct Tokens<'a> {
    /// The instance, as messages call it.
    pub(super) subject: &'a str,
    pub(super) arguments: &'a Map,
    pub(super) defaults: &'a Map,
    /// The node's, for the names that it defines.
    pub(super) document: &'a Map,
    pub(super) budget: &'a Budget,
}

/// What a run does with a text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Treatment {
    None,
    /// It is a `literal` property.
    Keeps,
    Expands,
    Runs,
}

/// The text before the first token, the name in it, and the text after it.
fn first_token(text: &str) -> Option<(&str, &str, &str)> {
    let opening =
        |(start, _)| Some((start, caseless::strip_prefix(&text[start..], "<composite=")?));
    let (start, inside): (usize, _) = text.match_indices('<').find_map(opening)?;
    let (name, after) = inside.split_once('>')?;
    Some((&text[..start], name.trim(), after))
}

pub(super) fn has_token(text: &str) -> bool {
    first_token(text).is_some()
}

impl Tokens<'_> {
    pub(super) fn replace_in_member(&self, member: &Map) -> Result<Map> {
        let literal = member.get("literal").map_or(&[][..], Value::items);
        let of_property = |property: &Entry| {
            let is_literal = literal
                .iter()
                .filter_map(Value::as_str)
                .any(|it| caseless::eq(it.trim(), &property.key));
            self.replace_in_entry(
                property,
                if is_literal { Treatment::Keeps } else { Treatment::Expands },
            )
        };
        rebuilt(member, |entry| {
            match (keys::find(keys::RESOURCE, &entry.key).map(|key| &key.kind), &entry.value) {
                (Some(Kind::Condition | Kind::Script), _) => {
                    self.replace_in_entry(entry, Treatment::Runs)
                }
                (_, Value::Map(properties)) if caseless::eq(&entry.key, "properties") => {
                    Ok(Entry { value: rebuilt(properties, of_property)?.into(), ..entry.clone() })
                }
                _ => self.replace_in_entry(entry, Treatment::None),
            }
        })
    }

    fn replace_in_entry(&self, entry: &Entry, treatment: Treatment) -> Result<Entry> {
        let (value, origin) = self.replace(&entry.value, entry.origin.as_ref(), treatment)?;
        Ok(Entry { key: entry.key.clone(), value, origin })
    }

    /// The new value, and where it was written: for a whole token, that is with the argument.
    fn replace(
        &self,
        value: &Value,
        origin: Option<&Origin>,
        treatment: Treatment,
    ) -> Result<(Value, Option<Origin>)> {
        let replaced = match value {
            Value::Map(map) => rebuilt(map, |it| self.replace_in_entry(it, treatment))?.into(),
            Value::List(items) => items
                .iter()
                .map(|item| Ok(self.replace(item, origin, treatment)?.0))
                .collect::<Result<_>>()?,
            Value::String(text) => match first_token(text) {
                Some(("", name, "")) => {
                    let argument = self.argument(name, origin)?;
                    self.refuse_unread_secret(argument, treatment == Treatment::Keeps)?;
                    self.refuse_kept_reference(argument, treatment, origin)?;
                    return Ok((argument.value.clone(), argument.origin.clone()));
                }
                Some(_) => self.embed(text, origin, treatment)?.into(),
                None => value.clone(),
            },
            scalar => scalar.clone(),
        };
        Ok((replaced, origin.cloned()))
    }

    fn embed(&self, mut rest: &str, origin: Option<&Origin>, treatment: Treatment) -> Result<Text> {
        let mut text = String::new();
        let mut scanner = QuoteScanner::new(treatment == Treatment::Runs);
        while let Some((before, name, after)) = first_token(rest) {
            let argument = self.argument(name, origin)?;
            let quoting = match treatment {
                Treatment::Expands | Treatment::Runs => scanner.after(before),
                Treatment::None | Treatment::Keeps => Quoting::Text,
            };
            // In `$<composite=Flag>`, the dollar sign is there already.
            let quoting = if quoting == Quoting::Code && before.ends_with('$') {
                Quoting::Text
            } else {
                quoting
            };
            self.refuse_unread_secret(
                argument,
                treatment == Treatment::Keeps || quoting == Quoting::Verbatim,
            )?;
            self.refuse_kept_reference(argument, treatment, origin)?;
            let given = self.text_of(argument, quoting, origin)?;
            let is_expanded = matches!(treatment, Treatment::Expands | Treatment::Runs);
            let given = match quoting {
                Quoting::Text | Quoting::Expandable if is_expanded => self.ended(given, after),
                Quoting::Code => in_code::written(&argument.value, &given, before, after)
                    .ok_or_else(|| self.respelt(argument, &given, origin))?,
                _ => given,
            };
            text.extend([before, &given]);
            rest = after;
        }
        Ok((text + rest).into())
    }

    /// `given` with braces around a name at its end, which the text `after` it would lengthen.
    fn ended(&self, given: Text, after: &str) -> Text {
        let goes_on =
            after.starts_with(|next: char| next.is_alphanumeric() || "_:?<".contains(next));
        let last = spots(&given).last().filter(|it| goes_on && it.place.end == given.len());
        let (before, name) = given.split_at(last.map_or(given.len(), |it| it.place.start));
        match name.strip_prefix('$') {
            Some(path)
                if !path.starts_with(['{', '('])
                    && !before.ends_with('`')
                    && refers_to_node(name, self.document) =>
            {
                format!("{before}${{{path}}}").into()
            }
            _ => given,
        }
    }

    fn respelt(&self, argument: &Entry, written: &str, origin: Option<&Origin>) -> Diagnostic {
        let reason = format!(
            "{} gives '{}' the number {written}, whose spelling is lost where its token stands in code.",
            self.subject, argument.key
        );
        mistake("CompositeTokenNotText", &reason, origin)
            .help("For the text, put the token in quotes. For the number, leave out the zeros.")
    }

    fn refuse_kept_reference(
        &self,
        Entry { key, value, .. }: &Entry,
        treatment: Treatment,
        origin: Option<&Origin>,
    ) -> Result<()> {
        if treatment == Treatment::Keeps
            && value.as_str().is_some_and(|it| self.is_one_reference(it))
        {
            let reason = format!(
                "{} gives '{key}' an expression, which a literal property does not expand.",
                self.subject
            );
            return Err(mistake("CompositeTokenNotText", &reason, origin)
                .help("Give the value itself, or a handler."));
        }
        Ok(())
    }

    /// Whether `text` is one value of the node, such as `$Port`. In a literal script, `$env:TEMP` is that script's.
    fn is_one_reference(&self, text: &str) -> bool {
        let is_whole = |it: Spot<'_>| {
            it.place.len() == text.len() && !matches!(it.meaning, Meaning::Environment(_))
        };
        spots(text).any(is_whole) && refers_to_node(text, self.document)
    }

    /// What must stand in a longer string to give the argument's value there.
    fn text_of(
        &self,
        Entry { key, value, .. }: &Entry,
        quoting: Quoting,
        origin: Option<&Origin>,
    ) -> Result<Text> {
        let (but, help) = match (value, quoting) {
            (Value::List(_) | Value::Map(_), _) => {
                ("is a list or a map", "Make the token the whole value.")
            }
            (Value::Bool(flag), Quoting::Code) => return Ok(format!("${flag}").into()),
            (Value::Null, _)
                if self.defaults.present(key).is_some_and(|it| it.as_str() != Some("")) =>
            {
                (
                    "is null, which hides the default",
                    "Leave the parameter out, or give '' for no text.",
                )
            }
            (Value::String(text), _) if parameter_token(text).is_some() => (
                "is a <params=…> token, which works only as a whole value",
                "Give $(parameters 'Name').",
            ),
            (Value::String(text), Quoting::Verbatim) if refers_to_node(text, self.document) => (
                "is an expression, which single quotes keep from being expanded",
                "Put the token in double quotes.",
            ),
            (Value::String(text), Quoting::Verbatim) => return Ok(in_single_quotes(text).into()),
            // Those within its own code are not the string's.
            (Value::String(text), Quoting::Expandable) if !text.contains("$(") => {
                return Ok(text.replace("`\"", "\"").replace('"', "`\"").into());
            }
            _ => return Ok(value.written_text().unwrap_or_default()),
        };
        let reason = format!(
            "{} embeds '<composite={key}>' inside a longer string, but its value {but}.",
            self.subject
        );
        Err(mistake("CompositeTokenNotText", &reason, origin).help(help))
    }

    /// An encrypted value is opened in any property, but `$(secret 'NAME')` only where it is expanded.
    fn refuse_unread_secret(
        &self,
        Entry { key, value, origin }: &Entry,
        stays_text: bool,
    ) -> Result<()> {
        if stays_text && uses_secret(value) && !holds_encrypted(value) {
            let reason = format!(
                "{} gives '{key}' a $(secret …), which the composite puts where nothing is expanded.",
                self.subject
            );
            return Err(mistake("SecretOutOfPlace", &reason, origin.as_ref())
                .help("Give an AGE(…) value, or have the composite expand it."));
        }
        Ok(())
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

fn rebuilt(map: &Map, replace: impl Fn(&Entry) -> Result<Entry>) -> Result<Map> {
    Ok(map.entries().map(replace).collect::<Result<Map>>()?.with_origin(map.origin().cloned()))
}
