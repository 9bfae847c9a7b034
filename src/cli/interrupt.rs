//! Ctrl-C and SIGTERM.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// How long tidying up may take. A slow encoder can spend longer than this on one frame.
const GRACE: Duration = Duration::from_millis(700);
const POLL: Duration = Duration::from_millis(50);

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

    /// As `defer`, but the process ends within a second whether or not it has tidied up. A render's
    /// finished work is safe either way, and the next one removes what was left unfinished.
    pub fn defer_briefly(&self) {
        let code = self.code.clone();
        let watch = move || {
            while code.load(Ordering::Relaxed) == 0 {
                std::thread::sleep(POLL);
            }
            std::thread::sleep(GRACE);
            // Not `process::exit`, which would tear down libraries that other threads are still in.
            signal_hook::low_level::exit(code.load(Ordering::Relaxed) as i32);
        };
        if std::thread::Builder::new().spawn(watch).is_ok() {
            self.defer();
        }
    }

    /// Gives a function that has the effect of SIGTERM, from any thread.
    pub fn trigger(&self) -> impl FnOnce() + Send + use<> {
        let code = self.code.clone();
        move || code.store(128 + SIGTERM as usize, Ordering::Relaxed)
    }

    pub fn has_come(&self) -> bool {
        self.exit_code() != 0
    }

    pub fn exit_code(&self) -> u8 {
        self.code.load(Ordering::Relaxed) as u8
    }
}
