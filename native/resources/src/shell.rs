//! Running a user's script: with `sh`, or on Windows with PowerShell.
//!
//! The script may hold a secret, so it travels on standard input, where other accounts cannot see it.

use std::path::{Path, PathBuf};

use pipeline_model::Result;
use pipeline_process::{Command, Environment};

use crate::Context;
use crate::accounts::{Account, own_uid};
use crate::error::failed;

/// Each reads the whole script before it runs any of it, and stops at the first command that fails.
const SH: [&str; 3] = ["-e", "-c", r#"script=$(cat); eval "unset script; $script""#];
const POWERSHELL: [&str; 4] = ["-NoProfile", "-NonInteractive", "-Command", RUN_INPUT];
const RUN_INPUT: &str = "$ErrorActionPreference = 'Stop'; $PSNativeCommandUseErrorActionPreference = $true; \
     try { & ([scriptblock]::Create([IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd())) } \
     catch { [Console]::Error.WriteLine($_.ToString()); exit ($_.Exception.ExitCode ?? 1) }; exit 0";

const NEW_FILE: &str = "DSC_NEW_FILE";

pub(crate) fn script(context: &Context<'_>, text: &str) -> Result<Command> {
    let (shell, arguments) = shell(context)?;
    let command = Command::with_environment(&context.environment, &shell).args(arguments);
    Ok(command.env("PATH", context.search_path()).stdin(input(text)))
}

/// Another account gets none of the run's environment, which holds the pipeline's tokens.
pub(crate) fn script_as(context: &Context<'_>, text: &str, account: &Account) -> Result<Command> {
    if own_uid() == Some(account.uid) {
        return script(context, text);
    }
    let language = context.environment.get("LANG").map(|it| ("LANG".to_owned(), it.to_owned()));
    let home = Some(Path::new(&account.home)).filter(|it| it.is_dir()).unwrap_or(Path::new("/"));
    let environment = Environment::new(language, Some(home.to_owned()));
    let (shell, arguments) = shell(context)?;
    let command = Command::with_environment(&environment, &context.require_program("runuser")?);
    let command = command.args(["--user", &account.name, "--"]).arg(shell).args(arguments);
    Ok(command.env("PATH", context.search_path()).stdin(input(text)))
}

/// `text` as a script whose exit code answers a question. In PowerShell a command that
/// answers `$false`, or nothing, has not failed.
pub(crate) fn as_question(text: &str) -> String {
    if cfg!(unix) {
        return text.to_owned();
    }
    format!(
        "$answer = @(& {{\n{text}\n}})\n\
         if ($answer.Where({{ $_ -is [bool] -and -not $_ }})) {{ exit 1 }}\n\
         exit ($LASTEXITCODE ?? [int] (-not $answer))"
    )
}

/// `text` with `file` in place of `%s`. A path with blanks or brackets goes through a variable.
pub(crate) fn script_on(context: &Context<'_>, text: &str, file: &Path) -> Result<Command> {
    // Even a variable is read anew by a script that hands it to another shell.
    let is_syntax = |c: char| ";&|<>$`'\"".contains(c) || (cfg!(unix) && c == '\\');
    if let Some(sign) = file.to_string_lossy().chars().find(|c| is_syntax(*c)) {
        return Err(failed(format!("Validate cannot be given a path that holds {sign}")));
    }
    let is_plain = |c: char| {
        c.is_ascii_alphanumeric() || "/._-".contains(c) || (cfg!(windows) && r"\:~".contains(c))
    };
    let text = if let Some(plain) = file.to_str().filter(|it| it.chars().all(is_plain)) {
        text.replace("%s", plain)
    } else {
        let scope = if cfg!(windows) { "env:" } else { "" };
        let unquoted = text.replace("'%s'", "%s").replace("\"%s\"", "%s");
        unquoted.replace("%s", &format!("\"${{{scope}{NEW_FILE}}}\""))
    };
    Ok(script(context, &text)?.env(NEW_FILE, file))
}

fn shell(context: &Context<'_>) -> Result<(PathBuf, &'static [&'static str])> {
    if cfg!(windows) {
        Ok((context.require_program("pwsh")?, &POWERSHELL))
    } else {
        Ok(("/bin/sh".into(), &SH))
    }
}

/// `sh` would take the carriage return of a script from Windows for a part of its line's last word.
fn input(text: &str) -> String {
    text.replace("\r\n", "\n")
}
