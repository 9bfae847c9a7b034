//! No pose is NaN, whatever a scene asks of its figures.

use pegbar::{ErrorKind, Film};

use super::{assert_finite, fleshed_figure};
use crate::support::Project;
use crate::support::seeded::{Rng, for_each_seed};

/// In these, `N` is any number, `P` a positive one, `T` a time, `V` a vector and `A|B` a choice.
const FIGURES: [&str; 3] = [
    "position: V, yaw: N, scale: P, ik: {feet: true|false, max_step: P, look_limit: 0|75|150}",
    "position: V, pitch: N, roll: N, height: P, clip_speed: N, ik: {feet: true|false}, step_hz: 0|0.001|3|1000",
    "height: P, clip: Walk|Sit|none, ik: {feet: true|false}, collider: true|false",
];
const STAGED: &str = "at: [N, N], height: Ppx, scale: P, yaw: N";
const SCENERY: [&str; 3] = [
    "{id: floor, kind: box, size: [40, 1, 40], position: [0, -0.5, 0]}",
    "{id: floor, kind: box, size: [P, P, P], position: V, roll: N, scale: P}",
    "{id: floor, kind: model, file: art/crab.glb, position: V, height: P, collider: true}",
];
const CAMERAS: [&str; 5] = [
    "",
    "",
    "camera3d: {follow: a, orbit: N},",
    "camera3d: {position: V, target: V, fov: 1|35|170},",
    "camera3d: {view_height: P},",
];
const ACTIONS: [&str; 15] = [
    "play, clip: Walk|Run|Sit|Wave|none, speed: 0|1e-30|1|4, fade: T, offset: T, loop: true|false, in_place: true|false",
    "play, clip: Wave|Talk|none, body: upper, speed: 0|1|4, fade: T",
    "play, animation: walk, args: {distance: N, speed: P}",
    "play, animation: walk, duration: 1e-30|0.001|0.7|80000, fade: T, args: {distance: N, steps: 1|2|1000, clip: Walk|Run|Idle}",
    "play, animation: turn, args: {to: N, duration: P}",
    "play, animation: face_toward, args: {other: OTHER, within: P}",
    "play, animation: point, args: {toward: OTHER|OTHER/hand_l|camera3d}",
    "play, animation: hop|shake|nod|pop_in|waddle|squash_stretch|speech_pulse, speed: 0.0001|1|4",
    "look_at, toward: OTHER|OTHER/foot_r|camera3d|null, within: P",
    "ragdoll, impulse: V, mass: 0.001|65|1000000, damping: 0|1.5|100",
    "ragdoll",
    "detach",
    "stop_ragdoll, fade: T",
    "tween, property: x|y|yaw|pitch|roll|scale|clip_speed, to: N, duration: T",
    "set, property: x|y|scale|scale, value: N",
];
const SPATIAL_ACTIONS: [&str; 4] = [
    "play, animation: walk, duration: 1e-30|0.001|0.7|80000, args: {to: [V, V, V]}",
    "play, animation: walk, args: {to: V}",
    "look_at, toward: V",
    "attach, to: OTHER/hand_r",
];

fn positive(rng: &mut Rng) -> &'static str {
    let choices =
        if rng.u8(..4) == 0 { ["1e-30", "1e-9", "0.0001", "5000", "1e9"] } else { ["0.3", "0.5", "1", "1", "2"] };
    choices[rng.usize(..5)]
}

fn filled(rng: &mut Rng, pattern: &str) -> String {
    let pattern = pattern.replace('V', "[N, N, N]");
    let words = pattern.split_inclusive([' ', ',', ']', '}', '[']).map(|piece| {
        let word = piece.trim_end_matches([' ', ',', ']', '}', '[']);
        let value = match word {
            "N" if rng.u8(..3) == 0 => "0".into(),
            "N" => format!("{}{}", if rng.bool() { "-" } else { "" }, positive(rng)),
            "P" | "Ppx" => word.replace('P', positive(rng)),
            "T" => rng.choice(["0", "1e-30", "0.001", "0.25", "0.5", "0.7", "1", "80000"]).unwrap().into(),
            _ => rng.choice(word.split('|').collect::<Vec<_>>()).unwrap().into(),
        };
        value + &piece[word.len()..]
    });
    words.collect()
}

fn one_of(rng: &mut Rng, patterns: &[&str]) -> String {
    let pattern = patterns[rng.usize(..patterns.len())];
    filled(rng, pattern)
}

fn random_shot(rng: &mut Rng) -> String {
    let is_staged = rng.u8(..5) == 0;
    let (figures, spatial) = if is_staged { (&[STAGED][..], &[][..]) } else { (&FIGURES[..], &SPATIAL_ACTIONS[..]) };
    let mut entities = Vec::from(
        ["a", "b"].map(|id| format!("{{id: {id}, kind: model, file: figure.glb, {}}}", one_of(rng, figures))),
    );
    entities.extend((rng.bool() && !is_staged).then(|| one_of(rng, &SCENERY)));
    let actions: Vec<String> = (0..rng.usize(1..7))
        .map(|_| {
            let [target, other] = if rng.u8(..4) == 0 { ["b", "a"] } else { ["a", "b"] };
            let action = one_of(rng, &[&ACTIONS[..], spatial].concat()).replace("OTHER", other);
            format!("{{target: {target}, start: {}, kind: {action}}}", filled(rng, "0|0|0.25|0.3|0.5|0.9"))
        })
        .collect();
    let camera = if is_staged { String::new() } else { one_of(rng, &CAMERAS) };
    format!("{{duration: 1.25, {camera} entities: [{}], actions: [{}]}}", entities.join(", "), actions.join(", "))
}

fn open(project: &Project, shot: &str) -> Result<Film, pegbar::Error> {
    crate::support::open(project.write("scene.yaml", format!("{{pegbar: 1, fps: 4, size: [32, 32], shots: [{shot}]}}")))
}

fn project() -> Project {
    let project = Project::new();
    project.write("figure.glb", fleshed_figure().bytes());
    project
}

#[test]
fn no_pose_is_nan_in_a_random_scene() {
    let (project, mut played, mut refused) = (project(), 0, 0);
    for_each_seed(200, |rng| {
        let shot = random_shot(rng);
        match open(&project, &shot) {
            Ok(film) => {
                assert_finite(&film, &shot);
                assert_eq!(film.frame(rng.u32(..5)).unwrap().size(), [32, 32]);
                played += 1;
            }
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::Scene, "{error}");
                refused += 1;
            }
        }
    });
    assert!(refused <= 10 + played, "only {played} scenes could be played, and {refused} were refused");
}
