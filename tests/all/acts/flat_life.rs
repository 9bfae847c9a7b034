//! What cut-outs do unbidden, and their springs.

use super::{Take, act, distance_between, most, scene, wander};
use crate::support::Project;
use crate::support::poses::pose;

const ADA: &str = "{id: ada, kind: character, at: [-300, 300], puppet: {hair: ponytail}}";
const BO: &str = "{id: bo, kind: character, at: [300, 300]}";

#[test]
fn an_idle_figure_is_never_frozen_never_jitters_and_keeps_its_feet() {
    let take = Take::of(&scene(&format!("duration: 40, life: true, entities: [{ADA}]")));
    let head = take.path("ada/head");
    for second in head.chunks(24) {
        assert!(wander(second) > 0.1);
    }
    assert!(most(distance_between(&head[1..], &head)) < 2.5);
    for foot in ["ada/foot_l", "ada/foot_r"] {
        assert!(wander(&take.path(foot)) < 0.5);
    }

    let lids = take.keys("ada/eye_l", "eyelid");
    assert!(lids.contains(&"HALF"));
    let blinks: Vec<usize> = (1..lids.len()).filter(|&at| lids[at] == "CLOSED" && lids[at - 1] != "CLOSED").collect();
    let mut gaps: Vec<usize> = blinks.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable();
    gaps.dedup();
    assert!((7..30).contains(&blinks.len()) && gaps.len() > 5, "{blinks:?}");
}

#[test]
fn life_is_off_in_format_1_and_has_an_amount() {
    let sway = |top: &str, own: &str| {
        let ada = format!("{{id: ada, kind: character, {own}}}");
        wander(&Take::of(&format!("{top}\nshots: [{{duration: 8, entities: [{ada}]}}]")).path("ada/head"))
    };
    assert_eq!(sway("pegbar: 1", ""), 0.0);
    assert_eq!(sway("pegbar: 2", "life: false"), 0.0);
    assert!(sway("pegbar: 1", "life: true") > 1.0);
    assert!(sway("pegbar: 2\nlife: 2", "") > 1.5 * sway("pegbar: 2", ""));
}

#[test]
fn a_speaker_gestures_unless_told_not_to_and_a_listener_looks_round() {
    let talk = |more: &str| {
        let line = format!("{{speaker: ada, text: 'I have told you this a hundred times already!', {more}}}");
        Take::of(&scene(&format!("duration: 4, life: true, entities: [{ADA}, {BO}], dialogue: [{line}]")))
    };
    let hands = |take: &Take| most(["ada/hand_l", "ada/hand_r"].map(|hand| wander(&take.path(hand))));
    let take = talk("start: 0.5, emotion: angry");
    assert!(hands(&take) > 25.0);
    assert!(hands(&talk("start: 0.5, gestures: false")) < 15.0);
    // The middle of a face goes to the side that it looks to.
    let aside = |who: &str| take.path(&format!("{who}/mouth"))[48].x - take.path(&format!("{who}/head"))[48].x;
    assert!(aside("bo") < -3.0 && aside("ada") > 3.0, "{} {}", aside("bo"), aside("ada"));
}

#[test]
fn life_leaves_a_reaching_hand_alone() {
    let reach = act("ada", "reach", "to: [-230, 170], hand: r, instant: true");
    let line = "'ada [angry]: I am not letting go of this, whatever you say!'";
    let keys = format!("duration: 4, life: 2, entities: [{ADA}], actions: [{reach}], dialogue: [{line}]");
    assert!(wander(&Take::of(&scene(&keys)).path("ada/hand_r")) < 3.0);
}

#[test]
fn a_shot_lives_alike_wherever_it_comes_and_goes_on_smoothly_over_a_cut() {
    let film = |first: u32| {
        let shots = format!("[{{id: a, duration: {first}}}, {{id: b, duration: 3, entities: [{ADA}]}}");
        Project::new().film(&format!("pegbar: 2\nshots: {shots}, {{continue: b, duration: 1}}]"))
    };
    assert_eq!(pose(&film(1), 24 + 50), pose(&film(2), 48 + 50));
    let take = Take(Take::of_film(&film(1)).0.split_off(24));
    for part in ["ada/head", "ada/hand_l", "ada/ponytail"] {
        let path = take.path(part);
        assert!(path[72].distance(path[71]) < 1.0, "{part}");
    }
}

#[test]
fn a_spring_lags_overshoots_and_comes_to_rest_and_any_frame_can_be_posed_alone() {
    let robot = "{id: bot, kind: character, file: art/robot.svg, springs: {aerial: floppy}}";
    let dash = "{kind: tween, target: bot, property: x, by: 150, duration: 0.5}";
    let text = scene(&format!("duration: 6, entities: [{robot}], actions: [{dash}]"));
    let angles = Take::of(&text).numbers("bot/aerial", "rotation");
    assert!(angles[5] < -0.05, "it does not lag");
    assert!(most(angles[10..].iter().copied()) > 0.05, "it does not overshoot");
    assert!(angles[143].abs() < 1e-3);
    let alone = pose(&Project::new().film(&text), 17);
    assert_eq!(alone["bot/torso/head/aerial rotation"], pegbar::PoseValue::Number(angles[17]));
}

#[test]
fn a_figure_with_springs_can_hold_and_be_held() {
    let entities = format!("{ADA}, {{id: cart, kind: prop, file: red.svg}}, {{id: ball, kind: prop, file: red.svg}}");
    let actions = "{kind: attach, target: ball, to: ada/hand_r, at: [0, 0]}, {kind: attach, target: ada, to: cart},
        {kind: tween, target: cart, property: x, by: 300, duration: 1}";
    let take = Take::of(&scene(&format!("duration: 2, life: true, entities: [{entities}], actions: [{actions}]")));
    assert!(most(distance_between(&take.path("ball"), &take.path("ada/hand_r"))) < 1e-6);
    assert!(most(take.numbers("ada/ponytail", "rotation").iter().map(|angle| angle.abs())) > 0.1);
}
