//! "Did you mean" for misspelt names.

use crate::caseless;

/// The candidate that `written` is most likely a misspelling of, if any is close.
pub fn nearest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let written = caseless::fold(written);
    let tolerance = (written.chars().count() / 4).clamp(1, 3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(written.len()) <= tolerance * 4)
        .map(|candidate| (strsim::osa_distance(&written, &caseless::fold(candidate)), candidate))
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// [`nearest`], where taking a name for a mistake makes an error of it. `rack8` is another rack, and
/// one letter tells short names apart, as in `db` and `dc`.
pub fn slip_for<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const SHORTEST_SLIP: usize = 3;
    let letters = |name: &str| caseless::fold(name).replace(|c: char| c.is_ascii_digit(), "");
    let own = Some(letters(written)).filter(|letters| letters.len() >= SHORTEST_SLIP)?;
    nearest(written, candidates).filter(|meant| letters(meant) != own)
}

/// [`nearest`] as a sentence.
pub fn did_you_mean<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    nearest(written, candidates).map(|candidate| format!("Did you mean '{candidate}'?"))
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn finds_slips_and_nothing_else() {
        let keys = ["name", "type", "dependsOn", "preCondition", "postCondition"];
        assert_eq!(nearest("Nmae", keys), Some("name"));
        assert_eq!(nearest("dependOn", keys), Some("dependsOn"));
        assert_eq!(nearest("precondtion", keys), Some("preCondition"));
        assert_eq!(nearest("description", keys), None);
    }
}
