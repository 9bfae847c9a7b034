//! The `HIERARCHY` of a BVH file: its joints, and the channels that move each.

use glam::Vec3;

use super::super::source::{Flaw, Source};
use super::super::tally::{Count, too_deep};
use super::words::Words;
use crate::base::limits;
use crate::model3d::model::Node;
use crate::model3d::pose::Trs;

pub struct Skeleton {
    pub nodes: Vec<Node>,
    /// In the order of a frame's numbers: a node, and its channels.
    pub channels: Vec<(usize, Vec<Channel>)>,
}

/// Each has the index of its axis.
#[derive(Clone, Copy)]
pub enum Channel {
    Position(usize),
    Rotation(usize),
    Scale(usize),
}

/// Reads up to and including the word `MOTION`.
pub fn read(words: &mut Words, source: &Source) -> Result<Skeleton, Flaw> {
    words.expect("HIERARCHY")?;
    let mut skeleton = Skeleton { nodes: Vec::new(), channels: Vec::new() };
    // The joints whose braces are open.
    let mut open: Vec<usize> = Vec::new();
    loop {
        let word = words.next();
        let parent = open.last().copied();
        match (word.unwrap_or_default().to_ascii_uppercase().as_str(), parent) {
            (keyword @ "ROOT", None) | (keyword @ ("JOINT" | "END"), Some(_)) => {
                source.tally.add(Count::Nodes, 1)?;
                if open.len() >= limits::MODEL_DEPTH {
                    return Err(too_deep());
                }
                let mut name = words.name().to_owned();
                if let ("END", Some(parent)) = (keyword, parent) {
                    name = format!("{}_end", skeleton.nodes[parent].name);
                }
                source.tally.add(Count::Bytes, name.len())?;
                words.expect("{")?;
                open.push(skeleton.nodes.len());
                skeleton.nodes.push(Node { name, parent, rest: Trs::IDENTITY });
            }
            ("OFFSET", Some(joint)) => {
                let offset = [words.number()?, words.number()?, words.number()?];
                skeleton.nodes[joint].rest.translation = Vec3::from(offset.map(|length| length as f32));
            }
            ("CHANNELS", Some(joint)) => skeleton.channels.push((joint, channels(words)?)),
            ("}", Some(_)) => _ = open.pop(),
            ("MOTION", None) if !skeleton.nodes.is_empty() => return Ok(skeleton),
            (_, Some(_)) => return Err(words.unexpected("`OFFSET`, `CHANNELS`, `JOINT`, `End Site` or `}`", word)),
            (_, None) if skeleton.nodes.is_empty() => return Err(words.unexpected("`ROOT`", word)),
            (_, None) => return Err(words.unexpected("`MOTION`", word)),
        }
    }
}

fn channels(words: &mut Words) -> Result<Vec<Channel>, Flaw> {
    let mut channels = Vec::new();
    for _ in 0..words.count()? {
        let word = words.next();
        let name = word.unwrap_or_default().to_ascii_lowercase();
        let axis = ["x", "y", "z"].iter().position(|axis| name.starts_with(axis));
        channels.push(match (axis, name.get(1..)) {
            (Some(axis), Some("position")) => Channel::Position(axis),
            (Some(axis), Some("rotation")) => Channel::Rotation(axis),
            (Some(axis), Some("scale")) => Channel::Scale(axis),
            _ => return Err(words.unexpected("a channel such as `Xposition` or `Zrotation`", word)),
        });
    }
    Ok(channels)
}
