//! Blur, blend modes, masks, glows and sampling, on entities and within rigs.

use super::*;
use crate::support::{Inspect, assert_holds, assert_near};

#[test]
fn a_blur_can_be_tweened_and_widens_an_edge_in_proportion() {
    let film = shot(&format!(
        "entities: [{}], actions: [{{kind: tween, target: red, property: blur, to: 6, duration: 1, easing: linear}}]",
        square("red", "scale: 3")
    ));
    // Each of two edges is soft for 1.67 standard deviations on either side.
    let widths = [0, 12, 24].map(|frame| soft_pixels(&film.frame(frame).unwrap(), 0) as u32);
    assert_near(widths, [0, 20, 40], 2.0);
    assert_eq!(color(&film, 24, 0, 0), RED);
}

#[test]
fn a_blurred_backdrop_stays_opaque_to_the_edge_of_the_frame() {
    let film = shot(&format!("entities: [{}]", square("blue", "scale: 9, blur: 12")));
    assert_eq!([color(&film, 0, -80, -60), color(&film, 0, 79, 59)], [BLUE; 2]);
}

#[test]
fn every_blend_mode_agrees_with_the_same_mode_in_an_svg() {
    let modes = "multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference \
        exclusion hue saturation color luminosity";
    let project = project();
    let top = r##"<path d="M0 0H20V20H0z" fill="#40a0e0" fill-opacity="0.8"/>"##;
    project.write("top.svg", svg(20, top));
    for mode in modes.split(' ') {
        let both = format!(r##"<path d="M0 0H20V20H0z" fill="#c86432"/><g style="mix-blend-mode:{mode}">{top}</g>"##);
        project.write("both.svg", svg(20, &both));
        let entities = [square("top", &format!("blend: {mode}")), square("both", "at: [40, 0]")].join(", ");
        let film = project.film(&one_shot(&format!("background: '#c86432', entities: [{entities}]")));
        assert_near(color(&film, 0, 0, 0), color(&film, 0, 40, 0), 3.0);
    }
}

#[test]
fn a_mask_follows_its_matte_although_that_is_hidden() {
    let film = shot(&format!(
        "entities: [{}, {}], actions: [{{kind: set, target: blue, property: x, value: 45, start: 1}}]",
        square("red", "scale: 4, mask: blue"),
        square("blue", "alpha: 0")
    ));
    assert_eq!([0, 20].map(|x| color(&film, 0, x, 0)), [RED, WHITE]);
    assert_eq!([0, 37, 45].map(|x| color(&film, 24, x, 0)), [WHITE, RED, WHITE]);
}

#[test]
fn a_mask_that_cannot_work_is_refused() {
    for (mask, words) in
        [("red", "itself"), ("bleu", "did you mean `blue`"), ("blue", "another layer"), ("b", "no flat art")]
    {
        let entities = [square("red", &format!("mask: {mask}")), square("blue", "layer: overlay")].join(", ");
        assert_holds(&refusal(&format!("entities: [{entities}, {{id: b, kind: box}}]")), &[words]);
    }
}

#[test]
fn a_glow_is_light_of_its_own_colour_and_leaves_its_figure_alone() {
    let film = shot(&format!("background: black, entities: [{}]", square("red", "style: {glow: {radius: 12}}")));
    let [red, green, ..] = color(&film, 0, 14, 0);
    assert!(red > 80 && green == 0, "{red} {green}");
    assert_eq!([color(&film, 0, 9, 0), color(&film, 0, 40, 0)], [RED, BLACK]);
}

#[test]
fn nearest_sampling_adds_no_colours() {
    let colors = |sampling: &str| {
        let film =
            shot(&format!("entities: [{{id: h, kind: prop, file: art/heart.png, scale: 10, sampling: {sampling}}}]"));
        film.frame(0).unwrap().rgba().as_chunks::<4>().0.iter().copied().collect::<std::collections::HashSet<_>>().len()
    };
    assert_eq!(colors("nearest"), 3);
    assert!(colors("smooth") > 100);
}

/// A rig whose origin is the middle of the frame. Its `pupil` moves 15 pixels to the right after a second.
fn eye(version: u32, body: &str, parts: &str) -> Film {
    let project = project();
    project.write("eye.svg", svg(100, body));
    project.write("eye.yaml", format!("{{pegbar_rig: 1, origin: [50, 50], parts: {{{parts}}}}}"));
    let scene = one_shot(
        "life: false, entities: [{id: e, kind: character, file: eye.svg, blink: false}],
        actions: [{kind: tween, target: e/pupil, property: x, by: 15, duration: 1}]",
    );
    project.film(&scene.replace("pegbar: 1", &format!("pegbar: {version}")))
}

const BALL: &str = r#"<path d="M30 30H70V70H30z" fill="blue"/>"#;
const PUPIL: &str = r#"<path id="pupil" d="M40 40H60V60H40z" fill="red"/>"#;

#[test]
fn a_groups_clip_holds_a_pupil_in_its_eye_only_in_format_2() {
    let body =
        format!(r#"<clipPath id="c">{BALL}</clipPath><g id="ball">{BALL}<g clip-path="url(#c)">{PUPIL}</g></g>"#);
    assert_eq!([0, 18, 22].map(|x| color(&eye(2, &body, ""), 24, x, 0)), [BLUE, RED, WHITE]);
    assert_eq!(color(&eye(1, &body, ""), 24, 22, 0), RED);
}

#[test]
fn a_part_can_be_masked_by_the_part_that_it_is_in_and_can_blend() {
    let film = eye(1, &format!(r#"<g id="ball">{BALL}{PUPIL}</g>"#), "pupil: {mask: ball, blend: screen}");
    assert_eq!([0, 18, 22].map(|x| color(&film, 24, x, 0)), [BLUE, [255, 0, 255, 255], WHITE]);
}

#[test]
fn a_groups_opacity_fades_its_parts_as_one_and_no_longer_warns() {
    let body = format!(r#"<g id="ball" opacity="0.5">{BALL}{PUPIL}</g>"#);
    let film = eye(2, &body, "");
    assert_near(color(&film, 0, 0, 0), [255, 127, 127, 255], 1.0);
    assert_eq!(film.warning_text(), "");
    assert_holds(&eye(1, &body, "").warning_text(), &["each of its parts separately"]);
}

#[test]
fn a_named_part_blends_with_the_part_behind_it() {
    let body =
        format!(r#"<g id="ball">{BALL}</g>{}"#, PUPIL.replace("fill=", r#"style="mix-blend-mode:multiply" fill="#));
    let film = eye(2, &body, "");
    assert_eq!([18, 22].map(|x| color(&film, 24, x, 0)), [BLACK, RED]);
    assert_eq!(film.warning_text(), "");
}

#[test]
fn a_groups_drop_shadow_falls_behind_all_of_its_parts() {
    let filter = r#"<filter id="f"><feDropShadow dx="0" dy="15" stdDeviation="0.1"/></filter>"#;
    let film = eye(2, &format!(r#"{filter}<g id="ball" filter="url(#f)">{BALL}{PUPIL}</g>"#), "");
    assert_eq!([0, 15, 30, 40].map(|y| color(&film, 0, 0, y)), [RED, BLUE, BLACK, WHITE]);
    assert_eq!(film.warning_text(), "");
}
