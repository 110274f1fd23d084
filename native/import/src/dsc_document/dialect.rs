//! Which program a document was written for.

use std::path::Path;

use pipeline_model::{Diagnostic, Map, Origin, Result, Value, caseless};

use super::problems::unsupported;

/// Parts of the addresses that dsc's schemas have had.
const DSC_SCHEMAS: [&str; 3] = ["/dsc/schemas/", "/PowerShell/DSC/", "/config/document"];
const OLD_WINGET_SCHEMA: &str = "configuration-dsc-schema";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Dsc,
    /// dsc's schema, with links by bare name and directives under `metadata.winget`.
    WinGet,
}

impl Dialect {
    pub(super) fn of(path: &Path, document: &Map) -> Result<Option<Self>> {
        let schema = document.get("$schema").and_then(Value::as_str).unwrap_or_default();
        let is_for_dsc = DSC_SCHEMAS.iter().any(|part| caseless::contains(schema, part));
        let has_extension = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("winget"));
        let has = |outer, inner| {
            document.get(outer).and_then(Value::as_map).is_some_and(|it| it.contains_key(inner))
        };
        // These files mostly name their schema only in a comment.
        let has_old_shape = !document.contains_key("resources")
            && (has("properties", "configurationVersion")
                || has_extension && has("properties", "resources"));
        if has_old_shape || caseless::contains(schema, OLD_WINGET_SCHEMA) {
            let whole_file = Origin::whole_file(path);
            return Err(old_winget().at(document.origin_of("properties")).at(Some(&whole_file)));
        }
        Ok(if has_extension || is_for_dsc && has("metadata", "winget") {
            Some(Self::WinGet)
        } else {
            is_for_dsc.then_some(Self::Dsc)
        })
    }

    /// Refuses `what`. The advice is `remedy`, or to leave the document to its own program.
    pub(super) fn refusal(self, what: &str, remedy: &str) -> Diagnostic {
        let way_out = match self {
            Self::Dsc => {
                "run the document as one resource of the type Microsoft.DSC/Include, under the \
                 DscV3 engine"
            }
            Self::WinGet => "apply the file with 'winget configure'",
        };
        unsupported(what).help(format!("{remedy}, or {way_out}."))
    }
}

fn old_winget() -> Diagnostic {
    unsupported("a WinGet configuration of the schema 0.1 or 0.2").help(
        "dsc cannot run it either. Apply it with 'winget configure', or convert it to WinGet's v3 \
         schema, where 'resources' is at the top and each has 'type', 'name' and 'properties' in \
         place of 'resource', 'id' and 'settings'.",
    )
}
