//! A ragdoll's eleven parts: their shapes, their weights, and how far their joints bend.

use glam::{EulerRot, Quat, Vec3};

use crate::model3d::joints::arc;
use crate::model3d::role::Role;
use crate::rig3d::humanoid::{ARMS, Body, LEGS, SIDES, outwards};

pub const PARTS: usize = 11;
pub const CHEST: usize = 1;
pub const SHINS: [usize; 2] = [6, 10];

/// Its two ends, and its radius.
pub type Capsule = ([Vec3; 2], f32);

/// In the figure's space, as it stands when it goes limp.
pub struct Part {
    /// The bone that it moves. A rig with no spine has none for the chest.
    pub role: Option<Role>,
    /// Where it hangs from its parent.
    pub joint: Vec3,
    /// A shin's second is its foot.
    pub capsules: Vec<Capsule>,
    /// Of the whole mass.
    pub share: f32,
    pub hinge: Option<Hinge>,
}

/// A ball joint. The two frames agree in the middle of its range.
pub struct Hinge {
    pub parent: usize,
    pub parent_frame: Quat,
    pub own_frame: Quat,
    /// Radians to either side of the middle, about x, y and z.
    pub range: Vec3,
}

/// Parents first.
pub fn parts(body: &Body) -> Vec<Part> {
    let rig = body.rig;
    let at = |role| body.position(role);
    let height = rig.size.height;
    let bone_bounds = |role: Role| rig.bone_bounds[rig.present(role) as usize];
    let girth = |role: Role| {
        (bone_bounds(role).size().x.min(bone_bounds(role).size().z) / 2.0).clamp(0.022 * height, 0.16 * height)
    };
    // `middle` and `range` are degrees: forwards, about the bone, and sideways.
    let hinge = |parent: usize, carrier: Role, own_frame: Quat, middle: [f32; 3], range: [f32; 3]| {
        let [x, y, z] = middle.map(f32::to_radians);
        let parent_frame = body.attitude(carrier) * Quat::from_euler(EulerRot::XZY, x, z, y);
        Some(Hinge { parent, parent_frame, own_frame, range: range.map(f32::to_radians).into() })
    };
    // The trunk's capsules lie across it, so that it comes to rest on its back or its front.
    let across = |middle: Vec3, role: Role| {
        let half = body.attitude(role)
            * Vec3::X
            * (bone_bounds(role).size().x / 2.0 - girth(role)).clamp(0.02 * height, 0.06 * height);
        vec![([middle - half, middle + half], girth(role))]
    };
    let waist = [Role::Spine, Role::Chest].into_iter().find(|&role| rig.node(role).is_some());
    let neck = if rig.node(Role::Neck).is_some() { Role::Neck } else { Role::Head };
    let waist_at = at(waist.unwrap_or(Role::Hips));
    let shoulders = (at(ARMS[0][0]) + at(ARMS[1][0])) / 2.0;
    let skull = (bone_bounds(Role::Head).size().element_sum() / 6.0).clamp(0.04 * height, 0.25 * height);
    let crown = body.attitude(Role::Head) * Vec3::Y * 0.1 * skull;
    let stiffness = if waist.is_some() { 1.0 } else { 0.0 };
    let mut parts = vec![
        Part {
            role: Some(Role::Hips),
            joint: at(Role::Hips),
            capsules: across(body.pelvis().lerp(waist_at, 0.3), Role::Hips),
            share: 0.22,
            hinge: None,
        },
        Part {
            role: waist,
            joint: waist_at,
            capsules: across(waist_at.lerp(shoulders, 0.7), Role::Chest),
            share: 0.27,
            hinge: hinge(
                0,
                Role::Hips,
                body.attitude(Role::Chest),
                [12.0 * stiffness, 0.0, 0.0],
                [28.0, 25.0, 20.0].map(|range| range * stiffness),
            ),
        },
        Part {
            role: Some(neck),
            joint: at(neck),
            capsules: vec![([body.eyes() - crown, body.eyes() + crown], skull)],
            share: 0.08,
            hinge: hinge(CHEST, Role::Chest, body.attitude(Role::Head), [5.0, 0.0, 0.0], [35.0, 50.0, 25.0]),
        },
    ];
    for side in SIDES {
        let sign = outwards(side);
        for (limb @ [upper, lower, end], is_arm) in [(ARMS[side], true), (LEGS[side], false)] {
            let [root, middle, tip] = limb.map(at);
            let attitude = body.attitude(upper);
            let own = parts.len();
            // Without the twist that a clip gives a forearm, which is no part of the elbow's bend.
            let bent = arc(middle - root, tip - middle) * attitude;
            let shares = if is_arm { [0.032, 0.028] } else { [0.1, 0.055] };
            let top = if is_arm {
                hinge(CHEST, Role::Chest, attitude, [-25.0, 0.0, sign * 48.0], [70.0, 55.0, 48.0])
            } else {
                hinge(0, Role::Hips, attitude, [-42.0, 0.0, sign * 14.0], [56.0, 22.0, 20.0])
            };
            // The middle of an elbow's or a knee's range, in degrees.
            let bend: f32 = if is_arm { -70.0 } else { 68.0 };
            let mut capsules = vec![([middle, tip], girth(lower))];
            if is_arm {
                // A forearm's capsule reaches on into the hand.
                capsules[0].0[1] +=
                    body.attitude(end) * Vec3::NEG_Y * (-0.6 * bone_bounds(end).min.y).clamp(0.0, 0.08 * height);
            } else {
                // A shin's capsule stops short of the floor, and a second one lies along the sole.
                let size = &rig.size;
                let radius = size.ankle.clamp(0.015 * height, 0.03 * height);
                capsules[0].0[1] = tip + (middle - tip).normalize_or_zero() * (girth(lower) - size.ankle).max(0.0);
                let sole = [0.0, (size.toe - radius).max(0.0)]
                    .map(|ahead| tip + body.attitude(end) * Vec3::new(0.0, radius - size.ankle, ahead));
                capsules.push((sole, radius));
            }
            parts.push(Part {
                role: Some(upper),
                joint: root,
                capsules: vec![([root, middle], girth(upper))],
                share: shares[0],
                hinge: top,
            });
            let hinge = hinge(own, upper, bent, [bend, 0.0, 0.0], [bend.abs() - 2.0, 4.0, 4.0]);
            parts.push(Part { role: Some(lower), joint: middle, capsules, share: shares[1], hinge });
        }
    }
    parts
}
