//! Answers as `dsc` did in the exchanges of `exchanges.json`, and logs each call to `calls.jsonl`.
//! Both files lie beside the program.

use std::io::{self, Write};
use std::process::{Command, ExitCode};
use std::{env, fs};

use serde_json::{Value, json};

fn main() -> ExitCode {
    let home = env::current_exe().unwrap().parent().unwrap().to_owned();
    let stdin = io::read_to_string(io::stdin()).unwrap();
    let resource_path = env::var("DSC_RESOURCE_PATH").ok();
    let arguments: Vec<_> = env::args().skip(1).collect();
    let call = json!({ "argv": arguments, "stdin": stdin, "resourcePath": resource_path });
    let log = fs::File::options().create(true).append(true).open(home.join("calls.jsonl"));
    writeln!(log.unwrap(), "{call}").unwrap();

    let exchanges: Vec<Value> =
        serde_json::from_slice(&fs::read(home.join("exchanges.json")).unwrap()).unwrap();
    let applies = |exchange: &&Value| exchange["onlyNarrowed"] != true || resource_path.is_some();
    let found = exchanges.iter().filter(applies).find(|known| meaning(known) == meaning(&call));
    let Some(exchange) = found else {
        eprintln!("no exchange is recorded for {call}");
        return ExitCode::from(99);
    };
    if let Some(script) = exchange["act"].as_object() {
        let script = Value::from(script.clone()).to_string();
        Command::new(home.join("probe")).args(["act", &script]).status().unwrap();
    }
    print!("{}", exchange["stdout"].as_str().unwrap_or_default());
    eprint!("{}", exchange["stderr"].as_str().unwrap_or_default());
    ExitCode::from(u8::try_from(exchange["exitCode"].as_u64().unwrap_or(0)).unwrap())
}

/// What a call asks for, whichever way its input travels and its output is formatted.
fn meaning(call: &Value) -> [Option<&str>; 4] {
    let arguments = call["argv"].as_array().unwrap();
    let after = |flag: &str| arguments.iter().skip_while(|word| *word != flag).nth(1)?.as_str();
    let input = after("--input").or(after("--file").and(call["stdin"].as_str()));
    [after("resource"), after("--resource"), after("--adapter"), input]
}
