//! Plain passwords that a handler or a composite has copied away from the names that mark them.

use std::collections::BTreeSet;

use pipeline_model::redaction::each_secret_by_name;
use pipeline_model::{Entry, Map, Value};

use pipeline_secrets::uses_secret;

use super::{COPIED_SECRETS, refers_to_node};
use crate::analysis::texts_in;

/// Lists in `document` those that it holds under no such name, so that a run still hides them.
/// `copied` is what its handlers read, and what its composites were given.
pub fn list_copied_secrets(document: &mut Map, copied: &[Entry]) {
    let mut secrets = BTreeSet::new();
    for entry in copied {
        each_secret_by_name(entry, &mut |text| _ = secrets.insert(text.to_owned()));
    }
    // A run follows an expression and an encrypted value by itself.
    secrets.retain(|secret| {
        !secret.starts_with('$')
            && !refers_to_node(secret, document)
            && !uses_secret(&secret.as_str().into())
    });
    if secrets.is_empty() {
        return;
    }
    let texts: Vec<_> = document.entries().flat_map(texts_in).filter(|it| !it.is_secret).collect();
    secrets.retain(|secret| texts.iter().any(|it| it.text.contains(secret)));
    if !secrets.is_empty() {
        document.insert(COPIED_SECRETS, secrets.into_iter().collect::<Value>());
    }
}
