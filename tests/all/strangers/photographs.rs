//! Bitmaps with a camera's orientation or a colour space of their own, by themselves and inside SVGs.

use base64::Engine;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageEncoder};
use lcms2::{CIExyY, CIExyYTRIPLE, Profile, ToneCurve};
use png::{BitDepth, ColorType, ScaledFloat, SourceChromaticities};

use super::{refusal, svg};
use crate::support::{Inspect, Project, assert_holds, assert_near, one_shot, pixel};

const STORED: [u8; 3] = [200, 80, 60];
/// `STORED` in Adobe RGB (1998), and in Display P3, by the matrices of their specifications.
const FROM_ADOBE: [u8; 3] = [230, 79, 56];
const FROM_P3: [u8; 3] = [216, 69, 50];

const ADOBE: [(f32, f32); 4] = [(0.3127, 0.3290), (0.64, 0.33), (0.21, 0.71), (0.15, 0.06)];

fn adobe_profile() -> Vec<u8> {
    let [white, red, green, blue] = ADOBE.map(|(x, y)| CIExyY { x: x.into(), y: y.into(), Y: 1.0 });
    let primaries = CIExyYTRIPLE { Red: red, Green: green, Blue: blue };
    Profile::new_rgb(&white, &primaries, &[&ToneCurve::new(2.2); 3]).unwrap().icc().unwrap()
}

/// 20 pixels a side, each of these bytes.
fn png(pixel: &[u8], color: ColorType, depth: BitDepth, tag: impl FnOnce(&mut png::Info), cicp: &[u8]) -> Vec<u8> {
    let mut info = png::Info::with_size(20, 20);
    info.color_type = color;
    info.bit_depth = depth;
    tag(&mut info);
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap();
    if !cicp.is_empty() {
        writer.write_chunk(png::chunk::cICP, cicp).unwrap();
    }
    writer.write_image_data(&pixel.repeat(400)).unwrap();
    writer.finish().unwrap();
    bytes
}

fn rgb_png(tag: impl FnOnce(&mut png::Info)) -> Vec<u8> {
    png(&STORED, ColorType::Rgb, BitDepth::Eight, tag, &[])
}

fn with_profile(mut encoder: impl ImageEncoder, profile: Vec<u8>) {
    encoder.set_icc_profile(profile).unwrap();
    encoder.write_image(&STORED.repeat(400), 20, 20, ExtendedColorType::Rgb8).unwrap();
}

/// The pixel at `y` below the middle, when the picture is a prop, when an SVG links to it, and when one embeds it.
fn shown_each_way(bytes: &[u8], y: i32) -> [[u8; 4]; 3] {
    let project = Project::new();
    project.write("photo", bytes);
    let image = |href: &str| svg(&format!(r#"<image href="{href}" width="20" height="20"/>"#));
    project.write("linking.svg", image("photo"));
    let encoded = base64::engine::general_purpose::STANDARD.encode(bytes);
    project.write("embedding.svg", image(&format!("data:image/png;base64,{encoded}")));
    ["photo", "linking.svg", "embedding.svg"].map(|name| {
        let film = project.film(&one_shot(&format!("entities: [{{id: p, kind: prop, file: {name}}}]")));
        assert_eq!(film.warning_text(), "");
        pixel(&film.frame(0).unwrap(), 0, y)
    })
}

#[track_caller]
fn assert_shown(bytes: &[u8], [red, green, blue]: [u8; 3], tolerance: f64) {
    for found in shown_each_way(bytes, 0) {
        assert_near(found, [red, green, blue, 255], tolerance);
    }
}

#[test]
fn an_embedded_profile_is_converted_to_srgb() {
    let mut jpeg = Vec::new();
    with_profile(JpegEncoder::new_with_quality(&mut jpeg, 100), adobe_profile());
    assert_shown(&jpeg, FROM_ADOBE, 3.0);
    let mut webp = Vec::new();
    with_profile(WebPEncoder::new_lossless(&mut webp), adobe_profile());
    assert_shown(&webp, FROM_ADOBE, 1.0);
    let tag = |info: &mut png::Info| info.icc_profile = Some(adobe_profile().into());
    assert_shown(&rgb_png(tag), FROM_ADOBE, 1.0);
    let deep = STORED.map(|channel| [channel; 2]).concat();
    assert_shown(&png(&deep, ColorType::Rgb, BitDepth::Sixteen, tag, &[]), FROM_ADOBE, 1.0);
}

#[test]
fn a_pngs_gamma_primaries_and_code_points_are_honoured() {
    let linear = |info: &mut png::Info| info.source_gamma = Some(ScaledFloat::new(1.0));
    assert_shown(&png(&[128], ColorType::Grayscale, BitDepth::Eight, linear, &[]), [188; 3], 1.0);
    assert_shown(&rgb_png(linear), [229, 152, 133], 1.0);
    let [white, red, green, blue] = ADOBE;
    let adobe =
        |info: &mut png::Info| info.source_chromaticities = Some(SourceChromaticities::new(white, red, green, blue));
    assert_shown(&rgb_png(adobe), FROM_ADOBE, 3.0);
    assert_shown(&png(&STORED, ColorType::Rgb, BitDepth::Eight, linear, &[12, 13, 0, 1]), FROM_P3, 1.0);
}

#[test]
fn a_picture_that_is_srgb_by_any_name_keeps_its_exact_values() {
    assert_shown(&rgb_png(|info| info.icc_profile = Some(Profile::new_srgb().icc().unwrap().into())), STORED, 0.0);
    assert_shown(&rgb_png(|info| info.source_gamma = Some(ScaledFloat::from_scaled(45455))), STORED, 0.0);
    assert_shown(&rgb_png(|info| info.srgb = Some(png::SrgbRenderingIntent::Perceptual)), STORED, 0.0);
    assert_shown(&rgb_png(|info| info.icc_profile = Some(b"not a profile".into())), STORED, 0.0);
}

#[test]
fn a_photograph_turns_the_same_way_inside_an_svg() {
    let lying = image::RgbImage::from_fn(32, 32, |x, _| image::Rgb(if x < 16 { [255, 0, 0] } else { [0, 0, 255] }));
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 100);
    // One entry: the orientation 6, which is a quarter turn clockwise.
    encoder.set_exif_metadata(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".into()).unwrap();
    encoder.encode_image(&lying).unwrap();
    for (y, expected) in [(-6, [255, 0, 0, 255]), (6, [0, 0, 255, 255])] {
        for found in shown_each_way(&bytes, y) {
            assert_near(found, expected, 3.0);
        }
    }
}

#[test]
fn an_svg_inside_another_finds_its_pictures_from_its_own_folder() {
    let project = Project::new();
    let image = |href: &str| svg(&format!(r#"<image href="{href}" width="20" height="20"/>"#));
    project.write("outer.svg", image("parts/inner.svg"));
    project.write("parts/inner.svg", image("deep.png"));
    let scene = one_shot("entities: [{id: p, kind: prop, file: outer.svg}]");
    assert_holds(&project.film(&scene).warning_text(), &["cannot find", "deep.png"]);
    project.write("parts/deep.png", rgb_png(|_| ()));
    assert_eq!(pixel(&project.film(&scene).frame(0).unwrap(), 0, 0)[..3], STORED);
    project.write("parts/inner.svg", image("../outer.svg"));
    assert_holds(&project.film(&scene).warning_text(), &["shows itself"]);
}

#[test]
fn a_git_lfs_pointer_is_named_whatever_it_stands_for() {
    let project = Project::new();
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 12345\n", "0".repeat(64));
    project.write("linking.svg", svg(r#"<image href="a.png"/>"#));
    for (name, keys) in [
        ("a.png", "entities: [{id: p, kind: prop, file: a.png}]"),
        ("a.png", "entities: [{id: p, kind: prop, file: linking.svg}]"),
        ("a.svg", "entities: [{id: p, kind: character, file: a.svg}]"),
        ("a.glb", "entities: [{id: p, kind: model, file: a.glb}]"),
        ("a.ttf", "entities: [{id: p, kind: text, text: Hi, font: a.ttf}]"),
        ("a.wav", "sounds: [{file: a.wav}]"),
    ] {
        project.write(name, &pointer);
        project.write("s.yaml", one_shot(keys));
        assert_holds(&refusal(&project, "s.yaml"), &[&format!("{name}` is a Git LFS pointer"), "git lfs pull"]);
    }
}
