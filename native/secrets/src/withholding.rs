//! Keeping the private keys in the environment from the programs that a command starts.

use parking_lot::Mutex;
use pipeline_model::{Host, Result, Text};

use crate::keys::{self, KEY_VARIABLE};

/// A process has one environment. A command that begins while another runs finds the keys here,
/// and the last to end puts them back.
static OUT_OF_ENVIRONMENT: Mutex<Option<Loan>> = Mutex::new(None);

struct Loan {
    keys: Text,
    commands: usize,
}

/// While it lives, `PIPELINERUNNER_SECRET_KEY` is not set, and only the host's vaults get the keys.
pub struct WithheldKeys<'a>(&'a dyn Host);

impl<'a> WithheldKeys<'a> {
    /// `None` when there are no such keys.
    pub fn take(host: &'a dyn Host) -> Result<Option<Self>> {
        let keys = {
            let mut loan = OUT_OF_ENVIRONMENT.lock();
            if let Some(keys) = host.environment_setting(KEY_VARIABLE) {
                host.set_environment_variable(KEY_VARIABLE, None)?;
                let commands = loan.as_ref().map_or(0, |earlier| earlier.commands);
                *loan = Some(Loan { keys: keys.into(), commands });
            }
            let Some(loan) = loan.as_mut() else { return Ok(None) };
            loan.commands += 1;
            loan.keys.clone()
        };
        let withheld = Self(host);
        keys::keep_secret(host, &keys);
        host.secrets().withheld_keys.replace(Some(keys));
        Ok(Some(withheld))
    }
}

impl Drop for WithheldKeys<'_> {
    fn drop(&mut self) {
        let mut loan = OUT_OF_ENVIRONMENT.lock();
        let ended = loan.take_if(|loan| {
            loan.commands -= 1;
            loan.commands == 0
        });
        if let Some(Loan { keys, .. }) = ended {
            // The command already has its outcome.
            _ = self.0.set_environment_variable(KEY_VARIABLE, Some(&keys));
        }
    }
}
