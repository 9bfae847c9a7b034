//! The acts that go nowhere.

use glam::{Quat, Vec3};

use super::limbs::{Arm, angles, sine, swell};
use crate::model3d::role::{ARMS, LEFT, LEGS, RIGHT, Role, SIDES, outwards};
use crate::rig3d::humanoid::Body;

/// Stands with `weight` on the left leg (from -1 to 1), and `breath` in the chest (likewise).
fn poise(body: &mut Body, weight: f32, breath: f32, chest: Quat, head: Quat) {
    let size = body.rig.size;
    // The hip over the standing leg rises, the shoulders tip against it, and the pelvis sinks a little.
    let pelvis = Vec3::new(0.03 * weight, 0.001 - 0.0045 * weight * weight, 0.0) * size.leg + Vec3::Y * size.pelvis;
    body.torso(
        pelvis,
        angles(0.0, 2.0 * weight, 2.5 * weight),
        chest * angles(1.0 - 1.2 * breath, 0.0, -1.5 * weight),
        head,
    );
    body.stand_at_ease();
}

fn hanging(breath: f32) -> Arm {
    Arm { out: 0.8 + 0.8 * breath, raise: -2.0 + 1.2 * breath, elbow: 15.0 + 1.5 * breath, ..Arm::HANGING }
}

/// A slow sway that lingers on each leg.
fn shifting(phase: f32) -> f32 {
    1.1 * sine(phase, 1, 0.0) + 0.17 * sine(phase, 3, 0.0)
}

/// Two glances a loop, as a turn of the head in degrees.
fn glances(phase: f32) -> f32 {
    20.0 * swell(phase, [0.45, 0.5, 0.6, 0.66]) - 14.0 * swell(phase, [0.76, 0.8, 0.88, 0.94])
}

pub fn idle(body: &mut Body, phase: f32) {
    let breath = sine(phase, 2, 0.0);
    let weight = shifting(phase);
    let glance = glances(phase);
    let head = angles(1.0 + 0.8 * sine(phase, 2, 0.2), glance + 1.5 * sine(phase, 3, 0.0), 1.5 * sine(phase, 1, 0.15));
    poise(body, weight, breath, angles(0.0, 0.15 * glance, 0.0), head);
    for side in SIDES {
        body.arm(side, hanging(sine(phase, 2, 0.12)));
    }
}

pub fn look(body: &mut Body, phase: f32) {
    let round =
        |phase: f32| 58.0 * swell(phase, [0.04, 0.15, 0.32, 0.46]) - 58.0 * swell(phase, [0.36, 0.5, 0.7, 0.83]);
    // The head leads, and the chest follows it.
    let turn = round(phase);
    let following = round(phase - 0.02);
    let up = 9.0 * swell(phase, [0.17, 0.23, 0.3, 0.38]) - 8.0 * swell(phase, [0.54, 0.6, 0.68, 0.76]);
    let head = angles(-up, turn + 3.0 * sine(phase, 5, 0.0) * (turn / 58.0), -0.05 * turn);
    poise(body, following / 70.0, sine(phase, 2, 0.0), angles(0.0, 0.33 * following, 0.0), head);
    for side in SIDES {
        body.arm(side, hanging(sine(phase, 2, 0.12)));
    }
}

pub fn talk(body: &mut Body, phase: f32) {
    let stress = sine(phase, 9, 0.0) * (0.6 + 0.4 * sine(phase, 2, 0.1));
    let head =
        angles(1.5 + 3.8 * stress + 1.3 * sine(phase, 14, 0.3), 6.0 * sine(phase, 2, 0.0), 3.5 * sine(phase, 3, 0.4));
    let chest = angles(1.5 + 0.9 * sine(phase, 9, 0.15), 4.0 * sine(phase, 1, 0.0), 0.0);
    poise(body, 0.6 * shifting(phase), sine(phase, 2, 0.0), chest, head);
    let ready = Arm { raise: 2.0, out: 2.0, twist: -24.0, elbow: 62.0, palm: 10.0, wrist: 10.0, curl: 20.0 };
    let offering = Arm { raise: 14.0, out: 7.0, twist: 20.0, elbow: 84.0, palm: -48.0, wrist: -14.0, curl: 7.0 };
    let both = swell(phase, [0.72, 0.79, 0.88, 0.98]);
    for (side, own) in [(RIGHT, swell(phase, [0.0, 0.08, 0.3, 0.42])), (LEFT, swell(phase, [0.38, 0.46, 0.58, 0.7]))] {
        let open = own + both;
        let beat = sine(phase, 9, 0.1);
        let resting =
            if side == LEFT { Arm::HANGING.towards(ready, swell(phase, [0.25, 0.42, 0.86, 1.0])) } else { ready };
        let arm = resting.towards(offering, open);
        // The hand falls with each nod, and trails the forearm.
        body.arm(
            side,
            Arm {
                elbow: arm.elbow - (2.0 + 8.0 * open) * beat,
                wrist: arm.wrist - 8.0 * open * sine(phase, 9, 0.25),
                ..arm
            },
        );
    }
}

pub fn wave(body: &mut Body, phase: f32) {
    let swing = sine(phase, 4, 0.0);
    poise(
        body,
        0.5,
        sine(phase, 1, 0.0),
        angles(-1.0, 3.0, -3.0 + 0.5 * swing),
        angles(-3.0, -3.0, 4.0 + 0.6 * sine(phase, 4, 0.2)),
    );
    body.arm(LEFT, hanging(sine(phase, 1, 0.1)));
    // A big head, or short arms, need the hand held further out.
    let rig = body.rig;
    let [shoulder, elbow, _] = ARMS[RIGHT];
    let room = -body.position(shoulder).x + body.position(shoulder).distance(body.position(elbow));
    let crowded =
        ((rig.bone_bounds[Role::Head as usize].size().x / 2.0 - room) / rig.size.arm + 0.45).clamp(0.0, 0.6) / 0.6;
    let arm = Arm {
        raise: 18.0,
        out: 68.0 + 22.0 * crowded + 3.0 * swing - rig.size.arm_spread.to_degrees(),
        twist: 72.0,
        elbow: 96.0 - 52.0 * crowded + (21.0 - 5.0 * crowded) * swing,
        palm: 10.0,
        wrist: -8.0,
        curl: 2.0,
    };
    body.arm(RIGHT, arm);
    body.turn(ARMS[RIGHT][2], angles(0.0, 0.0, -13.0 * sine(phase, 4, 0.14)));
}

/// The hips stay as high as when it stands, for the author to lower onto a seat of any height.
pub fn sit(body: &mut Body, phase: f32) {
    let size = body.rig.size;
    let breath = sine(phase, 2, 0.0);
    let glance = glances(phase);
    let head = angles(2.0 + sine(phase, 2, 0.2), glance, 1.5 * sine(phase, 1, 0.0));
    body.torso(Vec3::Y * size.pelvis, angles(-9.0, 0.0, 0.0), angles(6.0 - 1.2 * breath, 0.15 * glance, 0.0), head);
    let shin = size.leg - size.thigh;
    body.pose.floor = size.pelvis - size.ankle - shin;
    for (side, ahead) in [(LEFT, 0.1), (RIGHT, -0.04)] {
        let ankle =
            Vec3::new(outwards(side) * (size.stance + 0.05 * size.leg), size.pelvis - shin, size.thigh + ahead * shin);
        body.foot(side, ankle, 6.0, 0.0);
        let [hip, knee, _] = LEGS[side];
        let lap = body.rig.bone_bounds[hip as usize].max.z + 0.06 * size.arm;
        body.rest_hand(
            side,
            body.position(hip).lerp(body.position(knee), 0.5) + Vec3::new(outwards(side) * 0.05 * size.arm, lap, 0.0),
            12.0,
            4.0,
        );
    }
}

/// The counter is level with the waist, and begins a forearm's length ahead.
pub fn wipe(body: &mut Body, phase: f32) {
    let size = body.rig.size;
    let shoulder_height = body.position(ARMS[RIGHT][0]).y - body.pelvis().y + size.pelvis;
    let counter =
        (size.pelvis + 0.15 * size.leg).clamp(shoulder_height - 0.76 * size.arm, shoulder_height - 0.3 * size.arm);
    let across = sine(phase, 4, 0.0);
    let away = sine(phase, 4, 0.25);
    let drift = sine(phase, 1, 0.0);
    let pelvis = Vec3::new(0.012 * (drift - 0.6 * across), -0.002, -0.06) * size.leg + Vec3::Y * size.pelvis;
    let chest = angles(19.0 + 1.6 * away, 5.0 + 3.5 * across + 4.0 * drift, 1.5 * across);
    body.torso(pelvis, angles(7.0, 1.5 * drift, 0.0), chest, angles(30.0, -4.0 + 7.0 * drift + 1.5 * across, 0.0));
    body.stand_at_ease();
    let ahead = (body.position(ARMS[LEFT][0]).z + body.position(ARMS[RIGHT][0]).z) / 2.0;
    let beside = |side: usize| Vec3::new(body.position(ARMS[side][0]).x, counter, ahead);
    // The bracing hand must not move, so it takes nothing from the swaying shoulders.
    let brace = Vec3::new(2.2 * size.stance + 0.17 * size.arm, counter, 0.62 * size.arm);
    let cloth = beside(RIGHT) + Vec3::new(-0.02 + 0.17 * across + 0.12 * drift, 0.0, 0.55 + 0.11 * away) * size.arm;
    body.rest_hand(LEFT, brace, 20.0, 10.0);
    body.rest_hand(RIGHT, cloth, 14.0 + 9.0 * across, 16.0);
}

pub fn crouch(body: &mut Body) {
    let size = body.rig.size;
    let pelvis = Vec3::new(0.0, size.ankle + 0.4 * size.leg, -0.2 * size.leg);
    body.torso(pelvis, angles(22.0, 0.0, 0.0), angles(48.0, 0.0, 0.0), angles(25.0, 0.0, 0.0));
    body.stand_at_ease();
    for side in SIDES {
        body.arm(side, Arm { raise: 58.0, out: 12.0, elbow: 28.0, palm: 60.0, ..Arm::HANGING });
    }
}
