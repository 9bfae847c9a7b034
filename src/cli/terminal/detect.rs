//! Finds the best way to draw that a terminal has.

use std::io::{self, IsTerminal};

use super::Graphics;

/// Offers kitty a picture without showing it, and then asks what every terminal answers: its attributes.
#[cfg(unix)]
const QUESTION: &[u8] = b"\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[c";

impl Graphics {
    pub fn detect() -> Self {
        Self::choose(|name| std::env::var(name).unwrap_or_default(), io::stdout().is_terminal(), ask)
    }

    /// `ask` gives the terminal's answer to the question, and is called only if the variables do not tell.
    fn choose(variable: impl Fn(&str) -> String, is_terminal: bool, ask: impl FnOnce() -> String) -> Self {
        let term = variable("TERM");
        let program = variable("TERM_PROGRAM");
        // A multiplexer inherits the variables of a terminal whose pictures it does not pass on.
        let is_multiplexed = !variable("TMUX").is_empty() || term.starts_with("screen") || term.starts_with("tmux");
        if program == "Apple_Terminal" || term == "linux" {
            return Graphics::Blocks256;
        }
        // tmux claims sixels whether or not the terminal around it has them.
        if !is_terminal || is_multiplexed {
            return Graphics::Blocks;
        }
        if ["iTerm.app", "WezTerm", "mintty"].contains(&&*program) || variable("LC_TERMINAL") == "iTerm2" {
            return Graphics::Iterm;
        }
        if ["xterm-kitty", "xterm-ghostty"].contains(&&*term) {
            return Graphics::Kitty;
        }
        let answer = ask();
        match attributes(&answer) {
            _ if answer.contains("_Gi=31;OK") => Graphics::Kitty,
            Some(list) if list.split(';').skip(1).any(|attribute| attribute == "4") => Graphics::Sixel,
            _ => Graphics::Blocks,
        }
    }
}

fn attributes(answer: &str) -> Option<&str> {
    Some(answer.split_once("\x1b[?")?.1.split_once('c')?.0)
}

#[cfg(unix)]
fn ask() -> String {
    use std::io::{Read, Write};
    use std::os::unix::fs::OpenOptionsExt;
    use std::time::{Duration, Instant};

    use crossterm::terminal::{disable_raw_mode, enable_raw_mode};

    /// `O_NONBLOCK`, so that a terminal that never answers leaves no read waiting for the user's keys.
    const WITHOUT_WAITING: i32 = if cfg!(target_os = "linux") { 0o4000 } else { 4 };
    const PATIENCE: Duration = Duration::from_millis(500);

    let tty = std::fs::File::options().read(true).write(true).custom_flags(WITHOUT_WAITING).open("/dev/tty");
    let Ok(mut tty) = tty else { return String::new() };
    if !io::stdin().is_terminal() || enable_raw_mode().is_err() {
        return String::new();
    }
    let mut answer = String::new();
    let mut bytes = [0; 256];
    let began = Instant::now();
    let was_asked = tty.write_all(QUESTION).is_ok();
    while was_asked && attributes(&answer).is_none() && began.elapsed() < PATIENCE {
        match tty.read(&mut bytes) {
            Ok(count @ 1..) => answer += &String::from_utf8_lossy(&bytes[..count]),
            _ => std::thread::sleep(Duration::from_millis(1)),
        }
    }
    let _ = disable_raw_mode();
    answer
}

#[cfg(not(unix))]
fn ask() -> String {
    String::new()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(variables: &str, is_terminal: bool, answer: Option<&str>) -> Graphics {
        let variable = |name: &str| {
            variables.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')).unwrap_or("").into()
        };
        Graphics::choose(variable, is_terminal, || answer.expect("this terminal must not be asked").into())
    }

    #[test]
    fn known_terminals_multiplexers_and_pipes_are_not_asked() {
        for (variables, expected) in [
            ("TERM=xterm-kitty", Graphics::Kitty),
            ("TERM=xterm-ghostty", Graphics::Kitty),
            ("TERM=xterm-256color TERM_PROGRAM=iTerm.app", Graphics::Iterm),
            ("TERM_PROGRAM=WezTerm", Graphics::Iterm),
            ("TERM=xterm LC_TERMINAL=iTerm2", Graphics::Iterm),
            ("TERM_PROGRAM=Apple_Terminal", Graphics::Blocks256),
            ("TERM=linux", Graphics::Blocks256),
            ("TERM=xterm-kitty TMUX=/tmp/tmux,1,0", Graphics::Blocks),
            ("TERM=tmux-256color LC_TERMINAL=iTerm2", Graphics::Blocks),
            ("TERM=screen TERM_PROGRAM=WezTerm", Graphics::Blocks),
        ] {
            assert_eq!(chosen(variables, true, None), expected, "{variables}");
        }
        assert_eq!(chosen("TERM=xterm-kitty", false, None), Graphics::Blocks);
    }

    #[test]
    fn any_other_terminal_is_taken_at_its_word() {
        for (answer, expected) in [
            ("\x1b_Gi=31;OK\x1b\\\x1b[?62;4c", Graphics::Kitty),
            ("\x1b_Gi=31;ENOTSUPPORTED\x1b\\\x1b[?62;4c", Graphics::Sixel),
            ("abc\x1b[?63;1;2;4;6c", Graphics::Sixel),
            ("\x1b[?64;14;42c", Graphics::Blocks),
            // The first number is the terminal's class, and not an attribute.
            ("\x1b[?4;6c", Graphics::Blocks),
            ("\x1b[?62;4", Graphics::Blocks),
            ("", Graphics::Blocks),
        ] {
            assert_eq!(chosen("TERM=xterm-256color", true, Some(answer)), expected, "{answer:?}");
        }
    }
}
