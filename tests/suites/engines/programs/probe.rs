//! The program behind the resources in `tests/fixtures/engines/manifests`.

use std::io::{self, Write};
use std::process::{Command, ExitCode};
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::{Map, Value, json};

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let stdin = io::read_to_string(io::stdin()).unwrap();
    let input = || serde_json::from_str::<Value>(&stdin).unwrap();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["act"] => return act(&input()),
        ["act", script] => return act(&serde_json::from_str(script).unwrap()),
        ["file", operation] => println!("{}", file(operation, &input())),
        ["reflect", rest @ ..] => println!("{}", reflect(rest, &stdin)),
        ["print", lines @ ..] => println!("{}", lines.join("\n")),
        ["validate"] => {
            println!("{}", json!({ "valid": input()["size"] != 13, "reason": "unlucky" }));
        }
        ["schema"] => {
            let log = fs::File::options().create(true).append(true).open("schema-calls");
            writeln!(log.unwrap(), "called").unwrap();
            println!("{}", json!({ "type": "object" }));
        }
        other => panic!("unknown arguments {other:?}"),
    }
    ExitCode::SUCCESS
}

/// Behaves, or misbehaves, as its input says.
fn act(script: &Value) -> ExitCode {
    if let Some(path) = script["childHolds"].as_str() {
        let hold = json!({ "hold": path }).to_string();
        Command::new(env::current_exe().unwrap()).args(["act", &hold]).status().unwrap();
    }
    // The lock shows a test whether this process still lives.
    if let Some(path) = script["hold"].as_str() {
        let lock = fs::File::create(path).unwrap();
        lock.lock().unwrap();
        thread::sleep(Duration::from_mins(2));
    }
    for _ in 0..script["blankMiB"].as_u64().unwrap_or(0) {
        let blanks = vec![b' '; 1 << 20];
        io::stderr().write_all(&blanks).unwrap();
        io::stdout().write_all(&blanks).unwrap();
    }
    print!("{}", script["stdout"].as_str().unwrap_or("{}"));
    eprint!("{}", script["stderr"].as_str().unwrap_or_default());
    ExitCode::from(u8::try_from(script["exit"].as_u64().unwrap_or(0)).unwrap())
}

fn file(operation: &str, desired: &Value) -> Value {
    let path = desired["path"].as_str().unwrap();
    match operation {
        "set" => fs::write(path, desired["content"].as_str().unwrap()).unwrap(),
        "delete" => fs::remove_file(path).unwrap(),
        _ => {}
    }
    match fs::read_to_string(path) {
        Ok(content) if operation == "set" && content == "reboot" => {
            json!({ "path": path, "content": content, "_restartRequired": [{ "system": "node1" }] })
        }
        Ok(content) => json!({ "path": path, "content": content }),
        Err(_) => json!({ "path": path, "_exist": false }),
    }
}

fn reflect(arguments: &[&str], stdin: &str) -> Value {
    let variables = env::vars().filter(|(name, _)| name.starts_with("probe"));
    json!({
        "arguments": arguments,
        "stdin": stdin,
        "variables": variables.map(|(name, value)| (name, value.into())).collect::<Map<_, _>>(),
        "besideManifest": fs::exists("probe.dsc.manifests.json").unwrap(),
        "traceLevel": env::var("DSC_TRACE_LEVEL").ok(),
    })
}
