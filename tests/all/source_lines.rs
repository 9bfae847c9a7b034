//! The line of the file that the command shows under each diagnostic.

use crate::support::{Project, assert_holds, one_shot};

const SCENE: &str = "pegbar: 1\nshots:\n- duration: 1,5\n";
const EXCERPT: &str = "\n  3 | - duration: 1,5\n    |             ^\n";
/// A scene with one warning, on line 5.
const LATE: &str = "entities: [{id: a, kind: character}], actions: [{kind: play, target: a, animation: hop, start: 9}]";

fn check(scene: impl AsRef<[u8]>) -> String {
    let project = Project::new();
    project.write("s.yaml", scene);
    project.stderr("check s.yaml", 3)
}

/// The text of each excerpt's line, and the cells before its caret.
fn excerpts(said: &str) -> Vec<(&str, usize)> {
    let lines: Vec<&str> = said.lines().collect();
    let mut found = Vec::new();
    for pair in lines.windows(2) {
        if let Some((_, caret)) = pair[1].split_once(" | ")
            && caret.trim_start() == "^"
        {
            found.push((pair[0].split_once(" | ").unwrap().1, caret.len() - 1));
        }
    }
    found
}

#[test]
fn the_excerpt_follows_the_message_and_its_help() {
    let head = "s.yaml:3:13: error: expected a time, found `1,5`\n  \
                help: use a point for decimals, and no comma between thousands";
    assert_eq!(check(SCENE), format!("{head}{EXCERPT}error: the scene has 1 error\n"));
}

#[test]
fn every_command_shows_it_once_for_an_error_and_for_a_warning() {
    let project = Project::new();
    project.write("s.yaml", SCENE);
    project.write("late.yaml", one_shot(LATE));
    project.write("fine.yaml", "{pegbar: 1, size: [16, 16], shots: [{duration: 1f}]}");
    for command in [
        "check",
        "pose --frames 0",
        "inspect",
        "voice",
        "subtitles",
        "still -o a.png",
        "sheet -o a.png --frames 0",
        "render -o a.gif --frames 0",
        "render -o out/ --format gif --frames 0 fine.yaml",
        "golden accept --scale 0.1",
        "golden check",
        "farm slurm -o a.gif --shards 2",
    ] {
        assert_eq!(project.stderr(&format!("{command} s.yaml"), 3).matches(EXCERPT).count(), 1, "{command}");
        for (flag, exit_code) in [("", 0), (" --strict", 3)] {
            let said = project.stderr(&format!("{command} late.yaml{flag}"), exit_code);
            assert!(excerpts(&said).len() == 1 && said.contains("\n  5 | "), "{command}{flag}: {said}");
        }
    }
}

#[test]
fn json_has_no_excerpt() {
    let project = Project::new();
    project.write("s.yaml", SCENE);
    let said = project.stderr("render s.yaml -o a.gif --progress json --report report.json", 3);
    let report = String::from_utf8(project.read("report.json")).unwrap();
    assert!(said.contains("1,5") && !said.contains(" | ") && !report.contains(" | "), "{said}{report}");
}

#[test]
fn line_ends_and_byte_order_marks_make_no_difference() {
    let expected = check(SCENE);
    let marked = format!("\u{feff}{SCENE}");
    assert_eq!(check(SCENE.replace('\n', "\r\n")), expected);
    assert_eq!(check(SCENE.replace('\n', "\r")), expected);
    assert_eq!(check(SCENE.trim_end()), expected);
    assert_eq!(check(&marked), expected);
    assert_eq!(check(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()), expected);
    assert_eq!(check(marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>()), expected);
}

#[test]
fn a_mistake_in_an_asset_shows_the_assets_line() {
    let project = Project::new();
    project.write("s.yaml", one_shot("entities: [{id: p, kind: prop, file: bad.svg}]"));
    for end in ["\n", "\r\n", "\r"] {
        project.write("bad.svg", ["<svg xmlns='http://www.w3.org/2000/svg'>", "<g x=1/>", "</svg>"].join(end));
        assert_eq!(excerpts(&project.stderr("check s.yaml", 3)), [("<g x=1/>", 5)], "{end:?}");
    }
}

#[test]
fn the_caret_allows_for_tabs_wide_characters_and_accents() {
    for (id, cells) in [("a\tb", 6), ("猫が", 4), ("🎬", 2), ("e\u{301}", 1), ("é", 1)] {
        let said = check(format!("pegbar: 1\nshots:\n- {{id: '{id}', duration: soon}}\n"));
        let [(line, indent)] = excerpts(&said)[..] else { panic!("{said}") };
        assert!(!line.contains('\t'));
        assert_eq!(indent, "- {id: '', duration: ".len() + cells, "{said}");
    }
}

#[test]
fn a_line_cannot_command_the_terminal() {
    let project = Project::new();
    project.write("s.yaml", one_shot("entities: [{id: p, kind: prop, file: bad.svg}]"));
    project.write("bad.svg", "<svg x=1 \x1b[2J \u{9b}2J \u{202e} \u{2028} \x07 end");
    let said = project.stderr("check s.yaml", 3);
    assert_holds(excerpts(&said)[0].0, &["[2J", "end"]);
    assert!(!said.contains(['\x1b', '\u{9b}', '\u{202e}', '\u{2028}', '\x07']), "{said:?}");
}

#[test]
fn a_long_line_is_cut_down_around_each_column() {
    let shots = vec![r#"{"duration":"soon"}"#; 500].join(",");
    let said = check(format!(r#"{{"pegbar":1,"shots":[{shots}]}}"#));
    let found = excerpts(&said);
    assert_eq!(found.len(), 500);
    for (line, indent) in &found {
        assert!(line.len() <= 126 && line[*indent..].starts_with("\"soon\""), "{line}");
    }
    let cuts = [0, 250, 499].map(|index| (found[index].0.starts_with("..."), found[index].0.ends_with("...")));
    assert_eq!(cuts, [(false, true), (true, true), (true, false)]);
}

#[test]
fn whole_files_and_files_that_are_not_text_or_are_huge_have_no_excerpt() {
    let project = Project::new();
    project.write("model.gltf", "{}");
    project.write("latin.yaml", b"pegbar: 1\n# caf\xe9\n");
    project.write("huge.yaml", format!("{SCENE}#{}\n", " ".repeat(16 << 20)));
    for file in ["model.gltf", "latin.yaml", "huge.yaml", "missing.yaml", "art"] {
        let said = project.stderr(&format!("check {file}"), 3);
        assert!(said.contains("help:") && excerpts(&said).is_empty(), "{said}");
    }
}

#[test]
fn nothing_outside_the_root_is_shown() {
    let project = Project::new();
    project.write("private.yaml", "a: private\nb: [private\n");
    project.write("in/s.yaml", "pegbar: 1\nshots: [{include: ../private.yaml}]\n");
    let said = project.stderr("check in/s.yaml --root in", 3);
    assert!(excerpts(&said).contains(&("shots: [{include: ../private.yaml}]", 18)), "{said}");
    assert!(!said.contains("b: ["), "{said}");
    assert_eq!(excerpts(&project.stderr("check private.yaml --root in", 3)), []);

    // A baseline may lie outside the root, and so can have a diagnostic there.
    project.write("in/s.yaml", one_shot("entities: []"));
    project.write("golden/s/manifest.json", "{\n private\n}");
    assert_eq!(excerpts(&project.stderr("golden check in/s.yaml", 3)), [(" private", 1)]);
    let said = project.stderr("golden check in/s.yaml --root in", 3);
    assert!(said.contains("manifest.json:2:") && !said.contains("private"), "{said}");
}
