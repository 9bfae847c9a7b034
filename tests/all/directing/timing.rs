//! Anchors, and shots that find their own length.

use super::{ADA, SQUARE, film, refusal, scene};
use crate::support::{Inspect, Project, assert_holds, assert_near, shot};

const LINE: &str = "dialogue: [{id: hello, speaker: ada, text: Hello, start: 0.5, duration: 1}]";

#[test]
fn a_time_may_hang_from_a_line_an_action_or_the_end() {
    for (anchor, frame) in
        [("hello.start", 12), ("hello.end+6f", 42), ("hello.end - 0.25", 30), ("end-0.5", 84), ("slide.end+1f", 49)]
    {
        let film = shot(&format!(
            "entities: [{ADA}, {SQUARE}], {LINE}, actions: [{{kind: set, target: p, property: y, value: 9, start: {anchor}}},
             {{id: slide, kind: tween, target: p, property: x, to: 5, duration: 0.5, start: hello.end}}]"
        ));
        assert_eq!([frame - 1, frame].map(|frame| film.number(frame, "p", "y")), [0.0, 9.0], "{anchor}");
    }
}

#[test]
fn lines_and_camera_keys_hang_from_a_walk_whose_length_depends_on_its_distance() {
    for distance in [100, 400] {
        let film = film(
            "",
            &[&format!(
                "duration: {{auto: true, tail: 0.5}}, entities: [{ADA}], camera: {{keys: [{{start: 0}}, {{start: go.end, x: 70}}]}},
                 actions: [{{id: go, kind: play, target: ada, animation: walk, args: {{to: [{distance}, 20]}}}}],
                 dialogue: [{{speaker: ada, text: Here, start: go.end+1, duration: 1}}]"
            )],
        );
        let arrival = film.lines()[0].start - 1.0;
        let frame = (arrival * 24.0 - 1e-6).ceil() as u32;
        assert_near([film.number(frame, "ada", "x"), film.number(frame, "ada", "y")], [distance.into(), 20.0], 1e-6);
        assert!(film.number(frame - 3, "ada", "x") < distance.into());
        assert_eq!(film.number(frame, "root", "pivot_x"), 70.0);
        assert_eq!((film.frame_count(), film.warning_text()), (frame + 60, String::new()));
    }
}

#[test]
fn until_sets_when_a_tween_or_a_walk_arrives() {
    for action in [
        "kind: tween, property: x, to: 60, easing: linear, until: hello.end",
        "kind: play, animation: walk, args: {to: [60, 50]}, until: hello.end",
        "kind: play, animation: walk, args: {to: [60, 50], until: hello.end}",
    ] {
        let film = shot(&format!("entities: [{ADA}], {LINE}, actions: [{{target: ada, start: 0.25, {action}}}]"));
        let [waiting, nearly, there] = [6, 33, 36].map(|frame| film.number(frame, "ada", "x"));
        assert!(waiting == 0.0 && nearly < 60.0 && (there - 60.0).abs() < 1e-6, "{action}: {waiting} {nearly} {there}");
    }
}

#[test]
fn what_hangs_from_the_end_does_not_lengthen_an_automatic_shot() {
    let keys = format!(
        "duration: auto, entities: [{ADA}], {LINE}, actions: [{{kind: tween, target: ada, property: alpha, to: 0, duration: 0.5, start: end-0.5}}]"
    );
    let film = film("", &[&keys]);
    assert_eq!((film.frame_count(), film.number(24, "ada", "alpha")), (36, 1.0));
}

#[test]
fn a_bad_anchor_is_explained() {
    for (actions, words) in [
        (
            "{id: a, kind: delay, duration: 1, start: b.end}, {id: b, kind: delay, duration: 1, start: a.end}",
            &["a.end", "b.end", "→"][..],
        ),
        ("{kind: delay, duration: 1, start: helo.end}", &["`helo`", "`hello`?"]),
        ("{kind: delay, duration: 1, start: hello.stop}", &["`hello.stop`", "ID.end"]),
        ("{id: hello, kind: delay, duration: 1}, {kind: delay, duration: 1, start: hello.end}", &["`hello`"]),
        ("{kind: set, target: ada, property: x, value: 1, start: hello.start-2}", &["before"]),
    ] {
        let keys = format!("duration: 4, entities: [{ADA}], {LINE}, actions: [{actions}]");
        assert_holds(&refusal(&Project::new(), &scene("", &[&keys])), words);
    }
}

#[test]
fn running_past_the_shot_is_a_warning() {
    let film = shot(&format!(
        "entities: [{ADA}], dialogue: [{{speaker: ada, text: Late, start: 3.5, duration: 2}}],
         actions: [{{kind: play, target: ada, animation: hop, start: end-0.1}}]"
    ));
    assert_eq!(film.warnings().len(), 2, "{}", film.warning_text());
}
