//! The resources that need no more than a scratch folder. `tests/suites/hosts` has the others.

#[cfg(unix)]
mod commands;
mod converging;
mod directories;
mod files;
mod health;
mod killing;
mod lines;
mod manual;
#[cfg(target_os = "linux")]
mod permissions;
mod properties;
mod scratch;
mod windows_file;
