//! Fitting values to declared types.
//!
//! PowerShell makes the final cast. This settles what that cast would get wrong without a word:
//! it reads `'false'` as true, rounds `1.5`, and turns a list or a credential into a string.

use std::ops::RangeInclusive;

use pipeline_model::{Diagnostic, Entry, Map, Number, Result, Secret, Text, Value, caseless};
use pipeline_secrets::is_encrypted;

use crate::schema::{Property, Schema, Subject};

const INTEGERS: [(&str, RangeInclusive<i128>); 8] = [
    ("Byte", 0..=u8::MAX as i128),
    ("SByte", i8::MIN as i128..=i8::MAX as i128),
    ("UInt16", 0..=u16::MAX as i128),
    ("Int16", i16::MIN as i128..=i16::MAX as i128),
    ("UInt32", 0..=u32::MAX as i128),
    ("Int32", i32::MIN as i128..=i32::MAX as i128),
    ("UInt64", 0..=u64::MAX as i128),
    ("Int64", i64::MIN as i128..=i64::MAX as i128),
];

/// `given` under the declared names, ready for PowerShell's cast. A null is left out, so that the
/// resource's default applies. The depth is already bounded.
pub(crate) fn convert(schema: &Schema, subject: Subject<'_>, given: &Map) -> Result<Map> {
    let converted = convert_members(schema, subject, given)?;
    match subject.omitted(given).next() {
        Some(omitted) => Err(subject.mandatory(omitted)),
        None => Ok(converted),
    }
}

/// Fails as [`convert`] would for this one property.
pub(crate) fn check_value(schema: &Schema, subject: Subject<'_>, entry: &Entry) -> Result<()> {
    convert_members(schema, subject, &Map::from_iter([entry.clone()])).map(drop)
}

pub(crate) fn unconvertible(subject: Subject<'_>, property: &Property, why: &str) -> Diagnostic {
    let (name, literal) = (&property.name, property.type_literal());
    let why = why.trim_end_matches('.');
    let message = format!("Property [{name}] {subject} cannot be converted to {literal}: {why}.");
    Diagnostic::error("UnconvertibleProperty", message)
}

/// As [`convert`], of some of the properties.
pub(crate) fn convert_members(schema: &Schema, subject: Subject<'_>, given: &Map) -> Result<Map> {
    given.entries().filter_map(|entry| convert_entry(schema, subject, entry).transpose()).collect()
}

/// The declared name of a property, with its value. A null gives nothing.
pub(super) fn convert_entry(
    schema: &Schema,
    subject: Subject<'_>,
    entry: &Entry,
) -> Result<Option<(Text, Value)>> {
    let convert = || {
        let property = subject.find(&entry.key)?;
        let item = |value| convert_item(schema, subject, property, value);
        let value = match &entry.value {
            Value::Null if property.mandatory => return Err(subject.mandatory(property)),
            Value::Null => return Ok(None),
            value if property.holds_pairs() => pairs(value).ok_or_else(|| {
                unconvertible(subject, property, "expected a single value under each key")
            })?,
            value if property.is_array => value.items().iter().map(item).collect::<Result<_>>()?,
            value => item(value)?,
        };
        Ok(Some((property.name.clone(), value)))
    };
    convert().map_err(|error| error.at(entry.origin.as_ref()))
}

/// A MOF resource's key-value pairs as one dictionary, whether written so or pair by pair.
fn pairs(value: &Value) -> Option<Value> {
    let text = |value: &Value| match value {
        Value::Null => Some("".into()),
        Value::Object(_) => Some(value.clone()),
        Value::Secret(secret) => secret.user_name().is_none().then(|| value.clone()),
        other => other.written_text().map(Value::from),
    };
    let pairs: Option<Map> = match value {
        Value::Map(pairs) => {
            pairs.entries().map(|it| Some((it.key.clone(), text(&it.value)?))).collect()
        }
        _ if value.items().iter().all(|item| item.as_object().is_some()) => {
            return Some(value.clone());
        }
        _ => {
            let pair = |item: &Value| {
                let pair = item.as_map().filter(|pair| pair.len() == 2)?;
                Some((pair.get("Key")?.written_text()?, text(pair.get("Value")?)?))
            };
            value.items().iter().map(pair).collect()
        }
    };
    pairs.map(Value::from)
}

fn convert_item(
    schema: &Schema,
    subject: Subject<'_>,
    property: &Property,
    value: &Value,
) -> Result<Value> {
    let expected = |what: &str| unconvertible(subject, property, &format!("expected {what}"));
    let converted = match (value, schema.members_of(property)) {
        (Value::Object(_), _) => return Ok(value.clone()),
        // Only a script's reader comes here with one. The run converts what it has opened.
        (Value::String(text), _) if is_encrypted(text) => return Ok(value.clone()),
        // PowerShell would make it 0, false or a blank.
        (Value::Null, _) if !property.is("Object") => return Err(expected("no null in the list")),
        (Value::Map(given), Some(members)) => {
            let name = format!("{}.{}", subject.name, property.name);
            convert(schema, Subject { name: &name, properties: members, ..subject }, given)?.into()
        }
        (_, Some(_)) => return Err(expected("a mapping")),
        (_, None) => convert_scalar(property, value).map_err(|what| expected(&what))?,
    };
    let is_permitted = property.permitted.is_empty()
        || converted.scalar_text().is_some_and(|text| property.permits(&text));
    if is_permitted { Ok(converted) } else { Err(subject.not_permitted(&property.name, property)) }
}

/// The error says what was expected, and never quotes the value.
fn convert_scalar(property: &Property, value: &Value) -> Result<Value, String> {
    if let Some((_, range)) = INTEGERS.iter().find(|(name, _)| property.is(name)) {
        return integer(value, range)
            .ok_or_else(|| format!("a whole number from {} to {}", range.start(), range.end()));
    }
    let (converted, expected) = match &*caseless::fold(&property.element_type) {
        "BOOLEAN" | "SWITCHPARAMETER" => (boolean(value), "true or false"),
        "SINGLE" | "DOUBLE" | "DECIMAL" => (numeral(value).map(|_| value.clone()), "a number"),
        "STRING" => (text(value), "a single text"),
        "DATETIME" => return Ok(cim_time(value).unwrap_or_else(|| value.clone())),
        "PSCREDENTIAL" => (
            as_credential(value).map(Value::from),
            "a credential, such as resourceCredential gives",
        ),
        "SECURESTRING" => (secure_string(value), "a secure string or a text"),
        _ => return Ok(value.clone()),
    };
    converted.ok_or_else(|| expected.to_owned())
}

fn text(value: &Value) -> Option<Value> {
    match value {
        Value::Secret(secret) if secret.user_name().is_none() => Some(secret.expose().into()),
        other => other.written_text().map(Value::from),
    }
}

/// A MOF document's `20270131235900.000000+060`, in a form that PowerShell reads.
fn cim_time(value: &Value) -> Option<Value> {
    let (time, rest) = value.as_str().filter(|it| it.is_ascii())?.split_once('.')?;
    let (fraction, offset) = rest.split_at_checked(6).filter(|(_, offset)| offset.len() == 4)?;
    let (sign, minutes) = (&offset[..1], offset[1..].parse::<u16>().ok()?);
    let part = |from: usize, to: usize| &time[from..to];
    (time.len() == 14).then(|| {
        let date = [part(0, 4), part(4, 6), part(6, 8)].join("-");
        let clock = [part(8, 10), part(10, 12), part(12, 14)].join(":");
        format!("{date}T{clock}.{fraction}{sign}{:02}:{:02}", minutes / 60, minutes % 60).into()
    })
}

fn boolean(value: &Value) -> Option<Value> {
    match &*value.scalar_text()?.trim().to_ascii_lowercase() {
        "true" | "1" => Some(true.into()),
        "false" | "0" => Some(false.into()),
        _ => None,
    }
}

/// The text of what may be a number. PowerShell would read a blank as 0, and `1,5` as 15.
fn numeral(value: &Value) -> Option<String> {
    let text = value.scalar_text().filter(|_| value.as_bool().is_none())?;
    (text.contains(|c: char| c.is_ascii_digit()) && !text.contains(','))
        .then(|| text.trim().to_owned())
}

fn integer(value: &Value, range: &RangeInclusive<i128>) -> Option<Value> {
    let text = numeral(value)?;
    let digits = match text.split_once('.') {
        Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole,
        _ => &text,
    };
    match (digits.parse::<i128>(), text.parse::<f64>()) {
        (Ok(whole), _) => {
            Number::parse_integer(digits).filter(|_| range.contains(&whole)).map(Into::into)
        }
        (_, Ok(real)) if real.fract() != 0.0 => None,
        // PowerShell also reads `0x1F` and `10MB`, and refuses the rest itself.
        _ => Some(value.clone()),
    }
}

/// The mapping is the form that DSC v3 takes.
pub(crate) fn as_credential(value: &Value) -> Option<Secret> {
    match value {
        Value::Secret(secret) => secret.user_name().map(|_| secret.clone()),
        Value::Map(parts) if parts.len() == 2 => {
            let password = match parts.get("password")? {
                Value::Secret(secret) => secret.expose().into(),
                // A managed service account has none.
                Value::Null => "".into(),
                plain => plain.written_text()?,
            };
            Some(Secret::credential(parts.get("username")?.written_text()?, password))
        }
        _ => None,
    }
}

fn secure_string(value: &Value) -> Option<Value> {
    match value {
        Value::Secret(secret) => secret.user_name().is_none().then(|| value.clone()),
        plain => Some(Secret::secure_string(plain.written_text()?).into()),
    }
}

#[cfg(test)]
mod tests {
    use pipeline_model::map;

    use super::*;

    fn convert_as(literal: &str, value: impl Into<Value>) -> Result<Value, String> {
        let properties = [Property {
            name: "Size".into(),
            element_type: literal.trim_end_matches("[]").into(),
            is_array: literal.ends_with("[]"),
            ..Property::default()
        }];
        let subject = Subject { module_name: "Acme", name: "Disk", properties: &properties };
        let converted = convert(&Schema::default(), subject, &map! { "size" => value });
        converted.map(|map| map.get("Size").unwrap().clone()).map_err(|error| error.to_string())
    }

    #[test]
    fn values_keep_their_meaning() {
        let decimal = |text: &str| Number::Decimal(text.parse().unwrap());
        assert_eq!(convert_as("Boolean", "False"), Ok(false.into()));
        assert_eq!(convert_as("String", decimal("4.20")), Ok("4.20".into()));
        assert_eq!(convert_as("Int32", decimal("4.0")), Ok(4.into()));
        assert_eq!(convert_as("Int64", "10MB"), Ok("10MB".into()));
        assert_eq!(convert_as("UInt32[]", "0"), Ok(vec![Value::from(0)].into()));
        assert_eq!(convert_as("String", Secret::secure_string("pa$$")), Ok("pa$$".into()));
        assert_eq!(
            convert_as("DateTime", "20270131235900.000000-210"),
            Ok("2027-01-31T23:59:00.000000-03:30".into())
        );
        let login = map! { "UserName" => "ada", "Password" => "pa$$" };
        assert_eq!(convert_as("PSCredential", login), Ok(Secret::credential("ada", "pa$$").into()));
    }

    #[test]
    fn what_powershell_would_bend_is_refused() {
        let two: Value = ["a", "b"].into_iter().collect();
        for (literal, value) in [
            ("Boolean", "no".into()),
            ("Int32", "1.5".into()),
            ("Int32", "".into()),
            ("Int32", true.into()),
            ("Byte", 256.into()),
            ("Double", " ".into()),
            ("Double", "1,5".into()),
            ("MSFT_KeyValuePair[]", map! { "a" => two.clone() }.into()),
            ("UInt32[]", vec![Value::Null].into()),
            ("String", two),
            ("String", Secret::credential("ada", "pa$$").into()),
            ("PSCredential", "ada".into()),
        ] {
            assert!(convert_as(literal, value.clone()).is_err(), "{literal} {value:?}");
        }
    }

    #[test]
    fn a_refusal_names_the_property_and_the_type() {
        assert_eq!(
            convert_as("UInt32[]", -5).unwrap_err(),
            "Property [Size] in resource [Disk] in module [Acme] cannot be converted to [UInt32[]]: expected a whole number from 0 to 4294967295."
        );
    }
}
