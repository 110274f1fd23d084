//! PowerShell on the Process target.

use std::env::consts::EXE_SUFFIX;
use std::env::{join_paths, split_paths};
use std::path::{Path, PathBuf};
use std::time::Instant;

use pipeline_model::{Host, Map, Result};
use pipeline_plan::Address;

use super::launch::{Launch, Session};
use super::{SERVER_ARGUMENTS, TUNING};
use crate::refusal::connect_timeout;
use crate::ssh::heartbeat;
use crate::{FarEnd, child};

pub(crate) fn start_process(host: &dyn Host, address: &Address) -> Result<Session> {
    let powershell = match &address.powershell_path {
        Some(path) => child::find(host, path)?,
        None => home(host)?.join(format!("pwsh{EXE_SUFFIX}")),
    };
    let tuning = TUNING.into_iter().filter(|(name, _)| host.environment_variable(name).is_none());
    let mut environment: Map = tuning.clone().collect();
    // Windows PowerShell cannot load the modules of PowerShell 7 that come first there.
    if powershell.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("powershell")) {
        let path = host.environment_variable("PSModulePath").unwrap_or_default();
        environment.insert("PSModulePath", without_folders_of(&home(host)?, &path));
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

fn home(host: &dyn Host) -> Result<PathBuf> {
    Ok(PathBuf::from(&*host.text_of(&host.variable("PSHOME").unwrap_or_default())?))
}

/// PowerShell 7 adds three folders: its own, and a `PowerShell/Modules` for the user and one for all users.
fn without_folders_of(home: &Path, module_path: &str) -> Option<String> {
    let lowered = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
    let is_added = |folder: &Path| {
        folder == lowered(home).join("modules") || folder.ends_with("powershell/modules")
    };
    let kept = join_paths(split_paths(module_path).filter(|it| !is_added(&lowered(it)))).ok()?;
    kept.into_string().ok().filter(|it| !it.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_powershell_keeps_the_folders_that_are_not_those_of_powershell_7() {
        let joined = |folders: &[&str]| join_paths(folders).unwrap().into_string().unwrap();
        let kept = ["/team/Modules", "/Program Files/WindowsPowerShell/Modules"];
        let all = ["/me/PowerShell/Modules", kept[0], "/ps/7/Modules", kept[1]];
        assert_eq!(without_folders_of("/PS/7".as_ref(), &joined(&all)), Some(joined(&kept)));
        assert_eq!(without_folders_of("/PS/7".as_ref(), all[0]), None);
    }
}
