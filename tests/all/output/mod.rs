//! The files and streams that a render writes.

mod batches;
mod cache;
mod destinations;
mod flags;
#[cfg(feature = "libav")]
mod held_frames;
mod leftovers;
mod memory;
mod pictures;
mod recordings;
mod sound;
mod sound_as_saved;
#[cfg(feature = "libav")]
mod video;
mod y4m;

use pegbar::{Film, OpenOptions, Output, RenderOptions};

use crate::support::{Project, assert_holds, one_shot, own};

/// A cached format that this build can write.
const FILM: &str = if cfg!(feature = "libav") { "mp4" } else { "apng" };

/// Runs the command, and returns its report.
#[track_caller]
fn report(project: &Project, arguments: &str, exit_code: i32) -> serde_json::Value {
    project.run(&format!("{arguments} --report report.json"), exit_code);
    serde_json::from_slice(&project.read("report.json")).unwrap()
}

/// A half-transparent red square at the left and a solid yellow disc at the right, on nothing.
fn cut_outs() -> Project {
    let project = Project::new();
    let shapes =
        r#"<rect width="32" height="64" fill="red" opacity="0.502"/><circle cx="91" cy="33" r="15.3" fill="yellow"/>"#;
    project
        .write("a.svg", format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="128" height="64">{shapes}</svg>"#));
    let shot = "{duration: 3f, entities: [{id: a, kind: prop, file: a.svg}]}";
    project.write("s.yaml", format!("{{pegbar: 1, size: [128, 64], background: transparent, shots: [{shot}]}}"));
    project
}

fn walker() -> Project {
    let project = Project::new();
    project.write("s.yaml", one_shot("entities: [{id: a, kind: character, scale: 0.3}], actions: [{kind: play, target: a, animation: walk, args: {distance: 50}}]"));
    project
}

/// The output of ffmpeg or ffprobe, which must have no complaint.
pub fn tool(project: &Project, program: &str, arguments: &str) -> Vec<u8> {
    let mut command = std::process::Command::new(program);
    let output = command
        .args(["-v", "error"])
        .args(arguments.split(' '))
        .current_dir(project.path(""))
        .output()
        .expect("ffmpeg is installed");
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// What the command says as it fails, when no file may grow past this many of the shell's blocks.
#[cfg(unix)]
#[track_caller]
fn limited(project: &Project, blocks: u32, arguments: &str) -> String {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}");
    let mut shell = std::process::Command::new("sh");
    let ended =
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_pegbar")]).current_dir(project.path("")).output().unwrap();
    let said = String::from_utf8(ended.stderr).unwrap();
    assert_eq!(ended.status.code(), Some(4), "{arguments}: {said}");
    said
}

fn stray_files(project: &Project) -> usize {
    project
        .path("")
        .read_dir()
        .unwrap()
        .flatten()
        .filter(|entry| entry.file_name().to_string_lossy().starts_with('.'))
        .count()
}

#[test]
fn a_frame_in_a_render_equals_that_frame_alone() {
    let project = Project::new();
    let film = Film::open_with(own("scenes/demo.yaml"), &OpenOptions::default().scale(0.15)).unwrap();
    let options = RenderOptions::default().frames("40-75,110-135,185-215".parse().unwrap());
    film.render(Output::File(&project.path("frames/%04d.png")), &options, &()).unwrap();
    for frame in film.select(&options.frames, None).unwrap() {
        let written = image::open(project.path(&format!("frames/{frame:04}.png"))).unwrap().into_rgba8();
        assert!(written.as_raw() == film.frame(frame).unwrap().rgba(), "frame {frame}");
    }
}

#[test]
fn y4m_is_the_same_on_any_number_of_threads() {
    let project = Project::new();
    project.write("s.yaml", std::fs::read(own("scenes/crabs.yaml")).unwrap());
    let [one, three] = [1, 3].map(|threads| {
        project.run(&format!("render s.yaml -o - --scale 0.2 --frames 60-83 --threads {threads}"), 0).stdout
    });
    let header = b"YUV4MPEG2 W192 H108 F24:1 Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n";
    assert!(one == three && one.starts_with(header));
    assert_eq!(one.len(), header.len() + 24 * (6 + 192 * 108 * 3 / 2));
}

#[test]
fn still_pose_and_the_report_agree_on_frames() {
    let project = walker();
    project.run("still s.yaml --at 0.5s -o a.png", 0);
    project.run("render s.yaml --shot s --frames 12 -o out/##.png --report r.json", 0);
    assert_eq!(project.read("a.png"), project.read("out/12.png"));
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&project.read("r.json")).unwrap()["frames"], 1);
    let poses: serde_json::Value = serde_json::from_slice(&project.run("pose s.yaml --frames 95", 0).stdout).unwrap();
    assert_eq!([&poses["frame_count"], &poses["shots"][0]["frames"], &poses["frames"]["95"]["a"]["x"]], [96, 96, 50]);
}

#[test]
fn presets_lists_versions_arguments_and_defaults() {
    let text = String::from_utf8(Project::new().run("presets", 0).stdout).unwrap();
    assert_holds(&text, &["walk (version 4)", "turn (version 2)", "face_toward", "0.18rad", "shuffle"]);
}

#[test]
fn each_failure_has_its_exit_code_and_leaves_the_old_file() {
    let project = walker();
    project.write("old.y4m", "yesterday");
    project.write("odd.yaml", "{pegbar: 1, size: [11, 10], background: transparent, shots: [{duration: 1}]}");
    assert_holds(&project.stderr("render s.yaml -o old.y4m --frames 96", 2), &["choose from 0 to 95"]);
    assert_holds(&project.stderr("render s.yaml -o film.avi", 2), &["NAME.mp4"]);
    assert_holds(&project.stderr("render odd.yaml -o old.y4m", 3), &["odd size 11 x 10", "transparent"]);
    assert_holds(&project.stderr("render s.yaml -o old.y4m/inside.y4m", 4), &["cannot write"]);
    assert_eq!((project.read("old.y4m"), stray_files(&project)), (b"yesterday".to_vec(), 0));
}

#[test]
#[cfg(unix)]
fn a_signal_stops_the_render_and_leaves_the_old_file() {
    let project = Project::new();
    project.write("s.yaml", "{pegbar: 1, size: [2, 2], fps: 100, shots: [{duration: 80000}]}");
    project.write("old.y4m", "yesterday");
    let mut render = project.command("render s.yaml -o old.y4m").stderr(std::process::Stdio::null()).spawn().unwrap();
    while stray_files(&project) == 0 && render.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -TERM {}", render.id())]).status().unwrap();
    assert_eq!(render.wait().unwrap().code(), Some(143));
    assert_eq!((project.read("old.y4m"), stray_files(&project)), (b"yesterday".to_vec(), 0));
}

#[test]
#[cfg(not(feature = "libav"))]
fn mp4_without_libav_says_what_to_do() {
    assert_holds(&walker().stderr("render s.yaml", 4), &["`libav` feature"]);
}
