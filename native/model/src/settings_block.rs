//! Reading settings strictly: a known setting with an unknown value is an error.

use std::ops::RangeInclusive;

use crate::{Diagnostic, Map, Result, Text, Value, caseless, suggest};

/// A map of settings, with the dotted name that messages call it by. Blank counts as unset.
#[derive(Clone, Debug)]
pub struct SettingsBlock {
    name: String,
    values: Map,
}

impl SettingsBlock {
    pub fn new(name: impl Into<String>, values: Map) -> Self {
        Self { name: name.into(), values }
    }

    pub fn values(&self) -> &Map {
        &self.values
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values.present(key).filter(|value| value.as_str().is_none_or(|t| !t.trim().is_empty()))
    }

    pub fn text(&self, key: &str) -> Result<Option<Text>> {
        self.read(key, "a single value", |text| Some(text.into()))
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.choice(key, &[("true", true), ("false", false)])
    }

    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        let expected = match names.split_last() {
            Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
            _ => names.concat(),
        };
        self.read(key, &expected, |text| {
            choices.iter().find(|(name, _)| caseless::eq(name, text)).map(|(_, choice)| *choice)
        })
    }

    pub fn whole_number(&self, key: &str, range: RangeInclusive<u64>) -> Result<Option<u64>> {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        self.read(key, &expected, |text| text.parse().ok().filter(|number| range.contains(number)))
    }

    /// The block under `key`, which is empty when unset.
    pub fn block(&self, key: &str) -> Result<Self> {
        let values = match self.get(key) {
            None => Map::new(),
            Some(Value::Map(values)) => values.clone(),
            Some(_) => return Err(self.invalid(key, "a mapping")),
        };
        Ok(Self::new(format!("{}.{key}", self.name), values))
    }

    /// A warning for each key that is not in `known` but is close to one that is.
    pub fn near_misses(&self, known: &[&str]) -> Vec<Diagnostic> {
        let unknown = |key: &&str| !known.iter().any(|name| caseless::eq(name, key));
        let warn = |key: &str| {
            let help = suggest::did_you_mean(key, known.iter().copied())?;
            let message = format!("{}.{key} is not a known setting.", self.name);
            Some(
                Diagnostic::warning("UnknownSetting", message)
                    .help(help)
                    .at(self.values.origin_of(key)),
            )
        };
        self.values.keys().filter(unknown).filter_map(warn).collect()
    }

    pub fn invalid(&self, key: &str, expected: &str) -> Diagnostic {
        let value = self.values.get(key).unwrap_or(&Value::Null);
        let found = value
            .scalar_text()
            .map_or_else(|| format!("a {}", value.type_name()), |text| format!("'{text}'"));
        let message = format!("{}.{key} is {found}; expected {expected}.", self.name);
        Diagnostic::error("InvalidSetting", message).at(self.values.origin_of(key))
    }

    fn read<T>(
        &self,
        key: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let parse = |value: &Value| value.scalar_text().and_then(|text| parse(text.trim()));
        self.get(key)
            .map(|value| parse(value).ok_or_else(|| self.invalid(key, expected)))
            .transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map;

    fn block(values: Map) -> SettingsBlock {
        SettingsBlock::new("Settings", values)
    }

    #[test]
    fn a_quoted_false_is_false_and_blank_is_unset() {
        let settings = block(map! { "Allow" => "False", "Other" => " " });
        assert_eq!(settings.flag("allow").unwrap(), Some(false));
        assert_eq!(settings.flag("other").unwrap(), None);
    }

    #[test]
    fn an_unknown_value_lists_the_choices() {
        let choices = [("None", 0), ("Drift", 1), ("Full", 2)];
        let error = block(map! { "State" => "All" }).choice("State", &choices).unwrap_err();
        let expected = "Settings.State is 'All'; expected None, Drift or Full.";
        assert_eq!(error.message, expected);
    }

    #[test]
    fn only_a_near_miss_draws_a_warning() {
        let warnings = block(map! { "Rebot" => "Fail", "Team" => "web" }).near_misses(&["Reboot"]);
        let lines: Vec<_> = warnings.iter().map(Diagnostic::to_line).collect();
        assert_eq!(lines, ["Settings.Rebot is not a known setting. Did you mean 'Reboot'?"]);
    }
}
