//! The built-in puppet.

use std::collections::HashSet;

use pegbar::{Film, PuppetFiles};

use super::WHITE;
use crate::support::{Inspect, Project, assert_holds, assert_near, one_shot, pixel, shot};

const VIEWS: [&str; 4] = ["front", "three_quarter", "side", "back"];

/// A stage that the character `a` just fills, for each of `shots`: its keys, and the shot's others.
fn portraits(project: &Project, shots: &[(String, String)]) -> Film {
    let shots = shots.iter().map(|(keys, others)| {
        format!(
            "- {{duration: 3, entities: [{{id: a, kind: character, at: [0, 110], scale: 0.6, {keys}}}], {others}}}\n"
        )
    });
    project.film(&format!("pegbar: 1\nsize: [160, 240]\nshots:\n{}", shots.collect::<String>()))
}

/// One second into each shot.
fn pictures(film: &Film) -> Vec<Vec<u8>> {
    film.shots().iter().map(|shot| film.frame(shot.frames.start + 24).unwrap().rgba().to_vec()).collect()
}

fn all_differ(pictures: &[Vec<u8>]) -> bool {
    pictures.iter().collect::<HashSet<_>>().len() == pictures.len()
}

#[test]
fn the_puppets_skeleton_and_height_are_as_promised() {
    let film = Project::new().film("{pegbar: 1, size: [400, 800], shots: [{id: s, duration: 1, entities: [{id: a, kind: character, puppet: {hair: short}}]}]}");
    let paths: Vec<String> = pegbar::stage_poses(&film, "s").unwrap().into_iter().map(|(path, _)| path).collect();
    for path in
        ["head/mouth", "arm_l/forearm_l/hand_l", "arm_r/forearm_r/hand_r", "leg_l/shin_l/foot_l", "leg_r/shin_r/foot_r"]
    {
        assert!(paths.contains(&format!("a/torso/{path}")), "{path}");
    }
    let image = film.frame(0).unwrap();
    let inked: Vec<i32> = (-400..400).filter(|&y| (-200..200).any(|x| pixel(&image, x, y) != WHITE)).collect();
    assert_near([inked[0], inked[inked.len() - 1]], [-300, 0], 4.0);
}

#[test]
fn every_choice_changes_the_picture_and_every_view_of_it_differs() {
    let project = Project::new();
    for (key, values) in [
        ("build", "regular squat tall stick robed"),
        ("hair", "short bob bun curly long ponytail pigtails spiky bald"),
        ("hat", "none cap beanie bowler straw top wizard crown"),
        ("clothes", "tee sweater stripes hoodie jacket overalls dress"),
        ("beard", "none moustache full"),
        ("glasses", "none round square"),
        ("seed", "1 2 3 4 5 6"),
    ] {
        // Beards and glasses do not show from behind.
        let views = if ["beard", "glasses"].contains(&key) { &VIEWS[..3] } else { &VIEWS };
        let shots = values.split(' ').flat_map(|value| {
            views.iter().map(move |view| (format!("view: {view}, puppet: {{{key}: {value}}}"), String::new()))
        });
        let film = portraits(&project, &shots.collect::<Vec<_>>());
        assert!(all_differ(&pictures(&film)) && film.warnings().is_empty(), "{key}");
    }
}

#[test]
fn every_expression_mouth_and_hand_has_its_own_picture() {
    let looks = "neutral happy amused sad angry surprised afraid disgusted thinking skeptical".split(' ');
    let looks = looks.map(|look| format!("{{kind: expression, target: a, preset: {look}}}"));
    let set = |property: &'static str, keys: &'static str| {
        keys.split(' ').map(move |key| format!("{{kind: set, target: a, property: {property}, value: {key}}}"))
    };
    let actions: Vec<String> = looks
        .chain(set("viseme", "A B C D E F G H"))
        .chain(set("eyelid", "HALF CLOSED WIDE"))
        .chain(set("hand", "fist open point"))
        .collect();
    for view in &VIEWS[..3] {
        let shots: Vec<_> = actions
            .iter()
            .map(|action| (format!("view: {view}, blink: false"), format!("actions: [{action}]")))
            .collect();
        assert!(all_differ(&pictures(&portraits(&Project::new(), &shots))), "{view}");
    }
}

#[test]
fn lids_take_the_form_of_a_strong_expression_and_still_blink() {
    let feeling = |keys: &str| {
        shot(&format!("entities: [{{id: a, kind: character}}], actions: [{{kind: expression, target: a, {keys}}}]"))
    };
    let (eye, angry) = ("a/torso/head/eye_l", feeling("preset: angry"));
    assert_eq!(
        [angry.key(24, eye, "eyelid"), angry.key(24, eye, "lid_form"), angry.key(88, eye, "eyelid")],
        ["HALF", "angry", "CLOSED"]
    );
    assert_eq!(feeling("preset: sad, intensity: 0.2").value(24, eye, "lid_form"), None);
}

#[test]
fn no_joint_gapes_however_far_it_bends() {
    let project = Project::new();
    for (options, joint) in ["clothes: tee", "clothes: jacket", "build: stick"]
        .into_iter()
        .flat_map(|options| ["arm_r", "forearm_r", "hand_r", "shin_r", "foot_r", "head"].map(|joint| (options, joint)))
    {
        let scene = format!(
            "{{pegbar: 1, size: [400, 440], background: transparent, shots: [{{duration: 5f, entities: [{{id: a, kind: character, at: [0, 160], puppet: {{{options}}}}}],
              actions: [{{kind: set, target: a/leg_r, property: rotation, value: -80deg}}, {{kind: set, target: a/arm_r, property: rotation, value: -80deg}},
                        {{kind: tween, target: a/{joint}, property: rotation, from: -130deg, to: 130deg, duration: 4f, easing: linear, start: 0.002}}]}}]}}"
        );
        let film = project.film(&scene);
        for frame in 1..5 {
            let (_, nodes) = film.poses(&frame.into(), None).unwrap().next().unwrap();
            let path = &nodes.iter().find(|node| node.path.ends_with(&format!("/{joint}"))).unwrap().path;
            let (mut x, mut y, mut turn) = (0.0, 0.0, 0.0);
            for node in nodes.iter().filter(|node| format!("{path}/").starts_with(&format!("{}/", node.path))) {
                let [dx, dy, rotation] =
                    ["x", "y", "rotation"].map(|property| film.number(frame, &node.path, property));
                let (sin, cos) = libm::sincos(turn);
                (x, y, turn) = (x + dx * cos - dy * sin, y + dx * sin + dy * cos, turn + rotation);
            }
            let image = film.frame(frame).unwrap();
            let around = [[-3.0, 0.0], [3.0, 0.0], [0.0, -3.0], [0.0, 3.0], [0.0, 0.0]];
            assert_eq!(
                around.map(|[dx, dy]| pixel(&image, (x + dx).floor() as i32, (y + dy).floor() as i32)[3]),
                [255; 5],
                "{options}, {joint}, {frame}"
            );
        }
    }
}

const SHIN: &str = "a/torso/leg_l/shin_l";
const FOREARM: &str = "a/torso/arm_l/forearm_l";

fn walking(keys: &str, action: &str) -> Film {
    shot(&format!(
        "entities: [{{id: a, kind: character, {keys}}}], actions: [{{kind: play, target: a, animation: walk}}, {action}]"
    ))
}

fn angles(film: &Film, part: &str) -> Vec<f64> {
    (0..72).map(|frame| film.number(frame, part, "rotation")).collect()
}

#[test]
fn knees_bend_back_and_elbows_forwards_in_a_walk_and_only_then() {
    let side = walking("view: side", "");
    let (knee, elbow) = (angles(&side, SHIN), angles(&side, FOREARM));
    assert!(knee.iter().all(|&angle| angle >= 0.0) && elbow.iter().all(|&angle| angle <= 0.0));
    // The left leg comes forwards from frame 10 to 19, and bears the weight from there to 29.
    assert!(knee[14] > 0.7 && knee[23] == 0.0 && elbow[10] < -0.4);
    assert_eq!([knee[71], elbow[71]], [0.0; 2]);
    assert_eq!(angles(&walking("view: front", ""), FOREARM), [0.0; 72]);
    let gesture = shot(
        "entities: [{id: a, kind: character, view: side}], actions: [{kind: tween, target: a/arm_l, property: rotation, to: -30deg, duration: 1}]",
    );
    assert_eq!(angles(&gesture, FOREARM), [0.0; 72]);
}

#[test]
fn an_authored_joint_beats_the_walk_and_a_stepped_walk_holds_its_knees() {
    let held = walking("view: side", "{kind: set, target: a/shin_l, property: rotation, value: 0.1rad}");
    assert_eq!(angles(&held, SHIN), [0.1; 72]);
    let stepped = walking("view: side, step_hz: 8", "");
    let (thigh, knee) = (angles(&stepped, "a/torso/leg_l"), angles(&stepped, SHIN));
    assert!(knee.iter().any(|&angle| angle > 0.5));
    assert!((1..56).all(|frame| thigh[frame] != thigh[frame - 1] || knee[frame] == knee[frame - 1]));
}

#[test]
fn a_saved_puppet_moves_and_draws_as_the_puppet_does() {
    let project = Project::new();
    project.run("puppet -o rigs/a.svg build=robed hair=long glasses=round clothing=#208090", 0);
    let acting = "actions: [{kind: play, target: a, animation: idle_breath}, {kind: play, target: a, animation: walk, args: {steps: 3}},
                  {kind: play, target: a, animation: turn, start: 2}], dialogue: ['a [angry]: Move over, my fine fellow.']";
    let [built_in, saved] =
        ["puppet: {build: robed, hair: long, glasses: round, clothing: '#208090'}", "file: rigs/a.svg"]
            .map(|keys| portraits(&project, &VIEWS.map(|view| (format!("view: {view}, {keys}"), acting.to_owned()))));
    assert_eq!(saved.warning_text(), "");
    let frames = "0-:7".parse().unwrap();
    for ((frame, expected), (_, found)) in
        built_in.poses(&frames, None).unwrap().zip(saved.poses(&frames, None).unwrap())
    {
        assert!(
            expected == found && built_in.frame(frame).unwrap().rgba() == saved.frame(frame).unwrap().rgba(),
            "frame {frame}"
        );
    }

    let svg = String::from_utf8(project.read("rigs/a.svg")).unwrap();
    project.write("rigs/a.svg", svg.replace("#208090", "red"));
    assert_eq!(
        pixel(&portraits(&project, &[("file: rigs/a.svg".into(), String::new())]).frame(0).unwrap(), -9, 21),
        super::RED
    );
}

#[test]
fn saving_a_puppet_keeps_redrawn_files_and_explains_bad_options() {
    let project = Project::new();
    project.write("a.yaml", "mine");
    assert_holds(&project.stderr("puppet -o a.svg", 2), &["a.yaml already exists", "--force"]);
    assert!(project.read("a.yaml") == b"mine" && !project.path("a.svg").exists());
    project.run("puppet -o a.svg --force", 0);
    assert_eq!(project.read("a.svg"), PuppetFiles::new("a", &[]).unwrap().svg.into_bytes());
    assert_holds(
        &project.stderr("puppet -o b.svg hair=bunn hats=cap", 2),
        &["did you mean `bun`", "did you mean `hat`"],
    );
    assert_holds(&project.stderr("puppet -o b.png", 2), &[".svg"]);
    project.write("s.yaml", one_shot("entities: [{id: a, kind: character, puppet: {build: robed, clothes: tee}}]"));
    assert_holds(&project.stderr("check s.yaml", 3), &["s.yaml:5:", "wears its robe"]);
}
