//! Builds of FFmpeg that lack an encoder. Debian's has no OpenH264, so `.ci/openh264` tries that one.

use std::process::Command;

use crate::output::tool;
use crate::support::{Project, assert_holds, assert_near, own};

const NO_LIBAOM: [&str; 2] = ["WITHOUT", ",libaom-av1,"];

/// A film of three segments, beside the library that stands in for another FFmpeg.
fn project() -> Project {
    let project = Project::new();
    let walk = "entities: [{id: a, kind: prop, file: red.svg, at: [-10, 10]}], \
                actions: [{kind: tween, target: a, property: x, to: 20, duration: 20f}]";
    let shots = format!(
        "{{duration: 1f, background: '#008800'}}, {{duration: 20f, background: white, {walk}}}, \
         {{duration: 3f, background: black}}"
    );
    project.write("s.yaml", format!("{{pegbar: 1, size: [96, 64], shots: [{shots}]}}"));
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-o"]).arg(project.path("other_ffmpeg.so"));
    assert!(compiler.arg(own("tests/all/machines/other_ffmpeg.c")).arg("-ldl").status().unwrap().success());
    project
}

/// What a render says, with a variable of `other_ffmpeg.c` set.
#[track_caller]
fn render(project: &Project, [variable, value]: [&str; 2], flags: &str, exit_code: i32) -> String {
    let mut command = project.command(&format!("render s.yaml --progress none {flags}"));
    command.env("LD_PRELOAD", project.path("other_ffmpeg.so")).env(variable, value).env_remove("SVT_LOG");
    let output = command.output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(exit_code), "{flags}: {said}");
    said
}

#[test]
fn without_libaom_av1_comes_from_svt_with_one_note() {
    let project = project();
    let said = render(&project, NO_LIBAOM, "--codec av1 --strict", 0);
    assert_eq!(said, "s.yaml: note: the FFmpeg libraries have no libaom-av1 encoder, so libsvtav1 is used\n");
    let stream = String::from_utf8(tool(&project, "ffprobe", "-select_streams v -show_streams s.mp4")).unwrap();
    assert_holds(&stream, &["codec_name=av1", "color_space=bt709", "color_range=tv", "start_time=0.0"]);
    let decoded = tool(&project, "ffmpeg", "-i s.mp4 -pix_fmt rgb24 -f rawvideo -");
    let corners: Vec<[u8; 3]> = decoded.as_chunks().0.iter().copied().step_by(96 * 64).collect();
    assert_eq!(corners.len(), 24);
    for (frame, color) in [(0, [0, 136, 0]), (1, [255; 3]), (20, [255; 3]), (21, [0; 3]), (23, [0; 3])] {
        assert_near(corners[frame], color, 4.0);
    }
}

#[test]
fn a_second_choice_shares_no_segment_with_the_first_and_is_the_same_on_any_threads() {
    let project = project();
    project.run("render s.yaml --codec av1 -o first.mp4", 0);
    let reused =
        || serde_json::from_slice::<serde_json::Value>(&project.read("r.json")).unwrap()["frames_reused"].take();
    render(&project, NO_LIBAOM, "--codec av1 --threads 4 --report r.json -o filling.mp4", 0);
    assert_eq!(reused(), 0);
    render(&project, NO_LIBAOM, "--codec av1 --report r.json -o warm.mp4", 0);
    assert_eq!(reused(), 24);
    render(&project, NO_LIBAOM, "--codec av1 --threads 1 --no-cache -o cold.mp4", 0);
    let cold = project.read("cold.mp4");
    assert!(cold == project.read("filling.mp4") && cold == project.read("warm.mp4"));
    assert!(cold != project.read("first.mp4"));
}

#[test]
fn a_codec_with_no_encoder_names_those_that_have_one() {
    let project = project();
    let free = ["WITHOUT", ",libx264,libopenh264,libx265,"];
    let others = "choose a codec that they have: av1, prores, prores-4444, vp9, ffv1";
    assert_holds(&render(&project, free, "--codec h264", 4), &["no libx264 or libopenh264 encoder", others]);
    assert_holds(&render(&project, free, "--codec hevc", 4), &["no libx265 encoder", others]);
    assert!(!project.path("s.mp4").exists());
}

#[test]
fn libavs_own_errors_have_words() {
    let said = render(&project(), ["OPEN_ERROR", "EXT "], "--codec h264", 4);
    assert_holds(&said, &["encoder failed: Generic error in an external library;"]);
}
