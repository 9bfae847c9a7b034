//! Blur, blending, masks, light, particles and the camera's effects.

mod camera;
mod groups;
mod lettering;
mod light;
mod particles;

use pegbar::review::Player;
use pegbar::{Film, Image};

use crate::support::{Project, one_shot, pixel};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

/// Beside the red square of 20 pixels it has a white one, and a blue one.
fn project() -> Project {
    let project = Project::new();
    for color in ["white", "blue"] {
        project.write(&format!("{color}.svg"), svg(20, &format!(r#"<path d="M0 0H20V20H0z" fill="{color}"/>"#)));
    }
    project
}

fn svg(side: u32, body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}">{body}</svg>"#)
}

/// A square of this colour, which is also its id.
fn square(color: &str, keys: &str) -> String {
    format!("{{id: {color}, kind: prop, file: {color}.svg, {keys}}}")
}

fn in_format_2(keys: &str) -> String {
    one_shot(keys).replace("pegbar: 1", "pegbar: 2")
}

#[track_caller]
fn shot(keys: &str) -> Film {
    project().film(&one_shot(keys))
}

fn color(film: &Film, frame: u32, x: i32, y: i32) -> [u8; 4] {
    pixel(&film.frame(frame).unwrap(), x, y)
}

/// How many pixels of the row `y` are neither white nor a square's own colour.
fn soft_pixels(image: &Image, y: i32) -> usize {
    (-80..80).filter(|&x| (12..243).contains(&pixel(image, x, y)[1])).count()
}

#[track_caller]
fn refusal(keys: &str) -> String {
    let project = project();
    project.write("s.yaml", one_shot(keys));
    project.stderr("check s.yaml", 3)
}

#[test]
fn frames_with_every_effect_are_the_same_in_any_order() {
    let film = project().film(&in_format_2(&format!(
        "motion_blur: 180deg, lighting: true, camera: {{focus: red, blur: 3}},
        entities: [{{id: land, kind: environment}}, {}, {}, {}, {{id: l, kind: lamp}},
          {{id: rain, kind: particles, preset: rain, rate: 40, size: 12}}, {{id: p, kind: particles, file: red.svg, rate: 1}}],
        actions: [{{kind: tween, target: red, property: x, to: 90, duration: 0.5}}]",
        square("white", "at: [30, 0], style: {glow: true}"),
        square("red", "alpha: 0.7"),
        square("blue", "scale: 3, blend: overlay, mask: red"),
    )));
    let mut player = Player::new(&film);
    for frame in [3, 4, 5, 5, 20, 21, 2] {
        assert!(player.frame(frame).unwrap() == film.frame(frame).unwrap(), "frame {frame}");
    }
}

#[test]
#[cfg(feature = "libav")]
fn a_change_to_any_effect_is_not_served_from_the_cache() {
    let project = project();
    let mut films = std::collections::HashSet::new();
    for keys in ["blur: 2", "blur: 3", "blend: difference", "blend: multiply", "mask: white", "style: {glow: true}"] {
        let entities = [square("white", "at: [9, 0]"), square("red", keys)].join(", ");
        let scene =
            one_shot(&format!("background: teal, entities: [{entities}]")).replace("duration: 4", "duration: 1f");
        project.write("s.yaml", scene);
        project.run("render s.yaml -o out.mp4", 0);
        assert!(films.insert(project.read("out.mp4")), "{keys}");
    }
}
