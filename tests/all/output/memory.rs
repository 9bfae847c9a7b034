//! Memory that follows the shot, assets that change under a render, and films that do not fit.

use pegbar::{Cache, ErrorKind, Film, OpenOptions, Output, RenderOptions};
use serde_json::{Value, json};

use super::cache::entries;
use crate::support::glb::Glb;
use crate::support::{Project, assert_holds, assert_near, pixel};

fn plain_png(side: u32, red: u8) -> Vec<u8> {
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(side, side, [red, 0, 0].into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

/// A film of one frame for each of the files `0`, `1` and so on, with this extension.
fn slide_show(project: &Project, count: u8, kind: &str, extension: &str) {
    let shot =
        |number| format!("- {{duration: 1f, entities: [{{id: a, kind: {kind}, file: {number}.{extension}}}]}}\n");
    project.write("s.yaml", format!("pegbar: 1\nsize: [32, 32]\nshots:\n{}", (0..count).map(shot).collect::<String>()));
}

fn backgrounds(count: u8, side: u32) -> Project {
    let project = Project::new();
    for number in 0..count {
        project.write(&format!("{number}.png"), plain_png(side, number));
    }
    slide_show(&project, count, "prop", "png");
    project
}

/// It keeps no asset that is not on screen.
fn frugal(project: &Project) -> Film {
    Film::open_with(project.path("s.yaml"), &OpenOptions::default().memory(1u64)).unwrap()
}

/// The exit code and stderr of the command, in this much address space.
#[cfg(target_os = "linux")]
fn capped(project: &Project, megabytes: u32, arguments: &str) -> (Option<i32>, String) {
    let script = format!("ulimit -c 0; ulimit -v {}; exec \"$0\" {arguments} --threads 1", megabytes * 1000);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_pegbar")]).current_dir(project.path(""));
    // The C library otherwise sets 64 MB aside for each thread.
    let ended = shell.env("MALLOC_ARENA_MAX", "1").output().unwrap();
    (ended.status.code(), String::from_utf8(ended.stderr).unwrap())
}

#[test]
fn a_film_that_reads_its_pictures_again_has_the_same_frames() {
    let project = backgrounds(4, 64);
    let film = frugal(&project);
    for frame in [3, 0, 2, 0, 1, 3] {
        assert_eq!(pixel(&film.frame(frame).unwrap(), 0, 0), [frame as u8, 0, 0, 255]);
    }
}

#[test]
fn a_damaged_picture_is_found_before_frame_0_but_not_by_another_shots_still() {
    let project = backgrounds(3, 64);
    let whole = project.read("2.png");
    project.write("2.png", &whole[..whole.len() - 30]);
    assert_holds(&project.stderr("render s.yaml --shot shot1 -o ##.png", 3), &["cannot read `2.png`"]);
    assert!(!project.path("00.png").exists());
    assert_holds(&project.stderr("still s.yaml --at 2f -o a.png", 3), &["cannot read `2.png`"]);
    project.run("still s.yaml --at 0f -o a.png", 0);
}

#[test]
fn a_picture_saved_over_during_a_render_is_named_and_never_cached() {
    let project = backgrounds(4, 64);
    let film = frugal(&project);
    let original = project.read("0.png");
    project.write("0.png", plain_png(64, 200));
    let options = RenderOptions::default().cache(Cache::new(project.path("cache"), u64::MAX));
    let error = film.render(Output::File(&project.path("s.apng")), &options, &()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Environment);
    assert_holds(&error.to_string(), &["0.png`", "changed while pegbar was using it"]);
    assert!(entries(&project).len() < 4 && film.frame(0).is_err());

    project.write("0.png", original);
    project.run("render s.yaml -o cold.apng --no-cache", 0);
    frugal(&project).render(Output::File(&project.path("s.apng")), &options, &()).unwrap();
    assert!(project.read("s.apng") == project.read("cold.apng"));
}

#[test]
#[cfg(target_os = "linux")]
fn pictures_that_would_not_fit_together_fit_in_turn() {
    let project = Project::new();
    // Decoded, they take 850 MB.
    let png = plain_png(2000, 9);
    for number in 0..40 {
        project.write(&format!("{number}.png"), &png);
    }
    slide_show(&project, 40, "prop", "png");
    let (code, said) = capped(&project, 600, "render s.yaml -o s.y4m --memory 100MB");
    assert_eq!(code, Some(0), "{said}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_film_that_runs_out_of_memory_fails_alone() {
    let project = Project::new();
    project.write("small.yaml", "{pegbar: 1, size: [16, 16], shots: [{duration: 1f}]}");
    project.write("foreseen.yaml", "{pegbar: 1, size: [16000, 16000], shots: [{duration: 1f}]}");
    // Nothing asks beforehand whether a pattern's tile will fit, so the allocation itself is refused.
    let tile = |level: u32| {
        let square = format!(r#"<rect width="9" height="9" fill="url(#p{})"/>"#, level + 1);
        let contents = if level < 2 { &square } else { r#"<rect width="9" height="9"/>"# };
        format!(
            r#"<pattern id="p{level}" width="8000" height="8000" patternUnits="userSpaceOnUse">{contents}</pattern>"#
        )
    };
    let tiles = [0, 1, 2].map(tile).concat();
    let square = r#"<rect width="9" height="9" fill="url(#p0)"/>"#;
    project.write(
        "0.svg",
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{tiles}{square}</svg>"#),
    );
    slide_show(&project, 1, "prop", "svg");

    let (code, said) = capped(&project, 600, "render s.yaml -o s.apng --no-cache");
    assert_eq!(code, Some(4), "{said}");
    assert_holds(&said, &["for want of memory"]);

    let batch = "render s.yaml foreseen.yaml small.yaml -o out/ --format apng --no-cache --report r.json";
    let (code, said) = capped(&project, 600, batch);
    assert_eq!(code, Some(4), "{said}");
    let report: Value = serde_json::from_slice(&project.read("r.json")).unwrap();
    assert_eq!([0, 1, 2].map(|film| &report["films"][film]["status"]), ["machine_failed", "machine_failed", "done"]);
    assert_holds(&report["films"][1]["error"].to_string(), &["out of memory", "--scale"]);
    assert!(project.path("out/small.apng").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_batch_outlives_its_worker_and_no_worker_outlives_its_batch() {
    use std::io::{BufRead, BufReader, Read};

    let project = Project::new();
    project.write("long.yaml", "{pegbar: 1, size: [2, 2], fps: 100, shots: [{duration: 80000}]}");
    project.write("short.yaml", "{pegbar: 1, size: [2, 2], shots: [{duration: 1f}]}");
    for (kill, code, statuses) in [
        ("kill -KILL $(cat /proc/$0/task/*/children)", Some(4), Some(["machine_failed", "done"])),
        ("kill -TERM $0", Some(143), Some(["interrupted", "interrupted"])),
        ("kill -KILL $0", None, None),
    ] {
        let mut command =
            project.command("render long.yaml short.yaml -o out/ --format y4m --progress json --report r.json");
        let mut batch = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(batch.stderr.take().unwrap());
        let mut said = String::new();
        stderr.read_line(&mut said).unwrap();
        assert!(
            std::process::Command::new("sh").args(["-c", kill, &batch.id().to_string()]).status().unwrap().success()
        );
        // The worker shares this pipe, so it ends only when both processes have.
        stderr.read_to_string(&mut said).unwrap();
        assert_eq!(batch.wait().unwrap().code(), code, "{said}");
        assert!(!project.path("out/long.y4m").exists());
        if let Some(statuses) = statuses {
            let report: Value = serde_json::from_slice(&project.read("r.json")).unwrap();
            assert_eq!([0, 1].map(|film| &report["films"][film]["status"]), statuses);
        }
    }
}

/// An unlit square of a metre, whose texture is `0.png`, `1.png` or the like.
fn textured_square(number: u8) -> Vec<u8> {
    let mut file = Glb::new();
    let positions = file.floats(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]]);
    let attributes = json!({"POSITION": positions, "TEXCOORD_0": file.floats(&[[0.5; 2]; 4])});
    file.push("meshes", json!({"primitives": [{"attributes": attributes, "mode": 5, "material": 0}]}));
    let surface = json!({"baseColorTexture": {"index": 0}});
    file.push("materials", json!({"pbrMetallicRoughness": surface, "extensions": {"KHR_materials_unlit": {}}}));
    file.push("textures", json!({"source": 0}));
    file.push("images", json!({"uri": format!("{number}.png")}));
    file.push("nodes", json!({"mesh": 0}));
    file.bytes()
}

/// Each shot has a model with a texture of its own, whose red is 60 times its number.
fn sets(sides: &[u32]) -> Project {
    let project = Project::new();
    for (number, &side) in (0..).zip(sides) {
        project.write(&format!("{number}.png"), plain_png(side, 60 * number));
        project.write(&format!("{number}.glb"), textured_square(number));
    }
    slide_show(&project, sides.len() as u8, "model", "glb");
    project
}

#[test]
fn a_film_that_reads_its_models_again_has_the_same_frames_and_knows_if_one_has_changed() {
    let project = sets(&[300, 1100, 300, 1100]);
    let film = frugal(&project);
    for frame in [3, 0, 2, 1, 0, 3] {
        assert_near(pixel(&film.frame(frame).unwrap(), 0, 0), [60 * frame as u8, 0, 0, 255], 1.0);
    }
    project.write("1.png", plain_png(1100, 9));
    assert_holds(&film.frame(1).unwrap_err().to_string(), &["1.glb`", "changed while pegbar was using it"]);
}

#[test]
fn a_damaged_texture_is_found_before_frame_0_but_not_by_another_shots_still() {
    let project = sets(&[1100, 1100]);
    let whole = project.read("1.png");
    project.write("1.png", &whole[..whole.len() / 2]);
    assert_holds(&project.stderr("check s.yaml", 0), &["in `1.glb`, the texture", "is left out"]);
    assert_holds(&project.stderr("still s.yaml --at 1f -o a.png", 0), &["is left out"]);
    assert!(!project.stderr("still s.yaml --at 0f -o a.png", 0).contains("left out"));
}

#[test]
#[cfg(target_os = "linux")]
fn models_that_would_not_fit_together_fit_in_turn() {
    let project = Project::new();
    // Decoded, they take 640 MB.
    let png = plain_png(2000, 9);
    for number in 0..30 {
        // A byte past its end makes each a file of its own, since equal textures are shared.
        project.write(&format!("{number}.png"), [&png[..], &[number]].concat());
        project.write(&format!("{number}.glb"), textured_square(number));
    }
    slide_show(&project, 30, "model", "glb");
    let (code, said) = capped(&project, 500, "render s.yaml -o s.y4m --memory 100MB");
    assert_eq!(code, Some(0), "{said}");
}

#[test]
fn a_heavy_svg_is_read_again_and_knows_if_it_has_changed() {
    let project = Project::new();
    let drawing = |red: u8| {
        let square = format!(r#"<rect width="9" height="9" fill="rgb({red},0,0)"/>"#);
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{square}{}</svg>"#, " ".repeat(200_000))
    };
    for number in 0..3 {
        project.write(&format!("{number}.svg"), drawing(number));
    }
    slide_show(&project, 3, "prop", "svg");
    let film = frugal(&project);
    for frame in [0, 2, 0, 1, 2] {
        assert_eq!(pixel(&film.frame(frame).unwrap(), 0, 0), [frame as u8, 0, 0, 255]);
    }
    project.write("0.svg", drawing(200));
    assert_holds(&film.frame(0).unwrap_err().to_string(), &["0.svg`", "changed while pegbar was using it"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_filter_in_close_up_needs_little_more_than_its_frame() {
    let project = Project::new();
    let shadow = r#"<filter id="f"><feDropShadow dx="4" dy="4" stdDeviation="6"/></filter>"#;
    let disc = r##"<circle cx="200" cy="200" r="150" fill="red" filter="url(#f)"/>"##;
    project.write(
        "a.svg",
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="400" height="400">{shadow}{disc}</svg>"#),
    );
    let shot =
        |zoom| format!("{{duration: 1f, camera: {{zoom: {zoom}}}, entities: [{{id: p, kind: prop, file: a.svg}}]}}");
    project.write("s.yaml", format!("{{pegbar: 1, shots: [{}]}}", [30, 200].map(shot).join(", ")));
    let (code, said) = capped(&project, 700, "render s.yaml -o s.y4m");
    assert_eq!(code, Some(0), "{said}");
}
