//! Contact shadows.

use super::*;

/// How much darker than white the row at `y` is in all, and how many of its pixels are darker at all.
fn shade(film: &Film, frame: u32, y: i32) -> (u32, usize) {
    let image = film.frame(frame).unwrap();
    let row: Vec<u32> = (-80..80).map(|x| 255 - u32::from(pixel(&image, x, y)[1])).collect();
    (row.iter().sum(), row.iter().filter(|&&dark| dark > 0).count())
}

#[test]
fn a_shadow_is_soft_and_shrinks_and_fades_as_its_thing_leaves_the_floor() {
    let hop = "actions: [{kind: play, target: table, animation: hop, args: {height: 60}}]";
    let film = shot(&format!("floor: true, entities: [{}], {hop}", prop("table", 0, 20)));
    let [middle, edge, beyond] = [0, 32, 60].map(|x| color(&film, 0, x, 40)[1]);
    assert!(middle < 210 && middle + 10 < edge && edge < 250 && beyond == 255, "{middle} {edge} {beyond}");
    let [standing, rising, highest] = [0, 2, 6].map(|frame| shade(&film, frame, 40));
    assert!(standing.0 > rising.0 && rising.0 > highest.0 && highest.0 > 0, "{standing:?} {rising:?} {highest:?}");
    assert!(standing.1 > highest.1);
    assert_frames_are_pure(&film, &[0, 1, 6, 12, 13, 3]);
}

#[test]
fn it_fades_with_its_thing_and_is_absent_above_the_horizon_or_when_turned_off() {
    let shade_of = |floor: &str, alpha: f64| {
        let table = format!("{{id: t, kind: prop, file: table.svg, at: [0, 20], alpha: {alpha}}}");
        shade(&shot(&format!("floor: {floor}, entities: [{table}]")), 0, 40).0
    };
    let share = f64::from(shade_of("true", 0.5)) / f64::from(shade_of("true", 1.0));
    assert!((0.45..0.55).contains(&share), "{share}");
    assert_eq!([shade_of("true", 0.0), shade_of("{horizon: 43}", 1.0), shade_of("{shadows: false}", 1.0)], [0; 3]);

    // One that stands on the horizon shades the floor and not the wall.
    let film = shot(&format!("floor: {{horizon: 40}}, entities: [{}]", prop("table", 0, 20)));
    assert_eq!(color(&film, 0, 32, 39), WHITE);
    assert_ne!(color(&film, 0, 32, 42), WHITE);
}

#[test]
fn it_lies_over_the_backdrop_and_under_all_who_stand_on_the_floor() {
    let backdrop = "{id: e, kind: environment, ground_color: white, ground_y: 0}";
    let text = "{id: t, kind: text, text: x}";
    let film = shot(&format!(
        "floor: true, entities: [{backdrop}, {}, {text}, {}]",
        prop("red", 40, 30),
        prop("table", 0, 20)
    ));
    assert_eq!(color(&film, 0, 31, 39), RED);
    assert_ne!(color(&film, 0, 0, 41), WHITE);
}

#[test]
fn what_is_held_or_rests_on_something_has_none() {
    let entities = format!(
        "floor: true, entities: [{}, {}, {}]",
        prop("table", -40, 30),
        prop("red", -40, 0),
        prop("blue", 40, 0)
    );
    let film = shot(&format!("{entities}, actions: [{{kind: attach, target: blue, to: table, start: 1f}}]"));
    assert_eq!(color(&film, 0, -28, 9), WHITE);
    assert_ne!(color(&film, 0, 40, 10), WHITE);
    assert_eq!(color(&film, 1, 40, 10), WHITE);
}

#[test]
fn it_follows_a_figures_feet() {
    let film = shot(
        "floor: true, entities: [{id: a, kind: character, at: [0, 40], scale: 0.5, view: side}], actions: [
         {kind: set, target: a/leg_l, property: x, value: 70, start: 1f}]",
    );
    assert_eq!(color(&film, 0, 42, 41), WHITE);
    assert!(color(&film, 1, 42, 41)[1] < 220);
}

#[test]
fn a_model_has_the_same_shadow_as_a_cut_out() {
    let darkest = |figure: &str| {
        let hop = "actions: [{kind: play, target: a, animation: hop, args: {height: 30}}]";
        let film = shot(&format!("floor: true, entities: [{{id: a, at: [0, 40], {figure}}}], {hop}"));
        color(&film, 6, 0, 40)[1]
    };
    let puppet = darkest("kind: character, scale: 0.3");
    let model = darkest("kind: model, height: 90px");
    assert!(puppet < 240 && puppet.abs_diff(model) < 8, "{puppet} {model}");
    assert_eq!(darkest("kind: model, height: 90px, shadow_floor: false"), 255);
}
