//! In a shot that continues another, a key that is given beats what was carried, and leaves the rest of it alone.
//!
//! A few keys start several values afresh in format 1. Scenes depend on that for their pixels, so it is tested too.

use pegbar::{Film, PoseValue};

use crate::support::poses::{Pose, differences, pose};
use crate::support::{Inspect, Project, assert_no_failures};

/// Some keys to restage `it` with, and the values that they give, as in `it x = 5; it y = 6`.
///
/// `±` takes a number of either sign. `?` takes anything, for a value that depends on the key in some other way.
type Restaging = (&'static str, &'static str);

/// Things that `it` can be held by. They are turned and moved while they hold it.
const HOLDERS: &str = "{id: hand, kind: prop, file: red.svg}, {id: crane, kind: box}, \
    {id: frame, kind: prop, file: red.svg, layer: overlay}";

/// `changes` are written like the values of a [`Restaging`].
fn sets(changes: &str) -> String {
    let mut actions = String::new();
    for (name, value) in entries(changes) {
        let (target, property) = name.split_once(' ').unwrap();
        actions += &format!("{{kind: set, target: {target}, property: {property}, value: {value}, start: 0.25}}, ");
    }
    actions
}

fn entries(values: &str) -> impl Iterator<Item = (&str, &str)> {
    values.split(';').map(|entry| entry.trim().split_once(" = ").unwrap())
}

/// A second of `it` under `actions`, and then a shot that continues that with `keys`.
fn continued(project: &Project, entity: &str, actions: &str, keys: &str) -> Film {
    project.film(&format!(
        "{{pegbar: 1, size: [160, 120], shots: [
          {{id: one, duration: 1, entities: [{HOLDERS}, {{id: it, {entity}}}], actions: [{actions}]}},
          {{continue: one, duration: 1, {keys}}}]}}"
    ))
}

/// The values of `it` and its card that keys can stage. Joints, bounds and the like follow from those.
fn staged_values(film: &Film, frame: u32) -> Pose {
    let mut pose = pose(film, frame);
    pose.retain(|name, value| {
        let is_own = name.starts_with("it ") || name.starts_with("it/card ") || name.starts_with("it/block_0 ");
        is_own && matches!(value, PoseValue::Number(_) | PoseValue::Key(_))
    });
    pose
}

#[track_caller]
fn assert_restages(entity: &str, actions: &str, restagings: &[Restaging]) {
    let project = Project::new();
    let plain = continued(&project, entity, actions, "");
    let carried = staged_values(&plain, 24);
    let mut closing = staged_values(&plain, 23);
    // A clip is a frame further on.
    closing.remove("it clip_time");
    let mut failures = differences(&carried, &closing);

    for (keys, values) in restagings {
        let film = continued(&project, entity, actions, &format!("entities: [{{id: it, {keys}}}]"));
        let mut found = staged_values(&film, 24);
        let mut expected = carried.clone();
        for (name, value) in entries(values) {
            if value == "?" {
                expected.remove(name);
                continue;
            }
            if value.starts_with('±')
                && let Some(PoseValue::Number(number)) = found.get_mut(name)
            {
                *number = number.abs();
            }
            let value = value.trim_start_matches('±');
            expected
                .insert(name.into(), value.parse().map_or_else(|_| PoseValue::Key(value.into()), PoseValue::Number));
        }
        assert!(!differences(&carried, &expected).is_empty(), "`{keys}` would change nothing");
        for difference in differences(&found, &expected) {
            failures.push(format!("{{{entity}}} restaged with {{{keys}}}: {difference}"));
        }
    }
    assert_no_failures(&failures);
}

const FLAT_KINDS: [&str; 4] = [
    "kind: prop, file: red.svg",
    "kind: character, file: art/robot.svg",
    "kind: environment",
    "kind: text, text: Hello",
];

const FLAT_CHANGES: &str = "it x = 11; it y = 12; it rotation = 0.5rad; it scale_x = 3; it scale_y = 4; \
    it alpha = 0.25; it skew_x = 0.125rad; it pivot_y = 7; it tint = teal";

const FLAT_KEYS: [Restaging; 5] = [
    ("at: [5, 6]", "it x = 5; it y = 6"),
    ("scale: 2", "it scale_x = ±2; it scale_y = 2"),
    ("rotation: 1.5rad", "it rotation = 1.5"),
    ("alpha: 0.75", "it alpha = 0.75"),
    ("facing: left, scale: 2", "it scale_x = -2; it scale_y = 2"),
];

const SOLID_CHANGES: &str = "it position = [1, 2, 3]; it yaw = 10; it pitch = 20; it roll = 30; it scale = 3";

const SOLID_KEYS: [Restaging; 5] = [
    ("position: [4, 5, 6]", "it x = 4; it y = 5; it z = 6"),
    ("yaw: 50", "it yaw = 50"),
    ("pitch: 50", "it pitch = 50"),
    ("roll: 50", "it roll = 50"),
    ("scale: 2", "it scale = 2"),
];

const CRAB: &str = "kind: model, file: art/crab.glb";

const CARD: &str = "kind: prop, file: red.svg, position: [0, 1, 0]";

const CARD_CHANGES: &str =
    "it/card position = [1, 2, 3]; it/card yaw = 10; it/card pitch = 20; it/card roll = 30; it/card scale = 3";

const CARD_KEYS: [Restaging; 4] = [
    ("position: [4, 5, 6]", "it/card x = 4; it/card y = 5; it/card z = 6"),
    ("yaw: 50", "it/card yaw = 50"),
    ("pitch: 50", "it/card pitch = 50"),
    ("roll: 50", "it/card roll = 50"),
];

const OVERLAY: &str = "kind: text, text: Hello, layer: overlay";

#[test]
fn every_flat_kind_is_restaged_key_by_key() {
    for entity in FLAT_KINDS {
        assert_restages(entity, &sets(FLAT_CHANGES), &FLAT_KEYS);
    }
}

#[test]
fn a_key_that_repeats_its_first_value_still_wins() {
    let keys = [
        ("at: [0, 0]", "it x = 0; it y = 0"),
        ("scale: 1", "it scale_x = 1; it scale_y = 1"),
        ("rotation: 0", "it rotation = 0"),
        ("alpha: 1", "it alpha = 1"),
    ];
    let entity = "kind: prop, file: red.svg, at: [0, 0], scale: 1, rotation: 0, alpha: 1";
    assert_restages(entity, &sets(FLAT_CHANGES), &keys);
}

#[test]
fn what_a_tween_or_a_preset_left_is_restaged_like_what_a_set_left() {
    let actions = "{kind: play, target: it, animation: walk, args: {to: [30, 20]}, duration: 0.5}, \
        {kind: tween, target: it, property: alpha, to: 0.25, duration: 0.5}, \
        {kind: tween, target: it, property: scale, by: 2, start: 0.5, duration: 0.25}";
    assert_restages(FLAT_KINDS[1], actions, &FLAT_KEYS);
}

#[test]
fn a_figure_is_restaged_in_another_view_and_facing() {
    let actions = "{kind: play, target: it, animation: turn, args: {to: side, direction: left}}";
    let keys =
        [("view: back", "it view = back"), ("view: front", "it view = front"), ("facing: right", "it scale_x = 1")];
    assert_restages("kind: character, blink: false", actions, &keys);
}

#[test]
fn a_flat_things_size_and_facing_start_afresh_together() {
    let keys = [("facing: right", "it scale_x = 1; it scale_y = 1"), ("scale: 2", "it scale_x = 2; it scale_y = 2")];
    assert_restages(FLAT_KINDS[0], &sets("it scale_x = -3; it scale_y = 3"), &keys);
}

#[test]
fn an_overlay_is_restaged_at_an_anchor() {
    let keys = [("anchor: center", "it x = 0; it y = 0"), FLAT_KEYS[0]];
    assert_restages(&format!("{OVERLAY}, anchor: top-left"), &sets(FLAT_CHANGES), &keys);
}

#[test]
fn a_text_is_restaged_on_another_string() {
    let project = Project::new();
    let text = "kind: text, texts: {one: A, two: B, three: C}";
    for change in ["it text = two; it x = 9", "it/block_0 text = two; it x = 9"] {
        for rest in ["three", "one"] {
            let keys = format!("entities: [{{id: it, rest: {rest}}}]");
            let restaged = continued(&project, &format!("{text}, rest: one"), &sets(change), &keys);
            let carried = continued(&project, &format!("{text}, rest: one"), &sets(change), "");
            let expected = continued(&project, &format!("{text}, rest: {rest}"), &sets("it x = 9"), "");
            let named = PoseValue::Key(rest.into());
            assert!(staged_values(&restaged, 24).values().any(|value| *value == named), "{change}, then {rest}");
            let picture = restaged.frame(24).unwrap();
            assert!(picture == expected.frame(24).unwrap(), "{change}, then {rest}");
            assert!(picture != carried.frame(24).unwrap(), "{change}, then {rest}");
        }
    }
}

#[test]
fn boxes_and_models_are_restaged_key_by_key() {
    for entity in ["kind: box", CRAB] {
        assert_restages(entity, &sets(SOLID_CHANGES), &SOLID_KEYS);
    }
}

#[test]
fn a_model_on_the_flat_stage_is_restaged_key_by_key() {
    let changes = "it x = 11; it y = 12; it yaw = 10; it pitch = 20; it roll = 30; it scale = 3";
    let keys = [&FLAT_KEYS[..1], &SOLID_KEYS[1..]].concat();
    assert_restages(&format!("{CRAB}, at: [0, 0]"), &sets(changes), &keys);
}

#[test]
fn a_models_facing_restages_its_yaw_and_its_size() {
    assert_restages(CRAB, &sets(SOLID_CHANGES), &[("facing: left", "it yaw = -90; it scale = 1")]);
}

#[test]
fn a_models_playback_is_restaged_key_by_key() {
    let changes = sets("it clip_speed = 0.5; it morph.Puff = 0.5; it x = 2");
    let actions = format!(
        "{changes} {{kind: play, target: it, clip: Wave}}, {{kind: set, target: it, property: playing, value: false, start: 0.5}}"
    );
    let keys = [
        ("clip: Scuttle", "it clip = Scuttle; it clip_time = 0"),
        ("clip_speed: 2", "it clip_speed = 2"),
        ("playing: true", "it playing = 1"),
    ];
    assert_restages(CRAB, &actions, &keys);
}

#[test]
fn a_card_is_restaged_key_by_key() {
    assert_restages(CARD, &sets(CARD_CHANGES), &CARD_KEYS);
}

#[test]
fn a_card_and_the_art_on_it_are_restaged_apart() {
    let changes = sets(CARD_CHANGES) + &sets(FLAT_CHANGES);
    assert_restages(CARD, &changes, &[&CARD_KEYS[1..], &FLAT_KEYS[1..4]].concat());
}

#[test]
fn a_place_or_a_facing_starts_both_a_card_and_its_art_afresh() {
    let changes = sets(CARD_CHANGES) + &sets(FLAT_CHANGES);
    let keys = [
        ("position: [4, 5, 6]", "it/card x = 4; it/card y = 5; it/card z = 6; it x = 0; it y = 0"),
        ("at: [5, 6]", "it x = 5; it y = 6; it/card x = 0; it/card y = 1; it/card z = 0"),
        ("facing: left, scale: 2", "it scale_x = -2; it scale_y = 2; it/card yaw = 0"),
    ];
    assert_restages(CARD, &changes, &keys);
}

const GLOW_CHANGES: &str = "it color = teal; it intensity = 0.25";
const GLOW_KEYS: [Restaging; 2] =
    [("color: red", "it tint_r = 1; it tint_g = 0; it tint_b = 0"), ("intensity: 2", "it intensity = 2")];

#[test]
fn a_lights_colour_strength_and_place_are_restaged_key_by_key() {
    for entity in ["kind: light", "kind: light, type: ambient"] {
        assert_restages(entity, &sets(GLOW_CHANGES), &GLOW_KEYS);
    }
    let changes = sets(GLOW_CHANGES) + &sets("it position = [1, 2, 3]");
    for kind in ["point", "spot"] {
        let entity = format!("kind: light, type: {kind}, position: [0, 3, 0]");
        assert_restages(&entity, &changes, &[GLOW_KEYS[0], GLOW_KEYS[1], SOLID_KEYS[0]]);
    }
}

#[test]
fn a_light_is_aimed_again_by_a_direction_or_a_target() {
    let changes = sets(GLOW_CHANGES) + &sets("it direction = [1, -2, 3]");
    let west = "it direction_x = -1; it direction_y = 0; it direction_z = 0";
    for (entity, keys) in [
        ("kind: light, direction: [0, -1, 0]", "direction: [-1, 0, 0]"),
        ("kind: light, type: spot, position: [0, 3, 0]", "direction: [-1, 0, 0]"),
        ("kind: light, type: spot, position: [0, 3, 0], target: [0, 0, 0]", "target: [-1, 3, 0]"),
    ] {
        assert_restages(entity, &changes, &[(keys, west)]);
    }
}

/// The actions by which `holder` takes `it`, and then moves, turns and perhaps grows.
fn held_by(holder: &str) -> String {
    let moves = match holder {
        "crane" => sets("crane position = [1, 2, 3]; crane yaw = 30"),
        _ => sets(&format!("{holder} x = 11; {holder} y = 12; {holder} rotation = 0.5rad; {holder} scale = 3")),
    };
    format!("{{kind: attach, target: it, to: {holder}}}, {moves}")
}

#[test]
fn a_flat_thing_that_is_being_held_is_restaged_key_by_key() {
    assert_restages("kind: prop, file: red.svg, at: [10, 0]", &held_by("hand"), &FLAT_KEYS);
    assert_restages(OVERLAY, &held_by("frame"), &[("anchor: center", "it x = 0; it y = 0")]);
}

#[test]
fn a_solid_or_a_card_that_is_being_held_is_restaged_key_by_key() {
    for entity in ["kind: box", CRAB] {
        assert_restages(&format!("{entity}, position: [1, 0, 0]"), &held_by("crane"), &SOLID_KEYS);
    }
    assert_restages(CARD, &held_by("crane"), &CARD_KEYS);
}

#[test]
fn a_held_thing_is_let_go_only_when_it_is_given_a_place() {
    let project = Project::new();
    let mut failures = Vec::new();
    for (entity, holder, keys, travel) in [
        (FLAT_KINDS[0], "hand", "alpha: 0.5", 7.0),
        (FLAT_KINDS[0], "hand", "rotation: 1rad, scale: 2", 7.0),
        (FLAT_KINDS[0], "hand", "at: [5, 6]", 0.0),
        (OVERLAY, "frame", "anchor: top", 0.0),
        ("kind: box", "crane", "yaw: 50, scale: 2", 7.0),
        ("kind: box", "crane", "position: [4, 5, 6]", 0.0),
    ] {
        let moving = format!("{{kind: tween, target: {holder}, property: x, by: 7, start: 0.25, duration: 0.25}}");
        let film = continued(
            &project,
            entity,
            &held_by(holder),
            &format!("entities: [{{id: it, {keys}}}], actions: [{moving}]"),
        );
        let travelled = film.number(47, "it", "x") - film.number(24, "it", "x");
        if (travelled - travel).abs() > 1e-3 {
            failures.push(format!("{{{entity}}} restaged with {{{keys}}} travels {travelled}, not {travel}"));
        }
    }
    assert_no_failures(&failures);
}
