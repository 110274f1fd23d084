//! Restarting the machine, and telling one boot from the next.

use pipeline_model::Result;
use pipeline_process::Command;
use pipeline_resources::Context;

/// A small system may have only the second.
const COMMANDS: [(&str, &[&str]); 2] = [("shutdown", &["-r", "now"]), ("reboot", &[])];

pub(crate) fn boot_identity() -> Result<String> {
    Ok(super::read("/proc/sys/kernel/random/boot_id")?.trim().to_owned())
}

/// Returns the reason if the machine refuses.
pub(crate) fn restart(context: &Context<'_>) -> Option<String> {
    let found = |(name, arguments)| Some((name, context.find_program(name)?, arguments));
    let Some((name, program, arguments)) = COMMANDS.into_iter().find_map(found) else {
        return Some("Neither 'shutdown' nor 'reboot' is installed.".to_owned());
    };
    let command = Command::with_environment(&context.environment, &program).args(arguments);
    match command.run(context.cancellation) {
        Err(error) => Some(error.to_string()),
        // A signal is most likely the restart itself.
        Ok(output) => output.exit_code.filter(|code| *code != 0).map(|code| {
            let (line, words) =
                ([&[name], arguments].concat().join(" "), output.stdout + &output.stderr);
            format!("'{line}' ended with exit code {code}: {}", words.trim())
        }),
    }
}
