//! Calling git, with a token that reaches one origin and no command line.

use std::path::Path;

use pipeline_model::{Category, Diagnostic, Host, Result};
use pipeline_process::{Command, Output, find_program};

use super::authorization::Authorization;
use super::url::mask_urls_in;

/// Set when we run from a git hook; they would point our calls at the caller's repository.
const REPOSITORY_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"];

const CREDENTIAL_HELPER: &str = r#"!f() { printf 'username=%s\npassword=%s\n' "$PIPELINERUNNER_GIT_USER" "$PIPELINERUNNER_GIT_PASSWORD"; }; f"#;

/// Git, working in one directory.
pub(super) struct Git<'a> {
    host: &'a dyn Host,
    command: Command,
    authorization: Option<Authorization>,
}

impl<'a> Git<'a> {
    pub(super) fn find(
        host: &'a dyn Host,
        directory: &Path,
        authorization: Option<Authorization>,
    ) -> Result<Self> {
        let program = find_program(host, "git").ok_or_else(|| {
            Diagnostic::error("GitNotFound", "[Clone-Repository] git was not found on PATH.")
                .category(Category::NotInstalled)
                .help("Install Git, or check the repository out first and use -Source Local.")
        })?;
        let command =
            Command::new(host, &program).current_dir(directory).env("GIT_TERMINAL_PROMPT", "0");
        let command = REPOSITORY_VARIABLES.into_iter().fold(command, Command::env_remove);
        Ok(Self { host, command, authorization })
    }

    pub(super) fn has_token(&self) -> bool {
        self.authorization.is_some()
    }

    /// Runs a call that stays on this machine, and so gets no token.
    pub(super) fn local(&self, arguments: &[&str]) -> Result<Output> {
        self.run(self.command.clone(), arguments)
    }

    /// Runs a call that talks to the server.
    pub(super) fn remote(&self, arguments: &[&str]) -> Result<Output> {
        let Some(authorization) = &self.authorization else { return self.local(arguments) };
        let output = self.run(self.with_header(authorization), arguments)?;
        if output.succeeded() || !output.stderr.contains("returned error: 30") {
            return Ok(output);
        }
        self.run(self.with_credential_helper(authorization), arguments)
    }

    /// What a failed call printed, on one line and without secrets.
    pub(super) fn complaint(&self, output: &Output) -> String {
        let text = mask_urls_in(&format!("{} {}", output.stdout, output.stderr));
        let text = self.authorization.as_ref().map(|secret| secret.mask(&text)).unwrap_or(text);
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Git would go on sending the header to wherever it is redirected, so here it must not follow.
    fn with_header(&self, authorization: &Authorization) -> Command {
        let Authorization { origin, encoded, .. } = authorization;
        // The caller's own entries keep their places.
        let count = self.host.environment_variable("GIT_CONFIG_COUNT");
        let index: u64 = count.and_then(|count| count.parse::<u32>().ok()).map_or(0, u64::from);
        self.command
            .clone()
            .args(["-c", "http.followRedirects=false"])
            .env("GIT_CONFIG_COUNT", (index + 1).to_string())
            .env(format!("GIT_CONFIG_KEY_{index}"), format!("http.{origin}/.extraHeader"))
            .env(format!("GIT_CONFIG_VALUE_{index}"), format!("Authorization: Basic {encoded}"))
    }

    /// Unlike a header, a helper is chosen anew after a redirect, so only the same origin gets the token.
    fn with_credential_helper(&self, authorization: &Authorization) -> Command {
        let Authorization { origin, user, password, .. } = authorization;
        self.command
            .clone()
            // The empty value drops the account's own helpers, which would store the token.
            .args([
                "-c",
                "credential.helper=",
                "-c",
                &format!("credential.{origin}.helper={CREDENTIAL_HELPER}"),
            ])
            .env("PIPELINERUNNER_GIT_USER", user)
            .env("PIPELINERUNNER_GIT_PASSWORD", password)
    }

    fn run(&self, command: Command, arguments: &[&str]) -> Result<Output> {
        command.args(arguments).run(self.host.cancellation())
    }
}
