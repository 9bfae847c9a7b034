//! Reads a skeleton by where its joints are, for one whose names say nothing.

use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::recognise::fill_torso;
use crate::model3d::role::{ARMS, LEGS, Mapping, ROLES, Role, SIDES, outwards};
use crate::model3d::{Asset, Bounds, LocalPose};

/// The roles of a figure that stands upright with its arms to its sides, if this is one.
pub fn mapping(asset: &Asset) -> Option<Mapping> {
    let rest = asset.place(&LocalPose::rest(asset), Affine3A::IDENTITY);
    let at_rest: Vec<Vec3> = rest.nodes.iter().map(|node| node.translation.into()).collect();
    // The rest pose may be caught in mid-stride, so the pose that the skin was bound in is tried first.
    let bound = asset.skins.first().and_then(|skin| {
        let &(top, mesh_to_top) = skin.0.iter().min_by_key(|&&(joint, _)| joint)?;
        let mut at = at_rest.clone();
        for &(joint, mesh_to_joint) in &skin.0 {
            at[joint] = (rest.nodes[top] * mesh_to_top * mesh_to_joint.inverse()).translation.into();
        }
        read(asset, &at)
    });
    bound.or_else(|| read(asset, &at_rest))
}

fn read(asset: &Asset, positions: &[Vec3]) -> Option<Mapping> {
    // It faces along whichever axis it is narrower in.
    let size = Bounds::around(asset.joints.iter().map(|&joint| positions[joint])).size();
    let at =
        |node: usize| if size.z > size.x { positions[node].zyx() * Vec3::new(-1.0, 1.0, 1.0) } else { positions[node] };
    // The joint with the highest score, among those that `is_eligible` accepts.
    let best = |is_eligible: &dyn Fn(usize) -> bool, score: &dyn Fn(usize) -> f32| {
        let eligible = asset.joints.iter().copied().filter(|&joint| is_eligible(joint));
        eligible.max_by(|&a, &b| score(a).total_cmp(&score(b)))
    };
    // The head is the highest joint, the toes are the lowest on each side, and the fingers reach farthest out.
    let head = best(&|_| true, &|joint| at(joint).y)?;
    let across = |joint: usize, side: usize| (at(joint).x - at(head).x) * outwards(side);
    let is_on_trunk = |joint: usize| asset.is_within(head, joint);
    let lowest = |side| best(&|joint| across(joint, side) > 0.0 && !is_on_trunk(joint), &|joint| -at(joint).y);
    let toes = [lowest(0)?, lowest(1)?];
    let hips = asset.common_ancestor(&[toes[0], toes[1], head])?;
    let is_above_hips = |joint: usize| {
        asset.common_ancestor(&[joint, head]).is_some_and(|fork| fork != hips && asset.is_within(fork, hips))
    };
    let farthest = |side| best(&|joint| is_above_hips(joint) && !is_on_trunk(joint), &|joint| across(joint, side));
    let fingers = [farthest(0)?, farthest(1)?];

    // A limb's two long bones, among the short ones on either side of them.
    let limb = |tip: usize| {
        let chain: Vec<usize> = asset.lineage(tip).take_while(|&node| !is_on_trunk(node)).collect();
        let size = |three: &[usize]| at(three[0]).distance(at(three[1])) * at(three[1]).distance(at(three[2]));
        chain.windows(3).max_by(|a, b| size(a).total_cmp(&size(b))).map(|three| [three[2], three[1], three[0]])
    };
    let mut arms = [limb(fingers[0])?, limb(fingers[1])?];
    let mut legs = [limb(toes[0])?, limb(toes[1])?];
    let length = |[upper, lower, end]: [usize; 3]| at(upper).distance(at(lower)) + at(lower).distance(at(end));
    let is_pair = |[left, right]: [[usize; 3]; 2]| (length(left) - length(right)).abs() < 0.2 * length(left);
    let drop = |[thigh, _, foot]: [usize; 3]| at(thigh).y - at(foot).y;
    let is_upright = legs.iter().all(|&leg| drop(leg) > 0.7 * length(leg))
        && arms.iter().all(|&[upper, ..]| (at(upper) - at(hips)).normalize_or_zero().y > 0.5);
    if !(is_pair(arms) && is_pair(legs) && is_upright) {
        return None;
    }
    // Toes that point back mean that +x is the figure's right.
    if SIDES.iter().map(|&side| at(toes[side]).z - at(legs[side][2]).z).sum::<f32>() < -0.05 * length(legs[0]) {
        arms.reverse();
        legs.reverse();
    }
    let mut mapping = [None; ROLES];
    for (roles, nodes) in ARMS.into_iter().zip(arms).chain(LEGS.into_iter().zip(legs)) {
        for (role, node) in roles.into_iter().zip(nodes) {
            mapping[role as usize] = Some(node);
        }
    }
    // Above the shoulders come a neck, a head, and perhaps the head's tip or hair.
    let chest = asset.common_ancestor(&[arms[0][0], arms[1][0], head])?;
    let above: Vec<usize> = asset.lineage(head).take_while(|&node| node != chest).collect();
    mapping[Role::Head as usize] = above.get(above.len().saturating_sub(2)).copied();
    mapping[Role::Hips as usize] = Some(hips);
    fill_torso(asset, &mut mapping, |_| false, |_| false);
    Some(mapping)
}
