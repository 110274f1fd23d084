//! Bounding PowerShell code that runs on this machine. A target keeps its own time.

use std::path::Path;
use std::time::Duration;

use pipeline_model::host::Script;
use pipeline_model::{Diagnostic, Host, Map, Result, Value, map};

use crate::call::Call;
use crate::objects::items_of;

pub(crate) const MORE_TIME: &str =
    "Raise the resource's timeoutSeconds, or the TimeoutSeconds setting.";

/// Runs `script` for `call` and returns its output. A relative path is one in `Private/`.
pub(crate) fn run_within(
    host: &dyn Host,
    engine: &str,
    call: &Call<'_>,
    limit: Duration,
    script: &Path,
    parameters: Map,
) -> Result<Vec<Value>> {
    let seconds = limit.as_secs_f64();
    let path = script.to_string_lossy();
    let bounded = map! { "Path" => &*path, "Parameter" => parameters, "Seconds" => seconds };
    let reply = Value::from_output(host.call(Script::Private("Invoke-WithinTime"), &bounded)?);
    if let [Some(output)] = host.members_of(&reply, ["Output"])? {
        return items_of(host, &output);
    }
    let message = format!(
        "[Actions/Engine/{engine}] {} failed for [{}]: it did not finish within {seconds} seconds and was stopped.",
        call.method,
        call.resource_type()
    );
    Err(Diagnostic::timed_out("ResourceTimedOut", message).help(MORE_TIME))
}
