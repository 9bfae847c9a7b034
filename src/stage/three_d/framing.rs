//! Chooses whatever the author left out of the 3D camera, so that the models stay in the frame.

use glam::{Quat, Vec3};

use super::camera::{Eye, half_slope};
use super::performer::Posing;
use super::{Layer3d, point, values_at};
use crate::model3d::Bounds;
use crate::motion::property::Property;
use crate::raster::mesh::View;
use crate::stage::Stage;
use crate::stage::timeline::Track;

/// From the subject to a camera that nobody placed: a little to one side, and a little above.
pub const FLATTERING: Vec3 = Vec3::new(0.42, 0.22, 0.88);
/// How much of the frame the framed models may fill.
const FILL: f32 = 0.84;
/// Instants of a shot that framing looks at.
const SAMPLES: u32 = 12;

/// What stays the same for a whole shot.
pub struct Framing {
    /// For what the author left out.
    pub position: Vec3,
    pub target: Vec3,
    pub view_height: f32,
    /// The radius, around the target, of everything in the shot.
    pub reach: f32,
    /// The least size in the world that a scene pixel has on the nearest figure.
    pub pixel: f32,
    pub opening_direction: Vec3,
}

impl Layer3d {
    pub(super) fn framing(&self, stage: &Stage) -> &Framing {
        self.framing.get_or_init(|| {
            let times = || (0..SAMPLES).map(|sample| self.duration * f64::from(sample) / f64::from(SAMPLES - 1));
            let mut framing = self.fit(stage, &self.subject(stage, times()));
            let eyes: Vec<Eye> = times().map(|time| self.eye_with(&framing, stage, time)).collect();
            let everything = times().zip(&eyes).flat_map(|(time, eye)| {
                self.cast(stage).flat_map(move |playing| {
                    playing
                        .place(&playing.settled(time), time, Posing::Settled, Some(eye))
                        .nodes
                        .into_iter()
                        .map(|node| Vec3::from(node.translation))
                        .chain(playing.rest_bounds(time, Some(eye)).corners())
                })
            });
            framing.reach = everything.map(|point| point.distance(framing.target)).fold(1e-6, f32::max);
            let pixel =
                times().zip(&eyes).map(|(time, eye)| self.focus(stage, time, eye, &framing).1).fold(f32::MAX, f32::min);
            Framing { pixel, opening_direction: eyes[0].direction(), ..framing }
        })
    }

    /// Points that must stay in the frame, as a following camera sees them.
    fn subject(&self, stage: &Stage, times: impl Iterator<Item = f64>) -> Vec<Vec3> {
        /// A spread of vertices outlines a model well enough, and keeps a crowd quick.
        const MOST_VERTICES: usize = 2000;
        let camera = &self.camera;
        if camera.position.is_some() && camera.target.is_some() {
            return Vec::new();
        }
        let has_models =
            self.performers.iter().any(|performer| !performer.solid.is_box() && !performer.solid.on_stage());
        let floors = self.floors(stage, 0.0, None);
        let framed = self.cast(stage).enumerate().filter(|&(index, playing)| match self.followed {
            Some(followed) => playing.own.node == followed,
            None => !(playing.own.solid.on_stage() || floors[index] || (has_models && playing.own.solid.is_box())),
        });
        let points = times.flat_map(|time| {
            let carried = self.followed_place(stage, time) - self.followed_place(stage, 0.0);
            framed.clone().flat_map(move |(_, playing)| {
                let solid = &playing.own.solid;
                let vertices = playing
                    .place(&playing.settled(time), time, Posing::Settled, None)
                    .vertices(solid.asset(), solid.hidden_meshes());
                let every = vertices.len().div_ceil(MOST_VERTICES).max(1);
                vertices.into_iter().step_by(every).map(move |vertex| vertex - carried)
            })
        });
        points.filter(|point| point.is_finite()).collect()
    }

    /// The nearest camera that holds all of `subject`.
    fn fit(&self, stage: &Stage, subject: &[Vec3]) -> Framing {
        let node = self.camera_node;
        let camera = &self.camera;
        let aspect = stage.size[0] as f32 / stage.size[1] as f32;
        let values = values_at(stage, node, 0.0);
        let target = if camera.target.is_some() {
            point(&values, Property::TARGET)
        } else {
            Bounds::around(subject.iter().copied()).centre()
        };
        let [right, up, forward] = View::axes(-FLATTERING);
        let orbits = stage.timeline.of(node).iter().any(|(_, track, _)| *track == Track::Property(Property::Orbit));
        let slope = half_slope(values[Property::Fov] as f32);
        let mut distance = 0f32;
        let mut half_height = 0f32;
        for turn in (0..if orbits { 12 } else { 1 })
            .map(|twelfth| Quat::from_rotation_y(twelfth as f32 * std::f32::consts::FRAC_PI_6))
        {
            for offset in subject.iter().map(|&point| turn * (point - target)) {
                let needed = offset.dot(up).abs().max(offset.dot(right).abs() / aspect) / FILL;
                (distance, half_height) = (distance.max(needed / slope - offset.dot(forward)), half_height.max(needed));
            }
        }
        let (distance, half_height) = if half_height > 0.0 { (distance, half_height) } else { (5.0, 1.5) };
        Framing {
            position: target - forward * distance,
            target,
            view_height: 2.0 * half_height,
            reach: 1.0,
            pixel: 1.0,
            opening_direction: forward,
        }
    }
}
