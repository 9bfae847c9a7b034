//! Ctrl-C and SIGTERM.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// A signal ends the process at once, unless a render has asked for time to tidy up.
pub struct Interrupt {
    exits_at_once: Arc<AtomicBool>,
    /// The exit code for the signal that came, or 0.
    code: Arc<AtomicUsize>,
}

impl Interrupt {
    pub fn install() -> Self {
        let interrupt = Self { exits_at_once: Arc::new(true.into()), code: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            // Should these fail, the signal still ends the process, only less tidily.
            let _ = flag::register_conditional_shutdown(signal, 128 + signal, interrupt.exits_at_once.clone());
            let _ = flag::register_usize(signal, interrupt.code.clone(), 128 + signal as usize);
            // A second signal is never kept waiting.
            let _ = flag::register(signal, interrupt.exits_at_once.clone());
        }
        interrupt
    }

    /// From now on the first signal only raises `has_come`.
    pub fn defer(&self) {
        self.exits_at_once.store(false, Ordering::SeqCst);
    }

    pub fn has_come(&self) -> bool {
        self.exit_code() != 0
    }

    pub fn exit_code(&self) -> u8 {
        self.code.load(Ordering::Relaxed) as u8
    }
}
