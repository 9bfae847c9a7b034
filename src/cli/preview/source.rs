//! The film that a preview shows, kept up to date.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use pegbar::review::Watch;
use pegbar::{Diagnostic, Error, ErrorKind, Film};

use super::Preview;

/// How often the files are looked at.
pub const POLL: Duration = Duration::from_millis(25);

pub struct Source<'a> {
    /// The last that opened.
    pub film: Option<Film>,
    /// Its size before it was fitted to a window.
    pub full_size: [u32; 2],
    /// Why the files as they are now do not open.
    pub error: Option<Error>,
    /// The frame that the user asked to begin at.
    pub first_frame: u32,
    pub files: Files,
    preview: &'a Preview,
}

pub struct Files {
    watch: Option<Watch>,
    next_look: Instant,
}

impl Files {
    pub fn have_changed(&mut self) -> bool {
        let began = Instant::now();
        let Some(watch) = self.watch.as_ref().filter(|_| began >= self.next_look) else { return false };
        let has_changed = watch.has_changed();
        // Thousands of files on a slow disk must still leave time to play.
        self.next_look = began + POLL.max(began.elapsed() * 4);
        has_changed
    }
}

impl<'a> Source<'a> {
    /// When it watches, a scene with mistakes is no failure, since they are about to be mended.
    pub fn open(preview: &'a Preview) -> Result<Self, Error> {
        let files = Files { watch: None, next_look: Instant::now() };
        let mut source = Self { film: None, full_size: [1, 1], error: None, first_frame: 0, files, preview };
        source.reload();
        let can_wait = source.files.watch.is_some() && preview.scene.path.exists();
        if let Some(error) = source.error.take_if(|error| !can_wait || error.kind() == ErrorKind::Usage) {
            return Err(error);
        }
        if let Some(film) = &source.film {
            source.first_frame = preview.at.frame(film, preview.shot.as_deref())?;
        }
        Ok(source)
    }

    pub fn name(&self) -> String {
        self.preview.scene.name()
    }

    pub fn reload(&mut self) {
        let Preview { scene, scale, watch: watches, web, .. } = self.preview;
        let warnings = RefCell::new(String::new());
        let note = |warning: &Diagnostic| *warnings.borrow_mut() += &format!("\n{warning}");
        let (opened, watch) = Watch::load(|| scene.reading.open(&scene.path, *scale, note));
        self.files.watch = (*watches || *web).then_some(watch);
        match (opened, warnings.into_inner()) {
            (Ok(film), _) => (self.full_size, self.film, self.error) = (film.size(), Some(film), None),
            (Err(error), warnings) if warnings.is_empty() => self.error = Some(error),
            (Err(strict), warnings) => self.error = Some(Error::new(strict.kind(), format!("{strict}:{warnings}"))),
        }
    }

    /// The error, or else any warnings.
    pub fn problems(&self) -> String {
        let warnings = || self.film.iter().flat_map(Film::warnings).map(ToString::to_string).collect::<Vec<_>>();
        self.error.as_ref().map_or_else(|| warnings().join("\n"), ToString::to_string)
    }
}
