//! Painting an entity or a part just after another.

use super::*;
use crate::support::{Inspect, assert_holds};

fn after(target: &str, leader: &str, frame: u32) -> String {
    format!("{{kind: set, target: {target}, property: paint_after, value: {leader}, start: {frame}f}}")
}

/// Red, blue and the table, from back to front and all over the middle.
fn pile(actions: &[String]) -> String {
    let entities = [prop("red", 0, 0), prop("blue", 0, 0), prop("table", 0, 0)];
    format!("entities: [{}], actions: [{}]", entities.join(", "), actions.join(", "))
}

#[test]
fn it_is_set_and_undone_by_rest_or_null() {
    let film = shot(&pile(&[
        after("red", "table", 1),
        after("red", "rest", 2),
        after("red", "table", 3),
        after("red", "null", 4),
    ]));
    assert_eq!([0, 1, 2, 3, 4].map(|frame| color(&film, frame, 0, 0)), [GREEN, RED, GREEN, RED, GREEN]);
    assert_eq!(film.key(1, "red", "paint_after"), "table");
    assert_eq!(film.value(2, "red", "paint_after"), None);
}

#[test]
fn a_leader_is_moved_before_its_follower_and_a_circle_ends() {
    for actions in
        [[after("red", "table", 0), after("blue", "red", 0)], [after("blue", "table", 0), after("red", "table", 0)]]
    {
        assert_eq!(color(&shot(&pile(&actions)), 0, 0, 0), BLUE, "{actions:?}");
    }
    assert_eq!(color(&shot(&pile(&[after("red", "blue", 0), after("blue", "table", 0)])), 0, 0, 0), RED);
    let circle = shot(&pile(&[after("red", "blue", 0), after("blue", "table", 0), after("table", "red", 0)]));
    assert_eq!(color(&circle, 0, 25, 0), GREEN);
    assert!([RED, BLUE, GREEN].contains(&color(&circle, 0, 0, 0)));
}

#[test]
fn two_figures_limbs_interleave() {
    // Each arm is tinted black, and reaches across the other's body.
    let scene = |order: &[String]| {
        let figure = |id, x, facing| {
            format!(
                "{{id: {id}, kind: character, at: [{x}, 130], view: side, facing: {facing}, puppet: {{build: regular, hair: short}}}}"
            )
        };
        let set = |target: &str, property, value| {
            format!("{{kind: set, target: {target}, property: {property}, value: {value}}}")
        };
        let mut actions = vec![
            set("a/arm_l", "rotation", "-60deg"),
            set("a/arm_l", "tint", "black"),
            set("b", "tint", "blue"),
            set("b/arm_l", "tint", "red"),
        ];
        actions.extend_from_slice(order);
        let entities = [figure("a", -30, "right"), figure("b", 30, "left")];
        shot(&format!("entities: [{}], actions: [{}]", entities.join(", "), actions.join(", ")))
    };
    let is_black = |film: &Film, x, y| color(film, 0, x, y)[..3] == [0; 3];
    let on_body_and_on_arm = |film: Film| [is_black(&film, 14, -23), is_black(&film, 31, -15)];
    assert_eq!(on_body_and_on_arm(scene(&[])), [false, false]);
    assert_eq!(on_body_and_on_arm(scene(&[after("a/arm_l", "b/head", 0)])), [true, false]);
    assert_eq!(on_body_and_on_arm(scene(&[after("a/arm_l", "b", 0)])), [true, true]);
    // The arm that has gone round `b` does not draw the other arm forward with it.
    assert_eq!(on_body_and_on_arm(scene(&[after("a/arm_l", "b", 0), after("b/arm_l", "a", 0)])), [true, true]);
}

#[test]
fn a_thing_held_in_front_follows_its_holder_forward() {
    let held = "{kind: attach, target: blue, to: red, order: front}".to_owned();
    assert_eq!(color(&shot(&pile(&[held.clone(), after("red", "table", 0)])), 0, 0, 0), BLUE);
    assert_eq!(color(&shot(&pile(&[held, after("blue", "table", 0)])), 0, 0, 0), BLUE);
}

#[test]
fn it_is_carried_across_a_cut_unless_its_leader_has_left() {
    let film = project().film(&format!(
        "{{pegbar: 1, size: [160, 120], shots: [{{id: a, duration: 1f, {}}}, {{continue: a, duration: 1f}},
          {{continue: a, duration: 1f, entities: [{{id: table, remove: true}}]}}]}}",
        pile(&[after("red", "table", 0)])
    ));
    assert_eq!([1, 2].map(|frame| color(&film, frame, 0, 0)), [RED, BLUE]);
}

#[test]
fn what_cannot_be_done_is_refused_with_a_next_step() {
    let entities = "entities: [{id: a, kind: character}, {id: t, kind: text, text: x, layer: overlay}]";
    for (action, words) in [
        (after("a/arm_l", "a/hand_l", 0), "would move with it"),
        (after("a", "root", 0), "not painted"),
        (after("a", "t", 0), "another layer"),
        (after("a", "b", 0), "unknown entity `b`"),
        (after("a", "[1, 2]", 0), "an entity or a part"),
        (after("root", "a", 0), "has no property"),
        ("{kind: tween, target: a, property: paint_after, to: t, duration: 1}".into(), "use a `set`"),
    ] {
        assert_holds(&refusal(&format!("{entities}, actions: [{action}]")), &[words]);
    }
}
