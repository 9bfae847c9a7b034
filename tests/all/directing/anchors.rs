//! Whatever hangs from an action lands where the compiled shot has that action, as its exposure sheet shows.

use std::io::Read;
use std::ops::Range;

use pegbar::Film;
use pegbar::review::{Exposure, Wav, exposure_sheet};

use crate::support::{Inspect, Project, assert_no_failures, wav};

/// A shot in which the action `subject`, whose id is `it`, comes after the actions `before`.
#[derive(Clone, Copy)]
struct Case {
    entities: &'static str,
    before: &'static str,
    subject: &'static str,
}

const FLAT: &str = "{id: a, kind: character, file: art/robot.svg}, {id: cart, kind: prop, file: red.svg}, \
    {id: van, kind: prop, file: red.svg, at: [-30, 0]}";
const RIGGED: &str = "{id: a, kind: character, file: art/robot.yaml}";
const STEPPED: &str = "{id: a, kind: character, step_hz: 6}";
const CRAB: &str = "{id: a, kind: model, file: art/crab.glb}, {id: cart, kind: box}, {id: van, kind: box}";
const MANNEQUIN: &str = "{id: a, kind: model}";

const WALK_HOME: &str = "kind: play, target: a, animation: walk, args: {to: [50, 0]}, start: 2";
const WALK_HOME_IN_3D: &str = "kind: play, target: a, animation: walk, args: {to: [0, 0, 1]}, start: 2";

const fn alone(entities: &'static str, subject: &'static str) -> Case {
    Case { entities, before: "", subject }
}

/// Actions whose times follow from the scene and its rigs.
const DIRECT: &[Case] = &[
    alone(FLAT, "kind: tween, target: a, property: x, to: 9, start: 0.3, duration: 0.7"),
    alone(FLAT, "kind: tween, target: a, property: x, to: 9, start: 0.3, until: 1.9"),
    alone(FLAT, "kind: play, target: a, animation: hop, start: 0.3, speed: 0.4"),
    alone(FLAT, "kind: play, target: a, animation: walk, args: {distance: 333}, start: 7f"),
    alone(FLAT, "kind: play, target: a, animation: walk, args: {to: [[90, 0], [90, 200]]}, start: 0.3"),
    alone(FLAT, "kind: play, target: a, animation: walk, args: {to: [90, 0], until: 2.2}, start: 0.3"),
    alone(FLAT, "kind: expression, target: a, preset: sad, start: 0.3, duration: 0.8"),
    alone(FLAT, "kind: loop, count: 3, start: 0.3, child: {kind: play, target: a, animation: hop}"),
    alone(
        FLAT,
        "kind: sequence, start: 0.3, children: [{kind: play, target: a, animation: walk, args: {to: [200, 0]}}, \
         {kind: delay, duration: 0.2}, {kind: play, target: a, animation: walk, args: {to: [-90, 0]}}]",
    ),
    alone(
        FLAT,
        "kind: parallel, start: 0.3, children: [{kind: play, target: a, animation: walk, args: {distance: 250}}, \
         {kind: play, target: cart, animation: hop}]",
    ),
    alone(FLAT, "kind: play, target: a, animation: errand, start: 0.3"),
    alone(FLAT, "kind: play, target: a, animation: errand, start: 0.3, speed: 1.6"),
    alone(RIGGED, "kind: play, target: a, animation: twang, start: 0.3, speed: 0.5"),
    alone(STEPPED, "kind: play, target: a, animation: turn, args: {to: side}, start: 0.3"),
    alone(CRAB, "kind: play, target: a, clip: Wave, start: 0.3, speed: 0.6, loop: false"),
    alone(CRAB, "kind: play, target: a, animation: walk, args: {distance: 1, speed: 0.8}, start: 0.3"),
    Case { entities: FLAT, before: "{kind: tween, target: a, property: x, to: 500, duration: 1},", subject: WALK_HOME },
];

/// Walks that start wherever something else has left the walker, so that their lengths depend on playing the shot.
const AFTER_A_MOVE: &[Case] = &[
    Case {
        entities: FLAT,
        before: "{kind: attach, target: a, to: cart}, {kind: tween, target: cart, property: x, to: 600, duration: 1}, \
            {kind: detach, target: a, start: 1.5},",
        subject: WALK_HOME,
    },
    Case {
        entities: FLAT,
        before: "{kind: attach, target: a, to: cart}, {kind: tween, target: cart, property: x, to: 300, duration: 0.5}, \
            {kind: attach, target: a, to: van, start: 0.75}, {kind: detach, target: a, start: 1.75}, \
            {kind: tween, target: van, property: x, by: 400, start: 1, duration: 0.5},",
        subject: WALK_HOME,
    },
    Case {
        entities: FLAT,
        before: "{kind: attach, target: a, to: cart, at: [-500, 0], duration: 1}, {kind: detach, target: a, start: 1.5},",
        subject: WALK_HOME,
    },
    Case {
        entities: CRAB,
        before: "{kind: attach, target: a, to: cart}, {kind: tween, target: cart, property: x, to: 2, duration: 1}, \
            {kind: detach, target: a, start: 1.5},",
        subject: WALK_HOME_IN_3D,
    },
    Case {
        entities: CRAB,
        before: "{kind: attach, target: a, to: cart}, {kind: tween, target: cart, property: x, to: 1, duration: 0.5}, \
            {kind: attach, target: a, to: van, start: 0.75}, {kind: detach, target: a, start: 1.75}, \
            {kind: tween, target: van, property: x, by: 1, start: 1, duration: 0.5},",
        subject: WALK_HOME_IN_3D,
    },
    AFTER_A_FALL,
];

const AFTER_A_FALL: Case = Case {
    entities: MANNEQUIN,
    before: "{kind: ragdoll, target: a, impulse: [150, 0, 0]}, {kind: stop_ragdoll, target: a, start: 1, fade: 0.7},",
    subject: WALK_HOME_IN_3D,
};

const GESTURES: &str = "{errand: {actions: [{kind: sequence, children: [\
    {kind: play, target: ., animation: walk, args: {to: [240, 0]}}, {kind: play, target: ., animation: hop}]}]}}";

/// The lines of the scene that hold the gesture and the subject, by which their rows of the sheet are known.
const SUBJECTS_LINES: [u32; 2] = [2, 7];

const DURATIONS: [&str; 2] = ["10", "auto"];

impl Case {
    /// Each film has only one kind of thing hanging from the subject, since another could do its resolving for it.
    fn film(&self, project: &Project, duration: &str, keys: &str, actions: &str) -> Film {
        let Self { entities, before, subject } = self;
        project.film(&format!(
            "{{pegbar: 1, size: [160, 120], voices: {{narrator: en}},
             gestures: {GESTURES},
             shots: [{{id: s, duration: {duration},
               entities: [{{id: marker, kind: prop, file: red.svg}}, {entities}],
               actions: [
                 {before}
                 {{id: it, {subject}}},
                 {actions}],
               {keys}}}]}}"
        ))
    }

    fn label(&self, duration: &str) -> String {
        format!("with `duration: {duration}`, {} {{{}}}", self.before, self.subject)
    }
}

/// When the compiled shot starts and ends the subject.
fn compiled_span(sheet: &[Exposure]) -> Range<f64> {
    let mut span = f64::INFINITY..0.0;
    for row in sheet {
        if row.place.as_ref().is_some_and(|place| SUBJECTS_LINES.contains(&place.line)) {
            span = span.start.min(row.seconds.start)..span.end.max(row.seconds.end);
        }
    }
    assert!(0.0 < span.start && span.start < span.end, "the subject spans {span:?} in {sheet:#?}");
    span
}

/// Opens each case with `keys` and `actions` added, and has `landing` find where those put `it.start` and `it.end`.
#[track_caller]
fn assert_lands(cases: &[Case], keys: &str, actions: &str, landing: impl Fn(&Film, &[Exposure]) -> Vec<f64>) {
    let project = Project::new();
    project.write("click.wav", wav::mono(48_000, [20_000; 48]));
    let mut failures = Vec::new();
    for case in cases {
        for duration in DURATIONS {
            let film = case.film(&project, duration, keys, actions);
            let sheet = exposure_sheet(&film, "s").unwrap();
            let span = compiled_span(&sheet);
            let found = landing(&film, &sheet);
            // A sound is placed to the nearest sample.
            let is_near = |found: f64, expected: f64| (found - expected).abs() < 1e-4;
            if !matches!(found[..], [start, end] if is_near(start, span.start) && is_near(end, span.end)) {
                failures.push(format!("{}: lands at {found:?}, not {span:?}", case.label(duration)));
            }
        }
    }
    assert_no_failures(&failures);
}

fn starts(sheet: &[Exposure], is_wanted: impl Fn(&Exposure) -> bool) -> Vec<f64> {
    sheet.iter().filter(|row| is_wanted(row)).map(|row| row.seconds.start).collect()
}

/// It keeps a shot of automatic length going past the subject, and hangs from nothing.
const WAIT: &str = "{kind: delay, duration: 10}";

fn actions_land(cases: &[Case]) {
    let actions = "{kind: tween, target: marker, property: x, to: 1, start: it.start, duration: 0.1}, \
        {kind: tween, target: marker, property: y, to: 1, start: it.end, duration: 0.1}";
    assert_lands(cases, "", actions, |_, sheet| starts(sheet, |row| row.target == "marker"));
}

fn untils_land(cases: &[Case]) {
    let actions = "{kind: tween, target: marker, property: x, to: 1, until: it.start}, \
        {kind: tween, target: marker, property: y, to: 1, until: it.end}";
    assert_lands(cases, "", actions, |_, sheet| {
        sheet.iter().filter(|row| row.target == "marker").map(|row| row.seconds.end).collect()
    });
}

fn lines_land(cases: &[Case]) {
    let keys = "dialogue: [{speaker: narrator, text: Go, start: it.start, duration: 0.1}, \
        {speaker: narrator, text: Stop, start: it.end, duration: 0.1}]";
    assert_lands(cases, keys, "", |film, _| film.lines().iter().map(|line| line.start).collect());
}

fn camera_keys_land(cases: &[Case]) {
    let keys = "camera: {keys: [{start: it.start, x: 0}, {start: it.end, x: 50}]}";
    assert_lands(cases, keys, "", |_, sheet| {
        sheet.iter().filter(|row| row.kind == "camera").flat_map(|row| [row.seconds.start, row.seconds.end]).collect()
    });
}

fn camera3d_keys_land(cases: &[Case]) {
    let keys = "camera3d: {keys: [{start: it.start, orbit: 0, easing: linear}, {start: it.end, orbit: 90}]}";
    let cases = cases.iter().filter(|case| [CRAB, MANNEQUIN].contains(&case.entities));
    let cases: Vec<Case> = cases.copied().collect();
    assert!(!cases.is_empty());
    assert_lands(&cases, keys, "", |film, sheet| {
        // The sheet has no row for these keys, so two frames of the steady move give its ends.
        let frame = (compiled_span(sheet).start * 24.0) as u32 + 2;
        let orbit = film.number(frame, "camera3d", "orbit");
        let degrees_a_second = (film.number(frame + 12, "camera3d", "orbit") - orbit) * 2.0;
        let start = f64::from(frame) / 24.0 - orbit / degrees_a_second;
        vec![start, start + 90.0 / degrees_a_second]
    });
}

fn shakes_land(cases: &[Case]) {
    let keys = "camera: {shake: [{start: it.start, duration: 0.1}, {start: it.end, duration: 0.1}]}";
    assert_lands(cases, keys, WAIT, |_, sheet| starts(sheet, |row| row.kind == "camera"));
}

fn sounds_land(cases: &[Case]) {
    let keys = "sounds: [{file: click.wav, start: it.start}, {file: click.wav, start: it.end}]";
    assert_lands(cases, keys, WAIT, |film, _| {
        let mut file = Vec::new();
        Wav::of(film).unwrap().reader(0..u64::MAX).read_to_end(&mut file).unwrap();
        let mut onsets = Vec::new();
        let mut was_loud = false;
        for (index, [left, _]) in wav::samples(&file).into_iter().enumerate() {
            let is_loud = left > 10_000;
            if is_loud && !was_loud {
                onsets.push(index as f64 / 48_000.0);
            }
            was_loud = is_loud;
        }
        onsets
    });
}

fn lengths_land(cases: &[Case]) {
    let project = Project::new();
    let mut failures = Vec::new();
    for case in cases {
        for (duration, tail) in [("auto", 0.0), ("{tail: 0.5}", 0.5), ("it.end+1", 1.0)] {
            let film = case.film(&project, duration, "", "");
            let end = compiled_span(&exposure_sheet(&film, "s").unwrap()).end;
            let expected = ((end + tail) * 24.0 - 1e-6).ceil();
            if f64::from(film.frame_count()) != expected {
                failures.push(format!("{}: {} frames, not {expected}", case.label(duration), film.frame_count()));
            }
        }
    }
    assert_no_failures(&failures);
}

#[test]
fn an_action_starts_at_its_anchor() {
    actions_land(DIRECT);
}

#[test]
fn an_action_runs_until_its_anchor() {
    untils_land(DIRECT);
}

#[test]
fn a_line_starts_at_its_anchor() {
    lines_land(DIRECT);
}

#[test]
fn a_camera_key_is_at_its_anchor() {
    camera_keys_land(DIRECT);
}

#[test]
fn a_shake_starts_at_its_anchor() {
    shakes_land(DIRECT);
}

#[test]
fn a_sound_starts_at_its_anchor() {
    sounds_land(DIRECT);
}

#[test]
fn a_shot_lasts_as_long_as_its_action() {
    lengths_land(DIRECT);
}

#[test]
fn a_key_of_the_3d_camera_is_at_its_anchor() {
    camera3d_keys_land(DIRECT);
}

#[test]
fn the_sheet_and_anchors_agree_that_an_expression_ends_at_its_until() {
    actions_land(&[alone(FLAT, "kind: expression, target: a, preset: sad, start: 0.3, until: 1.1")]);
}

#[test]
fn an_action_waits_for_a_walk_from_where_a_fall_ended() {
    actions_land(&[AFTER_A_FALL]);
}

#[test]
fn actions_wait_for_a_walk_from_where_a_ride_or_a_fall_ended() {
    actions_land(AFTER_A_MOVE);
    untils_land(AFTER_A_MOVE);
}

#[test]
fn lines_and_sounds_wait_for_a_walk_from_where_a_ride_or_a_fall_ended() {
    lines_land(AFTER_A_MOVE);
    sounds_land(AFTER_A_MOVE);
}

#[test]
fn the_camera_waits_for_a_walk_from_where_a_ride_or_a_fall_ended() {
    camera_keys_land(AFTER_A_MOVE);
    camera3d_keys_land(AFTER_A_MOVE);
    shakes_land(AFTER_A_MOVE);
}

#[test]
fn the_shot_waits_for_a_walk_from_where_a_ride_or_a_fall_ended() {
    lengths_land(AFTER_A_MOVE);
}
