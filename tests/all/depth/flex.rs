//! Chains whose art bends.

use pegbar::Image;

use super::*;
use crate::support::{Inspect, assert_holds};

/// The rigs are each a bar of 120 by 12 pixels with a pivot at its left end, and a joint in its middle.
const RIGS: [&str; 4] = ["parts", "one", "shaded", "picture"];

fn rigs() -> Project {
    let project = project();
    let bar = |left, width, fill| format!(r#"<path d="M{left} 4h{width}v12H{left}z" fill="{fill}"/>"#);
    let gradient =
        r##"<linearGradient id="g"><stop stop-color="#f00"/><stop offset="1" stop-color="#f00"/></linearGradient>"##;
    let joint = "tail_2: {parent: tail_1, pivot: [60, 10]";
    for (name, art, bone) in [
        ("parts", format!(r#"<g id="tail_1">{}</g><g id="tail_2">{}</g>"#, bar(0, 61, "red"), bar(59, 61, "red")), ""),
        ("one", format!(r#"<g id="tail_1">{}</g>"#, bar(0, 120, "red")), ", bone: true"),
        ("shaded", format!(r#"{gradient}<g id="tail_1">{}</g>"#, bar(0, 120, "url(#g)")), ", bone: true"),
    ] {
        project.write(
            &format!("{name}.svg"),
            format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="120" height="20">{art}</svg>"#),
        );
        let parts = format!("{{tail_1: {{pivot: [0, 10]}}, {joint}{bone}}}}}");
        project.write(&format!("{name}.yaml"), format!("{{pegbar_rig: 1, origin: [60, 10], parts: {parts}}}"));
    }
    for (name, alpha) in [("picture", 255), ("glass", 128)] {
        image::RgbaImage::from_pixel(120, 12, [255, 0, 0, alpha].into())
            .save(project.path(&format!("{name}.png")))
            .unwrap();
        let parts = format!("{{tail_1: {{file: {name}.png, at: [0, 4], pivot: [0, 10]}}, {joint}, bone: true}}}}");
        project.write(&format!("{name}.yaml"), format!("{{pegbar_rig: 1, origin: [60, 10], parts: {parts}}}"));
    }
    project
}

/// The joint is at the middle of the stage, and its second half turns to hang straight down by frame 4.
fn tail(rig: &str, keys: &str) -> String {
    one_shot(&format!(
        "entities: [{{id: a, kind: prop, file: {rig}.yaml, at: [0, 0], {keys}}}],
         actions: [{{kind: tween, target: a/tail_2, property: rotation, to: 90deg, duration: 4f}}]"
    ))
}

fn pixels(image: &Image) -> &[[u8; 4]] {
    image.rgba().as_chunks().0
}

#[test]
fn at_rest_it_changes_nothing_and_bent_it_cuts_the_corner_and_keeps_its_ends() {
    let project = rigs();
    for rig in RIGS {
        let stiff = project.film(&tail(rig, "")).frame(0).unwrap();
        let film = project.film(&tail(rig, "flex: tail_1"));
        assert!(film.frame(0).unwrap().rgba() == stiff.rgba(), "{rig}");
        let bent = film.frame(4).unwrap();
        // The curve's middle is a quarter of its reach inside the corner on each axis.
        let found = [(-58, 0), (-8, 7), (0, 57), (2, -3), (30, 0)].map(|(x, y)| pixel(&bent, x, y));
        assert_eq!(found, [RED, RED, RED, WHITE, WHITE], "{rig}");
        assert_frames_are_pure(&film, &[0, 1, 2, 4, 5, 1]);
    }
}

#[test]
fn however_the_art_is_shared_out_it_bends_to_one_shape_with_no_seam() {
    let project = rigs();
    let [parts, others @ ..] = RIGS.map(|rig| project.film(&tail(rig, "flex: tail_1")).frame(4).unwrap());
    for other in others {
        let worst = pixels(&parts).iter().zip(pixels(&other)).map(|(a, b)| a[1].abs_diff(b[1])).max().unwrap();
        assert!(worst < 90, "{worst}");
    }
    // A pixel that two triangles both covered would be darker, and one that neither did lighter.
    let glass = project.film(&tail("glass", "flex: tail_1")).frame(4).unwrap();
    let mut inside = 0;
    for y in -20..58 {
        for x in -70..20 {
            if [(-2, -2), (2, -2), (-2, 2), (2, 2)].iter().all(|(dx, dy)| pixel(&parts, x + dx, y + dy) == RED) {
                assert!(pixel(&glass, x, y)[1].abs_diff(127) <= 1, "{x}, {y}");
                inside += 1;
            }
        }
    }
    assert!(inside > 500, "{inside}");
}

#[test]
fn vectors_stay_sharp_when_magnified() {
    let project = rigs();
    for rig in ["one", "shaded"] {
        let image = project.film(&tail(rig, "flex: tail_1, scale: 5")).frame(4).unwrap();
        let column: Vec<u8> = (-60..60).map(|y| pixel(&image, -70, y)[1]).collect();
        assert!(column.contains(&0) && column.contains(&255), "{rig}");
        assert!(column.iter().filter(|green| (8..248).contains(*green)).count() <= 4, "{rig}: {column:?}");
    }
}

#[test]
fn a_lone_part_bows_and_one_that_cannot_is_a_warning() {
    let project = rigs();
    project.write(
        "lone.yaml",
        "{pegbar_rig: 1, art: one.svg, origin: [60, 10], flex: tail_1, parts: {tail_1: {pivot: [0, 10]}}}",
    );
    let film = project.film(&one_shot(
        "entities: [{id: a, kind: prop, file: lone.yaml}], actions: [{kind: set, target: a/tail_1, property: rotation, value: 25deg}]",
    ));
    assert_eq!([(0, 25), (5, 15), (46, 48)].map(|(x, y)| color(&film, 0, x, y)), [WHITE, RED, RED]);
    project.write("centred.svg", project.read("one.svg"));
    let centred = project.film(&one_shot("entities: [{id: a, kind: character, file: centred.svg, flex: tail_1}]"));
    assert_holds(&centred.warning_text(), &["`tail_1` has no far end", "put its pivot at one end"]);
    assert_holds(&refusal("entities: [{id: a, kind: character, flex: arm}]"), &["unknown part `arm`"]);
}

#[test]
fn the_puppets_arm_bends_at_the_elbow_and_leaves_its_hand_where_it_was() {
    for view in ["front", "three_quarter", "side"] {
        let frames = |flex: &str| {
            let film = shot(&format!(
                "entities: [{{id: a, kind: character, at: [0, 140], view: {view}, puppet: {{build: regular}}, flex: [{flex}]}}], actions: [
                 {{kind: set, target: a/forearm_l, property: rotation, value: 90deg, start: 1f}},
                 {{kind: set, target: a/hand_l, property: tint, value: '#00ff00'}}]"
            ));
            [0, 1].map(|frame| film.frame(frame).unwrap())
        };
        let [hinged, flexed] = ["", "arm_l"].map(frames);
        assert!(hinged[0].rgba() == flexed[0].rgba(), "{view}");
        let pairs = || pixels(&hinged[1]).iter().zip(pixels(&flexed[1]));
        let is_hand = |pixel: &[u8; 4]| pixel[0] == 0 && pixel[1] > 60;
        assert!(pairs().filter(|(a, b)| a != b).count() > 200, "{view}");
        let hand = pairs().filter(|(a, _)| is_hand(a)).count();
        let shared = pairs().filter(|(a, b)| is_hand(a) && is_hand(b)).count();
        assert!(hand > 50 && shared * 10 >= hand * 9, "{view}: {shared} of {hand}");
    }
}

#[cfg(feature = "libav")]
#[test]
fn the_cache_tells_one_bend_from_another() {
    let project = rigs();
    for rig in ["one", "picture"] {
        let reused = |angle: &str| {
            project.write(
                "s.yaml",
                tail(rig, "flex: tail_1").replace("90deg", angle).replace("duration: 4,", "duration: 6f,"),
            );
            project.run("render s.yaml -o o.mp4 --report r.json", 0);
            serde_json::from_slice::<serde_json::Value>(&project.read("r.json")).unwrap()["frames_reused"]
                .as_u64()
                .unwrap()
        };
        assert_eq!(["60deg", "61deg", "60deg"].map(reused), [0, 0, 6], "{rig}");
    }
}
