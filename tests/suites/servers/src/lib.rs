//! Real SSH and Git servers on the loopback interface, and Debian hosts in namespaces, for the test suites.

mod account;
mod git;
#[cfg(target_os = "linux")]
mod host;
mod listener;
mod pool;
mod repository;
mod ssh;

pub use account::Account;
pub use git::{GitServer, Request};
#[cfg(target_os = "linux")]
pub use host::{Fleet, TestHost};
pub use pool::{Haproxy, WebServer};
pub use repository::Repository;
pub use ssh::{Restart, SshServer};
