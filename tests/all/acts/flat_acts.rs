//! What cut-outs do with things, seats and each other.

use glam::DVec2;

use super::{FIGURES, Take, act, distance_between, in_turn, least, most, scene, wander};
use crate::support::poses::{differences, pose};
use crate::support::{Project, assert_near};

const TABLE: &str = "{id: table, kind: prop, file: art/table.svg, at: [300, 247]}";
const MUG: &str = "{id: mug, kind: prop, file: art/mug.svg, at: [300, 179]}";
const STOOL: &str = "{id: stool, kind: prop, file: art/stool.svg, at: [-300, 273]}";

fn ada(figure: &str) -> String {
    format!("{{id: ada, kind: character, at: [0, 300], {figure}}}")
}

/// From each frame's `point` to the nearer of a figure's wrists.
fn from_hands(take: &Take, who: &str, point: &[DVec2]) -> Vec<f64> {
    let [left, right] = ["l", "r"].map(|side| distance_between(&take.path(&format!("{who}/hand_{side}")), point));
    left.iter().zip(right).map(|(left, right)| left.min(right)).collect()
}

#[test]
fn a_thing_moves_only_in_a_hand_stays_upright_and_is_left_where_it_is_put() {
    for figure in FIGURES {
        let actions = [act("ada", "pick_up", "what: mug"), act("ada", "put_down", "on: stool")];
        let take = Take::of(&in_turn(&format!("{TABLE}, {STOOL}, {MUG}, {}", ada(figure)), &actions));
        let mug = take.path("mug");
        let from_hand = from_hands(&take, "ada", &mug);
        let views = take.keys("ada", "view");
        for frame in 1..mug.len() {
            let step = mug[frame].distance(mug[frame - 1]);
            assert!(step < 0.01 || from_hand[frame] < 45.0, "{figure}: it moves by itself at {frame}");
            // A new view is a new drawing, in which the hand is somewhere else.
            assert!(step < 45.0 || views[frame] != views[frame - 1], "{figure}: it jumps {step} at {frame}");
        }
        assert!(most(take.numbers("mug", "rotation").iter().map(|angle| angle.abs())) < 0.01, "{figure}");
        let end = mug[take.last()];
        assert!((end.x + 300.0).abs() < 30.0 && (215.0..245.0).contains(&end.y), "{figure}: it ends at {end}");
    }
}

#[test]
fn a_drink_is_tipped_at_the_mouth_and_kept() {
    for figure in FIGURES {
        let take = Take::of(&in_turn(&format!("{TABLE}, {MUG}, {}", ada(figure)), &[act("ada", "drink", "what: mug")]));
        let mug = take.path("mug");
        let gap = least(distance_between(&mug, &take.path("ada/mouth")));
        assert!(gap < 35.0, "{figure}: it stays {gap} from the mouth");
        let angles = take.numbers("mug", "rotation");
        assert!(most(angles.iter().map(|angle| angle.abs())) > 0.4, "{figure}: it is not tipped");
        assert!(angles[take.last()].abs() < 0.01, "{figure}");
        assert!(from_hands(&take, "ada", &mug)[take.last()] < 45.0, "{figure}");
    }
}

#[test]
fn a_sitter_lands_on_the_seat_with_planted_feet_and_can_open_a_shot_there() {
    for figure in FIGURES {
        let entities = format!("{STOOL}, {}", ada(figure));
        let take = Take::of(&in_turn(&entities, &[act("ada", "sit", "on: stool"), act("ada", "stand", "")]));
        let hips = take.path("ada/torso");
        let lowest = (0..hips.len()).max_by(|&a, &b| hips[a].y.total_cmp(&hips[b].y)).unwrap();
        assert!((hips[lowest].x + 300.0).abs() < 25.0, "{figure}: it sits at {}", hips[lowest]);
        for foot in ["ada/foot_l", "ada/foot_r"] {
            assert!(wander(&take.path(foot)[lowest..]) < 12.0, "{figure}: {foot} slides as it gets up");
        }

        let [slow, instant] = ["", ", instant: true"].map(|more| {
            let sit = act("ada", "sit", &format!("on: stool, direction: right{more}"));
            Take::of(&scene(&format!("duration: 9, entities: [{entities}], actions: [{sit}]")))
        });
        for part in ["ada/head", "ada/hand_l", "ada/foot_r"] {
            assert_near(instant.path(part)[0].to_array(), slow.path(part)[slow.last()].to_array(), 0.5);
        }
    }
}

#[test]
fn a_reaching_hand_follows_its_mark_until_it_is_let_go() {
    let lever = "{id: lever, kind: prop, file: red.svg, at: [70, 170], marks: {knob: [0, -10]}}";
    let actions = [
        act("ada", "reach", "to: lever/knob, hand: r"),
        "{kind: tween, target: lever, property: y, by: -40, duration: 1}".to_owned(),
        act("ada", "reach", "to: null"),
    ];
    let take = Take::of(&in_turn(&format!("{lever}, {}", ada("view: front")), &actions));
    let knob: Vec<DVec2> = take.path("lever").iter().map(|at| *at - DVec2::Y * 10.0).collect();
    let gaps = distance_between(&take.path("ada/hand_r"), &knob);
    let moving: Vec<usize> = (1..knob.len()).filter(|&frame| knob[frame] != knob[frame - 1]).collect();
    assert!(moving.len() > 20);
    for frame in moving {
        // The middle of the palm is 9 pixels from the wrist.
        assert_near([gaps[frame]], [9.0], 1.5);
    }
    assert!(gaps[take.last()] > 50.0);
}

#[test]
fn figures_meet_to_give_shake_hands_and_hug() {
    for figure in FIGURES {
        let cast = format!("{TABLE}, {MUG}, {}, {{id: bo, kind: character, at: [-500, 300]}}", ada(figure));
        let given = Take::of(&in_turn(&cast, &[act("ada", "give", "what: mug, to: bo")]));
        let mug = given.path("mug");
        assert!(from_hands(&given, "bo", &mug)[given.last()] < 40.0, "{figure}");
        assert!(from_hands(&given, "ada", &mug)[given.last()] > 40.0, "{figure}");

        let shaken = Take::of(&in_turn(&cast, &[act("ada", "handshake", "with: bo")]));
        let [left, right] = ["bo/hand_l", "bo/hand_r"].map(|hand| from_hands(&shaken, "ada", &shaken.path(hand)));
        let clasped = left.iter().zip(right).filter(|(left, right)| left.min(*right) < 25.0).count();
        assert!(clasped > 15, "{figure}: the hands meet for {clasped} frames");

        let hugged = Take::of(&in_turn(&cast, &[act("ada", "hug", "with: bo")]));
        assert!(least(distance_between(&hugged.path("ada"), &hugged.path("bo"))) < 110.0, "{figure}");
    }
}

#[test]
fn every_gesture_moves_without_a_jump_keeps_its_feet_and_ends_at_rest() {
    for figure in FIGURES {
        for name in ["wave", "shrug", "laugh", "shake_head", "cheer", "think", "double_take"] {
            let keys = format!("duration: 5, entities: [{}], actions: [{}]", ada(figure), act("ada", name, ""));
            let take = Take::of(&scene(&keys));
            assert!((1..take.last()).any(|frame| take.0[frame] != take.0[0]), "{figure} does not {name}");
            for part in ["ada/head", "ada/hand_l", "ada/hand_r", "ada/foot_l"] {
                let path = take.path(part);
                let views = take.keys("ada", "view");
                let within_a_view = (1..path.len()).filter(|&frame| views[frame] == views[frame - 1]);
                let fastest = most(within_a_view.map(|frame| path[frame].distance(path[frame - 1])));
                assert!(fastest < 90.0, "{figure}: {part} jumps {fastest} in a {name}");
                assert!(path[take.last()].distance(path[0]) < 0.5, "{figure}: {part} is left out by a {name}");
            }
            let jumps = ["cheer", "double_take"].contains(&name);
            // A heel may lift a little as the hips tilt.
            let on_the_floor: Vec<DVec2> = take.path("ada/foot_r").iter().map(|ankle| ankle.with_y(0.0)).collect();
            assert!(jumps || wander(&on_the_floor) < 0.5, "{figure} slides in a {name}");
        }
    }
}

#[test]
fn acts_on_different_arms_overlap() {
    let entities = format!("{MUG}, {}", ada("view: front"));
    let actions = [act("ada", "pick_up", "what: mug, hand: l, instant: true"), act("ada", "wave", "")];
    let take = Take::of(&in_turn(&entities, &actions));
    assert!(wander(&take.path("ada/hand_r")) > 80.0);
    assert!(wander(&take.path("mug")) < 20.0);
}

#[test]
fn a_seat_a_held_thing_and_a_gaze_carry_over_a_cut() {
    let actions = [
        act("ada", "pick_up", "what: mug"),
        act("ada", "sit", "on: stool"),
        "{kind: look_at, target: ada, toward: table}".to_owned(),
        "{kind: expression, target: ada, preset: sad}".to_owned(),
    ];
    let keys = format!(
        "duration: 12, entities: [{TABLE}, {STOOL}, {MUG}, {}], actions: [{{kind: sequence, children: [{}]}}]",
        ada("view: side, blink: false"),
        actions.join(", ")
    );
    let film = Project::new().film(&format!("{}- {{continue: s, duration: 1}}\n", scene(&keys)));
    assert_eq!(differences(&pose(&film, 288), &pose(&film, 287)), [""; 0]);
}
