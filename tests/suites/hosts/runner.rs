//! The built module, running inside a host.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde::Deserialize;
use serde_json::{Value, json};
use test_servers::TestHost;

/// One PowerShell for any number of runs.
pub(crate) struct Runner<'a> {
    host: &'a TestHost,
    process: Child,
    answers: BufReader<ChildStdout>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Run {
    pub status: String,
    pub records: Vec<Record>,
    /// All that the run wrote to any stream.
    pub log: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Record {
    pub instance_name: String,
    pub outcome: String,
    pub error_message: Option<String>,
    #[expect(dead_code, reason = "it is printed when a test fails, and searched for secrets")]
    differences: Value,
}

impl<'a> Runner<'a> {
    pub(crate) fn start(host: &'a TestHost) -> Self {
        let script = "/opt/tests/Invoke-Request.ps1";
        host.write(script, include_str!("inside/Invoke-Request.ps1"));
        let mut command = host.command("pwsh");
        command.args(["-NoLogo", "-NoProfile", "-NonInteractive", "-File", script]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        Self { host, process, answers }
    }

    /// Runs a script that calls `Invoke-DscRunner` at most once.
    pub(crate) fn run(&mut self, script: &str) -> Run {
        writeln!(self.process.stdin.as_ref().unwrap(), "{}", json!(script)).unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        serde_json::from_str(&answer).unwrap_or_else(|error| panic!("{error}: [{answer}]"))
    }

    /// Runs a list of resources, in YAML. Their sources are files in `/opt/estate`.
    pub(crate) fn invoke(&mut self, mode: &str, resources: &str) -> Run {
        let resources: Value = serde_yaml::from_str(resources).unwrap();
        self.host.write("/opt/estate/node.json", json!({ "resources": resources }).to_string());
        self.run(&format!("Invoke-DscRunner -ConfigurationFile /opt/estate/node.json -Mode {mode}"))
    }

    /// As [`set`](Self::set), with that `defaultTarget`.
    pub(crate) fn set_on(&mut self, target: &str, resources: &str) -> Run {
        self.host.write(
            "/opt/estate/node.yml",
            format!("defaultTarget: {target}\nresources: {resources}"),
        );
        self.run(
            "Invoke-DscRunner -ConfigurationFile /opt/estate/node.yml -Mode Set -Engine Direct",
        )
    }

    pub(crate) fn set(&mut self, resources: &str) -> Run {
        self.invoke("Set", resources)
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        _ = self.process.wait();
    }
}

impl Run {
    pub(crate) fn outcomes(&self) -> Vec<&str> {
        self.records.iter().map(|record| record.outcome.as_str()).collect()
    }

    #[track_caller]
    pub(crate) fn assert_completed(&self, outcomes: &[&str]) {
        assert_eq!((&*self.status, &*self.outcomes()), ("Completed", outcomes), "{self:#?}");
    }

    /// The message of the first resource that has one.
    pub(crate) fn error(&self) -> &str {
        let mut messages = self.records.iter().filter_map(|record| record.error_message.as_deref());
        messages.find(|message| !message.is_empty()).unwrap_or_default()
    }

    /// The run failed, and its first error holds each of these texts.
    #[track_caller]
    pub(crate) fn assert_failed(&self, texts: &[&str]) {
        assert_eq!(self.status, "Failed", "{self:#?}");
        for text in texts {
            assert!(self.error().contains(text), "[{text}] is not in the error of {self:#?}");
        }
    }
}
