//! `pegbar render`

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use pegbar::review::Watch;
use pegbar::{Error, ErrorKind, Output, Progress, RenderOptions, Rendered, Shard};

use super::film_args::FilmArgs;
use super::interrupt::Interrupt;
use super::progress::{Meter, Mode};
use super::report::{self, Outcome};
use super::scene_args::Reading;
use super::{counted, open_sparing, say, usage};

const EXAMPLES: &str = "Examples:
  pegbar render film.yaml                     film.mp4; run it again to resume, or after an edit
  pegbar render film.yaml -o frames/####.png  or .mov, .webm, .mkv, .gif, .apng, .wav, .y4m
  pegbar render film.yaml --shot stop --quality draft --scale 0.5 -o look.mp4
  pegbar render ep1.yaml ep2.yaml -o out/ --report night.json
  pegbar render film.yaml -o - | ffplay -";

/// Render films, reusing whatever earlier renders finished
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Render {
    /// Pegbar files (YAML or JSON), `an` projects' folders or scene.md files, models, or rigs
    #[arg(value_name = "SCENE", required = true)]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    film: FilmArgs,
    #[command(flatten)]
    reading: Reading,
    /// Neither read nor fill the cache; the film is the same
    #[arg(long, conflicts_with = "shard")]
    no_cache: bool,
    /// Only fill the cache with share I of N, counted from 0, and write no film
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// How to show progress
    #[arg(long, value_enum, default_value_t = Mode::Auto)]
    progress: Mode,
    /// Write a JSON summary here, whether or not the render succeeds
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

fn is_stdout(output: &Path) -> bool {
    output == Path::new("-")
}

impl Render {
    pub fn run(self, interrupt: &Interrupt) -> Result<(), Error> {
        let started = Instant::now();
        let outputs = self.outputs()?;
        let mut options = self.film.options();
        options.shard = self.shard;
        if !is_stdout(&outputs[0]) {
            if !self.no_cache {
                options.cache = Some(self.film.cache.cache()?);
            }
            interrupt.defer_briefly();
        }
        let report = match &self.report {
            Some(path) => Some((path, self.start_report(path, &outputs)?)),
            None => None,
        };
        let run = Run { args: &self, options, interrupt, is_batch: outputs.len() > 1 };
        let films = || self.scenes.iter().zip(&outputs);
        let mut checks = Vec::new();
        for (scene, output) in films() {
            checks.push(run.check(scene, output));
        }
        let mut outcomes = Vec::new();
        for (index, ((scene, output), check)) in films().zip(checks).enumerate() {
            let started = Instant::now();
            // A film that failed its check has been reported already.
            let was_checked = check.is_ok();
            let result = check.and_then(|()| run.render(index, scene, output));
            if was_checked && let Err(error) = &result {
                run.tell(scene, error);
            }
            let outcome =
                Outcome { scene, output, shard: self.shard, result, seconds: started.elapsed().as_secs_f64() };
            self.progress.film_ended(&outcome);
            outcomes.push(outcome);
        }
        let seconds = started.elapsed().as_secs_f64();
        let reported = match report {
            Some((path, file)) => report::write(path, file, &outcomes, seconds),
            None => Ok(()),
        };
        run.sum_up(&outcomes, seconds).and(reported)
    }

    fn start_report(&self, path: &Path, outputs: &[PathBuf]) -> Result<File, Error> {
        if outputs.iter().any(|output| std::path::absolute(output).ok() == std::path::absolute(path).ok()) {
            return Err(usage(format!("the report and the film would both be {}; rename one", path.display())));
        }
        // The report is emptied before the scenes are read, so it must not be one of their files.
        if report::would_replace_another_file(path) {
            let ((), inputs) = Watch::load(|| {
                for scene in &self.scenes {
                    // Only the files that it asks for matter here. Its mistakes are shown later.
                    let _ = self.reading.open(scene, None, |_| {});
                }
            });
            inputs.check_output(path)?;
        }
        report::create(path)
    }

    /// One for each scene.
    fn outputs(&self) -> Result<Vec<PathBuf>, Error> {
        match self.film.named_output() {
            Some(file) if self.scenes.len() > 1 => {
                return Err(usage(format!(
                    "`{}` cannot hold several films; name a folder, as in -o out/",
                    file.display()
                )));
            }
            Some(file) if is_stdout(file) && self.progress == Mode::Openjd => {
                return Err(usage("`-o -` and `--progress openjd` both need stdout; write the film to a file"));
            }
            _ => {}
        }
        let outputs = self.scenes.iter().map(|scene| self.film.destination(scene)).collect::<Result<Vec<_>, _>>()?;
        for (index, output) in outputs.iter().enumerate() {
            if let Some(earlier) = outputs[..index].iter().position(|other| other == output) {
                let [first, second, output] =
                    [&self.scenes[earlier], &self.scenes[index], output].map(|path| path.display());
                return Err(usage(format!("{first} and {second} would both be written to {output}; rename one")));
            }
        }
        Ok(outputs)
    }
}

/// Until `pegbar voice` has been run, a line with no take draws no warning, and a newcomer's film is mute.
fn unvoiced_lines(film: &pegbar::Film, output: &Path) -> Option<String> {
    let extension = output.extension()?.to_ascii_lowercase();
    let holds_sound = ["mp4", "mov", "webm", "mkv", "wav"].into_iter().any(|own| extension == own);
    if !holds_sound {
        return None;
    }
    let takes = film.lines().into_iter().filter_map(|line| line.scratch);
    let count = takes.filter(|(take, _)| !take.parent().is_some_and(Path::exists)).count();
    if count == 0 {
        return None;
    }
    Some(format!("{} will be silent; `pegbar voice` makes scratch speech", counted(count, "line")))
}

struct Run<'a> {
    args: &'a Render,
    options: RenderOptions,
    interrupt: &'a Interrupt,
    is_batch: bool,
}

impl Run<'_> {
    fn open(&self, scene: &Path, output: &Path, warns: bool) -> Result<pegbar::Film, Error> {
        if self.interrupt.has_come() {
            return Err(Error::new(ErrorKind::Interrupted, "the render was interrupted"));
        }
        let warn = |warnings: &[pegbar::Diagnostic]| {
            if warns {
                self.args.progress.diagnostics(warnings, &self.args.reading.source_lines());
            }
        };
        open_sparing([output], || self.args.reading.open(scene, self.args.film.scale, warn))
    }

    /// A batch's mistakes are all shown while someone is still there to see them. Each film is then
    /// opened again in its turn, so that only one is in memory.
    fn check(&self, scene: &Path, output: &Path) -> Result<(), Error> {
        if !self.is_batch {
            return Ok(());
        }
        let checked = self.open(scene, output, true).and_then(|film| film.check_render(output, &self.options));
        if let Err(error) = &checked {
            self.tell(scene, error);
        }
        checked
    }

    fn render(&self, index: usize, scene: &Path, output: &Path) -> Result<Rendered, Error> {
        let film = self.open(scene, output, !self.is_batch)?;
        let meter = Meter::new(self.args.progress, scene, [index, self.args.scenes.len()], self.interrupt);
        if self.args.progress == Mode::Auto
            && let Some(message) = unvoiced_lines(&film, output)
        {
            meter.notice(&message);
        }
        if is_stdout(output) {
            film.render(Output::Y4m(&mut video_stdout()?), &self.options, &meter)
        } else {
            film.render(Output::File(output), &self.options, &meter)
        }
    }

    /// Shows a failure as it happens. A lone film's summary line is left to be the command's own.
    fn tell(&self, scene: &Path, error: &Error) {
        self.args.progress.diagnostics(error.diagnostics(), &self.args.reading.source_lines());
        if self.is_batch && self.args.progress != Mode::Json && error.kind() != ErrorKind::Interrupted {
            say(format_args!("{}: error: {}", scene.display(), error.message()));
        }
    }

    fn sum_up(&self, outcomes: &[Outcome], seconds: f64) -> Result<(), Error> {
        let failed = || outcomes.iter().filter(|outcome| outcome.result.is_err());
        let films = outcomes.len();
        let failures = failed().count();
        if self.is_batch && self.args.progress == Mode::Auto {
            say(format_args!("{} of {films} films done in {seconds:.1} s", films - failures));
            for outcome in failed() {
                say(format_args!("  {outcome}"));
            }
        }
        // If retrying could help any film, the exit code says so.
        let gravity = |error: &&Error| match error.kind() {
            ErrorKind::Usage => 0,
            ErrorKind::Scene => 1,
            ErrorKind::Interrupted => 3,
            _ => 2,
        };
        match failed().filter_map(|outcome| outcome.result.as_ref().err()).max_by_key(gravity) {
            None => Ok(()),
            Some(error) if self.is_batch => {
                Err(Error::new(error.kind(), format!("{failures} of {films} films were not rendered")))
            }
            Some(error) => Err(Error::new(error.kind(), error.message())),
        }
    }
}

/// Stdout without its line buffering, which would search every frame for line ends.
fn video_stdout() -> Result<impl Write + Send, Error> {
    if io::stdout().is_terminal() {
        return Err(usage("`-o -` writes video, not text; pipe it to a program such as ffmpeg"));
    }
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdout())
        .try_clone_to_owned()
        .map(File::from)
        .map_err(crate::cli::console::no_stdout);
    #[cfg(not(unix))]
    Ok(io::stdout())
}
