//! Builds a scene in code and renders it: five figures walk on, and then hop one after another.
//!
//! `cargo run --release --example parade -- parade.mp4`

use std::path::PathBuf;

use pegbar::{Error, Film, OpenOptions, Output, RenderOptions};
use serde_json::{Value, json};

const FIGURES: [(&str, &str); 5] =
    [("ada", "tomato"), ("bo", "orange"), ("cy", "seagreen"), ("dee", "steelblue"), ("eli", "orchid")];

fn scene() -> Value {
    let mut entities = vec![json!({"id": "park", "kind": "environment", "ref": "town_park"})];
    let mut actions = Vec::new();
    for ((id, color), place) in FIGURES.into_iter().zip(0..) {
        entities.push(json!({
            "id": id, "kind": "character", "at": [-380 + 100 * place, 140], "scale": 0.6, "view": "side",
            "puppet": {"clothing": color},
        }));
        actions.push(json!({"kind": "sequence", "children": [
            {"kind": "play", "target": id, "animation": "walk", "args": {"distance": 180, "steps": 4}},
            {"kind": "play", "target": id, "animation": "turn", "args": {"to": "front"}},
            {"kind": "play", "target": id, "animation": "hop", "start": 0.15 * f64::from(place)},
        ]}));
    }
    json!({
        "pegbar": 1, "size": [640, 360], "step_hz": 12,
        "shots": [{"id": "parade", "duration": 3.5, "entities": entities, "actions": actions}],
    })
}

fn render() -> Result<(), Error> {
    let output = PathBuf::from(std::env::args_os().nth(1).unwrap_or("parade.gif".into()));
    // The path need not exist. It names the scene in messages, and any art is found beside it.
    let film = Film::from_text(&format!("{:#}", scene()), "parade.json", &OpenOptions::default())?;
    film.warnings().iter().for_each(|warning| eprintln!("{warning}"));
    let rendered = film.render(Output::File(&output), &RenderOptions::default(), &())?;
    println!("{}: {} frames", output.display(), rendered.frames);
    Ok(())
}

fn main() {
    if let Err(error) = render() {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}
