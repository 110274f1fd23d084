//! A line of `authorized_keys`, as sshd(8) describes it: options, a type, the key in base64, a comment.

use base64::prelude::{BASE64_STANDARD, Engine};

const OPTIONS_WITH_VALUE: &str =
    "command environment expiry-time from permitlisten permitopen principals tunnel";
const FLAGS: &str = "cert-authority restrict";
/// Each may begin with `no-`.
const PERMISSIONS: &str =
    "agent-forwarding port-forwarding pty touch-required user-rc verify-required x11-forwarding";

#[derive(Clone, Copy)]
pub(super) struct PublicKey<'a> {
    /// Empty when it has none.
    pub options: &'a str,
    pub kind: &'a str,
    /// What tells it from every other key.
    pub data: &'a str,
    pub comment: &'a str,
}

impl<'a> PublicKey<'a> {
    /// `None` for a comment, and for anything else that is no key.
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let line = Some(line.trim()).filter(|it| !it.starts_with('#'))?;
        let (options, rest) = line.split_at(end_of_options(line));
        Self::after("", line).or_else(|| Self::after(options, rest))
    }

    /// A key begins with its own type, and consists of fields that each begin with their length.
    fn after(options: &'a str, text: &'a str) -> Option<Self> {
        let (kind, rest) = text.trim_start().split_once([' ', '\t'])?;
        let (data, comment) =
            rest.trim_start().split_once([' ', '\t']).unwrap_or((rest.trim_start(), ""));
        let bytes = BASE64_STANDARD.decode(data).ok()?;
        let (own_kind, mut rest) = split_field(&bytes)?;
        while !rest.is_empty() && !kind.contains("-cert-") {
            rest = split_field(rest)?.1;
        }
        (own_kind == kind.as_bytes()).then_some(Self {
            options,
            kind,
            data,
            comment: comment.trim(),
        })
    }

    pub(super) fn line(&self) -> String {
        let parts = [self.options, self.kind, self.data, self.comment];
        parts.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// Enough of it to tell it from the others in a report.
    pub(super) fn label(&self) -> String {
        let end = &self.data[self.data.len().saturating_sub(12)..];
        format!("{} ...{end} {}", self.kind, self.comment).trim_end().to_owned()
    }
}

/// Whether sshd would take `text` for options. It ignores a key that has any other.
pub(super) fn are_options(text: &str) -> bool {
    let is_one_word =
        !text.contains(['\n', '\r']) && end_of_options(&format!("{text} key")) == text.len();
    is_one_word && (text.is_empty() || text.split(unquoted(",")).all(is_option))
}

fn is_option(option: &str) -> bool {
    let option = option.to_ascii_lowercase();
    let is_among = |names: &str, name: &str| names.split(' ').any(|it| it == name);
    let Some((name, value)) = option.split_once('=') else {
        return is_among(FLAGS, &option)
            || is_among(PERMISSIONS, option.strip_prefix("no-").unwrap_or(&option));
    };
    is_among(OPTIONS_WITH_VALUE, name)
        && value.len() > 2
        && value.starts_with('"')
        && value.ends_with('"')
}

fn end_of_options(line: &str) -> usize {
    line.find(unquoted(" \t")).unwrap_or(line.len())
}

/// Finds these `signs` outside double quotes, in a text that it is shown from its start.
fn unquoted(signs: &str) -> impl FnMut(char) -> bool {
    let (mut is_quoted, mut previous) = (false, ' ');
    move |c| {
        is_quoted ^= c == '"' && previous != '\\';
        previous = c;
        !is_quoted && signs.contains(c)
    }
}

fn split_field(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.split_at_checked(u32::from_be_bytes(*length).try_into().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DATA: &str = "AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";

    #[test]
    fn options_may_hold_quoted_blanks_and_a_key_of_their_own() {
        let options = format!(r#"command="echo \" ssh-ed25519 {DATA}",no-pty"#);
        let line = format!("{options} ssh-ed25519 {DATA} ada at work");
        let key = PublicKey::parse(&line).unwrap();
        assert_eq!((key.options, key.comment), (&*options, "ada at work"));
        assert_eq!(key.line(), line);
        assert!(are_options(&options) && are_options("") && are_options(r#"Restrict,from="a,b""#));
        for wrong in ["no-pty from=x", "from=\"x", "from=x", "from=\"\"", "no-ptty", "no-pty,"] {
            assert!(!are_options(wrong), "{wrong}");
        }
    }

    #[test]
    fn a_comment_a_cut_key_and_a_wrong_type_are_no_keys() {
        let cut = &DATA[..DATA.len() - 4];
        for line in [
            format!("# ssh-ed25519 {DATA}"),
            format!("ssh-ed25519 {cut}"),
            format!("ssh-rsa {DATA}"),
        ] {
            assert!(PublicKey::parse(&line).is_none(), "{line}");
        }
    }
}
