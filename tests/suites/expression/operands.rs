//! The variables that generated expressions read, in Rust and in PowerShell.

use pipeline_model::{Map, Number, Shape, Value, map};

/// Null, booleans, numbers and strings.
pub(crate) fn scalars() -> Map {
    let decimal = |digits: &str| Number::Decimal(digits.parse().unwrap());
    map! {
        "none" => Value::Null, "yes" => true, "no" => false,
        "zero" => 0, "one" => 1, "seven" => 7, "minus" => -3, "most" => i32::MAX, "least" => i32::MIN,
        "short" => 7_i64, "long" => 5_000_000_000_i64, "longest" => i64::MAX,
        "big" => Number::Big("99999999999999999999".into()),
        "price" => decimal("1.10"), "whole" => decimal("7.0"), "nought" => decimal("0.00"),
        "half" => 2.5, "third" => 1.0 / 3.0, "huge" => 1e21, "tiny" => -1e-7, "round" => 7.0,
        "blank" => "", "space" => " ", "word" => "Web", "same" => "wEB", "title" => "TITLE it",
        "digit" => "7", "padded" => "007", "signed" => "+7", "spaced" => " 7 ", "real" => "1.10",
        "hex" => "0x10", "power" => "1e3", "falsehood" => "false", "truth" => "True",
        "star" => "w*", "lines" => "a\nb", "key" => "Port", "dollar" => "$word `n",
        "german" => "Größe", "capital" => "GRÖSSE", "turkish" => "İı", "greek" => "ΟΔΟΣ",
        "composed" => "é", "decomposed" => "e\u{301}", "hidden" => "W\u{ad}eb", "control" => "W\u{1}eb",
        "emoji" => "a😀", "wide" => "\u{a0}\u{2003}",
    }
}

/// Lists of scalars.
pub(crate) fn lists() -> Map {
    let list = |items: &[Value]| items.to_vec();
    map! {
        "nothing" => list(&[]), "lone" => list(&["Web".into()]), "lonely" => list(&[0.into()]),
        "void" => list(&[Value::Null]), "names" => list(&["web".into(), "Db".into(), "7".into()]),
        "ports" => list(&[7.into(), 443.into()]), "flags" => list(&[false.into(), false.into()]),
        "mixed" => list(&[Value::Null, 2.5.into(), true.into(), "".into(), (1.0 / 3.0).into()]),
    }
}

/// Values whose text only PowerShell knows.
pub(crate) fn structures() -> Map {
    let site = map! { "Port" => 80, "Name" => "Web", "Off" => false, "Gone" => Value::Null };
    map! {
        "site" => site.clone(),
        "ordered" => site.clone().with_shape(Shape::OrderedDictionary),
        "object" => site.clone().with_shape(Shape::CustomObject),
        "bare" => Map::new(),
        "tricky" => map! { "Count" => 9, "Keys" => "k", "Inner" => site.clone() },
        "sites" => vec![site.clone().into(), site.into()],
        "nested" => vec![vec![Value::from(1), 2.into()].into(), Value::from(Vec::new())],
    }
}

pub(crate) fn all() -> Map {
    [scalars(), lists(), structures()].iter().flat_map(Map::entries).cloned().collect()
}

/// What the running file declares, both as variables and as parameters.
pub(crate) fn declared() -> Map {
    let names = ["none", "yes", "blank", "word", "digit", "nothing", "lone", "names"];
    let all = all();
    names.into_iter().map(|name| (name, all.get(name).cloned())).collect()
}

/// PowerShell that builds `value`.
pub(crate) fn literal(value: &Value) -> String {
    match value {
        Value::Bool(flag) => format!("${flag}"),
        Value::Number(Number::Double(real)) => format!("([double] '{real:e}')"),
        Value::Number(big @ Number::Big(_)) => format!("([bigint] '{big}')"),
        // A cast from text would drop trailing zeros.
        Value::Number(Number::Decimal(exact)) => format!("({exact}d)"),
        Value::Number(number) => format!("([{}] '{number}')", number.type_name()),
        Value::String(text) => format!("'{text}'"),
        Value::List(items) => {
            let statements: Vec<_> =
                items.iter().map(|item| format!(", {}", literal(item))).collect();
            format!("@({})", statements.join("; "))
        }
        Value::Map(map) => {
            let entries: Vec<_> = map
                .entries()
                .map(|entry| format!("{} = {}", entry.key, literal(&entry.value)))
                .collect();
            let cast = match map.shape() {
                Shape::OrderedDictionary => "[ordered]",
                Shape::CustomObject => "[pscustomobject]",
                _ => "",
            };
            format!("({cast} @{{ {} }})", entries.join("; "))
        }
        _ => "$null".into(),
    }
}

/// A value with its type, as `Get-Description` in `oracle.ps1` writes it.
pub(crate) fn description(value: &Value) -> String {
    match value {
        Value::Number(Number::Double(real)) if real.is_nan() => "Double:NaN".into(),
        Value::Number(Number::Double(real)) => format!("Double:{:X}", real.to_bits()),
        Value::List(items) => {
            format!("[{}]", items.iter().map(description).collect::<Vec<_>>().join(", "))
        }
        Value::Map(map) => format!("map of {}", map.len()),
        scalar => format!("{}:{}", scalar.type_name(), scalar.scalar_text().unwrap_or_default()),
    }
}
