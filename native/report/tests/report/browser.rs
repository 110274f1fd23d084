//! Just enough of Chromium's debugging protocol to use a page as a person would.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use pipeline_test_support::optional_program;
use serde_json::{Value, json};
use tempfile::TempDir;

const FLAGS: [&str; 9] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
];

pub(crate) struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    events: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    /// `None`, and a skipped test, where Chromium is not installed.
    pub(crate) fn start() -> Option<Self> {
        let (chromium, profile) = (optional_program("chromium")?, TempDir::new().unwrap());
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // Chromium reads commands from descriptor 3 and answers on 4.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#])
            .arg(chromium)
            .args(FLAGS)
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser =
            Self { process, answers, session: None, events: Vec::new(), _profile: profile };
        let tab = browser.call("Target.createTarget", &json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", &attach)["sessionId"].take());
        for domain in ["Page", "Runtime", "Network", "Log"] {
            browser.call(&format!("{domain}.enable"), &json!({}));
        }
        Some(browser)
    }

    pub(crate) fn open(&mut self, page: &Path, width: u32) {
        let screen =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", &screen);
        self.events.clear();
        self.call("Page.navigate", &json!({ "url": format!("file://{}", page.display()) }));
        while self.count("Page.loadEventFired") == 0 {
            let event = self.receive();
            self.events.push(event);
        }
    }

    pub(crate) fn prefer(&mut self, scheme: &str) {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        self.call("Emulation.setEmulatedMedia", &features);
    }

    pub(crate) fn evaluate(&mut self, expression: &str) -> Value {
        let request =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut answer = self.call("Runtime.evaluate", &request);
        assert_eq!(answer["exceptionDetails"], Value::Null, "{expression}");
        answer["result"]["value"].take()
    }

    /// The text of each visible element that `selector` finds.
    pub(crate) fn texts(&mut self, selector: &str) -> Vec<String> {
        let found = format!("[...document.querySelectorAll({})]", json!(selector));
        let texts = self.evaluate(&format!(
            "{found}.filter(it => it.checkVisibility()).map(it => it.textContent)"
        ));
        serde_json::from_value(texts).unwrap()
    }

    pub(crate) fn click(&mut self, selector: &str) {
        let mut mouse = self.evaluate(&format!(
            "{{ const it = document.querySelector({}); it.scrollIntoView({{ block: 'center' }});
                const box = it.getBoundingClientRect();
                ({{ x: box.x + box.width / 2, y: box.y + box.height / 2, button: 'left', clickCount: 1 }}) }}",
            json!(selector)
        ));
        for action in ["mousePressed", "mouseReleased"] {
            mouse["type"] = action.into();
            self.call("Input.dispatchMouseEvent", &mouse);
        }
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))");
    }

    pub(crate) fn search(&mut self, text: &str) {
        self.click("#search");
        self.call("Input.insertText", &json!({ "text": text }));
    }

    /// Since it was opened, the page has thrown nothing, logged nothing and fetched only itself.
    pub(crate) fn assert_quiet(&self) {
        let kinds = ["Runtime.exceptionThrown", "Log.entryAdded", "Network.requestWillBeSent"];
        assert_eq!(kinds.map(|kind| self.count(kind)), [0, 0, 1], "{:#?}", self.events);
    }

    fn count(&self, kind: &str) -> usize {
        self.events.iter().filter(|event| event["method"] == kind).count()
    }

    fn call(&mut self, method: &str, parameters: &Value) -> Value {
        let mut request = json!({ "id": 1, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{request}\0").unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == 1 {
                assert_eq!(message["error"], Value::Null, "{method}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    fn receive(&mut self) -> Value {
        let mut message = Vec::new();
        self.answers.read_until(0, &mut message).unwrap();
        assert_eq!(message.pop(), Some(0), "Chromium has ended");
        serde_json::from_slice(&message).unwrap()
    }
}

impl Drop for Browser {
    /// Waiting closes the pipe first, and Chromium ends when its pipe closes.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}
