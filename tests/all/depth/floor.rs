//! Sorting by position, and scaling into the distance.

use super::*;
use crate::support::{Inspect, assert_holds, assert_near};

const SORTED: &str = "floor: {shadows: false}";
/// A thing at a `y` of 0 is half of its own size.
const RECEDING: &str = "floor: {horizon: -50, full_size_at: 50, shadows: false}";

#[test]
fn lower_is_in_front_and_level_things_keep_the_order_of_the_list() {
    let entities = format!("entities: [{}, {}]", prop("red", 0, 4), prop("blue", 0, 0));
    let moves = "actions: [{kind: set, target: red, property: y, value: 0, start: 1f}]";
    let film = shot(&format!("{SORTED}, {entities}, {moves}"));
    assert_eq!([0, 1].map(|frame| color(&film, frame, 0, 0)), [RED, BLUE]);
    for floor in ["floor: false", "floor: {sort: false}"] {
        assert_eq!(color(&shot(&format!("{floor}, {entities}")), 0, 0, 0), BLUE, "{floor}");
    }
}

#[test]
fn a_prop_stands_on_the_base_of_its_ink() {
    // The post's middle is the higher, and its base is the lower.
    let film = shot(&format!("{SORTED}, entities: [{}, {}]", prop("post", 0, 0), prop("red", 0, 10)));
    assert_eq!(color(&film, 0, 0, 10), BLUE);

    let project = project();
    let padded = image::RgbaImage::from_fn(20, 100, |_, y| if y < 50 { BLUE.into() } else { [0; 4].into() });
    padded.save(project.path("padded.png")).unwrap();
    let entities = format!("entities: [{}, {{id: p, kind: prop, file: padded.png}}]", prop("red", 0, 0));
    assert_eq!(color(&project.film(&one_shot(&format!("{SORTED}, {entities}"))), 0, 0, -5), RED);
}

#[test]
fn text_and_scenery_keep_their_places_and_split_the_sorted_runs() {
    for between in ["{id: t, kind: text, text: x, at: [70, 0]}", "{id: e, kind: environment, ref: park, alpha: 0}"] {
        let film = shot(&format!("{SORTED}, entities: [{}, {between}, {}]", prop("red", 0, 4), prop("blue", 0, 0)));
        assert_eq!(color(&film, 0, 0, 0), BLUE, "{between}");
    }
    let wall = "{id: wall, kind: prop, file: blue.svg, scale: 9}";
    assert_eq!(color(&shot(&format!("{SORTED}, entities: [{wall}, {}]", prop("red", 0, 0))), 0, 0, 0), RED);
}

#[test]
fn a_hop_or_a_bob_takes_a_figure_no_further_away() {
    let entities = format!("entities: [{}, {}]", prop("red", 0, 25), prop("post", 0, 0));
    for play in ["hop, args: {height: 30}", "walk, args: {gait: hop, hop_height: 30}", "waddle, args: {lift: 30}"] {
        let film = shot(&format!("{RECEDING}, {entities}, actions: [{{kind: play, target: red, animation: {play}}}]"));
        let y = film.number(4, "red", "y");
        assert!(y < 8.0, "{play}: {y}");
        assert_eq!(color(&film, 4, 0, y as i32), RED, "{play}");
        assert_near([film.number(4, "red", "scale_y")], [0.85], 1e-9);
    }
    let floorless = shot(&format!("{entities}, actions: [{{kind: play, target: red, animation: hop}}]"));
    assert_eq!(floorless.value(4, "red", "lift"), None);
}

#[test]
fn size_follows_the_distance_from_the_horizon() {
    let film = shot(&format!(
        "{RECEDING}, entities: [{{id: a, kind: character, at: [0, 0], facing: left}}, {{id: m, kind: model, at: [0, 25]}}, {}, {}],
         actions: [{{kind: tween, target: a, property: y, to: 50, duration: 1}}]",
        prop("red", 40, -10),
        prop("blue", 0, -70)
    ));
    assert_near([0, 24].map(|frame| film.number(frame, "a", "scale_x")), [-0.5, -1.0], 1e-9);
    assert_near([film.number(0, "m", "scale")], [0.75], 1e-9);
    // A prop shrinks towards its base, and one in the sky keeps its size.
    assert_near(["scale_y", "y"].map(|name| film.number(0, "red", name)), [0.5, -5.0], 1e-9);
    assert_eq!(film.number(0, "blue", "scale_y"), 1.0);
}

#[test]
fn a_held_thing_goes_with_its_holder_and_is_scaled_once_even_when_let_go() {
    let film = project().film(&format!(
        "{{pegbar: 1, size: [160, 120], shots: [{{id: a, duration: 2, {RECEDING}, entities: [{}, {}, {}], actions: [
           {{kind: attach, target: red, to: post}}, {{kind: tween, target: post, property: y, to: 20, duration: 1}},
           {{kind: detach, target: red, start: 1.5}}]}}, {{continue: a, duration: 1}}]}}",
        prop("post", 0, -30),
        prop("red", 10, -20),
        prop("table", 30, 20)
    ));
    // It opens at 0.4, and its holder doubles.
    assert_near([0, 30, 40, 50].map(|frame| film.number(frame, "red", "scale_y")), [0.4, 0.8, 0.8, 0.8], 1e-6);
    assert_near([film.number(40, "red", "y")], [film.number(30, "red", "y")], 1e-6);
    let [x, y] = ["x", "y"].map(|axis| film.number(30, "red", axis) as i32);
    assert_eq!([30, 40].map(|frame| color(&film, frame, x, y)), [RED, GREEN]);
}

#[test]
fn a_cup_on_a_table_is_just_in_front_of_it_and_at_its_scale() {
    let film = shot(&format!("{RECEDING}, entities: [{}, {}]", prop("red", 0, 5), prop("table", 0, 30)));
    assert_eq!(color(&film, 0, 0, 13), RED);
    assert_near([film.number(0, "red", "scale_y")], [1.0], 1e-9);
    // Whoever is in front of the table is in front of the cup, and a character with its feet there is behind both.
    let film = shot(&format!(
        "{RECEDING}, entities: [{}, {}, {}, {{id: a, kind: character, at: [20, 12], scale: 0.1}}]",
        prop("post", 0, 22),
        prop("red", 0, 5),
        prop("table", 0, 30)
    ));
    assert_eq!([color(&film, 0, 0, 5), color(&film, 0, 20, 11)], [BLUE, GREEN]);
    assert_near([film.number(0, "a", "scale_y")], [0.062], 1e-9);
}

#[test]
fn a_mark_makes_a_shelf_part_way_down_a_prop() {
    for (marks, expected) in [("{}", GREEN), ("{shelf: [0, 5]}", RED)] {
        let table = format!("{{id: t, kind: prop, file: table.svg, marks: {marks}}}");
        assert_eq!(
            color(&shot(&format!("{SORTED}, entities: [{}, {table}]", prop("red", 15, -5))), 0, 15, 0),
            expected
        );
    }
}

#[test]
fn models_are_sorted_among_cut_outs() {
    let model = |id, x, y| format!("{{id: {id}, kind: model, at: [{x}, {y}], height: 90px}}");
    let film = shot(&format!(
        "floor: true, entities: [{}, {{id: wall, kind: prop, file: table.svg, scale: 2}}, {}],
         actions: [{{kind: tween, target: far, property: y, to: 48, duration: 8f}}]",
        model("near", -30, 48),
        model("far", 30, 32)
    ));
    assert_ne!(color(&film, 0, -30, -10), GREEN);
    assert_eq!(color(&film, 0, 30, -10), GREEN);
    assert_ne!(color(&film, 8, 30, -10), GREEN);
    assert_frames_are_pure(&film, &[0, 1, 3, 5, 8, 2]);
}

#[test]
fn a_floor_that_cannot_scale_is_refused() {
    assert_holds(&refusal("floor: {full_size_at: 40}"), &["needs a horizon"]);
    assert_holds(&refusal("floor: {horizon: 50, full_size_at: 40}"), &["below the horizon", "more than 50"]);
}
