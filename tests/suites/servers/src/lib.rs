//! Real SSH and Git servers on the loopback interface, for the test suites.

mod account;
mod git;
mod listener;
mod pool;
mod repository;
mod ssh;

pub use account::Account;
pub use git::{GitServer, Request};
pub use pool::{Haproxy, WebServer};
pub use repository::Repository;
pub use ssh::{Restart, SshServer};
