//! Actions and presets in pegbar files.

use pegbar::Film;

use crate::support::{Inspect, Project, assert_holds, assert_near, shot};

const ARM: &str = "a/torso/arm_r";

fn acting(actions: &str) -> Film {
    shot(&format!(
        "entities: [{{id: a, kind: character, at: [10, 50], scale: 2}}, {{id: b, kind: prop, file: red.svg}}], actions: [{actions}]"
    ))
}

#[test]
fn a_tween_goes_to_a_value_by_an_amount_or_back_to_rest() {
    let film = acting(
        "{kind: sequence, children: [{kind: tween, target: a, property: x, to: 100, duration: 1},
          {kind: tween, target: a, property: x, by: -30, duration: 24f, easing: linear},
          {kind: tween, target: a, property: x, to: rest, duration: 500ms, start: 0.5s}]}",
    );
    assert_near([12, 24, 36, 59, 72].map(|frame| film.number(frame, "a", "x")), [55.0, 100.0, 85.0, 70.0, 10.0], 1e-9);
}

#[test]
fn sums_of_frames_land_on_their_frame() {
    for count in 1..40 {
        let film = acting(&format!(
            "{{kind: sequence, children: [{{kind: loop, count: {count}, child: {{kind: delay, duration: 1f}}}},
              {{kind: set, target: b, property: x, value: 1}}]}}"
        ));
        assert_eq!([count - 1, count].map(|frame| film.number(frame, "b", "x")), [0.0, 1.0], "after {count}");
    }
}

#[test]
fn a_parallel_ends_with_its_longest_child_and_a_sets_offset_delays_only_itself() {
    let film = acting(
        "{kind: sequence, children: [{kind: parallel, children: [{kind: delay, duration: 1}, {kind: play, target: b, animation: hop}]},
          {kind: set, target: b, property: alpha, value: 0, start: 2}, {kind: set, target: b, property: x, value: 7}]}",
    );
    assert_eq!([23, 24].map(|frame| film.number(frame, "b", "x")), [0.0, 7.0]);
    assert_eq!([71, 72].map(|frame| film.number(frame, "b", "alpha")), [1.0, 0.0]);
}

#[test]
fn a_presets_settling_never_undoes_the_move_after_it() {
    for tenths in 1..20 {
        let film = acting(&format!(
            "{{kind: sequence, start: {}, children: [{{kind: play, target: b, animation: shake}},
              {{kind: tween, target: b, property: x, to: 50, duration: 0.5}}]}}",
            f64::from(tenths) / 10.0
        ));
        assert_eq!(film.number(95, "b", "x"), 50.0);
    }
}

#[test]
fn figures_step_while_the_camera_and_a_smooth_entity_do_not() {
    let film = shot(
        "step_hz: 12, camera: {keys: [{start: 0, easing: linear}, {start: 1, x: 24}]},
         entities: [{id: a, kind: prop, file: red.svg}, {id: b, kind: prop, file: red.svg, step_hz: 0}],
         actions: [{kind: tween, target: a, property: y, to: 24, duration: 1, easing: linear},
                   {kind: tween, target: b, property: y, to: 24, duration: 1, easing: linear}]",
    );
    assert_near(
        [("a", "y"), ("b", "y"), ("root", "pivot_x")].map(|(node, property)| film.number(5, node, property)),
        [4.0, 5.0, 5.0],
        1e-9,
    );
}

#[test]
fn camera_keys_keep_what_they_omit_and_a_lone_key_holds() {
    let film = shot("camera: {keys: [{start: 1, zoom: 2}, {start: 3, x: 100}]}");
    assert_eq!(
        [0, 36, 90].map(|frame| [film.number(frame, "root", "scale_x"), film.number(frame, "root", "pivot_x")]),
        [[2.0, 0.0], [2.0, 12.5], [2.0, 100.0]]
    );
    assert_eq!(shot("camera: {keys: [{start: 2, y: 5}]}").number(0, "root", "pivot_y"), 5.0);
}

#[test]
fn a_walk_reads_its_start_scale_and_view_off_the_timeline() {
    let film = acting(
        "{kind: set, target: a, property: x, value: -100}, {kind: set, target: a, property: view, value: side},
         {kind: play, target: a, animation: walk, args: {distance: 320}, start: 1}",
    );
    // At scale 2 a step is 160 pixels, so this is two steps of 0.4 s.
    assert_eq!([24, 44].map(|frame| film.number(frame, "a", "x")), [-100.0, 220.0]);
    assert!(film.number(33, "a/torso/leg_l", "rotation") > 0.3, "seen from the side, legs swing");
}

#[test]
fn an_unmet_gait_warns_and_falls_back() {
    assert_holds(
        &acting("{kind: play, target: a, animation: walk, args: {gait: profile}}").warning_text(),
        &["`profile` needs", "`legs` is used"],
    );
    assert_holds(
        &acting("{kind: play, target: b, animation: walk, args: {gait: legs}}").warning_text(),
        &["a pair of legs", "`glide` is used"],
    );
}

#[test]
fn face_toward_reads_both_positions_when_it_starts() {
    let film = acting(
        "{kind: play, target: a, animation: face_toward, args: {other: b}},
         {kind: set, target: b, property: x, value: 90, start: 1}, {kind: play, target: a, animation: face_toward, args: {other: b}, start: 2}",
    );
    assert_eq!([12, 48, 60].map(|frame| film.number(frame, "a", "scale_x")), [-2.0, -2.0, 2.0]);
    assert_eq!(film.key(12, "a", "view"), "side");
}

#[test]
fn a_turn_shorter_than_two_steps_swaps_without_vanishing() {
    let film = shot(
        "step_hz: 6, entities: [{id: a, kind: character}], actions: [{kind: play, target: a, animation: turn, args: {to: side, direction: left}}]",
    );
    assert_eq!([3, 4].map(|frame| film.number(frame, "a", "scale_x")), [1.0, -1.0]);
}

#[test]
fn a_tween_on_a_posed_part_holds_until_the_view_changes() {
    let film = acting(
        "{kind: set, target: a, property: view, value: side}, {kind: tween, target: a/arm_r, property: x, to: 99, duration: 1},
         {kind: set, target: a, property: view, value: three_quarter, start: 2}",
    );
    let turned = acting("{kind: set, target: a, property: view, value: three_quarter}").number(0, ARM, "x");
    assert_eq!([47, 48].map(|frame| film.number(frame, ARM, "x")), [99.0, turned]);
}

#[test]
fn angles_are_read_in_their_unit_and_scale_keeps_the_facing() {
    let film = shot(
        "entities: [{id: a, kind: character, facing: left}],
         actions: [{kind: set, target: a/arm_r, property: rotation, value: 90deg}, {kind: set, target: a, property: scale, value: 3}]",
    );
    assert_eq!(film.number(0, ARM, "rotation"), std::f64::consts::FRAC_PI_2);
    assert_eq!(["scale_x", "scale_y"].map(|property| film.number(0, "a", property)), [-3.0, 3.0]);
}

#[test]
fn an_entrance_warns_only_when_its_target_is_already_visible() {
    let entrance = "{kind: play, target: b, animation: pop_in, start: 1}";
    assert_holds(&acting(entrance).warning_text(), &["already visible before its `pop_in`"]);
    assert_eq!(acting(&format!("{{kind: set, target: b, property: scale, value: 0}}, {entrance}")).warning_text(), "");
}

#[test]
fn a_shot_with_tens_of_thousands_of_leaves_keeps_its_values() {
    let film = Project::new().film(
        "{pegbar: 1, shots: [{duration: 20000, entities: [{id: b, kind: prop, file: red.svg}],
          actions: [{kind: loop, count: 40000, child: {kind: tween, target: b, property: x, by: 1, duration: 0.5, easing: linear}}]}]}",
    );
    assert_near([film.number(24 * 15_000 + 6, "b", "x")], [30_000.5], 1e-6);
}

#[test]
fn rotation_rad_takes_bare_radians() {
    assert_eq!(acting("{kind: set, target: b, property: rotation_rad, value: 0.5}").number(0, "b", "rotation"), 0.5);
}
