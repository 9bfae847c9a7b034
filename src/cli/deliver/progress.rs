//! The progress bar.

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use crate::cli::interrupt::Interrupt;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Mode {
    /// A bar when stderr is a terminal, and a closing line
    Auto,
    /// Nothing
    None,
}

pub struct Bar<'a> {
    bar: ProgressBar,
    mode: Mode,
    interrupt: &'a Interrupt,
}

impl<'a> Bar<'a> {
    pub fn new(mode: Mode, interrupt: &'a Interrupt) -> Self {
        let speed = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = write!(out, "{:.0}", state.per_sec());
        };
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {speed} a second, {eta} left")
            .expect("the template is valid")
            .with_key("speed", speed);
        Self { bar: ProgressBar::hidden().with_style(style), mode, interrupt }
    }
}

impl pegbar::Progress for Bar<'_> {
    fn start(&self, frames: u32) {
        self.bar.set_length(frames.into());
        self.bar.reset();
        if self.mode == Mode::Auto {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    fn frame_done(&self) {
        self.bar.inc(1);
    }

    fn should_stop(&self) -> bool {
        self.interrupt.has_come()
    }
}

impl Drop for Bar<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
