//! Damaged files are refused with a place and a next step, or else they play.

use pegbar::{ErrorKind, Film, OpenOptions};

use super::tree::{Tree, extreme};
use super::{Evidence, FIGURE, assert_plays, svg, with_figure};
use crate::support::seeded::{Rng, for_each_damage};
use crate::support::{Project, one_shot};

const SCENE: &str = r#"
pegbar: 1
fps: 12
size: [96, 64]
step_hz: 6
default_easing: [0.3, 0, 0.6, 1]
subtitles: {size: 8px}
cast: {a: {kind: character, file: figure.svg, at: [-20, 30], scale: 0.6}}
gestures:
  shrug:
    params: {lift: 30deg, time: 0.2}
    actions: [{kind: tween, target: ./arm_l, property: rotation, by: -$lift, duration: $time}, {kind: play, target: ., animation: hop, duration: 0.2}]
sets:
  yard:
    cameras: {close: {frame: a/head}}
    entities:
      - id: land
        kind: environment
        planes:
          - {name: sky, depth: 0, art: {kind: gradient, gradient: {angle: 170deg, stops: [skyblue, {offset: 0.8, color: ivory}]}}}
          - {name: sun, size: [20, 20], parallax: [0.5, 0], art: {kind: gradient, gradient: {type: radial, center: [0.5, 0.5], radius: 0.5, stops: [gold, transparent]}}}
          - {name: hill, offset: [0, 20], anchor: [0.5, 0], size: [90, 20], fit: stretch, art: {kind: image, src: red.svg}}
      - {id: a}
      - {id: box, kind: prop, file: dots.png, at: [20, 10], scale: 2, rotation: 10deg, alpha: 0.8}
closing_transition: {kind: fade, duration: 2f}
shots:
  - id: one
    set: yard
    duration: {auto: true, tail: 0.2}
    style: {outline: {width: 2}, shadow: {dx: 2, dy: 2, alpha: 0.3}, grain: {amount: 0.1, tile: 16, seed: 1}}
    camera: {keys: [{start: 0, x: 4, zoom: 1.1, rotation: 2deg}, {start: 1, frame: [a, box]}], shake: {start: 0, duration: 2, amplitude: 3}}
    dialogue: [{id: hi, speaker: a, text: Hello., emotion: happy 0.5, duration: 0.5, pause: 0.1}]
    actions:
      - {id: go, kind: play, target: a, animation: walk, args: {to: [[0, 28], [10, 30]], step_length: 10, step_s: 0.3, bob: 2}, start: hi.end}
      - {kind: play, target: a, animation: shrug, args: {lift: 50deg}, speed: 2, start: go.end-2f}
      - {kind: attach, target: box, to: a/arm_r, at: [0, 4], duration: 0.3, start: 0.2}
      - {kind: detach, target: box, start: 1.2}
      - {kind: expression, target: a, preset: sad, axes: {gaze_x: 0.5}, intensity: 1, blend: 0.1, duration: 1}
      - kind: loop
        count: 2
        child: {kind: sequence, children: [{kind: delay, duration: 0.1}, {kind: tween, target: a, property: scale, by: 0.1, duration: 0.4}]}
  - id: two
    continue: one
    duration: 2
    transition: {kind: wipe, direction: up, duration: 0.25}
    camera: {follow: a, zoom: 1.2}
    entities: [{id: words, kind: text, text: "Up and\naway", size: 12px, max_width: 60, leading: 1.2, tracking: 0.1, stroke_width: 1}]
    dialogue: ["a [sad] (at 0.5): Oh."]
    actions:
      - {kind: play, target: words, animation: crawl, args: {distance: 30, duration: 2, tilt: 40deg, perspective: 1, fade: [10, 60]}}
      - {kind: play, target: a, animation: turn, args: {to: side, direction: left, duration: 0.4}}
      - {kind: play, target: a, animation: walk, args: {distance: -30, steps: 3, gait: waddle}, duration: 1, start: 0.5}
      - {kind: play, target: box, animation: shake, args: {amplitude: 2, cycles: 2, duration: 0.5}, speed: 0.5}
      - {kind: play, target: a, animation: speech_pulse, args: {beats: [0, 0.9], strength: 0.1, attack: 0.1}}
      - {kind: tween, target: box, property: skew_x, from: 5deg, to: 20deg, duration: 2, easing: [0.2, 1.5, 0.6, 1]}
      - {kind: set, target: box, property: pivot_x, value: 3, start: 0.5}
      - {kind: tween, target: a/head, property: tint, to: red, until: end}
"#;

/// The blocks of an `an` project's script.
const SCRIPT: &str = r#"
meta: {fps: 12, resolution: {width: 96, height: 64}, step_hz: 6, style_pack: paper}
shot: {duration: 2, camera: {keys: [{at: 0, x: 3}, {at: 1, zoom: 1.5}]}, transition: {kind: fade, duration: 0.2}}
entities:
  - {kind: environment, id: land, ref: park}
  - {kind: character, id: a, store: characters, ref: ann, stage: {at: [0, 10], scale: 0.5, after: land/sky}}
  - {kind: character, id: b, ref: nobody, stage: {after: a}}
  - {kind: prop, id: t, ref: title, overrides: {size: 0.2}}
actions:
  - {kind: play, target: a, animation: sway, speed: 2, duration: 2}
  - {kind: set, target: a, property: view, value: side, at: 0.5}
  - {kind: parallel, children: [{kind: tween, target: a/head, property: rotation, to: 0.4}, {kind: play, target: b, animation: walk, args: {distance: 40}}]}
"#;

const CHARACTER: &str = r#"
kind: CharacterDescriptor
schema_version: 0.4.0
view_box: [0, 0, 345, 345]
origin: [0, 20]
nesting: bones
gaze_travel: {x: 2, y: 2}
bones: [{name: torso, x: 0, y: 0, scale_x: 1}, {name: head, parent: torso, y: -20, rotation_deg: 5}]
slots: [{name: torso, bone: torso, draw_order: 1}, {name: head, bone: head, attachment: front}, {name: mouth, bone: head, draw_order: 3}]
skins:
  default:
    slots:
      torso: {plain: {path: ../../../red.svg, width: 30, anchor: [0.5, 0.5]}}
      head: {front: {path: ../../../red.svg, x: 1}, side: {path: ../../../dots.png, height: 20}}
      mouth: {shut: {path: ../../../dots.png}, wide: {path: ../../../dots.png, width: 9}}
asset_sets: {view: {front: front, side: side}, viseme: {X: shut, D: wide}}
swap_poses: {view: {side: {mouth: {x: 4, scale_x: 0.5}}}}
animations:
  sway:
    duration: 0.7
    tracks:
      - {target: "bone:head.rotation_deg", amplitude: 9, phase: 0.2}
      - {target: "bone:root.y", type: linear, frames: [[0, 0], [0.5, 4]]}
      - {target: "slot:mouth.attachment", type: step, frames: [[0, shut], [0.3, wide]]}
"#;

const RIG: &str = r#"
pegbar_rig: 1
art: figure.svg
height: 60
origin: [30, 80]
bend: 1
brow_travel: 2
gaze_travel: [1, 1]
parts:
  head: {pivot: [30, 24]}
  hat: {file: dots.png, at: [26, 0], parent: head, pivot: [30, 4], swaps: {hat=tall: {file: red.svg, at: [20, -16]}}}
  arm_l: {parent: arm_r}
poses: {view=side: {arm_l: {x: 4, rotation: 10deg, scale_x: 0.5, alpha: 1}}}
animations:
  sway: {duration: 0.7, loop: true, tracks: [{part: head, property: y, wave: 2, phase: 0.3}, {property: rotation, keys: [[0, 0], [0.5, 9deg]], step: false}]}
"#;

const EFFECTS: &str = r##"<linearGradient id="g" x1="0" x2="1"><stop offset="0.2" stop-color="red"/><stop offset="1"/></linearGradient>
<pattern id="p" width="4" height="4" patternUnits="userSpaceOnUse" patternTransform="scale(1)"><circle cx="2" cy="2" r="1" fill="url(#g)"/></pattern>
<filter id="f" x="0" width="1.2"><feGaussianBlur stdDeviation="1"/><feOffset dx="1"/><feMorphology radius="1"/></filter>
<mask id="m"><rect width="15" height="15" fill="white"/></mask><clipPath id="c"><circle cx="9" cy="9" r="9"/></clipPath>
<marker id="k" markerWidth="2" markerHeight="2"><rect width="1" height="1"/></marker>
<g id="a" clip-path="url(#c)" opacity="0.8" transform="rotate(5)"><rect width="18" height="18" rx="2" fill="url(#p)" mask="url(#m)"/></g>
<path id="b" d="M 1 1 L 9 3 A 4 4 0 0 1 15 15 Q 3 9 1 18" stroke="blue" stroke-width="1" stroke-dasharray="2 1" marker-mid="url(#k)" filter="url(#f)"/>
<use id="u" href="#a" x="2"/><text id="t" y="12" font-size="8">Hi</text><image id="i" href="dots.png" width="5" height="5"/>"##;

fn project() -> Project {
    let project = with_figure();
    image::RgbImage::from_fn(4, 4, |x, y| image::Rgb([60 * x as u8, 60 * y as u8, 0]))
        .save(project.path("dots.png"))
        .unwrap();
    project
}

/// Whether `name` opens. If it does, it is played at a small size.
fn is_refused_or_plays(project: &Project, name: &str) -> bool {
    let path = project.path(name);
    match Film::open(&path) {
        Ok(film) => match film.size().into_iter().max().unwrap() {
            ..=200 => assert_plays(&film),
            side => {
                assert_plays(&Film::open_with(path, &OpenOptions::default().scale(200.0 / f64::from(side))).unwrap())
            }
        },
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::Scene, "{error}");
            let is_helpful = error.diagnostics().iter().all(|found| found.place.line > 0 && !found.help.is_empty());
            assert!(is_helpful && !error.diagnostics().is_empty(), "{error}");
            return false;
        }
    }
    true
}

/// Saves `clean` as `name`, and then damaged copies of it, opening `scene` each time.
fn fuzz(project: &Project, [name, scene]: [&str; 2], cases: u64, clean: &str, damaged: impl Fn(&mut Rng) -> String) {
    project.write(name, clean);
    assert_plays(&Film::open(project.path(scene)).unwrap_or_else(|error| panic!("{error}")));
    for_each_damage(cases, 10, |rng| {
        let evidence = Evidence(damaged(rng));
        project.write(name, &evidence.0);
        is_refused_or_plays(project, scene)
    });
}

fn damaged_tree(yaml: &str, rng: &mut Rng) -> Tree {
    let mut tree = Tree::parse(yaml);
    (0..rng.u8(1..4)).for_each(|_| tree.damage(rng));
    tree
}

/// `text` with some of its numbers made extreme, or pieces that end in one of `ends` dropped, repeated or swapped.
fn damaged_text(text: &str, ends: &[char], rng: &mut Rng) -> String {
    let mut pieces: Vec<String> = text.split_inclusive(ends).map(str::to_owned).collect();
    for _ in 0..rng.u8(1..4) {
        let [one, other] = [(); 2].map(|()| rng.usize(..pieces.len()));
        let numbers = (0..pieces.len()).filter(|&index| pieces[index].starts_with(|c: char| c.is_ascii_digit()));
        match (rng.u8(..8), rng.choice(numbers.collect::<Vec<_>>())) {
            (0..5, Some(index)) => {
                let rest = pieces[index].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
                pieces[index] = extreme("", rng) + rest;
            }
            (5, _) => pieces[one].clear(),
            (6, _) => pieces[one] = pieces[other].clone(),
            _ => pieces.swap(one, other),
        }
    }
    pieces.concat()
}

#[test]
fn no_pose_is_nan_however_extreme_a_scenes_numbers() {
    fuzz(&project(), ["s.yaml"; 2], 60, SCENE, |rng| {
        let mut tree = Tree::parse(SCENE);
        (0..rng.u8(1..6)).for_each(|_| tree.make_a_number_extreme(rng));
        tree.to_string()
    });
}

#[test]
fn a_damaged_scene_never_panics() {
    fuzz(&project(), ["s.yaml"; 2], 100, SCENE, |rng| match rng.u8(..5) {
        0 => damaged_text(SCENE, &[' ', '[', '{', ',', '"'], rng),
        _ => damaged_tree(SCENE, rng).to_string(),
    });
}

fn script(blocks: &Tree) -> String {
    let Tree::Map(blocks) = blocks else { return blocks.to_string() };
    let block = |[name, body]: &[Tree; 2]| {
        let name = name.to_string().replace('"', "");
        format!("{}```yaml {name}\n{body}\n```\n", if name == "shot" { "## Shot one (cutout)\n" } else { "" })
    };
    blocks.iter().map(block).collect::<String>() + "```dialogue\na [happy 0.5] (pause 0.2) {softly}: Ah, hello.\n```\n"
}

fn an_project() -> Project {
    let project = project();
    project.write("scene.md", script(&Tree::parse(SCRIPT)));
    project.write("assets/characters/ann/character.json", Tree::parse(CHARACTER).to_string());
    project.write("assets/props/title/prop.json", r#"{"kind": "TextDescriptor", "text": "Hi"}"#);
    project.write("assets/styles/paper.json", r#"{"surface": {"outline": {"width": 1}, "nested": true}}"#);
    project
}

#[test]
fn a_damaged_an_script_never_panics() {
    let clean = script(&Tree::parse(SCRIPT));
    fuzz(&an_project(), ["scene.md"; 2], 100, &clean, |rng| match rng.u8(..4) {
        0 => damaged_text(&clean, &[' ', '\n', '(', '['], rng),
        _ => script(&damaged_tree(SCRIPT, rng)),
    });
}

#[test]
fn a_damaged_an_character_never_panics() {
    let names = ["assets/characters/ann/character.json", "scene.md"];
    fuzz(&an_project(), names, 100, CHARACTER, |rng| damaged_tree(CHARACTER, rng).to_string());
}

fn acting(project: &Project, file: &str, action: &str) {
    let entities = format!("entities: [{{id: a, kind: character, file: {file}, at: [0, 40]}}]");
    let walk = "{kind: play, target: a, animation: walk, start: 1}";
    project.write("s.yaml", one_shot(&format!("{entities}, dialogue: ['a [sad]: Ah.'], actions: [{walk}, {action}]")));
}

#[test]
fn a_damaged_rigs_yaml_never_panics() {
    let project = project();
    acting(
        &project,
        "rig.yaml",
        "{kind: play, target: a, animation: sway, duration: 4}, {kind: set, target: a, property: view, value: side, start: 1}",
    );
    fuzz(&project, ["rig.yaml", "s.yaml"], 100, RIG, |rng| damaged_tree(RIG, rng).to_string());
}

#[test]
fn a_damaged_svg_never_panics_as_a_rig_or_a_prop() {
    let (project, ends) = (project(), ['"', ' ', '(', '>']);
    acting(&project, "art.svg", "");
    let rig = FIGURE.replace("</svg>", &format!("{EFFECTS}</svg>"));
    fuzz(&project, ["art.svg", "s.yaml"], 60, &rig, |rng| damaged_text(&rig, &ends, rng));
    project.write("s.yaml", one_shot("entities: [{id: a, kind: prop, file: art.svg, scale: 3}]"));
    fuzz(&project, ["art.svg", "s.yaml"], 100, &svg(EFFECTS), |rng| damaged_text(&svg(EFFECTS), &ends, rng));
}

#[test]
fn damaged_cues_never_panic() {
    const TSV: &str = "0.00\tX\n0.05\tD\n1.01\tA\n1.02\tB\n2.5\tX\n";
    const JSON: &str = "{mouthCues: [{start: 0, end: 1.01, value: D}, {start: 1.01, end: 1.02, value: A}, {start: 1.02, end: 2.5, value: B}]}";
    let project = project();
    project.write(
        "s.yaml",
        one_shot(
            "entities: [{id: a, kind: character, file: figure.svg}], dialogue: [{speaker: a, text: Ah., cues: cues}]",
        ),
    );
    fuzz(&project, ["cues", "s.yaml"], 100, TSV, |rng| match rng.bool() {
        true => damaged_text(TSV, &['\t', '\n'], rng),
        false => damaged_tree(JSON, rng).to_string(),
    });
}
