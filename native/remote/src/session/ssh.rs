//! The SSH target: the runner's own `ssh`, told to start PowerShell.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use pipeline_model::{Category, Diagnostic, Host, Map, Result, Text};
use pipeline_plan::Address;
use pipeline_process::find_program;

use super::launch::{Launch, Refusal, Session};
use super::shell::Program;
use super::{HEARTBEAT, SUDO_ADVICE, TUNING, connect_timeout};
use crate::failure::unreachable;

const PREFIX: &str = "[Actions/Target/SSH]";

/// How ssh tells its own failure from that of the command.
const SSH_FAILED: i32 = 255;

/// What the address does not give is left to the account's ssh configuration.
pub(crate) struct Ssh<'a>(pub &'a Address);

/// What sshd is asked to start.
#[derive(Debug, PartialEq)]
enum Request {
    TunedCommand(String),
    Command(String),
    Subsystem(Text),
}

impl Ssh<'_> {
    /// A host that ssh cannot reach is dialled once. One that refuses a request gets the next.
    pub(crate) fn connect(&self, host: &dyn Host) -> Result<Session> {
        let (arguments, requests) = (self.arguments(host)?, self.requests()?);
        let ssh = find_program(host, "ssh").ok_or_else(|| {
            Diagnostic::error("ProgramNotFound", format!("{PREFIX} 'ssh' was not found on PATH."))
                .category(Category::NotInstalled)
                .help("Install the OpenSSH client on the runner.")
        })?;
        // The extra second lets ssh's own timeout, and so its own reason, come first.
        let deadline = Instant::now() + connect_timeout(self.0) + Duration::from_secs(1);
        let mut reported = None;
        for request in requests {
            let is_tuned = matches!(request, Request::TunedCommand(_));
            let is_last_resort = matches!(request, Request::Subsystem(_));
            let launch = Launch {
                program: &ssh,
                arguments: [arguments.clone(), self.ending(request)].concat(),
                environment: Map::new(),
                start_up_variables: TUNING
                    .iter()
                    .filter(|_| is_tuned)
                    .map(|(name, _)| *name)
                    .collect(),
                computer_name: &self.0.computer_name,
                heartbeat: self.heartbeat(),
            };
            let refusal = match launch.open(host, deadline)? {
                Ok(session) => return Ok(session),
                Err(refusal) => refusal,
            };
            let was_reached = has_reached_the_host(&refusal);
            // That there is no subsystem either says less than why the command failed.
            if !is_last_resort || reported.is_none() {
                reported = Some(refusal);
            }
            if !was_reached {
                break;
            }
        }
        Err(self.failure(&reported.expect("there is always a request")))
    }

    fn requests(&self) -> Result<Vec<Request>> {
        if let Some(name) = &self.0.subsystem {
            return Ok(vec![Request::Subsystem(name.clone())]);
        }
        let (program, sudo) = (Program(self.0.ssh_program()?), self.0.sudo);
        let is_default = self.0.powershell_path.is_none() && !sudo;
        let requests = [
            program.tuned_command(sudo).map(Request::TunedCommand),
            Some(Request::Command(program.command(sudo))),
            is_default.then(|| Request::Subsystem("powershell".into())),
        ];
        Ok(requests.into_iter().flatten().collect())
    }

    /// ssh keeps the first value that it gets for an option, so the defaults come last.
    fn arguments(&self, host: &dyn Host) -> Result<Vec<String>> {
        let mut arguments = vec!["-T".to_owned()];
        let mut add = |flag: &str, value: String| arguments.extend([flag.to_owned(), value]);
        if let Some(port) = self.0.ssh_destination().1 {
            add("-p", port.to_string());
        }
        if let Some(user) = &self.0.user_name {
            add("-l", user.to_string());
        }
        if let Some(path) = &self.0.key_file_path {
            match host.resolve_path(path)?.display().to_string() {
                // ssh expands `%` in the path of a key, and `-i` has no way to escape it.
                path if path.contains('%') => {
                    add("-o", format!("IdentityFile=\"{}\"", path.replace('%', "%%")));
                }
                path => add("-i", path),
            }
        }
        for (name, value) in self.0.options.keys().zip(self.0.options.values()) {
            let value = value.as_str().unwrap_or_default();
            add("-o", format!("{name}={value}"));
        }
        if let Some(timeout) = self.0.connect_timeout {
            add("-o", format!("ConnectTimeout={}", timeout.as_secs()));
        }
        // With nobody to ask, ssh would try empty passwords, which can lock the account.
        if !std::io::stdin().is_terminal() || host.environment_setting("CI").is_some() {
            add("-o", "BatchMode=yes".to_owned());
        }
        Ok(arguments)
    }

    fn ending(&self, request: Request) -> Vec<String> {
        let (flag, last) = match request {
            Request::TunedCommand(command) | Request::Command(command) => (None, command),
            Request::Subsystem(name) => (Some("-s"), name.to_string()),
        };
        let destination = self.0.ssh_destination().0;
        flag.into_iter().chain(["--", &destination, &last]).map(str::to_owned).collect()
    }

    fn heartbeat(&self) -> Duration {
        let seconds = self
            .0
            .options
            .get("ServerAliveInterval")
            .and_then(|value| value.as_str()?.parse::<u16>().ok());
        seconds
            .filter(|seconds| *seconds > 0)
            .map_or(HEARTBEAT, |seconds| Duration::from_secs(seconds.into()))
    }

    fn failure(&self, refusal: &Refusal) -> Diagnostic {
        let (failed, advice) = match refusal {
            Refusal::TimedOut { .. } => {
                ("connect to", "If the host is only slow, raise connectTimeoutSeconds.")
            }
            _ if !has_reached_the_host(refusal) => ("connect to", &*self.advice_on_signing_in()),
            _ if self.0.sudo => ("start PowerShell on", SUDO_ADVICE),
            Refusal::Ended { .. } => (
                "start PowerShell on",
                "Install PowerShell 7 there, or give its path as powershellPath.",
            ),
        };
        let what = format!("{PREFIX} Could not {failed} '{}'", self.0.computer_name);
        unreachable(&what, &refusal.cause(connect_timeout(self.0)), advice)
    }

    fn advice_on_signing_in(&self) -> String {
        let port = self.0.ssh_destination().1.map(|port| format!("-p {port} ")).unwrap_or_default();
        let user = self.0.user_name.as_ref().map(|user| format!("-l {user} ")).unwrap_or_default();
        format!(
            "Try 'ssh {port}{user}{}' on the runner; if it does not know the host's key, check the fingerprint and add the key to known_hosts.",
            self.0.ssh_destination().0
        )
    }
}

fn has_reached_the_host(refusal: &Refusal) -> bool {
    matches!(refusal, Refusal::Ended { exit_code: Some(code), .. } if *code != SSH_FAILED)
}

#[cfg(test)]
mod tests {
    use pipeline_model::host::FakeHost;
    use pipeline_model::map;
    use pipeline_plan::Target;

    use super::*;

    fn address(mut block: Map) -> Address {
        block.insert("computerName", "web01:22");
        Target::of_setting("SSH".into(), [].into()).address(&block).unwrap()
    }

    #[test]
    fn the_targets_options_come_before_the_defaults() {
        let host = FakeHost::new().with_environment("CI", "true");
        let address = address(map! { "port" => 2222, "options" => map! { "BatchMode" => "no" } });
        assert_eq!(
            Ssh(&address).arguments(&host).unwrap().join(" "),
            "-T -p 2222 -o BatchMode=no -o BatchMode=yes"
        );
    }

    #[test]
    fn the_subsystem_is_no_substitute_for_a_chosen_program_or_account() {
        let count_and_last = |block| {
            let mut requests = Ssh(&address(block)).requests().unwrap();
            (requests.len(), requests.pop().unwrap())
        };
        assert_eq!(count_and_last(Map::new()), (3, Request::Subsystem("powershell".into())));
        assert_eq!(
            count_and_last(map! { "sudo" => true }),
            (2, Request::Command("sudo -n -H pwsh -NoLogo -NoProfile -ServerMode".into()))
        );
        assert_eq!(
            count_and_last(map! { "powershellPath" => r"C:\ps\pwsh.exe" }),
            (1, Request::Command(r"C:\ps\pwsh.exe -NoLogo -NoProfile -ServerMode".into()))
        );
    }
}
