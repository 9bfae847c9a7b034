//! The easings of a rig's keys, and fading its animations in.

use crate::support::{Inspect, Project, assert_holds, assert_near, one_shot};

/// A rig whose animations each last a second and move its part along `x`, and a scene that plays them.
fn project(animations: &[(&str, &str)], actions: &str) -> Project {
    let project = Project::new();
    let animation =
        |(name, track): &(&str, &str)| format!("{name}: {{duration: 1, tracks: [{{part: p, property: x, {track}}}]}}");
    let animations: Vec<String> = animations.iter().map(animation).collect();
    let rig = format!(
        "pegbar_rig: 1, origin: [0, 0], parts: {{p: {{file: red.svg, pivot: [0, 0]}}}}, animations: {{{}}}",
        animations.join(", ")
    );
    project.write("rig.yaml", format!("{{{rig}}}"));
    project
        .write("s.yaml", one_shot(&format!("entities: [{{id: a, kind: prop, file: rig.yaml}}], actions: [{actions}]")));
    project
}

fn x_at<const N: usize>(project: &Project, frames: [u32; N]) -> [f64; N] {
    let film = crate::support::open(project.path("s.yaml")).unwrap();
    frames.map(|frame| film.number(frame, "a/p", "x"))
}

const PLAY: &str = "{kind: play, target: a, animation: one}";

#[test]
fn a_key_has_the_easing_of_the_move_that_leaves_it_or_else_its_tracks() {
    for (track, expected) in [
        ("keys: [[0, 0], [0.5, 8], [1, 0]]", [4.0, 4.0]),
        ("keys: [[0, 0, ease_in], [0.5, 8], [1, 0]]", [2.0, 4.0]),
        ("easing: ease_out, keys: [[0.5, 8, step], [0, 0], [1, 0]]", [6.0, 8.0]),
        ("step: true, keys: [[0, 0], [0.5, 8, [0.5, 0, 0.5, 1]], [1, 0]]", [0.0, 4.0]),
    ] {
        assert_near(x_at(&project(&[("one", track)], PLAY), [6, 18]), expected, 1e-9);
    }
}

#[test]
fn an_easing_that_is_wrong_or_has_no_keys_is_refused() {
    for (track, words) in [
        ("keys: [[0, 0, ease_inn]]", "did you mean `ease_in`"),
        ("keys: [[0, 0, ease, 1]]", "[0.5, 10, ease_out]"),
        ("wave: 3, easing: ease", "`easing`"),
        ("step: true, easing: ease, keys: [[0, 0]]", "keep one of them"),
    ] {
        assert_holds(&project(&[("one", track)], PLAY).stderr("check s.yaml", 3), &[words]);
    }
}

#[test]
fn fade_mixes_an_animation_in_from_rest_or_a_set_or_another_that_plays_on() {
    let animations = [("one", "keys: [[0, 0], [1, 24]]"), ("two", "keys: [[0, 100]]")];
    let fading = |start| format!("{{kind: play, target: a, animation: two, start: {start}f, fade: 8f}}");
    for (before, start, expected) in [
        ("{kind: delay, duration: 0}", 4, [0.0, 50.0, 100.0]),
        ("{kind: set, target: a/p, property: x, value: 20}", 0, [20.0, 60.0, 100.0]),
        (PLAY, 4, [4.0, 54.0, 100.0]),
    ] {
        let project = project(&animations, &format!("{before}, {}", fading(start)));
        assert_near(x_at(&project, [start, start + 4, start + 8]), expected, 1e-6);
    }
    let preset = project(&animations, "{kind: play, target: a, animation: hop, fade: 1}");
    assert_holds(&preset.stderr("check s.yaml", 3), &["has no `fade`"]);
}
