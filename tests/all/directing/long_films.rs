//! Films long enough to be read on several threads, and in part.

use pegbar::{ErrorKind, Film, OpenOptions};

use super::{ADA, SQUARE, refusal, scene};
use crate::support::seeded::{Rng, for_each_seed};
use crate::support::{Inspect, Project, assert_holds, assert_near};

fn long_scene(top: &str, shots: impl Iterator<Item = String>) -> String {
    scene(top, &shots.collect::<Vec<_>>().iter().map(String::as_str).collect::<Vec<_>>())
}

fn any_shot(index: usize, rng: &mut Rng) -> String {
    let mut pick = |choices: &[&str]| rng.choice(choices).unwrap().to_string();
    let duration = pick(&["1", "31f", "{auto: true, tail: 1}", "go.end+1"]);
    let line = pick(&["start: 0.2", "start: 0.6, run_on: true", "start: go.end, run_on: true", "run_on: true"]);
    let transition = pick(if index == 0 { &["cut", "fade"] } else { &["cut", "cut", "fade", "dissolve", "wipe"] });
    let camera = pick(&["{move: push_in}", "{frame: ada}", "{}"]);
    let staging = match rng.usize(..3) {
        back if back < index && back < 2 => format!("continue: s{}", index - 1 - back),
        _ => format!("entities: [{SQUARE}, {{id: ada}}]"),
    };
    format!(
        "id: s{index}, duration: {duration}, {staging}, camera: {camera}, transition: {{kind: {transition}, duration: 5f}}, \
         actions: [{{id: go, kind: play, target: ada, animation: walk, args: {{to: [{}, 50]}}}}], \
         dialogue: [{{speaker: ada, text: Line {index} is this one, duration: 0.7, {line}}}]",
        index as i32 % 2 * 80 - 40 + rng.i32(-9..9)
    )
}

#[test]
fn a_frame_opened_by_itself_is_that_frame_of_the_film() {
    let (project, options, mut excerpts) = (Project::new(), OpenOptions::default(), 0);
    let top = "subtitles: true\nclosing_transition: fade\ncast: {ada: {kind: character, scale: 0.3, at: [0, 50]}}";
    for_each_seed(2, |rng| {
        let whole = project.film(&long_scene(top, (0..40).map(|index| any_shot(index, rng))));
        let edges = whole.shots().iter().flat_map(|shot| [shot.frames.start, shot.frames.end - 1]);
        let mut frames = rng.choose_multiple(edges, 6);
        frames.extend([0, rng.u32(..whole.frame_count()), whole.frame_count() - 3]);
        for frame in frames {
            let shot = whole.shots().iter().find(|shot| shot.frames.contains(&frame)).filter(|_| rng.bool());
            let (id, origin) = (shot.map(|shot| shot.id.as_str()), shot.map_or(0, |shot| shot.frames.start));
            let (part, index) =
                Film::open_for_frame(project.path("scene.yaml"), &options, id, |_| frame - origin).unwrap();
            assert!(part.frame(index).unwrap().rgba() == whole.frame(frame).unwrap().rgba(), "frame {frame}");
            excerpts += usize::from(part.shots().len() <= 3);
        }
        let past_the_end = Film::open_for_frame(project.path("scene.yaml"), &options, None, |_| whole.frame_count());
        assert_eq!(past_the_end.err().map(|error| error.kind()), Some(ErrorKind::Usage));
    });
    assert!(excerpts >= 9);
}

#[test]
fn a_thing_let_go_from_a_far_plane_stays_where_the_camera_left_it() {
    let land = "{id: land, kind: environment, planes: [{name: far, depth: 0.5, art: {kind: fill, color: white}}]}";
    let actions = "[{kind: attach, target: p, to: land/far}, {kind: detach, target: p, start: 2}]";
    let shot = |index: usize| match index {
        0 => format!(
            "id: s0, duration: 3, camera: {{move: pan_right}}, entities: [{land}, {SQUARE}], actions: {actions}"
        ),
        _ => format!("id: s{index}, continue: s{}, duration: {{tail: 1}}", index - 1),
    };
    let project = Project::new();
    let whole = project.film(&long_scene("", (0..30).map(shot)));
    let (part, index) =
        Film::open_for_frame(project.path("scene.yaml"), &OpenOptions::default(), None, |_| 400).unwrap();
    assert!(whole.number(400, "p", "x") > 10.0);
    assert_eq!(part.number(index, "p", "x"), whole.number(400, "p", "x"));
}

#[test]
fn a_mistake_in_the_shot_that_is_wanted_lists_those_of_the_whole_film() {
    let project = Project::new();
    let shot = |index| {
        format!("duration: 1, entities: [{SQUARE}], camera: {{{}}}", if index % 20 == 9 { "zom: 2" } else { "" })
    };
    let path = project.write("scene.yaml", long_scene("", (0..40).map(shot)));
    let open = |frame: u32| Film::open_for_frame(&path, &OpenOptions::default(), None, |_| frame);
    assert_eq!(open(9 * 24).err().unwrap().diagnostics().len(), 2);
    assert!(open(20 * 24).is_ok());
}

#[test]
fn a_line_that_runs_on_delays_the_next_across_every_cut() {
    let line = "{speaker: ada, text: Still talking, duration: 1.01, run_on: true}";
    let shots = (0..30).map(|_| format!("duration: 1, entities: [{ADA}], dialogue: [{line}]"));
    let film = Project::new().film(&long_scene("", shots));
    assert_eq!(film.lines().len(), 30);
    for (index, line) in (0..).zip(film.lines()) {
        assert_near([line.start], [1.01 * f64::from(index)], 1e-6);
    }
}

#[test]
fn a_chain_of_continued_shots_carries_its_state_to_the_end() {
    let step = "duration: 2f, actions: [{kind: tween, target: p, property: x, by: 1, duration: 1f}]";
    let staging =
        |index| if index % 25 == 0 { format!("entities: [{SQUARE}]") } else { format!("continue: s{}", index - 1) };
    let film =
        Project::new().film(&long_scene("", (0..50).map(|index| format!("id: s{index}, {}, {step}", staging(index)))));
    assert_eq!([49, 50, 99].map(|frame| film.number(frame, "p", "x")), [25.0, 0.0, 25.0]);
}

#[test]
fn a_missing_sound_is_reported_once_where_it_is_first_named() {
    let shots = (0..40).map(|_| "duration: 1, sounds: [{file: gone.wav}]".to_owned());
    assert_holds(&refusal(&Project::new(), &long_scene("", shots)), &["has 1 error", "scene.yaml:5:"]);
}
