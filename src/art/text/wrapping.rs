//! Chooses where a paragraph's lines end.

use std::ops::Range;

use icu_segmenter::LineSegmenter;
use icu_segmenter::options::LineBreakOptions;
use unicode_linebreak::{BreakClass, break_property, linebreaks};

use super::shaping::Typesetter;

/// A paragraph with more places to break is filled, since balancing takes the square of their number.
const MOST_BALANCED: usize = 500;

/// Pixels, or square pixels, within which two sums of advances are equal.
const ROUNDING: f64 = 1e-6;

#[derive(Clone, Copy, PartialEq)]
pub enum Wrapping {
    /// Each line in turn takes as much as fits.
    Filled,
    /// As few lines as filling makes, as near to one width as they can be.
    Balanced,
}

/// A word that is wider than `max_width` has a line to itself.
pub fn wrap<'a>(text: &'a str, is_rtl: bool, setter: &Typesetter, max_width: f64, wrapping: Wrapping) -> Vec<&'a str> {
    let paragraph = Paragraph::measure(text, is_rtl, setter, max_width);
    let breaks = paragraph.breaks();
    let mut ends = paragraph.filled(&breaks);
    if wrapping == Wrapping::Balanced && ends.len() > 1 && breaks.len() <= MOST_BALANCED {
        ends = paragraph.balanced(&breaks);
    }
    let mut lines = Vec::new();
    let mut start = 0;
    for end in ends {
        lines.push(&text[start..end]);
        start = end;
    }
    lines
}

struct Paragraph<'a> {
    text: &'a str,
    /// For each byte, the width of all the text before it.
    before: Vec<f64>,
    max_width: f64,
}

/// The best way that has been found to set the text up to one break.
#[derive(Clone, Copy)]
struct Setting {
    lines: usize,
    /// The sum of the squares of their widths, which is least when they are equal.
    unevenness: f64,
    /// The break at which the last of them starts, as an index.
    previous: usize,
}

impl<'a> Paragraph<'a> {
    fn measure(text: &'a str, is_rtl: bool, setter: &Typesetter, max_width: f64) -> Self {
        let mut before = vec![0.0; text.len() + 1];
        let measurer = Typesetter { only_measures: true, ..*setter };
        for cluster in measurer.shape(text, is_rtl) {
            before[cluster.byte + 1] += cluster.advance + setter.tracking;
        }
        for byte in 1..before.len() {
            before[byte] += before[byte - 1];
        }
        Self { text, before, max_width }
    }

    /// Spaces at the end of a line take no room.
    fn width(&self, bytes: Range<usize>) -> f64 {
        self.before[bytes.start + self.text[bytes.clone()].trim_end().len()] - self.before[bytes.start]
    }

    /// Each byte at which a line may start or end, from 0 to the end of the text.
    fn breaks(&self) -> Vec<usize> {
        let mut breaks = vec![0];
        let mut start = 0;
        for (end, _) in linebreaks(self.text) {
            // In Thai and its neighbours a space ends a phrase, and is a better break than any within one.
            if self.width(start..end) > self.max_width {
                breaks.extend(word_breaks(&self.text[start..end]).into_iter().map(|offset| start + offset));
            }
            breaks.push(end);
            start = end;
        }
        breaks
    }

    /// The end of each line.
    fn filled(&self, breaks: &[usize]) -> Vec<usize> {
        let mut ends = Vec::new();
        let mut start = 0;
        for &[last, next] in breaks.array_windows() {
            if last > start && self.width(start..next) > self.max_width {
                ends.push(last);
                start = last;
            }
        }
        ends.push(self.text.len());
        ends
    }

    /// The end of each line.
    fn balanced(&self, breaks: &[usize]) -> Vec<usize> {
        let mut settings = vec![Setting { lines: 0, unevenness: 0.0, previous: 0 }];
        for end in 1..breaks.len() {
            let mut best = Setting { lines: usize::MAX, unevenness: 0.0, previous: 0 };
            for previous in (0..end).rev() {
                let width = self.width(breaks[previous]..breaks[end]);
                if width > self.max_width && previous + 1 < end {
                    break;
                }
                let lines = settings[previous].lines + 1;
                let unevenness = settings[previous].unevenness + width * width;
                // A tie goes to the longer lower line, which covers less of the picture.
                if lines < best.lines || (lines == best.lines && unevenness <= best.unevenness + ROUNDING) {
                    best = Setting { lines, unevenness, previous };
                }
            }
            settings.push(best);
        }
        let mut ends = Vec::new();
        let mut end = breaks.len() - 1;
        while end > 0 {
            ends.push(breaks[end]);
            end = settings[end].previous;
        }
        ends.reverse();
        ends
    }
}

/// Where the words of Thai, Lao, Khmer and Burmese meet, which only a dictionary can tell.
fn word_breaks(phrase: &str) -> Vec<usize> {
    let is_unspaced = |character: char| break_property(character.into()) == BreakClass::ComplexContext;
    let mut breaks = Vec::new();
    if !phrase.contains(is_unspaced) {
        return breaks;
    }
    for offset in LineSegmenter::new_dictionary(LineBreakOptions::default()).segment_str(phrase) {
        let (before, after) = phrase.split_at(offset);
        let is_within_script = before.ends_with(is_unspaced) && after.starts_with(is_unspaced);
        // A word that the dictionary lacks comes back in scraps, which may not be whole syllables.
        if is_within_script && !before.ends_with(needs_next) && !after.starts_with(needs_previous) {
            breaks.push(offset);
        }
    }
    breaks
}

/// Thai's and Lao's vowels that are written before their consonant, and the signs that stack Khmer's and Burmese's.
fn needs_next(character: char) -> bool {
    matches!(character, 'เ'..='ไ' | 'ເ'..='ໄ' | '\u{17d2}' | '\u{1039}')
}

/// Marks, vowels that are written after their consonant, and the signs of repetition and abbreviation.
fn needs_previous(character: char) -> bool {
    let is_thai = matches!(character, 'ฯ'..='\u{e3a}' | 'ๅ'..='\u{e4e}');
    let is_lao = matches!(character, 'ຯ'..='ຽ' | 'ໆ'..='\u{ece}');
    let is_khmer = matches!(character, '\u{17b4}'..='\u{17d3}' | 'ៗ');
    let is_burmese = matches!(character, '\u{102b}'..='\u{103e}');
    is_thai || is_lao || is_khmer || is_burmese
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(phrase: &str) -> String {
        let mut marked = phrase.to_owned();
        for offset in word_breaks(phrase).into_iter().rev() {
            marked.insert(offset, '|');
        }
        marked
    }

    #[test]
    fn unspaced_scripts_break_between_their_words() {
        for expected in ["เรา|จะ|ไป|ตลาด", "ຂ້ອຍ|ຮັກ|ເຈົ້າ", "ខ្ញុំ|ស្រឡាញ់|អ្នក។", "“เด็กๆ|ไป|ตลาด”", "unbreakable"]
        {
            assert_eq!(words(&expected.replace('|', "")), expected);
        }
        assert!(words("ကျွန်တော်ကျောင်းသွားမယ်").contains('|'));
    }

    /// Every character is one pixel wide.
    fn balanced(text: &str, max_width: f64) -> Vec<usize> {
        let paragraph = Paragraph { text, before: (0..=text.len()).map(|byte| byte as f64).collect(), max_width };
        let breaks = paragraph.breaks();
        let ends = paragraph.balanced(&breaks);
        assert_eq!(ends.len(), paragraph.filled(&breaks).len());
        ends
    }

    #[test]
    fn balanced_lines_are_as_few_as_filled_ones_and_as_even_as_can_be() {
        assert_eq!(balanced("aa aa aa aa aa aa", 14.0), [9, 17]);
        assert_eq!(balanced("aa aa aa aa aa aa aa", 8.0), [6, 12, 20], "the longest line is the lowest");
        assert_eq!(balanced("aaaaaaaaaaaa b b b b b b", 9.0), [13, 19, 24], "a long word has a line to itself");
    }
}
