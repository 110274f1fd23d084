//! Encrypting, opening and encrypting anew, without PowerShell.

#![expect(deprecated, reason = "X25519 keys are what age-keygen makes")]

use std::fs;
use std::path::Path;

use age::secrecy::ExposeSecret;
use age::x25519::Identity;
use pipeline_model::host::FakeHost;
use pipeline_model::{Arguments, Host, Map, Origin, Result, Value, document, map};
use pipeline_secrets::{Vault, WithheldKeys, commands, each_sealed, uses_secret};

struct Person {
    public: String,
    private: String,
}

impl Person {
    fn new() -> Self {
        let key = Identity::generate();
        let private = key.to_string().expose_secret().to_owned();
        Self { public: key.to_public().to_string(), private }
    }

    fn host(&self) -> FakeHost {
        FakeHost::new().with_environment("PIPELINERUNNER_SECRET_KEY", &self.private)
    }
}

fn settings(root: &Path) -> Result<Map> {
    document::read(&root.join("Datum.yml")).map(|it| it.as_map().unwrap().clone())
}

fn try_protect(secret: impl Into<Value>, recipients: &[&str]) -> Result<String> {
    let (host, recipients) = (FakeHost::new(), recipients.iter().copied().collect::<Value>());
    let arguments = map! { "InputObject" => secret.into(), "Recipient" => recipients };
    commands::protect(&host, &Arguments(arguments), settings)?;
    Ok(host.output.take()[0].as_str().unwrap().to_owned())
}

fn protect(secret: &str, person: &Person) -> String {
    try_protect(secret, &[&person.public]).unwrap()
}

fn reveal(host: &FakeHost, text: &str) -> Result<Value> {
    let origin = Origin::new(Path::new("Roles/Web.yml"), 7);
    Vault::new(Vec::new(), Map::new()).reveal(host, &text.into(), Some(&origin))
}

fn update(host: &FakeHost, root: &Path) -> Result<()> {
    commands::update(
        host,
        &Arguments(map! { "Path" => root.display().to_string() }),
        settings,
        |_| Ok(Vec::new()),
    )
}

#[test]
fn each_recipient_opens_a_value_within_text_and_the_run_learns_it() {
    let (ada, bob) = (Person::new(), Person::new());
    let sealed = try_protect("pa$$ `word", &[&ada.public, &bob.public]).unwrap();
    let wrapped = format!("{}\n  {}\n  {}", &sealed[..4], &sealed[4..50], &sealed[50..]);
    for host in [ada.host(), bob.host()] {
        let host = host.with_environment("PIN", "$(secret 'PIN') 1");
        let opened = reveal(&host, &format!("é{sealed};{wrapped};$( Secret('PIN') )")).unwrap();
        assert_eq!(opened, "épa$$ `word;pa$$ `word;$(secret 'PIN') 1".into());
        assert_eq!(host.secrets().redact("is pa$$ `word"), "is [REDACTED]");
    }
}

#[test]
fn a_value_that_cannot_be_opened_is_named_by_its_place() {
    let ada = Person::new();
    let sealed = protect("hunter2", &ada);
    let with_key = |key: &str| FakeHost::new().with_environment("PIPELINERUNNER_SECRET_KEY", key);
    let mut changed = sealed.clone().into_bytes();
    changed[sealed.len() - 9] = if changed[sealed.len() - 9] == b'A' { b'B' } else { b'A' };
    for (host, text, code) in [
        (FakeHost::new(), &*sealed, "SecretKeyMissing"),
        (Person::new().host(), &sealed, "SecretKeyWrong"),
        (with_key(&ada.public), &sealed, "SecretKeyInvalid"),
        (with_key(&ada.private[..60]), &sealed, "SecretKeyInvalid"),
        (ada.host(), &sealed[..80], "SecretDamaged"),
        (ada.host(), str::from_utf8(&changed).unwrap(), "SecretDamaged"),
        (ada.host(), "[ENC=PE9i]", "SecretKeyMissing"),
    ] {
        let error = reveal(&host, text).unwrap_err();
        assert_eq!(error.code, code);
        assert!(error.message.contains("Web.yml:7"), "{error}");
        assert!(!error.message.contains(&ada.private[16..40]));
    }
}

#[test]
fn a_key_file_opens_however_it_was_saved() {
    let (ada, folder) = (Person::new(), tempfile::tempdir().unwrap());
    let text = format!("\u{feff}# public key: {}\r\n{} \r\n", ada.public, ada.private);
    let path = folder.path().join("key.txt");
    fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    let sealed = protect("hunter2", &ada).into();
    let opened = Vault::new(vec![path], Map::new()).reveal(&FakeHost::new(), &sealed, None);
    assert_eq!(opened.unwrap(), "hunter2".into());
}

#[test]
fn an_environment_secret_must_be_set_and_long_enough() {
    for (value, code) in
        [("", "SecretNotSet"), ("$(dbPassword)", "SecretNotSet"), ("abc", "SecretTooShort")]
    {
        let host = FakeHost::new().with_environment("DB", value);
        assert_eq!(reveal(&host, "$(secret 'DB')").unwrap_err().code, code);
    }
}

#[test]
fn ordinary_text_is_no_secret() {
    for text in ["AGE(born)", "(", "é(é$(", "$(secretary 'a')", "$(secret $name)", "a [ENC=b]"] {
        assert!(!uses_secret(&text.into()), "{text}");
    }
}

#[test]
fn damage_is_found_without_a_key() {
    let sealed = protect("hunter2", &Person::new());
    let mut verdicts = Vec::new();
    let values: Value =
        [&sealed, &sealed[..sealed.len() - 1], "AGE(YWdl)", "[ENC=?]"].into_iter().collect();
    each_sealed(&values, None, &mut |it, _| verdicts.push(it.check(None).is_ok()));
    assert_eq!(verdicts, [true, false, false, false]);
}

#[test]
fn bad_input_is_refused_and_not_repeated() {
    let ada = Person::new();
    for (secret, recipient, code) in [
        (Value::from("hunter2"), &*ada.private, "InvalidRecipient"),
        ("hunter2".into(), &ada.public[..40], "InvalidRecipient"),
        ("hunter2".into(), "# nobody", "NoRecipients"),
        ("abc".into(), &ada.public, "SecretTooShort"),
        (map! { "a" => "hunter2" }.into(), &ada.public, "InvalidSecret"),
        (12_345_678.into(), &ada.public, "InvalidSecret"),
    ] {
        let error = try_protect(secret, &[recipient]).unwrap_err();
        assert_eq!(error.code, code);
        assert!(!error.message.contains(recipient) && !error.message.contains("hunter2"));
    }
}

#[test]
fn encrypting_anew_changes_only_the_values() {
    let (ada, bob, folder) = (Person::new(), Person::new(), tempfile::tempdir().unwrap());
    let layer = |value: &str| {
        format!("\u{feff}# Zoë: AGE(YWdl...)\r\na:   {value}  # why\r\nb: 'x={value};'")
    };
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
    let (path, old) = (|name| folder.path().join(name), protect("hunter2", &ada));
    fs::write(path("Datum.yml"), format!("SecretRecipients: [{}]", bob.public)).unwrap();
    fs::write(path("a.yml"), layer(&old)).unwrap();
    fs::write(path("b.yml"), utf16(layer(&old))).unwrap();

    update(&ada.host(), folder.path()).unwrap();

    let text = fs::read_to_string(path("a.yml")).unwrap();
    let new = text.split_whitespace().nth(4).unwrap();
    assert_eq!(text, layer(new));
    assert_eq!(fs::read(path("b.yml")).unwrap(), utf16(layer(new)));
    assert_eq!(reveal(&bob.host(), new).unwrap(), "hunter2".into());
    assert_eq!(reveal(&ada.host(), new).unwrap_err().code, "SecretKeyWrong");
}

#[test]
fn one_value_that_stays_shut_keeps_every_file_as_it_was() {
    let (ada, folder) = (Person::new(), tempfile::tempdir().unwrap());
    let (path, own) = (|name| folder.path().join(name), protect("hunter2", &ada));
    fs::write(path("Datum.yml"), format!("SecretRecipients: {}", ada.public)).unwrap();
    fs::write(path("a.yml"), &own).unwrap();
    fs::write(path("z.yml"), format!("\nb: {}", protect("hunter3", &Person::new()))).unwrap();

    let error = update(&ada.host(), folder.path()).unwrap_err();

    assert!(error.message.contains("z.yml:2"), "{error}");
    assert_eq!(fs::read_to_string(path("a.yml")).unwrap(), own);
}

#[test]
fn a_value_in_a_file_of_another_encoding_is_not_passed_over() {
    let (ada, folder) = (Person::new(), tempfile::tempdir().unwrap());
    let (path, own) = (|name| folder.path().join(name), protect("hunter2", &ada));
    fs::write(path("Datum.yml"), format!("SecretRecipients: {}", ada.public)).unwrap();
    fs::write(path("a.psd1"), [b"# caf\xe9\n", own.as_bytes()].concat()).unwrap();

    assert_eq!(update(&ada.host(), folder.path()).unwrap_err().code, "InvalidEncoding");
}

/// The one value in the file.
fn value_in(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    text[text.find("AGE(").unwrap()..=text.rfind(')').unwrap()].to_owned()
}

#[test]
fn each_files_nearest_definition_decides_who_may_open_it() {
    let (ada, bob, folder) = (Person::new(), Person::new(), tempfile::tempdir().unwrap());
    let (path, old) = (|name| folder.path().join(name), protect("hunter2", &ada));
    fs::create_dir_all(path("prod/Roles")).unwrap();
    fs::write(path("Datum.yml"), format!("SecretRecipients: [{}, {}]", ada.public, bob.public))
        .unwrap();
    fs::write(path("prod/Datum.yml"), "{}").unwrap();
    for name in ["a.yml", "prod/Roles/a.yml"] {
        fs::write(path(name), format!("a: {old}")).unwrap();
    }

    let unlisted = update(&ada.host(), folder.path()).unwrap_err();
    assert_eq!(unlisted.code, "NoRecipients");
    assert!(unlisted.origin.as_ref().unwrap().file.ends_with("prod/Datum.yml"));
    fs::write(path("prod/Datum.yml"), format!("SecretRecipients: [{}]", ada.public)).unwrap();
    let for_bob =
        map! { "Path" => folder.path().display().to_string(), "Recipient" => &*bob.public };
    let overruled =
        commands::update(&ada.host(), &Arguments(for_bob), settings, |_| Ok(Vec::new()))
            .unwrap_err();
    assert_eq!((overruled.code, value_in(&path("a.yml"))), ("SeveralRepositories", old.clone()));
    update(&ada.host(), folder.path()).unwrap();

    let (shared, production) = (value_in(&path("a.yml")), value_in(&path("prod/Roles/a.yml")));
    assert_ne!(production, old);
    assert!(reveal(&bob.host(), &shared).is_ok() && reveal(&ada.host(), &production).is_ok());
    assert_eq!(reveal(&bob.host(), &production).unwrap_err().code, "SecretKeyWrong");
}

#[test]
fn every_spelling_that_a_run_opens_is_encrypted_anew_and_nothing_else() {
    let (ada, bob, folder) = (Person::new(), Person::new(), tempfile::tempdir().unwrap());
    let (path, old) = (|name: &str| folder.path().join(name), protect("hunter2", &ada));
    let (start, end) = old.split_at(60);
    let escaped = old.replace('/', r"\/").replace('+', r"\u002B").replace('A', r"\u0041");
    let spellings = [
        ("escaped.json", format!(r##"{{ "a": "#{escaped}", "b": "\/" }}"##)),
        ("folded.yml", format!("a: \"#{start}\\\n  {end}\"\nb: .nan")),
        ("broken.yml", format!(r##"a: "#{start}\n{end}""##)),
        ("block.yml", format!("a: |-\n  #{start}\n  {end}\n")),
    ];
    let foreign = protect("hunter3", &Person::new());
    let untouched = [
        ("backup.tar", format!("a.yml\0\0{old}\0").into_bytes()),
        ("README.md", foreign.clone().into_bytes()),
        ("comment.yml", format!("# {foreign}\na: 1").into_bytes()),
        ("example.yml", "a: AGE(YWdl...)".into()),
    ];
    fs::write(path("Datum.yml"), format!("SecretRecipients: [{}]", bob.public)).unwrap();
    fs::write(path("site.j2"), format!("pw={old}")).unwrap();
    for (name, text) in &spellings {
        fs::write(path(name), text).unwrap();
    }
    for (name, bytes) in &untouched {
        fs::write(path(name), bytes).unwrap();
    }

    let host = ada.host();
    update(&host, folder.path()).unwrap();

    let new = value_in(&path("site.j2"));
    assert_eq!(reveal(&bob.host(), &new).unwrap(), "hunter2".into());
    for (name, _) in spellings {
        let document = document::read(&path(name)).unwrap();
        assert_eq!(document.as_map().unwrap().get("a"), Some(&format!("#{new}").into()), "{name}");
    }
    assert!(fs::read_to_string(path("escaped.json")).unwrap().ends_with(r#""b": "\/" }"#));
    for (name, bytes) in untouched {
        assert_eq!(fs::read(path(name)).unwrap(), bytes, "{name}");
    }
    assert_eq!(host.lines("warning").len(), 3, "{:#?}", host.log);
}

#[cfg(unix)]
#[test]
fn a_file_stays_the_same_file_and_a_link_outside_is_named() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    let (ada, folder) = (Person::new(), tempfile::tempdir().unwrap());
    let (path, old) = (|name| folder.path().join(name), protect("hunter2", &ada));
    fs::create_dir(path("repo")).unwrap();
    fs::write(path("repo/Datum.yml"), format!("SecretRecipients: {}", ada.public)).unwrap();
    fs::write(path("repo/a.yml"), &old).unwrap();
    fs::write(path("theirs.yml"), &old).unwrap();
    symlink(path("theirs.yml"), path("repo/b.yml")).unwrap();
    symlink(path("repo/a.yml"), path("repo/c.yml")).unwrap();
    fs::set_permissions(path("repo/a.yml"), fs::Permissions::from_mode(0o640)).unwrap();
    // Only root may give a file away. For anyone else, the inode shows that it is the same file.
    _ = chown(path("repo/a.yml"), Some(4711), Some(4711));
    let identity = || {
        fs::metadata(path("repo/a.yml"))
            .map(|it| (it.ino(), it.uid(), it.gid(), it.mode()))
            .unwrap()
    };
    let (before, host) = (identity(), ada.host());

    update(&host, &path("repo")).unwrap();

    assert_eq!(identity(), before);
    assert_ne!(value_in(&path("repo/a.yml")), old);
    assert_eq!(
        (value_in(&path("theirs.yml")), fs::read_dir(path("repo")).unwrap().count()),
        (old, 4)
    );
    assert!(matches!(&host.lines("warning")[..], [only] if only.contains("b.yml")));
}

#[test]
fn what_is_not_supported_is_named() {
    let sealed = protect("hunter2", &Person::new());
    let pem =
        |label: &str, body: &str| format!("-----BEGIN {label}-----\n{body}\n-----END {label}-----");
    let ed25519 = format!("MC4CAQAwBQYDK2VwBCIEI{}", "A".repeat(43));
    for (key, expected) in [
        (
            "AGE-PLUGIN-YUBIKEY-1QQQQQQ".to_owned(),
            "for age-plugin-yubikey, and plugins are not supported",
        ),
        (pem("PRIVATE KEY", &ed25519), "a PKCS#8 key that is not RSA"),
        (pem("PRIVATE KEY", "AAAA"), "a damaged PKCS#8 key"),
        (pem("ENCRYPTED PRIVATE KEY", "AAAA"), "locked with a passphrase"),
        (pem("AGE ENCRYPTED FILE", "AAAA"), "locked with a passphrase"),
        (pem("EC PRIVATE KEY", "AAAA"), "neither Ed25519 nor RSA"),
    ] {
        let host = FakeHost::new().with_environment("PIPELINERUNNER_SECRET_KEY", &key);
        let error = reveal(&host, &sealed).unwrap_err();
        assert!(error.message.contains(expected), "{error}");
    }
    for (recipient, expected) in [
        (
            "age1yubikey1qwt50d05nh5vutpdzmlg5wn80xq5negm4uj9ghv0snvdd3yysf5yw3rhl3t",
            "a 'yubikey' key of an age plugin",
        ),
        ("AGE-PLUGIN-YUBIKEY-1QQQQQQ", "is a private key"),
        (&pem("PUBLIC KEY", "AAAA"), "in PEM form"),
    ] {
        let error = try_protect("hunter2", &[recipient]).unwrap_err();
        assert!(error.message.contains(expected), "{error}");
    }
}

#[cfg(not(windows))]
#[test]
fn a_certificate_that_protected_data_cannot_use_here_is_explained() {
    let host = FakeHost::answering(|_, _| Err(FakeHost::thrown("No certificate was found.")));
    let vault = Vault::new(Vec::new(), map! { "Certificate" => "0123ABCD" });
    let error = vault.reveal(&host, &"[ENC=PE9i]".into(), None).unwrap_err();
    assert!(
        error.message.contains("only on Windows") && error.message.ends_with("was found."),
        "{error}"
    );
}

#[test]
fn the_key_is_out_of_the_environment_until_the_last_command_has_ended() {
    let ada = Person::new();
    let (host, sealed) = (ada.host(), protect("hunter2", &ada));
    let is_set = || host.environment_variable("PIPELINERUNNER_SECRET_KEY").is_some();

    let first = WithheldKeys::take(&host).unwrap();
    assert_eq!(host.secrets().redact(&ada.private), "[REDACTED]");
    host.secrets().withheld_keys.take();
    let second = WithheldKeys::take(&host).unwrap();
    drop(first);

    assert!(!is_set());
    assert_eq!(reveal(&host, &sealed).unwrap(), "hunter2".into());
    drop(second);
    assert!(is_set());
}
