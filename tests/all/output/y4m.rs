//! Y4M as ffmpeg reads it.

use super::tool;
use crate::support::{Project, assert_near, own};

/// What stands between `program` and the `-i` after it, in the first such command in `text` that names BT.709.
#[track_caller]
fn input_flags<'a>(text: &'a str, program: &str) -> &'a str {
    let line = text.lines().find(|line| line.contains(program) && line.contains("bt709")).unwrap();
    line.rsplit_once(program).unwrap().1.split_once(" -i ").unwrap().0.trim()
}

#[test]
fn the_flags_in_the_manual_and_the_hints_keep_the_colours() {
    let project = Project::new();
    project.write("s.yaml", "{pegbar: 1, size: [16, 16], background: '#008800', shots: [{duration: 1f}]}");
    project.run("render s.yaml -o s.y4m", 0);
    let manual = std::fs::read_to_string(own("docs/rendering.md")).unwrap();
    let flags = input_flags(&manual, "ffmpeg");
    let decoded = tool(&project, "ffmpeg", &format!("{flags} -i s.y4m -pix_fmt rgb24 -f rawvideo -"));
    assert_near(decoded.as_chunks::<3>().0[0], [0, 136, 0], 3.0);

    let help = String::from_utf8(project.run("render --help", 0).stdout).unwrap();
    assert_eq!(input_flags(&help, "ffplay"), flags);
    if !cfg!(feature = "libav") {
        assert_eq!(input_flags(&project.stderr("render s.yaml", 4), "ffmpeg"), flags);
    }
}
