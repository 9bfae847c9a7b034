//! glTF animations.

use std::ops::Range;

use ::gltf::json::animation::{self, Animation};
use ::gltf::json::validation::Checked::Valid;
use glam::Vec4;

use super::buffers::Buffers;
use super::channel::{Aspect, Subject, subject};
use super::item;
use crate::import::model::source::Source;
use crate::model3d::clip::{Clip, Curve, Interpolation, Target};

/// `places` and `morphs` say where each of the file's nodes, and its morphs, are in the asset.
pub fn read(
    own: &Animation,
    number: usize,
    places: &[usize],
    morphs: &[Range<usize>],
    buffers: &Buffers,
    source: &Source,
) -> Result<Clip, String> {
    let name = own.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("#{number}"));
    let mut curves = Vec::new();
    let mut duration = 0f32;
    let mut unplayed = None;
    for channel in &own.channels {
        let sampler = item(&own.samplers, channel.sampler, "sampler")?;
        let times = buffers.floats::<1>(sampler.input)?.into_flattened();
        let Some(&end) = times.last() else { continue };
        duration = duration.max(end);
        let (interpolation, per_key) = match sampler.interpolation {
            Valid(animation::Interpolation::Step) => (Interpolation::Step, 1),
            Valid(animation::Interpolation::CubicSpline) => (Interpolation::Cubic, 3),
            _ => (Interpolation::Linear, 1),
        };
        let targets = match subject(channel) {
            Subject::Node(node, aspect) => targets(aspect, *item(places, node, "node")?, item(morphs, node, "node")?),
            Subject::Nothing => continue,
            Subject::Unsupported(what) => {
                unplayed.get_or_insert(what);
                continue;
            }
        };
        let values = buffers.floats::<4>(sampler.output)?;
        let wanted = times.len() * per_key;
        if !times.is_sorted() || values.len() < wanted * targets.len() {
            return Err(format!("the clip `{name}` has keys out of order, or too few values for them"));
        }
        // The weights of a mesh's morphs are interleaved, key by key.
        let stride = targets.len();
        for (first, target) in targets.into_iter().enumerate() {
            let values = values[first..].iter().step_by(stride).take(wanted).copied().map(Vec4::from).collect();
            curves.push(Curve { target, interpolation, times: times.clone(), values });
        }
    }
    if let Some(what) = unplayed {
        source.warn_of_unplayed_keys(&name, &what);
    }
    Ok(Clip::new(name, source.path, duration.into(), curves))
}

/// `node` and its `morphs` are numbered as in the asset.
fn targets(aspect: Aspect, node: usize, morphs: &Range<usize>) -> Vec<Target> {
    match aspect {
        Aspect::Translation => vec![Target::Translation(node)],
        Aspect::Rotation => vec![Target::Rotation(node)],
        Aspect::Scale => vec![Target::Scale(node)],
        Aspect::Weights => morphs.clone().map(Target::Morph).collect(),
        Aspect::Weight(number) => morphs.clone().nth(number).map(Target::Morph).into_iter().collect(),
        Aspect::Visibility => vec![Target::Visibility(node)],
    }
}
