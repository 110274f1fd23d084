//! Recognising what is written for `dsc config` where it would be read as ours, and mean otherwise.

use pipeline_model::{Diagnostic, Entry, Map, Result, Value, caseless};

use crate::analysis::{WrittenText, texts_in};

/// Its texts would be expanded, and its functions and directives ignored.
pub fn refuse_dsc_document(document: &Map) -> Result<()> {
    let resources = document.get("resources").into_iter().flat_map(Value::items);
    let resources = resources.filter_map(Value::as_map);
    let schema = document.entry("$schema").filter(|it| it.value.as_str().is_some_and(is_of_dsc));
    let directive = || std::iter::once(document).chain(resources.clone()).find_map(directive_in);
    let sign =
        schema.or_else(directive).map(|it| (format!("has '{}'", it.key), it.origin.as_ref()));
    let links = resources.clone().filter_map(|resource| resource.entry("dependsOn"));
    let call = || {
        let WrittenText { text, origin, .. } =
            links.flat_map(texts_in).find(|it| is_expression(it.text))?;
        Some((format!("calls the function {}()", text[1..].split('(').next()?), origin))
    };
    let Some((sign, origin)) = sign.or_else(call) else { return Ok(()) };
    let message = format!("This is written for 'dsc config': it {sign}.");
    let help =
        "Such a document needs dsc's $schema, and is run with -ConfigurationFile, not as a layer.";
    Err(Diagnostic::error("DscDocument", message).help(help).at(origin))
}

/// Such as `https://aka.ms/dsc/schemas/v3/…`, `…/PowerShell/DSC/main/schemas/…/config/document.json`
/// and `https://aka.ms/configuration-dsc-schema/0.2`.
fn is_of_dsc(schema: &str) -> bool {
    ["/dsc/schemas/", "/PowerShell/DSC/", "/config/document", "configuration-dsc-schema"]
        .into_iter()
        .any(|part| caseless::contains(schema, part))
}

/// Where dsc is told how to run a document or a resource, as with `securityContext`.
fn directive_in(block: &Map) -> Option<&Entry> {
    let in_metadata = || block.get("metadata")?.as_map()?.entry("Microsoft.DSC");
    block.entry("directives").filter(|it| it.value.as_map().is_some()).or_else(in_metadata)
}

/// As dsc reads it: in brackets, the first of which is not doubled.
fn is_expression(text: &str) -> bool {
    let call = text.strip_prefix('[').filter(|rest| rest.ends_with(']'));
    call.and_then(|call| call.split_once('(')).is_some_and(|(function, _)| {
        !function.is_empty() && function.chars().all(|letter| letter.is_ascii_alphanumeric())
    })
}
