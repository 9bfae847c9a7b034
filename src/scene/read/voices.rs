//! Scratch speech: where the take for a line with no `audio` is kept, and how it should sound.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::values::count_within;
use crate::base::random::id_hash;
use crate::input::{Named, Node};
use crate::scene::keys::{KeyTable, Shape, key};
use crate::scene::model::{Scratch, Voice};

/// A voice's name by itself stands for a map.
pub const SHAPE: Shape = Shape::Either(&[Shape::Map(&VOICE), Shape::Text]);

static VOICE: KeyTable = KeyTable {
    name: "Voice",
    what: "a voice",
    groups: &[&[
        key("voice", Shape::Text, "The speech synthesiser's name for it."),
        key("pitch", Shape::Integer, "Higher or lower."),
        key("speed", Shape::Integer, "Words a minute."),
    ]],
};

pub struct Voices {
    /// `NAME.voice`, beside the scene `NAME.yaml`.
    folder: PathBuf,
    /// Some takes have been made, so a line without one is worth a warning.
    pub has_takes: bool,
    chosen: HashMap<String, Voice>,
}

fn usual(speaker: &str) -> Voice {
    const VARIANTS: [&str; 6] = ["f3", "m3", "f4", "m1", "f2", "m2"];
    Voice { name: format!("en+{}", VARIANTS[id_hash(speaker) as usize % VARIANTS.len()]), pitch: 50, speed: 160 }
}

fn voice(speaker: &str, node: &Node, context: &Context) -> Option<Voice> {
    let usual = usual(speaker);
    if let Ok(name) = node.text() {
        return Some(Voice { name: name.into(), ..usual });
    }
    let fields = context.fields(node, &VOICE)?;
    Some(Voice {
        name: fields.optional("voice", Node::text).map_or(usual.name, str::to_owned),
        pitch: fields.optional("pitch", |node| count_within(node, 0.0, 99.0)).unwrap_or(usual.pitch),
        speed: fields.optional("speed", |node| count_within(node, 80.0, 450.0)).unwrap_or(usual.speed),
    })
}

impl Voices {
    pub fn read(scene: &Path, entries: &[(Named, Node)], context: &Context) -> Self {
        let mut chosen = HashMap::new();
        for (speaker, node) in entries {
            if let Some(voice) = voice(&speaker.name, node, context) {
                chosen.insert(speaker.name.clone(), voice);
            }
        }
        let folder = scene.with_extension("voice");
        Self { has_takes: context.files.has(&folder.join(".")), folder, chosen }
    }

    pub fn has(&self, speaker: &str) -> bool {
        self.chosen.contains_key(speaker)
    }

    pub fn scratch(&self, speaker: &str, text: &str) -> Scratch {
        let voice = self.chosen.get(speaker).cloned().unwrap_or_else(|| usual(speaker));
        let hash = blake3::hash(format!("{}\n{}\n{}\n{text}", voice.name, voice.pitch, voice.speed).as_bytes());
        let words = format!("{speaker} {text}").to_ascii_lowercase();
        let words: Vec<&str> = words
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| (1..20).contains(&word.len()))
            .take(4)
            .collect();
        Scratch { path: self.folder.join(format!("{}-{}.wav", words.join("-"), &hash.to_hex()[..10])), voice }
    }
}
