//! What `inspect` says about a cut-out rig.

use std::io::{self, Write};

use pegbar::RigInfo;
use serde_json::{Value, json};

use super::column_width;
use crate::cli::{counted, number};

pub fn to_json(rig: &RigInfo) -> Value {
    let parts = rig.parts.iter().map(|part| {
        json!({"path": part.path, "pivot": part.pivot.map(number), "hidden": part.hidden, "swap_sets": part.swap_sets})
    });
    json!({
        "bounds": rig.bounds.map(|corners| corners.map(|corner| corner.map(number))),
        "parts": Value::from_iter(parts),
        "swap_sets": Value::from_iter(rig.swap_sets.iter().map(|set| (set.name.clone(), json!(set.keys)))),
        "animations": rig.animations,
    })
}

pub fn describe(rig: &RigInfo, out: &mut dyn Write) -> io::Result<()> {
    if let Some([min, max]) = rig.bounds {
        writeln!(out, "size: {:.0} wide, {:.0} tall, in pixels\n", max[0] - min[0], max[1] - min[1])?;
    }
    writeln!(out, "{}, with pivots from the origin", counted(rig.parts.len(), "part"))?;
    let indented = |path: &str| "  ".repeat(path.split('/').count()) + path.rsplit('/').next().unwrap_or_default();
    let width = column_width(rig.parts.iter().map(|part| indented(&part.path)));
    for part in &rig.parts {
        // Adding 0 turns -0 into 0, which prints with no sign.
        let [x, y] = part.pivot.map(|value| (value * 10.0).round() / 10.0 + 0.0);
        // Forms go with their set, and are listed below.
        let sets = part.swap_sets.iter().map(String::as_str).filter(|set| !set.contains('@'));
        let mut notes: Vec<&str> = sets.collect();
        if part.hidden {
            notes.push("hidden");
        }
        let line = format!("{:width$}  {x:7.1} {y:7.1}  {}", indented(&part.path), notes.join(", "));
        writeln!(out, "{}", line.trim_end())?;
    }
    writeln!(out, "\n{}", counted(rig.swap_sets.len(), "swap set"))?;
    for set in &rig.swap_sets {
        writeln!(out, "  {}: {}", set.name, set.keys.join(", "))?;
    }
    if !rig.animations.is_empty() {
        writeln!(out, "\nanimations: {}", rig.animations.join(", "))?;
    }
    Ok(())
}
