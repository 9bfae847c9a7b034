//! The project's own scenes against small stored frames, exactly.
//!
//! When a change to the picture is meant, look at the frames that a failure saves, then run the
//! tests once with `PEGBAR_ACCEPT=1`.

use std::path::Path;

use pegbar::{Film, OpenOptions};

use crate::support::{accepting, crab, own};

/// Each scene, the scale that it is drawn at, and its frames.
const GOLDENS: [(&str, f64, &[u32]); 4] = [
    ("hello", 0.5, &[10, 31, 52]),
    ("demo", 0.25, &[30, 78, 164, 210]),
    ("gaits", 0.5, &[11, 72]),
    ("crabs", 0.5, &[5, 42, 110]),
];

#[test]
fn frames_match_the_stored_ones() {
    let mut changed = Vec::new();
    for (name, scale, frames) in GOLDENS {
        let film = Film::open_with(own(&format!("scenes/{name}.yaml")), &OpenOptions::default().scale(scale)).unwrap();
        for &frame in frames {
            let (found, stored) = (film.frame(frame).unwrap(), own(&format!("golden/{name}/{frame:04}.png")));
            if accepting() {
                found.save_png(&stored).unwrap();
            } else if !image::open(&stored).is_ok_and(|stored| stored.into_rgba8().as_raw() == found.rgba()) {
                let actual = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{frame:04}.png"));
                found.save_png(&actual).unwrap();
                changed.push(format!("{} is now {}", stored.display(), actual.display()));
            }
        }
    }
    assert!(changed.is_empty(), "{}", changed.join("\n"));
}

#[test]
fn every_scene_has_goldens_and_no_warnings() {
    for path in own("scenes").read_dir().unwrap().flatten().map(|entry| entry.path()).filter(|path| path.is_file()) {
        assert!(GOLDENS.iter().any(|(name, ..)| path.file_stem().unwrap() == *name), "{path:?} has no goldens");
        assert_eq!(Film::open(&path).unwrap().warnings(), []);
    }
}

#[test]
fn the_crab_is_what_its_source_builds() {
    if accepting() {
        std::fs::write(own("scenes/art/crab.glb"), crab::build()).unwrap();
    }
    assert!(std::fs::read(own("scenes/art/crab.glb")).unwrap() == crab::build());
}
