//! Where expanding a built-in resource's property would do harm that its value does not show.

use pipeline_expression::escapes;
use pipeline_model::{Diagnostic, Entry, Map, Result, Value};
use pipeline_resources::Property;

use super::{Analysis, Part, Site};
use crate::resource::Resource;

/// PowerShell has these too, with the runner's values.
const SHELL_VARIABLES: [&str; 2] = ["HOME", "PWD"];

impl Analysis<'_> {
    /// An error for each script with something that is meant for its shell, and that PowerShell would
    /// take. `$(mktemp)` would run on the runner, even in the check.
    pub fn misread_scripts(&self) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for resource in &self.configuration.resources {
            for (entry, _) in expanded(resource).filter(|(_, property)| property.is_code) {
                let sites = self.configuration.sites_in(entry, Part::Property);
                let mut texts = sites.iter().filter(|site| site.token().is_none());
                let Some(what) = texts.find_map(|site| self.shells_own(resource, site)) else {
                    continue;
                };
                let (key, identity) = (&entry.key, &resource.identity);
                let message = format!(
                    "The {key} of [{identity}] holds {what}, which would be expanded before its shell sees it."
                );
                let help = format!(
                    "Add {key} to the resource's 'literal', and hand it values through Environment."
                );
                let error = Diagnostic::error("AmbiguousScript", message)
                    .help(help)
                    .at(entry.origin.as_ref());
                errors.push(resource.locate("properties", error));
            }
        }
        errors
    }

    /// Fails where an expression that came to nothing has emptied a property, or has made a path name
    /// the folder above the one that was meant. `values` are what the properties expanded to.
    pub fn check_blanks(&self, resource: &Resource, values: &Map) -> Result<()> {
        for (entry, property) in expanded(resource) {
            let value = values.get(&entry.key).and_then(Value::as_str);
            let Some((written, value)) = entry.value.as_str().zip(value) else { continue };
            let what = if value.is_empty() && self.evaluator.copies_null(self.host, written) {
                "comes to null"
            } else if property.is_path
                && may_lack_a_name(value)
                && self.evaluator.drops_a_name(self.host, written)
            {
                "has a name in it that comes to nothing"
            } else {
                continue;
            };
            let message =
                format!("{} {what}. Check the variable or key that it reads.", property.name);
            let help =
                "Give that a default with coalesce, or skip the resource with a preCondition.";
            return Err(Diagnostic::error("BlankProperty", message)
                .help(help)
                .at(entry.origin.as_ref()));
        }
        Ok(())
    }

    fn shells_own(&self, resource: &Resource, site: &Site<'_>) -> Option<String> {
        if escapes(site.text).any(|escaped| !"$`".contains(escaped)) {
            return Some("a backtick".to_owned());
        }
        if !self.evaluator.reach(site.text, None).is_some_and(|it| it.is_confined) {
            return Some("a command in $( ), or a variable such as $$".to_owned());
        }
        let environment = resource.properties.get("Environment").and_then(Value::as_map);
        let mut names = environment.into_iter().flat_map(Map::keys).chain(SHELL_VARIABLES);
        names.find(|name| self.evaluator.inserts(site.text, name)).map(|name| format!("${name}"))
    }
}

fn expanded(resource: &Resource) -> impl Iterator<Item = (&Entry, &'static Property)> {
    let definition = resource.built_in();
    let entries = resource
        .properties
        .entries()
        .filter(move |it| definition.is_some() && !resource.is_literal(&it.key));
    entries.filter_map(move |entry| Some((entry, definition?.property(&entry.key)?)))
}

fn may_lack_a_name(path: &str) -> bool {
    path.split(['/', '\\']).any(str::is_empty)
}
