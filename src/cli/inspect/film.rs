//! What `inspect` says about a film: its shots, and an exposure sheet for each.

use std::io::{self, Write};

use pegbar::review::{Exposure, clock, exposure_sheet};
use pegbar::{Error, Film, FrameRate, ShotInfo};
use serde_json::{Value, json};

use super::column_width;
use crate::cli::{counted, number, printable};

/// The characters in a row's bar, which stands for the whole shot.
const BAR: usize = 24;

pub struct Sheets<'a> {
    film: &'a Film,
    shots: Vec<(&'a ShotInfo, Vec<Exposure>)>,
    expands: bool,
}

/// The first frame that shows an instant's effect.
fn frame_at(rate: FrameRate, seconds: f64) -> u32 {
    (rate.frames_in(seconds) - 1e-6).ceil() as u32
}

impl<'a> Sheets<'a> {
    pub fn new(film: &'a Film, only: Option<&str>, expands: bool) -> Result<Self, Error> {
        let chosen = match only {
            Some(id) => std::slice::from_ref(film.shot(id)?),
            None => film.shots(),
        };
        let mut shots = Vec::new();
        for shot in chosen {
            shots.push((shot, exposure_sheet(film, &shot.id)?));
        }
        Ok(Self { film, shots, expands })
    }

    pub fn to_json(&self) -> Value {
        let film = self.film;
        let rate = self.film.frame_rate();
        let shots = self.shots.iter().map(|(shot, rows)| {
            let rows = Value::from_iter(rows.iter().map(|row| self.row_json(row)));
            json!({"id": shot.id, "start": shot.frames.start, "frames": shot.frames.len(), "exposures": rows})
        });
        json!({
            "fps": number(rate.fps()),
            "size": film.size(),
            "frame_count": film.frame_count(),
            "duration": number(rate.seconds(film.frame_count().into())),
            "shots": Value::from_iter(shots),
        })
    }

    fn row_json(&self, row: &Exposure) -> Value {
        let mut value = json!({
            "start": number(row.seconds.start),
            "end": number(row.seconds.end),
            "target": row.target,
            "kind": row.kind,
            "detail": row.detail,
            "place": row.place.as_ref().map(ToString::to_string),
        });
        if self.expands && !row.expansion.is_empty() {
            value["expansion"] = row.expansion.iter().map(|step| self.row_json(step)).collect();
        }
        value
    }

    pub fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        let film = self.film;
        let rate = self.film.frame_rate();
        let [width, height] = self.film.size();
        let shots = counted(film.shots().len(), "shot");
        let frames = counted(film.frame_count() as usize, "frame");
        writeln!(out, "{shots}, {frames}, {} at {rate} fps, {width} x {height}", clock(rate, film.frame_count()))?;
        for (shot, rows) in &self.shots {
            let id = printable(&shot.id);
            let frames = &shot.frames;
            let from = clock(rate, frames.start);
            let to = clock(rate, frames.end);
            writeln!(out, "\nshot {id}: frames {}-{}, {from} to {to}", frames.start, frames.end - 1)?;
            self.describe_rows(shot, rows, out)?;
        }
        Ok(())
    }

    fn describe_rows(&self, shot: &ShotInfo, rows: &[Exposure], out: &mut dyn Write) -> io::Result<()> {
        let rate = self.film.frame_rate();
        let mut lines: Vec<(String, &Exposure)> = Vec::new();
        for row in rows {
            lines.push((printable(&row.target), row));
            if self.expands {
                for step in &row.expansion {
                    lines.push((indented(&step.target), step));
                }
            }
        }
        if lines.is_empty() {
            return Ok(());
        }
        let width = column_width(lines.iter().map(|(who, _)| who)).max("who".len());
        writeln!(out, "  {:>7}  {:>9}  {:BAR$}  {:width$}  what", "seconds", "frames", "", "who")?;
        for (who, row) in lines {
            let [first, last] = [row.seconds.start, row.seconds.end].map(|seconds| frame_at(rate, seconds));
            let frames = if first == last { first.to_string() } else { format!("{first}-{last}") };
            let cell = |frame: u32| frame as usize * BAR / shot.frames.len();
            let lit = cell(first)..cell(last).max(cell(first) + 1);
            let mark = if first == last { '|' } else { '=' };
            let bar: String = (0..BAR).map(|at| if lit.contains(&at) { mark } else { '.' }).collect();
            let what = printable(format!("{} {}", row.kind, row.detail).trim_end());
            writeln!(out, "  {:7.2}  {frames:>9}  {bar}  {who:width$}  {what}", row.seconds.start)?;
        }
        Ok(())
    }
}

/// A step's node under its preset, with the levels between its entity and itself left out.
fn indented(path: &str) -> String {
    match (path.split_once('/'), path.rsplit_once('/')) {
        (Some((entity, _)), Some((_, part))) => printable(&format!("  {entity}/{part}")),
        _ => printable(&format!("  {path}")),
    }
}
