//! The shell that starts the resource server on an SSH or a Process target.

use std::path::Path;
use std::time::Instant;

use pipeline_model::{Failure, Host, Result};
use pipeline_plan::Address;

use super::builds::Obstacle;
use super::starting::{NotStarted, Shell};
use super::{Builds, ServerProgram};
use crate::refusal::{Refusal, connect_timeout};
use crate::ssh::{SUDO, Ssh, has_reached_the_host};
use crate::{Account, FarEnd, advice, child};

/// A sudo rule names it by this path.
const SHELL: &str = "/bin/sh";

const SERVER: FarEnd = FarEnd::ResourceServer;

/// It fails as [`Failure::NoLinuxShell`] where PowerShell may yet be a way in.
pub(crate) fn start_over_ssh(
    host: &dyn Host,
    address: &Address,
    builds: &Builds,
    account: Option<&Account>,
) -> Result<ServerProgram> {
    let ssh = Ssh::to(host, address)?;
    let sudo = if address.sudo { &SUDO[..] } else { &[] };
    let shell = Shell {
        program: &ssh.program,
        arguments: ssh.running([sudo, &[SHELL]].concat().join(" ")),
        computer_name: &address.computer_name,
        address,
        account,
        deadline: ssh.deadline,
    };
    let hindered =
        |cause: &str, advice: &str| ssh.unreachable("start the resource server on", cause, advice);
    shell.start(host, builds)?.map_err(|why| match why {
        NotStarted::Hindered(Obstacle { cause, advice }) => hindered(&cause, &advice),
        NotStarted::Foreign(system) => {
            hindered(&format!("Its system is '{system}'"), "").failure(Failure::NoLinuxShell)
        }
        NotStarted::Refused(refusal) => match &refusal {
            Refusal::Ended { cause, .. } if may_be_windows(address, &refusal, cause) => {
                hindered(cause, "").failure(Failure::NoLinuxShell)
            }
            _ => ssh.failure(SERVER, &refusal, &format!("{SHELL} -c id")),
        },
    })
}

pub(crate) fn start_as_child(
    host: &dyn Host,
    address: &Address,
    builds: &Builds,
    account: Option<&Account>,
) -> Result<ServerProgram> {
    let (program, arguments) = child::command(host, address, Path::new(SHELL), &[])?;
    let shell = Shell {
        program: &program,
        arguments,
        computer_name: "localhost",
        address,
        account,
        deadline: Instant::now() + connect_timeout(address),
    };
    let what = SERVER.name();
    shell.start(host, builds)?.map_err(|why| match why {
        NotStarted::Hindered(Obstacle { cause, advice }) => {
            child::not_started(what, &cause, &advice)
        }
        NotStarted::Foreign(system) => {
            child::not_started(what, &format!("'uname' gave '{system}'"), "")
        }
        NotStarted::Refused(refusal) => child::failure(address, SERVER, &refusal, what),
    })
}

/// Windows refuses the command in the language of its user. Without an exit code, ssh may have got there.
fn may_be_windows(address: &Address, refusal: &Refusal, cause: &str) -> bool {
    let may_have_reached =
        has_reached_the_host(refusal) || matches!(refusal, Refusal::Ended { exit_code: None, .. });
    may_have_reached && !address.sudo && advice::on_starting(SERVER, cause).is_none()
}
