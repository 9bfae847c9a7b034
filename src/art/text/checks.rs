//! Finds the texts that cannot be set in type.

use super::Lettering;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::limits;

/// The most characters that a message lists.
const MOST_LISTED: usize = 12;

impl Lettering {
    pub fn check_length(text: &str, place: &Place) -> Result<(), Diagnostic> {
        if text.len() > limits::TEXT_BYTES {
            let message = format!("this text is past the limit of {} bytes", limits::TEXT_BYTES);
            return Err(place.error(message, "split it into several"));
        }
        Ok(())
    }

    /// Refuses a text with characters that none of the fonts has.
    pub fn check_glyphs(&self, text: &str, place: &Place) -> Result<(), Diagnostic> {
        let lacking = self.lacking(text);
        if lacking.is_empty() {
            return Ok(());
        }
        let listed: Vec<String> =
            lacking.into_iter().take(MOST_LISTED).map(|c| format!("`{c}` (U+{:04X})", u32::from(c))).collect();
        let help = "name a font file that has it in `font`, which may be a list";
        Err(place.error(format!("no font has a glyph for {}", listed.join(", ")), help))
    }
}
