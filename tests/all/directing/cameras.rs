//! Cameras that are given a subject.

use super::{film, red, refusal, scene};
use crate::support::{Project, assert_holds, assert_near, shot};

const SQUARES: &str = "entities: [{id: p, kind: prop, file: red.svg, at: [300, 100]}, {id: q, kind: prop, file: red.svg, at: [600, 100]}]";

#[test]
fn a_framed_subject_is_centred_and_fills_its_share() {
    assert_eq!(red(&shot(&format!("camera: {{frame: p, fill: 0.5}}, {SQUARES}")), 0), ([0.0, 0.0], 60 * 60));
    assert_eq!(red(&shot(&format!("camera: {{frame: [p, q], fill: 1}}, {SQUARES}")), 0), ([0.0, 0.0], 2 * 10 * 10));
    let aside = shot(&format!("camera: {{frame: p, zoom: 1, offset: [0.25, 0]}}, {SQUARES}"));
    assert_eq!(red(&aside, 0), ([40.0, 0.0], 20 * 20));
}

#[test]
fn moves_and_keys_start_from_the_framing() {
    let named = "cameras: {near: {frame: p, fill: 0.4}}";
    let pushed = film(named, &[&format!("duration: 4, camera: {{camera: near, move: push_in}}, {SQUARES}")]);
    assert_eq!([0, 95].map(|frame| red(&pushed, frame)), [([0.0, 0.0], 48 * 48), ([0.0, 0.0], 60 * 60)]);

    // A key frames its subject where that is at the key's time.
    let chased = shot(&format!(
        "camera: {{keys: [{{frame: p, zoom: 1}}, {{start: 1, frame: p, zoom: 1}}]}}, {SQUARES}, actions: [{{kind: set, target: p, property: y, value: 500, start: 0.5}}]"
    ));
    assert_eq!([0, 24].map(|frame| red(&chased, frame).0), [[0.0; 2]; 2]);
}

#[test]
fn a_following_camera_keeps_up() {
    let film = shot(&format!(
        "camera: {{follow: q}}, {SQUARES}, actions: [{{kind: tween, target: q, property: x, by: 900, duration: 5, easing: linear}}]"
    ));
    for frame in [0, 17, 60, 95] {
        assert_near(red(&film, frame).0, [0.0; 2], 0.6);
    }
}

#[test]
fn an_unknown_subject_or_camera_is_named() {
    for (camera, words) in [("{frame: pp}", &["`pp`", "`p`"][..]), ("naer", &["`naer`", "`near`?"])] {
        let keys = format!("duration: 1, camera: {camera}, {SQUARES}");
        assert_holds(&refusal(&Project::new(), &scene("cameras: {near: {zoom: 2}}", &[&keys])), words);
    }
}
