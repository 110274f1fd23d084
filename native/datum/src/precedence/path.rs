//! Dividing a precedence entry into its segments.

use pipeline_model::Text;

use crate::SEPARATORS;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Segment {
    Name(Text),
    /// Expands as a double-quoted string, to a name.
    Template(Text),
    /// `<%= code %>`, which gives the next part of the tree.
    Code(Text),
}

impl Segment {
    pub(super) fn template(&self) -> Option<&Text> {
        if let Self::Template(text) = self { Some(text) } else { None }
    }
}

pub(super) fn split(path: &str) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut rest = path.trim();
    while !rest.is_empty() {
        if let Some((code, after)) = rest.strip_prefix("<%=").and_then(|rest| rest.split_once("%>"))
        {
            segments.push(Segment::Code(code.into()));
            rest = after;
            continue;
        }
        let (text, after) = rest.split_at(segment_length(rest));
        if text.contains(['$', '`']) {
            segments.push(Segment::Template(text.into()));
        } else if !text.is_empty() {
            segments.push(Segment::Name(text.into()));
        }
        rest = after.strip_prefix(SEPARATORS).unwrap_or(after);
    }
    segments
}

/// A separator within `$( )` belongs to the code there.
fn segment_length(text: &str) -> usize {
    let mut depth = 0_usize;
    for (index, character) in text.char_indices() {
        match character {
            '(' if depth > 0 || text[..index].ends_with('$') => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            '/' | '\\' if depth == 0 => return index,
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::Segment::{Code, Name, Template};
    use super::split;

    #[test]
    fn separators_inside_code_do_not_divide() {
        assert_eq!(
            split(
                r"Sites (old)\rack$($Node.Rack -replace '/', '-')/<%= $CurrentNode.'a/b' %>\{x}\"
            ),
            [
                Name("Sites (old)".into()),
                Template("rack$($Node.Rack -replace '/', '-')".into()),
                Code(" $CurrentNode.'a/b' ".into()),
                Name("{x}".into()),
            ]
        );
    }
}
