//! A process that replaces a file over and over is watched, and killed at seeded moments.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::scratch::Scratch;

const FOLDER: &str = "PIPELINERUNNER_TEST_VICTIM_FOLDER";
const KILLS: u64 = if cfg!(windows) { 10 } else { 60 };

fn version(letter: &str) -> Value {
    json!({ "Path": "key", "Content": letter.repeat(500_000), "Mode": cfg!(unix).then_some("0400") })
}

#[cfg(unix)]
fn is_private(found: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(found).trailing_zeros() >= 6
}

#[cfg(windows)]
fn is_private(_: &fs::Metadata) -> bool {
    true
}

/// Returns whether a partial file was among them.
fn check_all_are_private(scratch: &Scratch) -> bool {
    let entries: Vec<_> = scratch.root.read_dir().unwrap().flatten().collect();
    assert!(entries.iter().filter_map(|it| it.metadata().ok()).all(|it| is_private(&it)));
    entries.len() > 1
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_file_or_the_new() {
    let versions = ["a", "b"].map(version);
    if let Some(folder) = std::env::var_os(FOLDER) {
        let scratch = Scratch::at(Path::new(&folder));
        return versions
            .iter()
            .cycle()
            .take(10_000)
            .for_each(|it| scratch.set("File", it).unwrap());
    }
    let (scratch, mut leftovers) = (Scratch::new(), 0);
    for seed in 0..KILLS {
        scratch.set("File", &versions[0]).unwrap();
        assert_eq!(
            scratch.root.read_dir().unwrap().count(),
            1,
            "a Set removes what a kill has left"
        );
        let mut victim = Command::new(std::env::current_exe().unwrap());
        victim.args(["--exact", std::thread::current().name().unwrap()]).env(FOLDER, &scratch.root);
        let mut victim = victim.stdout(Stdio::null()).spawn().unwrap();

        while !check_all_are_private(&scratch) {
            assert_eq!(victim.try_wait().unwrap(), None);
        }
        let end = Instant::now() + Duration::from_micros(Rng::with_seed(seed).u64(..20_000));
        while Instant::now() < end {
            check_all_are_private(&scratch);
        }
        victim.kill().unwrap();
        victim.wait().unwrap();

        let found = scratch.read("key");
        assert!(
            versions.iter().any(|it| it["Content"] == found),
            "seed {seed} left {} bytes",
            found.len()
        );
        leftovers += u64::from(check_all_are_private(&scratch));
    }
    assert!(leftovers > 0, "no kill came in the middle of a write");
}
