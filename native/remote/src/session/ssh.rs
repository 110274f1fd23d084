//! The SSH target: the runner's own `ssh`, told to start PowerShell.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use pipeline_model::{Category, Diagnostic, Host, Map, Result, Text};
use pipeline_plan::{Address, ShellWord};
use pipeline_process::{Command, find_program};

use super::launch::{Launch, Refusal, Session};
use super::ssh_config::{Inquiry, NEVER_ASK, RUN_THE_COMMAND};
use super::{HEARTBEAT, SERVER_ARGUMENTS, SUDO, TUNING, advice, connect_timeout};
use crate::failure::unreachable;

const PREFIX: &str = "[Actions/Target/SSH]";

/// How ssh tells its own failure from that of the command.
const SSH_FAILED: i32 = 255;

/// What the address does not give is left to the account's ssh configuration.
pub(crate) struct Ssh<'a>(pub &'a Address);

/// What sshd is asked to start.
#[derive(Debug, PartialEq)]
enum Request {
    /// sshd hands it to the account's shell, which may be any shell.
    Command(String),
    /// The same with .NET tuned. Windows refuses it, and so does a sudo rule without SETENV.
    TunedCommand(String),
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
        let inquiry = Inquiry { host, ssh: Command::new(host, &ssh), deadline };
        let corrections = inquiry.corrections(&arguments, &self.0.ssh_destination().0)?;
        let options = [corrections, arguments].concat();
        let mut reported = None;
        for request in requests {
            let is_tuned = matches!(request, Request::TunedCommand(_));
            let is_last_resort = matches!(request, Request::Subsystem(_));
            let launch = Launch {
                program: &ssh,
                arguments: self.command_line(options.clone(), request),
                environment: Map::new(),
                start_up_variables: TUNING.iter().filter(|_| is_tuned).map(|it| it.0).collect(),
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
        let (ShellWord { word: program, is_on_windows }, sudo) =
            (self.0.ssh_program()?, self.0.sudo);
        let after = |prefix: &[&str]| [prefix, &[&program], &SERVER_ARGUMENTS].concat().join(" ");
        let setter = if sudo { SUDO.join(" ") } else { "env".to_owned() };
        let settings = TUNING.map(|(name, value)| format!("{name}={value}")).join(" ");
        let is_default = self.0.powershell_path.is_none() && !sudo;
        let requests = [
            (!is_on_windows).then(|| Request::TunedCommand(after(&[&setter, &settings]))),
            Some(Request::Command(after(if sudo { &SUDO } else { &[] }))),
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
            arguments.push(NEVER_ASK.to_owned());
        }
        Ok(arguments)
    }

    fn command_line(&self, mut options: Vec<String>, request: Request) -> Vec<String> {
        let last = match request {
            Request::Command(command) | Request::TunedCommand(command) => command,
            Request::Subsystem(name) => {
                options.retain(|option| option != RUN_THE_COMMAND);
                options.push("-s".to_owned());
                name.to_string()
            }
        };
        options.extend(["--".to_owned(), self.0.ssh_destination().0, last]);
        options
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
        let by_hand = self.by_hand();
        let (failed, advice) = match refusal {
            Refusal::TimedOut { .. } => {
                ("connect to", "If the host is only slow, raise connectTimeoutSeconds.".to_owned())
            }
            Refusal::Ended { cause, .. }
                if has_reached_the_host(refusal) || advice::is_crash(cause) =>
            {
                let sudo = if self.0.sudo { "sudo -n " } else { "" };
                let program = self.0.powershell_path.as_deref().unwrap_or("pwsh");
                let trial =
                    || format!("'{by_hand} {sudo}{program} -Version' must work on the runner.");
                let known = advice::on_starting(cause);
                ("start PowerShell on", known.map_or_else(trial, str::to_owned))
            }
            Refusal::Ended { .. } => (
                "connect to",
                format!(
                    "Try '{by_hand}' on the runner; if it does not know the host's key, check the fingerprint and add the key to known_hosts."
                ),
            ),
        };
        let what = format!("{PREFIX} Could not {failed} '{}'", self.0.computer_name);
        unreachable(&what, &refusal.cause(connect_timeout(self.0)), &advice)
    }

    /// How the user would sign in there.
    fn by_hand(&self) -> String {
        let (name, port) = self.0.ssh_destination();
        let port = port.map(|port| format!("-p {port} ")).unwrap_or_default();
        let user = self.0.user_name.as_ref().map(|user| format!("-l {user} ")).unwrap_or_default();
        format!("ssh {port}{user}{name}")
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
            "-T -p 2222 -o BatchMode=no -oBatchMode=yes"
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
