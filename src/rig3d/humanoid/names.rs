//! What a bone's name says about it.

use crate::model3d::role::{LEFT, RIGHT};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Label {
    pub side: Option<usize>,
    pub part: Option<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Hips,
    Spine,
    Neck,
    Head,
    Thumb,
    IndexFinger,
    Finger,
    Toe,
    Arm(Segment),
    Leg(Segment),
    /// A control, a helper or the tip of a chain.
    Decoy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Segment {
    /// A collarbone or the side of the pelvis; in rigs named after joints, the upper bone itself.
    Girdle,
    Upper,
    /// Just "arm" or "leg", which is a thigh in some rigs and a shin in others.
    Unsaid,
    Lower,
    End,
}

const DECOYS: [&str; 22] = [
    "ik",
    "ctrl",
    "ctl",
    "control",
    "pole",
    "target",
    "roll",
    "twist",
    "end",
    "nub",
    "leaf",
    "tip",
    "helper",
    "mch",
    "slot",
    "handslot",
    "socket",
    "share",
    "adj",
    "sec",
    "tweak",
    "corrective",
];

/// The more particular words come first.
const WORDS: [(Part, &[&str]); 19] = [
    (Part::Toe, &["toe", "toes", "toebase", "ball", "footthumb"]),
    (Part::Thumb, &["thumb"]),
    (Part::IndexFinger, &["index"]),
    (Part::Finger, &["finger", "fingers", "middle", "ring", "pinky", "little"]),
    (Part::Leg(Segment::Upper), &["thigh", "upleg", "upperleg", "legupper", "legup", "femur"]),
    (Part::Leg(Segment::Lower), &["shin", "calf", "knee", "lowerleg", "leglower", "lowleg", "loleg", "tibia"]),
    (Part::Leg(Segment::End), &["foot", "ankle"]),
    (Part::Arm(Segment::Lower), &["forearm", "lowerarm", "armlower", "lowarm", "loarm", "elbow"]),
    (Part::Arm(Segment::Upper), &["upperarm", "armupper", "uparm", "armup", "shldr", "bicep", "humerus"]),
    (Part::Arm(Segment::End), &["hand", "wrist", "palm"]),
    (Part::Arm(Segment::Girdle), &["shoulder", "clavicle", "collar", "scapula"]),
    (Part::Leg(Segment::Girdle), &["buttock"]),
    (Part::Leg(Segment::Unsaid), &["leg"]),
    (Part::Arm(Segment::Unsaid), &["arm"]),
    (Part::Head, &["head"]),
    (Part::Neck, &["neck"]),
    (Part::Hips, &["hips", "hip"]),
    (Part::Hips, &["pelvis"]),
    (Part::Spine, &["spine", "chest", "torso", "abdomen", "waist"]),
];

/// Lower-case runs of letters, split where the case rises, with no namespace.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.rsplit([':', '|']).next().unwrap_or(name).chars().collect();
    let mut spaced = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let follows_lower = index > 0 && letters[index - 1].is_lowercase();
        let leads_lower = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if !letter.is_alphabetic() || (letter.is_uppercase() && (follows_lower || leads_lower)) {
            spaced.push(' ');
        }
        if letter.is_alphabetic() {
            spaced.extend(letter.to_lowercase());
        }
    }
    let spaced = spaced.replace("left", " left ").replace("right", " right ").replace("armature", " ");
    spaced.split_whitespace().map(str::to_owned).collect()
}

pub fn label(name: &str) -> Label {
    let mut words = words(name);
    let side_of = |word: &String| match word.as_str() {
        "l" | "left" | "lf" => Some(LEFT),
        "r" | "right" | "rt" => Some(RIGHT),
        _ => None,
    };
    let side = words.iter().rev().find_map(side_of);
    words.retain(|word| side_of(word).is_none());
    let pairs: Vec<String> = words.windows(2).map(|pair| pair.concat()).collect();
    let whole = words.concat();
    let has = |wanted: &str| words.iter().chain(&pairs).any(|word| word == wanted);
    let first = |matches: &dyn Fn(&str) -> bool| {
        WORDS.iter().find(|(_, known)| known.iter().any(|word| matches(word))).map(|&(part, _)| part)
    };
    // Whole words are trusted before pieces of them, so that `shinobi_hand` is no shin.
    let part = match first(&has).or_else(|| first(&|word| whole.contains(word))) {
        // Character Creator's only neck bones are called twists.
        Some(Part::Neck) if has("twist") => Some(Part::Neck),
        _ if DECOYS.iter().any(|decoy| has(decoy)) => Some(Part::Decoy),
        Some(Part::Hips) if side.is_some() => Some(Part::Leg(Segment::Girdle)),
        part => part,
    };
    Label { side, part }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_side_and_a_prefix() {
        let forearm = Label { side: Some(LEFT), part: Some(Part::Arm(Segment::Lower)) };
        for name in [
            "mixamorig:LeftForeArm",
            "mixamorig7_LeftForeArm",
            "mixamorigLeftForeArm",
            "DEF-forearm.L.001",
            "lowerarm_left",
            "Bip01 L Forearm",
            "lForeArm",
            "LForearm",
            "LEFTFOREARM",
            "Armature|arm_lower.l",
            "shinobi_L_elbow",
        ] {
            assert_eq!(label(name), forearm, "{name}");
        }
    }

    #[test]
    fn controls_are_decoys() {
        for name in ["LeftFootIK", "IK-foot.l", "HipsCtrl", "HeadTop_End", "lowerarm_twist_01_l", "PoleTarget.L"] {
            assert_eq!(label(name).part, Some(Part::Decoy), "{name}");
        }
    }
}
