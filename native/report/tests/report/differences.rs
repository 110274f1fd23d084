//! What differs, and how it is worded.

use pipeline_ledger::ResourceResult;
use pipeline_model::host::{Contents, FakeHost};
use pipeline_model::redaction::ResourceSecrets;
use pipeline_model::{Host, Map, Secret, Text, Value, map};
use pipeline_report::{differences, log_differences};

use crate::fixtures::*;

fn lines(host: &FakeHost, desired: &Map, names: Option<&[Text]>, actual: &Value) -> String {
    host.secrets().set_resource(ResourceSecrets::default());
    (host as &dyn Host).keep_secrets_of_resource(desired);
    let differences = differences(host, desired, names, actual, |name, _| name == "Ensure");
    logged(&ResourceResult { differences, ..passed("A/B/c") })
        .replace("\n    ", "; ")
        .trim_start()
        .to_owned()
}

fn logged(result: &ResourceResult) -> String {
    let host = FakeHost::new();
    log_differences(&host, result);
    host.lines("info").join("\n")
}

#[test]
fn a_value_that_no_call_has_shown_is_not_called_null() {
    let found = lines(&FakeHost::new(), &table("Mode: 0640"), Some(&["Mode".into()]), &Value::Null);
    assert_eq!(found, "Mode: desired 0640, actual [NOT READ]");
}

#[test]
fn only_what_really_differs_is_blamed() {
    for (desired, actual, expected) in [
        (
            "{ Port: 443, Name: a }",
            "{ port: 80, Name: a, More: 1 }",
            "Port: desired 443, actual 80",
        ),
        ("{ Port: '80', On: 'true', V: 1.10 }", "{ Port: 80, On: true, V: 1.1 }", ""),
        ("{ V: '1.10' }", "{ V: '1.1' }", "V: desired '1.10', actual '1.1'"),
        ("{ Codes: 0, Tags: [], Note: '' }", "{ Codes: [0], Tags: null, Note: null }", ""),
        ("{ Force: true }", "{}", ""),
        ("{ Size: 0 }", "{ Size: null }", "Size: desired 0, actual null"),
        (
            "{ Id: 9007199254740993 }",
            "{ Id: 9007199254740992 }",
            "Id: desired 9007199254740993, actual 9007199254740992",
        ),
        ("{ A: x, B: [1, 2], C: 1 }", "{ A: X, B: [2, 1], C: 2 }", "C: desired 1, actual 2"),
        (
            "{ A: x, B: [1, 2] }",
            "{ A: X, B: [2, 1] }",
            "A: desired 'x', actual 'X'; B: desired [1, 2], actual [2, 1]",
        ),
        ("{ Tls: { On: true } }", "{ Tls: { On: true, Port: 443 } }", ""),
        (
            "{ Tls: { On: true } }",
            "{ Tls: { On: false } }",
            "Tls: desired {On: true}, actual {On: false}",
        ),
        ("{ Port: 443 }", "junk", ""),
    ] {
        assert_eq!(
            lines(&FakeHost::new(), &table(desired), None, &yaml(actual)),
            expected,
            "{desired}"
        );
    }
}

#[test]
fn the_engine_s_names_are_believed() {
    let names = ["Name".into(), "_exist".into()];
    let found = lines(
        &FakeHost::new(),
        &table("{ Name: a, Port: 1 }"),
        Some(&names),
        &yaml("{ Port: 2, _exist: false }"),
    );
    assert_eq!(found, "Name: desired 'a', actual null; _exist: desired null, actual false");
}

#[test]
fn objects_are_compared_by_their_contents() {
    let readable = map! {
        "Ensure" => object(Contents::Scalar("Absent".into())),
        "Tags" => object(Contents::List(vec!["a".into()])),
    };
    let actual = object(Contents::Properties { readable, unreadable: Vec::new() });
    let found = lines(&FakeHost::new(), &table("{ Ensure: Present, Tags: [a] }"), None, &actual);
    assert_eq!(found, "Ensure: desired 'Present', actual 'Absent'");
}

#[test]
fn neither_a_secret_nor_its_predecessor_is_shown() {
    let desired = map! { "ApiToken" => "new", "Line" => "pw=hunter2", "Login" => Secret::secure_string("hunter2") };
    let actual = yaml("{ ApiToken: old, Line: pw=letmein, Login: letmein }");
    let host = host_knowing("hunter2");
    assert_eq!(
        lines(&host, &desired, None, &actual),
        "ApiToken: desired [REDACTED], actual [REDACTED]; Line: desired 'pw=[REDACTED]', actual [REDACTED]"
    );
    let named = lines(&host, &desired, Some(&["Login".into()]), &actual);
    assert_eq!(named, "Login: desired [REDACTED], actual [REDACTED]");
    let nested = lines(
        &host,
        &table("Db: { Url: hunter2, Port: 1 }"),
        None,
        &yaml("Db: { Url: letmein, Port: 2 }"),
    );
    assert_eq!(nested, "Db: desired {Url: [REDACTED], Port: 1}, actual [REDACTED]");
}

#[test]
fn beside_a_secret_only_what_cannot_be_one_is_shown() {
    let desired = "{ Text: hunter2, Mode: '0600', Port: 1, On: true, Ensure: Present, Owner: root, Umask: '022' }";
    let actual = "{ Text: '0644', Mode: '0644', Port: 2, On: false, Ensure: Absent, Owner: '4711', Umask: letmein }";
    assert_eq!(
        lines(&host_knowing("hunter2"), &table(desired), None, &yaml(actual)),
        "Text: desired [REDACTED], actual [REDACTED]; Mode: desired '0600', actual '0644'; Port: desired 1, actual 2; \
         On: desired true, actual false; Ensure: desired 'Present', actual 'Absent'; \
         Owner: desired 'root', actual [REDACTED]; Umask: desired '022', actual [REDACTED]"
    );
}

#[test]
fn a_line_shows_where_long_values_part() {
    let text = |middle| format!("{}{middle}\n{}", "a".repeat(500), "z".repeat(500));
    let line = logged(&drifted("A/B/c", "Content", text("new"), text("old")));
    let (before, after) = ("a".repeat(16), "z".repeat(40));
    let expected = format!(
        r"    Content: desired ...{before}new\n{after}..., actual ...{before}old\n{after}..."
    );
    assert_eq!(line, expected);
}

#[test]
fn a_resource_cannot_make_its_differences_any_size() {
    let names: Vec<Text> = (0..5000).map(|number| format!("P{number}").into()).collect();
    let actual = map! { "P0" => vec![Value::from("x".repeat(4000)); 100] };

    let found =
        differences(&FakeHost::new(), &Map::new(), Some(&names), &actual.into(), |_, _| false);

    assert_eq!((found.len(), found[0].actual.as_str()), (1000, Some("[TRUNCATED: size]")));
}
