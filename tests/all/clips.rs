//! The animator, in scenes and in the library.

use pegbar::{Animator, Film, Model, PoseValue};
use serde_json::json;

use crate::support::glb::Glb;
use crate::support::{Inspect, Project, assert_near, one_shot, own, shot};

fn crab(keys: &str, actions: &str) -> Film {
    shot(&format!("entities: [{{id: c, kind: model, file: art/crab.glb, {keys}}}], actions: [{actions}]"))
}

fn joint(film: &Film, frame: u32, name: &str) -> [f64; 3] {
    let Some(PoseValue::Points(joints)) = film.value(frame, "c", "joints") else { panic!("no joints") };
    joints.into_iter().find(|(joint, _)| joint == name).unwrap().1
}

/// A model of a `hips` and a `tip` one metre along x, with clips that hold it turned about y, and a fall.
fn pointer(project: &Project) {
    let mut file = Glb::new();
    let triangle = file.floats(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    file.push("meshes", json!({"primitives": [{"attributes": {"POSITION": triangle}}]}));
    file.push("nodes", json!({"name": "hips", "mesh": 0, "children": [1]}));
    file.push("nodes", json!({"name": "tip", "translation": [1, 0, 0]}));
    let turned = |degrees: f32| glam::Quat::from_rotation_y(degrees.to_radians()).to_array();
    for (clip, degrees) in [("Rig|Ahead", 0.0), ("Left", 170.0), ("Right", -170.0)] {
        file.keys(clip, 0, "rotation", &[(0.0, turned(degrees)), (1.0, turned(degrees))]);
    }
    file.keys("Fall", 0, "translation", &[(0.0, [0.0; 3]), (1.0, [0.0, 0.0, -2.0])]);
    file.keys("Fall", 0, "rotation", &[(0.0, turned(0.0)), (1.0, turned(90.0))]);
    file.keys("Fall", 1, "rotation", &[(0.0, turned(0.0)), (1.0, turned(90.0))]);
    project.write("pointer.glb", file.bytes());
}

fn pointing(clip: &str, actions: &str) -> Film {
    let project = Project::new();
    pointer(&project);
    project.film(&one_shot(&format!(
        "entities: [{{id: c, kind: model, file: pointer.glb, clip: {clip}}}], actions: [{actions}]"
    )))
}

#[test]
fn a_model_idles_unless_told_otherwise() {
    assert_eq!(crab("", "").key(0, "c", "clip"), "Idle");
    assert_eq!(crab("clip: none", "").value(0, "c", "clip"), None);
    assert_eq!(crab("", "{kind: play, target: c, animation: wave_}").key(0, "c", "clip"), "Wave");
}

#[test]
fn a_clip_loops_or_holds_from_its_offset_at_its_speed() {
    let time =
        |keys: &str| {
            crab("", &format!("{{kind: play, target: c, clip: Wave, offset: 0.25, speed: 2, start: 1, {keys}}}"))
                .number(36, "c", "clip_time")
        };
    assert_near([time(""), time("loop: false")], [0.5, 0.75], 1e-9);
}

#[test]
fn clip_time_is_the_integral_of_its_speed() {
    let film = crab(
        "",
        "{kind: tween, target: c, property: clip_speed, to: 0, duration: 1, easing: linear},
         {kind: set, target: c, property: clip_speed, value: 2, start: 2}, {kind: set, target: c, property: playing, value: false, start: 2.5}",
    );
    assert_near([24, 48, 54, 90].map(|frame| film.number(frame, "c", "clip_time")), [0.5, 0.5, 1.0, 1.5], 1e-9);
}

#[test]
fn poses_step_with_the_shot() {
    let film = crab("step_hz: 12", "");
    assert_near([4, 5, 6].map(|frame| film.number(frame, "c", "clip_time") * 24.0), [4.0, 4.0, 6.0], 1e-9);
}

#[test]
fn a_fade_takes_the_short_arc_and_zero_is_instant() {
    let fading =
        |seconds| pointing("Left", &format!("{{kind: play, target: c, clip: Right, fade: {seconds}, start: 1}}"));
    assert_near(joint(&fading(1), 36, "tip"), [-1.0, 0.0, 0.0], 1e-4);
    assert_near(joint(&fading(0), 24, "tip"), joint(&fading(1), 48, "tip"), 1e-6);
}

#[test]
fn a_fade_that_interrupts_another_has_no_pop() {
    let film = pointing(
        "Ahead",
        "{kind: play, target: c, clip: Left, fade: 2, start: 0.5}, {kind: play, target: c, clip: Ahead, fade: 2, start: 1.5}",
    );
    assert!(joint(&film, 36, "tip")[0] < 0.3);
    for frame in 0..95 {
        assert_near(joint(&film, frame, "tip"), joint(&film, frame + 1, "tip"), 0.12);
    }
}

#[test]
fn a_travelling_cycle_plays_in_place_and_keeps_its_bob() {
    let film = crab("clip: Scuttle", "");
    assert_near(joint(&film, 27, "body"), [0.0, 0.312, 0.0], 1e-5);
}

#[test]
fn kept_travel_adds_up_over_loops_and_outlasts_its_clip() {
    let film = crab(
        "",
        "{kind: play, target: c, clip: Scuttle, in_place: false}, {kind: play, target: c, clip: Idle, start: 2}",
    );
    assert_near([30, 90].map(|frame| joint(&film, frame, "body")[0]), [-1.25, -2.0], 1e-5);
}

#[test]
fn a_fall_keeps_its_motion_unless_told_to_stay() {
    let fallen = |keys: &str| {
        joint(&pointing("Ahead", &format!("{{kind: play, target: c, clip: Fall, loop: false, {keys}}}")), 48, "hips")[2]
    };
    assert_near([fallen(""), fallen("in_place: true")], [-2.0, 0.0], 1e-6);
}

#[test]
fn height_position_yaw_and_morphs_place_the_model() {
    let film = crab(
        "clip: none, height: 2, position: [1, 3, 0], yaw: 90",
        "{kind: set, target: c, property: Puff, value: 0.5, start: 1}",
    );
    let Some(PoseValue::Bounds([min, max])) = film.value(0, "c", "bounds") else { panic!("no bounds") };
    assert_near([min[1], max[1] - min[1]], [3.0, 2.0], 0.01);
    assert!(joint(&film, 0, "eye.L")[0] > 1.3, "it faces along x");
    assert_eq!([23, 24].map(|frame| film.number(frame, "c", "morph.Puff")), [0.0, 0.5]);
}

#[test]
fn the_librarys_animator_agrees_with_a_scene() {
    let mut animator = Animator::new(&Model::open(own("scenes/art/crab.glb")).unwrap());
    animator.advance(0.5);
    animator.play("Wave").unwrap();
    animator.advance(0.125);
    let film = crab("", "{kind: play, target: c, clip: Wave, start: 0.5}");
    for (name, position) in animator.pose().joints() {
        assert_near(position.map(f64::from), joint(&film, 15, &name), 1e-6);
    }
    animator.playing = false;
    animator.advance(9.0);
    assert_eq!((animator.time(), animator.clips().len()), (0.125, 3));
    assert!(animator.play("Fly").unwrap_err().message().contains("Scuttle"));
}

#[test]
fn a_figure_that_has_travelled_turns_where_it_stands() {
    let film = crab(
        "",
        "{kind: play, target: c, clip: Scuttle, in_place: false}, {kind: set, target: c, property: yaw, value: 90, start: 2}",
    );
    assert_near(joint(&film, 72, "body"), [-2.0, 0.3, 1.0], 1e-4);
}

#[test]
fn a_fall_is_not_added_to_the_clip_that_begins_where_it_ends() {
    let film = pointing(
        "Ahead",
        "{kind: play, target: c, clip: Fall, loop: false, in_place: false},
        {kind: play, target: c, clip: Fall, loop: false, offset: 1, start: 2}",
    );
    assert_near([joint(&film, 72, "hips")[2]], [-2.0], 1e-6);
}
