//! `attach` and `detach`.

use super::{ADA, SQUARE, film, red, refusal, scene};
use crate::support::{Inspect, Project, assert_holds, assert_near, shot};

#[test]
fn a_prop_is_handed_over_and_put_down_with_no_jump() {
    let film = shot(
        "entities: [{id: a, kind: character, at: [-40, 50], scale: 0.3}, {id: b, kind: character, at: [40, 50], scale: 0.2, facing: left},
         {id: p, kind: prop, file: red.svg, at: [-20, -10], scale: 0.5}], actions: [
         {kind: set, target: a/arm_r, property: rotation, value: -70deg},
         {kind: attach, target: p, to: a/hand_r, start: 6f},
         {kind: tween, target: a, property: x, by: 25, duration: 6f, start: 12f},
         {kind: attach, target: p, to: b/hand_l, start: 24f},
         {kind: tween, target: a, property: x, by: -25, duration: 6f, start: 30f},
         {kind: tween, target: b, property: y, by: -15, duration: 6f, start: 30f},
         {kind: detach, target: p, start: 48f},
         {kind: tween, target: b, property: x, by: 15, duration: 6f, start: 50f},
         {kind: tween, target: p, property: y, by: 30, duration: 6f, start: 60f}]",
    );
    for (frames, place) in [
        (&[5, 6, 12][..], [-20.0, -10.0]),
        (&[23, 24, 30], [5.0, -10.0]),
        (&[47, 48, 59], [5.0, -25.0]),
        (&[70], [5.0, 5.0]),
    ] {
        frames.iter().for_each(|&frame| assert_eq!(red(&film, frame), (place, 100), "at frame {frame}"));
    }
}

#[test]
fn order_puts_a_prop_behind_or_before_its_holder() {
    let showing = |holder: &str, order: &str| {
        let attach = format!("{{kind: attach, target: p, to: ada/{holder}, at: [0, -40], order: {order}}}");
        red(&shot(&format!("entities: [{SQUARE}, {ADA}], actions: [{attach}]")), 0).1
    };
    assert!(showing("head", "front") >= 19 * 19 && showing("head", "behind") < 40);
    assert!(showing("hand_r", "front") >= 19 * 19, "the sleeve shows through it");
}

#[test]
fn a_solid_rides_on_a_bone_and_stays_where_it_is_let_go() {
    let film = shot(
        "entities: [{id: m, kind: model}, {id: cup, kind: box, size: [0.1, 0.1, 0.1], position: [-0.25, 0.8, 0]}], actions: [
         {kind: attach, target: cup, to: m/hand_r, start: 6f}, {kind: play, target: m, clip: Wave, start: 12f},
         {kind: detach, target: cup, start: 48f}, {kind: tween, target: m, property: x, by: 2, duration: 1, start: 48f}]",
    );
    let place = |frame| ["x", "y", "z"].map(|axis| film.number(frame, "cup", axis));
    assert_near(place(6), place(5), 1e-4);
    assert!(place(47)[1] > 1.3, "{:?}", place(47));
    assert_near(place(48), place(47), 0.08);
    assert_near(place(90), place(48), 1e-4);
}

#[test]
fn flat_art_rides_on_the_bone_of_a_model_on_the_stage() {
    let film = shot(
        "entities: [{id: m, kind: model, at: [0, 55], height: 100px}, {id: p, kind: prop, file: red.svg, at: [-14, 10], scale: 0.5}],
         actions: [{kind: attach, target: p, to: m/hand_r, start: 6f}, {kind: play, target: m, clip: Wave, start: 12f}]",
    );
    assert_near(red(&film, 6).0, red(&film, 5).0, 0.1);
    assert!(red(&film, 40).0[1] < -20.0, "{:?}", red(&film, 40));
}

#[test]
fn a_hold_that_cannot_be_is_refused() {
    for (actions, words) in [
        ("{kind: attach, target: p, to: ada/hand}", &["no part `hand`"][..]),
        ("{kind: attach, target: p, to: ada/head}, {kind: attach, target: ada, to: p}", &["scene.yaml:5:", "hold"]),
    ] {
        let keys = format!("duration: 1, entities: [{ADA}, {SQUARE}], actions: [{actions}]");
        assert_holds(&refusal(&Project::new(), &scene("", &[&keys])), words);
    }
}

#[test]
fn a_card_is_a_target_by_its_id() {
    let entities = "entities: [{id: p, kind: prop, file: red.svg, position: [0, 0, 0]}]";
    let film = film(
        "",
        &[&format!("duration: 1, {entities}, actions: [{{kind: set, target: p/card, property: z, value: 2}}]")],
    );
    assert_eq!(film.number(0, "p/card", "z"), 2.0);
}
