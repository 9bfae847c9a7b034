//! The values of flags, and the flags that every command reads its scene with.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use pegbar::{FrameSet, Shard};
use serde_json::Value;

use crate::support::mutation::mutated;
use crate::support::seeded::{Rng, for_each_seed};
use crate::support::{Project, assert_holds, one_shot};

/// Text that is, or is nearly, `usual`.
fn odd(usual: &str, rng: &mut Rng) -> String {
    const PIECES: [&str; 26] = [
        "0",
        "1",
        "7",
        "-",
        "+",
        ",",
        ":",
        "/",
        ".",
        " ",
        "f",
        "s",
        "ms",
        "GB",
        "e",
        "é",
        "٣",
        "nan",
        "inf",
        "1e308",
        "1e-320",
        "65536",
        "2147483648",
        "4294967295",
        "4294967296",
        "18446744073709551616",
    ];
    match rng.u8(..4) {
        0 => String::from_utf8_lossy(&mutated(usual.as_bytes(), rng)).replace('\0', ""),
        1 => usual.replacen(char::is_numeric, rng.choice(PIECES).unwrap(), 1),
        _ => (0..rng.u8(1..3)).map(|_| rng.choice(PIECES).unwrap()).collect(),
    }
}

#[test]
fn frames_and_shards_that_parse_print_as_themselves_and_stay_within_the_film() {
    let film = Project::new().film(&one_shot("entities: []"));
    for_each_seed(20_000, |rng| {
        if let Ok(frames) = odd("1-9,12,20-90:2,95-", rng).parse::<FrameSet>() {
            assert_eq!(frames.to_string().parse::<FrameSet>().unwrap(), frames);
            match film.select(&frames, None) {
                Ok(chosen) => assert!(chosen.is_sorted_by(|a, b| a < b) && *chosen.last().unwrap() < 96),
                Err(error) => assert_holds(error.message(), &["choose from 0 to 95"]),
            }
        }
        if let Ok(shard) = odd("3/8", rng).parse::<Shard>() {
            assert_eq!(shard.to_string().parse::<Shard>().unwrap(), shard);
        }
    });
}

#[test]
fn any_value_of_a_flag_works_or_is_refused_in_words() {
    let project = Project::new();
    let actions = "actions: [{kind: tween, target: a, property: x, to: 3, duration: 3f}]";
    let shot = format!("{{duration: 4f, entities: [{{id: a, kind: prop, file: red.svg}}], {actions}}}");
    project.write("s.yaml", format!("{{pegbar: 1, size: [4, 4], shots: [{shot}]}}"));
    let flags = [
        ("render s.yaml -o s.gif", "frames", "0-3:2"),
        ("render s.yaml -o s.gif", "shard", "1/2"),
        ("render s.yaml -o s.gif", "crf", "18"),
        ("render s.yaml -o s.gif", "memory", "1.5GB"),
        ("render s.yaml -o s.gif", "cache-limit", "5 MB"),
        ("render s.yaml -o s.y4m", "step-hz", "12"),
        ("render s.yaml -o s.y4m", "threads", "2"),
        ("farm slurm s.yaml -o s.gif", "scale", "0.5"),
        ("farm openjd s.yaml -o s.gif", "shards", "4"),
        ("still s.yaml", "at", "0.1s"),
        ("still s.yaml", "onion", "2"),
        ("still s.yaml --at 2f --onion 2", "onion-step", "2"),
        ("sheet s.yaml --scale 1 -o s.png", "columns", "2"),
        ("golden accept s.yaml", "pictures", "2"),
        ("inspect art/crab.glb --json --clip Wave", "time", "0.5"),
    ];
    for_each_seed(90, |rng| {
        let (command, flag, usual) = rng.choice(flags).unwrap();
        let flag = format!("--{flag}={}", odd(usual, rng));
        let ended = project.command(command).arg(&flag).output().unwrap();
        let [printed, said] = [&ended.stdout, &ended.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        match ended.status.code() {
            Some(0) => assert!(!printed.contains("[null") && !printed.contains("NaN"), "{command} {flag}"),
            Some(2) => assert!(said.contains("error: "), "{command} {flag}: {said}"),
            Some(3) => assert!(said.contains("limit"), "{command} {flag}: {said}"),
            _ => panic!("{command} {flag}: {said}"),
        }
    });
}

fn speaking() -> Project {
    let project = Project::new();
    let shot = "{duration: 1, entities: [{id: a, kind: character, at: [900, 0]}], dialogue: ['a (at 0.5): Hi']}";
    project.write("s.yaml", format!("{{pegbar: 1, size: [320, 180], shots: [{shot}]}}"));
    project.write("burnt.yaml", format!("{{pegbar: 1, size: [320, 180], subtitles: true, shots: [{shot}]}}"));
    project
}

#[test]
fn burn_subtitles_draws_a_line_while_it_is_said_as_the_scene_s_own_key_does() {
    let project = speaking();
    let still = |arguments: &str| project.run(&format!("still {arguments} -o -"), 0).stdout;
    let burnt = still("s.yaml --at 13f --burn-subtitles");
    assert!(burnt == still("burnt.yaml --at 13f") && burnt != still("s.yaml --at 13f"));
    assert!(still("s.yaml --at 2f --burn-subtitles") == still("s.yaml --at 2f"));
    for (flags, is_burnt) in [("", false), (" --burn-subtitles", true)] {
        project.run(&format!("render s.yaml --frames 13 -o a.png{flags}"), 0);
        assert_eq!(project.read("a.png") == burnt, is_burnt);
    }
    project.run("golden accept s.yaml --burn-subtitles", 0);
    project.run("golden check s.yaml --burn-subtitles", 0);
    project.run("golden check s.yaml", 1);
}

#[test]
fn a_farm_s_tasks_are_given_every_flag_of_the_film() {
    let (project, flags) =
        (speaking(), "--burn-subtitles --strict --step-hz 6 --scale 0.5 --frames 12-14 --format gif");
    project.run(&format!("render s.yaml {flags} -o alone/ --no-cache"), 0);
    let job: Value =
        serde_json::from_slice(&project.run(&format!("farm openjd s.yaml {flags} --shards 2"), 0).stdout).unwrap();
    let fill = |argument: &Value| {
        job["parameterDefinitions"].as_array().unwrap().iter().fold(
            argument.as_str().unwrap().to_owned(),
            |text, own| {
                text.replace(
                    &format!("{{{{Param.{}}}}}", own["name"].as_str().unwrap()),
                    own["default"].as_str().unwrap(),
                )
            },
        )
    };
    let join = job["steps"][1]["script"]["actions"]["onRun"]["args"].as_array().unwrap();
    let arguments: Vec<String> = join.iter().map(fill).collect();
    assert_holds(&arguments.join(" "), &["--strict", "--step-hz=6"]);
    let task = project.command(&arguments[0]).args(&arguments[1..]).current_dir(project.path("art")).output().unwrap();
    assert!(task.status.success() && project.read("s.gif") == project.read("alone/s.gif"));
}

#[test]
fn strict_fails_every_command_on_a_warning() {
    let project = Project::new();
    project.write("a.wav", super::sound::beep(500.0));
    project.write("s.yaml", one_shot("sounds: [{file: a.wav, start: 9}]"));
    for command in READERS {
        assert_holds(&project.stderr(&format!("{command} s.yaml --strict"), 3), &["warning", "allows none"]);
    }
}

/// Every command that reads a scene, but `preview`, which waits for it to be mended.
const READERS: [&str; 11] = [
    "check",
    "pose",
    "inspect",
    "voice",
    "subtitles",
    "still",
    "sheet -o a.png",
    "render -o a.gif",
    "golden accept",
    "golden check",
    "farm slurm -o a.gif --shards 2",
];

#[test]
fn root_confines_every_command() {
    let project = Project::new();
    project.write("in/a.wav", super::sound::beep(500.0));
    project.write(
        "in/s.yaml",
        one_shot("entities: [{id: a, kind: prop, file: ../red.svg}], sounds: [{file: a.wav, start: 9}]"),
    );
    for command in READERS {
        assert_holds(&project.stderr(&format!("{command} in/s.yaml --root in"), 3), &["red.svg", "outside the root"]);
    }
    for file in ["art/crab.glb", "art/robot.svg", "art/robot.yaml"] {
        assert_holds(&project.stderr(&format!("inspect {file} --root in"), 3), &["outside the root"]);
        project.run(&format!("inspect {file} --root art"), 0);
    }
    project.write("in/fine.yaml", one_shot("entities: []"));
    for step in ["accept", "check"] {
        project.run(&format!("golden {step} in/fine.yaml --root in"), 0);
    }
    let job = project.run("farm slurm in/fine.yaml -o a.gif --shards 2 --root in", 0).stdout;
    assert_holds(&String::from_utf8(job).unwrap(), &["--root=/", "/in --threads"]);
    project.write("in/said.yaml", one_shot("dialogue: ['a: Hi']") + "voices: {a: ../../red.svg}\n");
    assert_holds(&project.stderr("voice in/said.yaml --root in", 3), &["is a path"]);

    let mut preview = project.command("preview in/s.yaml --web --root in");
    let mut preview = preview.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    // The late sound's warning makes sure of a line to read, whether or not the root is honoured.
    let mut said = BufReader::new(preview.stderr.take().unwrap()).lines().map(Result::unwrap);
    let first = said.find(|line| line.starts_with("in/s.yaml:"));
    preview.kill().and_then(|()| preview.wait()).unwrap();
    assert_holds(&first.unwrap(), &["outside the root"]);
}

#[test]
fn names_cannot_command_the_terminal_or_overflow_a_column() {
    let project = Project::new();
    let scene = |keys: &str| {
        let id = format!("\"\\e[2J{}\"", "a".repeat(70_000));
        let action = format!("{{kind: set, target: {id}, property: x, value: 1}}");
        one_shot(&format!("entities: [{{id: {id}, kind: prop, file: red.svg}}], actions: [{action}], {keys}"))
    };
    project.write("s.yaml", scene(""));
    let listed = project.run("inspect s.yaml", 0).stdout;
    assert!(listed.len() > 70_000 && !listed.contains(&0x1b));
    project.write("s.yaml", scene(r#""\e[2J": 1"#));
    let said = project.stderr("check s.yaml", 3);
    assert!(said.contains("[2J") && !said.contains('\x1b'));
}
