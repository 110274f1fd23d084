//! The name in `reference 'Name'`.

use pipeline_model::{caseless, suggest};

/// Which of the resources' `names` was surely meant by `written`, which is none of them: it is an
/// identity, a composite's member without its instance, or a slip.
pub fn meant_by_reference<'a>(written: &str, names: &[&'a str]) -> Option<&'a str> {
    let ends = |whole: &str, separator: &str, end: &str| {
        whole
            .match_indices(separator)
            .any(|(at, _)| caseless::eq(&whole[at + separator.len()..], end))
    };
    let mut names = names.iter().copied();
    let slip = suggest::slip_for(written, names.clone());
    names.find(|name| ends(written, "/", name) || ends(name, "::", written)).or(slip)
}
