//! Just enough of each browser's protocol to use a page as a person would.

mod chromium;
mod connection;
mod firefox;

use std::path::Path;

use serde_json::{Value, json};

const HEIGHT: u32 = 800;

/// Makes two tests of each function that takes a [`Browser`]. One whose browser is absent is skipped.
#[macro_export]
macro_rules! in_each_browser {
    ($($test:ident),+ $(,)?) => {
        $crate::in_each_browser!(chromium: $($test),+);
        $crate::in_each_browser!(firefox: $($test),+);
    };
    ($browser:ident: $($test:ident),+) => {
        mod $browser {
            $(#[test]
            #[ignore = "slow: starts a browser"]
            fn $test() {
                if let Some(mut browser) = $crate::Browser::$browser() {
                    super::$test(&mut browser);
                    browser.assert_quiet();
                }
            })+
        }
    };
}

trait Driver {
    fn resize(&mut self, width: u32);
    /// Returns once the document has loaded.
    fn navigate(&mut self, url: &str);
    fn reload(&mut self);
    /// To another document, and returns once that has loaded.
    fn go_back(&mut self);
    /// The value of an expression that yields text, or a promise of it.
    fn evaluate(&mut self, expression: &str) -> String;
    fn click(&mut self, x: &Value, y: &Value);
    fn press(&mut self, key: Key);
    fn prefer(&mut self, scheme: &str);
    fn print(&mut self);
    /// What pages have thrown, logged and fetched, other than themselves.
    fn noise(&self) -> Vec<&Value>;
}

#[derive(Clone, Copy)]
pub enum Key {
    Character(char),
    Tab,
    Enter,
}

pub struct Browser(Box<dyn Driver>);

impl Browser {
    pub fn chromium() -> Option<Self> {
        Some(Self(Box::new(chromium::Chromium::start()?)))
    }

    pub fn firefox() -> Option<Self> {
        Some(Self(Box::new(firefox::Firefox::start()?)))
    }

    pub fn open(&mut self, page: &Path, width: u32) {
        self.0.resize(width);
        self.visit(&format!("file://{}", page.display()));
    }

    /// Loads `url` afresh, as someone who was sent the link does.
    pub fn visit(&mut self, url: &str) {
        self.0.navigate("about:blank");
        self.0.navigate(url);
        self.settle();
    }

    /// `light` or `dark`.
    pub fn prefer(&mut self, scheme: &str) {
        self.0.prefer(scheme);
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let as_json = format!("(async () => JSON.stringify(await ({expression}) ?? null))()");
        serde_json::from_str(&self.0.evaluate(&as_json)).unwrap()
    }

    /// The text of each visible element that `selector` finds.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let found = format!("[...document.querySelectorAll({})]", json!(selector));
        let texts = format!("{found}.filter(it => it.checkVisibility()).map(it => it.textContent)");
        serde_json::from_value(self.evaluate(&texts)).unwrap()
    }

    /// The text of each element that `selector` finds while the page is being printed.
    pub fn printed(&mut self, selector: &str) -> Vec<String> {
        let found = format!("[...document.querySelectorAll({})]", json!(selector));
        let note = format!("() => window.printed = {found}.map(it => it.textContent)");
        self.evaluate(&format!("addEventListener('beforeprint', {note}, {{ once: true }})"));
        self.0.print();
        serde_json::from_value(self.evaluate("window.printed")).unwrap()
    }

    pub fn click(&mut self, selector: &str) {
        let it = format!("document.querySelector({})", json!(selector));
        self.evaluate(&format!("{it}.scrollIntoView({{ block: 'center' }})"));
        self.settle();
        let place = self.evaluate(&format!(
            "(box => [box.x + box.width / 2, box.y + box.height / 2].map(Math.round))({it}.getBoundingClientRect())"
        ));
        self.0.click(&place[0], &place[1]);
        self.settle();
    }

    pub fn press(&mut self, key: Key) {
        self.0.press(key);
        self.settle();
    }

    /// Types `text` over whatever the search box holds.
    pub fn search(&mut self, text: &str) {
        self.click("#search");
        self.evaluate("document.activeElement.select()");
        text.chars().for_each(|character| self.0.press(Key::Character(character)));
        self.settle();
    }

    pub fn back(&mut self) {
        self.evaluate("new Promise(done => { addEventListener('hashchange', () => done()); history.back(); })");
        self.settle();
    }

    pub fn reload(&mut self) {
        self.0.reload();
        self.settle();
    }

    /// Leaves for another document, and goes Back.
    pub fn leave_and_return(&mut self) {
        self.0.navigate("about:blank");
        self.0.go_back();
        self.settle();
    }

    pub fn assert_quiet(&self) {
        assert_eq!(self.0.noise(), [&Value::Null; 0]);
    }

    fn settle(&mut self) {
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))");
    }
}
