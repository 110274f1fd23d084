//! A folder to put on `PATH`, holding the probe resources or the stand-in `dsc`.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::path::Path;
use std::thread;
use std::time::Duration;

use pipeline_test_support::repository;
use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Installation(TempDir);

impl Installation {
    pub(crate) fn probes() -> Self {
        let installation = Self::with_probe_program();
        for manifest in fs::read_dir(repository().join("tests/fixtures/engines/manifests")).unwrap()
        {
            let manifest = manifest.unwrap();
            fs::copy(manifest.path(), installation.path().join(manifest.file_name())).unwrap();
        }
        installation
    }

    /// A `dsc` that answers as `exchanges` say.
    pub(crate) fn stand_in(exchanges: &Value) -> Self {
        let installation = Self::with_probe_program();
        installation.link(env!("CARGO_BIN_EXE_stand-in-dsc"), "dsc");
        installation.answer(exchanges);
        installation
    }

    pub(crate) fn answer(&self, exchanges: &Value) {
        fs::write(self.path().join("exchanges.json"), exchanges.to_string()).unwrap();
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    /// The calls that the stand-in has had, each with `argv`, `stdin` and `resourcePath`.
    pub(crate) fn calls(&self) -> Vec<Value> {
        let log = fs::read_to_string(self.path().join("calls.jsonl")).unwrap_or_default();
        log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn with_probe_program() -> Self {
        let installation = Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        installation.link(env!("CARGO_BIN_EXE_probe"), "probe");
        installation
    }

    /// A copy could be started while another thread's child still has it open for writing.
    fn link(&self, program: &str, name: &str) {
        fs::hard_link(program, self.path().join(format!("{name}{EXE_SUFFIX}"))).unwrap();
    }
}

pub(crate) fn recorded_exchanges() -> Value {
    serde_json::from_str(include_str!("../../cases/dsc/exchanges.json")).unwrap()
}

/// Whether the probe that was told to hold `path` has ended, or does so soon.
pub(crate) fn holder_has_ended(path: &Path) -> bool {
    let lock = File::open(path).expect("the probe never started");
    (0..200).any(|_| {
        let is_free = lock.try_lock().is_ok();
        if !is_free {
            thread::sleep(Duration::from_millis(50));
        }
        is_free
    })
}
