//! The settings of the Local Configuration Manager, which are listed and not applied.

use std::collections::BTreeSet;

use pipeline_model::{Diagnostic, Origin, Text, caseless};

#[derive(Default)]
pub(crate) struct LcmSettings {
    names: BTreeSet<Text>,
    /// Where the first was written.
    origin: Option<Origin>,
}

impl LcmSettings {
    pub(crate) fn add(&mut self, names: impl IntoIterator<Item = Text>, origin: Option<&Origin>) {
        for name in names {
            if !self.names.iter().any(|known| caseless::eq(known, &name)) {
                self.names.insert(name);
                self.origin = self.origin.take().or(origin.cloned());
            }
        }
    }

    /// Their values stay out of it, since a registration key is one.
    pub(crate) fn warning(&self) -> Option<Diagnostic> {
        let names = self.names.iter().cloned().collect::<Vec<_>>().join(", ");
        let message =
            format!("These settings of the Local Configuration Manager are not applied: {names}.");
        let help = "The pipeline, or Register-DscRunnerSchedule, decides when a node is tested and set, and the setting Reboot what follows a restart request.";
        let warning = Diagnostic::warning("LcmSettingsNotApplied", message).help(help);
        (!names.is_empty()).then(|| warning.at(self.origin.as_ref()))
    }
}
