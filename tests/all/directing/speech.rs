//! Lines: their sound, their mouths and their subtitles.

use std::process::Command;

use pegbar::{Film, SubtitleFormat};

use super::{ADA, film, refusal, scene, take};
use crate::support::{Inspect, Project, assert_holds, assert_near, pixel, shot};

fn mouths(film: &Film, id: &str, frames: std::ops::Range<u32>) -> String {
    frames.map(|frame| film.key(frame, &format!("{id}/torso/head/mouth"), "viseme")).collect()
}

fn saying(project: &Project, keys: &str) -> Film {
    let line = format!("duration: auto, entities: [{ADA}], dialogue: [{{speaker: ada, text: 'Ah oh, ah oh', {keys}}}]");
    project.film(&scene("", &[&line]))
}

#[test]
fn a_take_in_any_format_times_its_line_and_closes_the_mouth_in_its_silences() {
    let project = Project::new();
    project.write("take.wav", take(2.0, &[[0.25, 0.75], [1.25, 2.0]]));
    for file in ["take.wav", "take.flac", "take.mp3", "take.ogg", "take.m4a"] {
        if file != "take.wav" {
            let mut ffmpeg = Command::new("ffmpeg");
            ffmpeg
                .args(["-v", "error", "-i", "take.wav", "-ar", "44100", "-ac", "2", file])
                .current_dir(project.path(""));
            assert!(ffmpeg.status().unwrap().success());
        }
        let film = saying(&project, &format!("audio: {file}"));
        assert_near([film.lines()[0].end], [2.0], 0.025);
        let shapes = mouths(&film, "ada", 0..48);
        assert_eq!([&shapes[..4], &shapes[21..28]], ["XXXX", "XXXXXXX"], "{file}: {shapes}");
        assert!(!shapes[7..17].contains('X') && !shapes[31..46].contains('X'), "{file}: {shapes}");
    }
}

#[test]
fn rhubarb_cues_are_followed_and_a_short_closure_is_kept() {
    let project = Project::new();
    // The A falls between the frames at 0.25 and 0.292 s.
    let cues = [(0.0, "D"), (0.26, "A"), (0.28, "E"), (0.5, "G"), (0.75, "H"), (1.0, "X")];
    project.write("c.tsv", cues.map(|(time, shape)| format!("{time:.2}\t{shape}\r\n")).concat());
    let rows =
        cues.windows(2).map(|pair| serde_json::json!({"start": pair[0].0, "end": pair[1].0, "value": pair[0].1}));
    project.write(
        "c.json",
        serde_json::json!({"metadata": {"duration": 1}, "mouthCues": rows.collect::<Vec<_>>()}).to_string(),
    );
    let [tsv, json] = ["c.tsv", "c.json"].map(|file| mouths(&saying(&project, &format!("cues: {file}")), "ada", 0..24));
    assert_eq!(tsv, json);
    assert!(tsv.starts_with("DDDDDD") && tsv[6..8].contains('A') && tsv.ends_with("EEEEGGGGGGHHHHHH"), "{tsv}");

    // The robot has only A to F.
    let robot = "duration: 2, entities: [{id: bot, kind: character, file: art/robot.svg}], dialogue: [{speaker: bot, text: Hi, cues: c.tsv}]";
    assert_eq!(mouths(&project.film(&scene("", &[robot])), "bot", 17..19), "BC");
}

#[test]
fn a_bad_take_or_cue_file_is_named() {
    let project = Project::new();
    project.write("noise.wav", "not a sound");
    project.write("c.tsv", "0.0\tA\n0.5\tQ\n");
    for (keys, words) in
        [("audio: noise.wav", &["noise.wav", "scene.yaml:5:"][..]), ("cues: c.tsv", &["c.tsv:2:", "`Q`"])]
    {
        let line = format!("duration: 1, entities: [{ADA}], dialogue: [{{speaker: ada, text: Hi, {keys}}}]");
        assert_holds(&refusal(&project, &scene("", &[&line])), words);
    }
}

#[test]
fn a_line_runs_on_across_a_cut_in_sync() {
    let line = format!(
        "entities: [{ADA}], dialogue: [{{speaker: ada, text: 'Mop up the big wet floor, Bob', duration: 2, run_on: true}}]"
    );
    let whole = film("", &[&format!("duration: 48f, {line}")]);
    let cut = film("", &[&format!("duration: 19f, {line}"), &format!("duration: 29f, entities: [{ADA}]")]);
    assert_eq!(mouths(&cut, "ada", 0..48), mouths(&whole, "ada", 0..48));
    assert_eq!((cut.lines().len(), cut.warning_text()), (1, String::new()));
}

#[test]
fn a_humanoid_talks_with_its_arms_and_mouth_while_its_legs_go_on() {
    let [quiet, talking] = ["", "{speaker: m, text: 'Ah ah ah ah ah ah', start: 1, duration: 2}"]
        .map(|line| shot(&format!("entities: [{{id: m, kind: model, clip: Walk}}], dialogue: [{line}]")));
    let role = |film: &Film, frame, role: &str| match film.value(frame, "m", "roles") {
        Some(pegbar::PoseValue::Points(roles)) => roles.into_iter().find(|(name, _)| name == role).unwrap().1,
        other => panic!("{other:?}"),
    };
    assert_eq!(role(&talking, 12, "hand_r"), role(&quiet, 12, "hand_r"));
    assert_near(role(&talking, 50, "foot_l"), role(&quiet, 50, "foot_l"), 1e-4);
    assert!((role(&talking, 50, "hand_r")[1] - role(&quiet, 50, "hand_r")[1]).abs() > 0.05);
    let open = |frames: std::ops::Range<u32>| {
        frames.map(|frame| talking.number(frame, "m", "morph.mouth_open")).fold(0.0, f64::max)
    };
    assert!(open(0..20) == 0.0 && open(30..60) > 0.5 && open(80..90) == 0.0);
}

#[test]
fn subtitles_are_on_the_film_s_clock_and_can_be_burnt_in() {
    let shots = [
        "duration: 61",
        &format!(
            "duration: 3, entities: [{ADA}], dialogue: [{{speaker: ada, text: 'A < B', start: 0.5, duration: 1.25}}]"
        ),
    ];
    let plain = film("", &shots);
    assert_eq!(plain.subtitles(SubtitleFormat::Srt).trim_end(), "1\n00:01:01,500 --> 00:01:02,750\nA < B");
    assert_holds(&plain.subtitles(SubtitleFormat::WebVtt), &["WEBVTT\n", "00:01:01.500 --> 00:01:02.750", "A &lt; B"]);

    let burnt = film("subtitles: {size: 20px, color: blue}", &shots);
    let shows = |frame: u32| {
        let image = burnt.frame(61 * 24 + frame).unwrap();
        (-80..80).any(|x| (30..60).any(|y| pixel(&image, x, y) == [0, 0, 255, 255]))
    };
    assert_eq!([11, 12, 41, 42].map(shows), [false, true, true, false]);
}

#[test]
fn scratch_takes_are_made_once_and_a_changed_line_needs_a_new_one() {
    let project = Project::new();
    let said = |text: &str| {
        scene("", &[&format!("duration: auto, entities: [{ADA}], dialogue: [{{speaker: ada, text: '{text}'}}]")])
    };
    project.write("scene.yaml", said("-v is not a flag"));
    assert_holds(&String::from_utf8_lossy(&project.run("voice scene.yaml", 0).stdout), &["1 take made, 0 kept"]);
    assert_holds(&String::from_utf8_lossy(&project.run("voice scene.yaml", 0).stdout), &["0 takes made, 1 kept"]);
    // Rendering needs no speech engine.
    assert!(project.command("render scene.yaml -o out.wav --strict").env("PATH", "").status().unwrap().success());
    assert!(project.read("out.wav")[44..].as_chunks().0.iter().any(|&bytes| i16::from_le_bytes(bytes) > 3000));
    assert_holds(&project.film(&said("Other words")).warning_text(), &["pegbar voice"]);
}

#[test]
fn music_ducks_under_a_line_and_comes_back() {
    let project = Project::new();
    project.write("hum.wav", take(1.0, &[[0.0, 1.0]]));
    let keys =
        format!("duration: 4, entities: [{ADA}], dialogue: [{{speaker: ada, text: Hush, start: 1, duration: 1}}]");
    project.write("scene.yaml", scene("sounds: [{file: hum.wav, loop: true, duck_db: -20}]", &[&keys]));
    project.run("render scene.yaml -o out.wav", 0);
    let bytes = project.read("out.wav");
    let samples = bytes[bytes.len() - 4 * 4 * 48000..].as_chunks().0;
    let peak = |seconds: f64| {
        let window = &samples[(seconds * 96000.0) as usize..][..4800];
        f64::from(window.iter().map(|&bytes| i16::from_le_bytes(bytes)).max().unwrap())
    };
    assert_near([peak(1.5) / peak(0.5), peak(3.5) / peak(0.5)], [0.1, 1.0], 0.005);
}

#[test]
fn a_mute_line_and_an_unbidden_gesture_are_both_told() {
    let project = Project::new();
    let keys = "duration: 2, entities: [{id: k, kind: model}], dialogue: ['k: Hello.'], sounds: [{file: hum.wav}]";
    project.write("hum.wav", take(0.1, &[]));
    project.write("scene.yaml", scene("", &[keys]));
    assert_holds(&project.stderr("render scene.yaml -o a.wav", 0), &["1 line will be silent", "pegbar voice"]);
    assert!(!project.stderr("render scene.yaml -o a.gif --frames 0", 0).contains("silent"));
    let sheet = String::from_utf8(project.run("inspect scene.yaml", 0).stdout).unwrap();
    assert_holds(&sheet, &["talk covers the clip", "gestures: false"]);
}

#[test]
fn a_mouth_shape_crosses_a_cut_only_if_no_line_has_replaced_it() {
    for (start, expected) in [(0, "X"), (3, "F")] {
        let film = Project::new().film(&format!(
            "{{pegbar: 1, shots: [{{id: a, duration: 4, entities: [{{id: gus, kind: character}}], dialogue: ['gus (at 1): Tea.'],
              actions: [{{kind: set, target: gus, property: viseme, value: F, start: {start}}}]}}, {{continue: a, duration: 1}}]}}"
        ));
        assert_eq!(film.key(100, "gus/torso/head/mouth", "viseme"), expected);
    }
}
