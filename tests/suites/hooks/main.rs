//! Sources, authentication, credentials and remote targets, through the built module.

mod connect;
mod credentials;
mod estate;
mod own_modules;
mod sources;
mod ssh;
mod targets;
#[cfg(unix)]
mod whole_run;
