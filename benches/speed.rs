//! `cargo bench`: skinning, a ragdoll, and how a crowd's time grows with its size and the frame's.
//!
//! The crowd is of `models/KayKit_Knight.glb` in the folder that `PEGBAR_REFERENCE` names, or else
//! of the project's own crab.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/all/support/glb.rs"]
mod glb;

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use pegbar::{Film, Model, OpenOptions, Output, RenderOptions};
use serde_json::json;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    skinning(folder.path());
    ragdoll(folder.path());
    let (model, clip) = match std::env::var_os("PEGBAR_REFERENCE") {
        Some(reference) => (PathBuf::from(reference).join("models/KayKit_Knight.glb"), "Walking_A"),
        None => (Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes/art/crab.glb"), "Scuttle"),
    };
    let model = model.canonicalize().unwrap();
    println!("crowds of {} on {} threads", model.file_name().unwrap().display(), rayon::current_num_threads());
    for (rows, columns, scale) in [(2, 4, 1.0), (4, 6, 1.0), (8, 10, 1.0), (2, 4, 2.0), (8, 10, 2.0)] {
        let film = crowd(folder.path(), &model, clip, [rows, columns], scale);
        let seconds = median(3, || {
            assert!(film.render(Output::Y4m(&mut std::io::sink()), &RenderOptions::default(), &()).is_ok())
        });
        let each = seconds / f64::from(film.frame_count());
        println!(
            "  {:2} figures, {:4}p: {:5.1} ms a frame, {:5.1} frames a second",
            rows * columns,
            film.size()[1],
            each * 1e3,
            1.0 / each
        );
    }
}

fn median(runs: usize, mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    let mut times: Vec<f64> = (0..runs).map(time).collect();
    times.sort_by(f64::total_cmp);
    times[runs / 2]
}

/// 10,000 vertices with normals, each held by four of 64 joints.
fn skinning(folder: &Path) {
    let mut file = glb::Glb::new();
    let vertices = || 0..10_000u16;
    let attributes = json!({
        "POSITION": file.floats(&vertices().map(|at| [f32::from(at % 100), f32::from(at / 100), 0.0]).collect::<Vec<_>>()),
        "NORMAL": file.floats(&vertices().map(|_| [0.0, 0.0, 1.0]).collect::<Vec<_>>()),
        "JOINTS_0": file.shorts(&vertices().map(|at| [0, 17, 29, 43].map(|step| (at + step) % 64)).collect::<Vec<_>>()),
        "WEIGHTS_0": file.floats(&vertices().map(|_| [0.4, 0.3, 0.2, 0.1]).collect::<Vec<_>>()),
    });
    let joints: Vec<usize> = (0..64)
        .map(|joint| file.push("nodes", json!({"translation": [joint, 0, 1], "rotation": [0.6, 0, 0, 0.8]})))
        .collect();
    file.push("skins", json!({"joints": joints}));
    file.push("meshes", json!({"primitives": [{"attributes": attributes}]}));
    file.push("nodes", json!({"mesh": 0, "skin": 0}));
    std::fs::write(folder.join("sheet.glb"), file.bytes()).unwrap();
    let pose = Model::open(folder.join("sheet.glb")).unwrap().rest_pose();
    let one_core = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let seconds = one_core.install(|| median(2001, || drop(black_box(pose.meshes()))));
    println!("skinning 10,000 four-weight vertices with normals on one core: {:.0} µs", seconds * 1e6);
}

/// On a floor that never stops moving, so that the body cannot rest and all ten seconds are simulated.
fn ragdoll(folder: &Path) {
    let entities = json!([{"id": "floor", "kind": "box", "position": [0, -1, 0], "size": [50, 2, 50]}, {"id": "m", "kind": "model"}]);
    let actions = json!([
        {"kind": "tween", "target": "floor", "property": "roll", "to": 25, "duration": 10},
        {"kind": "ragdoll", "target": "m", "impulse": [0, 0, -40]},
    ]);
    let scene = json!({"pegbar": 1, "shots": [{"duration": 10, "entities": entities, "actions": actions}]});
    std::fs::write(folder.join("fall.json"), scene.to_string()).unwrap();
    let film = Film::open(folder.join("fall.json")).unwrap();
    let seconds = median(9, || drop(black_box(film.poses(&239.into(), None).unwrap().next())));
    println!("baking ten seconds of one ragdoll: {:.0} ms", seconds * 1e3);
}

/// Rows of walking figures on a floor in the sun, with the camera drawn back to hold them all.
fn crowd(folder: &Path, model: &Path, clip: &str, [rows, columns]: [u32; 2], scale: f64) -> Film {
    let mut entities = vec![
        json!({"id": "ground", "kind": "box", "position": [0, -1, 0], "size": [200, 2, 200]}),
        json!({"id": "sun", "kind": "light"}),
    ];
    let mut actions = Vec::new();
    for number in 0..rows * columns {
        let from_middle = |index: u32, count: u32| f64::from(index) - f64::from(count - 1) / 2.0;
        let position = [2.3 * from_middle(number % columns, columns), 0.0, 2.8 * from_middle(number / columns, rows)];
        entities.push(json!({"id": number, "kind": "model", "file": model, "position": position}));
        actions.push(json!({"kind": "play", "target": number, "clip": clip, "offset": 0.1 * f64::from(number)}));
    }
    let camera =
        json!({"position": [0, 1.6 * f64::from(columns), 2.7 * f64::from(columns)], "target": [0, 1, 0], "fov": 28});
    let scene =
        json!({"pegbar": 1, "shots": [{"duration": 1, "camera3d": camera, "entities": entities, "actions": actions}]});
    std::fs::write(folder.join("crowd.json"), scene.to_string()).unwrap();
    Film::open_with(folder.join("crowd.json"), &OpenOptions::default().scale(scale)).unwrap()
}
