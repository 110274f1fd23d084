//! Placeholders in a built-in resource's properties that nothing fills, and that would be written as they stand.

use pipeline_expression::{Meaning, spots};
use pipeline_model::Diagnostic;

use super::Analysis;
use super::sites::texts_in;

impl Analysis<'_> {
    /// An error for each text that holds one.
    pub fn unfilled_placeholders(&self) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for resource in self.configuration.resources.iter().filter(|it| it.built_in().is_some()) {
            let properties =
                resource.properties.entries().filter(|it| !resource.is_literal(&it.key));
            for (key, written) in
                properties.flat_map(|entry| texts_in(entry).into_iter().map(|it| (&entry.key, it)))
            {
                let Some((what, advice)) = self.placeholder_in(written.text) else { continue };
                let message = format!(
                    "The {key} of [{}] holds {what}, which would stay as it is written.",
                    resource.identity
                );
                let help =
                    format!("{advice} To keep the text, add {key} to the resource's 'literal'.");
                let error = Diagnostic::error("UnfilledPlaceholder", message).help(help);
                errors.push(resource.locate("properties", error.at(written.origin)));
            }
        }
        errors
    }

    fn placeholder_in(&self, text: &str) -> Option<(String, String)> {
        // The compile leaves none, so this is a ready-made file.
        if text
            .split_once("[x=")
            .is_some_and(|(_, rest)| rest.starts_with(['{', '"']) && rest.contains("=]"))
        {
            return Some((
                "a handler".into(),
                "Handlers run only in a repository with a Datum.yml.".into(),
            ));
        }
        // `spots` parses each `$( )` that it passes.
        if !text.contains("{{") {
            return None;
        }
        let is_of_node = |name| {
            self.configuration.variables.contains_key(name)
                || self.configuration.parameters.contains_key(name)
        };
        spots(text).filter(|spot| text[spot.place.clone()].starts_with("{{")).find_map(|spot| {
            let (name, ours) = match spot.meaning {
                Meaning::Name(name) if is_of_node(name) => (name, format!("${{{name}}}")),
                Meaning::Name(name @ ("inventory_hostname" | "nodeName")) => {
                    (name, "$(nodeName)".into())
                }
                _ => return None,
            };
            Some((
                format!("{{{{ {name} }}}}"),
                format!("Jinja works only in a template. Write {ours}."),
            ))
        })
    }
}
