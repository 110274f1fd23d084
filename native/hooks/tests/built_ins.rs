//! The built-in Credential actions, the Local source, and what scripts may return.

use pipeline_hooks::{check_credential_action, fetch_source, resolve_credential};
use pipeline_model::actions::Catalog;
use pipeline_model::host::FakeHost;
use pipeline_model::{Handle, Map, Secret, Value, map};

fn catalog() -> Catalog {
    Catalog::new(Vec::new(), "module".into())
}

fn variables(user: &str, password: &str) -> Map {
    map! { "userNameVariable" => user, "passwordVariable" => password }
}

#[test]
fn the_environment_is_the_default_and_its_values_are_taken_as_they_are() {
    let password = r#" a"b'$c\ "#;
    let host = FakeHost::new().with_environment("U", "ops").with_environment("P", password);
    let secret = resolve_credential(&host, &catalog(), &variables("U", "P")).unwrap();
    assert_eq!(secret, Secret::credential("ops", password));
}

#[test]
fn a_static_credential_warns_on_every_use_of_a_password_in_the_clear() {
    let host = FakeHost::new();
    for password in [Value::from(1234), "1234".into(), Secret::secure_string("1234").into()] {
        let block = map! { "action" => "static", "UserName" => "ops", "Password" => password };
        assert_eq!(
            resolve_credential(&host, &catalog(), &block).unwrap(),
            Secret::credential("ops", "1234")
        );
    }
    assert_eq!(host.lines("warning").len(), 2);
}

#[test]
fn a_static_password_may_be_null_empty_or_blank() {
    for (password, expected) in [(Value::Null, ""), ("".into(), ""), (" ".into(), " ")] {
        let block =
            map! { "action" => "Static", "UserName" => r"CORP\svc$", "Password" => password };
        let secret = resolve_credential(&FakeHost::new(), &catalog(), &block).unwrap();
        assert_eq!(secret, Secret::credential(r"CORP\svc$", expected));
    }
}

#[test]
fn an_incomplete_block_says_what_is_missing() {
    let host = FakeHost::new().with_environment("U", "ops").with_environment("EMPTY", "");
    for (block, line) in [
        (
            variables("U", " "),
            "[Actions/Credential/Environment] 'UserNameVariable' and 'PasswordVariable' are both required in the Credential context.",
        ),
        (
            variables("U", "EMPTY"),
            "[Actions/Credential/Environment] Environment variable(s) 'U'/'EMPTY' are not set. Set 'EMPTY' in the environment of the step that runs the configuration.",
        ),
        (
            map! { "action" => "Static", "UserName" => "ops" },
            "[Actions/Credential/Static] 'UserName' and 'Password' are both required in the Credential context.",
        ),
        (
            map! { "action" => "Static", "Password" => map! { "a" => "b" } },
            "'Password' must be a single value, not a Hashtable.",
        ),
    ] {
        assert_eq!(resolve_credential(&host, &catalog(), &block).unwrap_err().to_line(), line);
    }
}

#[test]
fn a_credential_action_is_checked_without_running_it() {
    let exists = ["Static", "Vault"].map(|name| check_credential_action(&catalog(), name).is_ok());
    assert_eq!(exists, [true, false]);
}

#[test]
fn a_local_directory_is_used_in_place_and_never_deleted() {
    let directory = tempfile::tempdir().unwrap();
    let context = map! { "Path" => directory.path().to_str() };
    let found =
        fetch_source(&FakeHost::new(), &catalog(), "Local", None, &context).unwrap().directory;
    assert!(found == directory.path() && found.is_dir());
}

#[test]
fn a_url_given_to_the_local_source_is_masked_and_points_to_git() {
    let context = map! { "Path" => "https://token@example.test/r" };
    let error = fetch_source(&FakeHost::new(), &catalog(), "Local", None, &context).unwrap_err();
    let line = "[Actions/Source/Local] The configuration path 'https://***@example.test/r' does not exist or is not a directory. To clone a URL, add -Source Git.";
    assert_eq!(error.to_line(), line);
}

#[test]
fn an_inline_source_wins_and_must_end_with_a_directory() {
    let fetch = |output: &'static [&str]| {
        let host =
            FakeHost::answering(|_, _| Ok(output.iter().copied().map(Value::from).collect()));
        let source = fetch_source(&host, &catalog(), "Git", Some(&Handle::new(())), &Map::new());
        source.map(|source| source.directory).map_err(|error| error.to_string())
    };
    let failure = |message: &str| Err(message.to_owned());
    assert_eq!(
        fetch(&["noise", env!("CARGO_MANIFEST_DIR")]),
        Ok(env!("CARGO_MANIFEST_DIR").into())
    );
    assert_eq!(
        fetch(&[" "]),
        failure("[Invoke-DscRunner] The Source action returned no configuration directory.")
    );
    assert_eq!(
        fetch(&["done"]),
        failure("The Source action returned 'done', which is not a directory.")
    );
}
