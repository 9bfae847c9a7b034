//! Rigs for programs that have no scene.

use std::path::Path;

use serde_json::Value;

use crate::base::diagnostic::{Diagnostic, Place, Report, Severity};
use crate::base::error::Error;
use crate::import::alone;
use crate::import::rig_file::open;
use crate::input::{Files, parse_document, with_offered_files};
use crate::scene::read_puppet;

/// What a cut-out rig holds. Lengths are scene pixels from its origin, with y down, at rest.
///
/// ```
/// let rig = pegbar::RigInfo::open("scenes/art/robot.svg")?;
/// assert!(rig.parts.iter().any(|part| part.path == "torso/head"));
/// # Ok::<(), pegbar::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigInfo {
    /// Each after its parent.
    pub parts: Vec<RigPart>,
    /// Its named choices of drawings, such as `view`.
    pub swap_sets: Vec<RigSwapSet>,
    /// The names of the animations that come with it.
    pub animations: Vec<String>,
    /// The least and greatest corners of the box around what it shows.
    pub bounds: Option<[[f64; 2]; 2]>,
    /// What may not be as its artist meant.
    pub warnings: Vec<Diagnostic>,
}

/// One part of a rig.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigPart {
    /// Such as `torso/head`. After an entity's id and a `/`, it is a target.
    pub path: String,
    /// The point that it turns about.
    pub pivot: [f64; 2],
    /// It starts with an `alpha` of 0.
    pub hidden: bool,
    /// The names of the swap sets that redraw it.
    pub swap_sets: Vec<String>,
}

/// A named choice of drawings.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RigSwapSet {
    /// The `property` that an action sets.
    pub name: String,
    /// The values that it can take.
    pub keys: Vec<String>,
}

impl RigInfo {
    /// Reads a layered SVG, a rig's YAML, or an `an` character.json. [`Film::open`](crate::Film::open)
    /// takes the same files, and gives the rig's model sheet.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let report = Report::default();
        let rig = with_offered_files(|files| open(path.as_ref(), files, &report));
        let warnings = report.into_sorted();
        let has_errors = warnings.iter().any(|found| found.severity != Severity::Warning);
        let rig = match rig {
            Some(rig) if !has_errors => rig,
            _ => return Err(Error::from_diagnostics(warnings)),
        };
        let mut standings = rig.standing(&[]);
        standings.sort_by_key(|standing| standing.part);
        let mut parts = Vec::with_capacity(standings.len());
        for standing in &standings {
            // A lineage runs from the part upwards, and a path runs downwards.
            let mut names: Vec<&str> = rig.lineage(standing.part).map(|part| &*rig.parts[part].name).collect();
            names.reverse();
            let redrawing = rig.sets.iter().filter(|set| set.redraws(standing.part));
            parts.push(RigPart {
                path: names.join("/"),
                pivot: standing.transform.translation.to_array(),
                hidden: standing.hidden,
                swap_sets: redrawing.map(|set| set.name.clone()).collect(),
            });
        }
        let swap_sets = rig.sets.iter().map(|set| RigSwapSet {
            name: set.name.clone(),
            keys: set.keys.iter().map(|key| key.name.clone()).collect(),
        });
        Ok(Self {
            parts,
            swap_sets: swap_sets.collect(),
            animations: rig.animations.iter().map(|animation| animation.name.clone()).collect(),
            bounds: rig.bounds().map(|ink| [ink.min.to_array(), ink.max.to_array()]),
            warnings,
        })
    }
}

/// The built-in puppet as a layered rig, to be saved under one name as `.svg` and `.yaml`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PuppetFiles {
    /// Its drawings.
    pub svg: String,
    /// Its settings.
    pub yaml: String,
}

impl PuppetFiles {
    /// The puppet of a character that has this `id`, and these keys and values under `puppet`.
    ///
    /// ```
    /// let files = pegbar::PuppetFiles::new("ada", &[("hair", "bun"), ("clothing", "teal")])?;
    /// assert!(files.svg.contains("view=side"));
    /// # Ok::<(), pegbar::Error>(())
    /// ```
    pub fn new(id: &str, options: &[(&str, &str)]) -> Result<Self, Error> {
        // The options are written as a JSON map, so that the scene's own reader checks them.
        let entries: Vec<String> =
            options.iter().map(|&(key, value)| format!("{}: {}", Value::from(key), Value::from(value))).collect();
        let report = Report::default();
        let options = parse_document(&format!("{{{}}}", entries.join(", ")), &Place::start_of(Path::new("")), &report);
        let puppet = alone(&Files::default(), &report, |context| read_puppet(options.as_ref(), id, false, context));
        let faults: Vec<String> =
            report.into_sorted().iter().map(|fault| format!("{}; {}", fault.message, fault.help)).collect();
        if !faults.is_empty() {
            return Err(Error::usage(faults.join("\n")));
        }
        Ok(Self { svg: puppet.svg(), yaml: puppet.yaml() })
    }
}
