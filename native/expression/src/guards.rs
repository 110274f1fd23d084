//! Makes a script fail where PowerShell would put null in the place of an undefined name.
//!
//! Only such names are touched, and a guard in a branch that is not taken does nothing.

use pipeline_model::{Host, Result, caseless};

use crate::edits::Edit;
use crate::quoting::in_single_quotes;
use crate::read::{Extent, Name, Read, Role, Source};
use crate::undefined::REFUSE;
use crate::vocabulary::Function;

/// `reads` are those that PowerShell's parser found in `script`.
pub(crate) fn for_undefined_names<'a>(
    host: &dyn Host,
    script: &str,
    reads: &'a [Read],
    is_secret: bool,
) -> Result<Vec<Edit<'a>>> {
    let mut edits = Vec::new();
    for read in reads.iter().filter(|read| read.role == Role::Value) {
        if read.in_text {
            read.require(host, is_secret)?;
        } else if let Some((extent, (removed, inserted))) =
            read.extent.as_ref().zip(replacement(host, read))
        {
            let edit = Edit::replacing(extent, removed, inserted);
            if edit.can_be_made_in(script) {
                edits.push(edit);
            } else {
                read.require(host, is_secret)?;
            }
        }
    }
    Ok(edits)
}

/// The text to take out, and what to put there.
fn replacement<'a>(host: &dyn Host, read: &'a Read) -> Option<(&'a str, String)> {
    let Extent { text, .. } = read.extent.as_ref()?;
    if read.name.is_none() {
        let arguments = caseless::strip_prefix(text, Function::Variables.name())?;
        return Some((&text[..text.len() - arguments.len()], "Get-RequiredVariable".to_owned()));
    }
    let name = read.undefined(|name| name.is_defined(host))?;
    let refusal = refusal(name);
    let guard = match name.source {
        _ if !text.starts_with('$') => refusal,
        // By the time it is read, the expression may have set it.
        Source::Session | Source::Environment => format!("$(, ({text} ?? ({refusal})))"),
        _ => format!("$({refusal})"),
    };
    Some((text, guard))
}

fn refusal(name: &Name) -> String {
    let text = in_single_quotes(&name.text);
    format!("Invoke-RunnerFunction {REFUSE} @({}, '{text}')", name.source as i32)
}
