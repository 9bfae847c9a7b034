//! Projects of `an`.

use pegbar::Film;
use serde_json::json;

use crate::support::{Inspect, Project, assert_holds, assert_near, one_shot, pixel};

fn script(meta: &str, entities: &str, actions: &str) -> String {
    format!(
        "# A test\n\n```yaml meta\nresolution: {{width: 160, height: 120}}\n{meta}\n```\n\n## Shot one (cutout)\n\n\
         ```yaml entities\n{entities}\n```\n\n```yaml actions\n{actions}\n```\n"
    )
}

/// A project with the prop `arm`: two bones, of which the second is turned and can swap its drawing.
fn project(nesting: &str) -> Project {
    let (project, art) = (Project::new(), "../../../red.svg");
    let rig = json!({
        "kind": "PropDescriptor", "view_box": [0, 0, 690, 690], "origin": [100, 100], "nesting": nesting,
        "bones": [{"name": "upper", "x": 120, "y": 100}, {"name": "lower", "parent": "upper", "y": 60, "rotation_deg": 90}],
        "slots": [{"name": "upper", "bone": "upper"}, {"name": "lower", "bone": "lower"}],
        "skins": {"default": {"slots": {"upper": {"a": {"path": art}}, "lower": {"small": {"path": art}, "big": {"path": art, "width": 80}}}}},
        "asset_sets": {"grip": {"open": "big"}},
    });
    project.write("assets/props/arm/prop.json", rig.to_string());
    project
}

const ARM: &str = "- {kind: prop, id: arm, store: props, ref: arm}";

fn open(project: &Project, script: &str) -> Film {
    project.write("scene.md", script);
    Film::open(project.path("")).unwrap()
}

#[test]
fn defaults_are_ans_own_and_angles_are_bare_radians() {
    let film =
        open(&project("flat"), &script("", ARM, "- {kind: set, target: arm, property: rotation, value: 0.5, at: 0}"));
    assert_eq!((film.frame_count(), film.frame_rate().fps(), film.number(0, "arm", "rotation")), (150, 30.0, 0.5));
}

#[test]
fn nesting_decides_which_parts_carry_others() {
    let [flat, nested] = ["flat", "bones"].map(|nesting| open(&project(nesting), &script("", ARM, "")));
    assert_near(
        ["x", "y", "rotation"].map(|property| flat.number(0, "arm/lower", property)),
        [10.0, 30.0, std::f64::consts::FRAC_PI_2],
        1e-9,
    );
    assert_near(["x", "y"].map(|property| nested.number(0, "arm/upper/lower", property)), [0.0, 30.0], 1e-9);
}

#[test]
fn a_swap_changes_the_drawing_at_its_time() {
    let film = open(
        &project("flat"),
        &script("", ARM, "- {kind: set, target: arm/lower, property: grip, value: open, at: 1}"),
    );
    assert_eq!([29, 30].map(|frame| pixel(&film.frame(frame).unwrap(), 25, 30)), [[255; 4], [255, 0, 0, 255]]);
}

#[test]
fn environments_go_behind_unless_an_entity_follows_a_plane() {
    let in_front = |stage: &str| {
        let entities = format!(
            "- {{kind: prop, id: arm, ref: arm, stage: {{{stage}}}}}\n- {{kind: environment, id: bg, ref: Night}}"
        );
        pixel(&open(&project("flat"), &script("", &entities, "")).frame(0).unwrap(), 10, 0) == [255, 0, 0, 255]
    };
    assert!(in_front("") && in_front("after: bg/sky"));
    assert!(!in_front("after: bg/sky, at: [0, 200]"));
}

#[test]
fn unknown_keys_and_missing_characters_warn_at_their_line() {
    let film = open(
        &project("flat"),
        &script("default_style: cutout\nfsp: 24", "- {kind: character, id: ann, ref: nobody}", ""),
    );
    assert_holds(
        &film.warning_text(),
        &["scene.md:6:1", "`fsp`", "did you mean `fps`", "scene.md:12:35", "placeholder"],
    );
    assert_eq!(film.number(0, "ann/head", "y"), -55.0);
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let project = project("flat");
    let actions = "[{kind: grasp, target: v}, {kind: set, target: v, property: paint_after, value: v}]";
    let text = script("captions: true", "- {kind: voice, id: v, ref: v}", actions)
        + "\n## Shot two (manim)\n\n```yaml world\na: 1\n```\n";
    project.write("scene.md", text);
    assert_holds(
        &project.stderr("check scene.md", 3),
        &["`captions`", "`voice`", "`grasp`", "`paint_after` is not supported", "`manim`", "`yaml world`"],
    );
}

/// The frames at which a hard swap shows, and at which the sequence that it is in carries on.
fn hard_swap(file: &str, play: &str) -> [u32; 2] {
    let project = Project::new();
    let drawing = json!({"path": "../../../red.svg"});
    let rig = json!({
        "kind": "CharacterDescriptor",
        "bones": [{"name": "torso"}],
        "slots": [{"name": "torso", "bone": "torso", "attachment": "front"}],
        "skins": {"default": {"slots": {"torso": {"front": drawing, "side": drawing}}}},
        "asset_sets": {"view": {"front": "front", "side": "side"}},
    });
    project.write("assets/characters/ann/character.json", rig.to_string());
    let actions = format!(
        "[{{kind: sequence, children: [{{kind: play, target: a, {play}}}, {{kind: set, target: a, property: y, value: 50}}]}}]"
    );
    let film = if file == "scene.md" {
        let entities = "- {kind: character, id: a, store: characters, ref: ann}\n\
            - {kind: character, id: b, store: characters, ref: ann, stage: {at: [-300, 0]}}";
        open(&project, &script("fps: 24\nstep_hz: 6", entities, &actions))
    } else {
        let ann = "kind: character, file: assets/characters/ann/character.json";
        let entities = format!("[{{id: a, {ann}}}, {{id: b, {ann}, at: [-300, 0]}}]");
        project.film(&one_shot(&format!("step_hz: 6, entities: {entities}, actions: {actions}")))
    };
    let swap = (0..48).find(|&frame| film.number(frame, "a", "scale_x") < 0.0);
    let next = (0..48).find(|&frame| film.number(frame, "a", "y") == 50.0);
    [swap.unwrap(), next.unwrap()]
}

const TURNS: [&str; 2] =
    ["animation: turn, args: {to: side, direction: left}", "animation: face_toward, args: {other: b}"];

#[test]
fn a_sequence_waits_for_all_of_a_hard_swap() {
    for turn in TURNS {
        for (stretch, frames) in [("", [4, 8]), ("speed: 0.5", [8, 15]), ("duration: 1", [12, 24])] {
            assert_eq!(hard_swap("scene.md", &format!("{turn}, {stretch}")), frames, "{turn}, {stretch}");
        }
    }
}

#[test]
fn in_a_pegbar_file_a_hard_swap_ends_at_the_swap() {
    for turn in TURNS {
        for (stretch, frame) in [("", 4), ("speed: 0.5", 8), ("duration: 1", 24)] {
            assert_eq!(hard_swap("scene.yaml", &format!("{turn}, {stretch}")), [frame; 2], "{turn}, {stretch}");
        }
    }
}
