//! The filters that quote, encode and hash a text.

use base64::Engine;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::Digest;

use super::{Arguments, lists};
use crate::fault::{Fault, Outcome, fail};
use crate::value::{Value, escape_html, is_blank};

const ESCAPED_IN_QUERY: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'_').remove(b'.').remove(b'-').remove(b'~');
const ESCAPED_IN_PATH: &AsciiSet = &ESCAPED_IN_QUERY.remove(b'/');

/// For a POSIX shell.
pub(super) fn shell_quote(value: &Value, _: &mut Arguments<'_>) -> Outcome<Value> {
    let text = if value.is_none() { "".into() } else { value.to_text()? };
    let is_harmless = |it: char| it.is_ascii_alphanumeric() || "_@%+=:,./-".contains(it);
    match value {
        Value::Markup(_) => fail(
            "the text has been escaped already: give it to 'to_json' instead, or escape it last",
        ),
        _ if !text.is_empty() && text.chars().all(is_harmless) => Ok((*text).into()),
        _ => Ok(format!("'{}'", text.replace('\'', r#"'"'"'"#)).into()),
    }
}

pub(super) fn escape(value: &Value, _: &mut Arguments<'_>) -> Outcome<Value> {
    match value {
        Value::Markup(_) => Ok(value.clone()),
        _ => Ok(Value::Markup(escape_html(&value.to_text()?).into())),
    }
}

/// A text becomes a path, and a map a query.
pub(super) fn url_encode(value: &Value, _: &mut Arguments<'_>) -> Outcome<Value> {
    let encode =
        |it: &Value, escaped| Outcome::Ok(utf8_percent_encode(&it.to_text()?, escaped).to_string());
    let in_query = |it| encode(it, ESCAPED_IN_QUERY).map(|it| it.replace("%20", "+"));
    match value {
        Value::List(_) => Err(value.is_not("a text or a map")),
        Value::Map(map) => {
            let pairs = map.pairs();
            lists::joined(
                pairs
                    .iter()
                    .map(|(key, it)| Ok(format!("{}={}", in_query(key)?, in_query(it)?).into())),
                "&",
            )
        }
        _ => encode(value, ESCAPED_IN_PATH).map(Value::from),
    }
}

pub(super) fn base64_encode(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (text, (is_wide, alphabet)) = (value.to_text()?, base64_options(arguments)?);
    let bytes: Vec<u8> = if is_wide {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else {
        text.as_bytes().into()
    };
    Ok(alphabet.encode(bytes).into())
}

pub(super) fn base64_decode(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (is_wide, alphabet) = base64_options(arguments)?;
    let bytes = alphabet
        .decode(value.text()?.replace(is_blank, ""))
        .map_err(|_| Fault::new("the text is not base64"))?;
    let text = match bytes.as_chunks() {
        _ if !is_wide => String::from_utf8(bytes).ok(),
        (units, []) => {
            String::from_utf16(&units.iter().copied().map(u16::from_le_bytes).collect::<Vec<_>>())
                .ok()
        }
        _ => None,
    };
    text.map(Value::from).ok_or_else(|| Fault::new("the bytes are not text"))
}

/// Whether the encoding is UTF-16, and the alphabet.
fn base64_options(arguments: &mut Arguments<'_>) -> Outcome<(bool, GeneralPurpose)> {
    let is_wide = match &*arguments.text_or("encoding", "utf-8")?.to_lowercase() {
        "utf-8" | "utf8" => false,
        "utf-16-le" | "utf-16le" => true,
        _ => return fail("the encoding must be 'utf-8' or 'utf-16-le'"),
    };
    Ok((is_wide, if arguments.flag("urlsafe")? { URL_SAFE } else { STANDARD }))
}

pub(super) fn digest(value: &Value, algorithm: &str) -> Outcome<Value> {
    let text = value.to_text()?;
    let bytes = match algorithm {
        "md5" => md5::Md5::digest(&*text).to_vec(),
        "sha1" => sha1::Sha1::digest(&*text).to_vec(),
        "sha256" => sha2::Sha256::digest(&*text).to_vec(),
        "sha384" => sha2::Sha384::digest(&*text).to_vec(),
        "sha512" => sha2::Sha512::digest(&*text).to_vec(),
        _ => return fail("the algorithm is none of md5, sha1, sha256, sha384 and sha512"),
    };
    Ok(base16ct::lower::encode_string(&bytes).into())
}
