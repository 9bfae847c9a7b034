//! Rigs from layered SVG, as drawing programs save it.

use pegbar::{Film, Image, RigInfo};

use super::{BLUE, GREEN, RED, WHITE};
use crate::support::{Inspect, Project, assert_holds, assert_near, one_shot, pixel};

/// A page 100 pixels square. The origin is marked in its middle, so the page and the frame agree.
pub fn page(contents: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="-50 -50 100 100">
{contents}<circle id="origin" r="1"/></svg>"#
    )
}

/// A square of side 10, by its middle.
pub fn square(x: i32, y: i32, color: &str) -> String {
    format!(r#"<rect x="{}" y="{}" width="10" height="10" fill="{color}"/>"#, x - 5, y - 5)
}

fn pivot(x: i32, y: i32) -> String {
    format!(r#"<circle data-name="pivot" cx="{x}" cy="{y}" r="3" fill="magenta"/>"#)
}

pub fn group(name: &str, contents: &[&str]) -> String {
    format!(r#"<g data-name="{name}">{}</g>"#, contents.concat())
}

fn hidden(name: &str, contents: &[&str]) -> String {
    format!(r#"<g data-name="{name}" style="display:none">{}</g>"#, contents.concat())
}

pub fn acting(project: &Project, file: &str, actions: &str) -> Film {
    project.film(&one_shot(&format!("entities: [{{id: a, kind: character, file: {file}}}], actions: [{actions}]")))
}

fn rig(svg: &str, actions: &str) -> Film {
    let project = Project::new();
    project.write("rig.svg", svg);
    acting(&project, "rig.svg", actions)
}

pub fn set(target: &str, property: &str, value: &str, frame: u32) -> String {
    format!("{{kind: set, target: {target}, property: {property}, value: {value}, start: {frame}f}},")
}

fn info(svg: &str) -> RigInfo {
    RigInfo::open(Project::new().write("rig.svg", svg)).unwrap_or_else(|error| panic!("{error}"))
}

pub fn colors<const N: usize>(image: &Image, points: [[i32; 2]; N]) -> [[u8; 4]; N] {
    points.map(|[x, y]| pixel(image, x, y))
}

/// One figure as each program saves it: a blue torso, a red arm, and a head that is green, or red from the side.
const SAVED: [&str; 5] = [
    // Inkscape, with millimetres and a moved layer.
    r##"<?xml version="1.0" encoding="UTF-8" standalone="no"?>
    <svg width="26.458333mm" height="26.458333mm" viewBox="0 0 25 25" id="svg5" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
      xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd" xmlns="http://www.w3.org/2000/svg">
    <sodipodi:namedview id="namedview7" inkscape:document-units="mm"/><defs id="defs2"/>
    <g inkscape:label="Layer 1" inkscape:groupmode="layer" id="layer1" transform="translate(-100,-50)"><g id="g12" inkscape:label="Torso">
      <rect id="rect3" x="110" y="60" width="5" height="10" style="fill:#0000ff"/>
      <g id="g14" inkscape:label="Arm R"><rect id="rect3-7" x="115" y="60" width="2.5" height="7.5" style="fill:#ff0000"/>
        <circle id="path9" inkscape:label="pivot" cx="116.25" cy="60" r="1" style="display:none"/></g>
      <g id="g16" inkscape:label="Head"><circle id="path9-2" inkscape:label="Pivot" cx="112.5" cy="60" r="1"/>
        <rect id="rect4" inkscape:label="view=front" x="110" y="55" width="5" height="5" style="fill:#008000"/>
        <g id="g18" inkscape:label="view=side" style="display:none"><rect id="rect5" x="110" y="55" width="5" height="5" style="fill:#ff0000"/></g>
      </g></g></g></svg>"##,
    // Illustrator's Save As.
    r##"<?xml version="1.0" encoding="utf-8"?>
    <!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd" [
      <!ENTITY ns_ai "http://ns.adobe.com/AdobeIllustrator/10.0/">]>
    <svg version="1.1" id="Layer_1" xmlns:i="&ns_ai;" xmlns="http://www.w3.org/2000/svg" x="0px" y="0px" viewBox="0 0 100 100" xml:space="preserve">
    <style type="text/css"><![CDATA[ .st0{fill:#0000FF;} .st1{fill:#FF0000;} .st2{fill:#008000;} .st3{display:none;} .st4{display:inline;fill:#FF0000;} ]]></style>
    <switch><foreignObject requiredExtensions="&ns_ai;" width="1" height="1"><i:aipgfRef/></foreignObject><g i:extraneous="self">
    <g id="TORSO_1_"><rect id="XMLID_4_" x="40" y="40" class="st0" width="20" height="40"/>
      <g id="ARM_x5F_R"><rect x="60" y="40" class="st1" width="10" height="30"/><circle id="pivot_1_" cx="65" cy="40" r="4"/></g>
      <g id="HEAD"><circle id="pivot_00000121266354125897456320000004587123698745632145_" cx="50" cy="40" r="4"/>
        <g id="view_x3D_front"><rect x="40" y="20" class="st2" width="20" height="20"/></g>
        <g id="view_x3D_SIDE_2_" class="st3"><rect x="40" y="20" class="st4" width="20" height="20"/></g>
    </g></g></g></switch></svg>"##,
    // Illustrator's Export As.
    r##"<svg id="Layer_1" data-name="Layer 1" xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
    <defs><style>.cls-1{fill:blue;}.cls-2{fill:red;}.cls-3{fill:green;}.cls-4{display:none;}.cls-5{fill:none;}</style></defs>
    <g id="torso"><rect class="cls-5" x="1" y="1" width="90" height="95"/><rect class="cls-1" x="40" y="40" width="20" height="40"/>
      <g id="arm_r" data-name="arm r"><rect class="cls-2" x="60" y="40" width="10" height="30"/><circle id="pivot" class="cls-5" cx="65" cy="40" r="4"/></g>
      <g id="head"><circle id="pivot-2" data-name="pivot" cx="50" cy="40" r="4"/>
        <rect id="view_front" data-name="view=front" class="cls-3" x="40" y="20" width="20" height="20"/>
        <g id="view_side" data-name="view=side" class="cls-4"><rect class="cls-2" x="40" y="20" width="20" height="20"/></g>
    </g></g></svg>"##,
    // Figma, which leaves hidden layers out, so the views stand side by side.
    r##"<svg width="200" height="100" viewBox="0 0 200 100" fill="none" xmlns="http://www.w3.org/2000/svg"><g id="Frame 1" clip-path="url(#clip0_1_2)">
    <g id="view=front"><g id="torso"><rect id="Rectangle 1" x="40" y="40" width="20" height="40" fill="#0000FF"/>
      <g id="arm_r"><rect id="Rectangle 2" x="60" y="40" width="10" height="30" fill="#FF0000"/><circle id="pivot" cx="65" cy="40" r="4" fill="black"/></g>
      <g id="head"><path id="Vector" d="M40 20H60V40H40Z" fill="#008000"/><circle id="pivot_2" cx="50" cy="40" r="4" fill="black"/></g></g></g>
    <g id="view=side"><g id="torso_2"><rect id="Rectangle 1_2" x="140" y="45" width="20" height="40" fill="#0000FF"/>
      <g id="arm_r_2"><rect id="Rectangle 2_2" x="160" y="45" width="10" height="30" fill="#FF0000"/><circle id="pivot_3" cx="165" cy="45" r="4" fill="black"/></g>
      <g id="head_2"><path id="Vector_2" d="M140 25H160V45H140Z" fill="#FF0000"/><circle id="pivot_4" cx="150" cy="45" r="4" fill="black"/></g></g></g>
    </g><defs><clipPath id="clip0_1_2"><rect width="200" height="100" fill="white"/></clipPath></defs></svg>"##,
    // By hand, with a prefix, and lying off its page.
    r##"<s:svg xmlns:s="http://www.w3.org/2000/svg" width="10" height="10"><s:g id="torso" transform="translate(-300 -300)">
      <s:rect x="40" y="40" width="20" height="40" fill="blue"/>
      <s:g id="armR"><s:rect x="60" y="40" width="10" height="30" fill="red"/><s:path id="pivot" d="M62 40h6"/></s:g>
      <s:g id="head"><s:rect id="view=front" x="40" y="20" width="20" height="20" fill="green"/>
        <s:rect id="view=side" visibility="hidden" x="40" y="20" width="20" height="20" fill="red"/></s:g></s:g></s:svg>"##,
];

#[test]
fn every_programs_file_gives_the_same_rig() {
    for svg in SAVED {
        let found = info(svg);
        assert_eq!(found.warnings, []);
        assert_eq!(
            found.parts.iter().map(|part| &*part.path).collect::<Vec<_>>(),
            ["torso", "torso/arm_r", "torso/head"],
            "{svg}"
        );
        assert_near(
            [found.parts[1].pivot, found.parts[2].pivot].as_flattened().try_into().unwrap(),
            [10.0, -40.0, -5.0, -40.0],
            0.01,
        );
        let film = rig(svg, &(set("a/arm_r", "rotation", "-90deg", 1) + &set("a", "view", "side", 1)));
        let points = [[-5, -38], [10, -15], [35, -40], [-5, -55]];
        assert_eq!(colors(&film.frame(0).unwrap(), points), [BLUE, RED, WHITE, GREEN], "{svg}");
        assert_eq!(colors(&film.frame(1).unwrap(), points), [BLUE, WHITE, RED, RED], "{svg}");
    }
}

#[test]
fn a_rig_at_rest_is_the_picture_that_its_file_shows() {
    let project = Project::new();
    image::RgbImage::from_fn(4, 4, |x, y| image::Rgb([60 * x as u8, 60 * y as u8, 0]))
        .save(project.path("patch.png"))
        .unwrap();
    let embedded = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, project.read("patch.png"));
    let art = format!(
        r##"<style>.warm {{fill: url("#warm")}} #body circle {{stroke: navy; stroke-width: 2}}</style>
        <defs><linearGradient id="stops"><stop stop-color="gold"/><stop offset="1" stop-color="crimson"/></linearGradient>
        <linearGradient id="warm" xlink:href="#stops" gradientUnits="userSpaceOnUse" x1="-40" x2="40"/>
        <symbol id="dot" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></symbol><clipPath id="round"><circle r="44"/></clipPath>
        <mask id="fade"><rect x="-50" y="20" width="100" height="12" fill="gray"/></mask></defs>
        <g id="body" clip-path="url(#round)" fill="teal"><rect class="warm" x="-48" y="-48" width="96" height="60"/>
          <g transform="matrix(.8 .2 -.2 .8 -20 -20)"><circle id="nose" r="10"/></g>
          <path d="M-30 -22h60v4h-60z"/>
          <g id="badge" mask="url(#fade)"><use xlink:href="#dot" x="-20" y="14" width="24" height="24"/></g>
          <text id="label" x="0" y="8" font-size="14">A &amp; <tspan fill="white">B</tspan></text>
          <image id="linked" x="10" y="20" width="12" height="12" xlink:href="patch.png"/>
          <image id="embedded" x="10" y="-40" width="12" height="12" href="data:image/png;base64,{embedded}"/></g>"##
    );
    project.write("rig.svg", page(&art));
    project.write("whole.svg", page(&art).replace(r#"<circle id="origin" r="1"/>"#, ""));
    let (parts, whole) =
        (acting(&project, "rig.svg", ""), project.film(&one_shot("entities: [{id: a, kind: prop, file: whole.svg}]")));
    assert_eq!(parts.warning_text(), "");
    let [parts, whole] = [parts, whole].map(|film| film.frame(0).unwrap());
    // Smoothed edges differ a little, since each part is rasterised and clipped alone.
    let errors: Vec<u8> = parts.rgba().iter().zip(whole.rgba()).map(|(a, b)| a.abs_diff(*b)).collect();
    assert!(errors.iter().all(|&error| error < 80) && errors.iter().filter(|&&error| error > 8).count() < 300);
}

#[test]
fn art_on_both_sides_of_a_part_keeps_its_order_and_moves_with_its_own() {
    let svg =
        page(&group("head", &[&square(0, 0, "red"), &group("eye", &[&square(4, 0, "green")]), &square(8, 0, "blue")]));
    let image = rig(&svg, &set("a/head", "y", "20", 0)).frame(0).unwrap();
    let y = 20 - 5;
    assert_eq!(colors(&image, [[-3, y], [1, y], [5, y]]), [RED, GREEN, BLUE]);
}

#[test]
fn a_view_has_its_own_places_order_and_mouths_and_may_borrow_a_part() {
    let mouth = |x, rest, open| {
        group("mouth", &[&group("viseme=X", &[&square(x, 0, rest)]), &hidden("viseme=D", &[&square(x, 0, open)])])
    };
    let front = group(
        "view=front",
        &[
            &mouth(0, "red", "green"),
            &group("arm_l", &[&square(-20, 20, "blue"), &pivot(-20, 20), &group("hand", &[&square(-20, 30, "green")])]),
            &group("tie", &[&square(0, -20, "red")]),
        ],
    );
    let side = hidden("view=side", &[&group("arm_l", &[&pivot(14, 0)]), &mouth(10, "red", "black")]);
    let film = rig(
        &page(&(front + &side)),
        &(set("a", "view", "side", 1) + &set("a", "viseme", "D", 2) + &set("a", "view", "front", 3)),
    );
    let points = [[0, 0], [10, 0], [17, 0], [14, 10], [0, -20]];
    let seen = [0, 1, 2, 3].map(|frame| colors(&film.frame(frame).unwrap(), points));
    let black = [0, 0, 0, 255];
    assert_eq!(
        seen,
        [
            [RED, WHITE, WHITE, WHITE, RED],
            [WHITE, RED, BLUE, GREEN, WHITE],
            [WHITE, black, BLUE, GREEN, WHITE],
            [GREEN, WHITE, WHITE, WHITE, RED]
        ]
    );
}

#[test]
fn a_face_talks_and_blinks_with_whatever_drawings_it_has() {
    // Both sets lie in one part, nothing is hidden, and one mouth is drawn elsewhere with a marker.
    let head = [
        &*square(0, -30, "blue"),
        &group("eyelid=closed", &[&square(0, -30, "green")]),
        &group("Mouth=C", &[&square(40, 40, "green"), &pivot(40, 40)]),
        &group("Mouth=A", &[&square(0, 0, "red"), &pivot(0, 0)]),
    ];
    let project = Project::new();
    project.write("rig.svg", page(&group("head", &head)));
    let film = project
        .film(&one_shot("entities: [{id: a, kind: character, file: rig.svg}], dialogue: ['a (at 3.2): Eeeeeeeee']"));
    let seen = [0, 85, 88].map(|frame| colors(&film.frame(frame).unwrap(), [[0, -30], [0, 0], [40, 40]]));
    assert_eq!(seen, [[BLUE, RED, WHITE], [BLUE, GREEN, WHITE], [GREEN, GREEN, WHITE]]);
}

#[test]
fn hidden_layers_wait_to_be_shown_and_guides_never_are() {
    let svg = page(
        &[
            group(
                "body",
                &[&square(0, 0, "blue"), &hidden("Layer 2", &[&group("hat=top", &[&square(0, -10, "red")])])],
            ),
            hidden("tear", &[&square(20, 0, "green")]),
            group("_sketch", &[&square(-20, 0, "red")]),
        ]
        .concat(),
    );
    let film = rig(&svg, &(set("a", "hat", "top", 1) + &set("a/tear", "alpha", "1", 1) + &set("a", "hat", "none", 2)));
    let seen = [0, 1, 2].map(|frame| colors(&film.frame(frame).unwrap(), [[0, -10], [20, 0], [-20, 0]]));
    assert_eq!(seen, [[WHITE; 3], [RED, GREEN, WHITE], [WHITE, GREEN, WHITE]]);
}

#[test]
fn a_mirrored_clone_is_the_other_limb() {
    let arm = format!(
        r#"<g id="arm_l">{}{}{}</g>"#,
        square(-20, 0, "red"),
        pivot(-20, -5),
        group("hand_l", &[&square(-25, 10, "blue"), &pivot(-25, 5)])
    );
    let found = info(&page(&format!(r##"{arm}<use id="arm_r" xlink:href="#arm_l" transform="scale(-1 1)" y="2"/>"##)));
    let parts: Vec<_> = found.parts.iter().map(|part| (&*part.path, part.pivot)).collect();
    assert_eq!(parts[2..], [("arm_r", [20.0, -3.0]), ("arm_r/hand_r", [25.0, 7.0])]);
}

#[test]
fn what_would_surprise_the_artist_is_reported_at_its_line() {
    let (project, red) = (Project::new(), &*square(0, 0, "red"));
    let nested = (0..120).fold(red.to_owned(), |inner, _| format!("<g>{inner}</g>"));
    for (contents, exit_code, words) in [
        (group("head", &[red, "<foreignObject/>"]), 0, &["rig.svg:2:", "<foreignObject> is not drawn"][..]),
        (group("head", &[red, r#"<use href="other.svg#a"/>"#]), 0, &["rig.svg:2:", "another file"]),
        (group("head", &[red, &pivot(0, 0), &pivot(1, 1)]), 0, &["rig.svg:2:", "already has a marker"]),
        (group("head", &[red, &group("pivot", &[])]), 0, &["rig.svg:2:", "no shape"]),
        (group("eyelid=shut", &[red]), 0, &["rig.svg:2:1", "never chooses", "CLOSED"]),
        (
            format!(r#"<g id="head">{red}<g id="shade" style="mix-blend-mode:multiply">{red}</g></g>"#),
            0,
            &["rig.svg:2:", "blend mode"],
        ),
        (red.into(), 0, &["no layer of this rig has a name"]),
        (hidden("head", &[red]), 0, &["shows nothing"]),
        (group("head", &[r#"<rect width="100" height="100" fill="white"/>"#]), 0, &["rig.svg:2:", "fills the page"]),
        (
            format!(r#"<g opacity=".5">{}{}</g>"#, group("one", &[red]), group("two", &[red])),
            0,
            &["rig.svg:2:1", "each of its parts"],
        ),
        (group("head", &[red]) + &group("torso", &[&group("head", &[red])]), 0, &["several parts are called `head`"]),
        (group("view=", &[red]), 3, &["rig.svg:2:1", "not a set and a key"]),
        (group("scale=big", &[red]), 3, &["rig.svg:2:1", "is a property"]),
        (group("hand=open", &[&group("ring=gold", &[red])]), 3, &["rig.svg:2:", "inside a drawing of `hand`"]),
        (group("head", &[r#"<image href="lost.png" width="9" height="9"/>"#]), 3, &["cannot find", "lost.png"]),
        (r##"<g id="loop"><use href="#loop"/></g>"##.into(), 3, &["rig.svg:2:", "limit"]),
        (nested, 3, &["rig.svg:2:", "limit"]),
        ("<g>".into(), 3, &["rig.svg:2:", "not valid SVG"]),
    ] {
        project.write("rig.svg", page(&contents));
        assert_holds(&project.stderr("inspect rig.svg", exit_code), words);
    }
}

#[test]
fn inspect_shows_the_tree_and_still_draws_a_sheet() {
    let project = Project::new();
    project.write("rig.svg", SAVED[2]);
    let text = String::from_utf8(project.run("inspect rig.svg", 0).stdout).unwrap();
    assert_holds(&text, &["30 wide, 60 tall", "\n    arm_r     10.0   -40.0\n", "view: front, side"]);
    let json: serde_json::Value = serde_json::from_slice(&project.run("inspect rig.svg --json", 0).stdout).unwrap();
    assert_eq!(
        json["parts"][2],
        serde_json::json!({"path": "torso/head", "pivot": [-5, -40], "hidden": false, "swap_sets": ["view"]})
    );
    assert_eq!(json["bounds"], serde_json::json!([[-15, -60], [15, 0]]));
    assert_holds(&project.stderr("inspect rig.svg --clip Walk", 2), &["for models"]);

    project.run("still rig.svg -o sheet.png", 0);
    let sheet = image::open(project.path("sheet.png")).unwrap().into_rgba8();
    // Across the heads lie the labelled figure, the front view and the side view.
    let mut heads: Vec<[u8; 4]> =
        (0..sheet.width()).map(|x| sheet.get_pixel(x, 200).0).filter(|color| [RED, GREEN].contains(color)).collect();
    heads.dedup();
    assert_eq!(heads, [GREEN, RED]);
    assert!(sheet.pixels().filter(|pixel| pixel.0 == [0xe5, 0x17, 0x6b, 255]).count() > 50, "pivots are marked");
}
