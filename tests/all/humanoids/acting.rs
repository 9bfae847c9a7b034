//! Looks, presets and upper-body clips, on top of what is playing.

use super::*;

fn look(keys: &str) -> String {
    format!("{{kind: look_at, target: m, start: 0.5, {keys}}}")
}

#[test]
fn a_look_is_smooth_keeps_to_its_limit_and_lets_go_beyond_it() {
    let free = track(3.0, "", "", "");
    for (degrees, keys, expected) in [
        (50.0f32, "", Some(50.0f32)),
        (95.0, "", Some(75.0)),
        (105.0, "", None),
        (50.0, "ik: {look_limit: 30}", Some(30.0)),
    ] {
        let ahead = |degrees: f32| Quat::from_rotation_y(degrees.to_radians()) * Vec3::Z;
        let m = track(3.0, keys, "", &look(&format!("toward: {}", ahead(degrees) * 1000.0)));
        let off = degrees_between(m.gaze(71), expected.map_or(free.gaze(71), ahead));
        assert!(off < 0.5, "{degrees} {keys}: {off}");
        assert!((1..72).all(|frame| degrees_between(m.gaze(frame), m.gaze(frame - 1)) < 10.0));
    }
}

#[test]
fn the_chest_takes_a_fifth_of_a_look() {
    let rest = Model::mannequin().rest_pose();
    let turned = rest.looking_at([1000.0, 1.6, 1000.0], 75.0).unwrap();
    let shoulders = |pose: &ModelPose| at(pose, Role::UpperArmL) - at(pose, Role::UpperArmR);
    assert!((degrees_between(shoulders(&rest), shoulders(&turned)) - 9.0).abs() < 0.1);
}

#[test]
fn within_reacts_only_while_the_other_is_close() {
    let (cat, passes) = (
        "{id: cat, kind: box, position: [2, 1.6, 9]}",
        "{kind: tween, target: cat, property: z, to: 1, duration: 0.5, start: 1}, {kind: set, target: cat, property: z, value: 9, start: 3.5}",
    );
    let free = track(6.0, "", "", "");
    let m = track(6.0, "", cat, &format!("{passes}, {}", look("toward: cat, within: 3")));
    assert!(degrees_between(m.gaze(80), Vec3::new(2.0, 0.0, 1.0)) < 2.0);
    assert!([20, 143].iter().all(|&frame| degrees_between(m.gaze(frame), free.gaze(frame)) < 0.1));
    let m = track(
        6.0,
        "",
        cat,
        &format!("{passes}, {{kind: play, target: m, animation: face_toward, args: {{other: cat, within: 3}}}}"),
    );
    assert_eq!([20, 80, 143].map(|frame| m.number(frame, "yaw").round()), [0.0, 63.0, 0.0]);
}

#[test]
fn two_figures_can_look_at_each_other_and_one_at_the_camera() {
    let other = "{id: o, kind: model, position: [1, 0, 2], yaw: 180, height: 1}";
    let m = track(3.0, "", other, &format!("{}, {{kind: look_at, target: o, toward: m}}", look("toward: o")));
    assert!(degrees_between(m.gaze(70), Vec3::new(1.0, -0.69, 2.0)) < 3.0, "{}", m.gaze(70));
    let m = track(
        3.0,
        "",
        "",
        &format!("{}, {{kind: look_at, target: m, toward: null, start: 2}}", look("toward: camera3d")),
    );
    assert!(m.gaze(47).x > 0.35 && m.gaze(71).x < 0.1);
}

#[test]
fn presets_play_on_top_of_the_clip_and_leave_nothing_behind() {
    let free = track(2.0, "ik: {feet: true}", FLOOR, "");
    type Measure = fn(&Track, usize) -> f32;
    let height: Measure = |m, frame| m.bounds(frame)[1].y;
    let presets: [(&str, Measure, f32); 7] = [
        ("hop", |m, frame| m.role(frame, "foot_l").y, 1.75 * 40.0 / 300.0),
        ("hop, args: {height: 0.5}", |m, frame| m.number(frame, "y"), 0.5),
        ("shake, args: {amplitude: 0.1, cycles: 1, duration: 0.75}", |m, frame| m.role(frame, "hips").x, 0.1),
        ("squash_stretch, duration: 0.75", height, 0.35),
        ("nod", |m, frame| m.gaze(frame).y, 0.18),
        ("speech_pulse, args: {strength: 0.5, attack: 2f}", height, 0.13),
        ("point", |m, frame| m.role(frame, "hand_r").z, 0.48),
    ];
    for (preset, measure, peak) in presets {
        let m = track(
            2.0,
            "ik: {feet: true}",
            FLOOR,
            &format!("{{kind: play, target: m, start: 0.5, animation: {preset}}}"),
        );
        let most = (0..48).map(|frame| (measure(&m, frame) - measure(&free, frame)).abs()).fold(0.0, f32::max);
        assert!((most - peak).abs() < 0.06 * peak, "{preset}: {most}");
        assert_eq!(m.0[47], free.0[47], "{preset}");
    }
}

#[test]
fn any_model_can_pop_in_and_turn() {
    let actions = "{kind: set, target: m, property: scale, value: 0}, {kind: play, target: m, animation: pop_in, start: 0.5}, \
                   {kind: play, target: m, animation: turn, args: {to: side, direction: left}, start: 1}, \
                   {kind: play, target: m, animation: turn, args: {to: 200}, start: 1.5}";
    for keys in ["file: art/crab.glb, scale: 2", "scale: 2, ik: {feet: true}"] {
        let m = track(2.0, keys, FLOOR, actions);
        assert_eq!(
            [m.number(6, "scale"), m.number(24, "scale"), m.number(34, "yaw"), m.number(47, "yaw")],
            [0.0, 2.0, -90.0, 200.0]
        );
    }
}

#[test]
fn an_arm_points_at_what_it_is_told() {
    for (target, arm) in [("m", "l"), ("m/arm_r", "r")] {
        let m = track(
            1.0,
            "",
            "",
            &format!("{{kind: play, target: {target}, animation: point, args: {{toward: [3, 3, 4]}}}}"),
        );
        let [shoulder, wrist] = ["upper_arm", "hand"].map(|role| m.role(14, &format!("{role}_{arm}")));
        assert!(degrees_between(wrist - shoulder, Vec3::new(3.0, 3.0, 4.0) - shoulder) < 1.0);
    }
}

#[test]
fn a_clip_on_the_upper_body_leaves_the_legs_to_walk() {
    let free = track(3.0, "clip: Walk", "", "");
    let m = track(3.0, "clip: Walk", "", "{kind: play, target: m, clip: Wave, body: upper, start: 0.5, duration: 1}");
    assert_eq!(m.path("foot_l"), free.path("foot_l"));
    assert!(m.role(30, "hand_r").y > 1.4 && m.role(60, "hand_r") == free.role(60, "hand_r"));

    let mut animator = pegbar::Animator::new(&Model::mannequin());
    animator.play("Sit").and(animator.play_upper(Some("Wave"))).unwrap();
    animator.advance(1.0);
    assert!(at(&animator.pose(), Role::HandR).y > 1.4 && at(&animator.pose(), Role::ShinL).z > 0.3);
}
