//! Opening a session with a PowerShell that is started for the purpose.

mod launch;
mod process;
mod ssh;

pub(crate) use launch::Session;
pub(crate) use process::start_process;
pub(crate) use ssh::start_over_ssh;

const SERVER_ARGUMENTS: [&str; 3] = ["-NoLogo", "-NoProfile", "-ServerMode"];

/// By default .NET profiles and compiles anew whatever was called 30 times, which a short session
/// never earns back. With these it waits for 0x2000 calls, so code that computes is still optimised.
/// The server removes them once it has started, so no program that a resource starts sees them.
const TUNING: [(&str, &str); 2] =
    [("DOTNET_TieredPGO", "0"), ("DOTNET_TC_CallCountThreshold", "2000")];
