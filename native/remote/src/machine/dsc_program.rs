//! Starting `dsc` on the far side of a session.

use std::time::Duration;

use pipeline_model::{Category, Diagnostic, Host, Result, Value, map};
use pipeline_process::{OUTPUT_BYTES, Output};

use super::DscInvocation;
use crate::channel::Channel;

const TIME_TO_END_DSC: Duration = Duration::from_secs(15);

/// `None` when that machine has no `dsc`.
pub(super) fn run(
    host: &dyn Host,
    channel: &Channel,
    invocation: &DscInvocation<'_>,
    timeout: Option<Duration>,
) -> Result<Option<Output>> {
    let seconds = timeout.map(|timeout| timeout.as_secs_f64());
    let arguments: Vec<_> = invocation.arguments.iter().map(|argument| quoted(argument)).collect();
    let parameters = map! {
        "Arguments" => arguments.join(" "),
        "StandardInput" => invocation.stdin,
        "TimeoutSeconds" => seconds.unwrap_or(f64::MAX),
        "OutputBytes" => OUTPUT_BYTES,
    };
    // The script ends dsc itself, which keeps the session.
    let patience = timeout.map(|timeout| timeout.saturating_add(TIME_TO_END_DSC));
    let reply = channel.run(host, "Invoke-DscProgram", parameters, patience)?;
    let [outcome, exit_code, stdout, stderr] =
        host.members_of(&reply, ["Outcome", "ExitCode", "Output", "Error"])?;
    let text =
        |field: Option<Value>| field.and_then(|value| value.scalar_text()).unwrap_or_default();
    let (code, category, what) = match &*text(outcome) {
        "Missing" => return Ok(None),
        "Exited" => {
            return Ok(Some(Output {
                exit_code: text(exit_code).parse().ok(),
                stdout: text(stdout).to_string(),
                stderr: text(stderr).to_string(),
            }));
        }
        "TimedOut" => {
            let seconds = seconds.unwrap_or_default();
            let message = format!(
                "'dsc' on the target did not finish within {seconds} seconds and was ended."
            );
            return Err(Diagnostic::timed_out("ProcessTimedOut", message));
        }
        "TooMuchOutput" => (
            "ProcessOutputTooLarge",
            Category::LimitsExceeded,
            format!("wrote more than {} MiB and was ended", OUTPUT_BYTES >> 20),
        ),
        _ => ("ProcessLost", Category::ReadError, "gave no answer".to_owned()),
    };
    Err(Diagnostic::error(code, format!("'dsc' on the target {what}.")).category(category))
}

/// One argument within `ProcessStartInfo.Arguments`, which follows Windows' rules on every system.
/// Windows PowerShell has no way to pass a list.
fn quoted(argument: &str) -> String {
    let mut line = String::from('"');
    let mut backslashes = 0;
    for character in argument.chars() {
        if character == '"' {
            line.push_str(&"\\".repeat(backslashes + 1));
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        line.push(character);
    }
    line + &"\\".repeat(backslashes) + "\""
}

#[cfg(test)]
mod tests {
    use super::quoted;

    #[test]
    fn backslashes_double_only_before_a_quote() {
        assert_eq!(quoted(r#"{"p":"C:\\a b\\"}"#), r#""{\"p\":\"C:\\a b\\\\\"}""#);
        assert_eq!(quoted(r"C:\"), r#""C:\\""#);
    }
}
