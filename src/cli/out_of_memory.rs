//! Ends the process with exit code 4 when the system refuses it memory.
//!
//! The library asks before its largest allocations, and fails in the usual way. When any other is refused, Rust and the
//! C++ libraries abort, which would look like a crash to a scheduler that retries only on 4.

#[cfg(unix)]
pub fn exit_cleanly() {
    use std::io::Write;
    use std::os::fd::AsFd;

    const MESSAGE: &[u8] = b"error: pegbar had to stop, most likely for want of memory; \
        allow it more, or lower --memory or --threads\n";

    let Ok(stderr) = std::io::stderr().as_fd().try_clone_to_owned().map(std::fs::File::from) else { return };
    let explain_and_exit = move || {
        let _ = (&stderr).write(MESSAGE);
        signal_hook::low_level::exit(4);
    };
    #[expect(unsafe_code, reason = "no safe interface runs code between the system's signal and the end")]
    // SAFETY: the handler calls only `write` and `_exit`, which POSIX allows there. It neither allocates nor locks.
    let _ = unsafe { signal_hook::low_level::register(signal_hook::consts::SIGABRT, explain_and_exit) };
}

/// Windows ends a process that aborts without running any more of its code.
#[cfg(not(unix))]
pub fn exit_cleanly() {}
