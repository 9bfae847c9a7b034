//! Takes a sound from its own rate to the mix's.
//!
//! The filter is pegbar's own because the resampling crates fuse their multiplications on
//! processors that can, which gives other bytes there.

use std::f64::consts::PI;
use std::ops::Range;
use std::sync::LazyLock;

use super::{SAMPLE_RATE, Stereo};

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

/// The most sets of weights that are kept. The usual rates need no more than 640.
const MOST_PHASES: u64 = 1_000;

pub struct Filter {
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

    pub fn new(rate: u32) -> Self {
        let rate = u64::from(rate);
        let cutoff = BANDWIDTH * (Self::MIX_RATE as f64 / rate as f64).min(1.0);
        let period = (1..=MOST_PHASES).find(|period| (period * rate).is_multiple_of(Self::MIX_RATE));
        let phases = vec![Vec::new(); period.unwrap_or(0) as usize];
        Self { rate, cutoff, reach: (LOBES as f64 / cutoff) as u64 + 1, phases, scratch: Vec::new() }
    }

    /// The sound's last sample at or before the mix's sample `number`.
    fn source_of(&self, number: u64) -> u64 {
        number * self.rate / Self::MIX_RATE
    }

    /// The sound's samples that go into `count` of the mix's, from `start`.
    pub fn span(&self, start: u64, count: u64) -> Range<u64> {
        self.source_of(start).saturating_sub(self.reach)..self.source_of(start + count) + self.reach + 1
    }

    /// The mix's sample `number`, from a `window` of the sound that starts at its sample `window_start`.
    #[inline]
    pub fn apply(&mut self, number: u64, window: &[Stereo], window_start: u64) -> Stereo {
        let cutoff = self.cutoff as f32;
        let (first, weights) = self.weights(number);
        let mut sum = [0.0; 2];
        for ([left, right], weight) in window[(first - window_start) as usize..].iter().zip(weights) {
            sum = [sum[0] + left * weight, sum[1] + right * weight];
        }
        [sum[0] * cutoff, sum[1] * cutoff]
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

/// How many of the mix's samples `count` samples at `rate` become.
pub fn converted_length(count: u64, rate: u32) -> u64 {
    (count * Filter::MIX_RATE).div_ceil(rate.into())
}

/// Converts samples as they come, for one part of a file whose parts differ in rate.
pub struct Converter {
    filter: Filter,
    /// The samples that have come in, from the one numbered `first`.
    window: Vec<Stereo>,
    first: u64,
    /// The next sample to go out.
    next: u64,
}

impl Converter {
    pub fn new(rate: u32) -> Self {
        Self { filter: Filter::new(rate), window: Vec::new(), first: 0, next: 0 }
    }

    /// Where to append the samples that come in.
    pub fn input(&mut self) -> &mut Vec<Stereo> {
        &mut self.window
    }

    /// Appends every sample that later input cannot change, or all the rest if that `has_ended`.
    pub fn drain(&mut self, has_ended: bool, out: &mut Vec<Stereo>) {
        let received = self.first + self.window.len() as u64;
        let settled = if has_ended { received } else { received.saturating_sub(self.filter.reach + 1) };
        while self.filter.source_of(self.next) < settled {
            out.push(self.filter.apply(self.next, &self.window, self.first));
            self.next += 1;
        }
        let needed_from = self.filter.span(self.next, 0).start.min(received);
        self.window.drain(..(needed_from - self.first) as usize);
        self.first = needed_from;
    }
}
