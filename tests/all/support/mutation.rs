//! Damage to a file's bytes.

use crate::support::seeded::Rng;

/// `whole` with a few bytes changed, removed or repeated, or cut short. Headers and indices lie at the
/// ends of a file, so those take most of the damage.
pub fn mutated(whole: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    for _ in 0..rng.u8(1..4) {
        let Some(last) = bytes.len().checked_sub(1) else { break };
        let at = match rng.u8(..3) {
            0 => rng.usize(..=last.min(100)),
            1 => last - rng.usize(..=last.min(800)),
            _ => rng.usize(..=last),
        };
        let run = at..bytes.len().min(at + rng.usize(1..=4));
        match rng.u8(..10) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(run)),
            2 => drop(bytes.splice(at..at, bytes[run].to_vec())),
            3..=5 => bytes[run].fill(rng.choice([0, 1, 0x7f, 0x80, 0xff]).unwrap()),
            6 | 7 => bytes[at] ^= 1 << rng.u8(..8),
            _ => rng.fill(&mut bytes[run]),
        }
    }
    bytes
}
