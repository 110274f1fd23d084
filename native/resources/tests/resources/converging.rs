//! From any state, Test changes nothing, and a Set that succeeds makes Test pass. `RESOURCE_SEED` tries others.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::scratch::{Scratch, parse};

const CASES: u64 = if cfg!(windows) { 100 } else { 1000 };
const PATHS: [&str; 6] = ["a", "b", "a/a", "a/b", "b/a", "a/a/b"];
const TEXTS: [&str; 7] =
    ["", "k=1", "k=1\n", "k=2\r\nj=1\r\n", "#k=1\nj=2", "k=1\nk=2\n", "\u{FEFF}k=2\n\n"];

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn litter(scratch: &Scratch, top: &str, random: &mut Rng, has_links: bool) {
    std::fs::create_dir(scratch.path(top)).unwrap();
    for _ in 0..random.usize(..6) {
        let path = scratch.path(top).join(pick(random, &PATHS));
        // Those that clash with an earlier one are left out.
        _ = match random.u8(..5) {
            #[cfg(unix)]
            0 if has_links => {
                std::os::unix::fs::symlink(pick(random, &["a", "b", "nowhere"]), path)
            }
            0 | 1 => std::fs::create_dir_all(path),
            _ => std::fs::write(path, pick(random, &TEXTS)),
        };
    }
    let _ = has_links;
}

fn any_resource(random: &mut Rng) -> (&'static str, Value) {
    let mode = if cfg!(unix) { pick(random, &[None, Some("0700"), Some("1755")]) } else { None };
    let kinds = if cfg!(unix) { 5 } else { 4 };
    let (name, mut properties) = match random.u8(..kinds) {
        0 => (
            "File",
            json!({ "Content": random.bool().then(|| pick(random, &TEXTS)), "Mode": mode }),
        ),
        1 => ("File", json!({ "Source": "one", "Mode": mode })),
        2 => (
            "Directory",
            json!({ "Source": random.bool().then_some("source"), "Purge": random.bool(), "Mode": mode }),
        ),
        3 => {
            let pattern = pick(random, &[None, Some("^k="), Some("k=2"), Some("^$"), Some("1$")]);
            let line = pick(random, &["k=1", "k=3", " "]);
            (
                "Line",
                json!({ "Line": line, "Match": pattern, "ReplaceAll": random.bool(), "Before": random.bool().then_some("^j") }),
            )
        }
        _ => ("Link", json!({ "Target": pick(random, &["a", "b", "../a"]) })),
    };
    properties["Path"] = format!("host/{}", pick(random, &PATHS)).into();
    properties["Ensure"] = pick(random, &["Present", "Present", "Absent"]).into();
    properties["Force"] = random.bool().into();
    (name, properties)
}

#[test]
fn test_set_test_always_converges() {
    let first = std::env::var("RESOURCE_SEED").map_or(0, |it| it.parse::<u64>().unwrap() * CASES);
    let mut repaired = 0;
    for seed in first..first + CASES {
        let (scratch, random) = (Scratch::new(), &mut Rng::with_seed(seed));
        litter(&scratch, "host", random, true);
        litter(&scratch, "source", random, false);
        scratch.write("one", pick(random, &TEXTS));
        for (name, properties) in (0..4).map(|_| any_resource(random)) {
            let before = scratch.listing("");
            let case = format!("seed {seed}: {name} {properties} on {before:?}");
            assert!(parse(name, &properties).is_ok(), "{case}");
            let test = || {
                scratch
                    .call(name, &properties, |it, context| it.test(context))
                    .map(|it| it.is_empty())
            };

            let was_right = test().is_ok_and(|it| it);
            assert_eq!(scratch.listing(""), before, "{case}");
            let set = scratch.set(name, &properties);

            let after = scratch.listing("");
            assert!(!after.concat().contains(".dsc-partial"), "{case}");
            assert!(!was_right || (set.is_ok() && after == before), "{case}: {set:?}");
            assert!(set.is_ok() || name == "Directory" || after == before, "{case}");
            assert!(
                set.is_err() || test().is_ok_and(|it| it),
                "{case}: {:?} after {after:?}",
                test()
            );
            repaired += u64::from(!was_right && set.is_ok());
        }
    }
    assert!(repaired > CASES / 2, "only {repaired} had anything to repair");
}
