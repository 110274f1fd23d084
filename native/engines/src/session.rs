//! Running one of the module's private scripts here, or on the far side of a session.

use pipeline_model::host::Script;
use pipeline_model::{Category, Diagnostic, Host, Map, Result, Text, Value, map};

use crate::Call;

/// The machine that a resource is applied to.
#[derive(Clone, Debug)]
pub(crate) enum Machine {
    Local,
    /// Holds a `PSSession`.
    Remote(Value),
}

impl Machine {
    pub(crate) fn of(host: &dyn Host, engine: &str, call: &Call<'_>) -> Result<Self> {
        let Some(target) = call.session else { return Ok(Self::Local) };
        let members = host.members_of(target, ["PSSession", "CimSession", "IsRemote"])?;
        match members.map(|member| member.filter(|value| !value.is_null())) {
            [Some(session), ..] => Ok(Self::Remote(session)),
            [None, None, None | Some(Value::Bool(false))] => Ok(Self::Local),
            // Going on here would configure the wrong machine.
            _ => {
                let message = format!(
                    "[Actions/Engine/{engine}] A remote target was resolved for [{}] with no PSSession.",
                    call.resource_type()
                );
                Err(Diagnostic::error("SessionRequired", message)
                    .category(Category::InvalidOperation)
                    .help("Use a Target action that returns a PSSession, such as WinRM or SSH."))
            }
        }
    }

    /// Tells one connection from another, even to the same computer. It is empty for this machine.
    pub(crate) fn connection(&self, host: &dyn Host) -> Result<Text> {
        let Self::Remote(session) = self else { return Ok("".into()) };
        let [id] = host.members_of(session, ["InstanceId"])?;
        Ok(format!("session {}", host.text_of(&id.unwrap_or_default())?).into())
    }

    /// Runs `Private/<script>.ps1` on this machine and returns its output.
    pub(crate) fn run(&self, host: &dyn Host, script: &str, parameters: Map) -> Result<Value> {
        let output = match self {
            Self::Local => host.call(Script::Private(script), &parameters),
            Self::Remote(session) => host.call(
                Script::Private("Invoke-InSession"),
                &map! { "Session" => session.clone(), "Name" => script, "Parameter" => parameters },
            ),
        };
        output.map(Value::from_output)
    }
}
