//! Making a secret known: to the run's redactor, and to the CI agent.

use std::io::{self, Write};

use super::{Host, Script};
use crate::redaction::{Agent, PublicWords, SHORTEST_SECRET, marks_secret};
use crate::{Diagnostic, Handle, Map, Result, Value};

impl dyn Host + '_ {
    /// Keeps `secret` out of every stream and report for the rest of the run.
    pub fn keep_secret(&self, secret: &str) {
        if !self.secrets().learn(secret) {
            return;
        }
        let found = &self.secrets().agent;
        let agent = found.get().copied().unwrap_or_else(|| Agent::reading(self));
        if let Some(agent) = found.get_or_init(|| agent) {
            // Past PowerShell's streams, where a transcript or a redirection would record it.
            let mut output = io::stdout().lock();
            _ = output.write_all(agent.commands(secret).as_bytes()).and_then(|()| output.flush());
        }
    }

    /// [`keep_secret`](Self::keep_secret) for every credential and secure string in `value`.
    pub fn keep_secrets_in(&self, value: &Value) {
        match value {
            Value::Secret(secret) => self.keep_secret(secret.expose()),
            Value::List(items) => items.iter().for_each(|item| self.keep_secrets_in(item)),
            Value::Map(map) => map.values().for_each(|item| self.keep_secrets_in(item)),
            _ => {}
        }
    }

    /// Learns the secrets among the expanded properties of the resource that is being evaluated.
    pub fn keep_secrets_of_resource(&self, properties: &Map) {
        properties.values().for_each(|value| self.keep_secrets_in(value));
        // Code can come by a secret in ways that no analysis follows, as by reading a file.
        let is_found = properties.values().any(|value| self.secrets().occur_in(value));
        let mut own = self.secrets().of_resource_mut();
        own.learn_properties(properties);
        if is_found {
            own.note_read();
        }
    }

    /// Runs code that computes with a secret. What it writes and throws keeps only `public` words.
    pub fn compute_with_secret<T>(
        &self,
        public: &PublicWords,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let outer = self.secrets().computation.replace(Some(public.clone()));
        let outcome = compute().map_err(|error| self.screened(error));
        self.secrets().computation.replace(outer);
        outcome
    }

    fn screened(&self, mut error: Diagnostic) -> Diagnostic {
        let Some(exception) = error.exception.take() else {
            return self.secrets().screen_own(error);
        };
        let screened = self.secrets().screen(&error.message);
        error.message = if screened == self.redact(&error.message) {
            screened
        } else {
            let kind = self.kind_of(exception).unwrap_or_else(|| "error".to_owned());
            format!("{screened} (The rest of this {kind} may quote a secret.)")
        };
        error
    }

    /// The name of the type of `exception`, or of its cause.
    fn kind_of(&self, exception: Handle) -> Option<String> {
        let cause = self.members(&exception, &["InnerException"]).ok()?.pop().flatten();
        let cause = cause.filter(|it| !it.is_null()).unwrap_or(Value::Object(exception));
        let described = self.text_of(&cause).ok()?;
        let name = described.split([':', ' ', '\r', '\n']).next()?.rsplit('.').next()?;
        name.ends_with("Exception").then(|| name.to_owned())
    }

    /// Keeps the value of the environment variable `name` secret, if the name says that it is one.
    pub fn keep_variable_secret(&self, name: &str) {
        if let Some(value) = self.environment_variable(name).filter(|it| marks_secret(name, it)) {
            self.keep_secret(&value);
        }
    }
}

impl Agent {
    /// The agent that reads this process's output itself. With anything in between, such as a
    /// shell that pipes it to `tee`, a command to mask a secret would be what prints it.
    fn reading(host: &dyn Host) -> Option<Self> {
        ["GITHUB_ACTIONS", "TF_BUILD"].iter().find_map(|name| host.environment_setting(name))?;
        let names = host.call(Script::Private("Get-ParentProcessName"), &Map::new()).ok()?;
        Self::among(&names.iter().filter_map(Value::as_str).collect::<Vec<_>>())
    }

    fn among(parents: &[&str]) -> Option<Self> {
        match parents {
            ["Runner.Worker", ..] => Some(Self::GitHub),
            // The PowerShell task starts the step's shell, and passes its output on.
            ["node" | "powershell", "Agent.Worker"] => Some(Self::Azure),
            _ => None,
        }
    }

    /// A command counts only at the start of a line, so each begins with a line break.
    fn commands(self, secret: &str) -> String {
        let (command, percent) = match self {
            Self::GitHub => ("\n::add-mask::", "%25"),
            Self::Azure => ("\n##vso[task.setsecret]", "%AZP25"),
        };
        let lines = secret.split(['\r', '\n']).map(str::trim);
        lines
            .filter(|line| line.chars().count() >= SHORTEST_SECRET)
            .flat_map(|line| [command.to_owned(), line.replace('%', percent), "\n".to_owned()])
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_step_that_the_agent_started_itself_registers_secrets() {
        assert_eq!(Agent::among(&["Runner.Worker", "Runner.Listener"]), Some(Agent::GitHub));
        assert_eq!(Agent::among(&["node", "Agent.Worker"]), Some(Agent::Azure));
        for parents in [["bash", "Runner.Worker"], ["pwsh", "Agent.Worker"], ["bash", "node"]] {
            assert_eq!(Agent::among(&parents), None);
        }
    }

    #[test]
    fn each_line_is_registered_with_its_percent_signs_escaped() {
        assert_eq!(Agent::GitHub.commands("a%0Ab\r\n}\n"), "\n::add-mask::a%250Ab\n");
        assert_eq!(Agent::Azure.commands("100%"), "\n##vso[task.setsecret]100%AZP25\n");
    }
}
