//! The Webhook reporter against a TLS server on loopback.
//!
//! Only on Linux can a process be made to trust a certificate without changing the machine.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use pipeline_test_support::Sandbox;
use serde_json::{Value, json};

/// Reports one node, and returns its status and the cause of a failure.
const SEND: &str = r#"
function Send([string] $Path, [hashtable] $More = @{}) {
    $webhook = $More + @{
        Uri = "https://127.0.0.1:$env:PORT/$Path`?sig=the-query"
        Credential = @{ UserNameVariable = 'PORT'; PasswordVariable = 'TOKEN' }
    }
    $settings = @{ Report = @{ Reporters = 'Webhook'; OnError = 'Fail'; Webhook = $webhook } }
    $file = Start-DscRunner web.yml -EngineAction { @{ InDesiredState = $true } } -RunnerSettings $settings -Verbose 2>>log.txt 4>>log.txt
    $Error | Get-Error | Out-String -Width 1000 >>log.txt
    "$($file.Status) $($file.ErrorMessage -replace ".* to '127.0.0.1' ")".Trim()
}
"#;

struct Server {
    sandbox: Sandbox,
    process: Child,
}

impl Server {
    fn start() -> Self {
        let mut sandbox = Sandbox::new();
        sandbox.write("web.yml", "resources: [{ name: Größe, type: Acme/Site, properties: {} }]");
        sandbox.write("requests.jsonl", "");
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/Start-TlsServer.ps1");
        let mut process =
            sandbox.pwsh().args(["-File", script]).stdout(Stdio::piped()).spawn().unwrap();
        let port = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        sandbox.set_env("PORT", port);
        sandbox.set_env("TOKEN", "the-token");
        sandbox.set_env("no_proxy", "127.0.0.1");
        Self { sandbox, process }
    }

    fn trusted(mut self) -> Self {
        self.sandbox.set_env("SSL_CERT_FILE", self.sandbox.path("server.pem"));
        self
    }

    fn requests(&self) -> Vec<Value> {
        self.sandbox.read("requests.jsonl").lines().map(|line| line.parse().unwrap()).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[test]
fn events_and_the_document_arrive_with_the_token() {
    let server = Server::start().trusted();
    assert_eq!(server.sandbox.json(&format!("{SEND} Send ok @{{ Stream = $true }}")), "Completed");

    let [event, document] = &server.requests()[..] else { panic!("{:?}", server.requests()) };
    for line in [
        "POST /ok?sig=the-query HTTP/1.1",
        "Authorization: Bearer the-token",
        "Content-Type: application/json; charset=utf-8",
        "User-Agent: Dsc.PipelineRunner",
    ] {
        assert!(document["head"].as_array().unwrap().contains(&line.into()), "{document}");
    }
    let body = |request: &Value| request["body"].as_str().unwrap().parse::<Value>().unwrap();
    assert_eq!(body(event)["Sequence"], 1);
    assert_eq!(body(document)["Results"][0]["InstanceName"], "Größe");
}

#[test]
fn failures_are_retried_or_final_and_give_nothing_away() {
    let server = Server::start().trusted();
    let calls =
        "Send busy; Send moved; Send denied; Send silent @{ TimeoutSeconds = 3; MaxAttempts = 1 }";
    let expected = json!([
        "Completed",
        "ReportFailed after 1 attempt(s): the endpoint answered HTTP 307.",
        "ReportFailed after 1 attempt(s): the endpoint answered HTTP 403.",
        "ReportFailed after 1 attempt(s): the request failed (TaskCanceledException).",
    ]);
    assert_eq!(server.sandbox.json(&format!("{SEND} {calls}")), expected);
    assert_eq!(server.requests().len(), 5);
    let log = server.sandbox.read("log.txt");
    assert!(log.contains("ReporterFailed"), "{log}");
    for private in ["the-token", "the-query", "the-answer"] {
        assert!(!log.contains(private), "{log}");
    }
}

#[test]
fn an_untrusted_server_gets_nothing() {
    let server = Server::start();
    let outcome = server.sandbox.json(&format!("{SEND} Send ok @{{ MaxAttempts = 1 }}"));
    assert_eq!(
        outcome,
        "ReportFailed after 1 attempt(s): the request failed (HttpRequestException)."
    );
    assert_eq!(server.requests().len(), 0);
}
