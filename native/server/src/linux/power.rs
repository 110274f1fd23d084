//! Restarting the machine, and telling one boot from the next.

use pipeline_model::Result;
use pipeline_model::host::Cancellation;
use pipeline_process::{Command, Environment, find_program_in};

/// A small system may have only the second.
const COMMANDS: [(&str, &[&str]); 2] = [("shutdown", &["-r", "now"]), ("reboot", &[])];

pub(crate) fn boot_identity() -> Result<String> {
    Ok(super::read("/proc/sys/kernel/random/boot_id")?.trim().to_owned())
}

/// Returns the reason if the machine refuses.
pub(crate) fn restart(
    environment: &Environment,
    cancellation: &Cancellation,
) -> Result<Option<String>> {
    let path = environment.get("PATH").unwrap_or_default().as_ref();
    let found = |(name, arguments)| Some((name, find_program_in(name, path)?, arguments));
    let Some((name, program, arguments)) = COMMANDS.into_iter().find_map(found) else {
        return Ok(Some("Neither 'shutdown' nor 'reboot' is on the session's PATH.".to_owned()));
    };
    let output =
        Command::with_environment(environment, &program).args(arguments).run(cancellation)?;
    // A signal is most likely the restart itself.
    Ok(output.exit_code.filter(|code| *code != 0).map(|code| {
        let line = [&[name], arguments].concat().join(" ");
        format!("'{line}' ended with exit code {code}: {}", (output.stdout + &output.stderr).trim())
    }))
}
