//! What the tests of this suite set up alike.

use pipeline_test_support::Sandbox;
use serde_json::{Value, json};
use test_servers::{GitServer, SshServer};

pub(crate) const TOKEN: &str = "t0ken-value";
pub(crate) const ENCODED_TOKEN: &str = "eC1hY2Nlc3MtdG9rZW46dDBrZW4tdmFsdWU=";
pub(crate) const PASSWORD: &str = r#"Tr0ub "4' $dor\ x"#;

/// A sandbox with the stand-in modules, a team's actions, and a login in the environment.
pub(crate) fn sandbox() -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.copy("tests/suites/hooks/fixtures", "");
    sandbox.set_env("PIPELINERUNNER_ACTION_PATH", sandbox.path("Team"));
    sandbox.set_env("APP_USER", "app");
    sandbox.set_env("APP_PASSWORD", PASSWORD);
    sandbox
}

pub(crate) fn login() -> Value {
    json!({ "UserNameVariable": "APP_USER", "PasswordVariable": "APP_PASSWORD" })
}

/// A resource that has `keys` besides, or in place of, its own.
pub(crate) fn resource(name: &str, keys: &Value) -> Value {
    let mut resource =
        json!({ "type": "FarSide/Note", "name": name, "properties": { "Path": name } });
    resource.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    resource
}

pub(crate) fn write_node(sandbox: &Sandbox, resources: &[Value]) {
    sandbox.write("node.json", json!({ "resources": resources }).to_string());
}

/// Writes a repository of one node into `folder`, which may be absolute.
pub(crate) fn write_estate(sandbox: &Sandbox, folder: &str, engine: &str, resources: &[Value]) {
    let definition = format!(
        "ResolutionPrecedence:\n  - Projects\\$($Node.ProjectPresence)\\$($Node.Project)\n\
         PipelineRunnerSettings:\n  ConfigurationVersion: 0.5\n  PipelineRunnerVersion: 1.0.0\n  Engine: {engine}\n"
    );
    sandbox.write(&format!("{folder}/Datum.yml"), definition);
    sandbox.write(
        &format!("{folder}/Projects/Prod/web01.yml"),
        json!({ "resources": resources }).to_string(),
    );
}

/// A server that demands [`TOKEN`] and holds an estate, trusted by the sandbox's git.
pub(crate) fn git_server(
    sandbox: &mut Sandbox,
    engine: &str,
    resources: &[Value],
) -> Option<GitServer> {
    let server = GitServer::start(Some(&format!("Basic {ENCODED_TOKEN}")))?;
    write_estate(sandbox, server.repository.folder().to_str().unwrap(), engine, resources);
    server.repository.commit(&[]);
    for (name, value) in server.client_environment() {
        sandbox.set_env(name, value);
    }
    sandbox.set_env("ESTATE_URL", server.url());
    sandbox.set_env("ESTATE_TOKEN", TOKEN);
    Some(server)
}

/// A server whose sessions find the resource `FarSide/Note`, which writes into the sandbox.
pub(crate) fn ssh_server(sandbox: &Sandbox) -> Option<SshServer> {
    let server = SshServer::start(sandbox)?;
    server.set_env("PSModulePath", sandbox.path("Modules"));
    server.set_env("NOTES", sandbox.root());
    Some(server)
}

/// One field of each item of a list.
pub(crate) fn column(items: &Value, field: &str) -> Value {
    items.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

pub(crate) fn assert_contains(text: &Value, part: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(part)), "{text} lacks {part:?}");
}

/// The directories of ours that are left in the sandbox's temporary directory.
pub(crate) fn leftovers(sandbox: &Sandbox) -> usize {
    let entries = std::fs::read_dir(sandbox.path("tmp")).unwrap().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with("dsc-pipelinerunner-"))
        .count()
}
