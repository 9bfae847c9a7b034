//! A sound at the mix's rate, from any point of it, looped if need be.
//!
//! The filter is pegbar's own because the resampling crates fuse their multiplications on
//! processors that can, which gives other bytes there.

use std::f64::consts::PI;
use std::sync::LazyLock;

use super::decode::Decoder;
use super::{SAMPLE_RATE, Sound, Stereo};
use crate::base::diagnostic::Diagnostic;

/// Zero crossings of the filter to either side, and entries of its table between two of them.
const LOBES: usize = 16;
const FINENESS: usize = 512;
/// Of the lower of the two rates' highest frequencies, the share that is kept.
const BANDWIDTH: f64 = 0.94;

/// One side of a sinc under a Blackman window.
static KERNEL: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let at = |index: usize| {
        let x = PI * index as f64 / FINENESS as f64;
        let window = PI * (index as f64 / (LOBES * FINENESS) as f64).min(1.0);
        let sinc = if index == 0 { 1.0 } else { libm::sin(x) / x };
        (sinc * (0.42 + 0.5 * libm::cos(window) + 0.08 * libm::cos(2.0 * window))) as f32
    };
    (0..(LOBES + 2) * FINENESS).map(at).collect()
});

/// The most samples of a loop that are kept, where a longer one is decoded again for each pass.
const SHORT_LOOP: u64 = 1 << 16;
/// The most sets of weights that are kept. The usual rates need no more than 640.
const MOST_PHASES: u64 = 1_000;

/// Takes a sound from its own rate to the mix's.
struct Filter {
    rate: u64,
    cutoff: f64,
    /// How many of the sound's samples it takes from either side.
    reach: u64,
    /// Its weights repeat after this many samples of the mix, so each set is worked out once.
    phases: Vec<Vec<f32>>,
    /// The weights that are not kept.
    scratch: Vec<f32>,
}

impl Filter {
    const MIX_RATE: u64 = SAMPLE_RATE as u64;

    fn new(rate: u64) -> Self {
        let cutoff = BANDWIDTH * (Self::MIX_RATE as f64 / rate as f64).min(1.0);
        let period = (1..=MOST_PHASES).find(|period| (period * rate).is_multiple_of(Self::MIX_RATE));
        let phases = vec![Vec::new(); period.unwrap_or(0) as usize];
        Self { rate, cutoff, reach: (LOBES as f64 / cutoff) as u64 + 1, phases, scratch: Vec::new() }
    }

    /// The sound's last sample at or before the mix's sample `number`.
    fn source_of(&self, number: u64) -> u64 {
        number * self.rate / Self::MIX_RATE
    }

    /// For the mix's sample `number`, the first of the sound's that counts, and the weights from there on.
    fn weights(&mut self, number: u64) -> (u64, &[f32]) {
        let whole = self.source_of(number);
        let first = whole.saturating_sub(self.reach - 1);
        // Near the start the filter overhangs the sound, and is shorter.
        let weights = match number.checked_rem(self.phases.len() as u64) {
            Some(phase) if first > 0 => &mut self.phases[phase as usize],
            _ => {
                self.scratch.clear();
                &mut self.scratch
            }
        };
        if weights.is_empty() {
            let fraction = (number * self.rate % Self::MIX_RATE) as f32 / Self::MIX_RATE as f32;
            let kernel = &**KERNEL;
            let step = (self.cutoff * FINENESS as f64) as f32;
            let mut distance = (whole - first) as f32 + fraction;
            weights.extend((first..whole + self.reach + 1).map(|_| {
                let place = distance.abs() * step;
                let index = place as usize;
                let share = place - place as usize as f32;
                distance -= 1.0;
                kernel[index] + (kernel[index + 1] - kernel[index]) * share
            }));
        }
        (first, weights)
    }
}

pub struct Stream<'a> {
    sound: &'a Sound,
    looping: bool,
    decoder: Decoder<'a>,
    filter: Filter,
    /// A short loop's samples, as far as they have been decoded.
    pass: Vec<Stereo>,
    /// Samples of this pass that are still to be decoded.
    left_in_pass: u64,
    /// The sound's own samples, from the one numbered `first`, counting every pass.
    window: Vec<Stereo>,
    first: u64,
}

impl<'a> Stream<'a> {
    pub fn new(sound: &'a Sound, looping: bool) -> Result<Self, Diagnostic> {
        Ok(Self {
            sound,
            looping,
            decoder: sound.decoder()?,
            filter: Filter::new(sound.rate.into()),
            pass: Vec::new(),
            left_in_pass: sound.samples,
            window: Vec::new(),
            first: 0,
        })
    }

    /// Fills `out` from the mix-rate sample `start`, which must not go back between calls.
    pub fn read(&mut self, start: u64, out: &mut [Stereo]) -> Result<(), Diagnostic> {
        let reach = self.filter.reach;
        let cutoff = self.filter.cutoff as f32;
        let [from, to] = [start, start + out.len() as u64].map(|number| self.filter.source_of(number));
        self.cover(from.saturating_sub(reach), to + reach + 1)?;
        if self.sound.rate == SAMPLE_RATE {
            out.copy_from_slice(&self.window[(start - self.first) as usize..][..out.len()]);
            return Ok(());
        }
        for (sample, number) in out.iter_mut().zip(start..) {
            let (first, weights) = self.filter.weights(number);
            let mut sum = [0.0; 2];
            for ([left, right], weight) in self.window[(first - self.first) as usize..].iter().zip(weights) {
                sum = [sum[0] + left * weight, sum[1] + right * weight];
            }
            *sample = [sum[0] * cutoff, sum[1] * cutoff];
        }
        Ok(())
    }

    /// Makes the window run from `from` to at least `to`.
    fn cover(&mut self, from: u64, to: u64) -> Result<(), Diagnostic> {
        loop {
            let passed = from.saturating_sub(self.first).min(self.window.len() as u64);
            self.window.drain(..passed as usize);
            self.first += passed;
            let held = self.window.len();
            if self.first + held as u64 >= to {
                return Ok(());
            }
            if self.left_in_pass == 0 && self.looping {
                // Whole passes before `from` need no decoding.
                self.first += from.saturating_sub(self.first) / self.sound.samples * self.sound.samples;
                if !self.pass.is_empty() {
                    self.window.extend(&self.pass);
                    continue;
                }
                self.decoder = self.sound.decoder()?;
                self.left_in_pass = self.sound.samples;
            }
            // A pass is exactly as long as the header says, so that a loop keeps its time.
            if self.left_in_pass == 0 || !self.decoder.read(&mut self.window)? {
                self.window.resize(held + 4096, [0.0; 2]);
            }
            if self.left_in_pass > 0 {
                let taken = self.left_in_pass.min((self.window.len() - held) as u64);
                self.window.truncate(held + taken as usize);
                self.left_in_pass -= taken;
                if self.looping && self.sound.samples <= SHORT_LOOP {
                    self.pass.extend(&self.window[held..]);
                }
            }
        }
    }
}
