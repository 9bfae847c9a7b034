//! The names that Adobe Character Animator gives to views, eyes and mouths, as keys of swap sets.

use super::made_up::stem_of;
use super::names::{Choice, tidy};
use crate::import::psd::Layer;
use crate::rig2d::face::{EYELID, OPEN, VISEME};
use crate::rig2d::rig::VIEW;

/// Its mouths, each with the set and keys that it may stand for. A mouth takes the first of those keys that no mouth
/// before it has taken. The last is its own name where speech has no use for it, so that it can still be set.
const MOUTHS: [(&str, &str, &[&str]); 15] = [
    ("neutral", VISEME, &["X"]),
    ("m", VISEME, &["A"]),
    ("s", VISEME, &["B"]),
    ("uh", VISEME, &["C"]),
    ("ah", VISEME, &["D"]),
    ("aa", VISEME, &["D", "AA"]),
    ("oh", VISEME, &["E"]),
    ("w_oo", VISEME, &["F"]),
    ("f", VISEME, &["G"]),
    ("l", VISEME, &["H"]),
    ("d", VISEME, &["B", "DD"]),
    ("ee", VISEME, &["C", "B", "EE"]),
    ("r", VISEME, &["E", "R"]),
    ("smile", "viseme@happy", &["X"]),
    ("surprised", "viseme@surprised", &["X"]),
];

/// A layer's tidy name, without the `+` that makes it independent.
pub fn name_of(layer: &Layer) -> String {
    tidy(layer.name.trim_start().trim_start_matches('+'))
}

fn choice(set: &str, key: &str) -> Option<Choice> {
    Some(Choice { set: set.into(), key: key.into() })
}

/// The key that each of `layers` is the drawing for, if any. `group` is the tidy name of the group that they are in.
pub fn choices(layers: &[Layer], group: &str) -> Vec<Option<Choice>> {
    let names: Vec<String> = layers.iter().map(name_of).collect();
    let mut choices: Vec<_> = layers.iter().zip(&names).map(|(layer, name)| view(layer, name, layers)).collect();
    if group.split('_').any(|word| word == "mouth" || word == "mouths") {
        mouths(&names, &mut choices);
    }
    // A blink shows in place of the rest of the eye that it is in, or else of the eye beside it.
    let is_in_an_eye = group.ends_with("eye") || group.ends_with("eyes");
    for (blink, name) in names.iter().enumerate() {
        let Some(side @ ("" | "left_" | "right_")) = name.strip_suffix("blink") else { continue };
        choices[blink] = choice(EYELID, "CLOSED");
        for (other, name) in names.iter().enumerate() {
            let is_eye =
                name.starts_with(side) && ["eye", "eyes", "eyeball", "pupil"].iter().any(|end| name.ends_with(end));
            let is_art = !name.ends_with("blink") && !name.ends_with("brow") && stem_of(name) != "pivot";
            if is_art && (is_eye || is_in_an_eye) && !name.contains('=') {
                choices[other] = choice(EYELID, OPEN);
            }
        }
    }
    choices
}

fn mouths(names: &[String], choices: &mut [Option<Choice>]) {
    // One layer that happens to be called `smile` or `l` does not make a set.
    if MOUTHS.iter().filter(|(mouth, ..)| names.iter().any(|name| name == mouth)).count() < 2 {
        return;
    }
    for (mouth, set, keys) in MOUTHS {
        if let Some(index) = names.iter().position(|name| name == mouth) {
            choices[index] = keys.iter().map(|key| choice(set, key)).find(|key| !choices.contains(key)).flatten();
        }
    }
}

fn view(layer: &Layer, name: &str, siblings: &[Layer]) -> Option<Choice> {
    match name {
        "frontal" => return choice(VIEW, "front"),
        "upward" | "downward" => return choice(VIEW, name),
        _ => {}
    }
    let (side @ ("left" | "right"), turn @ ("quarter" | "profile")) = name.split_once('_')? else { return None };
    // Artists disagree on whose left is meant, so the drawing decides where it can. pegbar's turned views face right.
    let twin = siblings.iter().find(|other| other.id != layer.id && name_of(other).ends_with(turn));
    let twin_lean = twin.map_or(Some(0.0), lean);
    let faces_right = match lean(layer).zip(twin_lean) {
        Some((own, other)) if own != other => own > other,
        _ => side == "right",
    };
    let key = if turn == "quarter" { "three_quarter" } else { "side" };
    choice(VIEW, &if faces_right { key.into() } else { format!("{key}_left") })
}

/// How far to the right of a view's middle its nose or mouth is, in half pixels.
fn lean(view: &Layer) -> Option<f64> {
    let middle = |layer: &Layer| layer.area.min.x + layer.area.max.x;
    let mut waiting = vec![view];
    while let Some(layer) = waiting.pop() {
        if ["nose", "mouth"].contains(&name_of(layer).as_str()) && !layer.area.is_empty() {
            return Some(middle(layer) - middle(view));
        }
        waiting.extend(layer.children());
    }
    None
}
