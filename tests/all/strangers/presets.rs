//! What holds for every preset, whatever its arguments and wherever its figure stands.

use pegbar::Film;
use pegbar::motion::presets::{Gait, table};

use super::{Evidence, numbers, with_figure};
use crate::support::seeded::{Rng, for_each_seed};
use crate::support::{Inspect, Project, assert_near};

const LAST_FRAME: u32 = 12 * 24 - 1;

/// A `play` on the figure `a`, and where that should leave it.
struct Move {
    preset: &'static str,
    part: &'static str,
    args: String,
    travel: f64,
    /// The sign of its `scale_x` afterwards, if it turns.
    faces: Option<f64>,
}

fn within(rng: &mut Rng, least: f64, most: f64) -> f64 {
    least + (most - least) * rng.f64()
}

/// With a `mirror` of -1, the same random numbers give the mirror image.
fn random_move(rng: &mut Rng, mirror: f64) -> Move {
    // A crawl has no rest to go back to.
    let presets: Vec<_> = table().into_iter().map(|preset| preset.name).filter(|&name| name != "crawl").collect();
    let preset = if rng.u8(..4) == 0 { "walk" } else { rng.choice(presets).unwrap() };
    let (time, size, angle, count) =
        (within(rng, 0.02, 1.0), within(rng, -300.0, 300.0), within(rng, -1.0, 1.0), rng.u8(1..7));
    let (across, sign) = (size * mirror, if rng.bool() { mirror } else { -mirror });
    let side = if sign < 0.0 { "left" } else { "right" };
    let easing = rng.choice(["linear", "ease_in", "step", "[0.3, 1.6, 0.6, 1]"]).unwrap();
    let (gait, view) = (rng.choice(Gait::ALL).unwrap().name(), rng.choice(["front", "side"]).unwrap());
    let (args, travel, faces) = match preset {
        "pop_in" => (format!("duration: {time}, easing: {easing}"), 0.0, None),
        "hop" => (format!("duration: {time}, height: {size}"), 0.0, None),
        "shake" => (format!("duration: {time}, amplitude: {across}, cycles: {count}"), 0.0, None),
        "slide_in" => (format!("duration: {time}, distance: {size}, from_side: {side}, easing: {easing}"), 0.0, None),
        "slide_out" => {
            (format!("duration: {time}, distance: {size}, to_side: {side}, easing: {easing}"), sign * size, None)
        }
        "squash_stretch" => (format!("duration: {time}, amount: {angle}"), 0.0, None),
        "nod" => (format!("duration: {time}, angle: {angle}rad, count: {count}"), 0.0, None),
        "point" => (format!("raise_duration: {time}, hold: {time}, angle: {angle}rad, easing: {easing}"), 0.0, None),
        "speech_pulse" => (format!("beats: [0, {time}, 1], strength: {angle}, attack: {time}"), 0.0, None),
        "waddle" => (
            format!("steps: {count}, step_duration: {time}, angle: {}rad, travel: {across}", angle * mirror),
            across,
            None,
        ),
        "turn" => (format!("duration: {time}, to: front, direction: {side}"), 0.0, Some(sign)),
        "face_toward" => (format!("duration: {time}, view: front, other: {side}"), 0.0, Some(sign)),
        "walk" => (
            format!(
                "gait: {gait}, view: {view}, steps: {count}, step_s: {time}, stride: {angle}rad, distance: {across}"
            ),
            across,
            None,
        ),
        other => panic!("give `{other}` some random arguments here"),
    };
    Move { preset, part: if preset == "point" { "/arm_r" } else { "" }, args, travel, faces }
}

/// The figure at a random rest, stepped or smooth; and the same with `played`.
fn random_films(project: &Project, rng: &mut Rng, mirror: f64, played: &Move) -> ([Film; 2], Evidence) {
    let (x, y, rotation) =
        (mirror * within(rng, -500.0, 500.0), within(rng, -500.0, 500.0), mirror * within(rng, -3.0, 3.0));
    let (scale, facing) = (within(rng, 0.1, 4.0), if rng.bool() == (mirror > 0.0) { "right" } else { "left" });
    let (step_hz, start) = (rng.choice([0.0, 0.0, 2.0, 6.0, 7.3, 12.0, 24.0]).unwrap(), within(rng, 0.0, 2.0));
    let pace =
        rng.choice([String::new(), format!("speed: {}", 1.0 + start), format!("duration: {}", 0.5 + start)]).unwrap();
    let scene = |actions: &str| {
        format!(
            "{{pegbar: 1, step_hz: {step_hz}, shots: [{{duration: 12, actions: [{actions}], entities: [
               {{id: a, kind: character, file: figure.svg, at: [{x}, {y}], scale: {scale}, rotation: {rotation}rad, facing: {facing}}},
               {{id: left, kind: prop, file: red.svg, at: [-900, 0]}}, {{id: right, kind: prop, file: red.svg, at: [900, 0]}}]}}]}}"
        )
    };
    let Move { preset, part, args, .. } = played;
    let evidence = Evidence(scene(&format!(
        "{{kind: play, target: a{part}, animation: {preset}, args: {{{args}}}, start: {start}, {pace}}}"
    )));
    ([project.film(&scene("")), project.film(&evidence.0)], evidence)
}

#[test]
fn presets_land_on_rest() {
    let project = with_figure();
    for_each_seed(200, |rng| {
        let played = random_move(rng, 1.0);
        let ([still, moved], _evidence) = random_films(&project, rng, 1.0, &played);
        let landed = numbers(&moved, LAST_FRAME);
        for (node, property, rest) in numbers(&still, LAST_FRAME) {
            let expected = match (node.as_str(), property.as_str()) {
                ("a", "x") => rest + played.travel,
                ("a", "scale_x") => played.faces.map_or(rest, |sign| sign * rest.abs()),
                _ => rest,
            };
            let found = landed.iter().find(|found| found.0 == node && found.1 == property).unwrap().2;
            assert!((found - expected).abs() < 1e-9, "{node} {property} is {found}, not {expected}");
        }
    });
}

#[test]
fn mirrored_figures_mirror() {
    let project = with_figure();
    for_each_seed(100, |rng| {
        let [(plain, _plain_evidence), (mirrored, _mirrored_evidence)] = [1.0, -1.0].map(|mirror| {
            let mut same = rng.clone();
            let played = random_move(&mut same, mirror);
            let ([_, film], evidence) = random_films(&project, &mut same, mirror, &played);
            (film, evidence)
        });
        for frame in (0..100).step_by(3) {
            for ((node, property, one), (.., other)) in
                numbers(&plain, frame).into_iter().zip(numbers(&mirrored, frame))
            {
                let is_flipped = node == "a" && ["x", "rotation", "scale_x"].contains(&property.as_str());
                let expected = if is_flipped { -one } else { one };
                assert!(
                    (other - expected).abs() < 1e-9,
                    "on frame {frame}, {node} {property} is {other}, not {expected}"
                );
            }
        }
    });
}

#[test]
fn a_negated_parameter_flips_a_number_or_a_point() {
    let film = with_figure().film(
        "{pegbar: 1, gestures: {back: {params: {by: +5, to: [30, -40]}, actions: [
            {kind: set, target: ./head, property: y, value: -$by}, {kind: play, target: ., animation: walk, args: {to: -$to}}]}},
          shots: [{duration: 2, entities: [{id: a, kind: character, file: figure.svg}], actions: [{kind: play, target: a, animation: back}]}]}",
    );
    let found = [("a", "x"), ("a", "y"), ("a/torso/head", "y")].map(|(node, property)| film.number(47, node, property));
    assert_near(found, [-30.0, 40.0, -5.0], 1e-9);
}
