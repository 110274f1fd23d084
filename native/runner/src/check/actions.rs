//! Whether the target and credential blocks of a resource could be used, without using them.

use pipeline_hooks::{check_credential_action, check_target_action};
use pipeline_model::{Diagnostic, Text, Value};

use crate::configuration::Resource;
use crate::runner::Runner;

pub(crate) struct Problem {
    pub part: &'static str,
    pub detail: String,
    code: &'static str,
    /// The resource's key under which the part is written.
    key: &'static str,
    help: Option<String>,
}

impl Problem {
    pub(super) fn into_diagnostic(self, resource: &Resource) -> Diagnostic {
        let message = format!("Resource [{}], {}: {}.", resource.identity, self.part, self.detail);
        let mut error = Diagnostic::error(self.code, message);
        error.help = self.help;
        resource.locate(self.key, error)
    }
}

pub(crate) fn problems(runner: &Runner, resource: &Resource) -> Vec<Problem> {
    let catalog = &runner.options.catalog;
    let not_a_map = |part, key| Problem {
        part,
        key,
        detail: "must be a mapping".to_owned(),
        code: "InvalidResourceKey",
        help: None,
    };
    let missing = |part, key, action: &str, error: Diagnostic| {
        let detail = format!("the action '{action}' does not exist");
        Problem { part, key, detail, code: error.code, help: error.help.clone() }
    };
    let mut problems =
        Vec::from_iter(resource.target().err().map(|_| not_a_map("target", "target")));
    let target = resource.target_action(&runner.settings.target);
    problems.extend(
        check_target_action(catalog, &target)
            .err()
            .map(|error| missing("target", "target", &target, error)),
    );
    for (part, key, block) in credential_blocks(resource) {
        problems.extend(match action_of(block) {
            None => Some(not_a_map(part, key)),
            Some(action) => check_credential_action(catalog, &action)
                .err()
                .map(|e| missing("credential", key, &action, e)),
        });
    }
    problems
}

pub(crate) fn credential_actions(resource: &Resource) -> Vec<Text> {
    credential_blocks(resource).filter_map(|(.., block)| action_of(block)).collect()
}

/// Each block's name in messages, the resource's key that holds it, and the block.
fn credential_blocks(
    resource: &Resource,
) -> impl Iterator<Item = (&'static str, &'static str, &Value)> {
    let of_target =
        resource.target().ok().flatten().and_then(|target| target.present("credential"));
    let own = resource.keys.present("resourceCredential");
    let own = own.map(|block| ("resourceCredential", "resourceCredential", block));
    own.into_iter().chain(of_target.map(|block| ("target.credential", "target", block)))
}

/// `None` for a block that is not a map.
fn action_of(block: &Value) -> Option<Text> {
    let written = block.as_map()?.get("action").and_then(Value::scalar_text);
    Some(
        written
            .as_deref()
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .unwrap_or("Environment")
            .into(),
    )
}
