//! Reads sound cues.

use std::path::Path;
use std::sync::Arc;

use super::context::Context;
use crate::audio::{Cue, Duck, Sound};
use crate::base::diagnostic::Place;
use crate::import::assets::identity;
use crate::input::{Dialect, Keys, Node};

pub fn load(path: &Path, named_at: &Place, context: &Context) -> Option<Arc<Sound>> {
    let sounds = &context.assets.sounds;
    let open = || sounds.get_or_load(identity(path), || Some(Sound::open(path, named_at, context.files).map(Arc::new)));
    // It is kept under this spelling too, since a line is read many times and following links is slow.
    let opened = sounds.get_or_load(path.into(), || open().as_deref().cloned())?;
    context.report.ok(Result::clone(&opened))
}

/// The cues of a shot, or of the film, which lasts `length` seconds.
pub fn read(nodes: &[Node], length: f64, context: &Context) -> Vec<Cue> {
    nodes.iter().filter_map(|node| cue(node, length, context)).collect()
}

fn cue(node: &Node, length: f64, context: &Context) -> Option<Cue> {
    macro_rules! keys {
        ($($key:literal),*) => {
            Keys::of("a sound", &[$($key),*, "duration", "gain_db", "loop", "fade_in", "fade_out", "duck_db", "duck_attack", "duck_release"])
        };
    }
    let fields = context.fields(
        node,
        match context.dialect {
            Dialect::Pegbar => keys!("file", "start", "until", "offset", "pan").unlisted(&["at"]),
            Dialect::An => keys!("sound", "at").unlisted(&["start"]).unsupported(&["until", "cause"]),
        },
    )?;
    let time = |key| fields.optional(key, |node| context.time(node));
    let is_an = context.dialect == Dialect::An;
    let start = fields.optional(fields.one_of(&["start", "at"]), |node| context.instant(node)).unwrap_or(0.0);
    let duration = match fields.one_of(&["duration", "until"]) {
        "until" => fields.optional("until", |node| Ok(context.instant(node)? - start)),
        key => fields.optional(key, |node| context.duration(node)),
    };
    let looping = fields.optional("loop", Node::boolean).unwrap_or(false);
    let offset = time("offset").unwrap_or(0.0);
    let gain_db = fields.optional("gain_db", |node| node.within(-120.0, 60.0)).unwrap_or(0.0);
    let pan = fields.optional("pan", |node| node.within(-1.0, 1.0)).unwrap_or(0.0);
    let duck_db = fields.optional("duck_db", |node| node.within(-120.0, 0.0)).unwrap_or(0.0);
    let duck =
        Duck { db: duck_db, attack: time("duck_attack").unwrap_or(0.08), release: time("duck_release").unwrap_or(0.3) };
    let fades = ["fade_in", "fade_out"].map(|key| time(key).unwrap_or(0.0));
    let file = fields.required(if is_an { "sound" } else { "file" }, Node::named)?;
    let path = if is_an { format!("assets/sounds/{}/audio.wav", file.name) } else { file.name.clone() };
    let sound = load(&context.files.resolve(&file.place.file, &path), &file.place, context)?;
    let duration = match looping {
        true => duration.unwrap_or(length - start),
        false => duration.unwrap_or(f64::MAX).min(sound.duration() - offset),
    };
    if duration <= 0.0 || start >= length {
        let help = "start it sooner, or check its `offset` and `until`";
        context.report.add(node.place.warning(
            if start >= length { "this sound starts after the end" } else { "none of this sound is heard" },
            help,
        ));
    }
    (duration > 0.0).then_some(Cue { sound, start, duration, offset, gain_db, pan, looping, fades, duck })
}
