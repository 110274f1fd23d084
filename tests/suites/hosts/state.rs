//! A host's files, accounts, packages and services at one moment.

use std::collections::BTreeMap;

use serde::Deserialize;
use test_servers::TestHost;

/// The command that prints a [`State`], on a host that [`install`] has prepared.
pub(crate) const DESCRIBE: &str = "python3 -IS /opt/tests/describe.py";

/// What each thing that changed has become.
pub(crate) type Changes = BTreeMap<String, String>;

#[derive(Deserialize)]
pub(crate) struct State(BTreeMap<String, Entry>);

#[derive(Deserialize, PartialEq)]
struct Entry {
    /// What twin hosts must agree on.
    description: String,
    /// It also differs after a file was written anew, or a service restarted.
    stamp: String,
}

pub(crate) fn install(host: &TestHost) {
    host.write("/opt/tests/describe.py", include_str!("inside/describe.py"));
}

impl State {
    pub(crate) fn of(host: &TestHost) -> Self {
        serde_json::from_str(&host.run(DESCRIBE)).unwrap()
    }

    pub(crate) fn changes_since(&self, earlier: &Self) -> Changes {
        self.compare(earlier, |now, then| now.description == then.description)
    }

    /// Also lists what was touched and left as it was.
    pub(crate) fn touched_since(&self, earlier: &Self) -> Changes {
        self.compare(earlier, Entry::eq)
    }

    fn compare(&self, earlier: &Self, is_same: impl Fn(&Entry, &Entry) -> bool) -> Changes {
        let changed = (self.0.iter())
            .filter(|(name, now)| earlier.0.get(*name).is_none_or(|then| !is_same(now, then)))
            .map(|(name, now)| (name.clone(), now.description.clone()));
        let gone = (earlier.0.keys())
            .filter(|name| !self.0.contains_key(*name))
            .map(|name| (name.clone(), "gone".to_owned()));
        changed.chain(gone).collect()
    }
}
