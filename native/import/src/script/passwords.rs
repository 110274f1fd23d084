//! The passwords that a script may have copied into a text, where no name marks them any more.

use std::collections::BTreeSet;

use pipeline_expression::in_single_quotes;
use pipeline_model::redaction::each_secret_by_name;
use pipeline_model::{Entry, Host, Map, Text};

use super::maps_in;
use super::source::Source;

/// All of them under a sensitive name. `call` is one of those in the `result` of running `source`.
pub(super) fn passwords_at_hand(
    host: &dyn Host,
    source: &Source,
    result: &Map,
    call: &Map,
) -> Entry {
    for credentials in [call.get("Inputs"), result.get("Credentials")].into_iter().flatten() {
        host.keep_secrets_in(credentials);
    }
    let mut passwords: BTreeSet<Text> = host.secrets().known().into_iter().collect();
    let named = maps_in(call, "Inputs").chain(maps_in(result, "Variables")).flat_map(Map::entries);
    for entry in named.chain(source.constants()) {
        each_secret_by_name(entry, &mut |password| _ = passwords.insert(password.into()));
    }
    let spellings: BTreeSet<_> = passwords.iter().flat_map(|it| spellings(it)).collect();
    Entry { key: "Password".into(), value: spellings.into_iter().collect(), origin: None }
}

/// As it is, and as `$using:` writes it: in quotes, by itself or within serialised XML.
fn spellings(password: &str) -> [String; 3] {
    let escapes = [("_x", "_x005F_x"), ("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")];
    let xml =
        escapes.iter().fold(password.to_owned(), |text, (sign, escape)| text.replace(sign, escape));
    [password.to_owned(), in_single_quotes(password), in_single_quotes(&xml)]
}
