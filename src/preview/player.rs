//! Draws one frame after another, for a previewer.

use crate::base::error::Error;
use crate::film::{Film, Image, Playhead};
use crate::raster::{Painter, PixelFormat};

/// Gives the same frames as [`Film::frame`], but redraws only what has changed since the last one.
pub struct Player<'a> {
    film: &'a Film,
    playhead: Playhead<'a>,
    painter: Painter,
}

impl<'a> Player<'a> {
    /// A player of `film`. It draws nothing until a frame is wanted.
    pub fn new(film: &'a Film) -> Self {
        Self { film, playhead: Playhead::new(film), painter: Painter::new(film.size(), PixelFormat::Rgba) }
    }

    /// Draws any frame, counted from 0.
    pub fn frame(&mut self, index: u32) -> Result<Image, Error> {
        self.film.select(&index.into(), None)?;
        self.film.paint(&mut self.painter, self.playhead.draw_list(index))?;
        Ok(Image::from_canvas(self.painter.canvas().clone()))
    }
}
