//! Keeps out of a loaded model the numbers that would make a pose NaN or a picture blank.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::source::{Flaw, Source};
use crate::base::limits;
use crate::model3d::clip::{Clip, Target};
use crate::model3d::{Alpha, Asset, LocalPose, Material, Mesh, WorldPose, deform};

/// Leaves out, with a warning, whatever is not a number and can be done without.
pub fn mend(asset: &mut Asset, source: &Source) {
    for mesh in &mut asset.meshes {
        let [first, second] = &mut mesh.uvs;
        let mended = [
            replace(&mut mesh.normals, |normal| normal.is_finite(), Vec3::Y),
            replace(&mut mesh.colors, |color| color.is_finite(), Vec4::ONE),
            replace(first, |uv| uv.is_finite(), Vec2::ZERO),
            replace(second, |uv| uv.is_finite(), Vec2::ZERO),
        ];
        if mended.contains(&true) {
            let message = format!("some normals, colours or texture coordinates of `{}` are not numbers", mesh.name);
            source.warn(&message, "work them out again in the program that made it");
        }
    }
    for clip in &mut asset.clips {
        let curves = clip.curves.len();
        clip.curves.retain(|curve| {
            curve.times.iter().all(|time| time.is_finite()) && curve.values.iter().all(|value| value.is_finite())
        });
        if clip.curves.len() < curves {
            let message = format!("curves of the clip `{}` are left out: their keys are not numbers", clip.name);
            source.warn(&message, "bake the clip again in the program that made it");
        }
    }
}

/// Says whether any value was replaced.
fn replace<T: Copy>(values: &mut [T], is_sound: impl Fn(&T) -> bool, stand_in: T) -> bool {
    let mut replaced = false;
    for value in values {
        if !is_sound(value) {
            *value = stand_in;
            replaced = true;
        }
    }
    replaced
}

/// Refuses a model that is too large to pose, at rest or at the extremes of any clip.
pub fn check(asset: &Asset) -> Result<(), Flaw> {
    let too_large = |what: String| {
        let cause = format!("{what} is not a number, or is past the limit of {:e}", limits::MODEL_NUMBER);
        Flaw::new(cause, "look for a stray position, scale or weight in the program that made it")
    };
    if let Some(mesh) = asset.meshes.iter().find(|mesh| !has_sound_shapes(mesh)) {
        return Err(too_large(format!("a morph target of `{}`", mesh.name)));
    }
    if let Some(mesh) = asset.meshes.iter().find(|mesh| !is_finite(&asset.materials[mesh.material])) {
        return Err(format!("the material of `{}` has a value that is not a number", mesh.name).into());
    }
    // The bounds leave out hidden meshes, which a clip may show.
    let has_stray_hidden_vertex =
        !asset.visibility.hidden.is_empty() && !asset.all_rest_vertices().into_iter().all(is_moderate);
    if has_stray_hidden_vertex || !asset.rest_bounds.corners().all(is_moderate) {
        return Err(too_large("a vertex's position".into()));
    }
    let unskinned = asset.meshes.iter().filter(|mesh| mesh.skin.is_none()).map(|mesh| mesh.node);
    let used: Vec<usize> = asset.joints.iter().copied().chain(unskinned).collect();
    let stray = |pose: &LocalPose| {
        let WorldPose { nodes, morphs, .. } = asset.place(pose, Affine3A::IDENTITY);
        for &node in &used {
            if !nodes[node].to_cols_array_2d().map(Vec3::from).into_iter().all(is_moderate) {
                return Some(format!("the transform of `{}`", asset.nodes[node].name));
            }
        }
        let morph = morphs.iter().position(|&weight| !is_moderate(Vec3::splat(weight)))?;
        Some(format!("the weight of `{}`", asset.morphs[morph].name))
    };
    if let Some(what) = stray(&LocalPose::rest(asset)) {
        return Err(too_large(what));
    }
    for clip in &asset.clips {
        if !(0.0..=limits::CLIP_SECONDS).contains(&clip.duration) {
            let cause = format!("its clip `{}` is past the limit of {} seconds", clip.name, limits::CLIP_SECONDS);
            return Err(Flaw::new(cause, "look for a stray key, or a wrong unit of time"));
        }
        for time in extremes(clip) {
            if let Some(what) = stray(&clip.pose_at(asset, time)) {
                return Err(too_large(format!("in its clip `{}`, {what}", clip.name)));
            }
        }
    }
    Ok(())
}

fn is_moderate(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(limits::MODEL_NUMBER)).all()
}

fn has_sound_shapes(mesh: &Mesh) -> bool {
    mesh.targets.iter().all(|target| {
        target.stops.iter().all(|&[stop, _]| stop.is_finite())
            && target.offsets.iter().all(|&(_, position, normal)| is_moderate(position) && normal.is_finite())
    })
}

fn is_finite(material: &Material) -> bool {
    let strengths =
        [&material.normal_map, &material.occlusion_map].into_iter().flatten().map(|&(_, strength)| strength);
    (material.color.is_finite() && material.emissive.is_finite())
        && strengths.chain([material.metallic, material.roughness]).all(f32::is_finite)
        && material.maps().all(|map| map.transform.is_finite())
}

/// The instants of a clip's largest scale and of its largest value of any kind, and those halfway
/// to the keys on either side, where a steep cubic bulges.
fn extremes(clip: &Clip) -> Vec<f32> {
    let largest = |is_wanted: fn(Target) -> bool| {
        let values = clip.curves.iter().filter(|curve| is_wanted(curve.target)).flat_map(|curve| {
            let per_key = curve.values.len() / curve.times.len();
            curve.values.iter().enumerate().map(move |(at, value)| (value.abs().max_element(), curve, at / per_key))
        });
        values.max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let keys = [
        largest(|target| matches!(target, Target::Scale(_))),
        largest(|target| !matches!(target, Target::Rotation(_))),
    ];
    let around = keys.into_iter().flatten().flat_map(|(_, curve, key)| {
        let last = curve.times.len() - 1;
        [key.saturating_sub(1), key, last.min(key + 1)].map(|other| curve.times[key].midpoint(curve.times[other]))
    });
    let mut times: Vec<f32> = around.map(|time| time.clamp(0.0, clip.duration as f32)).collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

/// Why none of its meshes can ever show, if that is so.
pub fn why_unseen(asset: &Asset) -> Option<&'static str> {
    let is_clear = |material: &Material| match material.alpha {
        Alpha::Opaque => false,
        Alpha::Mask(least) => material.color.w < least,
        Alpha::Blend => material.color.w <= 0.0,
    };
    if asset.meshes.is_empty() {
        return None;
    }
    let painted: Vec<&Mesh> = asset.meshes.iter().filter(|mesh| !is_clear(&asset.materials[mesh.material])).collect();
    if painted.is_empty() {
        return Some("all of its materials are wholly transparent");
    }
    let mut curves = asset.clips.iter().flat_map(|clip| &clip.curves);
    if !curves.any(|curve| matches!(curve.target, Target::Visibility(_))) {
        let rest = asset.place(&LocalPose::rest(asset), Affine3A::IDENTITY);
        if !painted.iter().any(|mesh| rest.shows(mesh)) {
            return Some("all of its meshes are hidden");
        }
    }
    let has_area = |pose: LocalPose| {
        let world_pose = asset.place(&pose, Affine3A::IDENTITY);
        painted.iter().any(|mesh| {
            let vertices = deform(asset, mesh, &world_pose);
            mesh.triangles.iter().any(|triangle| {
                let [a, b, c] = triangle.map(|corner| vertices[corner as usize].position().as_dvec3());
                (b - a).cross(c - a).length_squared() > 0.0
            })
        })
    };
    // A model that pops in has no size at rest, so poses from its clips are tried too.
    const MOST_POSES: usize = 64;
    let played = asset.clips.iter().flat_map(|clip| extremes(clip).into_iter().map(|time| clip.pose_at(asset, time)));
    let mut poses = [LocalPose::rest(asset)].into_iter().chain(played).take(MOST_POSES);
    if poses.any(has_area) { None } else { Some("its triangles have no area, as when a scale in it is 0") }
}
