//! PowerShell data files. The suite in tests/suites/datum holds the parser to PowerShell's own.

use std::path::Path;

use pipeline_model::{Map, Result, Value, document};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::hierarchy::assert_spelt;
use crate::properties::seeded;

fn parse(text: &str) -> Result<Value> {
    pipeline_datum::psd1::parse(text, Path::new("layer.psd1"))
}

#[test]
fn literals_have_powershells_values() {
    for (literal, expected) in [
        (
            "0x10, -0xFFFFFFFF, 0b101, 1KB, 1.5mb, 7L, 1.10, 1e3",
            "[16, 1, 5, 1024, 1572864, 7, 1.10, 1000]",
        ),
        ("$TRUE,\n $false, $null", "[true, false, ~]"),
        (
            "'it''s $x', \"a`t\"\"`$b`u{e9} 5$\", \u{2018}curly\u{2019}",
            r#"["it's $x", "a\t\"$bé 5$", curly]"#,
        ),
        ("@'\r\none\r\n 'two'\r\n'@", r#""one\n 'two'""#),
        ("@(), @(1), @(1; 2, 3\n@(4)), (,5)", "[[], [1], [1, 2, 3, 4], [5]]"),
        ("<# why #> [ordered]@{ 'a b' = `\n 1; 2 = @{} } # done", "{a b: 1, '2': {}}"),
    ] {
        assert_spelt(
            &parse(&format!("@{{ V = {literal}\n}}")).unwrap(),
            &format!("V: {expected}"),
            literal,
        );
    }
}

#[test]
fn anything_but_data_is_refused_with_its_line() {
    for wrong in [
        "A = Get-Date",
        "A = $env:HOME",
        "A = \"$x\"",
        "A = 1 + 1",
        "A = 'open",
        "A 1",
        "A = 1; a = 2",
        "A = @(1 2)",
        "A = <# open",
    ] {
        let error = parse(&format!("@{{\n{wrong}\n}}")).unwrap_err();
        assert_eq!(error.origin.as_ref().unwrap().line, 2, "{wrong}");
    }
    assert_eq!(parse(&"@(".repeat(100_000)).unwrap_err().code, "NestedTooDeep");
}

#[test]
fn commas_nest_no_deeper_than_a_compiled_file_can() {
    let nested = |commas: usize| parse(&format!("@{{ V = {}1, 2 }}", ",".repeat(commas)));
    let deepest = nested(98).unwrap();
    let yaml = document::to_yaml(deepest.as_map().unwrap()).unwrap();
    assert_eq!(document::parse(&yaml, Path::new("node.yml")).unwrap(), deepest);
    assert_eq!(nested(99).unwrap_err().code, "NestedTooDeep");
}

fn data() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        "[ -~\né]{0,8}".prop_map(Value::from)
    ];
    scalar.prop_recursive(3, 24, 4, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            vec(("[ -~]{1,4}", inner), 0..4).prop_map(|pairs| Map::from_iter(pairs).into()),
        ]
    })
}

fn source(value: &Value) -> String {
    match value {
        Value::Null => "$null".into(),
        Value::Bool(flag) => format!("${flag}"),
        Value::String(text) => format!("'{}'", text.replace('\'', "''")),
        Value::List(items) => format!(
            "@({})",
            items.iter().map(|item| format!(", {}", source(item))).collect::<Vec<_>>().join("; ")
        ),
        Value::Map(map) => {
            let entries = map.entries().map(|entry| {
                format!("{} = {}", source(&entry.key.clone().into()), source(&entry.value))
            });
            format!("@{{ {} }}", entries.collect::<Vec<_>>().join("\n"))
        }
        number => number.scalar_text().unwrap().to_string(),
    }
}

const TOKENS: &[&str] = &[
    "@{",
    "}",
    "@(",
    "(",
    ")",
    "=",
    ",",
    ";",
    "\n",
    " ",
    "'",
    "\"",
    "@'\n",
    "\n'@",
    "@\"\n",
    "\n\"@",
    "`",
    "`u{",
    "$",
    "$true",
    "#",
    "<#",
    "#>",
    "a",
    "a=",
    "0x",
    "0b",
    "1",
    "F",
    "-",
    ".",
    "e",
    "kb",
    "pb",
    "l",
    "é",
    "\u{201c}",
    "[ordered]",
];

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn written_data_reads_back(value in data()) {
        let document = Value::from(pipeline_model::map! { "V" => value });
        prop_assert_eq!(parse(&source(&document)).unwrap(), document);
    }

    #[test]
    fn any_text_is_refused_or_survives_a_compiled_file(tokens in vec(proptest::sample::select(TOKENS), 0..8)) {
        match parse(&format!("@{{ V = {} }}", tokens.concat())) {
            Ok(value) => {
                let yaml = document::to_yaml(value.as_map().unwrap()).unwrap();
                prop_assert_eq!(document::parse(&yaml, Path::new("node.yml")).unwrap(), value);
            }
            Err(error) => prop_assert!(error.origin.is_some()),
        }
    }
}
