//! Fitting values to declared types.
//!
//! PowerShell makes the final cast. This settles what that cast would get wrong without a word:
//! it reads `'false'` as true, rounds `1.5`, and turns a list or a credential into a string.

use std::ops::RangeInclusive;

use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Diagnostic, Entry, Map, Number, Result, Secret, Value};

use super::schema::{Property, Schema};
use crate::property_rule::Subject;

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

/// `given` under the declared names, ready for PowerShell's cast. Its depth is already bounded.
pub(crate) fn convert(schema: &Schema, subject: Subject<'_>, given: &Map) -> Result<Map> {
    let converted = convert_members(schema, subject, given)?;
    match subject.omitted(given).next() {
        Some(omitted) => Err(subject.mandatory(omitted)),
        None => Ok(converted),
    }
}

pub(crate) fn unconvertible(subject: Subject<'_>, property: &Property, why: &str) -> Diagnostic {
    let (name, literal) = (&property.name, property.type_literal());
    let why = why.trim_end_matches('.');
    let message = format!("Property [{name}] {subject} cannot be converted to {literal}: {why}.");
    Diagnostic::error("UnconvertibleProperty", message)
}

fn convert_members(schema: &Schema, subject: Subject<'_>, given: &Map) -> Result<Map> {
    let convert_entry = |entry: &Entry| {
        let property = subject.find(&entry.key)?;
        let item = |value| convert_item(schema, subject, property, value);
        let value = match &entry.value {
            Value::Null if property.mandatory => return Err(subject.mandatory(property)),
            Value::Null => Value::Null,
            // A dictionary stands for all of a MOF resource's key-value pairs.
            Value::Map(pairs) if property.is("MSFT_KeyValuePair") => {
                if pairs.values().any(|value| matches!(value, Value::List(_) | Value::Map(_))) {
                    return Err(unconvertible(
                        subject,
                        property,
                        "expected a single value under each key",
                    ));
                }
                pairs.clone().into()
            }
            value if property.is_array => value.items().iter().map(item).collect::<Result<_>>()?,
            value => item(value)?,
        };
        Ok((property.name.clone(), value))
    };
    given
        .entries()
        .map(|entry| convert_entry(entry).map_err(|e| e.at(entry.origin.as_ref())))
        .collect()
}

fn convert_item(
    schema: &Schema,
    subject: Subject<'_>,
    property: &Property,
    value: &Value,
) -> Result<Value> {
    if matches!(value, Value::Null | Value::Object(_)) {
        return Ok(value.clone());
    }
    let expected = |what: &str| unconvertible(subject, property, &format!("expected {what}"));
    let converted =
        if let Some(members) = schema.classes.get(&Caseless(property.element_type.clone())) {
            let given = value.as_map().ok_or_else(|| expected("a mapping"))?;
            let name = format!("{}.{}", subject.name, property.name);
            convert_members(schema, Subject { name: &name, properties: members, ..subject }, given)?
                .into()
        } else {
            convert_scalar(property, value).map_err(|what| expected(&what))?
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
        "STRING" => (value.scalar_text().map(Value::from), "a single text"),
        "PSCREDENTIAL" => (credential(value), "a credential, such as resourceCredential gives"),
        "SECURESTRING" => (secure_string(value), "a secure string or a text"),
        _ => return Ok(value.clone()),
    };
    converted.ok_or_else(|| expected.to_owned())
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
fn credential(value: &Value) -> Option<Value> {
    match value {
        Value::Secret(secret) => secret.user_name().map(|_| value.clone()),
        Value::Map(parts) if parts.len() == 2 => {
            let password = match parts.get("password")? {
                Value::Secret(secret) => secret.expose().into(),
                plain => plain.scalar_text()?,
            };
            Some(Secret::credential(parts.get("username")?.scalar_text()?, password).into())
        }
        _ => None,
    }
}

fn secure_string(value: &Value) -> Option<Value> {
    match value {
        Value::Secret(secret) => secret.user_name().is_none().then(|| value.clone()),
        plain => Some(Secret::secure_string(plain.scalar_text()?).into()),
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
            mandatory: false,
            permitted: Vec::new(),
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
