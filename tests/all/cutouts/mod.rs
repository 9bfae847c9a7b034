//! Faces, and how flat art is drawn.

mod animations;
mod layered;
mod naming;
mod photoshop;
mod puppet;
mod rig_settings;
mod scenery;

use std::collections::BTreeSet;

use pegbar::{Film, OpenOptions};

use crate::support::{Inspect, Project, assert_holds, assert_near, one_shot, pixel, shot};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 128, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];

#[test]
fn unplaced_characters_spread_out_and_the_cast_fills_in_keys() {
    let film = Project::new().film(
        "{pegbar: 1, cast: {b: {kind: character, scale: 2, at: [1, 2]}},
          shots: [{duration: 1, entities: [{id: a, kind: character}, {id: b, at: [5, 6]}, {id: c, kind: character}]}]}",
    );
    assert_eq!(["a", "b", "c"].map(|id| film.number(0, id, "x")), [-110.0, 5.0, 110.0]);
    assert_eq!(film.number(0, "b", "scale_y"), 2.0);
}

#[test]
fn a_line_moves_the_mouth_in_its_emotion_and_then_rests() {
    let film = shot("entities: [{id: a, kind: character}], dialogue: ['a [sad] (at 1): Move over, my fine fellow.']");
    let mouth = |frame| film.key(frame, "a/torso/head/mouth", "viseme");
    assert!((24..56).map(mouth).collect::<BTreeSet<_>>().len() >= 5);
    assert_eq!([mouth(23), mouth(70)], ["X", "X"]);
    assert_eq!(film.key(30, "a/torso/head/mouth", "mouth_form"), "sad");
    assert!(film.number(36, "a/torso/head/brow_r", "rotation") > 0.2);
}

#[test]
fn blinks_follow_the_id_and_can_be_turned_off() {
    // The id `a` hashes to 97, so its blink starts at 4 * (1 - 0.097) seconds.
    let closed = |keys: &str| {
        let film = shot(&format!("entities: [{{id: a, kind: character, {keys}}}]"));
        (0..96).filter(|&frame| film.key(frame, "a/torso/head/eye_l", "eyelid") == "CLOSED").collect::<Vec<_>>()
    };
    assert_eq!((closed(""), closed("blink: false")), (vec![88, 89], vec![]));
}

#[test]
fn a_prop_is_centred_and_stays_sharp_when_enlarged() {
    let image = shot("entities: [{id: p, kind: prop, file: red.svg, scale: 5}]").frame(0).unwrap();
    assert_eq!([-51, -50, 49, 50].map(|x| pixel(&image, x, 0)), [WHITE, RED, RED, WHITE]);
}

#[test]
fn art_outside_an_svgs_box_is_clipped_and_what_is_not_drawn_is_reported() {
    let project = Project::new();
    project.write(
        "wide.svg",
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><rect x="-30" width="90" height="20" fill="red"/>
        <foreignObject/><use href="#lost"/></svg>"##,
    );
    let film = project.film(&one_shot("entities: [{id: p, kind: prop, file: wide.svg}]"));
    assert_eq!([-11, -10, 9, 10].map(|x| pixel(&film.frame(0).unwrap(), x, 0)), [WHITE, RED, RED, WHITE]);
    assert_holds(&film.warning_text(), &["wide.svg:2:9", "<foreignObject> is not drawn", "`lost`"]);
}

#[test]
fn a_bitmap_is_exact_at_its_own_size_and_averaged_when_reduced() {
    let project = Project::new();
    image::GrayImage::from_fn(64, 64, |x, y| image::Luma([255 * ((x + y) % 2) as u8]))
        .save(project.path("checks.png"))
        .unwrap();
    let at = |scale: f64| {
        project
            .film(&one_shot(&format!("entities: [{{id: p, kind: prop, file: checks.png, scale: {scale}}}]")))
            .frame(0)
            .unwrap()
    };
    assert_eq!([0, 1].map(|x| pixel(&at(1.0), x, 0)[0]), [0, 255]);
    assert_near([0, 1, 2].map(|x| pixel(&at(0.23), x, 0)[0]), [128; 3], 1.0);
}

#[test]
fn a_fading_entity_is_one_sheet_and_tint_multiplies() {
    let image = shot(
        "entities: [{id: e, kind: environment, alpha: 0.5, planes: [
           {name: back, size: [60, 60], art: {kind: fill, color: black}}, {name: front, size: [20, 20], art: {kind: fill, color: yellow}}]}],
         actions: [{kind: set, target: e/front, property: tint, value: magenta}]",
    );
    let image = image.frame(0).unwrap();
    assert_eq!([0, 20].map(|x| pixel(&image, x, 0)), [[255, 127, 127, 255], [127, 127, 127, 255]]);
}

#[test]
fn a_plane_shows_the_share_of_the_cameras_move_that_its_depth_says() {
    let film = shot(
        "camera: {keys: [{x: 40}]}, entities: [{id: e, kind: environment, planes: [{name: far, depth: 0.25, size: [2, 2], art: {kind: fill, color: red}}]}]",
    );
    assert_eq!((film.number(0, "e/far", "x"), pixel(&film.frame(0).unwrap(), -10, 0)), (30.0, RED));
}

#[test]
fn the_horizon_has_no_seam_between_pixels() {
    let image =
        shot("camera: {keys: [{y: 109.5}]}, entities: [{id: e, kind: environment, ref: night}]").frame(0).unwrap();
    assert!((-3..3).all(|y| pixel(&image, 0, y)[0] <= 0x2c));
}

#[test]
fn scaling_keeps_the_framing_and_transparency_is_straight_alpha() {
    let scene = Project::new();
    let path = scene.write(
        "s.yaml",
        one_shot("background: transparent, entities: [{id: p, kind: prop, file: red.svg, at: [40, 0], alpha: 0.5}]"),
    );
    let image = Film::open_with(path, &OpenOptions::default().scale(0.5)).unwrap().frame(0).unwrap();
    assert_eq!((image.size(), [14, 15].map(|x| pixel(&image, x, 0))), ([80, 60], [[0; 4], [255, 0, 0, 128]]));
}

#[test]
fn a_vast_pattern_tile_is_refused_and_a_magnified_one_is_drawn() {
    let project = Project::new();
    let tiled = |side: u32, scale: u32| {
        let pattern = format!(
            r#"<pattern id="p" width="{side}" height="1" patternUnits="userSpaceOnUse"><rect width="{side}" height="1" fill="red"/></pattern>"#
        );
        project.write("p.svg", format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{pattern}<rect width="9" height="9" fill="url(#p)"/></svg>"#));
        crate::support::open(
            project
                .write("s.yaml", one_shot(&format!("entities: [{{id: p, kind: prop, file: p.svg, scale: {scale}}}]"))),
        )
    };
    assert_holds(&tiled(1_000_000, 1).err().unwrap().to_string(), &["tile", "limit"]);
    assert_eq!(pixel(&tiled(1000, 100).unwrap().frame(0).unwrap(), 0, 0), RED);
}

#[test]
fn a_speaker_with_no_mouth_pulses_and_its_emotion_is_reported() {
    let film = shot("entities: [{id: p, kind: prop, file: red.svg}], dialogue: ['p [happy]: Ahoy there.']");
    assert!(film.number(1, "p", "scale_y") > 1.04 && film.number(48, "p", "scale_y") == 1.0);
    assert_holds(&film.warning_text(), &["no face"]);
}
