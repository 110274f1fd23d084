//! The engines. `native` calls the crate, with real child processes and no PowerShell; `module`
//! goes through the built module.

mod installation;
mod module;
mod native;
