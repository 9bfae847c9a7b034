//! Floors, paint order, bending, and the backdrops' marks.

mod backdrops;
mod flex;
mod floor;
mod paint_after;
mod shadows;

use pegbar::Film;
use pegbar::review::Player;

use crate::support::{Project, one_shot, pixel};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 128, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];

/// Beside the red square of 20 pixels it has a blue one, a green `table.svg` of 60 by 40, and a blue `post.svg` of 10 by 60.
fn project() -> Project {
    let project = Project::new();
    for (name, width, height, color) in [("blue", 20, 20, "blue"), ("table", 60, 40, "green"), ("post", 10, 60, "blue")]
    {
        let shape = format!(r#"<path d="M0 0H{width}V{height}H0z" fill="{color}"/>"#);
        let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">{shape}</svg>"#);
        project.write(&format!("{name}.svg"), svg);
    }
    project
}

#[track_caller]
fn shot(keys: &str) -> Film {
    project().film(&one_shot(keys))
}

/// A prop that is named after its file.
fn prop(name: &str, x: i32, y: i32) -> String {
    format!("{{id: {name}, kind: prop, file: {name}.svg, at: [{x}, {y}]}}")
}

fn color(film: &Film, frame: u32, x: i32, y: i32) -> [u8; 4] {
    pixel(&film.frame(frame).unwrap(), x, y)
}

#[track_caller]
fn refusal(keys: &str) -> String {
    let project = project();
    project.write("s.yaml", one_shot(keys));
    project.stderr("check s.yaml", 3)
}

/// Frames that are painted over one another equal those that are painted alone.
#[track_caller]
fn assert_frames_are_pure(film: &Film, frames: &[u32]) {
    let mut player = Player::new(film);
    for &frame in frames {
        assert!(player.frame(frame).unwrap().rgba() == film.frame(frame).unwrap().rgba(), "frame {frame}");
    }
}
