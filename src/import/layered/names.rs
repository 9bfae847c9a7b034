//! What a layer's name makes of it, whichever program wrote the name.

use resvg::usvg::roxmltree::Node;

use super::made_up::{is_blank, is_descriptive, is_padded_id, stem_of};
use crate::art::SvgSource;
use crate::base::diagnostic::{Diagnostic, Place, Report, Severity, choice_help};
use crate::face::lipsync::Viseme;
use crate::motion::property::{Owner, PropertyName};
use crate::rig2d::face::{EYELID, LIDS, VISEME};
use crate::rig2d::rig::{VIEW, family_of};

#[derive(Debug, PartialEq)]
pub enum Meaning {
    /// Its contents belong to whatever it lies in.
    Plain,
    /// The same, under a name that its program made from how it was drawn, such as `Path + Path Mask`.
    Descriptive,
    /// A sketch or a note, which is left out.
    Guide,
    Pivot,
    Origin,
    Part(String),
    Swap(Choice),
}

/// One key of one swap set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub set: String,
    pub key: String,
}

impl Choice {
    /// From `set=key`, in any letter case.
    pub fn parse(name: &str) -> Option<Self> {
        let (set, key) = name.split_once('=')?;
        let set = tidy(set);
        let key = tidy(key);
        let set = if family_of(&set) == "mouth" { set.replacen("mouth", VISEME, 1) } else { set };
        let key = match (family_of(&set), key.as_str()) {
            (VISEME | EYELID, _) => key.to_uppercase(),
            (VIEW, "3_4") => "three_quarter".into(),
            _ => key,
        };
        Some(Self { set, key })
    }

    pub fn family(&self) -> &str {
        family_of(&self.set)
    }
}

/// What is wrong with the name of a swap drawing, which was written at `place`.
pub fn fault_in(choice: &Choice, place: impl Fn() -> Place) -> Option<Diagnostic> {
    let Choice { set, key } = choice;
    let standard: &[&str] = match choice.family() {
        VISEME => &Viseme::ALL.map(Viseme::name),
        EYELID => &LIDS,
        _ => &[],
    };
    if choice.family().is_empty() || key.is_empty() || key.contains('=') {
        Some(place().error(format!("`{set}={key}` is not a set and a key"), "name it like `view=side`"))
    } else if PropertyName::find(set, &[Owner::Flat]).is_some() {
        Some(place().error(format!("`{set}` is a property, so it cannot name a swap set"), "choose another name"))
    } else if set.contains('@') && standard.is_empty() {
        Some(place().error(format!("`{set}` cannot have a form"), "only `viseme` and `eyelid` take an `@`"))
    } else if !standard.is_empty() && !standard.contains(&key.as_str()) {
        let message = format!("a face never chooses `{set}={key}`, so it shows only when it is set");
        Some(place().warning(message, choice_help(key, standard)))
    } else {
        None
    }
}

/// Reports `fault`, and says whether it leaves its drawing out.
pub fn is_refused(fault: Option<Diagnostic>, report: &Report) -> bool {
    let Some(fault) = fault else { return false };
    let is_error = fault.severity == Severity::Error;
    report.add(fault);
    is_error
}

pub fn meaning(element: Node, source: &SvgSource) -> Meaning {
    // Inkscape's label, then what Illustrator and Affinity add when an id cannot hold the name.
    let labelled =
        |local: &str| element.attributes().find(|found| found.name() == local && found.namespace().is_some());
    let label = labelled("label").map(|label| label.value()).or(element.attribute("data-name"));
    if let Some(label) = label.or(labelled("id").map(|id| id.value())) {
        return interpret(label, element);
    }
    let Some(id) = element.attribute("id") else { return Meaning::Plain };
    if is_padded_id(id, &tidy(id)) {
        return Meaning::Descriptive;
    }
    interpret(&from_entities(unescaped(without_copy_number(id, element, source))), element)
}

fn interpret(written: &str, element: Node) -> Meaning {
    interpret_name(written, |name| is_descriptive(written, name, element))
}

/// `is_made_up` is asked of the tidy form of any name that would otherwise be a part's.
pub fn interpret_name(written: &str, is_made_up: impl Fn(&str) -> bool) -> Meaning {
    if written.trim_start().starts_with('_') {
        return Meaning::Guide;
    }
    let name = tidy(written);
    match stem_of(&name) {
        "pivot" => Meaning::Pivot,
        "origin" => Meaning::Origin,
        _ if is_blank(&name) => Meaning::Plain,
        _ => match Choice::parse(written) {
            Some(choice) => Meaning::Swap(choice),
            None if is_made_up(&name) => Meaning::Descriptive,
            None => Meaning::Part(name),
        },
    }
}

/// In lower case with `_` between words: `Left Arm`, `LeftArm` and `LEFT-ARM` are all `left_arm`.
pub fn tidy(written: &str) -> String {
    let mut name = String::new();
    let mut last = ' ';
    for character in written.chars() {
        let is_gap = |c: char| c.is_whitespace() || c.is_control() || "_-./\\".contains(c);
        if !is_gap(character) {
            let starts_word = is_gap(last) || (last.is_lowercase() && character.is_uppercase());
            if starts_word && !name.is_empty() && character != '@' && !name.ends_with('@') {
                name.push('_');
            }
            name.extend(character.to_lowercase());
        }
        last = character;
    }
    name
}

/// An id without what a program added to keep it unique.
fn without_copy_number<'a>(id: &'a str, element: Node, source: &SvgSource) -> &'a str {
    let numbered = |text: &'a str, gaps: &[char]| {
        text.rsplit_once(gaps).filter(|(stem, number)| {
            !stem.is_empty() && number.parse::<f64>().is_ok_and(|_| number.bytes().all(|b| b.is_ascii_digit()))
        })
    };
    // Illustrator's `_1_`, which in later versions is some forty digits long.
    if let Some((stem, _)) = id.strip_suffix('_').and_then(|rest| numbered(rest, &['_'])) {
        return stem;
    }
    // Figma's `_2` and Inkscape's `-2` need an original. Beside it, they are a second layer.
    let copied = numbered(id, &['_', '-'])
        .filter(|(stem, _)| source.element(stem).is_some_and(|original| original.parent() != element.parent()));
    copied.map_or(id, |(stem, _)| stem)
}

/// Figma writes each byte of a name's UTF-8 as a character of its own, so `tête` arrives as `tÃªte`.
fn from_entities(id: String) -> String {
    let bytes: Result<Vec<u8>, _> = id.chars().map(u8::try_from).collect();
    match bytes.map(String::from_utf8) {
        Ok(Ok(name)) => name,
        _ => id,
    }
}

/// Illustrator writes `_x3D_` for `=`, and `_x5F_` for `_`.
fn unescaped(id: &str) -> String {
    let mut name = String::new();
    let mut rest = id;
    while let Some((before, after)) = rest.split_once("_x") {
        name += before;
        match escape_at(after) {
            Some((character, tail)) => {
                name.push(character);
                rest = tail;
            }
            None => {
                name += "_x";
                rest = after;
            }
        }
    }
    name + rest
}

/// The character that the upper-case hex digits at the start of `text` stand for, and what follows their `_`.
fn escape_at(text: &str) -> Option<(char, &str)> {
    let (hex, tail) = text.split_once('_')?;
    if ![2, 4].contains(&hex.len()) || hex != hex.to_uppercase() {
        return None;
    }
    let character = char::from_u32(u32::from_str_radix(hex, 16).ok()?)?;
    Some((character, tail))
}

#[cfg(test)]
mod tests {
    use resvg::usvg::roxmltree::Document;

    use super::*;

    fn interpret(written: &str) -> Meaning {
        super::interpret(written, Document::parse("<g/>").unwrap().root_element())
    }

    #[test]
    fn spellings_of_one_name_agree() {
        for written in ["arm_l", "Arm L", "ARM-L", "armL", "arm.L", " arm  l "] {
            assert_eq!(interpret(written), Meaning::Part("arm_l".into()), "{written}");
        }
        let happy = Meaning::Swap(Choice { set: "viseme@happy".into(), key: "A".into() });
        assert_eq!(interpret(&unescaped("Mouth_x40_Happy_x3D_a")), happy);
        assert_eq!(interpret("viseme @ happy = A"), happy);
        assert_eq!(unescaped("big_xylophone_x5F_1"), "big_xylophone_1");
    }

    #[test]
    fn names_that_a_program_gave_mean_nothing() {
        for written in ["g1234", "Layer 1", "Ebene_1", "path12-3", "Group 7", "Vector_12", "Layer 1 copy 2", "7"] {
            assert_eq!(interpret(written), Meaning::Plain, "{written}");
        }
        assert_eq!([interpret("Star 1"), interpret("Star")], [Meaning::Plain, Meaning::Part("star".into())]);
        assert_eq!([interpret("Pivot copy 2"), interpret("_sketch")], [Meaning::Pivot, Meaning::Guide]);
    }
}
