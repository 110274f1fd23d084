//! The Process target: a child PowerShell on this machine.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::time::Instant;

use pipeline_model::{Category, Diagnostic, Host, Map, Result, Value};
use pipeline_plan::Address;
use pipeline_process::find_program;

use super::launch::{Launch, Session};
use super::{HEARTBEAT, SERVER_ARGUMENTS, SUDO, TUNING, advice, connect_timeout};
use crate::failure::unreachable;

const PREFIX: &str = "[Actions/Target/Process]";

pub(crate) fn start_process(host: &dyn Host, address: &Address) -> Result<Session> {
    let powershell = match &address.powershell_path {
        Some(path) => find(host, path)?,
        None => Path::new(&*host.text_of(&host.variable("PSHOME").unwrap_or_default())?)
            .join(format!("pwsh{EXE_SUFFIX}")),
    };
    let tuning = TUNING.into_iter().filter(|(name, _)| host.environment_variable(name).is_none());
    let mut environment: Map = tuning.clone().collect();
    // Windows PowerShell cannot load the modules of PowerShell 7 that come first there.
    if powershell.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("powershell")) {
        environment.insert("PSModulePath", Value::Null);
    }
    let mut arguments = SERVER_ARGUMENTS.map(str::to_owned).to_vec();
    let program = if address.sudo {
        let options = SUDO[1..].iter().map(|option| (*option).to_owned());
        arguments.splice(..0, options.chain([powershell.display().to_string()]));
        find(host, SUDO[0])?
    } else {
        powershell.clone()
    };
    let launch = Launch {
        program: &program,
        arguments,
        environment,
        start_up_variables: tuning.map(|(name, _)| name).collect(),
        computer_name: "localhost",
        heartbeat: HEARTBEAT,
    };
    let timeout = connect_timeout(address);
    launch.open(host, Instant::now() + timeout)?.map_err(|refusal| {
        let what = format!("{PREFIX} Could not start '{}'", powershell.display());
        let cause = refusal.cause(timeout);
        unreachable(&what, &cause, advice::on_starting(&cause).unwrap_or_default())
    })
}

fn find(host: &dyn Host, name: &str) -> Result<PathBuf> {
    let found = if name.contains(std::path::is_separator) {
        Some(host.resolve_path(name)?).filter(|path| path.is_file())
    } else {
        find_program(host, name)
    };
    found.ok_or_else(|| {
        Diagnostic::error(
            "ProgramNotFound",
            format!("{PREFIX} The program '{name}' was not found."),
        )
        .category(Category::NotInstalled)
    })
}
