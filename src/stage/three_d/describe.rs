//! What `pose` says about 3D nodes.

use glam::Vec3;

use super::performer::{Playing, Posing};
use super::{Layer3d, values_at};
use crate::model3d::Bounds;
use crate::model3d::role::Role;
use crate::motion::property::{Owner, Property};
use crate::motion::values::SpatialValues;
use crate::stage::tree::NodeId;
use crate::stage::{PoseValue, Stage};

type Described = Vec<(String, PoseValue)>;

/// The values of every property that some node of these sorts has.
fn numbers(values: &SpatialValues, owners: &[Owner]) -> Described {
    Property::of(owners).map(|property| (property.name().to_owned(), PoseValue::Number(values[property]))).collect()
}

fn precise(point: Vec3) -> [f64; 3] {
    point.as_dvec3().to_array()
}

impl Layer3d {
    /// `None` is a flat node.
    pub fn describe(&self, stage: &Stage, node: NodeId, time: f64) -> Option<Described> {
        let mut values = values_at(stage, node, time);
        if node == self.camera_node {
            self.eye(stage, time).write(&mut values);
            return Some(numbers(
                &values,
                &[Owner::Camera, Owner::PlacedCamera, Owner::AimedCamera, Owner::AngledCamera, Owner::SizedCamera],
            ));
        }
        if self.lights.iter().any(|&(lamp, _)| lamp == node) {
            let mut described = numbers(&values, &[Owner::PlacedLight, Owner::AimedLight]);
            for property in [Property::Intensity].into_iter().chain(Property::TINT) {
                described.push((property.name().into(), PoseValue::Number(values[property])));
            }
            return Some(described);
        }
        self.playing(stage, node).map(|playing| self.describe_solid(stage, playing, time))
    }

    fn describe_solid(&self, stage: &Stage, playing: Playing, time: f64) -> Described {
        let solid = &playing.own.solid;
        let mut described =
            numbers(&playing.described_values(time), &[Owner::Solid, Owner::SolidInSpace, Owner::ClipPlayer]);
        let asset = solid.asset();
        let pose = playing.pose(time);
        let eye = solid.on_stage().then(|| self.eye(stage, time));
        let placement = playing.place(&pose, time, Posing::Shown, eye.as_ref());
        for (key, (clip, clip_time)) in ["clip", "upper_clip"]
            .into_iter()
            .zip(playing.current_clips(time))
            .filter_map(|(key, clip)| Some((key, clip?)))
        {
            described.extend([
                (key.into(), PoseValue::Key(clip.into())),
                (format!("{key}_time"), PoseValue::Number(clip_time)),
            ]);
        }
        let bounds = Bounds::around(placement.vertices(asset, solid.hidden_meshes()));
        described.extend(
            (!bounds.is_empty()).then(|| ("bounds".into(), PoseValue::Bounds([bounds.min, bounds.max].map(precise)))),
        );
        described.push((
            "joints".into(),
            PoseValue::Points(placement.joints(asset).into_iter().map(|(name, at)| (name, precise(at))).collect()),
        ));
        if let Some(body) = solid.model.body(pose) {
            let roles = Role::ALL.iter().filter_map(|&role| {
                Some((role.name().into(), precise(placement.nodes[body.rig.node(role)?].translation.into())))
            });
            let gaze = playing
                .to_world(time, Posing::Shown, eye.as_ref())
                .transform_vector3(body.rig.axes * body.gaze())
                .normalize_or(Vec3::Z);
            described.extend([
                ("roles".into(), PoseValue::Points(roles.collect())),
                ("gaze".into(), PoseValue::Vector(precise(gaze))),
            ]);
        }
        let morphs = asset.morphs.iter().zip(&placement.morphs);
        described
            .extend(morphs.map(|(morph, &weight)| (format!("morph.{}", morph.name), PoseValue::Number(weight.into()))));
        described
    }
}
