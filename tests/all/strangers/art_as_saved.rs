//! Pictures as drawing programs and cameras save them.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use image::ImageEncoder;
use image::codecs::jpeg::JpegEncoder;
use pegbar::Film;

use super::{FIGURE, refusal, svg};
use crate::support::{Inspect, Project, assert_holds, assert_near, one_shot, pixel};

fn showing(project: &Project, kind: &str, name: &str, bytes: impl AsRef<[u8]>) -> Film {
    project.write(name, bytes);
    project.film(&one_shot(&format!("entities: [{{id: p, kind: {kind}, file: {name}}}]")))
}

#[test]
fn a_zipped_or_utf16_svg_is_the_same_as_a_plain_one() {
    let mut zipper = GzEncoder::new(Vec::new(), Compression::fast());
    zipper.write_all(FIGURE.as_bytes()).unwrap();
    let declared = format!("\u{feff}<?xml version=\"1.0\" encoding=\"UTF-16\"?>\r\n{FIGURE}");
    let files =
        [("a.SVGZ", zipper.finish().unwrap()), ("b.svg", declared.encode_utf16().flat_map(u16::to_le_bytes).collect())];
    let project = Project::new();
    for (kind, torso_y) in [("prop", 0), ("character", -40)] {
        let plain = showing(&project, kind, "plain.svg", FIGURE).frame(0).unwrap();
        assert_eq!(pixel(&plain, 0, torso_y), [0x2e, 0x7d, 0x4f, 255]);
        for (name, bytes) in &files {
            assert!(
                showing(&project, kind, name, bytes).frame(0).unwrap().rgba() == plain.rgba(),
                "{name} as a {kind}"
            );
        }
    }
}

#[test]
fn an_svgs_colours_may_have_any_css_spelling() {
    let project = Project::new();
    for paint in [
        r#"fill="oklch(0.4403 0.1603 303.37)""#,
        r#"style="fill:#639;fill:color(srgb 0.4 0.2 0.6)""#,
        r#"fill="rgb(102 51 153 / 100%)""#,
        r#"class="c""#,
    ] {
        let art = svg(&format!(
            r#"<style>.c {{ fill: oklab(0.4403 0.0882 -0.1339) }}</style><rect id="r" width="20" height="15" {paint}/>"#
        ));
        for kind in ["prop", "character"] {
            assert_eq!(
                pixel(&showing(&project, kind, "a.svg", &art).frame(0).unwrap(), 0, -5),
                [0x66, 0x33, 0x99, 255],
                "{paint}"
            );
        }
    }
}

#[test]
fn a_photograph_is_upright_as_its_camera_meant_it() {
    let lying = image::RgbImage::from_fn(64, 32, |x, _| image::Rgb(if x < 32 { [255, 0, 0] } else { [0, 0, 255] }));
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 100);
    // One entry: the orientation 6, which is a quarter turn clockwise.
    encoder.set_exif_metadata(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".into()).unwrap();
    encoder.encode_image(&lying).unwrap();
    let image = showing(&Project::new(), "prop", "IMG_1.JPG", bytes).frame(0).unwrap();
    assert_near(pixel(&image, 0, -25), [255, 0, 0, 255], 3.0);
    assert_near(pixel(&image, 0, 25), [0, 0, 255, 255], 3.0);
}

#[test]
fn what_an_svg_would_lose_is_reported() {
    let project = Project::new();
    image::RgbImage::from_fn(64, 64, |x, y| image::Rgb([(x * y) as u8; 3])).save(project.path("whole.png")).unwrap();
    project.write("cut.png", &project.read("whole.png")[..200]);
    for (body, words) in [
        (r#"<image href="cut.png"/>"#, "cannot read the image `cut.png`"),
        (r#"<path d="M0 0H20" stroke="red" stroke-dasharray="0.000001"/>"#, "limit of 1000000 dashes"),
        (r##"<use href="https://example.invalid/a.svg#a"/>"##, "never reaches the network"),
        (r##"<rect width="9" height="9" fill="url(https://example.invalid/a.svg#a)"/>"##, "never reaches the network"),
    ] {
        assert_holds(&showing(&project, "prop", "a.svg", svg(body)).warning_text(), &[words]);
    }
}

#[test]
fn a_shape_of_billions_of_pixels_is_drawn() {
    let project = Project::new();
    let vast = svg(r#"<path d="M-9e9 -9e9L9e9 -8e9L0 9e9Z" fill="red"/>"#);
    let film = showing(&project, "prop", "vast.svg", vast);
    assert_holds(&film.warning_text(), &["pixels across", "stray point"]);
    let magnified =
        project.film(&one_shot("entities: [{id: p, kind: prop, file: red.svg, scale: 1e9, rotation: 5deg}]"));
    assert_eq!([film, magnified].map(|film| pixel(&film.frame(0).unwrap(), 0, 0)), [[255, 0, 0, 255]; 2]);
}

#[test]
fn a_filter_whose_region_rounds_to_nothing_is_refused() {
    let project = Project::new();
    let filter = r#"<filter id="f" x="0" width="1e-9"><feOffset/></filter>"#;
    project.write("a.svg", svg(&format!(r#"{filter}<rect x="5" width="9" height="9" filter="url(#f)"/>"#)));
    assert_holds(&refusal(&project, "a.svg"), &["a.svg:1:1", "tiny or vast"]);
}

#[test]
fn a_url_is_never_a_file() {
    const URL: &str = "https://example.invalid/a";
    let project = Project::new();
    project.write("linked.svg", svg(&format!(r#"<image href="{URL}.png"/>"#)));
    for keys in [
        format!("entities: [{{id: p, kind: prop, file: '{URL}.png'}}]"),
        format!("entities: [{{id: p, kind: character, file: '{URL}.svg'}}]"),
        format!("entities: [{{id: p, kind: character, file: '{URL}'}}]"),
        format!("sounds: [{{file: '{URL}.wav'}}]"),
        format!("dialogue: [{{speaker: a, text: Ah, cues: '{URL}.tsv'}}]"),
        format!("include: '{URL}.yaml'"),
        "entities: [{id: p, kind: prop, file: linked.svg}]".into(),
    ] {
        project.write("s.yaml", one_shot(&keys));
        assert_holds(&refusal(&project, "s.yaml"), &["is a URL", "never reaches the network"]);
    }
}
