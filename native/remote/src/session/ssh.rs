//! PowerShell on an SSH target.

use pipeline_model::{Host, Map, Result, Text};
use pipeline_plan::{Address, ShellWord};

use super::launch::{Launch, Session};
use super::{SERVER_ARGUMENTS, TUNING};
use crate::FarEnd;
use crate::ssh::{SUDO, Ssh, has_reached_the_host, heartbeat};

/// What sshd is asked to start.
#[derive(Debug, PartialEq)]
enum Request {
    Command(String),
    /// The same with .NET tuned. Windows refuses it, and so does a sudo rule without SETENV.
    TunedCommand(String),
    Subsystem(Text),
}

/// A host that ssh cannot reach is dialled once. One that refuses a request gets the next.
pub(crate) fn start_over_ssh(host: &dyn Host, address: &Address) -> Result<Session> {
    let (requests, ssh) = (requests(address)?, Ssh::to(host, address)?);
    let mut reported = None;
    for request in requests {
        let is_tuned = matches!(request, Request::TunedCommand(_));
        let is_last_resort = matches!(request, Request::Subsystem(_));
        let launch = Launch {
            program: &ssh.program,
            arguments: match request {
                Request::Command(command) | Request::TunedCommand(command) => ssh.running(command),
                Request::Subsystem(name) => ssh.starting_subsystem(&name),
            },
            environment: Map::new(),
            start_up_variables: TUNING.iter().filter(|_| is_tuned).map(|it| it.0).collect(),
            computer_name: &address.computer_name,
            heartbeat: heartbeat(address),
        };
        let refusal = match launch.open(host, ssh.deadline)? {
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
    let trial = format!("{} -Version", address.powershell_path.as_deref().unwrap_or("pwsh"));
    Err(ssh.failure(FarEnd::PowerShell, &reported.expect("there is always a request"), &trial))
}

fn requests(address: &Address) -> Result<Vec<Request>> {
    if let Some(name) = &address.subsystem {
        return Ok(vec![Request::Subsystem(name.clone())]);
    }
    let (ShellWord { word: program, is_on_windows }, sudo) = (address.ssh_program()?, address.sudo);
    let after = |prefix: &[&str]| [prefix, &[&program], &SERVER_ARGUMENTS].concat().join(" ");
    let setter = if sudo { SUDO.join(" ") } else { "env".to_owned() };
    let settings = TUNING.map(|(name, value)| format!("{name}={value}")).join(" ");
    let is_default = address.powershell_path.is_none() && !sudo;
    let requests = [
        (!is_on_windows).then(|| Request::TunedCommand(after(&[&setter, &settings]))),
        Some(Request::Command(after(if sudo { &SUDO } else { &[] }))),
        is_default.then(|| Request::Subsystem("powershell".into())),
    ];
    Ok(requests.into_iter().flatten().collect())
}

#[cfg(test)]
mod tests {
    use pipeline_model::map;
    use pipeline_plan::Target;

    use super::*;

    fn address(mut block: Map) -> Address {
        block.insert("computerName", "web01:22");
        Target::of_setting("SSH".into(), [].into()).address(&block).unwrap()
    }

    #[test]
    fn the_subsystem_is_no_substitute_for_a_chosen_program_or_account() {
        let count_and_last = |block| {
            let mut requests = requests(&address(block)).unwrap();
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
