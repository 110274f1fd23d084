//! Three nodes, on each of which one resource is right, one has drifted and one is skipped.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const NODES: [&str; 3] = ["a", "b", "c"];

const KINDS: [&str; 3] = ["Right", "Drifted", "Skipped"];

pub(crate) struct Estate(TempDir);

impl Estate {
    pub(crate) const RESOURCES: usize = NODES.len() * KINDS.len();

    /// The seed decides the order of each node's resources.
    pub(crate) fn new(seed: u64) -> Self {
        let estate = Self(TempDir::new().unwrap());
        fs::create_dir(estate.documents()).unwrap();
        let mut random = fastrand::Rng::with_seed(seed);
        for node in NODES {
            let mut resources = KINDS.map(|kind| {
                let name = format!("{node}.{kind}");
                json!({
                    "type": format!("T/{kind}"),
                    "name": name,
                    "preCondition": kind != "Skipped",
                    "properties": { "Id": name, "Site": "$Site" },
                })
            });
            random.shuffle(&mut resources);
            let document = json!({ "variables": { "Site": "shop" }, "resources": resources });
            fs::write(estate.documents().join(format!("{node}.json")), document.to_string())
                .unwrap();
        }
        estate
    }

    pub(crate) fn documents(&self) -> PathBuf {
        self.0.path().join("documents")
    }

    pub(crate) fn reports(&self) -> PathBuf {
        self.0.path().join("reports")
    }

    pub(crate) fn report(&self, name: &str) -> Option<Value> {
        Some(serde_json::from_slice(&fs::read(self.reports().join(name)).ok()?).unwrap())
    }

    /// The calls that must have been answered before a run may be green.
    pub(crate) fn calls_that_prove_it() -> impl Iterator<Item = String> {
        NODES.into_iter().flat_map(|node| {
            [("Test", "Right"), ("Test", "Drifted"), ("Set", "Drifted")]
                .map(|(method, kind)| format!("{method} {node}.{kind}"))
        })
    }
}
