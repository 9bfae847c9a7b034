//! A rig's YAML.

use pegbar::RigInfo;

use super::layered::{acting, colors, group, page, set, square};
use super::{BLUE, GREEN, RED, WHITE};
use crate::support::{Inspect, Project, assert_holds, assert_near, one_shot, pixel};

/// Two parts side by side, with no nesting.
fn flat_rig(settings: &str) -> Project {
    let project = Project::new();
    let hat = group("hat=off", &[]) + &group("hat=on", &[&square(0, -10, "green")]);
    project.write(
        "rig.svg",
        page(&(group("Torso", &[&square(0, 0, "blue"), &hat]) + &group("Tail", &[&square(10, 0, "red")]))),
    );
    project.write("rig.yaml", settings);
    project
}

#[test]
fn it_nests_scales_poses_and_animates_a_flat_drawing_whichever_file_is_named() {
    let project = flat_rig(
        "pegbar_rig: 1\nheight: 20\norigin: [0, 5]\ngait: hop\nparts: {Tail: {parent: torso, pivot: [5, 0]}}
poses: {hat=on: {tail: {y: 7}}}
animations: {wag: {duration: 1, tracks: [{part: tail, property: rotation, keys: [[0, 0], [1, 90deg]]}, {property: x, wave: 8}]}}",
    );
    for file in ["rig.svg", "rig.yaml"] {
        let film = acting(
            &project,
            file,
            &(set("a", "hat", "on", 1)
                + "{kind: play, target: a, animation: wag, start: 1}, {kind: play, target: a, animation: walk, start: 1}"),
        );
        assert_eq!(colors(&film.frame(0).unwrap(), [[-9, -19], [29, -1], [29, 0]]), [BLUE, RED, WHITE]);
        let tail = |frame, property| film.number(frame, "a/torso/tail", property);
        assert_near(
            [tail(1, "y") - tail(0, "y"), tail(36, "rotation").to_degrees(), film.number(30, "a", "x")],
            [7.0, 45.0, 8.0],
            1e-6,
        );
        assert!(film.number(29, "a", "y") < -17.0, "it hops");
    }
}

#[test]
fn a_rig_can_be_built_from_pictures_and_used_as_a_prop() {
    let project = Project::new();
    // Layers exported at the size of the whole canvas, and one that is cropped.
    let layer = |name: &str, left: u32, color: [u8; 4]| {
        let paint =
            |x: u32, y: u32| image::Rgba(if (left..left + 20).contains(&x) && y >= 40 { color } else { [0; 4] });
        image::RgbaImage::from_fn(100, 60, paint).save(project.path(name)).unwrap();
    };
    layer("body.png", 20, BLUE);
    layer("arm.png", 40, RED);
    image::RgbaImage::from_pixel(20, 20, image::Rgba(GREEN)).save(project.path("glove.png")).unwrap();
    project.write(
        "doll.yaml",
        "pegbar_rig: 1\norigin: [40, 60]\nparts:\n  body: {file: body.png}
  arm: {file: arm.png, parent: body, pivot: [40, 40], swaps: {wear=glove: {file: glove.png, at: [40, 40]}}}",
    );
    let film = acting(&project, "doll.yaml", &(set("a/arm", "rotation", "-90deg", 1) + &set("a", "wear", "glove", 2)));
    let seen = [0, 1, 2].map(|frame| colors(&film.frame(frame).unwrap(), [[-10, -10], [10, -10], [10, -30]]));
    assert_eq!(seen, [[BLUE, RED, WHITE], [BLUE, WHITE, RED], [BLUE, WHITE, GREEN]]);
    assert_eq!(RigInfo::open(project.path("doll.yaml")).unwrap().bounds, Some([[-21.0, -21.0], [21.0, 0.0]]));
    let prop = project.film(&one_shot("entities: [{id: p, kind: prop, file: doll.yaml}], actions: [{kind: set, target: p, property: wear, value: glove}]"));
    assert_eq!(pixel(&prop.frame(0).unwrap(), 10, -10), GREEN);
    project.run("still doll.yaml -o sheet.png --strict", 0);
}

#[test]
fn a_scene_beside_a_drawing_is_not_its_settings() {
    let project = flat_rig(&one_shot("entities: [{id: a, kind: character, file: rig.svg}]"));
    project.run("check rig.yaml --strict", 0);
    assert_holds(&RigInfo::open(project.path("rig.yaml")).unwrap_err().to_string(), &["is a scene, not a rig"]);
}

#[test]
fn mistakes_are_reported_at_their_line() {
    for (settings, words) in [
        ("hieght: 3", &["did you mean `height`"][..]),
        ("art: other.svg", &["for another drawing"]),
        ("parts: {tale: {pivot: [0, 0]}}", &["unknown part `tale`", "tail"]),
        ("parts: {tail: {parent: torso}, torso: {parent: tail}}", &["circle"]),
        ("parts: {tail: {file: red.svg}}", &["already has a part"]),
        ("parts: {tail: {at: [1, 2]}}", &["`at` places"]),
        ("parts: {wing: {file: wing.png}}", &["cannot find", "wing.png"]),
        ("parts: {wing: {swaps: {up: red.svg}}}", &["not a set and a key"]),
        ("parts: {wing: {swaps: {a=b: red.svg, c=d: red.svg}}}", &["already swaps by `a`"]),
        ("parts: {wing: {file: red.svg, swaps: {view=front: red.svg}}}", &["would never show"]),
        ("poses: {hat=in: {}}", &["did you mean `hat=on`"]),
        ("poses: {hat=on: {tail: {rotation: 9}}}", &["needs a unit"]),
        ("animations: {wag: {duration: 6f}}", &["no frame rate"]),
        ("animations: {wag: {duration: 1, tracks: [{property: x}]}}", &["needs `keys`"]),
    ] {
        let found = flat_rig(&format!("pegbar_rig: 1\n{settings}")).stderr("inspect rig.svg", 3);
        assert_holds(&found, words);
        assert_holds(&found, &["rig.yaml:2:"]);
    }
    assert_holds(&flat_rig("parts: {}").stderr("still rig.yaml -o a.png", 3), &["rig.yaml:1:1", "pegbar_rig: 1"]);
    assert_holds(&flat_rig("pegbar_rig: 2").stderr("inspect rig.svg", 3), &["format 2", "newer pegbar"]);
}

#[test]
fn an_an_character_can_be_inspected_and_shown() {
    let project = Project::new();
    project.write(
        "character.json",
        r#"{"kind": "CharacterDescriptor", "bones": [{"name": "root"}], "slots": [{"name": "torso", "bone": "root"}],
            "skins": {"default": {"slots": {"torso": {"plain": {"path": "red.svg"}}}}}, "asset_sets": {"view": {"front": "plain"}}}"#,
    );
    assert_holds(
        &String::from_utf8(project.run("inspect character.json", 0).stdout).unwrap(),
        &["1 part,", "torso", "view: front"],
    );
    project.run("still character.json -o sheet.png", 0);
    assert!(image::open(project.path("sheet.png")).unwrap().into_rgba8().pixels().any(|pixel| pixel.0 == RED));
}
