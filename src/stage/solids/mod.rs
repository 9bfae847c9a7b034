//! A shot's 3D layer: its models, boxes, lights and camera at each frame.

mod camera;
pub mod direct;
mod lights;
mod playback;

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, DAffine2, EulerRot, Quat, Vec3};

pub use playback::ClipPlay;

use super::timeline::Track;
use super::tree::{NodeId, Tree};
use super::{PoseValue, Stage};
use crate::diagnostic::Report;
use crate::geometry::PixelRect;
use crate::motion::property::{Property, Values};
use crate::raster::Picture;
use crate::raster::mesh::{Figure, MeshScene, Toon};
use crate::scene::model::{Body, Shot};
use crate::scene::solid::{Camera3d, Lamp, Solid};
use crate::skeletal::{Bounds, Placement, Posture};
use camera::{Eye, Framing};
use playback::Playback;

pub struct Solids {
    /// The layer is painted in this entity's turn.
    pub first: usize,
    performers: Vec<Performer>,
    lamps: Vec<(NodeId, Lamp)>,
    camera: (NodeId, Camera3d),
    /// The performer that the camera follows.
    followed: Option<usize>,
    duration: f64,
    /// Worked out when the first frame is wanted, since checking a film needs none of it.
    framing: OnceLock<Framing>,
}

struct Performer {
    node: NodeId,
    solid: Solid,
    playback: Playback,
    /// For each frame, the move that keeps it where its clips have carried it when it turns.
    pivots: OnceLock<Vec<Vec3>>,
}

fn point(values: &Values, properties: [Property; 3]) -> Vec3 {
    properties.map(|property| values[property] as f32).into()
}

impl Solids {
    /// `plays` holds each entity's clips. `None` is a shot with nothing solid in it.
    pub fn new(shot: &Shot, tree: &Tree, plays: Vec<Vec<ClipPlay>>, report: &Report) -> Option<Self> {
        let (mut performers, mut lamps, mut camera) = (Vec::new(), Vec::new(), None);
        for ((index, entity), plays) in shot.entities.iter().enumerate().zip(plays) {
            let node = tree.root_of(index);
            match &entity.body {
                Body::Solid(solid) => performers.push(Performer {
                    node,
                    solid: solid.clone(),
                    playback: Playback::new(solid, plays, entity.step_hz),
                    pivots: OnceLock::new(),
                }),
                Body::Light(lamp) => lamps.push((node, *lamp)),
                Body::Camera(own) => camera = Some((node, own.clone())),
                _ => {}
            }
        }
        let (camera, first) = (camera?, shot.entities.iter().position(|entity| entity.body.is_3d())?);
        let followed = camera.1.follow.as_ref().and_then(|name| {
            let node = report.ok(tree.find(&name.name, &name.place))??;
            let performer = performers.iter().position(|performer| performer.node == node && !performer.solid.on_stage);
            report.ok(performer.ok_or_else(|| {
                name.place.error(
                    format!("`camera3d` cannot follow `{}`", name.name),
                    "name a model or box that has a `position`",
                )
            }))
        });
        Some(Self { first, performers, lamps, camera, followed, duration: shot.duration, framing: OnceLock::new() })
    }
}

impl Performer {
    fn posture(&self, stage: &Stage, solids: &Solids, time: f64) -> Posture {
        let mut posture = self.playback.posture(&self.clock(stage, solids), time);
        for (_, track, channel) in stage.timeline.of(self.node) {
            if let (Track::Morph(morph), Some(shown)) = (track, channel.at(time)) {
                posture.morphs[*morph] = shown.value as f32;
            }
        }
        posture
    }

    fn clock<'a>(&'a self, stage: &'a Stage, solids: &Solids) -> playback::Clock<'a> {
        playback::Clock { stage, node: self.node, asset: &self.solid.asset, duration: solids.duration }
    }

    /// From the model's space to the world's. Only one on the flat stage needs the `eye`.
    fn transform(&self, values: &Values, eye: Option<&Eye>) -> Affine3A {
        let [yaw, pitch, roll] =
            [Property::Yaw, Property::Pitch, Property::Roll].map(|angle| values[angle].to_radians() as f32);
        let (turn, size) =
            (Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll), self.solid.fit * values[Property::Scale] as f32);
        let Some(eye) = eye.filter(|_| self.solid.on_stage) else {
            return Affine3A::from_scale_rotation_translation(
                Vec3::splat(size),
                turn,
                point(values, Property::POSITION),
            );
        };
        eye.stage_transform(values[Property::X] as f32, values[Property::Y] as f32)
            * Affine3A::from_scale_rotation_translation(Vec3::splat(size), turn, Vec3::ZERO)
            * Affine3A::from_translation(Vec3::NEG_Y * self.solid.asset.rest_bounds.min.y)
    }

    /// As `transform`, at `time`. Travel that clips have kept is in the model's own space, so without
    /// a correction a turn would swing the figure around the place where it set out.
    fn to_world(&self, stage: &Stage, solids: &Solids, time: f64, eye: Option<&Eye>) -> Affine3A {
        let at = |time, eye| self.transform(&values_at(stage, self.node, time), eye);
        if !self.playback.keeps_travel() || self.solid.on_stage {
            return at(time, eye);
        }
        let pivots = self.pivots.get_or_init(|| {
            let mut pivots = vec![Vec3::ZERO];
            for frame in 1..=stage.rate.frames_in(solids.duration).ceil() as usize {
                let [before, now] = [frame - 1, frame].map(|frame| stage.rate.seconds(frame as f64));
                let travel = self.playback.travel(&self.clock(stage, solids), now);
                pivots.push(
                    pivots[frame - 1]
                        + (at(before, None).transform_vector3(travel) - at(now, None).transform_vector3(travel)),
                );
            }
            pivots
        });
        let frame = (stage.rate.frames_in(time) + 1e-6) as usize;
        Affine3A::from_translation(pivots[frame.min(pivots.len() - 1)]) * at(time, eye)
    }

    fn placement(&self, stage: &Stage, solids: &Solids, time: f64, eye: Option<&Eye>) -> Placement {
        self.solid.asset.place(&self.posture(stage, solids, time), self.to_world(stage, solids, time, eye))
    }

    /// The box around its rest pose, where it stands at `time`.
    fn rest_bounds(&self, stage: &Stage, time: f64, eye: Option<&Eye>) -> Bounds {
        self.solid.asset.rest_bounds.transformed(&self.transform(&values_at(stage, self.node, time), eye))
    }
}

/// A 3D node's values, which no view or face ever poses.
fn values_at(stage: &Stage, node: NodeId, time: f64) -> Values {
    let mut values = stage.nodes[node.0].rest;
    for (_, track, channel) in stage.timeline.of(node) {
        if let (Track::Property(property), Some(shown)) = (track, channel.at(time)) {
            values[*property] = shown.value;
        }
    }
    values
}

impl Solids {
    /// For each performer, whether it is a floor: a box that lies under everything else. A floor
    /// can shadow nothing and needs no framing, and it is often vast.
    fn floors(&self, stage: &Stage, time: f64, eye: Option<&Eye>) -> Vec<bool> {
        let bounds: Vec<Bounds> =
            self.performers.iter().map(|performer| performer.rest_bounds(stage, time, eye)).collect();
        // A model's feet may sink a little into its floor.
        let sole = |index: usize| bounds[index].min.y + 0.1 * bounds[index].size().y;
        let lowest = (0..bounds.len()).min_by(|&a, &b| bounds[a].max.y.total_cmp(&bounds[b].max.y));
        let is_under_all = |index: usize| {
            bounds.len() > 1 && (0..bounds.len()).all(|other| other == index || bounds[index].max.y <= sole(other))
        };
        (0..bounds.len())
            .map(|index| Some(index) == lowest && self.performers[index].solid.is_box && is_under_all(index))
            .collect()
    }

    /// The layer at `time`. `to_frame` takes scene pixels to those of a frame of `size`.
    pub fn picture(
        &self,
        stage: &Stage,
        time: f64,
        to_frame: DAffine2,
        size: [u32; 2],
    ) -> Option<(PixelRect, Picture)> {
        let (framing, eye) = (self.framing(stage), self.eye(stage, time));
        let zoom = to_frame.matrix2.determinant().abs().sqrt() as f32;
        let floors = self.floors(stage, time, Some(&eye));
        // A real floor shows the shadow already.
        let needs_unseen_floor = !floors.contains(&true);
        let figures = self.performers.iter().zip(floors).map(|(performer, is_floor)| {
            let solid = &performer.solid;
            // On the stage the ground is wherever it stands. Elsewhere the floor stays put when it jumps.
            let floor = || match solid.on_stage {
                true => {
                    performer
                        .to_world(stage, self, time, Some(&eye))
                        .transform_point3(Vec3::Y * solid.asset.rest_bounds.min.y)
                        .y
                }
                false => performer.rest_bounds(stage, 0.0, None).min.y,
            };
            Figure {
                asset: solid.asset.clone(),
                placement: performer.placement(stage, self, time, Some(&eye)),
                hidden: solid.hidden.clone(),
                toon: solid.toon.map(|toon| Toon { outline: toon.outline * zoom, ..toon }),
                casts_shadow: !is_floor,
                // Rounded, so that figures on one ground share one floor and their shadows do not double.
                shadow_floor: (solid.shadow_floor && needs_unseen_floor)
                    .then(|| (floor() / framing.pixel).round() * framing.pixel + 0.0),
            }
        });
        // Texels keep one size, or shadows would shimmer, until the camera is four times as far away.
        let (focus, pixel) = self.focus(stage, time, &eye, framing);
        let sizes = std::iter::successors(Some(framing.pixel), |size| Some(size * 4.0));
        let pixel = sizes.take(8).take_while(|&size| size <= pixel).last().unwrap_or(framing.pixel);
        let (lights, ambient) = lights::at(self, stage, time, framing.opening_direction);
        let scene = MeshScene {
            size: size.map(|side| side as usize),
            view: eye.view(framing).then(to_frame),
            figures: figures.collect(),
            lights,
            ambient,
            focus,
            shadow_texel: 1.6 * pixel * stage.size[1] as f32 / size[1] as f32,
        };
        scene.cropped().map(|(area, scene)| (area, Picture::Meshes(Arc::new(scene))))
    }

    /// What `pose` says about a 3D node, or `None` for a flat one.
    pub fn describe(&self, stage: &Stage, node: NodeId, time: f64) -> Option<Vec<(String, PoseValue)>> {
        let mut values = values_at(stage, node, time);
        let numbers = |values: &Values, properties: &[Property]| -> Vec<_> {
            properties
                .iter()
                .map(|&property| (property.name().to_owned(), PoseValue::Number(values[property])))
                .collect()
        };
        if node == self.camera.0 {
            self.eye(stage, time).write(&mut values);
            return Some(numbers(&values, &Property::OF_CAMERA));
        }
        if self.lamps.iter().any(|&(lamp, _)| lamp == node) {
            return Some(numbers(&values, &[&Property::OF_LIGHT[..], &Property::TINT].concat()));
        }
        let performer = self.performers.iter().find(|performer| performer.node == node)?;
        let (asset, mut described) = (&performer.solid.asset, numbers(&values, &Property::OF_SOLID));
        let placement =
            performer.placement(stage, self, time, performer.solid.on_stage.then(|| self.eye(stage, time)).as_ref());
        if let Some((clip, clip_time)) = performer.playback.current(&performer.clock(stage, self), time) {
            described.extend([
                ("clip".into(), PoseValue::Key(clip.into())),
                ("clip_time".into(), PoseValue::Number(clip_time)),
            ]);
        }
        let precise = |point: Vec3| point.as_dvec3().to_array();
        let bounds = Bounds::around(placement.vertices(asset, &performer.solid.hidden));
        described.extend(
            (!bounds.is_empty()).then(|| ("bounds".into(), PoseValue::Bounds([bounds.min, bounds.max].map(precise)))),
        );
        described.push((
            "joints".into(),
            PoseValue::Points(placement.joints(asset).into_iter().map(|(name, at)| (name, precise(at))).collect()),
        ));
        let morphs = asset.morphs.iter().zip(&placement.morphs);
        described
            .extend(morphs.map(|(morph, &weight)| (format!("morph.{}", morph.name), PoseValue::Number(weight.into()))));
        Some(described)
    }
}
