//! Where a command meets the capability policy, whose rules are all in `pipeline_policy`.

use std::path::Path;

use pipeline_datum::Caller;
use pipeline_model::{Category, Diagnostic, Host, Origin, Result, Text};
use pipeline_policy::Choice;

use crate::runner::{Runner, SelectedEngine};

const INLINE_ENGINE: &str = "(inline engine script block)";

impl Runner {
    /// The choice of `caller`, for a compile whose nodes this runner will run.
    pub(crate) fn policy_choice(&self, host: &dyn Host, caller: &Caller) -> Choice {
        let selected = self.select_engine(host, None);
        Choice {
            engine: Some(selected.for_policy()),
            caller_chose_engine: self.job.options.engine.name.is_some()
                || selected.is_inline()
                || caller.settings.contains_key("Engine"),
            ..caller.policy.clone()
        }
    }
}

impl SelectedEngine {
    pub(crate) fn for_policy(&self) -> Text {
        if self.is_inline() { INLINE_ENGINE.into() } else { self.name.clone() }
    }
}

/// A ready-made file must not escape the policy of the repository that it lies in.
pub fn refuse_governed(command: &str, file: &Path) -> Result<()> {
    let Some(policy) = pipeline_policy::governing(file)? else { return Ok(()) };
    let message = format!(
        "[{command}] This passthrough run is refused: the configuration behind these documents is \
         governed by a capability policy. '{}' lies under '{}'.",
        file.display(),
        policy.display()
    );
    Err(passthrough_refusal(message).at(Some(&Origin::whole_file(file))))
}

/// A ready-made file has no layers to judge.
pub fn refuse_for_documents(command: &str, choice: &Choice) -> Result<()> {
    if !choice.asks_for_a_policy() {
        return Ok(());
    }
    Err(passthrough_refusal(format!(
        "[{command}] A capability policy cannot be applied to a passthrough configuration. It has no layers."
    )))
}

fn passthrough_refusal(message: String) -> Diagnostic {
    Diagnostic::error("PolicyRefusesPassthrough", message)
        .category(Category::SecurityError)
        .help("Give the folder that holds Datum.yml, with -Node to choose among its nodes.")
}
