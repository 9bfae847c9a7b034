//! Focus, motion blur, the iris, and the edge of the background.

use super::*;
use crate::support::{Inspect, assert_holds, assert_near};

#[test]
fn a_rack_focus_trades_which_of_two_depths_is_sharp() {
    let entities = [square("red", "at: [0, -30], depth: 0.3"), square("blue", "at: [0, 30]")].join(", ");
    let film =
        shot(&format!("camera: {{focus: red, blur: 4, keys: [{{start: 1, focus: blue}}]}}, entities: [{entities}]"));
    let are_soft = |frame| [-30, 30].map(|y| soft_pixels(&film.frame(frame).unwrap(), y) > 4);
    assert_eq!([are_soft(0), are_soft(12), are_soft(24)], [[false, true], [true, true], [true, false]]);
    assert_holds(&refusal("camera: {blur: 4}"), &["add `focus: ID`"]);
}

#[test]
fn motion_blur_smears_what_is_on_ones_but_not_twos_or_a_set() {
    let slide = "{kind: tween, target: red, property: x, from: -60, to: 60, duration: 6f, easing: linear}";
    let jump = "{kind: set, target: red, property: x, value: 40, start: 3f}";
    let widths = |keys: &str, action: &str| {
        let film = shot(&format!("motion_blur: 180deg, entities: [{}], actions: [{action}]", square("red", keys)));
        [2, 3].map(|frame| soft_pixels(&film.frame(frame).unwrap(), 0) as u32)
    };
    // It goes 20 pixels in a frame, so each of its two edges is drawn out over 10.
    assert_near(widths("", slide), [20, 20], 2.0);
    assert_near(widths("step_hz: 24", slide), [20, 20], 2.0);
    assert_eq!([widths("step_hz: 12", slide), widths("", jump)], [[0, 0]; 2]);
    assert_holds(&refusal("motion_blur: 400deg"), &["360deg"]);
}

#[test]
fn motion_blur_smears_the_3d_layer() {
    let width = |angle: &str| {
        let film = shot(&format!(
            "motion_blur: {angle}, camera3d: {{position: [0, 0, 9], target: [0, 0, 0], view_height: 3}},
            entities: [{{id: b, kind: box}}], background: transparent,
            actions: [{{kind: tween, target: b, property: x, from: -1, to: 1, duration: 4f, easing: linear}}]"
        ));
        let image = film.frame(1).unwrap();
        (-80..80).filter(|&x| (1..255).contains(&pixel(&image, x, -5)[3])).count()
    };
    assert!(width("0") <= 2 && width("180deg") >= 14, "{} {}", width("0"), width("180deg"));
}

#[test]
fn an_iris_closes_on_its_subject_and_opens_in_the_middle_of_a_shot_that_lacks_it() {
    let first = one_shot(&format!("entities: [{}]", square("red", "at: [50, 0]")));
    let second = "- {duration: 2, transition: {kind: iris, on: red, duration: 2, color: blue}}\n";
    let film = project().film(&(first + second));
    assert_eq!(film.frame_count(), 144);
    let across = |frame| [0, 50].map(|x| color(&film, frame, x, 0));
    assert_eq!(
        [across(71), across(90), across(96), across(102)],
        [[WHITE, RED], [BLUE, RED], [BLUE; 2], [WHITE, BLUE]]
    );
    assert_holds(&refusal("transition: {kind: iris, on: nobody}"), &["unknown entity `nobody`"]);
}

#[test]
fn a_camera_that_leaves_its_background_warns_only_in_format_2() {
    let keys = |camera: &str| format!("camera: {{move: {camera}}}, entities: [{}]", square("blue", "scale: 9"));
    assert_holds(&project().film(&in_format_2(&keys("pan_left"))).warning_text(), &["sees past the edge of `blue`"]);
    assert_eq!(project().film(&in_format_2(&keys("push_in"))).warning_text(), "");
    assert_eq!(shot(&keys("pan_left")).warning_text(), "");
}
