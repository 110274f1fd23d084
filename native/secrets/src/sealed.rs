//! Finding, without a key, the texts that stand for a secret.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use pipeline_model::{Category, Diagnostic, Origin, Result, Value, caseless};

use crate::credential_part::CredentialPart;

pub(crate) const OPENING: &str = "AGE(";

/// Every age file begins with `age`, which keeps SQL's `AGE(born)` from being taken for one.
const AGE_MARK: &str = "YWdl";

const ARMOUR: &str = "-----BEGIN AGE ENCRYPTED FILE-----";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `AGE(<base64>)`, alone or within text.
    Age,
    /// What `age --armor` writes. It is found only to be refused.
    Armoured,
    /// Datum.ProtectedData's `[ENC=<base64>]`, alone.
    ProtectedData,
    /// One part of a credential of that kind, such as `ENC.UserName(<base64>)`, alone or within text.
    PartOf(CredentialPart),
    /// `$(secret 'NAME')`, alone or within text.
    Environment,
}

/// A text that stands for a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sealed {
    pub form: Form,
    /// The base64 without blanks, or the variable's name.
    pub content: String,
    /// Its bytes in the text around it.
    pub(crate) place: Range<usize>,
    is_closed: bool,
}

impl Sealed {
    pub fn is_encrypted(&self) -> bool {
        self.form != Form::Environment
    }

    /// Whether an `[ENC=…]` value says that it holds that type, such as `PSCredential`. That needs no key.
    pub fn holds_type(&self, name: &str) -> bool {
        let declaration = format!(".{name}</S>");
        self.payload(None).is_ok_and(|xml| String::from_utf8_lossy(&xml).contains(&declaration))
    }

    /// The same value, as another text spells it at `place`.
    pub(crate) fn at(&self, place: Range<usize>) -> Self {
        Self { place, ..self.clone() }
    }

    /// Fails for an encrypted value that no key could open.
    pub fn check(&self, origin: Option<&Origin>) -> Result<()> {
        if self.is_encrypted() { self.payload(origin).map(drop) } else { Ok(()) }
    }

    pub(crate) fn payload(&self, origin: Option<&Origin>) -> Result<Vec<u8>> {
        if self.form == Form::Armoured {
            return Err(unopened(
                "SecretArmoured",
                origin,
                "is in age's armour, which is not opened.",
            )
            .help(
                "Write the lines between BEGIN and END as AGE(…), or use Protect-DscRunnerSecret.",
            ));
        }
        let is_whole = |payload: &Vec<u8>| {
            self.is_closed && (self.form != Form::Age || age::Decryptor::new(&payload[..]).is_ok())
        };
        STANDARD.decode(&self.content).ok().filter(is_whole).ok_or_else(|| damaged(origin))
    }
}

pub(crate) fn spell(payload: &[u8]) -> String {
    format!("{OPENING}{})", STANDARD.encode(payload))
}

/// The place is in the message, which is all that a report keeps.
pub(crate) fn unopened(code: &'static str, origin: Option<&Origin>, why: &str) -> Diagnostic {
    let place = origin.map(|origin| format!(" at {origin}")).unwrap_or_default();
    Diagnostic::error(code, format!("The encrypted value{place} {why}"))
        .category(Category::SecurityError)
        .at(origin)
}

pub(crate) fn damaged(origin: Option<&Origin>) -> Diagnostic {
    unopened("SecretDamaged", origin, "is damaged: it was cut short or changed.")
        .help("Paste it again, or encrypt the secret anew.")
}

/// Such a value is opened only where it stands alone.
pub fn is_protected_data(text: &str) -> bool {
    protected_data(text).is_some()
}

/// `text`, if it is an `[ENC=…]` value.
pub fn protected_data(text: &str) -> Option<Sealed> {
    find(text).into_iter().find(|sealed| sealed.form == Form::ProtectedData)
}

/// In the order of their places.
pub(crate) fn find(text: &str) -> Vec<Sealed> {
    if let Some(content) = text.trim().strip_prefix("[ENC=") {
        let (is_closed, content) = (content.ends_with(']'), content.trim_end_matches(']'));
        let content = content.split_whitespace().collect();
        return vec![Sealed {
            form: Form::ProtectedData,
            content,
            place: 0..text.len(),
            is_closed,
        }];
    }
    if let Some(armoured) = armoured_in(text) {
        return vec![armoured];
    }
    let (mut found, mut searched) = (Vec::new(), 0);
    for (bracket, _) in text.match_indices('(').filter(|(at, _)| *at > 0) {
        let start = match text.as_bytes()[bracket - 1] {
            b'$' => bracket - 1,
            _ => bracket.saturating_sub(OPENING.len() - 1),
        };
        let any = || {
            age_at(text, start)
                .or_else(|| variable_at(text, start))
                .or_else(|| part_at(text, bracket))
        };
        if start >= searched
            && let Some(sealed) = any().filter(|it| it.place.start >= searched)
        {
            searched = sealed.place.end;
            found.push(sealed);
        }
    }
    found
}

fn armoured_in(text: &str) -> Option<Sealed> {
    let has_body = |at: &usize| text[at + ARMOUR.len()..].trim_start().starts_with(AGE_MARK);
    let start = text.match_indices(ARMOUR).map(|(at, _)| at).find(has_body)?;
    Some(Sealed {
        form: Form::Armoured,
        content: String::new(),
        place: start..text.len(),
        is_closed: false,
    })
}

/// An editor may have wrapped it, so blanks within it are skipped.
pub(crate) fn age_at(text: &str, start: usize) -> Option<Sealed> {
    let rest = text.get(start..)?.strip_prefix(OPENING)?;
    rest.trim_start().strip_prefix(AGE_MARK)?;
    let belongs = |it: char| it.is_ascii_alphanumeric() || it.is_whitespace() || "+/=".contains(it);
    let length = rest.find(|it| !belongs(it)).unwrap_or(rest.len());
    let is_closed = rest[length..].starts_with(')');
    Some(Sealed {
        form: Form::Age,
        content: rest[..length].split_whitespace().collect(),
        place: start..start + OPENING.len() + length + usize::from(is_closed),
        is_closed,
    })
}

fn part_at(text: &str, bracket: usize) -> Option<Sealed> {
    let (part, start) = CredentialPart::ending(&text[..bracket])?;
    let (content, after) = text[bracket + 1..].split_once(')')?;
    Some(Sealed {
        form: Form::PartOf(part),
        content: content.to_owned(),
        place: start..text.len() - after.len(),
        is_closed: true,
    })
}

fn variable_at(text: &str, start: usize) -> Option<Sealed> {
    let call = text.get(start..)?.strip_prefix("$(")?.trim_start();
    let argument = caseless::strip_prefix(call, "secret")?;
    let (name, after) = match argument.trim_start().strip_prefix('(') {
        Some(enclosed) => {
            let (name, after) = enclosed.split_once(')')?;
            (name, after.trim_start().strip_prefix(')')?)
        }
        None => argument.strip_prefix(char::is_whitespace)?.split_once(')')?,
    };
    let name = name.trim().trim_matches(['\'', '"']);
    let is_name = name.chars().all(|it| it.is_alphanumeric() || "_.-".contains(it));
    (is_name && !name.is_empty()).then(|| Sealed {
        form: Form::Environment,
        content: name.to_owned(),
        place: start..text.len() - after.len(),
        is_closed: true,
    })
}

/// Visits all that stands for a secret in `value`, which was written at `origin`.
pub fn each_sealed(
    value: &Value,
    origin: Option<&Origin>,
    visit: &mut dyn FnMut(Sealed, Option<&Origin>),
) {
    match value {
        Value::String(text) => find(text).into_iter().for_each(|sealed| visit(sealed, origin)),
        Value::List(items) => items.iter().for_each(|item| each_sealed(item, origin, visit)),
        Value::Map(map) => {
            map.entries()
                .for_each(|it| each_sealed(&it.value, it.origin.as_ref().or(origin), visit));
        }
        _ => {}
    }
}

/// Whether `value` holds an encrypted value or `$(secret 'NAME')`, at any depth.
pub fn uses_secret(value: &Value) -> bool {
    let mut found = false;
    each_sealed(value, None, &mut |_, _| found = true);
    found
}

pub fn holds_encrypted(value: &Value) -> bool {
    let mut found = false;
    each_sealed(value, None, &mut |sealed, _| found |= sealed.is_encrypted());
    found
}

/// The line of `text` on which its first encrypted value begins.
pub fn line_of_ciphertext(text: &str) -> Option<usize> {
    let first = find(text).into_iter().find(Sealed::is_encrypted)?;
    Some(text[..first.place.start].matches('\n').count() + 1)
}

/// Whether `text` is, or holds, an encrypted value.
pub fn is_encrypted(text: &str) -> bool {
    find(text).iter().any(Sealed::is_encrypted)
}
