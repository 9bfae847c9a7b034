//! Every time that is written in a gesture follows the `speed` or `duration` that it is played with.

use pegbar::Film;

use crate::support::poses::{Pose, differences, poses};
use crate::support::{Project, assert_no_failures};

/// None of these moves by itself, since blinks and idling keep the shot's time.
const PROP: &str = "kind: prop, file: red.svg";
const ROBOT: &str = "kind: character, file: art/robot.yaml, blink: false";
const PUPPET: &str = "kind: character, blink: false";
const CRAB: &str = "kind: model, file: art/crab.glb, clip: none";
const MANNEQUIN: &str = "kind: model, clip: none";

const INNER: &str = "{actions: [{kind: tween, target: ., property: y, by: 30, start: 0.25, duration: 0.5}]}";

/// The frame at which the gesture starts.
const START: u32 = 12;

/// A film in which `it` plays a gesture with `keys`. The gesture is two seconds long, unless `action` outlasts that.
///
/// A marker moves once `action` is over, to show how long a sequence waits for it.
fn playing(project: &Project, entity: &str, action: &str, keys: &str) -> Film {
    project.film(&format!(
        "{{pegbar: 1, size: [160, 120],
          gestures: {{inner: {INNER}, outer: {{actions: [{{kind: delay, duration: 2}}, {{kind: sequence, children: [
            {action}, {{kind: tween, target: marker, property: x, to: 100, duration: 0.5}}]}}]}}}},
          shots: [{{duration: 5, entities: [{{id: it, {entity}}}, {{id: cup, {PROP}}}, {{id: marker, {PROP}}}],
            actions: [{{kind: play, target: it, animation: outer, start: {START}f, {keys}}}]}}]}}"
    ))
}

/// The poses at each twelfth of a second of the gesture's own time, when that is `step` frames of the film.
fn samples(film: &Film, step: u32) -> Vec<Pose> {
    let mut poses = poses(film, &format!("{START}-{}:{step}", START + 24 * step));
    // The automatic 3D camera frames the whole shot, which differs outside the gesture.
    for pose in &mut poses {
        pose.retain(|name, _| !name.starts_with("camera3d "));
    }
    poses
}

fn first_difference(found: &[Pose], expected: &[Pose]) -> Option<String> {
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        if let Some(difference) = differences(found, expected).first() {
            return Some(format!("{index} twelfths of a second in, {difference}"));
        }
    }
    None
}

/// Each way to play it, with the frames that a twelfth of a second of it then takes.
const BY_SPEED: &[(&str, u32)] = &[("speed: 2", 1), ("speed: 0.5", 4)];
const BY_EITHER: &[(&str, u32)] = &[("speed: 2", 1), ("speed: 0.5", 4), ("duration: 1", 1), ("duration: 4", 4)];

/// Played faster or slower, each action must go through the same poses as at its own speed.
#[track_caller]
fn assert_keeps_pace(entity: &str, ways: &[(&str, u32)], actions: &[&str]) {
    let project = Project::new();
    let idle = samples(&playing(&project, entity, "{kind: delay, duration: 1f}", ""), 2);
    let mut failures = Vec::new();
    for action in actions {
        let expected = samples(&playing(&project, entity, action, ""), 2);
        assert!(first_difference(&idle, &expected).is_some(), "{action} does nothing");
        for &(keys, step) in ways {
            let found = samples(&playing(&project, entity, action, keys), step);
            if let Some(difference) = first_difference(&found, &expected) {
                failures.push(format!("{action} with `{keys}`: {difference}"));
            }
        }
    }
    assert_no_failures(&failures);
}

/// At twice its speed, `action` must be the same as `by_hand` in a gesture that is played as it is written.
#[track_caller]
fn assert_doubles_to(entity: &str, action: &str, by_hand: &str) {
    let project = Project::new();
    let mut found = samples(&playing(&project, entity, action, "speed: 2"), 2);
    let mut expected = samples(&playing(&project, entity, by_hand, ""), 2);
    for pose in found.iter_mut().chain(&mut expected) {
        pose.retain(|name, _| !name.starts_with("marker"));
    }
    assert_eq!(first_difference(&found, &expected), None, "{action}");
}

#[test]
fn starts_durations_delays_and_loops_keep_pace() {
    let actions = [
        "{kind: tween, target: ., property: x, to: 50, start: 0.25, duration: 1}",
        "{kind: set, target: ., property: x, value: 50, start: 0.75}",
        "{kind: delay, start: 0.25, duration: 0.75}",
        "{kind: loop, count: 3, start: 6f, child: {kind: tween, target: ., property: x, by: 9, start: 2f, duration: 6f}}",
        "{kind: parallel, start: 0.25, children: [{kind: tween, target: ., property: y, to: 9, duration: 1}]}",
        "{kind: parallel, children: [{kind: attach, target: cup, to: ., start: 0.25}, \
         {kind: tween, target: ., property: x, to: 90, duration: 1.25}, {kind: detach, target: cup, start: 0.75}]}",
    ];
    assert_keeps_pace(PROP, BY_EITHER, &actions);
}

#[test]
fn presets_keep_pace() {
    let natural = [
        "{kind: play, target: ., animation: hop, start: 0.25}",
        "{kind: play, target: ., animation: shake, args: {duration: 1}, speed: 0.8}",
        "{kind: play, target: ., animation: walk, args: {to: [90, 20], step_s: 0.5}}",
    ];
    assert_keeps_pace(ROBOT, BY_SPEED, &natural);
    assert_keeps_pace(ROBOT, BY_EITHER, &["{kind: play, target: ., animation: hop, duration: 1.25}"]);
    assert_keeps_pace(CRAB, BY_SPEED, &natural[..1]);
}

#[test]
fn gestures_inside_gestures_keep_pace() {
    let actions = [
        "{kind: play, target: ., animation: inner, start: 0.25}",
        "{kind: play, target: ., animation: inner, speed: 0.75}",
        "{kind: play, target: ., animation: inner, duration: 1.25}",
    ];
    assert_keeps_pace(PROP, BY_EITHER, &actions);
}

#[test]
fn an_attachments_slide_keeps_pace() {
    assert_keeps_pace(PROP, BY_EITHER, &["{kind: attach, target: cup, to: ., at: [90, 0], start: 0.25, duration: 1}"]);
}

#[test]
fn an_expressions_blend_keeps_pace() {
    let action = "{kind: expression, target: ., preset: surprised, start: 0.25, duration: 1.25, blend: 0.5}";
    assert_keeps_pace(PUPPET, BY_EITHER, &[action]);
}

#[test]
fn a_rigs_own_animation_keeps_pace() {
    let actions = [
        "{kind: play, target: ., animation: twang, start: 0.25}",
        "{kind: play, target: ., animation: twang, speed: 0.5}",
    ];
    assert_keeps_pace(ROBOT, BY_SPEED, &actions);
}

#[test]
fn a_rigs_own_animation_with_a_duration_keeps_pace() {
    let actions = [
        "{kind: play, target: ., animation: twang, loop: true, duration: 1.25}",
        "{kind: play, target: ., animation: twang, loop: true, duration: 1, speed: 2}",
    ];
    assert_keeps_pace(ROBOT, BY_EITHER, &actions);
}

#[test]
fn a_clips_rate_keeps_pace_and_its_offset_stays() {
    let actions = [
        "{kind: play, target: ., clip: Wave, fade: 0, start: 0.25, loop: false}",
        "{kind: play, target: ., clip: Idle, fade: 0, speed: 0.7, offset: 0.3}",
    ];
    assert_keeps_pace(CRAB, BY_SPEED, &actions);
}

#[test]
fn a_clip_with_a_duration_keeps_pace() {
    let actions = [
        "{kind: play, target: ., clip: Idle, fade: 0, duration: 1, offset: 0.3}",
        "{kind: play, target: ., animation: Idle, fade: 0, duration: 1, speed: 0.7}",
    ];
    assert_keeps_pace(CRAB, BY_EITHER, &actions);
}

#[test]
fn a_clips_fade_keeps_pace() {
    assert_keeps_pace(CRAB, BY_SPEED, &["{kind: play, target: ., clip: Wave, fade: 1, loop: false}"]);
}

#[test]
fn a_plain_until_moves_towards_the_gestures_start() {
    let actions = [
        "{kind: tween, target: ., property: x, to: 50, start: 0.25, until: 1.75}",
        "{kind: play, target: ., animation: hop, until: 1.5}",
        "{kind: play, target: ., animation: walk, args: {to: [90, 0], until: 1.75}}",
        "{kind: expression, target: ., preset: surprised, blend: 0, start: 0.25, until: 1.5}",
    ];
    assert_keeps_pace(PUPPET, BY_SPEED, &actions);
}

/// A fall takes as long as gravity makes it, so these are compared with times that were halved by hand.
fn fall(stop: &str) -> String {
    format!("{{kind: sequence, children: [{{kind: ragdoll, target: .}}, {{kind: stop_ragdoll, target: ., {stop}}}]}}")
}

#[test]
fn the_fade_from_a_ragdoll_keeps_pace() {
    assert_doubles_to(MANNEQUIN, &fall("start: 1, fade: 2"), &fall("start: 0.5, fade: 1"));
}

#[test]
fn a_blend_or_a_fade_that_is_not_written_keeps_its_default() {
    assert_doubles_to(
        PUPPET,
        "{kind: expression, target: ., preset: surprised, start: 1, duration: 2}",
        "{kind: expression, target: ., preset: surprised, start: 0.5, duration: 1, blend: 0.15}",
    );
    assert_doubles_to(
        CRAB,
        "{kind: play, target: ., clip: Idle, start: 1, offset: 0.3}",
        "{kind: play, target: ., clip: Idle, start: 0.5, offset: 0.3, speed: 2, fade: 0.25}",
    );
    assert_doubles_to(MANNEQUIN, &fall("start: 1"), &fall("start: 0.5, fade: 0.25"));
}
