//! Targets behind a real sshd or in a child process, through the built module.

#[cfg(unix)]
mod connecting;
mod estate;
#[cfg(target_os = "linux")]
mod facts;
#[cfg(unix)]
mod failures;
mod following_get;
#[cfg(unix)]
mod lcm;
#[cfg(unix)]
mod live_changes;
#[cfg(unix)]
mod locks;
mod long_messages;
#[cfg(unix)]
mod notifications;
mod pins;
mod process;
#[cfg(target_os = "linux")]
mod resource_server;
#[cfg(unix)]
mod rollouts;
#[cfg(unix)]
mod run_as;
#[cfg(unix)]
mod shipping;
#[cfg(unix)]
mod side_by_side;
#[cfg(unix)]
mod ssh_config;
#[cfg(unix)]
mod stages;
mod windows_powershell;
