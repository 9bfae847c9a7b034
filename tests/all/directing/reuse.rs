//! Gestures, sets, included files and continued shots.

use super::{ADA, SQUARE, film, refusal, scene};
use crate::support::{Inspect, Project, assert_holds, assert_near};

const LUNGE: &str = "gestures: {lunge: {params: {lift: 30deg}, actions: [
  {kind: tween, target: ./arm_l, property: rotation, by: $lift, duration: 6f},
  {kind: tween, target: ./arm_r, property: rotation, by: -$lift, duration: 6f},
  {kind: tween, target: ., property: x, by: 10, duration: 6f}]}}";

#[test]
fn a_gesture_takes_parameters_plays_on_any_rig_and_mirrors() {
    let film = film(
        LUNGE,
        &[&format!(
            "duration: 2, entities: [{ADA}, {{id: bot, kind: character, file: art/robot.svg, facing: left}}], actions: [
             {{kind: play, target: ada, animation: lunge}}, {{kind: play, target: bot, animation: lunge, args: {{lift: 1rad}}, duration: 1}}]"
        )],
    );
    let change = |frame, path, property| film.number(frame, path, property) - film.number(0, path, property);
    let arms = |id: &str, frame| {
        ["l", "r"].map(|side| {
            let path = format!("{id}/torso/arm_{side}");
            film.number(frame, &path, "rotation") - film.number(0, &path, "rotation")
        })
    };
    assert_near(arms("ada", 6), [30f64.to_radians(), -30f64.to_radians()], 1e-9);
    assert_near(arms("bot", 12), [0.5, -0.5], 1e-9);
    assert_near([change(30, "ada", "x"), change(30, "bot", "x")], [10.0, -10.0], 1e-9);
}

#[test]
fn a_gesture_that_cannot_be_played_says_why() {
    let circle = "gestures: {a: {actions: [{kind: play, target: ., animation: b}]}, b: {actions: [{kind: play, target: ., animation: a}]}}";
    for (top, play, words) in [
        (LUNGE, "target: p, animation: lunge", &["no part `arm_l`"][..]),
        (LUNGE, "target: ada, animation: lunge, args: {lft: 1deg}", &["`lft`", "`lift`?"]),
        (LUNGE, "target: ada, animation: lung", &["`lunge`?"]),
        (circle, "target: ada, animation: a", &["a → b → a"]),
    ] {
        let keys = format!("duration: 2, entities: [{ADA}, {SQUARE}], actions: [{{kind: play, {play}}}]");
        assert_holds(&refusal(&Project::new(), &scene(top, &[&keys])), words);
    }
}

#[test]
fn an_included_file_lends_its_cast_sets_and_gestures_with_its_own_paths() {
    let project = Project::new();
    project.write("show/blue.svg", project.read("red.svg"));
    let sets =
        format!("sets: {{room: {{entities: [{ADA}, {{id: mat, at: [5, 0]}}], cameras: {{near: {{zoom: 2}}}}}}}}");
    project.write("show/bible.yaml", format!("cast: {{mat: {{kind: prop, file: blue.svg}}}}\n{sets}\n{LUNGE}"));
    let film = project.film(&scene(
        "cast: {include: show/bible.yaml}\nsets: {include: show/bible.yaml}\ngestures: {include: show/bible.yaml}",
        &[
            "duration: 1, set: room, camera: near, actions: [{kind: play, target: ada, animation: lunge}]",
            "duration: 1, set: room, entities: [{id: mat, at: [7, 0]}]",
        ],
    ));
    assert_eq!(
        [("mat", "x"), ("ada", "x"), ("root", "scale_x")].map(|(path, key)| film.number(23, path, key)),
        [5.0, 10.0, 2.0]
    );
    assert_eq!(
        [("mat", "x"), ("ada", "x"), ("root", "scale_x")].map(|(path, key)| film.number(24, path, key)),
        [7.0, 0.0, 1.0]
    );

    project.write("a.yaml", "include: b.yaml");
    project.write("b.yaml", "include: a.yaml");
    assert_holds(&refusal(&project, &scene("", &["include: a.yaml"])), &["b.yaml:1:", "a.yaml → b.yaml → a.yaml"]);
}

#[test]
fn a_continued_shot_opens_on_the_picture_that_the_other_closed_on() {
    let first = format!(
        "id: one, duration: 3, entities: [{ADA}, {SQUARE}], actions: [
         {{kind: attach, target: p, to: ada/hand_r, at: [0, 30], order: behind}},
         {{kind: play, target: ada, animation: lunge}},
         {{kind: play, target: ada, animation: turn, args: {{to: three_quarter, direction: left}}, start: 0.5}},
         {{kind: set, target: ada, property: eyelid, value: CLOSED}},
         {{kind: tween, target: ada, property: tint, to: yellow, duration: 1}}]"
    );
    let second = "id: two, duration: 1, continue: one";
    let third = "duration: 1, continue: two, actions: [{kind: tween, target: ada, property: x, by: 20, duration: 0.5}]";
    let film = film(LUNGE, &[&first, second, third]);
    for frame in [72, 96] {
        let [before, after] = [71, frame].map(|frame| film.frame(frame).unwrap());
        assert!(before.rgba().iter().zip(after.rgba()).all(|(a, b)| a.abs_diff(*b) <= 2), "at frame {frame}");
    }
    assert_near([super::red(&film, 119).0[0]], [super::red(&film, 96).0[0] + 20.0], 0.3);
}

#[test]
fn a_model_continues_where_it_stood_and_restaging_wins() {
    let first = format!(
        "id: one, duration: 4, entities: [{SQUARE}, {ADA}, {{id: m, kind: model}}], actions: [{{kind: set, target: p, property: x, value: 9}},
         {{kind: play, target: m, animation: walk, args: {{to: [1, 0, 0]}}}}, {{kind: play, target: m, clip: Wave, start: 3}}]"
    );
    let film =
        film("", &[&first, "duration: 1, continue: one, entities: [{id: p, at: [-4, 0]}, {id: ada, remove: true}]"]);
    assert_near(["x", "yaw"].map(|key| film.number(96, "m", key)), [1.0, 90.0], 1e-3);
    assert_eq!((film.key(96, "m", "clip").as_str(), film.number(96, "p", "x")), ("Wave", -4.0));
    assert!(film.poses(&96.into(), None).unwrap().all(|(_, nodes)| nodes.iter().all(|node| node.path != "ada")));
}
