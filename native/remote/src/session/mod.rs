//! Opening a session with a PowerShell that is started for the purpose.

mod launch;
mod process;
mod shell;
mod ssh;

use std::time::Duration;

pub(crate) use launch::Session;
use pipeline_plan::Address;
pub(crate) use process::start_process;
pub(crate) use ssh::Ssh;

const SERVER_ARGUMENTS: [&str; 3] = ["-NoLogo", "-NoProfile", "-ServerMode"];

/// sudo must never prompt, and root must not load modules from the other account's home.
const SUDO: [&str; 3] = ["sudo", "-n", "-H"];

const CONNECT_TIMEOUT: Duration = Duration::from_mins(1);

const HEARTBEAT: Duration = Duration::from_secs(15);

fn connect_timeout(address: &Address) -> Duration {
    address.connect_timeout.unwrap_or(CONNECT_TIMEOUT)
}

/// A session is over before .NET's optimising of hot scripts has paid for itself. With these it keeps
/// PowerShell's precompiled code, and compiles the rest quickly. The server removes them once it has
/// started, so no program that a resource starts sees them.
const TUNING: [(&str, &str); 2] = [("DOTNET_TieredCompilation", "0"), ("DOTNET_JITMinOpts", "1")];

const SUDO_ADVICE: &str = "sudo may not prompt, so the account needs a rule such as 'deploy ALL=(root) NOPASSWD:SETENV: /usr/bin/pwsh'. If sudo cannot find the program, give powershellPath.";
