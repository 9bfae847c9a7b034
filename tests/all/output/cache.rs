//! The segment cache: what is drawn again, what survives, and who may share it.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::Mutex;

use pegbar::{Cache, Output, Progress, RenderOptions};
use serde_json::Value;

use super::{FILM, report, stray_files};
use crate::support::mutation::mutated;
use crate::support::seeded::for_each_seed;
use crate::support::{Project, assert_holds};

pub fn entries(project: &Project) -> Vec<PathBuf> {
    project.path("cache/segments").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// A square that slides for `seconds` to a place of its own, with `keys` added to the shot.
fn slide(number: usize, seconds: f64, keys: &str) -> String {
    let tween =
        format!("{{kind: tween, target: a, property: x, to: {}, duration: {seconds}}}", 5.0 + number as f64 / 8.0);
    let square = format!("{{id: a, kind: prop, file: red.svg, at: [0, {}]}}", number % 7);
    format!("- {{duration: {seconds}, entities: [{square}], actions: [{tween}], {keys}}}\n")
}

fn write_film(project: &Project, shots: &[String]) {
    project.write("s.yaml", format!("pegbar: 1\nsize: [48, 32]\nshots:\n{}", shots.concat()));
}

fn slides(count: usize, seconds: f64) -> (Project, Vec<String>) {
    let (project, shots) = (Project::new(), (0..count).map(|number| slide(number, seconds, "")).collect::<Vec<_>>());
    write_film(&project, &shots);
    (project, shots)
}

/// Renders with the cache, checks that against a render without, and returns how many frames were drawn.
#[track_caller]
fn drawn(project: &Project) -> u64 {
    let report = report(project, &format!("render s.yaml -o warm.{FILM}"), 0);
    project.run(&format!("render s.yaml -o cold.{FILM} --no-cache"), 0);
    assert!(project.read(&format!("warm.{FILM}")) == project.read(&format!("cold.{FILM}")));
    report["frames"].as_u64().unwrap() - report["frames_reused"].as_u64().unwrap()
}

#[test]
fn lengthening_the_first_of_300_shots_draws_only_it_and_its_transition() {
    let (project, mut shots) = slides(300, 0.125);
    shots[1] = slide(1, 0.125, "transition: {kind: dissolve, duration: 1f}");
    write_film(&project, &shots);
    assert_eq!(report(&project, &format!("render s.yaml -o warm.{FILM}"), 0)["frames_reused"], 0);
    shots[0] = slide(0, 0.5, "");
    write_film(&project, &shots);
    assert_eq!(drawn(&project), 12);
}

#[test]
fn a_changed_action_draws_only_the_segment_where_it_shows() {
    let project = Project::new();
    let blink = |alpha: f64| {
        let sets = [(4, alpha), (5, 1.0)]
            .map(|(at, to)| format!("{{kind: set, target: a, property: alpha, value: {to}, at: {at}}}"));
        write_film(&project, &[slide(0, 9.0, "").replace("actions: [", &format!("actions: [{},", sets.join(",")))]);
        drawn(&project)
    };
    assert_eq!([blink(0.5), blink(0.25), blink(0.5)], [216, 72, 0]);
}

#[test]
fn art_is_known_by_its_bytes_and_not_by_its_name_size_or_date() {
    let (project, _) = slides(1, 0.25);
    let rewrite = |name: &str, bytes: &[u8]| {
        let before = project.path(name).metadata().unwrap();
        let file = fs::File::options().write(true).open(project.write(name, bytes)).unwrap();
        file.set_modified(before.modified().unwrap()).unwrap();
        assert_eq!(file.metadata().unwrap().len(), before.len());
    };
    let red = String::from_utf8(project.read("red.svg")).unwrap();
    assert_eq!(drawn(&project), 6);
    rewrite("red.svg", red.replace("red", "tan").as_bytes());
    assert_eq!(drawn(&project), 6);

    project.write("linked.svg", &red);
    project.write("red.svg", red.replace("<rect", r#"<image href="linked.svg""#));
    assert_eq!(drawn(&project), 6);
    rewrite("linked.svg", red.replace("red", "tan").as_bytes());
    assert_eq!([drawn(&project), drawn(&project)], [6, 0]);
}

/// Each `<…|…>` is a choice, and between them they reach every kind of picture.
const CHOICES: &str = "pegbar: 1
size: <[64, 48]|[48, 48]>
fps: <24|25>
shots:
- id: first
  duration: <3f|4f>
  style: {outline: {width: <1|2>}, shadow: {dx: <1|3>}, grain: {seed: <1|2>}}
  background: <white|tan>
  camera: {keys: [{zoom: <1|1.2>}]}
  entities:
  - {id: sky, kind: environment, ref: <night|street>}
  - {id: p, kind: character, scale: 0.12, at: [0, <18|19>], puppet: {clothing: <red|blue>, hair: <bun|bob>}, view: <front|side>}
  - {id: t, kind: text, text: <Hi|Ho>, size: 12}
  actions:
  - {kind: tween, target: p/arm_l, property: rotation, to: <20deg|60deg>, duration: 2f}
  - {kind: set, target: p, property: alpha, value: <1|0.5|0.6>}
  - {kind: play, target: t, animation: crawl, args: {distance: 5, duration: 3f, tilt: <30deg|60deg>}}
- {continue: first, duration: 3f}
- duration: 4f
  transition: {kind: <fade|dissolve|wipe>, duration: <1f|2f>}
  entities:
  - {id: a, kind: prop, file: <red.svg|art/sign.svg|one.png|two.png>, scale: <1|0.5>}
- duration: 2f
  camera3d: {position: [<0|1>, 1.6, 4], target: [0, 0.7, 0], fov: <35|45>}
  entities:
  - {id: floor, kind: box, position: [0, -0.5, 0], size: [<3|4>, 1, 3], color: <gray|green>}
  - {id: sun, kind: light, intensity: <1|0.5>, shadows: <true|false>, direction: [<-0.5|0.5>, -0.8, -0.4]}
  - {id: m, kind: model, file: art/crab.glb, height: 1, yaw: <0|40><|, shading: toon><|, clip: Scuttle>}
  - {id: c, kind: character, position: [1, 0, 0], puppet: {clothing: <red|blue>}}
";

#[test]
fn after_any_run_of_edits_a_cached_render_equals_a_cold_one() {
    let project = Project::new();
    for (name, shade) in [("one.png", 10), ("two.png", 200)] {
        image::RgbaImage::from_pixel(8, 8, [shade, 0, 0, 255].into()).save(project.path(name)).unwrap();
    }
    let pieces: Vec<Vec<&str>> = CHOICES.split(['<', '>']).map(|piece| piece.split('|').collect()).collect();
    let (mut chosen, mut reused, mut seed) = (vec![0; pieces.len()], 0, 1u64);
    let cached = RenderOptions::default().cache(Cache::new(project.path("cache"), u64::MAX));
    // Every choice is changed by itself, and then they are changed at random.
    let choices: Vec<usize> = (1..pieces.len()).step_by(2).collect();
    let random = std::iter::repeat_with(|| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        choices[(seed >> 33) as usize % choices.len()]
    });
    for edit in [0].into_iter().chain(choices.iter().copied()).chain(random.take(30)) {
        chosen[edit] += 1;
        let scene: String = pieces.iter().zip(&chosen).map(|(piece, chosen)| piece[chosen % piece.len()]).collect();
        let film = project.film(&scene);
        // APNG is lossless, so no difference can hide in it.
        let [warm, cold] = [&cached, &RenderOptions::default()].map(|options| {
            reused += film.render(Output::File(&project.path("s.apng")), options, &()).unwrap().frames_reused;
            project.read("s.apng")
        });
        assert!(warm == cold, "{scene}");
    }
    assert!(reused > 150, "{reused}");
}

#[test]
fn a_damaged_segment_is_drawn_again() {
    let (project, _) = slides(4, 0.25);
    assert_eq!(drawn(&project), 24);
    let entries = entries(&project);
    let mut bytes = fs::read(&entries[0]).unwrap();
    bytes[60] ^= 1;
    fs::write(&entries[0], bytes).unwrap();
    fs::write(&entries[1], "").unwrap();
    fs::copy(&entries[3], &entries[2]).unwrap();
    assert_eq!([drawn(&project), drawn(&project)], [18, 0]);
}

#[test]
fn no_damage_to_an_entry_changes_the_film() {
    let (project, _) = slides(2, 0.125);
    let (film, output) = (crate::support::open(project.path("s.yaml")).unwrap(), project.path(&format!("s.{FILM}")));
    let options = RenderOptions::default().cache(Cache::new(project.path("cache"), u64::MAX));
    let render =
        || (film.render(Output::File(&output), &options, &()).unwrap().frames_reused, fs::read(&output).unwrap());
    let (_, cold) = render();
    for_each_seed(20, |rng| {
        let entry = rng.choice(entries(&project)).unwrap();
        let whole = fs::read(&entry).unwrap();
        let damaged = mutated(&whole, rng);
        fs::write(&entry, &damaged).unwrap();
        assert!(render() == (if damaged == whole { 6 } else { 3 }, cold.clone()));
    });
}

fn start(project: &Project, arguments: &str) -> Child {
    project.command(arguments).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
#[cfg(unix)]
fn a_render_that_is_stopped_or_killed_carries_on_to_the_same_bytes() {
    let (project, _) = slides(150, 1.0);
    let output = project.write(&format!("warm.{FILM}"), "yesterday");
    for (signal, code) in [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)] {
        let before = entries(&project).len();
        let mut render = start(&project, &format!("render s.yaml -o warm.{FILM} --threads 1"));
        while entries(&project).len() < before + 2 && render.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        std::process::Command::new("sh").args(["-c", &format!("kill -{signal} {}", render.id())]).status().unwrap();
        assert_eq!(render.wait().unwrap().code(), code);
        assert_eq!(fs::read(&output).unwrap(), b"yesterday");
    }
    project.write(".pegbar-killed.part", "half a film");
    let finished = entries(&project).len() as u64;
    assert_eq!(drawn(&project), (150 - finished) * 24);
    assert_eq!((stray_files(&project), project.path("cache/jobs").read_dir().unwrap().count()), (0, 0));
}

#[test]
#[cfg(unix)]
fn a_disk_that_takes_no_more_is_named_and_costs_no_finished_work() {
    let (project, _) = slides(40, 0.25);
    let output = project.write(&format!("warm.{FILM}"), "yesterday");
    // With this limit on a file's size, each segment fits and the film does not.
    let said = super::limited(&project, 16, &format!("render s.yaml -o warm.{FILM} --cache-dir cache"));
    assert_holds(&said, &["cannot write warm.", "File too large"]);
    assert_eq!((fs::read(output).unwrap(), stray_files(&project), drawn(&project)), (b"yesterday".to_vec(), 0, 0));
    assert_holds(&project.stderr("render s.yaml -o s.gif --cache-dir s.yaml/cache", 4), &["cannot write the cache"]);
}

#[test]
fn shards_share_the_work_and_a_plain_render_draws_what_they_left() {
    let (project, _) = slides(9, 0.5);
    for shard in ["2/3", "0/3"] {
        assert_eq!(report(&project, &format!("render s.yaml -o warm.{FILM} --shard {shard}"), 0)["frames"], 36);
    }
    assert!(!project.path(&format!("warm.{FILM}")).exists());
    assert_eq!(drawn(&project), 36);
    assert_eq!(report(&project, &format!("render s.yaml -o warm.{FILM} --shard 20/30"), 0)["frames"], 0);
    assert_holds(&project.stderr("render s.yaml --shard 3/3", 2), &["counted from 0"]);
}

#[test]
fn several_processes_share_a_cache_that_each_prunes_to_nothing() {
    let (project, _) = slides(30, 0.25);
    let renders = [0, 1, 2, 3].map(|name| start(&project, &format!("render s.yaml -o {name}.{FILM} --cache-limit 0")));
    project.run("cache clear", 0);
    assert!(renders.map(|mut render| render.wait().unwrap().success()) == [true; 4]);
    drawn(&project);
    assert!((0..4).all(|name| project.read(&format!("{name}.{FILM}")) == project.read(&format!("cold.{FILM}"))));
}

fn usage(project: &Project, arguments: &str) -> Value {
    serde_json::from_slice(&project.run(&format!("cache {arguments} --json"), 0).stdout).unwrap()
}

#[test]
fn clearing_spares_what_a_running_render_needs() {
    struct Clearing<'a>(&'a Project, Mutex<Value>);
    impl Progress for Clearing<'_> {
        fn start(&self, _: u32) {
            *self.1.lock().unwrap() = usage(self.0, "clear");
        }
    }
    let (project, _) = slides(3, 0.25);
    project.run("render s.yaml -o s.gif", 0);
    project.run("render s.yaml -o s.apng", 0);
    let options = RenderOptions::default().cache(Cache::new(project.path("cache"), u64::MAX));
    let (film, clearing) =
        (crate::support::open(project.path("s.yaml")).unwrap(), Clearing(&project, Mutex::default()));
    assert_eq!(film.render(Output::File(&project.path("s.gif")), &options, &clearing).unwrap().frames_reused, 18);
    let left = clearing.1.into_inner().unwrap();
    assert_eq!([&left["entries"], &left["jobs"]], [3, 1]);
}

#[test]
fn pruning_takes_the_longest_unused_and_nothing_that_is_not_an_entry() {
    let (project, _) = slides(3, 0.25);
    project.run("render s.yaml -o s.gif", 0);
    let gif_bytes = usage(&project, "show")["bytes"].clone();
    project.run("render s.yaml -o s.apng", 0);
    let aged = |entry| fs::File::open(entry).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    entries(&project).into_iter().for_each(aged);
    project.run("render s.yaml -o s.gif", 0);
    project.write("cache/segments/notes.txt", "mine");
    assert_eq!(usage(&project, &format!("prune --cache-limit {gif_bytes}"))["entries"], 3);
    assert_eq!(report(&project, "render s.yaml -o s.gif", 0)["frames_reused"], 18);
    project.run("render s.yaml -o s.gif --frames 0 --cache-limit 0", 0);
    assert_eq!([&usage(&project, "show")["entries"], &usage(&project, "clear")["entries"]], [1, 0]);
    assert_eq!(project.read("cache/segments/notes.txt"), b"mine");
}
