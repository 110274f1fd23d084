//! Recognising the documents of `dsc config` and `winget`, which look like ours and mean otherwise.

use std::path::Path;

use pipeline_model::{Diagnostic, Map, Origin, Result, Value};

use crate::analysis::{WrittenText, texts_in};

pub fn refuse_winget(path: &Path) -> Result<()> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("winget")) {
        return Ok(());
    }
    Err(refusal(&format!("'{}' is a WinGet configuration", path.display()))
        .at(Some(&Origin::whole_file(path))))
}

/// Its `[function()]` texts would reach the resources unevaluated.
pub(super) fn refuse_expressions(document: &Map) -> Result<()> {
    let resources = document.get("resources").into_iter().flat_map(Value::items);
    let searched: Vec<_> = if document.contains_key("$schema") {
        document.entries().collect()
    } else {
        resources.filter_map(|resource| resource.as_map()?.entry("dependsOn")).collect()
    };
    let Some(WrittenText { text, origin, .. }) =
        searched.into_iter().flat_map(texts_in).find(|it| is_expression(it.text))
    else {
        return Ok(());
    };
    let function = text[1..].split('(').next().unwrap_or_default();
    let what = format!("This is a document for 'dsc config': it calls the function {function}()");
    Err(refusal(&what).at(origin))
}

/// As dsc reads it: in brackets, the first of which is not doubled.
fn is_expression(text: &str) -> bool {
    let call = text.strip_prefix('[').filter(|rest| rest.ends_with(']'));
    call.and_then(|call| call.split_once('(')).is_some_and(|(function, _)| {
        !function.is_empty() && function.chars().all(|letter| letter.is_ascii_alphanumeric())
    })
}

fn refusal(what: &str) -> Diagnostic {
    Diagnostic::error(
        "DscDocument",
        format!("[Start-DscRunner] {what}, which the runner cannot run."),
    )
    .help("Run it as one resource of the type Microsoft.DSC/Include, under the DscV3 engine.")
}
