//! Property tests: the same cases on every run, and more of them on request.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

pub use fastrand::Rng;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

/// Runs `property` once for each of `usual` seeds, and names the one that fails.
/// `PEGBAR_CASES` replaces that number, and `PEGBAR_SEED` is the first seed.
pub fn for_each_seed(usual: u64, mut property: impl FnMut(&mut Rng)) {
    let first = setting("PEGBAR_SEED").unwrap_or(0);
    for seed in first..first + setting("PEGBAR_CASES").unwrap_or(usual) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| property(&mut Rng::with_seed(seed)))) {
            eprintln!("to run this case alone, set PEGBAR_SEED={seed} PEGBAR_CASES=1");
            resume_unwind(panic);
        }
    }
}

/// As [`for_each_seed`], for a property that damages some input and says whether it was still accepted.
///
/// Damage that is always refused would test only the first check that it meets, so at least `percent` of it must get by.
#[track_caller]
pub fn for_each_damage(usual: u64, percent: u64, mut is_accepted: impl FnMut(&mut Rng) -> bool) {
    let mut tried = 0;
    let mut accepted = 0;
    for_each_seed(usual, |rng| {
        tried += 1;
        accepted += u64::from(is_accepted(rng));
    });
    println!("{accepted} of {tried} damaged inputs were accepted");
    // A few cases, as when one is run again by itself, say nothing about the share.
    if tried >= usual {
        assert!(accepted * 100 >= tried * percent, "only {accepted} of {tried} damaged inputs were accepted");
    }
}
