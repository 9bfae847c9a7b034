//! The project's own scenes against small stored frames, exactly.
//!
//! `golden/SCENE/NNNN.png` is frame NNNN, at whatever scale its width implies; `pegbar still` makes
//! a new one. When a change to the picture is meant, look at the frames that a failure saves, then
//! run the tests once with `PEGBAR_ACCEPT=1`.

use std::path::{Path, PathBuf};

use pegbar::{Film, OpenOptions};

use crate::support::{accepting, crab, own};

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap_or_else(|_| panic!("{folder:?} is missing"));
    entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect()
}

#[test]
fn every_scene_has_no_warnings_and_matches_its_stored_frames() {
    let mut changed = Vec::new();
    for scene in files_in(&own("scenes")) {
        let (name, whole) = (scene.file_stem().unwrap().to_str().unwrap(), Film::open(&scene).unwrap());
        assert_eq!(whole.warnings(), []);
        let goldens = files_in(&own("golden").join(name));
        assert!(!goldens.is_empty(), "{scene:?} has no goldens");
        for golden in goldens {
            let frame: u32 = golden.file_stem().unwrap().to_str().unwrap().parse().unwrap();
            let stored = image::open(&golden).unwrap().into_rgba8();
            let scale = f64::from(stored.width()) / f64::from(whole.size()[0]);
            let found = Film::open_with(&scene, &OpenOptions::default().scale(scale)).unwrap().frame(frame).unwrap();
            if stored.as_raw() == found.rgba() {
                continue;
            }
            if accepting() {
                found.save_png(&golden).unwrap();
            } else {
                let actual = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{frame:04}.png"));
                found.save_png(&actual).unwrap();
                changed.push(format!("{} is now {}", golden.display(), actual.display()));
            }
        }
    }
    assert!(changed.is_empty(), "{}", changed.join("\n"));
}

#[test]
fn the_crab_is_what_its_source_builds() {
    if accepting() {
        std::fs::write(own("scenes/art/crab.glb"), crab::build()).unwrap();
    }
    assert!(std::fs::read(own("scenes/art/crab.glb")).unwrap() == crab::build());
}
