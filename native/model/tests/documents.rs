//! Documents as users save them, and the round trip through a compiled file.

use std::path::Path;

use pipeline_model::{Diagnostic, Map, Number, Value, document, map};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn read_bytes(bytes: &[u8]) -> Result<Value, Diagnostic> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    document::read(file.path())
}

fn parse(text: &str) -> Result<Value, Diagnostic> {
    document::parse(text, Path::new("layer.yml"))
}

fn failure(text: &str) -> (&'static str, u32) {
    let error = parse(text).unwrap_err();
    (error.code, error.origin.as_ref().unwrap().line)
}

#[test]
fn every_supported_encoding_gives_the_same_text() {
    let text = "Team: Größe-Øst\r\n";
    let marked = format!("\u{feff}{text}");
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes(), marked.as_bytes(), &little, &big] {
        assert_eq!(read_bytes(bytes).unwrap(), map! { "Team" => "Größe-Øst" }.into());
    }
}

#[test]
fn a_long_text_survives_being_read_in_pieces() {
    let text = "aø€😀".repeat(20_000);
    for key in ["a", "ab", "abc"] {
        assert_eq!(parse(&format!("{key}: '{text}'")).unwrap(), map! { key => &*text }.into());
    }
}

#[test]
fn other_encodings_are_refused_with_the_line() {
    let error = read_bytes(b"a: 1\nTeam: Gr\xf6\xdfe\n").unwrap_err();
    assert_eq!((error.code, error.origin.as_ref().unwrap().line), ("InvalidEncoding", 2));
    assert!(error.message.contains("Windows-1252"));
    assert_eq!(read_bytes(b"a\0:\0 \x001\0").unwrap_err().code, "InvalidEncoding");
}

#[test]
fn mistakes_name_their_line() {
    assert_eq!(failure("a:\n\tb: 1\n"), ("InvalidSyntax", 2));
    assert_eq!(failure("a: 1\nb: 'open\n"), ("InvalidSyntax", 2));
    assert_eq!(failure("Name: 1\nb: 2\nname: 3\n"), ("DuplicateKey", 3));
    assert_eq!(failure("a: 1\n---\nb: 2\n"), ("SeveralDocuments", 3));
    assert_eq!(failure("a: &x [*x]\n"), ("InvalidSyntax", 1));
}

#[test]
fn merge_keys_yield_to_written_ones() {
    let document = parse("base: &b {a: 1, b: 2}\nsite: {<<: *b, B: 3}\n---\n").unwrap();
    assert_eq!(document.as_map().unwrap().get("site"), Some(&map! { "a" => 1, "b" => 3 }.into()));
}

#[test]
fn json_reads_as_editors_and_programs_write_it() {
    let expected = map! { "a" => map! { "b" => "x/😀" }, "c" => 1 };
    let json = "{\n\t\"a\":{\n\t\t\"b\":\t\"x\\/\\ud83d\\ude00\"\n\t},\n\t\"c\":1,\n}";
    let file = tempfile::NamedTempFile::with_suffix(".json").unwrap();
    std::fs::write(&file, json).unwrap();
    assert_eq!(document::read(file.path()).unwrap(), expected.into());
}

#[test]
fn input_past_a_limit_is_refused() {
    assert_eq!(failure(&"- ".repeat(5000)).0, "NestedTooDeep");
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    let laughs: String =
        std::iter::once("a0: &a0 x\n".to_owned()).chain((1..30).map(level)).collect();
    assert_eq!(failure(&laughs).0, "TooManyAliases");
    let link = |n: usize| format!("a{n}: &a{n} [*a{}]\n", n - 1);
    let chain: String =
        std::iter::once("a0: &a0 x\n".to_owned()).chain((1..200).map(link)).collect();
    assert_eq!(failure(&chain).0, "NestedTooDeep");
}

fn text() -> impl Strategy<Value = String> {
    prop_oneof![
        ".{0,12}",
        "[a-z $:#'\"\\\\\n\t-]{0,8}",
        "[0-9.eE+-]{1,5}",
        "(true|No|null|~|<<|---)",
        "[a\t]{600}",
    ]
}

fn value() -> impl Strategy<Value = Value> {
    let decimal = (any::<i32>(), 1..5_u32).prop_map(|(digits, scale)| {
        Number::Decimal(rust_decimal::Decimal::new(digits.into(), scale))
    });
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(|whole| Number::narrowest(whole).into()),
        decimal.prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 32, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((text(), inner), 0..4)
                .prop_map(|pairs| Map::from_iter(pairs).into()),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_written_reads_back_the_same(value in value()) {
        let document = map! { "variables" => value };
        let yaml = document::to_yaml(&document).unwrap();
        let read = parse(&yaml).unwrap();
        prop_assert_eq!(format!("{:?}", read.as_map().unwrap()), format!("{document:?}"), "{}", yaml);
    }
}

#[test]
fn brackets_and_quotes_may_close_at_any_indentation() {
    let read = |text| document::parse(text, Path::new("layer.yml")).unwrap();
    let loose = "a: {\n  b: 1,\n}\nc:\n  d: '[x={\n    1\n}=]'\n  e: [\n    http://x:80/?y\n  ]\nf: |\n  last";
    assert_eq!(
        read(loose),
        read("{a: {b: 1}, c: {d: '[x={ 1 }=]', e: ['http://x:80/?y']}, f: \"last\\n\"}")
    );
}

#[test]
fn no_break_spaces_and_foreign_comments_are_named() {
    for (text, cause) in [
        ("a:\u{a0}1\nb: 2", "no-break space"),
        ("a:\n\u{a0}\u{a0}b: 2", "no-break space"),
        ("// note\n{\"a\": 1}", "does not begin a comment"),
        ("a: 1\nb: \u{1b}[0m", "layer.yml:2"),
    ] {
        let error = document::parse(text, Path::new("layer.yml")).unwrap_err();
        assert!(error.to_line().contains(cause), "{}", error.to_line());
    }
}

#[test]
fn json_is_not_held_to_the_rules_of_yaml() {
    let key = "k".repeat(1_100);
    let odd = "a\u{85} b\u{2028} c\u{92}";
    let json =
        format!("// note\n{{\"{key}\": \"{odd}\", /* why */\n\"<<\"\n: 1.10, n: ['x', 0x10]}}");
    let read = document::parse(&json, Path::new("layer.json")).unwrap();
    let read = read.as_map().unwrap();

    assert_eq!(read.get(&key), Some(&odd.into()));
    assert_eq!(read.get("<<").unwrap().scalar_text().as_deref(), Some("1.10"));
    assert_eq!(read.origin_of("<<").unwrap().line, 3);
    assert_eq!(read.get("n"), Some(&parse("[x, 16]").unwrap()));
    assert_eq!(parse(&document::to_yaml(read).unwrap()).unwrap(), read.clone().into());
}

#[test]
fn json_may_be_yaml_but_a_mistake_in_it_is_named() {
    let read = |text: &str| document::parse(text, Path::new("layer.json"));
    assert_eq!(read("# note\n{\"a\": b}").unwrap(), map! { "a" => "b" }.into());
    for (text, code, line) in [
        ("[\n80\n443]", "InvalidSyntax", 2),
        ("{\"a\": 1,\n\"A\": 2}", "DuplicateKey", 2),
        (&format!("{}{}", "[".repeat(200), "]".repeat(200)), "NestedTooDeep", 1),
        (&"[".repeat(100_000), "InvalidSyntax", 1),
    ] {
        let error = read(text).unwrap_err();
        assert_eq!((error.code, error.origin.as_ref().unwrap().line), (code, line), "{error}");
    }
    assert!(parse("Size: 80 GB").is_ok());
}
