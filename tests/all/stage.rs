//! Text, tilted planes, transitions, the paper look, camera shake and cards.

use pegbar::{Film, Image};

use crate::support::{Inspect, Project, assert_holds, assert_near, one_shot, pixel, shot};

const WHITE: [u8; 4] = [255; 4];
const RED: [u8; 4] = [255, 0, 0, 255];
const SQUARE: &str = "{id: p, kind: prop, file: red.svg}";

/// The left, top, right and bottom of the pixels that are not white, from the middle of the frame.
fn ink(image: &Image) -> [i32; 4] {
    let points = (-60..60).flat_map(|y| (-80..80).map(move |x| (x, y))).filter(|&(x, y)| pixel(image, x, y) != WHITE);
    points.fold([99, 99, -99, -99], |[left, top, right, bottom], (x, y)| {
        [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
    })
}

fn text(keys: &str) -> Film {
    shot(&format!("entities: [{{id: t, kind: text, size: 24px, {keys}}}]"))
}

fn width(keys: &str) -> i32 {
    let [left, _, right, _] = ink(&text(keys).frame(0).unwrap());
    right - left
}

fn refusal(scene: &str) -> String {
    Film::open(Project::new().write("scene.yaml", scene)).err().expect("it is refused").to_string()
}

#[test]
fn text_is_shaped_centred_and_wrapped() {
    let [left, _, right, _] = ink(&text("text: HOH").frame(0).unwrap());
    assert!((left + right).abs() <= 1 && right > 20);
    assert!(width("text: AVAVAV") < width("text: AAAVVV") - 3, "kerning tucks each V under its A");
    assert!(width("text: 'one two three', max_width: 80px") <= 80 && width("text: 'one two three'") > 120);
    assert!(width("text: Hill, bold: true") > width("text: Hill"));
}

#[test]
fn a_glyph_that_no_font_has_is_reported() {
    assert_eq!(text("text: 'Ελλάς Русь שלום مرحبا'").warning_text(), "");
    let scene = one_shot("entities: [{id: t, kind: text, text: 'a \u{10FFF0}'}]");
    let said = Film::open(Project::new().write("scene.yaml", scene)).map_or_else(|error| error.to_string(), |film| film.warning_text());
    assert_holds(&said, &["U+10FFF0", "scene.yaml:5:"]);
}

#[test]
fn a_word_or_a_glyph_moves_alone() {
    for (unit, part) in [("word", "word_1"), ("glyph", "glyph_1")] {
        let film = shot(&format!(
            "entities: [{{id: t, kind: text, size: 24px, text: 'H H', unit: {unit}}}], actions: [{{kind: tween, target: t/{part}, property: y, by: 30, duration: 1}}]"
        ));
        let [before, after] = [0, 30].map(|frame| ink(&film.frame(frame).unwrap()));
        assert_eq!(after, [before[0], before[1], before[2], before[3] + 30]);
    }
}

#[test]
fn an_overlay_ignores_the_camera() {
    let seen = |camera: &str, layer: &str| {
        let keys = format!("camera: {camera}, entities: [{{id: t, kind: text, size: 20px, text: H, layer: {layer}}}]");
        ink(&shot(&keys).frame(0).unwrap())
    };
    assert_eq!(seen("{x: 20, zoom: 2}", "overlay"), seen("{}", "overlay"));
    assert_ne!(seen("{x: 20, zoom: 2}", "world"), seen("{}", "world"));
}

#[test]
fn a_tilted_plane_is_projected_from_one_frame_height_away() {
    let film = shot(
        "entities: [{id: p, kind: prop, file: red.svg, scale: 1}], actions: [{kind: set, target: p, property: rotation_x, value: 60deg}, {kind: set, target: p, property: perspective, value: 0.25}]",
    );
    // With f = 30, the rows at v = -10 and 10 are scaled by 30 / (30 ± 8.66), and flattened by cos 60°.
    assert_near(ink(&film.frame(0).unwrap()), [-14, -4, 14, 7], 1.0);
}

/// The grey of each frame's middle, when a black shot of six frames gives way to a white one.
fn across(top: &str, transition: &str) -> (Film, Vec<u8>) {
    let film = Project::new().film(&format!(
        "pegbar: 1\nsize: [160, 120]\n{top}\nshots:\n- {{duration: 6f, background: black}}\n- {{duration: 6f, background: white, transition: {transition}}}"
    ));
    let greys = (0..film.frame_count()).map(|frame| pixel(&film.frame(frame).unwrap(), 0, 0)[1]).collect();
    (film, greys)
}

#[test]
fn transitions_mix_with_exact_weights() {
    assert_eq!(across("", "{kind: dissolve, duration: 3f}").1, [0, 0, 0, 64, 128, 191, 255, 255, 255]);
    let through_green = across("", "{kind: fade, duration: 4f, color: '#003c00'}").1;
    assert_eq!(through_green, [0, 0, 0, 0, 20, 40, 60, 158, 255, 255, 255, 255]);
    assert_eq!(across("closing_transition: {kind: fade, duration: 3f}", "cut").1[8..], [255, 170, 85, 0]);

    let (film, _) = across("", "{kind: wipe, duration: 3f, direction: left}");
    let first = film.frame(3).unwrap();
    assert_eq!([39, 40].map(|x| pixel(&first, x, 0)[0]), [0, 255]);
    assert_eq!(film.shots()[1].frames, 3..9);
}

#[test]
fn a_transition_needs_frames_to_work_on() {
    assert_holds(&refusal(&one_shot("transition: dissolve")), &["first shot"]);
    let short = "pegbar: 1\nshots:\n- {duration: 2f}\n- {duration: 1, transition: dissolve}";
    assert_holds(&refusal(short), &["scene.yaml:", "transition"]);
}

#[test]
fn an_outline_and_a_shadow_lie_behind_the_art() {
    let style = "style: {outline: {width: 3, color: blue}, shadow: {dx: 8, dy: 8, alpha: 1, color: lime}}";
    let image = shot(&format!("{style}, entities: [{SQUARE}]")).frame(0).unwrap();
    assert_eq!([pixel(&image, 9, 0), pixel(&image, 11, 0)], [RED, [0, 0, 255, 255]]);
    assert_eq!([pixel(&image, 16, 16), pixel(&image, -15, 0)], [[0, 255, 0, 255], WHITE]);

    let plain = shot(&format!("{style}, entities: [{{id: p, kind: prop, file: red.svg, style: none}}]"));
    assert_eq!(ink(&plain.frame(0).unwrap()), [-10, -10, 10, 10]);
}

#[test]
fn grain_stands_still_and_follows_its_seed() {
    let grainy = |seed: u32, frame| shot(&format!("style: {{grain: {{seed: {seed}}}}}")).frame(frame).unwrap().rgba().to_vec();
    assert_eq!(grainy(1, 0), grainy(1, 9));
    assert_ne!(grainy(1, 0), grainy(2, 0));
    let darkest = grainy(1, 0).into_iter().min().unwrap();
    assert!((235..250).contains(&darkest), "{darkest}");
}

#[test]
fn a_shake_keeps_to_its_time_and_its_amplitude() {
    let film = shot(&format!("camera: {{shake: {{start: 1, duration: 1, amplitude: 8}}}}, entities: [{SQUARE}]"));
    let strays: Vec<i32> = (0..72).map(|frame| (ink(&film.frame(frame).unwrap())[0] + 10).abs()).collect();
    assert!(strays[..24].iter().chain(&strays[48..]).all(|&stray| stray == 0), "{strays:?}");
    assert!((3..=9).contains(strays.iter().max().unwrap()), "{strays:?}");
}

#[test]
fn a_card_hides_and_is_hidden_by_depth_and_casts_a_shadow() {
    let seen = |others: &str, card: &str| {
        let camera = "camera3d: {position: [0, 1.5, 5], target: [0, 0.5, 0]}";
        let sun = "{id: sun, kind: light, type: sun, direction: [1, -1, -0.6]}";
        shot(&format!("{camera}, entities: [{sun}, {others}, {card}]")).frame(0).unwrap()
    };
    let card = "{id: p, kind: prop, file: red.svg, position: [0, 0.5, 0], height: 1}";
    let is_red = |z: f32| {
        let block = format!("{{id: b, kind: box, size: [0.5, 2, 0.2], position: [0, 0.5, {z}], color: blue}}");
        let [red, _, blue, _] = pixel(&seen(&block, card), 0, 0);
        red > blue
    };
    assert!(is_red(-1.0) && !is_red(1.0));

    let floor = "{id: floor, kind: box, size: [20, 1, 20], position: [0, -0.5, 0], color: '#808080'}";
    let (bare, shaded) = (seen(floor, ""), seen(floor, card));
    let darkened = bare.rgba().chunks(4).zip(shaded.rgba().chunks(4)).filter(|(bare, shaded)| bare[0].saturating_sub(shaded[0]) > 20 && shaded[1] > shaded[0] / 2);
    assert!(darkened.count() > 30);
}
