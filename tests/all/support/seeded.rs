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
