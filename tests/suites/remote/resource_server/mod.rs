//! Built-in resources on targets. Those that need sudo or a restart are in the suite `hosts`.

mod beside_powershell;
mod cache;
mod failures;
mod process;
mod relay;
mod traffic;

use pipeline_test_support::Sandbox;
use serde_json::{Value, json};

fn built_in(kind: &str, name: &str, target: &Value, properties: &Value) -> Value {
    json!({ "type": format!("Builtin/{kind}"), "name": name, "target": target, "properties": properties })
}

/// It gives the sandbox's file `name` that content.
fn file(sandbox: &Sandbox, name: &str, target: &Value, content: &str) -> Value {
    built_in("File", name, target, &json!({ "Path": sandbox.path(name), "Content": content }))
}

/// It runs `script` in the sandbox, as it is written, until that has made the file `name`.
fn command(sandbox: &Sandbox, name: &str, target: &Value, script: &str) -> Value {
    let properties = json!({ "Run": script, "Creates": name, "Directory": sandbox.root() });
    crate::estate::with(
        built_in("Command", name, target, &properties),
        &json!({ "literal": "Run" }),
    )
}
