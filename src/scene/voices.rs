//! Scratch speech: where the take for a line with no `audio` is kept, and how it should sound.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::context::Context;
use crate::base::random::id_hash;
use crate::input::{Keys, Named, Node};

/// espeak-ng's settings.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Voice {
    /// Its name for the language and variant, such as `en+f3`.
    pub name: String,
    /// From 0 to 99.
    pub pitch: u32,
    /// Words a minute.
    pub speed: u32,
}

#[derive(Clone)]
pub struct Scratch {
    /// Named for its words and its voice, so that a line which changes never keeps an old take.
    pub path: PathBuf,
    pub voice: Voice,
}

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

impl Voices {
    pub fn read(scene: &Path, entries: &[(Named, Node)], context: &Context) -> Self {
        let voice = |(speaker, node): &(Named, Node)| {
            let usual = usual(&speaker.name);
            if let Ok(name) = node.text() {
                return Some((speaker.name.clone(), Voice { name: name.into(), ..usual }));
            }
            let fields = context.fields(node, Keys::of("a voice", &["voice", "pitch", "speed"]))?;
            let whole = |key, least, most| fields.optional(key, |node| node.within(least, most).and(node.count()));
            let name = fields.optional("voice", Node::text).map_or(usual.name, str::to_owned);
            Some((
                speaker.name.clone(),
                Voice {
                    name,
                    pitch: whole("pitch", 0.0, 99.0).unwrap_or(usual.pitch),
                    speed: whole("speed", 80.0, 450.0).unwrap_or(usual.speed),
                },
            ))
        };
        let folder = scene.with_extension("voice");
        Self {
            has_takes: context.files.has(&folder.join(".")),
            folder,
            chosen: entries.iter().filter_map(voice).collect(),
        }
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
