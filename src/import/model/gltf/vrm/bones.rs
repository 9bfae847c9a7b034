//! The table of a humanoid's bones: by key in VRM 1 and in animations, and in a list in VRM 0.

use super::File;
use crate::model3d::avatar::{Avatar, Digit};
use crate::model3d::joints::orientation;
use crate::model3d::role::{Mapping, Role};
use crate::model3d::{Asset, LocalPose};

/// The node of the bone with this name in the file's own version.
fn bone(file: &File, name: &str) -> Option<usize> {
    let extension = ["VRMC_vrm", "VRM", "VRMC_vrm_animation"].into_iter().find_map(|name| file.extension(name))?;
    let bones = &extension["humanoid"]["humanBones"];
    let listed = bones.as_array().and_then(|list| list.iter().find(|bone| bone["bone"] == name));
    file.node(&listed.unwrap_or(&bones[name])["node"]).ok()
}

pub fn roles(file: &File) -> Mapping {
    let mut mapping = Mapping::default();
    for (name, role) in Role::vrm_names() {
        mapping[role as usize] = bone(file, &name).or(mapping[role as usize]);
    }
    mapping
}

/// The bones that have no role: the eyes, the jaw, the fingers and the toes.
pub fn read_lesser(file: &File, asset: &Asset, avatar: &mut Avatar) {
    const JOINTS: [&str; 3] = ["Proximal", "Intermediate", "Distal"];
    const THUMB_JOINTS: [&str; 3] = ["Metacarpal", "Proximal", "Distal"];
    if asset.declared_roles.iter().all(Option::is_none) {
        return;
    }
    avatar.eyes = bone(file, "leftEye").zip(bone(file, "rightEye")).map(<[usize; 2]>::from);
    avatar.jaw = bone(file, "jaw");
    let rest = LocalPose::rest(asset);
    let mut add = |written: &str, name: String| {
        if let Some(node) = bone(file, written) {
            avatar.digits.push(Digit { name, node, rest: orientation(&rest.transform(asset, node)) });
        }
    };
    for side in ["left", "right"] {
        add(&format!("{side}Toes"), format!("{side}Toes"));
        for finger in ["Thumb", "Index", "Middle", "Ring", "Little"] {
            let joints = if finger == "Thumb" { THUMB_JOINTS } else { JOINTS };
            // VRM 0 names a thumb's joints as it does any finger's.
            let written = if file.version_0().is_some() { JOINTS } else { joints };
            for (written, joint) in written.into_iter().zip(joints) {
                add(&format!("{side}{finger}{written}"), format!("{side}{finger}{joint}"));
            }
        }
    }
}
