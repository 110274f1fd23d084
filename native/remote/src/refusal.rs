//! What comes of starting a program on a target, other than its answer.

use std::time::Duration;

use pipeline_model::Host;
use pipeline_plan::Address;

use crate::FarEnd;

const CONNECT_TIMEOUT: Duration = Duration::from_mins(1);

/// Why no connection came of it.
pub(crate) enum Refusal {
    Ended { exit_code: Option<i32>, cause: String },
    TimedOut { transcript: String },
}

impl Refusal {
    pub(crate) fn cause(&self, address: &Address, far_end: FarEnd) -> String {
        match self {
            Self::Ended { cause, .. } => cause.clone(),
            Self::TimedOut { transcript } => {
                let seconds = connect_timeout(address).as_secs_f64();
                let who = far_end.name().trim_start_matches("the ");
                format!("No {who} answered within {seconds} seconds. {transcript}")
                    .trim_end()
                    .to_owned()
            }
        }
    }
}

pub(crate) fn connect_timeout(address: &Address) -> Duration {
    address.connect_timeout.unwrap_or(CONNECT_TIMEOUT)
}

/// A login banner, and whatever the account's start-up files have printed.
pub(crate) fn show_greeting(host: &dyn Host, greeting: &str) {
    if !greeting.is_empty() {
        host.verbose(|| format!("While connecting, the target wrote: {greeting}"));
    }
}

/// Without the rows of `@` that frame ssh's warnings, and the stack of a .NET that has crashed.
pub(crate) fn one_line(text: &str) -> String {
    let lines =
        text.lines().filter(|line| !line.starts_with("   at ") && !line.starts_with("   --- "));
    let words =
        lines.flat_map(str::split_whitespace).filter(|word| !word.chars().all(|c| c == '@'));
    words.collect::<Vec<_>>().join(" ")
}
