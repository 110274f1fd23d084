//! Firefox, through `WebDriver BiDi`.

use std::fs;
use std::process::Command;

use pipeline_test_support::optional_program;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::connection::{Connection, Protocol};
use crate::{Driver, HEIGHT, Key};

/// With these, it looks for no other host.
const PREFERENCES: &str = r#"
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
"#;

const PROTOCOL: Protocol = Protocol {
    announcement: "WebDriverBiDiServer.json",
    endpoint: |text| {
        let port = serde_json::from_str::<Value>(text).ok()?["ws_port"].as_u64()?;
        Some((port.try_into().ok()?, "/session".to_owned()))
    },
    close_command: "browser.close",
};

pub(crate) struct Firefox {
    connection: Connection,
    tab: Value,
}

impl Firefox {
    pub(crate) fn start() -> Option<Self> {
        let (program, profile) = (optional_program("firefox")?, TempDir::new().unwrap());
        fs::write(profile.path().join("user.js"), PREFERENCES).unwrap();
        let mut command = Command::new(program);
        command.args(["--headless", "--no-remote", "--remote-debugging-port=0", "--profile"]);
        command.arg(profile.path()).env("HOME", profile.path());
        let mut connection = Connection::open(&mut command, profile, &PROTOCOL);
        connection.call("session.new", &json!({ "capabilities": {} }));
        let tab =
            connection.call("browsingContext.create", &json!({ "type": "tab" }))["context"].take();
        let events = ["log.entryAdded", "network.beforeRequestSent"];
        connection.call("session.subscribe", &json!({ "events": events, "contexts": [tab] }));
        Some(Self { connection, tab })
    }

    fn call(&mut self, method: &str, mut parameters: Value) {
        parameters["context"] = self.tab.clone();
        self.connection.call(method, &parameters);
    }

    fn perform(&mut self, device: &str, actions: &Value) {
        let source = json!({ "type": device, "id": device, "actions": actions });
        self.call("input.performActions", json!({ "actions": [source] }));
    }
}

impl Driver for Firefox {
    fn resize(&mut self, width: u32) {
        let viewport = json!({ "viewport": { "width": width, "height": HEIGHT } });
        self.call("browsingContext.setViewport", viewport);
    }

    fn navigate(&mut self, url: &str) {
        self.call("browsingContext.navigate", json!({ "url": url, "wait": "complete" }));
    }

    fn reload(&mut self) {
        self.call("browsingContext.reload", json!({ "wait": "complete" }));
    }

    fn go_back(&mut self) {
        self.call("browsingContext.traverseHistory", json!({ "delta": -1 }));
        self.evaluate("new Promise(done => setTimeout(() => done(''), 500))");
    }

    fn evaluate(&mut self, expression: &str) -> String {
        let target = json!({ "context": self.tab });
        let request = json!({ "expression": expression, "target": target, "awaitPromise": true });
        let answer = self.connection.call("script.evaluate", &request);
        answer["result"]["value"]
            .as_str()
            .unwrap_or_else(|| panic!("{expression}: {answer}"))
            .to_owned()
    }

    fn click(&mut self, x: &Value, y: &Value) {
        let [down, up] =
            ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
        self.perform("pointer", &json!([{ "type": "pointerMove", "x": x, "y": y }, down, up]));
    }

    fn press(&mut self, key: Key) {
        let value = match key {
            Key::Character(character) => character,
            Key::Tab => '\u{E004}',
            Key::Enter => '\u{E006}',
        };
        self.perform(
            "key",
            &json!(["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": value }))),
        );
    }

    /// The protocol cannot change the system's setting, so this chooses the scheme in the page.
    fn prefer(&mut self, scheme: &str) {
        self.evaluate(&format!("document.documentElement.style.colorScheme = '{scheme}'"));
    }

    fn print(&mut self) {
        self.call("browsingContext.print", json!({}));
    }

    fn noise(&self) -> Vec<&Value> {
        self.connection.noise(&["log.entryAdded"])
    }
}
