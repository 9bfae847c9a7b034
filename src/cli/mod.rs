//! Flags, terminals and exit codes. Results go to stdout, and everything else to stderr.

mod check;
mod deliver;
mod interrupt;
mod pose;
mod presets;
mod puppet;
mod review;
mod scene;
mod subtitles;
mod voice;

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use pegbar::{Error, ErrorKind};

use interrupt::Interrupt;

const AFTER_HELP: &str = "\
Examples:
  pegbar new film.yaml                 Write a starter film
  pegbar preview film.yaml --watch     Play it here, and again at every save
  pegbar render film.yaml -o film.mp4  Render it
  pegbar golden accept film.yaml       Guard its frames, for `pegbar golden check`

Exit codes: 0 done; 1 goldens differ; 2 bad usage; 3 a bad scene or asset (retrying is useless); \
4 the machine failed (retrying may help); 130 or 143 interrupted.";

/// Renders cut-out and 3D animation from a text scene to video.
#[derive(Parser)]
#[command(name = "pegbar", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use [default: every core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Deliver(deliver::Command),
    #[command(flatten)]
    Review(review::Command),
    Check(check::Check),
    Pose(pose::Pose),
    Voice(voice::Voice),
    Subtitles(subtitles::Subtitles),
    Presets(presets::Presets),
    Puppet(puppet::Puppet),
}

pub fn run() -> ExitCode {
    let Cli { command, threads } = Cli::parse();
    let interrupt = Interrupt::install();
    // Without CPU binding, nothing else shows how much of the machine a Slurm job was given.
    let threads = threads.or_else(|| std::env::var("SLURM_CPUS_PER_TASK").ok()?.parse().ok());
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).stack_size(STACK_BYTES).build();
    let pool = pool.map_err(|cause| {
        Error::new(ErrorKind::Environment, format!("cannot start threads: {cause}; try fewer with --threads"))
    });
    let outcome = pool.and_then(|pool| {
        pool.install(|| {
            match command {
                Command::Review(command) => return command.run(&interrupt),
                Command::Deliver(command) => command.run(&interrupt),
                Command::Check(command) => command.run(),
                Command::Pose(command) => command.run(),
                Command::Voice(command) => command.run(),
                Command::Subtitles(command) => command.run(),
                Command::Presets(command) => command.run(),
                Command::Puppet(command) => command.run(),
            }
            .map(|()| ExitCode::SUCCESS)
        })
    });
    let error = match outcome {
        Ok(code) => return code,
        Err(error) => error,
    };
    error.diagnostics().iter().for_each(say);
    say(format_args!("error: {}", error.message()));
    ExitCode::from(match error.kind() {
        ErrorKind::Usage => 2,
        ErrorKind::Scene => 3,
        ErrorKind::Interrupted => interrupt.exit_code(),
        _ => 4,
    })
}

/// Deeply nested SVG is read and drawn recursively, and needs more than a thread's default.
const STACK_BYTES: usize = 16 << 20;

/// Writes a line to stderr. A closed stderr is no reason to lose a render.
fn say(message: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{message}");
}

/// Runs `write` on stdout. A reader that stops early, such as `head`, has had what it wanted.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Environment, format!("cannot write to stdout: {cause}; check where it leads")))
        }
        _ => Ok(()),
    }
}

/// Writes a small file, making its folder. An earlier one is untouched until this is whole.
fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_whole(path, bytes).map_err(|cause| {
        let message =
            format!("cannot write {}: {}; check the folder's permissions and free space", path.display(), cause.kind());
        Error::new(ErrorKind::Environment, message)
    })
}

fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new()
        .prefix(".pegbar-")
        .suffix(".part")
        .make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// `1 shot`, `2 shots`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
