//! `pegbar golden`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand};
use pegbar::review::golden::{self, AcceptOptions, CheckOptions};
use pegbar::{Error, Film};

use super::console::printable_lines;
use super::scene_args::Reading;
use super::{open_sparing, print, say};

const REPORT: &str = "golden-report.html";

const EXAMPLES: &str = "Examples:
  pegbar golden accept film.yaml --scale 0.5     then commit golden/
  pegbar golden check film.yaml                  exits 1 if any frame or the sound has changed
  pegbar golden check films/*.yaml --junit golden.xml";

/// Store a hash of every frame, or check a film against what was stored
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Golden {
    #[command(subcommand)]
    step: Step,
}

#[derive(Subcommand)]
enum Step {
    Check(Check),
    Accept(Accept),
}

#[derive(Args)]
struct Scenes {
    /// The films to guard
    #[arg(value_name = "SCENE", required = true)]
    paths: Vec<PathBuf>,
    /// The folder of baselines
    #[arg(long, default_value = "golden")]
    dir: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

/// Compare every frame and the sound with the baseline, exactly
#[derive(Args)]
#[command(after_help = EXAMPLES)]
struct Check {
    #[command(flatten)]
    scenes: Scenes,
    /// Where to write the report [default: golden-report.html, when something differs]
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Judge only the stored PNGs, and let a channel differ by this many levels of 255
    #[arg(long, value_name = "LEVELS")]
    tolerance: Option<u8>,
    /// How many pixels of a PNG may exceed the tolerance
    #[arg(long, value_name = "N", requires = "tolerance", default_value_t = 0)]
    tolerated_pixels: u32,
}

/// Store the films as they are now, and remove stale baselines
#[derive(Args)]
#[command(after_help = EXAMPLES)]
struct Accept {
    #[command(flatten)]
    scenes: Scenes,
    /// Multiply the size of the frames that are compared [default: the baseline's, or 1]
    #[arg(long, value_name = "F")]
    scale: Option<f64>,
    /// How many frames of each shot to keep as PNGs [default: the baseline's, or 3]
    #[arg(long, value_name = "N")]
    pictures: Option<u32>,
}

impl Scenes {
    /// Adds source lines to the error of a strict run. The library writes the warnings into that
    /// error's message, so their scene is opened again to get them as values.
    fn with_source_lines(&self, error: Error) -> Error {
        if !self.reading.strict || !error.message().contains('\n') {
            return error;
        }
        for path in &self.paths {
            let Ok(film) = Film::open_with(path, &self.reading.options(None)) else { continue };
            let plain: String = film.warnings().iter().map(|warning| format!("\n{warning}")).collect();
            if !plain.is_empty()
                && let Some(summary) = error.message().strip_suffix(&plain)
            {
                let annotated = self.reading.source_lines().annotate(film.warnings()).join("\n");
                return Error::new(error.kind(), format!("{summary}\n{annotated}"));
            }
        }
        error
    }
}

impl Golden {
    pub fn run(self) -> Result<ExitCode, Error> {
        match self.step {
            Step::Check(check) => check.run(),
            Step::Accept(accept) => accept.run().map(|()| ExitCode::SUCCESS),
        }
    }
}

impl Check {
    fn run(self) -> Result<ExitCode, Error> {
        let Scenes { paths, dir, reading } = &self.scenes;
        let mut options = CheckOptions::default().strict(reading.strict).open(reading.options(None));
        options.tolerance = self.tolerance;
        options.tolerated_pixels = self.tolerated_pixels;
        let reports = self.html.iter().chain(&self.junit).map(PathBuf::as_path);
        let comparison = open_sparing(reports, || golden::check(paths, dir, &options));
        let comparison = comparison.map_err(|error| self.scenes.with_source_lines(error))?;
        for scene in &comparison.scenes {
            reading.say(&scene.warnings);
        }
        print(|out| write!(out, "{}", printable_lines(&comparison.to_string())))?;
        if let Some(path) = &self.junit {
            comparison.save_junit(path)?;
        }
        let report = self.html.as_deref().unwrap_or(Path::new(REPORT));
        // An earlier run's report must not go on showing a failure that has been mended.
        if !comparison.passed() || self.html.is_some() || report.exists() {
            comparison.save_html(report)?;
        }
        if comparison.passed() {
            return Ok(ExitCode::SUCCESS);
        }
        say(format_args!("Look at {}. If the changes are meant, run `pegbar golden accept`.", report.display()));
        Ok(ExitCode::from(1))
    }
}

impl Accept {
    fn run(self) -> Result<(), Error> {
        let Scenes { paths, dir, reading } = &self.scenes;
        let mut options = AcceptOptions::default().strict(reading.strict).open(reading.options(None));
        options.scale = self.scale;
        options.pictures = self.pictures;
        let accepted = golden::accept(paths, dir, &options).map_err(|error| self.scenes.with_source_lines(error))?;
        reading.say(&accepted.warnings);
        let fates = [("stored", &accepted.written), ("unchanged", &accepted.unchanged), ("removed", &accepted.removed)];
        print(|out| {
            for (fate, paths) in fates {
                for path in paths {
                    writeln!(out, "{fate:9} {}", path.display())?;
                }
            }
            Ok(())
        })
    }
}
