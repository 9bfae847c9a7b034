//! How cut-outs walk, run, turn and look.

use glam::DVec2;

use super::{FIGURES, Take, act, distance_between, in_turn, least, most, scene};
use crate::support::assert_near;

fn ada(figure: &str) -> String {
    format!("{{id: ada, kind: character, at: [0, 300], {figure}}}")
}

/// The runs of equal keys, in order.
fn phases(mut keys: Vec<&str>) -> Vec<&str> {
    keys.dedup();
    keys
}

#[test]
fn a_walk_holds_each_foot_still_while_it_is_down_and_faces_its_way() {
    for build in ["regular", "squat", "tall", "stick"] {
        let figure = format!("puppet: {{build: {build}}}, view: side, facing: left");
        let take = Take::of(&in_turn(&ada(&figure), &[act("ada", "walk", "to: [-600, 300]")]));
        for foot in ["ada/foot_l", "ada/foot_r"] {
            let path = take.path(foot);
            let is_down = |pair: &&[DVec2]| pair.iter().all(|ankle| ankle.y > path[0].y - 0.2);
            let slips: Vec<f64> = path.windows(2).filter(is_down).map(|pair| (pair[1].x - pair[0].x).abs()).collect();
            // It is flat for only part of its time on the ground, between its heel and its toe.
            assert!(slips.len() > path.len() / 5, "{build}: {foot} is seldom down");
            assert!(most(slips) < 0.5, "{build}: {foot} slips");
        }
        assert_near([take.path("ada")[take.last()].x], [-600.0], 0.5);
    }
    let take = Take::of(&in_turn(&ada("view: front"), &[act("ada", "walk", "distance: -400")]));
    let middle = take.last() / 2;
    assert!(take.numbers("ada", "scale_x")[middle] < 0.0);
    assert_ne!(take.keys("ada", "view")[middle], "front");
}

#[test]
fn a_walk_can_open_at_speed_and_a_run_is_faster() {
    let travel = |name: &str, more: &str| {
        Take::of(&in_turn(&ada("view: side"), &[act("ada", name, &format!("distance: 800{more}"))])).numbers("ada", "x")
    };
    let walk = travel("walk", "");
    let moving = travel("walk", ", moving: true");
    let cruising = (moving[36] - moving[12]) / 24.0;
    assert!(moving[2] - moving[0] > 1.6 * cruising);
    assert!(walk[2] - walk[0] < cruising);
    assert!(travel("run", "").len() < walk.len() * 2 / 3);
}

#[test]
fn a_walk_stops_beside_a_thing_or_out_of_sight() {
    for figure in FIGURES {
        let entities = format!("{{id: table, kind: prop, file: art/table.svg, at: [500, 247]}}, {}", ada(figure));
        let beside = Take::of(&in_turn(&entities, &[act("ada", "walk", "to: table")]));
        assert!((330.0..460.0).contains(&beside.path("ada")[beside.last()].x), "{figure}");
        let gone = Take::of(&in_turn(&entities, &[act("ada", "run", "to: off_left")]));
        assert!(gone.path("ada")[gone.last()].x < -1000.0, "{figure}");
    }
}

#[test]
fn a_turn_goes_through_the_views_with_a_blink_unless_it_is_a_flip() {
    let turn = |more: &str| {
        Take::of(&in_turn(&ada("view: side"), &[act("ada", "turn", &format!("to: side, direction: left{more}"))]))
    };
    let narrowest = |take: &Take| least(take.numbers("ada", "scale_x").iter().map(|scale| scale.abs()));
    let take = turn("");
    assert_eq!(phases(take.keys("ada", "view")), ["side", "three_quarter", "front", "three_quarter", "side"]);
    assert!(narrowest(&take) > 0.9);
    assert!(take.keys("ada/eye_l", "eyelid").contains(&"CLOSED"));
    assert!(take.numbers("ada", "scale_x")[take.last()] < 0.0);
    assert!(narrowest(&turn(", style: flip")) < 0.5);
}

#[test]
fn a_look_leads_with_the_eyes_and_then_turns_the_head() {
    let entities =
        format!("{}, {{id: dot, kind: prop, file: red.svg, at: [700, 60]}}", ada("view: front, blink: false"));
    let look = "{kind: look_at, target: ada, toward: dot, start: 0.5}";
    let take = Take::of(&scene(&format!("duration: 2, entities: [{entities}], actions: [{look}]")));
    let pupil = take.numbers("ada/pupil_l", "x");
    let eyes_move = pupil.iter().position(|x| x - pupil[0] > 1.5).unwrap();
    // The mouth of a turned head is well to one side.
    let mouth = take.numbers("ada/mouth", "x");
    let head_turns = mouth.iter().position(|x| x - mouth[0] > 10.0).unwrap();
    assert!((12..head_turns).contains(&eyes_move), "the eyes go at {eyes_move} and the head at {head_turns}");
    assert_eq!(phases(take.keys("ada", "view")), ["front"]);
    assert!(most(distance_between(&take.path("ada/foot_l")[1..], &take.path("ada/foot_l"))) < 0.01);
}

#[test]
fn a_held_text_does_not_mirror_with_its_holder() {
    let entities = format!("{}, {{id: sign, kind: text, text: Stop, size: 30, at: [60, 200]}}", ada("view: side"));
    let actions =
        ["{kind: attach, target: sign, to: ada/hand_l}".to_owned(), act("ada", "turn", "to: side, direction: left")];
    let take = Take::of(&in_turn(&entities, &actions));
    assert!(take.path("sign")[take.last()].x < 0.0);
    let scales = ["scale_x", "scale_y"].map(|axis| take.numbers("sign", axis));
    assert!(least(scales[0].iter().zip(&scales[1]).map(|(x, y)| x * y)) > 0.0);
}
