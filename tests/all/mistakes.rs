//! Bad scenes get a place, a cause and a next step.

use pegbar::{ErrorKind, Film};

use crate::support::{Project, assert_holds, one_shot, own, pixel, shot};

fn errors(scene: &str) -> String {
    let project = Project::new();
    let Err(error) = Film::open(project.write("bad.yaml", scene)) else { panic!("this opened: {scene}") };
    assert_eq!(error.kind(), ErrorKind::Scene);
    assert!(error.diagnostics().iter().all(|found| !found.help.is_empty()));
    error.to_string()
}

#[test]
fn one_run_reports_every_mistake_once_with_its_place() {
    let text = errors(
        "pegbar: 1
shots:
  - duration: 1
    entities: [{id: ada, kind: character}, {id: sign, kind: prop, file: rde.svg}]
    actions:
      - {kind: tween, target: ada, property: x, to: 9, durration: 1}
      - {kind: loop, count: 3, child: {kind: play, target: adda, animation: hop}}
      - {kind: play, target: sign/top, animation: hop}
",
    );
    assert_holds(
        &text,
        &["has 3 errors", "bad.yaml:4:73", "`red.svg`?", "bad.yaml:6:56", "`duration`?", "bad.yaml:7:60", "`ada`?"],
    );
}

#[test]
fn each_bad_action_says_what_would_be_right() {
    for (action, words) in [
        ("{kind: play, target: a, animation: wlak}", &["`wlak`", "did you mean `walk`"][..]),
        ("{kind: play, target: a, animation: walk, args: {gait: moonwalk}}", &["moonwalk", "shuffle"]),
        ("{kind: play, target: a, animation: walk, args: {steps: 900000}}", &["`steps`", "limit"]),
        (
            "{kind: play, target: a, animation: hop, args: {rest: 1, hieght: 2}}",
            &["`rest` cannot be given", "`height`?"],
        ),
        ("{kind: play, target: a, animation: hop, speed: 2, duration: 1}", &["both `duration` and `speed`"]),
        ("{kind: play, target: a, animation: turn, args: {to: sied}}", &["unknown view `sied`", "`side`?"]),
        ("{kind: play, target: a, clip: Walk}", &["for models"]),
        ("{kind: set, target: a/arm, property: x, value: 1}", &["no part `arm`", "arm_l"]),
        ("{kind: set, target: a, property: rotaton, value: 1deg}", &["`rotation`?"]),
        ("{kind: set, target: a, property: rotation, value: 40}", &["40deg or 40rad"]),
        ("{kind: set, target: a, property: x, value: .nan}", &["expected a number"]),
        ("{kind: set, target: a, property: x, value: '1,5'}", &["point for decimals"]),
        ("{kind: set, target: a, property: x, value: 1, start: -1}", &["0 or more"]),
        ("{kind: tween, target: a, property: x, to: 1, by: 1, duration: 1}", &["both `to` and `by`"]),
        ("{kind: tween, target: a, property: x, to: 1, duration: 1, easing: ease-in}", &["`ease_in`?"]),
        (
            "{kind: loop, count: 90000, child: {kind: loop, count: 90000, child: {kind: delay, duration: 0}}}",
            &["limit"],
        ),
        ("{kind: attach, target: a}", &["`to`"]),
        ("{kind: play, target: m, clip: Scutle}", &["no clip `Scutle`", "`Scuttle`?"]),
        ("{kind: set, target: m, property: morph.Puf, value: 1}", &["`morph.Puff`?"]),
        ("{kind: set, target: camera3d, property: x, value: 1}", &["give the shot's `camera3d` a `position`"]),
    ] {
        assert_holds(
            &errors(&one_shot(&format!(
                "entities: [{{id: a, kind: character}}, {{id: m, kind: model, file: art/crab.glb}}], actions: [{action}]"
            ))),
            words,
        );
    }
}

#[test]
fn each_bad_scene_says_what_would_be_right() {
    for (scene, words) in [
        (String::new(), &["bad.yaml:1:1", "empty"][..]),
        ("pegbar: 99".into(), &["99", "newer pegbar"]),
        ("pegbar: 1\nshots: []".into(), &["at least one shot"]),
        ("pegbar: 1\nsize: [900000, 2]\nshots: [{duration: 1}]".into(), &["size", "limit"]),
        ("pegbar: 1\nshots:\n\t- duration: 1".into(), &["bad.yaml:3:", "tabs"]),
        (one_shot("entities: [{id: a, kind: character}, {id: a, kind: character}]"), &["already called `a`"]),
        (one_shot("entities: [{id: m, kind: model, file: gone.glb}]"), &["gone.glb"]),
        (one_shot("entities: [{id: m, kind: model, file: art/crab.glb, at: [0, 0], height: 2}]"), &["2px"]),
        (
            one_shot("entities: [{id: a, kind: character}], dialogue: ['a [hapy]: Hi.', 'b: Hi.']"),
            &["`happy`?", "unknown entity `b`"],
        ),
        (
            one_shot("camera: {move: pan_left}, actions: [{kind: set, target: root, property: pivot_x, value: 1}]"),
            &["already drives"],
        ),
        (one_shot("camera3d: {orbit: 90, keys: [{start: 1, orbit: 20}]}"), &["already has an `orbit`"]),
        (one_shot("camera3d: {position: [1, 1, 1], target: [1, 1, 1]}"), &["looks nowhere"]),
        (one_shot("transition: {kind: dissolve}"), &["nothing to dissolve or wipe from"]),
    ] {
        assert_holds(&errors(&scene), words);
    }
}

#[test]
fn strict_turns_warnings_into_a_failure() {
    let project = Project::new();
    project.write(
        "s.yaml",
        one_shot("entities: [{id: a, kind: character}], actions: [{kind: play, target: a, animation: hop, start: 9}]"),
    );
    assert_holds(&project.stderr("check s.yaml", 0), &["too late to be seen"]);
    assert_holds(&project.stderr("check s.yaml --strict", 3), &["1 warning"]);
}

#[test]
fn no_odd_value_in_a_real_scene_panics() {
    let project = Project::new();
    let mut opened = 0;
    for name in ["hello", "crabs"] {
        let text = std::fs::read_to_string(own(&format!("scenes/{name}.yaml"))).unwrap();
        let numbers =
            text.char_indices().filter(|&(at, c)| c.is_ascii_digit() && text[..at].ends_with([' ', '[', '-']));
        for (round, (at, _)) in numbers.enumerate() {
            let end = at + text[at..].find(|c: char| !c.is_ascii_digit() && c != '.').unwrap();
            let odd = ["0", "1e9", "1e-30", "[]"][round % 4];
            let path = project.write("odd.yaml", format!("{}{odd}{}", &text[..at], &text[end..]));
            if let Ok(film) = Film::open_with(path, &pegbar::OpenOptions::default().scale(0.05)) {
                assert!([0, film.frame_count() - 1].iter().all(|&frame| film.frame(frame).is_ok()));
                opened += 1;
            }
        }
    }
    assert!(opened > 20);
}

#[test]
fn what_stopped_a_newcomer_names_its_cure() {
    let turning = "entities: [{id: p, kind: prop, file: red.svg}], actions: [{kind: play, target: p, animation: turn}]";
    assert_holds(&errors(&one_shot(turning)), &["`view=…` drawings", "scale_x"]);
    assert_holds(&errors(&one_shot("entities: [{id: a, kind: character, height: 500px}]")), &["size it with `scale`"]);
    assert_holds(&errors(&one_shot("entities: [{id: null, kind: character}]")), &["in quotes"]);
    assert_holds(&errors("pegbar: 1\nfps: 29,97\nshots: [{duration: 1}]"), &["a point for decimals"]);
    let following = "pegbar: 1\nshots: [{duration: nope, camera: {follow: a}, entities: [{id: a, kind: character}]}]";
    assert_holds(&errors(following), &["has 1 error", "`nope`"]);
}

#[test]
fn an_outline_far_wider_than_the_frame_is_drawn() {
    let square = "{id: a, kind: prop, file: red.svg, rotation: 45deg, scale: 86400}";
    let keys = format!("style: {{outline: {{width: 1}}, behind: all_parts}}, entities: [{square}]");
    assert_eq!(pixel(&shot(&keys).frame(0).unwrap(), 0, 0), [255, 0, 0, 255]);
}
