//! The runner's own `ssh`, set up for one target.

mod config;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use pipeline_model::{Category, Diagnostic, Failure, Host, Result};
use pipeline_plan::Address;
use pipeline_process::{Command, find_program};

use self::config::{Inquiry, NEVER_ASK, RUN_THE_COMMAND};
use crate::failure::unreachable;
use crate::refusal::{Refusal, connect_timeout};
use crate::{FarEnd, advice};

/// How ssh tells its own failure from that of the command.
const SSH_FAILED: i32 = 255;

/// sudo must never prompt, and root must not load anything from the other account's home.
pub(crate) const SUDO: [&str; 3] = ["sudo", "-n", "-H"];

const HEARTBEAT: Duration = Duration::from_secs(15);

/// What the address does not give is left to the account's ssh configuration.
pub(crate) struct Ssh<'a> {
    pub program: PathBuf,
    /// When the far end must have answered.
    pub deadline: Instant,
    address: &'a Address,
    options: Vec<String>,
}

impl<'a> Ssh<'a> {
    pub(crate) fn to(host: &dyn Host, address: &'a Address) -> Result<Self> {
        let arguments = arguments(host, address)?;
        let program = find_program(host, "ssh").ok_or_else(|| {
            Diagnostic::error("ProgramNotFound", "'ssh' was not found on PATH.")
                .category(Category::NotInstalled)
                .failure(Failure::NotInstalled)
                .help("Install the OpenSSH client on the runner.")
        })?;
        // The extra second lets ssh's own timeout, and so its own reason, come first.
        let deadline = Instant::now() + connect_timeout(address) + Duration::from_secs(1);
        let inquiry = Inquiry { host, ssh: Command::new(host, &program), deadline };
        let corrections = inquiry.corrections(&arguments, &address.ssh_destination().0)?;
        Ok(Self { program, deadline, address, options: [corrections, arguments].concat() })
    }

    /// The arguments that run `command`. sshd hands it to the account's shell, which may be any shell.
    pub(crate) fn running(&self, command: String) -> Vec<String> {
        let destination = self.address.ssh_destination().0;
        self.options.iter().cloned().chain(["--".to_owned(), destination, command]).collect()
    }

    pub(crate) fn starting_subsystem(&self, name: &str) -> Vec<String> {
        let arguments = self.running(name.to_owned()).into_iter();
        let mut arguments: Vec<_> = arguments.filter(|it| it != RUN_THE_COMMAND).collect();
        arguments.insert(arguments.len() - 3, "-s".to_owned());
        arguments
    }

    /// `trial` is the command that shows the user why `far_end` did not start, where that is not known.
    pub(crate) fn failure(&self, far_end: FarEnd, refusal: &Refusal, trial: &str) -> Diagnostic {
        let by_hand = self.by_hand();
        let (failed, advice) = match refusal {
            Refusal::TimedOut { .. } => (
                "connect to".to_owned(),
                "If the host is only slow, raise connectTimeoutSeconds.".to_owned(),
            ),
            Refusal::Ended { cause, .. }
                if has_reached_the_host(refusal) || advice::is_crash(cause) =>
            {
                let sudo = if self.address.sudo { "sudo -n " } else { "" };
                let trial = || format!("'{by_hand} {sudo}{trial}' must work on the runner.");
                let known = advice::on_starting(far_end, cause);
                (format!("start {} on", far_end.name()), known.map_or_else(trial, str::to_owned))
            }
            Refusal::Ended { .. } => (
                "connect to".to_owned(),
                format!(
                    "Try '{by_hand}' on the runner; if it does not know the host's key, check the fingerprint and add the key to known_hosts."
                ),
            ),
        };
        self.unreachable(&failed, &refusal.cause(self.address, far_end), &advice)
    }

    /// `failed` is what could not be done, up to the host's name.
    pub(crate) fn unreachable(&self, failed: &str, cause: &str, advice: &str) -> Diagnostic {
        let what = format!("Could not {failed} '{}'", self.address.computer_name);
        unreachable(&what, cause, advice)
    }

    /// How the user would sign in there.
    fn by_hand(&self) -> String {
        let (name, port) = self.address.ssh_destination();
        let port = port.map(|port| format!("-p {port} ")).unwrap_or_default();
        let user =
            self.address.user_name.as_ref().map(|user| format!("-l {user} ")).unwrap_or_default();
        format!("ssh {port}{user}{name}")
    }
}

pub(crate) fn has_reached_the_host(refusal: &Refusal) -> bool {
    matches!(refusal, Refusal::Ended { exit_code: Some(code), .. } if *code != SSH_FAILED)
}

/// How often the far end is to give a sign of life.
pub(crate) fn heartbeat(address: &Address) -> Duration {
    let seconds = address
        .options
        .get("ServerAliveInterval")
        .and_then(|value| value.as_str()?.parse::<u16>().ok());
    seconds
        .filter(|seconds| *seconds > 0)
        .map_or(HEARTBEAT, |seconds| Duration::from_secs(seconds.into()))
}

/// ssh keeps the first value that it gets for an option, so the defaults come last.
fn arguments(host: &dyn Host, address: &Address) -> Result<Vec<String>> {
    let mut arguments = vec!["-T".to_owned()];
    let mut add = |flag: &str, value: String| arguments.extend([flag.to_owned(), value]);
    if let Some(port) = address.ssh_destination().1 {
        add("-p", port.to_string());
    }
    if let Some(user) = &address.user_name {
        add("-l", user.to_string());
    }
    if let Some(path) = &address.key_file_path {
        match host.resolve_path(path)?.display().to_string() {
            // ssh expands `%` in the path of a key, and `-i` has no way to escape it.
            path if path.contains('%') => {
                add("-o", format!("IdentityFile=\"{}\"", path.replace('%', "%%")));
            }
            path => add("-i", path),
        }
    }
    for (name, value) in address.options.keys().zip(address.options.values()) {
        let value = value.as_str().unwrap_or_default();
        add("-o", format!("{name}={value}"));
    }
    if let Some(timeout) = address.connect_timeout {
        add("-o", format!("ConnectTimeout={}", timeout.as_secs()));
    }
    // With nobody to ask, ssh would try empty passwords, which can lock the account.
    if !std::io::stdin().is_terminal() || host.environment_setting("CI").is_some() {
        arguments.push(NEVER_ASK.to_owned());
    }
    Ok(arguments)
}

#[cfg(test)]
mod tests {
    use pipeline_model::host::FakeHost;
    use pipeline_model::map;
    use pipeline_plan::Target;

    use super::*;

    #[test]
    fn the_targets_options_come_before_the_defaults() {
        let host = FakeHost::new().with_environment("CI", "true");
        let block = map! { "computerName" => "web01:22", "port" => 2222, "options" => map! { "BatchMode" => "no" } };
        let address = Target::of_setting("SSH".into(), [].into()).address(&block).unwrap();
        assert_eq!(
            arguments(&host, &address).unwrap().join(" "),
            "-T -p 2222 -o BatchMode=no -oBatchMode=yes"
        );
    }
}
