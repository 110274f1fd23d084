//! Opening a session with a PowerShell that is started for the purpose.

mod advice;
mod launch;
mod process;
mod ssh;
mod ssh_config;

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

/// By default .NET profiles and compiles anew whatever was called 30 times, which a short session
/// never earns back. With these it waits for 0x2000 calls, so code that computes is still optimised.
/// The server removes them once it has started, so no program that a resource starts sees them.
const TUNING: [(&str, &str); 2] =
    [("DOTNET_TieredPGO", "0"), ("DOTNET_TC_CallCountThreshold", "2000")];
