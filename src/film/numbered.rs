//! One PNG file a frame.

use std::path::{Path, PathBuf};

use super::image::encode_png;
use super::pending::{PendingFile, write_whole};
use super::render::Job;
use super::segments;
use crate::error::Error;
use crate::raster::PixelFormat;

/// A path with a place in its file name for the frame's number.
pub struct Pattern {
    path: PathBuf,
    /// The name before the number, the number's least width, and the name after it.
    numbering: Option<(String, usize, String)>,
}

impl Pattern {
    /// A name with no place for a number can hold only one frame.
    pub fn new(path: &Path, frames: usize) -> Result<Self, Error> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let hashes = name.rfind('#').map(|last| {
            let before = name[..=last].trim_end_matches('#');
            (before.to_owned(), last + 1 - before.len(), name[last + 1..].to_owned())
        });
        let printf = name.rmatch_indices('%').find_map(|(at, _)| {
            let (digits, after) = name[at + 1..].split_once('d')?;
            let width = if digits.is_empty() { 1 } else { digits.parse::<u8>().ok()?.into() };
            Some((name[..at].to_owned(), width, after.to_owned()))
        });
        let numbering = printf.or(hashes);
        if numbering.is_none() && frames > 1 {
            let example = path.with_file_name(format!("{}-####.png", path.file_stem().unwrap_or_default().display()));
            return Err(Error::usage(format!(
                "one PNG cannot hold {frames} frames; number them, as in {}",
                example.display()
            )));
        }
        Ok(Self { path: path.into(), numbering })
    }

    fn path_of(&self, frame: u32) -> PathBuf {
        match &self.numbering {
            Some((before, width, after)) => self.path.with_file_name(format!("{before}{frame:0width$}{after}")),
            None => self.path.clone(),
        }
    }
}

/// Files are numbered by their frame's index in the whole film.
pub fn render(job: &Job, pattern: &Pattern) -> Result<(), Error> {
    // Finds an unwritable folder before anything is drawn.
    PendingFile::beside(&pattern.path_of(job.frames[0]))?;
    let written = segments::run(job, PixelFormat::Rgba, |worker, frames| {
        let mut png = Vec::new();
        worker.draw(frames, |frame, canvas, changed| {
            if changed {
                png = encode_png(canvas.size, &canvas.bytes);
            }
            write_whole(&pattern.path_of(frame), &png)
        })
    });
    written.map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_replaces_hashes_or_a_printf_field_in_the_file_name_alone() {
        for (pattern, expected) in [
            ("out/####.png", "out/0012.png"),
            ("take#2/f-#.png", "take#2/f-12.png"),
            ("take#2-###.png", "take#2-012.png"),
            ("100% done-%05d.png", "100% done-00012.png"),
            ("%d.png", "12.png"),
        ] {
            assert_eq!(Pattern::new(Path::new(pattern), 2).unwrap().path_of(12), Path::new(expected));
        }
        assert!(Pattern::new(Path::new("take#2/one.png"), 2).is_err());
    }
}
