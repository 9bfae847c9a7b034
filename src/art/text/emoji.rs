//! Finds the emoji in a line, and the font for each. An emoji may be several characters, which one font must draw.

use std::ops::Range;

use icu_segmenter::GraphemeClusterSegmenter;
use unicode_properties::UnicodeEmoji;
use unicode_properties::emoji::{EmojiStatus, is_emoji_presentation_selector, is_text_presentation_selector};

use super::Font;
use super::outline::is_inked;
use super::shaping::{Typesetter, glyphs_of, is_invisible};

pub struct Emoji {
    pub bytes: Range<usize>,
    /// An index into the fonts.
    pub font: usize,
}

impl Typesetter<'_> {
    /// In order. An emoji that no font draws as one is left out, and so its characters are set like any others.
    pub fn emoji_in(&self, text: &str) -> Vec<Emoji> {
        let mut found = Vec::new();
        let may_have_any = self.fonts.iter().any(|font| font.file.is_some()) && !text.is_ascii();
        if !may_have_any {
            return found;
        }
        let mut start = 0;
        for end in GraphemeClusterSegmenter::new().segment_str(text) {
            if let Some(font) = self.font_for(&text[start..end]) {
                found.push(Emoji { bytes: start..end, font });
            }
            start = end;
        }
        found
    }

    fn font_for(&self, grapheme: &str) -> Option<usize> {
        let base = grapheme.chars().next().filter(|base| base.is_emoji_char())?;
        if grapheme.contains(is_text_presentation_selector) {
            return self.fonts.iter().position(|font| font.has(base) && !font.is_only_for_emoji());
        }
        let is_sequence = grapheme.chars().skip(1).any(|next| next.is_emoji_component() && !is_invisible(next))
            || grapheme.chars().skip(1).any(char::is_emoji_char);
        if is_sequence || grapheme.contains(is_emoji_presentation_selector) || is_picture_by_default(base) {
            // Colour wins over the order of the fonts, since many a text font has a few emoji in outline.
            if let Some(font) = self.fonts.iter().position(|font| self.draws_in_color(font, grapheme)) {
                return Some(font);
            }
        }
        if is_sequence { self.fonts.iter().position(|font| has_ligature(font, grapheme)) } else { None }
    }

    fn draws_in_color(&self, font: &Font, grapheme: &str) -> bool {
        if !font.has_pictures {
            return false;
        }
        // A damaged picture counts, so that it is reported.
        let glyphs = glyphs_of(font, grapheme).unwrap_or_default();
        glyphs.into_iter().any(|glyph| !matches!(self.picture(font, glyph), Ok(None)))
    }
}

fn has_ligature(font: &Font, grapheme: &str) -> bool {
    let glyphs = glyphs_of(font, grapheme).unwrap_or_default();
    glyphs.into_iter().filter(|&glyph| is_inked(&font.face, glyph)).count() == 1
}

/// Unicode's `Emoji_Presentation`. Others, such as `©` and the digits, are text unless a selector follows them.
fn is_picture_by_default(character: char) -> bool {
    matches!(
        character.emoji_status(),
        EmojiStatus::EmojiPresentation
            | EmojiStatus::EmojiPresentationAndModifierBase
            | EmojiStatus::EmojiPresentationAndEmojiComponent
            | EmojiStatus::EmojiPresentationAndModifierAndEmojiComponent
    )
}
