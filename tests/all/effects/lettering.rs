//! Speech bubbles, staggered text, and the easings that suit titles.

use super::*;
use crate::support::{Inspect, assert_holds};

#[test]
fn a_bubble_lasts_as_long_as_its_line_and_stays_in_the_frame() {
    for (at, text) in [("[75, 0]", "Hi <b> & bye".to_owned()), ("[-75, 60]", "word ".repeat(200))] {
        let film = shot(&format!(
            "background: blue, entities: [{{id: a, kind: character, at: {at}, scale: 0.15, alpha: 0.01}}],
            dialogue: [{{speaker: a, text: '{text}', start: 1, duration: 1, bubble: {{size: 8px}}}}]"
        ));
        let has_white = |frame| film.frame(frame).unwrap().rgba().as_chunks::<4>().0.contains(&WHITE);
        assert_eq!([23, 24, 47, 48].map(has_white), [false, true, true, false]);
        let image = film.frame(40).unwrap();
        let sides = (-60..60).flat_map(|y| [pixel(&image, -80, y), pixel(&image, 79, y)]);
        assert!(sides.chain((-80..80).map(|x| pixel(&image, x, -60))).all(|own| own[0] < 30));
    }
}

#[test]
fn staggered_units_enter_in_turn_and_a_sequence_waits_for_the_last() {
    let film = shot(
        "entities: [{id: t, kind: text, text: a b c}], actions: [{kind: sequence, children: [
          {kind: play, target: t, animation: pop_in, start: 6f, duration: 4f, stagger: 3f},
          {kind: set, target: t, property: y, value: 9}]}]",
    );
    let alphas = |frame| [0, 1, 2].map(|unit| film.number(frame, &format!("t/word_{unit}"), "alpha"));
    assert_eq!([alphas(0), alphas(9), alphas(12)], [[0.0; 3], [1.0, 1.0, 0.0], [1.0; 3]]);
    assert_eq!([film.number(12, "t/word_0", "scale_x"), film.number(12, "t/word_2", "scale_x")], [1.0, 0.0]);
    assert_eq!([film.number(15, "t", "y"), film.number(16, "t", "y")], [0.0, 9.0]);
    assert_eq!(film.warning_text(), "");
    let prop = format!(
        "entities: [{}], actions: [{{kind: play, target: red, animation: hop, stagger: 1f}}]",
        square("red", "")
    );
    assert_holds(&refusal(&prop), &["`stagger` is for a whole text"]);
}

#[test]
fn named_easings_overshoot_draw_back_or_bounce_and_all_arrive() {
    // Each has whether it goes below its start, and past its end, and the fewest times that it turns round.
    for (easing, expected) in [
        ("overshoot", (false, true, 1)),
        ("anticipate", (true, false, 1)),
        ("bounce", (false, false, 6)),
        ("elastic", (false, true, 5)),
    ] {
        let tween = format!("{{kind: tween, target: red, property: x, to: 50, duration: 3, easing: {easing}}}");
        let film = shot(&format!("entities: [{}], actions: [{tween}]", square("red", "")));
        let path: Vec<f64> = (0..=72).map(|frame| film.number(frame, "red", "x")).collect();
        let turns = path.windows(3).filter(|three| (three[1] - three[0]) * (three[2] - three[1]) < 0.0).count();
        assert_eq!(
            (path.iter().any(|&x| x < -1.0), path.iter().any(|&x| x > 51.0), turns.min(expected.2)),
            expected,
            "{easing}"
        );
        assert_eq!(path[72], 50.0);
    }
}
