//! `inspect`, `new`, `completions`, and what a previewer is built on. `.ci/terminal` and `.ci/browser` play the previews.

use std::io::Read;
use std::time::SystemTime;

use pegbar::Film;
use pegbar::review::{Watch, Wav, exposure_sheet};
use serde_json::Value;

use super::baselines::tone;
use crate::support::{Project, assert_holds, one_shot};

const ACTING: &str = "entities: [{id: ada, kind: character, view: side}, {id: bo, kind: character}],
    dialogue: ['bo [sad] (at 3): Oh.'],
    actions: [
      {kind: loop, count: 2, child: {kind: play, target: ada, animation: hop, duration: 1, args: {height: 30}}},
      {kind: play, target: ada, animation: nod},
      {kind: tween, target: bo/arm_r, property: rotation, by: 40deg, duration: 12f, start: 2}]";

fn stdout(project: &Project, arguments: &str) -> String {
    String::from_utf8(project.run(arguments, 0).stdout).unwrap()
}

#[test]
fn an_exposure_sheet_gives_each_playing_of_a_preset_its_own_changes() {
    let rows = exposure_sheet(&Project::new().film(&one_shot(ACTING)), "s").unwrap();
    let listed: Vec<_> = rows.iter().map(|row| (row.seconds.start, &*row.target, &*row.detail)).collect();
    let (tween, line) = ((2.0, "bo/arm_r", "rotation by 40deg"), (3.0, "bo", "[sad] Oh."));
    assert_eq!(listed, [(0.0, "ada", "hop"), (0.0, "ada", "nod"), (1.0, "ada", "hop"), tween, line]);
    for (row, target, property) in
        [(&rows[0], "ada", "y"), (&rows[1], "ada/torso/head", "rotation"), (&rows[2], "ada", "y")]
    {
        assert_eq!(row.expansion[0].seconds.start, row.seconds.start);
        assert!(row.expansion.iter().all(|step| step.target == target && step.detail.starts_with(property)), "{row:?}");
    }
    assert_holds(&rows[2].expansion[0].detail, &["from 0 to -30"]);
}

#[test]
fn inspect_prints_shots_and_expands_presets_on_request() {
    let project = Project::new();
    project.write("s.yaml", one_shot(ACTING));
    let plain = stdout(&project, "inspect s.yaml");
    assert_holds(&plain, &["1 shot, 96 frames", "shot s: frames 0-95", "24-48", "play hop", "line [sad] Oh."]);
    assert!(!plain.contains("tween y") && stdout(&project, "inspect s.yaml --expand").contains("tween y"));
    let json: Value = serde_json::from_str(&stdout(&project, "inspect s.yaml --json --expand --shot s")).unwrap();
    assert_eq!((&json["frame_count"], &json["shots"][0]["exposures"][2]["start"]), (&96.into(), &1.into()));
    assert_eq!(json["shots"][0]["exposures"][0]["expansion"][0]["kind"], "tween");
    assert_holds(&project.stderr("inspect s.yaml --shot t", 2), &["no shot `t`"]);
    assert_holds(&project.stderr("inspect red.svg --expand", 2), &["for scenes"]);
}

#[test]
fn the_starter_renders_as_it_is_and_replaces_nothing() {
    let project = Project::new();
    project.run("new a/b", 0);
    project.run("render a/b/film.yaml --strict --scale 0.05 -o film.y4m", 0);
    assert!(project.read("a/b/film.yaml").starts_with(b"# yaml-language-server: $schema=pegbar.schema.json"));
    assert_eq!(project.read("a/b/pegbar.schema.json"), project.run("schema", 0).stdout);
    project.write("c/art/balloon.svg", "mine");
    assert_holds(&project.stderr("new c", 2), &["already exists"]);
    assert!(project.read("c/art/balloon.svg") == b"mine" && !project.path("c/film.yaml").exists());
}

#[test]
fn shells_have_completions_and_a_preview_needs_a_terminal() {
    let project = Project::new();
    for shell in ["bash", "zsh", "fish"] {
        assert_holds(&stdout(&project, &format!("completions {shell}")), &["golden", "onion"]);
    }
    assert_holds(&project.stderr("preview s.yaml", 2), &["needs a terminal", "--web"]);
}

#[test]
fn a_watch_sees_assets_even_those_that_were_missing() {
    let project = Project::new();
    let scene = project.write("s.yaml", one_shot("entities: [{id: a, kind: prop, file: later.svg}]"));
    let age = |name: &str| {
        let file = std::fs::File::options().write(true).open(project.path(name)).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    };
    age("s.yaml");
    let (opened, watch) = Watch::load(|| Film::open(&scene));
    assert!(opened.is_err() && !watch.has_changed());
    project.write("later.svg", project.read("red.svg"));
    assert!(watch.has_changed());
    age("later.svg");
    let (opened, watch) = Watch::load(|| Film::open(&scene));
    assert!(opened.is_ok() && !watch.has_changed());
    project.write("later.svg", project.read("red.svg"));
    assert!(watch.has_changed());
}

#[test]
fn the_sound_is_the_same_file_however_it_is_cut() {
    let project = Project::new();
    project.write("tone.wav", tone());
    assert!(Wav::of(&project.film(&one_shot("entities: []"))).is_none());
    let wav = Wav::of(&project.film(&one_shot("sounds: [{file: tone.wav, start: 1}]"))).unwrap();
    let read = |bytes| {
        let mut read = Vec::new();
        wav.reader(bytes).read_to_end(&mut read).unwrap();
        read
    };
    let (whole, cuts) = (read(0..u64::MAX), [0, 7, 45, 200_001, wav.size()]);
    let pieces = cuts.windows(2).flat_map(|ends| read(ends[0]..ends[1]));
    assert!(whole.len() == 44 + 4 * 192_000 && pieces.eq(whole.iter().copied()));
    assert!(whole[44..192_044].iter().all(|&byte| byte == 0) && whole[192_044..200_000].iter().any(|&byte| byte != 0));
    project.write("mix.wav", whole);
    project.film(&one_shot("sounds: [{file: mix.wav}]")).check_sounds().unwrap();
}
