//! Finds a face's morphs and bones by their names.

use std::collections::HashSet;

use crate::model3d::{Asset, LocalPose};
use crate::rig3d::humanoid::{Humanoid, Role};

pub struct MorphNames(Vec<MorphName>);

struct MorphName {
    /// Its ASCII letters, in lower case.
    letters: String,
    /// Where its words start in `letters`.
    word_starts: Vec<usize>,
    /// What follows a prefix such as `blendShape1.`, in lower case.
    last_part: String,
    /// The nodes of the meshes that it shapes.
    nodes: Vec<usize>,
}

impl MorphName {
    fn new(name: &str) -> Self {
        let mut letters = String::new();
        let mut word_starts = Vec::new();
        let mut before = ' ';
        for letter in name.chars() {
            if letter.is_ascii_alphabetic() {
                if !before.is_ascii_alphabetic() || letter.is_ascii_uppercase() {
                    word_starts.push(letters.len());
                }
                letters.push(letter.to_ascii_lowercase());
            }
            before = letter;
        }
        let last_part = name.rsplit(['.', ':', '|']).next().unwrap_or(name).to_lowercase();
        Self { letters, word_starts, last_part, nodes: Vec::new() }
    }

    /// Vendors put their own words first, so a name of three letters or more need only end this one.
    fn is(&self, wanted: &str) -> bool {
        /// A shorter name must start at a word, or `unhappy` would be `happy`.
        const UNMISTAKABLE: usize = 7;
        if self.letters == wanted || self.last_part == wanted {
            return true;
        }
        let Some(prefix) = self.letters.strip_suffix(wanted) else { return false };
        wanted.len() >= UNMISTAKABLE || (wanted.len() > 2 && self.word_starts.contains(&prefix.len()))
    }
}

impl MorphNames {
    pub fn of(asset: &Asset) -> Self {
        let mut names: Vec<MorphName> = asset.morphs.iter().map(|morph| MorphName::new(&morph.name)).collect();
        for mesh in &asset.meshes {
            for target in &mesh.targets {
                names[target.morph].nodes.push(mesh.node);
            }
        }
        Self(names)
    }

    /// The morphs of the first of `spellings` that the model has. Spaces part the spellings, `+` joins names that
    /// work together, and a last `*` stands for both sides.
    pub fn find(&self, spellings: &str) -> Vec<usize> {
        for spelling in spellings.split(' ') {
            let mut found = Vec::new();
            if let Some(stem) = spelling.strip_suffix('*') {
                found = self.find(&format!("{stem}left+{stem}right {stem}"));
            } else {
                for name in spelling.split('+') {
                    found.extend(self.called(name));
                }
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// One morph for each mesh, such as the head and the teeth. A mesh that has both `Jaw_Open` and `A25_Jaw_Open`
    /// would otherwise open twice as far.
    fn called(&self, name: &str) -> Vec<usize> {
        let mut short = name;
        for side in ["left", "right"] {
            if let Some(stem) = name.strip_suffix(side) {
                short = &name[..=stem.len()];
            }
        }
        let mut found: Vec<usize> =
            (0..self.0.len()).filter(|&morph| self.0[morph].is(name) || self.0[morph].is(short)).collect();
        found.sort_by_key(|&morph| self.0[morph].letters.len());
        let mut shaped = HashSet::new();
        found.retain(|&morph| {
            let nodes = &self.0[morph].nodes;
            let is_free = !nodes.iter().any(|node| shaped.contains(node));
            if is_free {
                shaped.extend(nodes.iter().copied());
            }
            is_free
        });
        found
    }
}

/// The highest nodes under the head that move some mesh, and have `word` in their names but none of `others`.
fn bones_called(asset: &Asset, rig: &Humanoid, word: &str, others: &[&str]) -> Vec<usize> {
    let mut found: Vec<usize> = Vec::new();
    let Some(head) = rig.node(Role::Head) else { return found };
    for (node, own) in asset.nodes.iter().enumerate().skip(head + 1) {
        let name = own.name.to_lowercase();
        if name.contains(word)
            && !others.iter().any(|other| name.contains(other))
            && asset.is_within(node, head)
            && !found.last().is_some_and(|&above| asset.is_within(node, above))
            && moves_a_mesh(asset, node)
        {
            found.push(node);
        }
        // A face has at most two of anything, so more need not be counted.
        if found.len() > 2 {
            break;
        }
    }
    found
}

pub fn moves_a_mesh(asset: &Asset, node: usize) -> bool {
    asset.meshes.iter().any(|mesh| match mesh.skin {
        Some(skin) => mesh.reach.iter().any(|&(joint, _)| asset.is_within(asset.skins[skin].0[joint].0, node)),
        None => asset.is_within(mesh.node, node),
    })
}

/// The left and then the right.
pub fn eye_bones(asset: &Asset, rig: &Humanoid) -> Option<[usize; 2]> {
    let others = ["lid", "brow", "lash", "glass", "patch", "socket", "target", "master"];
    let [first, second] = bones_called(asset, rig, "eye", &others).try_into().ok()?;
    let rest = LocalPose::rest(asset);
    let leftwards = (rig.axes.inverse() * (rest.position(asset, first) - rest.position(asset, second))).x;
    if leftwards > 0.0 {
        Some([first, second])
    } else if leftwards < 0.0 {
        Some([second, first])
    } else {
        // Two meshes that were modelled in place share an origin, which is not the middle of either eye.
        None
    }
}

pub fn jaw_bone(asset: &Asset, rig: &Humanoid) -> Option<usize> {
    let [jaw] = bones_called(asset, rig, "jaw", &["upper"]).try_into().ok()?;
    Some(jaw)
}
