//! Tells a rig's file from a scene, and loads a rig of any kind.

use std::path::Path;
use std::sync::Arc;

use super::assets::{RigKey, identity};
use super::psd::is_psd;
use super::{Context, alone, an, layered};
use crate::art::is_svg;
use crate::base::diagnostic::{Place, Report};
use crate::input::{Files, Node, has_extension, parse_document};
use crate::rig2d::rig::Rig;

pub fn is_yaml(path: &Path) -> bool {
    has_extension(path, "yaml") || has_extension(path, "yml")
}

fn is_called(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

fn has_any(document: &Node, keys: &[&str]) -> bool {
    keys.iter().any(|key| document.get(key).is_some())
}

/// The document at `path`, if it has any of `keys` at its top.
fn document_with(path: &Path, keys: &[&str], files: &Files) -> Option<Node> {
    let start = Place::start_of(path);
    // Most files can be told without being parsed twice.
    let text = files.read_text(path, &start).ok().filter(|text| keys.iter().any(|key| text.contains(key)))?;
    parse_document(&text, &start, &Report::default()).filter(|document| has_any(document, keys))
}

/// Whether `path` is a rig and not a scene.
pub fn is_rig(path: &Path, files: &Files) -> bool {
    let described = || document_with(path, &[layered::VERSION_KEY, "parts", "skins"], files);
    is_svg(path)
        || is_psd(path)
        || is_called(path, "character.json")
        || described().is_some_and(|document| !has_any(&document, &["pegbar", "shots"]))
}

/// The rig at `path`, as the entity `id` shows it.
pub fn load(path: &Path, named_at: &Place, id: &str, context: &Context) -> Option<Arc<Rig>> {
    let key = RigKey::Character(identity(path));
    if let Some(known) = context.assets.rigs.get(&key) {
        return known;
    }
    if is_svg(path)
        || is_psd(path)
        || is_yaml(path)
        || document_with(path, &[layered::VERSION_KEY, "pegbar"], context.files).is_some()
    {
        context.assets.rigs.get_or_load(key, || layered::load(path, named_at, context))
    } else if has_extension(path, "json") || !context.files.has(path) {
        an::character(path, named_at, id, context)
    } else {
        let help = "name a layered SVG or PSD, a rig's YAML or an `an` character.json; one picture is a `kind: prop`";
        context.report.ok(Err(named_at.error(format!("`{}` is not a rig", path.display()), help)))
    }
}

pub fn open(path: &Path, files: &Files, report: &Report) -> Option<Arc<Rig>> {
    let start = Place::start_of(path);
    alone(files, report, |context| {
        if is_called(path, "prop.json") { an::prop(path, &start, context) } else { load(path, &start, "rig", context) }
    })
}
