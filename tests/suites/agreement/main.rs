//! Seeded estates that mix every feature, on which all paths through the module must agree.
//!
//! A new feature of configurations belongs in `estate`, its mistakes in `acceptance`, and the edits
//! to it in `comparison`. `AGREEMENT_SEED` and `AGREEMENT_SCALE` search further.

mod acceptance;
mod comparison;
mod estate;
#[cfg(unix)]
mod executors;

/// The seeds for a test that tries `count` estates by default.
fn seeds(count: u64) -> std::ops::Range<u64> {
    let read = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let first = read("AGREEMENT_SEED", 0) * 1_000_000;
    first..first + count * read("AGREEMENT_SCALE", 1)
}
