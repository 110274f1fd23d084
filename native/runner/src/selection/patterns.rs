//! Wildcards. PowerShell decides what they mean.

use std::collections::{HashMap, HashSet};

use pipeline_model::caseless::Caseless;
use pipeline_model::host::Script;
use pipeline_model::{Category, Diagnostic, Host, Result, Text, Value, map, suggest};

/// What it means when a pattern matches nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unmatched {
    IsMistake,
    IsGone,
}

/// The `names` that any of `patterns` matches.
pub(super) fn matching(
    host: &dyn Host,
    parameter: &str,
    patterns: &[Text],
    names: &[Text],
    noun: &str,
    unmatched: Unmatched,
) -> Result<HashSet<Text>> {
    let mut matched = HashSet::new();
    let mut spellings = HashMap::<_, Vec<_>>::new();
    for name in names {
        spellings.entry(Caseless(name)).or_default().push(name.clone());
    }
    for pattern in patterns {
        // A name matches itself alone, also one with brackets. A list of names costs no call.
        if let Some(same) = spellings.get(&Caseless(pattern)) {
            matched.extend(same.iter().cloned());
            continue;
        }
        let arguments = map! { "Pattern" => pattern.clone(), "Name" => names.iter().cloned().collect::<Value>() };
        let verdicts = host.call(Script::Private("Test-NodePattern"), &arguments)?;
        if unmatched == Unmatched::IsMistake && !verdicts.contains(&Value::Bool(true)) {
            let message =
                format!("{parameter} '{pattern}' matches none of the {} {noun}(s).", names.len());
            let mut error =
                Diagnostic::error("NodeNotFound", message).category(Category::ObjectNotFound);
            error.help = suggest::did_you_mean(pattern, names.iter().map(|name| &**name));
            return Err(error);
        }
        let hits = names.iter().zip(verdicts).filter(|(_, verdict)| *verdict == Value::Bool(true));
        matched.extend(hits.map(|(name, _)| name.clone()));
    }
    Ok(matched)
}

pub(super) fn matching_nodes(
    host: &dyn Host,
    parameter: &str,
    patterns: &[Text],
    names: &[Text],
    unmatched: Unmatched,
) -> Result<HashSet<Text>> {
    matching(host, parameter, patterns, names, "node", unmatched).map_err(|mut error| {
        let rule = || "A node is named after its file, without the extension.".to_owned();
        error.help.get_or_insert_with(rule);
        error
    })
}
