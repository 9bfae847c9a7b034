//! The skeleton of a file that holds only animation, and does not say which of its nodes are bones.

use crate::model3d::Asset;
use crate::model3d::role::{LEGS, Role};
use crate::rig3d::humanoid;

/// The keyed nodes are usually the skeleton. When they are only a few bones of a humanoid, such as an
/// arm that waves, this makes joints of the rest of its body too.
pub fn complete(asset: &mut Asset) {
    if !asset.meshes.is_empty() || !asset.joints.is_empty() {
        return;
    }
    let keyed = asset.animated_nodes();
    // Roles are sought among the joints, so every node is one for the search.
    asset.joints = (0..asset.nodes.len()).collect();
    let roles = humanoid::whole_mapping(asset);
    asset.joints.clear();
    let Some(roles) = roles else { return };
    let is_keyed = |role: Role| roles[role as usize].is_some_and(|node| keyed.contains(&node));
    if LEGS.iter().all(|&[.., foot]| is_keyed(foot)) {
        return;
    }
    let mut is_in_body = vec![false; asset.nodes.len()];
    for &node in roles.iter().flatten() {
        is_in_body[node] = true;
    }
    asset.joints = keyed;
    for (index, node) in asset.nodes.iter().enumerate() {
        is_in_body[index] |= node.parent.is_some_and(|parent| is_in_body[parent]);
        if is_in_body[index] {
            asset.joints.push(index);
        }
    }
    asset.has_guessed_joints = true;
}
