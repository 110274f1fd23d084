//! PowerShell on the Process target.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::time::Instant;

use pipeline_model::{Host, Map, Result, Value};
use pipeline_plan::Address;

use super::launch::{Launch, Session};
use super::{SERVER_ARGUMENTS, TUNING};
use crate::refusal::connect_timeout;
use crate::ssh::heartbeat;
use crate::{FarEnd, child};

pub(crate) fn start_process(host: &dyn Host, address: &Address) -> Result<Session> {
    let powershell = match &address.powershell_path {
        Some(path) => child::find(host, path)?,
        None => Path::new(&*host.text_of(&host.variable("PSHOME").unwrap_or_default())?)
            .join(format!("pwsh{EXE_SUFFIX}")),
    };
    let tuning = TUNING.into_iter().filter(|(name, _)| host.environment_variable(name).is_none());
    let mut environment: Map = tuning.clone().collect();
    // Windows PowerShell cannot load the modules of PowerShell 7 that come first there.
    if powershell.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("powershell")) {
        environment.insert("PSModulePath", Value::Null);
    }
    let (program, arguments) = child::command(host, address, &powershell, &SERVER_ARGUMENTS)?;
    let launch = Launch {
        program: &program,
        arguments,
        environment,
        start_up_variables: tuning.map(|(name, _)| name).collect(),
        computer_name: "localhost",
        heartbeat: heartbeat(address),
    };
    let opened = launch.open(host, Instant::now() + connect_timeout(address))?;
    let what = format!("'{}'", powershell.display());
    opened.map_err(|refusal| child::failure(address, FarEnd::PowerShell, &refusal, &what))
}
