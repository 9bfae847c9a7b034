//! Moves a model's mouth morphs with its lines.

use crate::face::lipsync::Viseme;
use crate::face::speech::Speech;
use crate::model3d::Asset;

/// Seconds over which one shape becomes the next.
const BLEND: f64 = 0.05;

/// Morphs that just open the mouth.
const OPENERS: [&str; 3] = ["mouthopen", "jawopen", "openmouth"];

/// For each shape in [`Viseme::ALL`]: how open the mouth is, and the names that VRM, VRoid and
/// Oculus give its own morph.
const SHAPES: [(f32, &[&str]); 9] = [
    (0.0, &[]),
    (0.0, &["visemepp"]),
    (0.2, &["visemei", "visemeih", "fclmthi", "ih", "i"]),
    (0.55, &["visemee", "fclmthe", "ee", "e"]),
    (1.0, &["visemeaa", "fclmtha", "aa", "a"]),
    (0.65, &["visemeo", "visemeoh", "fclmtho", "oh", "o"]),
    (0.3, &["visemeu", "visemeou", "fclmthu", "ou", "u"]),
    (0.12, &["visemeff"]),
    (0.45, &["visemenn"]),
];

/// For each shape, the morphs that make it and their weights.
pub struct Mouth([Vec<(usize, f32)>; 9]);

impl Mouth {
    /// `None` if it has no morph that opens its mouth.
    pub fn of(asset: &Asset) -> Option<Self> {
        let plain = |name: &str| name.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_lowercase();
        let names: Vec<String> = asset.morphs.iter().map(|morph| plain(&morph.name)).collect();
        // Exporters put a mesh's name first, so a long name need only be the end of one.
        let is_called = |own: &str, name: &str| own == name || (name.len() > 2 && own.ends_with(name));
        let called = |wanted: &[&str]| {
            let all =
                |name: &&str| (0..names.len()).filter(|&morph| is_called(&names[morph], name)).collect::<Vec<_>>();
            wanted.iter().map(all).find(|found| !found.is_empty())
        };
        let opener = called(&OPENERS).or_else(|| called(SHAPES[Viseme::D as usize].1))?;
        let shape = |(openness, own): (f32, &[&str])| match called(own) {
            Some(morphs) => morphs.into_iter().map(|morph| (morph, 1.0)).collect(),
            None => opener.iter().map(|&morph| (morph, openness)).collect(),
        };
        Some(Self(SHAPES.map(shape)))
    }

    pub fn speak(&self, speech: &Speech, time: f64, morphs: &mut [f32]) {
        // The mean of three moments just past blends one shape into the next.
        for back in [0.0, 0.5, 1.0] {
            let time = time - back * BLEND;
            if time < speech.end {
                for &(morph, weight) in &self.0[speech.shape_at(time) as usize] {
                    morphs[morph] += weight / 3.0;
                }
            }
        }
    }
}
