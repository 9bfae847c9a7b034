//! Scenes, `an` projects, rigs and cues as people type and save them: the clean file's result, or the cause by name.

use pegbar::Film;

use super::{FIGURE, pose, refusal, with_figure};
use crate::support::{Inspect, Project, assert_holds, one_shot, pixel, shot};

const MOUTH: &str = "a/torso/head/mouth";

#[track_caller]
fn untidy_shot(keys: &str) -> Film {
    Project::new().untidy_film(&one_shot(keys))
}

/// `text` in each encoding and with each line ending.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    let padded = format!("{}\n\n", text.replace('\n', "  \n"));
    vec![
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        windows.into(),
        text.replace('\n', "\r").into(),
        padded.into(),
    ]
}

fn assert_every_saving_is_the_same(files: &[(&str, &str)], check: impl Fn(&Film)) {
    let project = Project::new();
    files.iter().for_each(|(name, text)| drop(project.write(name, text)));
    let outcome = || {
        let film = Film::open(project.path(files[0].0)).unwrap_or_else(|error| panic!("{error}"));
        check(&film);
        (film.warning_text(), pose(&film, 12), film.frame(12).unwrap().rgba().to_vec())
    };
    let clean = outcome();
    for (name, text) in files {
        for (index, bytes) in savings(text).into_iter().enumerate() {
            project.write(name, bytes);
            assert!(outcome() == clean, "saving {index} of {name} differs");
        }
    }
}

#[test]
fn a_scene_and_its_files_are_the_same_in_any_encoding_and_line_ending() {
    let files = [
        (
            "Film 100%.YAML",
            "pegbar: 1\nsize: [90, 90]\ncast: {include: Shared\\cäst.JSON}\nshots:\n  - include: Shared\\shot one.yml\n",
        ),
        (
            "Shared/cäst.JSON",
            "{\n\t\"a\": {\"kind\": \"character\",\n\t\"file\": \"..\\\\Rig.SVG\", \"at\": [\"7\", \"40\"]}\n}\n",
        ),
        (
            "Shared/shot one.yml",
            "duration: 1.5s\nentities:\n  - id: a\ndialogue:\n  - {speaker: a, text: Ah, cues: a.TSV}\n  - {speaker: a, text: Ah, cues: a.json}\n",
        ),
        ("Shared/a.TSV", "0.00\tX\n0.4\tD\n0.7\tX\n"),
        ("Shared/a.json", "{\"mouthCues\": [\n{\"start\": 0, \"end\": 0.5, \"value\": \"D\"}\n]}\n"),
        ("Rig.SVG", FIGURE),
        ("Rig.YAML", "pegbar_rig: 1\nparts:\n  head: {pivot: [33, 24]}\n"),
    ];
    assert_every_saving_is_the_same(&files, |film| {
        assert_eq!((film.frame_count(), film.number(0, "a", "x"), film.number(0, "a/torso/head", "x")), (36, 7.0, 3.0));
        assert_eq!([0, 12, 20, 34].map(|frame| film.key(frame, MOUTH, "viseme")), ["X", "D", "D", "X"]);
    });
}

#[test]
fn an_an_project_is_the_same_in_any_encoding_and_line_ending() {
    let files = [
        (
            "scene.MD",
            "```yaml meta\nresolution: {width: 90, height: 90}\n```\n## Shot one (cutout)\n```yaml entities\n\
             - {kind: character, id: no, ref: zoë}\n```\n```dialogue\nno [happy] (at 0.1s): Привет!\n```\n",
        ),
        (
            "assets/characters/zoë/character.json",
            "{\"kind\": \"CharacterDescriptor\", \"view_box\": [0, 0, 345, 345], \"origin\": [0, 0],\n\
             \"bones\": [{\"name\": \"torso\", \"x\": \"9\"}], \"slots\": [{\"name\": \"torso\", \"bone\": \"torso\"}],\n\
             \"skins\": {\"default\": {\"slots\": {\"torso\": {\"a\": {\"path\": \"..\\\\..\\\\..\\\\red.svg\"}}}}}}\n",
        ),
    ];
    assert_every_saving_is_the_same(&files, |film| {
        assert_eq!((film.number(0, "no/torso", "x"), pixel(&film.frame(0).unwrap(), 18, 0)), (9.0, [255, 0, 0, 255]));
    });
}

#[test]
fn numbers_and_words_are_read_as_a_word_processor_leaves_them() {
    for x in ["-12.5", "'-12.5'", "−12.5", "–12.5", "“-12.5”", "－１２．５", "\u{200b}-12.5\u{a0}", "-1.25E1"]
    {
        let film =
            untidy_shot(&format!("entities: [{{id: p, kind: “prop”, file: red.svg, at: [{x}, 0], rotation: 90 DEG}}]"));
        assert_eq!(["x", "rotation"].map(|key| film.number(0, "p", key)), [-12.5, std::f64::consts::FRAC_PI_2], "{x}");
    }
    for time in ["1.5", "'1.5'", "1.5s", "1.5\u{a0}S", "1500ms", "36F"] {
        assert_eq!(
            Project::new().untidy_film(&format!("{{pegbar: '1', shots: [{{duration: {time}}}]}}")).frame_count(),
            36,
            "{time}"
        );
    }
}

#[test]
fn a_colour_may_have_any_css_spelling_even_inside_brackets() {
    let spellings = [
        "'#639'",
        "'#663399FF'",
        "“#663399”",
        "RebeccaPurple",
        "rgb(102, 51, 153)",
        "rgba(102,51,153,1)",
        "RGB(40% , 20%, 60%)",
        "rgb(102 51 153 / 100%)",
        "hsl(270, 50%, 40%)",
        "hwb(270 20% 40%)",
        "oklch(0.4403 0.1603 303.37)",
    ];
    for color in spellings {
        let sky =
            format!("{{name: a, size: [20, 20], art: {{kind: gradient, gradient: {{stops: [{color}, {color}]}}}}}}");
        let image =
            untidy_shot(&format!("background: {color}, entities: [{{id: e, kind: environment, planes: [{sky}]}}]"))
                .frame(0)
                .unwrap();
        assert_eq!([0, 50].map(|x| pixel(&image, x, 0)), [[0x66, 0x33, 0x99, 255]; 2], "{color}");
    }
}

#[test]
fn names_that_yaml_takes_for_other_things_are_names() {
    for (key, id) in [("no", "no"), ("on", "on"), ("007", "007"), ("1e3", "1e3"), ("null", "'null'")] {
        let film = with_figure().untidy_film(&format!(
            "pegbar: 1\ncast:\n  {key}: {{kind: character, file: figure.svg}}\nshots:\n- duration: 1\n  entities: [{{id: {id}}}]\n  \
             actions: [{{kind: set, target: {id}, property: x, value: 4}}]\n  dialogue:\n  - {key}: No.\n"
        ));
        assert_eq!((film.number(0, key, "x"), film.lines()[0].speaker.as_str()), (4.0, key));
    }
}

#[test]
fn a_line_may_be_in_any_script_with_that_scripts_punctuation() {
    for (line, speaker, text) in [
        ("阿达【happy】（at １）：你好：世界。", "阿达", "你好：世界。"),
        ("'阿达（小） (at 1): 好'", "阿达（小）", "好"),
        ("“ada [happy] (at 1): It’s “fine”.”", "ada", "It’s “fine”."),
        ("'zoë\u{a0}(at\u{a0}1)\u{a0}: Ça va\u{a0}?'", "zoë", "Ça va\u{a0}?"),
        ("'ليلى (at 1): مرحبا'", "ليلى", "مرحبا"),
    ] {
        let film = with_figure().untidy_film(&format!(
            "pegbar: 1\nshots:\n- duration: 3\n  entities: [{{id: {speaker}, kind: character, file: figure.svg}}]\n  dialogue:\n  - {line}\n"
        ));
        let found = &film.lines()[0];
        assert_eq!((found.speaker.as_str(), found.text.as_str(), found.start), (speaker, text, 1.0));
    }
}

#[test]
fn what_is_ambiguous_or_is_not_yaml_is_refused_with_its_cause() {
    let project = Project::new();
    for (shots, words) in [
        ("- duration: 1,5", &["s.yaml:3:13", "`1,5`", "point for decimals"][..]),
        ("- {duration: 1,5s}", &["s.yaml:3:14", "`1,5s`", "point for decimals"]),
        ("- {duration: 1, entities: [{id: p, kind: prop, file: red.svg, at: [1,5, 2]}]}", &["point for decimals"]),
        ("- duration: 1\n\tid: a", &["line 4", "tabs"]),
        ("- duration: 1\n  duration: 2", &["s.yaml:4:3", "`duration` is repeated", "line 3"]),
        ("- duration: 1\n\u{a0}\u{a0}id: a", &["s.yaml:4:1", "no-break"]),
        ("- id: a\n  duration:\u{a0}1\n  step_hz: 2", &["line 4", "no-break"]),
        ("- {duration：1}", &["full-width colon"]),
        ("– duration: 1", &["typographic dash"]),
        ("- {“duration”: 1}", &["curly quote"]),
        ("- {dura\u{200b}tion: 1}", &["invisible character (U+200B)"]),
        ("- duration: 1\n  background: #ff0000", &["`#ff0000` as a comment"]),
        ("- {background: #ff0000, duration: 1}\n- {duration: 1}", &["#", "in quotes"]),
        ("- {duration: 1, entities: [{id: p, kind: prop, file: \"art\\sign.svg\"}]}", &["line 3", "backslash"]),
        ("- {duration: 1, entities: [{id: p, kind: text, text: Well, hello}]}", &["`hello`", "put that in quotes"]),
        ("- duration: 1\n  dialogue:\n  - a: Note: this", &["s.yaml:5:", "`: ` in quotes"]),
        (
            "- {duration: 1, actions: [{kind: play, target: null, animation: hop}]}",
            &["s.yaml:3:48", "`null`", "in quotes"],
        ),
    ] {
        project.write("s.yaml", format!("pegbar: 1\nshots:\n{shots}\n"));
        assert_holds(&refusal(&project, "s.yaml"), words);
    }
    project.write("s.json", "{\n  \"pegbar\": 1, // the format\n  \"shots\": [{\"duration\": 1}]\n}");
    assert_holds(&refusal(&project, "s.json"), &["s.json:2:16", "`//` comment"]);
    project.write("s.yaml", "pegbar: 1".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_holds(&refusal(&project, "s.yaml"), &["save it as UTF-8"]);
}

#[test]
fn an_an_project_never_takes_a_slip_for_something_else_in_silence() {
    let project = Project::new();
    project.write("scene.md", "## Shot a\n```yaml shot\n{duration: 1,5}\n```\n");
    assert_holds(&refusal(&project, "scene.md"), &["scene.md:3:12", "point for decimals"]);
    for heading in ["## shot b", "### Shot b", "##Shot b", "##\u{a0}Shot b"] {
        project.write("scene.md", format!("## Shot a\n### Shot notes\n## Notes\n```dialogue\n```\n{heading}\n```dialogue\n```\n~~~yaml shot\n~~~\n"));
        let film = Film::open(project.path("scene.md")).unwrap();
        assert_holds(
            &film.warning_text(),
            &["scene.md:6:1: warning: this heading opens no shot", "scene.md:9:1", "`~~~`"],
        );
        assert_eq!(film.warnings().len(), 2);
    }
}

#[test]
fn cues_are_read_from_a_spreadsheet_and_other_formats_are_named() {
    let project = with_figure();
    let scene =
        one_shot("entities: [{id: a, kind: character, file: figure.svg}], dialogue: [{speaker: a, text: Ah, cues: c}]");
    for cues in [
        "0,X\n0.5,D\n1,X",
        "Take 3 of line 2;\n;\nTime (s);Mouth shape\n0;x\n\n0.5; d\n1;X\n;\n",
        "\"time\"\t\"shape\"\t\n\"0\"\t\"X\"\t\n\"0.5\"\t\"D\"\t\n# edited\n\"1\"\t\"X\"\t\n",
        "[{\"start\": \"0.5\", \"end\": \"1\", \"value\": \"D\"}]",
    ] {
        project.write("c", cues);
        let film = project.film(&scene);
        assert_eq!([11, 12, 23, 24].map(|frame| film.key(frame, MOUTH, "viseme")), ["X", "D", "D", "X"], "{cues}");
    }
    for (cues, words) in [
        ("0,00\tX\n0,50\tD", ["c:1:1", "point for decimals"]),
        ("0\tX\nsoon\tD", ["c:2:1", "`soon`"]),
        ("<?xml version=\"1.0\"?><rhubarbResult/>", ["`xml` format", "`tsv` or `json`"]),
        ("```json\n{\"mouthCues\": []}\n```", ["c:1:1", "code fence"]),
        ("MohoSwitch1\n1 X\n12 D", ["`dat` format", "`tsv` or `json`"]),
        ("{\"mouthCues\": [{\"start\": 0, \"end\": 1, \"end\": 2, \"value\": \"D\"}]}", ["c:1:39", "repeated"]),
    ] {
        project.write("c", cues);
        assert_holds(&refusal(&project, "scene.yaml"), &words);
    }
}

#[test]
fn a_transition_with_no_kind_is_not_dropped_in_silence() {
    assert_holds(&shot("transition: {duration: 1}").warning_text(), &["no `kind` is a cut"]);
}
