//! What is refused before anything runs.

use pipeline_resources::DEFINITIONS;
use serde_json::{Value, json};

use crate::scratch::parse;

#[test]
fn properties_that_would_mislead_are_refused_with_their_cause() {
    for (name, properties, cause) in [
        ("File", json!({ "Path": "" }), "does not end in the name"),
        ("File", json!({ "Path": "~/x" }), "'~'"),
        ("File", json!({ "Path": "/etc/motd\n" }), "control character"),
        ("File", json!({ "Path": "x", "Mode": "0689" }), "octal"),
        ("File", json!({ "Path": "x", "Mode": "u+x" }), "octal"),
        ("File", json!({ "Path": "x", "Content": "", "Source": "y" }), "not both"),
        ("File", json!({ "Path": "x", "Validate": "nginx -t" }), "%s"),
        ("Directory", json!({ "Path": "/", "Purge": true }), "does not end in the name"),
        ("Directory", json!({ "Path": "/srv/..", "Purge": true }), "does not end in the name"),
        ("Directory", json!({ "Path": "x", "FileMode": "0600" }), "there is none"),
        ("File", json!({ "Path": "conf.d/*.conf", "Ensure": "Absent" }), "no wildcards"),
        ("File", json!({ "Path": "conf.d/" }), "ends in a slash"),
        ("Line", json!({ "Path": "x", "Line": "a", "Match": "^a\u{8}" }), "control character"),
        ("Command", json!({ "Run": "#!/bin/bash\n[[ -d / ]]" }), "not heeded"),
        ("Directory", json!({ "Path": "/srv/", "Purge": true }), "no name after it"),
        (
            "Directory",
            json!({ "Path": "/srv//cache", "Ensure": "Absent", "Force": true }),
            "no name after it",
        ),
        ("Command", json!({ "Run": "x", "Directory": "" }), "Directory is empty"),
        ("Link", json!({ "Path": "x" }), "needs a Target"),
        ("Line", json!({ "Path": "x", "Match": "a" }), "Give the Line"),
        ("Line", json!({ "Path": "x", "Line": "" }), "is empty"),
        ("Line", json!({ "Path": "x", "Line": "a\nb" }), "line break"),
        ("Line", json!({ "Path": "x", "Ensure": "Absent", "Match": "" }), "every line"),
        ("Line", json!({ "Path": "x", "Line": "a", "Match": "(?!a)" }), "look-around"),
        ("Command", json!({ "Run": "x", "Unless": " " }), "never run"),
        ("Command", json!({ "Run": "x", "Unless": "y", "Creates": "z" }), "not both"),
        ("Command", json!({ "Run": "x", "User": "svc", "Creates": ".ssh/id" }), "Give Directory"),
        ("Http", json!({ "Url": "localhost/health" }), "http://"),
        ("Http", json!({ "Url": "http://localhost/", "Contains": "" }), "any answer"),
        ("Http", json!({ "Url": "http://localhost/", "Headers": { "A": "b\r\nC: d" } }), "Headers"),
        ("Package", json!({ "Name": ["nginx curl*"] }), "'curl*' is no plain name"),
        ("Package", json!({ "Name": ["--purge"] }), "no plain name"),
        ("Package", json!({ "Name": ["nginx-"] }), "no name of a package"),
        ("Package", json!({ "Name": ["nginx"], "Version": "latest" }), "start with a digit"),
        ("Service", json!({ "Name": "php*" }), "no plain name"),
        ("User", json!({ "Name": "1000" }), "is a number"),
        ("User", json!({ "Name": "ada", "PasswordHash": "hunter2" }), "no hash"),
        ("User", json!({ "Name": "ada", "PasswordHash": "" }), "no hash"),
        ("User", json!({ "Name": "ada", "PasswordHash": "$6$a$b\nroot:$6$a$b" }), "no hash"),
        ("AuthorizedKey", json!({ "User": "ada", "Key": [], "Exclusive": true }), "Key is empty"),
        (
            "AuthorizedKey",
            json!({ "User": "ada", "Key": ["-----BEGIN OPENSSH PRIVATE KEY-----"] }),
            "no whole public key",
        ),
    ] {
        let message = parse(name, &properties).err().map(|it| it.to_string()).unwrap_or_default();
        assert!(message.contains(cause), "{name} {properties}: {message}");
    }
}

/// Or the check would blame a property for the value that stands in for it.
#[test]
fn no_stand_in_is_refused_for_itself() {
    for definition in DEFINITIONS.iter() {
        let is_needed = |name: &str| {
            ["Line", "Target"].contains(&name)
                || (name, &*definition.name) == ("Source", "Directory")
        };
        for unknown in &definition.properties {
            let given = definition
                .properties
                .iter()
                .filter(|it| it.is_mandatory || is_needed(&it.name))
                .chain([unknown]);
            let properties: Value = given.map(|it| (it.name.clone(), it.stand_in())).collect();
            let refusal = parse(&definition.name, &properties).err().map(|it| it.to_string());
            assert_eq!(refusal, None, "{}.{}", definition.name, unknown.name);
        }
    }
}
