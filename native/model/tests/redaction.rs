//! The redactor, against the ways in which programs spell a text.

use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use pipeline_model::host::{FakeHost, Host};
use pipeline_model::redaction::{
    PublicWords, REDACTED, Redactor, ResourceSecrets, Secrets, marks_secret,
};
use pipeline_model::{Diagnostic, TRUNCATED};
use pipeline_model::{Secret, Value, map};
use proptest::prelude::*;

fn knowing(secrets: &[&str]) -> Redactor {
    let mut redactor = Redactor::default();
    for secret in secrets {
        redactor.learn(secret);
    }
    redactor
}

fn escaping(text: &str, escape: impl Fn(char, &mut String)) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if character.is_ascii_alphanumeric() {
            escaped.push(character);
        } else {
            escape(character, &mut escaped);
        }
    }
    escaped
}

fn spellings(secret: &str) -> Vec<String> {
    let json = |text: &str| serde_json::to_string(text).unwrap();
    let url = escaping(secret, |it, to| {
        it.to_string().bytes().for_each(|byte| write!(to, "%{byte:02x}").unwrap());
    });
    let ascii_json = escaping(secret, |it, to| {
        it.encode_utf16(&mut [0; 2]).iter().for_each(|unit| write!(to, "\\u{unit:04X}").unwrap());
    });
    let wrapped = secret.chars().flat_map(|it| [it.to_string(), "\n   | ".to_owned()]);
    vec![
        secret.to_owned(),
        json(secret),
        json(&json(secret)),
        ascii_json,
        url.replace("%20", "+"),
        url,
        escaping(secret, |it, to| write!(to, "&#{};", u32::from(it)).unwrap()),
        secret.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;"),
        secret.replace('\'', "''"),
        secret.to_ascii_uppercase(),
        wrapped.collect(),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(15),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_spelling_leaves_either_end(middle in "[a-f0-9 \"'\\\\&<>%+$`/_#;\n\té😀]{0,12}") {
        let secret = format!("Qzqz{middle}wkwk");
        let redactor = knowing(&[&secret]);
        for spelling in spellings(&secret) {
            let line = format!("before {spelling} after");
            let redacted = redactor.redact(&line);
            prop_assert!(!redacted.contains(['Q', 'z', 'Z', 'w', 'W', 'k', 'K']), "{redacted}");
            prop_assert!(redacted.starts_with("before ") && redacted.ends_with(" after"));
            prop_assert_eq!(redactor.redact(&redacted), &*redacted);
        }
    }

    #[test]
    fn any_text_can_be_searched(secret in ".{0,9}", text in "[\\\\ux%&#;_0-9dD\u{1b}\\[mé]{0,30}") {
        let redacted = knowing(&[&secret, "never there"]).redact(&text).into_owned();
        prop_assert!(redacted == text || redacted.contains(REDACTED));
    }
}

#[test]
fn base64_is_found_at_every_offset_and_in_both_alphabets() {
    let secret = "correct?>horse~~~battery";
    let redactor = knowing(&[secret]);
    assert_eq!(redactor.redact(&STANDARD.encode(secret)), REDACTED);
    let utf16: Vec<u8> = secret.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(redactor.redact(&STANDARD.encode(utf16)), REDACTED);
    for user in ["", "a", "ab"] {
        let login = format!("{user}:{secret}@");
        for encoded in [STANDARD.encode(&login), URL_SAFE_NO_PAD.encode(&login)] {
            let left = redactor.redact(&encoded).replace(REDACTED, "");
            assert!(left.len() <= 8, "{left}");
        }
    }
}

#[test]
fn overlapping_secrets_go_whole_and_lines_go_alone() {
    let redactor = knowing(&["abcdef", "defghi", "first line\r\nsecond line\n}", "DACT"]);
    assert_eq!(redactor.redact("<abcdefghi>"), "<[REDACTED]>");
    assert_eq!(redactor.redact("2: second line }"), "2: [REDACTED] }");
    assert_eq!(redactor.redact("[REDACTED] DACT"), "[REDACTED] [REDACTED]");
    assert_eq!(redactor.redact("abc\u{1b}[31;1mdef"), REDACTED);
}

#[test]
fn a_short_secret_is_not_found_in_ordinary_words() {
    let text = "a late start, Test, abc";
    assert_eq!(knowing(&["test", "abc", "    "]).redact(text), text);
}

#[test]
fn lists_and_maps_under_a_sensitive_name_count_for_their_resource_only() {
    let tokens: Value = ["first", "abc"].into_iter().collect();
    let properties = map! {
        "Db" => map! { "ApiTokens" => tokens }, "Secrets" => map! { "Db" => "second" }, "Host" => "db01",
    };
    let secrets = Secrets::default();
    secrets.of_resource_mut().learn_properties(&properties);
    assert_eq!(secrets.redact("first second abc db01"), "[REDACTED] [REDACTED] abc db01");
    secrets.set_resource(ResourceSecrets::default());
    assert_eq!(secrets.redact("first"), "first");
}

#[test]
fn a_name_marks_a_secret_unless_the_value_is_plainly_none() {
    for (name, value, expected) in [
        ("DB_PASSWORD", "hunter2", true),
        ("USE_TOKEN", "True", false),
        ("Key", "9f8e7d6c5b4a3921", true),
        ("Key", r"HKLM:\Software\Contoso", false),
        ("SITE_KEY", "oslo", false),
        ("KEY_VAULT_NAME", "contoso-production", false),
        ("SigningKey", "k3ZQX/9fA1+bQe7Lr0Yw2g==", true),
    ] {
        assert_eq!(marks_secret(name, value), expected, "{name}");
    }
}

#[test]
fn a_resource_holds_a_secret_by_type_or_by_name() {
    let holds = |properties| {
        let mut own = ResourceSecrets::default();
        own.learn_properties(&properties);
        own.holds_one()
    };
    assert!(holds(map! { "As" => Secret::credential("ada", "x") }));
    assert!(holds(map! { "Db" => map! { "Password" => "hunter2" } }));
    assert!(!holds(map! { "Key" => "a-long-identifier", "TokenLifetime" => 3600 }));
}

fn public(text: &str) -> PublicWords {
    let mut words = PublicWords::default();
    words.add(text);
    words
}

#[test]
fn code_that_computes_with_a_secret_says_only_public_words() {
    let host: &dyn Host = &FakeHost::new();
    host.keep_secret("hunter2");
    let screen = |text| {
        let words = public("Write-Host \"Signing in - as $User, pw=$Pw\"");
        host.compute_with_secret(&words, || Ok(host.secrets().screen(text))).unwrap()
    };
    assert_eq!(screen("Signing in - pw=hunter2"), "Signing in - pw=[REDACTED]");
    assert_eq!(screen("as 2ret !nuh, in $$$$ as"), "as [REDACTED] as");
    assert_eq!(host.secrets().screen("2retnuh"), "2retnuh");
}

#[test]
fn an_error_of_ours_loses_only_the_values_that_it_quotes() {
    let host: &dyn Host = &FakeHost::new();
    for (message, expected) in [
        (
            "[int] Got [2ret] nuh], which isn't numeric.",
            "[int] Got [[REDACTED]], which isn't numeric.",
        ),
        ("In 'Typo': 'Pw'x y' is wrong.", "In 'Typo': '[REDACTED]' is wrong."),
        ("The variable '$Typo' is not defined.", "The variable '$Typo' is not defined."),
    ] {
        let fail = || Err::<(), _>(Diagnostic::error("Ours", message));
        assert_eq!(
            host.compute_with_secret(&public("$Typo $Pw"), fail).unwrap_err().message,
            expected
        );
    }
}

#[test]
fn what_was_made_of_a_secret_is_found_without_the_text_around_it() {
    let secrets = Secrets::default();
    let made = "[database]\nurl=ada:pa$$$$wo@db01;\n".into();
    secrets.of_resource_mut().learn_computed(&made, &public("[database] url=ada:{{ Pw }}@db01"));
    assert_eq!(
        secrets.redact("[database] refused pa$$$$wo on db01"),
        "[database] refused [REDACTED] on db01"
    );
}

#[test]
fn what_a_cut_left_of_a_secret_is_found_once_the_secret_is_known() {
    for secret in ["correct horse battery", "wait...for it", r#"a "quoted" word"#] {
        let mut redactor = Redactor::default();
        redactor.learn(secret);
        for kept in 4..secret.len() {
            let cut = pipeline_model::shorten(&format!("Is {secret}"), 3 + kept, TRUNCATED);
            assert_eq!(redactor.redact(&cut), format!("Is [REDACTED]{TRUNCATED}"), "{cut}");
        }
        assert_eq!(redactor.redact(&secret[..6]), &secret[..6]);
    }
}
