//! Many problems as the one error that a command throws.

use pipeline_model::{Diagnostic, Result};

/// Fails with the first of `errors`, which carries them all.
pub fn fail_on_any(errors: Vec<Diagnostic>) -> Result<()> {
    match errors.as_slice() {
        [] => Ok(()),
        [only] => Err(only.clone()),
        [first, rest @ ..] => {
            let more =
                format!("Test-DscRunnerConfiguration lists this problem and {} more.", rest.len());
            let help = first.help.iter().cloned().chain([more]).collect::<Vec<_>>().join(" ");
            Err(first.clone().help(help).gathering(errors))
        }
    }
}

pub fn refuse_for_errors<'a>(findings: impl IntoIterator<Item = &'a Diagnostic>) -> Result<()> {
    fail_on_any(findings.into_iter().filter(|it| it.is_error()).cloned().collect())
}
