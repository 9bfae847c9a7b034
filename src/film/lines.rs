//! A film's dialogue on the film's clock, and its subtitles.

use std::fmt::Write;
use std::path::PathBuf;

use super::Film;
pub use crate::scene::model::Voice;

/// One line of dialogue.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LineInfo {
    /// The id of the shot that it starts in.
    pub shot: String,
    /// The id of who says it.
    pub speaker: String,
    /// What is said.
    pub text: String,
    /// What its subtitle says, if it has one.
    pub subtitle: Option<String>,
    /// When it starts, in seconds from the start of the film.
    pub start: f64,
    /// When it ends, on the same clock.
    pub end: f64,
    /// For a line of a pegbar file that names no `audio`: the WAV file that is its sound if it
    /// exists, and the voice to make it in.
    pub scratch: Option<(PathBuf, Voice)>,
}

/// A kind of subtitle file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SubtitleFormat {
    /// SubRip.
    Srt,
    /// WebVTT, with each speaker's id as a voice.
    WebVtt,
}

impl Film {
    /// Every line, in order of start.
    pub fn lines(&self) -> Vec<LineInfo> {
        let mut lines = Vec::new();
        for (shot, info) in self.scene.shots.iter().zip(self.shots()) {
            let opens = self.scene.settings.rate.seconds(info.frames.start.into());
            lines.extend(shot.dialogue.iter().filter(|line| !line.is_carried).map(|line| LineInfo {
                shot: info.id.clone(),
                speaker: line.written.speaker.name.clone(),
                text: line.written.text.clone(),
                subtitle: line.written.subtitle.clone(),
                start: opens + line.start,
                end: opens + line.start + line.written.duration,
                scratch: line.written.scratch.clone().map(|scratch| (scratch.path, scratch.voice)),
            }));
        }
        lines.sort_by(|a, b| a.start.total_cmp(&b.start));
        lines
    }

    /// The text of a subtitle file, with a cue for each line that has a subtitle and starts within the film.
    pub fn subtitles(&self, format: SubtitleFormat) -> String {
        let is_vtt = format == SubtitleFormat::WebVtt;
        let length = self.scene.settings.rate.seconds(self.frame_count().into());
        let stamp = |seconds: f64| {
            let ms = (seconds.min(length) * 1000.0).round() as u64;
            format!(
                "{:02}:{:02}:{:02}{}{:03}",
                ms / 3_600_000,
                ms / 60_000 % 60,
                ms / 1000 % 60,
                if is_vtt { '.' } else { ',' },
                ms % 1000
            )
        };
        let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let mut file = String::from(if is_vtt { "WEBVTT\n\n" } else { "" });
        for (line, number) in self.lines().iter().filter(|line| line.subtitle.is_some() && line.start < length).zip(1..)
        {
            // A blank line would end the cue.
            let rows = line.subtitle.iter().flat_map(|text| text.lines()).filter(|row| !row.trim().is_empty());
            let text = rows.collect::<Vec<_>>().join("\n");
            let text = if is_vtt { format!("<v {}>{}", escaped(&line.speaker), escaped(&text)) } else { text };
            let _ = write!(file, "{number}\n{} --> {}\n{text}\n\n", stamp(line.start), stamp(line.end));
        }
        file
    }
}
