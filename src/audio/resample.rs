//! A sound at the mix's rate, from any point of it, looped if need be.
//!
//! The filter is pegbar's own because the resampling crates fuse their multiplications on
//! processors that can, which gives other bytes there.

use std::f64::consts::PI;
use std::sync::LazyLock;

use super::decode::Decoder;
use super::{SAMPLE_RATE, Sound, Stereo};
use crate::diagnostic::Diagnostic;

/// Zero crossings of the filter to either side, and entries of its table between two of them.
const LOBES: usize = 16;
const FINENESS: usize = 512;
/// Of the lower of the two rates' highest frequencies, the share that is kept.
const BANDWIDTH: f64 = 0.94;

/// One side of a sinc under a Blackman window.
static KERNEL: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let at = |index: usize| {
        let (x, window) =
            (PI * index as f64 / FINENESS as f64, PI * (index as f64 / (LOBES * FINENESS) as f64).min(1.0));
        let sinc = if index == 0 { 1.0 } else { libm::sin(x) / x };
        (sinc * (0.42 + 0.5 * libm::cos(window) + 0.08 * libm::cos(2.0 * window))) as f32
    };
    (0..(LOBES + 2) * FINENESS).map(at).collect()
});

pub struct Stream<'a> {
    sound: &'a Sound,
    looping: bool,
    decoder: Decoder<'a>,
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
            left_in_pass: sound.samples,
            window: Vec::new(),
            first: 0,
        })
    }

    /// Fills `out` from the mix-rate sample `start`, which must not go back between calls.
    pub fn read(&mut self, start: u64, out: &mut [Stereo]) -> Result<(), Diagnostic> {
        let (rate, mix_rate) = (u64::from(self.sound.rate), u64::from(SAMPLE_RATE));
        let cutoff = BANDWIDTH * (mix_rate as f64 / rate as f64).min(1.0);
        let reach = (LOBES as f64 / cutoff) as u64 + 1;
        self.cover(
            (start * rate / mix_rate).saturating_sub(reach),
            (start + out.len() as u64) * rate / mix_rate + reach + 1,
        )?;
        let (kernel, step) = (&**KERNEL, (cutoff * FINENESS as f64) as f32);
        for (sample, number) in out.iter_mut().zip(start..) {
            let (whole, fraction) = (number * rate / mix_rate, (number * rate % mix_rate) as f32 / mix_rate as f32);
            if rate == mix_rate {
                *sample = self.window[(whole - self.first) as usize];
                continue;
            }
            let nearest = whole.saturating_sub(reach - 1);
            let (mut sum, mut distance) = ([0.0; 2], (whole - nearest) as f32 + fraction);
            for [left, right] in &self.window[(nearest - self.first) as usize..=(whole + reach - self.first) as usize] {
                let place = distance.abs() * step;
                let (index, share) = (place as usize, place - place as usize as f32);
                let weight = kernel[index] + (kernel[index + 1] - kernel[index]) * share;
                (sum, distance) = ([sum[0] + left * weight, sum[1] + right * weight], distance - 1.0);
            }
            *sample = sum.map(|side| side * cutoff as f32);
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
                (self.decoder, self.left_in_pass) = (self.sound.decoder()?, self.sound.samples);
            }
            // A pass is exactly as long as the header says, so that a loop keeps its time.
            if self.left_in_pass == 0 || !self.decoder.read(&mut self.window)? {
                self.window.resize(held + 4096, [0.0; 2]);
            }
            if self.left_in_pass > 0 {
                let taken = self.left_in_pass.min((self.window.len() - held) as u64);
                self.window.truncate(held + taken as usize);
                self.left_in_pass -= taken;
            }
        }
    }
}
