//! PSD and PSB files, as props and as rigs.

use ag_psd::PixelData;
use ag_psd::psd::{
    AdjustmentLayer, BezierKnot, BezierPath, BlendMode, BooleanOperation, FillRule, InvertAdjustment, Layer,
    LayerEffectShadow, LayerEffectsInfo, LayerMaskData, LayerVectorMask, Psd, WriteOptions,
};
use pegbar::RigInfo;

use super::*;
use crate::support::mutation::mutated;
use crate::support::open;
use crate::support::seeded::for_each_damage;

const GREY: [u8; 4] = [128, 128, 128, 255];

fn plain(width: u32, height: u32, color: [u8; 4]) -> Option<PixelData> {
    Some(PixelData { width, height, data: color.repeat((width * height) as usize) })
}

/// A rectangle of one colour, from its left, top, width and height.
fn layer(name: &str, [left, top, width, height]: [u32; 4], color: [u8; 4]) -> Layer {
    let [left, top, right, bottom] = [left, top, left + width, top + height].map(|edge| Some(edge.into()));
    let mut layer = Layer { left, top, right, bottom, image_data: plain(width, height, color), ..Layer::default() };
    layer.additional_info.name = Some(name.into());
    layer
}

fn group(name: &str, children: Vec<Layer>) -> Layer {
    let mut group = Layer { children: Some(children), blend_mode: Some(BlendMode::PassThrough), ..Layer::default() };
    group.additional_info.name = Some(name.into());
    group
}

fn hidden(layer: Layer) -> Layer {
    Layer { hidden: Some(true), ..layer }
}

fn clipped(layer: Layer) -> Layer {
    Layer { clipping: Some(true), ..layer }
}

fn blending(mode: BlendMode, layer: Layer) -> Layer {
    Layer { blend_mode: Some(mode), ..layer }
}

/// A page of 160 by 120, as the stage is.
fn file(layers: Vec<Layer>, is_large: bool) -> Vec<u8> {
    let document = Psd { width: 160.0, height: 120.0, children: Some(layers), ..Psd::default() };
    ag_psd::write_psd(
        &document,
        &WriteOptions { psb: Some(is_large), no_background: Some(true), ..WriteOptions::default() },
    )
}

fn as_prop(bytes: &[u8]) -> Result<Film, String> {
    let project = Project::new();
    project.write("art.psd", bytes);
    let scene = project.write("scene.yaml", one_shot("entities: [{id: p, kind: prop, file: art.psd}]"));
    open(scene).map_err(|error| error.to_string())
}

/// The colour at a point of the page.
#[track_caller]
fn assert_shows(film: &Film, frame: u32, expected: &[([i32; 2], [u8; 4])]) {
    let image = film.frame(frame).unwrap();
    for &([x, y], color) in expected {
        let found = pixel(&image, x - 80, y - 60);
        assert!((0..4).all(|channel| found[channel].abs_diff(color[channel]) <= 1), "at {x}, {y}: {found:?}");
    }
}

#[test]
fn a_prop_has_its_groups_masks_clips_and_blend_modes() {
    let mut masked = layer("masked", [40, 0, 40, 20], BLUE);
    masked.additional_info.mask = Some(LayerMaskData {
        left: Some(40.0),
        top: Some(0.0),
        right: Some(60.0),
        bottom: Some(20.0),
        default_color: Some(255.0),
        image_data: plain(20, 20, [0, 0, 0, 255]),
        ..LayerMaskData::default()
    });
    let mut outlined = layer("outlined", [0, 60, 160, 60], BLUE);
    let corner = |[x, y]: [f64; 2]| BezierKnot { linked: false, points: [x, y].repeat(3) };
    let knots = [[0.0, 0.5], [0.5, 0.5], [0.0, 1.0]].map(corner).into();
    let triangle =
        BezierPath { open: false, operation: Some(BooleanOperation::Combine), knots, fill_rule: FillRule::NonZero };
    outlined.additional_info.vector_mask =
        Some(LayerVectorMask { paths: vec![triangle], ..LayerVectorMask::default() });
    let shade = |left| blending(BlendMode::Multiply, layer("shade", [left, 20, 20, 20], GREY));
    let layers = vec![
        layer("ground", [0, 0, 160, 40], RED),
        hidden(group("off", vec![layer("unseen", [0, 0, 160, 120], GREEN)])),
        masked,
        layer("base", [100, 0, 20, 20], GREEN),
        clipped(layer("tint", [110, 0, 30, 20], BLUE)),
        group("through", vec![shade(0)]),
        blending(BlendMode::Normal, group("isolated", vec![shade(20)])),
        Layer {
            opacity: Some(0.5),
            ..group("faded", vec![layer("a", [40, 20, 20, 20], GREEN), layer("b", [40, 20, 20, 20], BLUE)])
        },
        blending(BlendMode::Difference, layer("inverse", [60, 20, 20, 20], WHITE)),
        blending(BlendMode::Saturation, layer("drab", [80, 20, 20, 20], GREY)),
        outlined,
    ];
    for is_large in [false, true] {
        let film = as_prop(&file(layers.clone(), is_large)).unwrap();
        assert_eq!(film.warning_text(), "");
        assert_shows(
            &film,
            0,
            &[([50, 10], RED), ([70, 10], BLUE), ([105, 10], GREEN), ([115, 10], BLUE), ([130, 10], RED)],
        );
        assert_shows(&film, 0, &[([10, 30], [128, 0, 0, 255]), ([30, 30], GREY), ([50, 30], [127, 0, 128, 255])]);
        assert_shows(&film, 0, &[([70, 30], [0, 255, 255, 255]), ([90, 30], [77, 77, 77, 255])]);
        assert_shows(&film, 0, &[([10, 70], BLUE), ([70, 110], WHITE), ([80, 50], WHITE)]);
    }
}

#[test]
fn what_is_not_drawn_is_named_unless_it_is_hidden() {
    let mut styled = layer("Title", [0, 0, 20, 20], RED);
    let shadow = LayerEffectShadow { enabled: Some(true), ..LayerEffectShadow::default() };
    styled.additional_info.effects = Some(LayerEffectsInfo { drop_shadow: Some(vec![shadow]), ..Default::default() });
    let mut adjusting = Layer::default();
    adjusting.additional_info.name = Some("Negative".into());
    adjusting.additional_info.adjustment = Some(AdjustmentLayer::Invert(InvertAdjustment));
    let warnings = |layers| as_prop(&file(layers, false)).unwrap().warning_text();
    let both = warnings(vec![styled.clone(), adjusting.clone()]);
    assert_holds(&both, &["`Title` is drawn without its drop shadow", "`Negative` is drawn without its adjustment"]);
    // The crate cannot parse a gradient, so here an adjustment is given the key of one.
    let mut gradient = file(vec![adjusting.clone()], false);
    let key = gradient.windows(4).position(|key| key == b"nvrt").unwrap();
    gradient[key..key + 4].copy_from_slice(b"GdFl");
    assert_holds(&as_prop(&gradient).unwrap().warning_text(), &["`Negative` is drawn without its fill"]);
    assert_eq!(warnings(vec![hidden(group("off", vec![styled, adjusting]))]), "");
}

#[test]
fn a_file_that_cannot_be_used_says_why() {
    let whole = file(vec![layer("a", [0, 0, 20, 20], RED)], false);
    let with = |start: usize, bytes: &[u8]| [&whole[..start], bytes, &whole[start + bytes.len()..]].concat();
    let edges = whole.windows(8).position(|edges| edges == [0, 0, 0, 20, 0, 0, 0, 20]).unwrap();
    for (bytes, words) in [
        (with(24, &[0, 4]), ["CMYK", "convert it to RGB"]),
        (with(14, &[0, 0, 0x70, 0]), ["limit", "pixels a side"]),
        (with(edges, &[0, 0, 0x70, 0, 0, 0, 0x70, 0]), ["limit", "`a`"]),
        (whole[..edges].into(), ["cut short", "save it again"]),
        (b"\x89PNG".into(), ["not a PSD", "extension"]),
    ] {
        assert_holds(&as_prop(&bytes).err().expect("it is refused"), &words);
    }
    for_each_damage(60, 0, |rng| as_prop(&mutated(&whole, rng)).is_ok_and(|film| film.frame(0).is_ok()));
}

/// The rig's origin is the middle of the page, so that it shows where it was drawn.
fn as_rig(mut layers: Vec<Layer>, actions: &str) -> (RigInfo, Film) {
    layers.push(layer("origin", [79, 59, 2, 2], GREEN));
    let project = Project::new();
    let rig = RigInfo::open(project.write("rig.psd", file(layers, false))).unwrap();
    let entity = "{id: r, kind: character, file: rig.psd, at: [0, 0], blink: false}";
    (rig, project.film(&one_shot(&format!("entities: [{entity}], actions: [{actions}]"))))
}

#[test]
fn layers_become_parts_by_their_names_and_shading_moves_with_its_part() {
    let arm = vec![
        layer("Paint Layer 3", [100, 20, 10, 40], RED),
        blending(BlendMode::Multiply, layer("Shadow", [100, 50, 10, 10], GREY)),
        hidden(layer("$pivot", [103, 22, 4, 4], GREEN)),
    ];
    let layers = vec![
        layer("_sketch", [0, 0, 160, 120], GREEN),
        group("Torso", vec![layer("Layer 1", [60, 20, 40, 60], BLUE), group("Arm R", arm)]),
        clipped(layer("Belt", [0, 30, 160, 10], GREEN)),
        hidden(layer("Hat", [60, 0, 40, 10], RED)),
    ];
    let (rig, film) = as_rig(layers, "{kind: set, target: r/arm_r, property: x, value: 60, start: 1}");
    let parts: Vec<_> = rig.parts.iter().map(|part| (part.path.as_str(), part.hidden)).collect();
    assert_eq!(parts, [("torso", false), ("torso/arm_r", false), ("hat", true)]);
    assert_eq!((rig.parts[1].pivot, film.warning_text()), ([25.0, -36.0], String::new()));
    assert_shows(&film, 0, &[([105, 45], RED), ([105, 55], [128, 0, 0, 255]), ([80, 35], GREEN), ([80, 5], WHITE)]);
    assert_shows(&film, 24, &[([105, 35], WHITE), ([140, 35], GREEN), ([140, 55], [128, 0, 0, 255])]);
}

#[test]
fn character_animators_views_eyes_and_mouths_are_swap_sets() {
    let mouth = |name| hidden(layer(name, [70, 60, 20, 6], if name == "Ah" { RED } else { GREY }));
    let eye = vec![
        layer("Left Eyeball", [84, 30, 12, 12], GREY),
        clipped(layer("+Left Pupil", [88, 34, 4, 4], GREEN)),
        hidden(layer("+Left Blink", [84, 40, 12, 2], RED)),
    ];
    let face = || layer("Layer 1", [60, 20, 40, 50], BLUE);
    let mouths = group("Mouth", ["Neutral", "M", "S", "D", "Ee", "Ah", "W-Oo", "Smile"].map(mouth).into());
    let brow = layer("+Left Eyebrow", [84, 24, 12, 2], RED);
    let profile = |name, nose| hidden(group(name, vec![face(), layer("Nose", [nose, 40, 6, 6], RED)]));
    let frontal = group("Frontal", vec![face(), mouths, group("Left Eye", eye), brow]);
    let head = group("+Head", vec![profile("Left Profile", 100), profile("Right Profile", 54), frontal]);
    let set = |set, key, start| format!("{{kind: set, target: r, property: {set}, value: {key}, start: {start}}}");
    let actions = [set("viseme", "D", 1), set("eyelid", "CLOSED", 1), set("view", "side", 2)].join(", ");
    let (rig, film) = as_rig(vec![head, layer("!Notes", [0, 0, 160, 120], RED)], &actions);
    let keys = |name: &str| rig.swap_sets.iter().find(|set| set.name == name).unwrap().keys.join(" ");
    assert_eq!([keys("view"), keys("viseme"), keys("viseme@happy")], ["front side side_left", "X A B DD C D F", "X"]);
    assert!(rig.parts.iter().any(|part| part.path == "head/left_brow"));
    assert_eq!(film.warning_text(), "");
    assert_shows(&film, 0, &[([80, 63], GREY), ([90, 36], GREEN), ([86, 32], GREY), ([103, 43], WHITE)]);
    assert_shows(&film, 24, &[([80, 63], RED), ([90, 36], BLUE), ([90, 41], RED)]);
    assert_shows(&film, 48, &[([103, 43], RED), ([57, 43], WHITE), ([80, 63], BLUE)]);
}

#[test]
fn a_part_is_clipped_to_another_and_blends_with_it_wherever_either_moves() {
    let layers = |mode| {
        vec![
            layer("Eye", [20, 20, 40, 40], RED),
            clipped(layer("Pupil", [50, 30, 20, 10], GREEN)),
            blending(mode, layer("+Shade", [20, 50, 10, 10], GREY)),
        ]
    };
    let actions = "{kind: tween, target: r/pupil, property: x, by: -20, duration: 1},
        {kind: tween, target: r/eye, property: y, by: 15, start: 1, duration: 1}";
    let (_, film) = as_rig(layers(BlendMode::Multiply), actions);
    assert_eq!(film.warning_text(), "");
    assert_shows(&film, 0, &[([55, 33], GREEN), ([65, 33], WHITE), ([25, 55], [128, 0, 0, 255])]);
    assert_shows(&film, 24, &[([45, 33], GREEN), ([55, 33], RED)]);
    assert_shows(&film, 48, &[([45, 32], WHITE), ([45, 38], GREEN)]);
    assert_holds(&as_rig(layers(BlendMode::Divide), "").1.warning_text(), &["`+Shade`", "blend mode"]);
}
