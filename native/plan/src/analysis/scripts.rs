//! What a built-in resource's script means for its shell, and PowerShell would expand first.
//! `$(mktemp)` would run on the runner, even in the check.

use pipeline_expression::{embedded_expressions, escapes};
use pipeline_model::{Diagnostic, Value};

use super::Analysis;
use crate::resource::Resource;

/// PowerShell has these too, with the runner's values.
const SHELL_VARIABLES: [&str; 2] = ["HOME", "PWD"];

impl Analysis<'_> {
    /// An error for each such script.
    pub fn misread_scripts(&self) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for resource in &self.configuration.resources {
            let scripts = self
                .configuration
                .built_in_sites_of(resource)
                .filter(|(property, _)| property.is_code);
            for (property, site) in scripts {
                let Some(what) = self.shells_own(resource, site.text) else { continue };
                let (key, identity) = (&property.name, &resource.identity);
                let message = format!(
                    "The {key} of [{identity}] holds {what}, which would be expanded before its shell sees it."
                );
                let help = format!(
                    "If it is for the shell, add {key} to the resource's 'literal'. If it is not, use a variable or one of the functions."
                );
                errors.push(resource.locate(
                    "properties",
                    Diagnostic::error("AmbiguousScript", message).help(help).at(site.origin),
                ));
            }
        }
        errors
    }

    /// It quotes no more than a name, since the script may hold a password.
    fn shells_own(&self, resource: &Resource, script: &str) -> Option<String> {
        if escapes(script).any(|escaped| !"$`".contains(escaped)) {
            return Some("a backtick".to_owned());
        }
        // `$((using 'A').Port)` begins alike, and `C:\$Site` is a path.
        if embedded_expressions(script).any(|code| code.starts_with("$((") && code.ends_with("))"))
        {
            return Some("$(( ))".to_owned());
        }
        if [r" \$", r#""\$"#].iter().any(|escape| script.contains(escape)) {
            return Some(r"\$".to_owned());
        }
        if !self.evaluator.reach(script, None).is_some_and(|it| it.is_confined) {
            return Some("a command or a method in $( ), or a variable such as $$".to_owned());
        }
        let environment = resource.properties.get("Environment").and_then(Value::as_map);
        let is_the_shells = |name: &str| {
            SHELL_VARIABLES.contains(&name)
                || environment.is_some_and(|it| it.keys().any(|key| key == name))
                || sets(script, name)
        };
        self.evaluator
            .inserted_names(script)
            .into_iter()
            .find(|name| is_the_shells(name))
            .map(|name| format!("${name}"))
    }
}

/// Whether the script gives a variable of its own that `name`. `Port=$Port` only passes the node's on.
fn sets(script: &str, name: &str) -> bool {
    let words: Vec<_> = script
        .split(|c: char| c.is_whitespace() || ";&|(".contains(c))
        .filter(|it| !it.starts_with('-'))
        .collect();
    let is_assigned = |word: &&str| {
        let value = word.strip_prefix(name).and_then(|rest| rest.strip_prefix('='));
        value.is_some_and(|it| !it.contains(&format!("${name}")))
    };
    words.iter().any(is_assigned)
        || words.windows(2).any(|pair| matches!(pair[0], "for" | "read") && pair[1] == name)
}
