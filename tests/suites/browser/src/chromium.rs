//! Chromium, through its debugging protocol.

use std::path::Path;
use std::process::Command;

use pipeline_test_support::optional_program;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::connection::{Connection, Protocol};
use crate::{Driver, HEIGHT, Key};

const FLAGS: [&str; 9] = [
    "--headless",
    "--remote-debugging-port=0",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
];

const PROTOCOL: Protocol = Protocol {
    announcement: "DevToolsActivePort",
    endpoint: |text| {
        let (port, path) = text.split_once('\n')?;
        Some((port.parse().ok()?, path.to_owned()))
    },
    close_command: "Browser.close",
};

pub(crate) struct Chromium(Connection);

impl Chromium {
    pub(crate) fn start() -> Option<Self> {
        let (program, profile) = (optional_program("chromium")?, TempDir::new().unwrap());
        let mut command = Command::new(program);
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
        command.args(belongs_to_root(profile.path()).then_some("--no-sandbox"));
        let mut connection = Connection::open(&mut command, profile, &PROTOCOL);
        let tab = connection.call("Target.createTarget", &json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        connection.session =
            Some(connection.call("Target.attachToTarget", &attach)["sessionId"].take());
        for domain in ["Page", "Runtime", "Network", "Log"] {
            connection.call(&format!("{domain}.enable"), &json!({}));
        }
        Some(Self(connection))
    }

    fn load(&mut self, method: &str, parameters: &Value) {
        self.0.events.retain(|event| event["method"] != "Page.loadEventFired");
        self.0.call(method, parameters);
        self.0.expect("Page.loadEventFired");
    }
}

impl Driver for Chromium {
    fn resize(&mut self, width: u32) {
        let screen =
            json!({ "width": width, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": false });
        self.0.call("Emulation.setDeviceMetricsOverride", &screen);
    }

    fn navigate(&mut self, url: &str) {
        self.load("Page.navigate", &json!({ "url": url }));
    }

    fn reload(&mut self) {
        self.load("Page.reload", &json!({}));
    }

    fn go_back(&mut self) {
        let history = self.0.call("Page.getNavigationHistory", &json!({}));
        let place = usize::try_from(history["currentIndex"].as_u64().unwrap()).unwrap();
        self.load(
            "Page.navigateToHistoryEntry",
            &json!({ "entryId": history["entries"][place - 1]["id"] }),
        );
    }

    fn evaluate(&mut self, expression: &str) -> String {
        let request = json!({ "expression": expression, "awaitPromise": true });
        let answer = self.0.call("Runtime.evaluate", &request);
        answer["result"]["value"]
            .as_str()
            .unwrap_or_else(|| panic!("{expression}: {answer}"))
            .to_owned()
    }

    fn click(&mut self, x: &Value, y: &Value) {
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.0.call("Input.dispatchMouseEvent", &event);
        }
    }

    fn press(&mut self, key: Key) {
        let mut event = match key {
            Key::Character(character) => json!({ "text": character }),
            Key::Tab => json!({ "key": "Tab", "windowsVirtualKeyCode": 9 }),
            Key::Enter => json!({ "key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r" }),
        };
        for kind in ["keyDown", "keyUp"] {
            event["type"] = kind.into();
            self.0.call("Input.dispatchKeyEvent", &event);
        }
    }

    fn prefer(&mut self, scheme: &str) {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        self.0.call("Emulation.setEmulatedMedia", &features);
    }

    fn print(&mut self) {
        self.0.call("Page.printToPDF", &json!({}));
    }

    fn noise(&self) -> Vec<&Value> {
        self.0.noise(&["Runtime.exceptionThrown", "Log.entryAdded"])
    }
}

/// Chromium does not start as root with its sandbox on.
#[cfg(unix)]
fn belongs_to_root(folder: &Path) -> bool {
    std::os::unix::fs::MetadataExt::uid(&folder.metadata().unwrap()) == 0
}

#[cfg(not(unix))]
fn belongs_to_root(_: &Path) -> bool {
    false
}
