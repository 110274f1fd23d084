//! The files that `fileText` and `template` read, and what a template can read in turn.

use pipeline_model::Origin;
use pipeline_plan::FileRead;

use super::{Gate, Party, Subject};
use crate::capability::{Capability, Need};

impl Gate<'_> {
    pub(super) fn file_read(
        &mut self,
        party: Party<'_>,
        file: &FileRead<'_>,
        origin: Option<&Origin>,
    ) {
        let known =
            file.call.literal_argument.as_ref().and_then(|it| self.provenance.files.get(it));
        if let Some((paths, _)) = known {
            for path in paths {
                self.require_name(party, Capability::Files, path, origin);
                self.includes(party, path);
            }
        } else {
            let function = file.call.function.name();
            let what = format_args!("calls {function} for a file that the compile did not read");
            self.require(party, Need::Every(Capability::Files), origin, what);
        }
        // Whoever wrote the template chose the names in it.
        let authors = known.map_or_else(|| party.authors.clone(), |(_, by)| party.authors.with(by));
        if file.reads_nodes {
            self.lists_nodes(Party { authors: &authors, ..party }, origin);
        }
        for value in &file.values {
            self.reads_name(Party { authors: &authors, ..party }, value.entry, origin);
        }
    }

    /// A template's owner chooses what it includes, even when another layer's resource renders it.
    fn includes(&mut self, renderer: Party<'_>, template: &str) {
        let Some((included, authors)) = self.provenance.includes.get(template) else { return };
        if authors.iter().any(|author| !renderer.authors.includes(author.owner)) {
            let party = Party { subject: Subject::Template(template), authors };
            for path in included {
                self.require_name(party, Capability::Files, path, None);
            }
        }
    }
}
