//! The 3D camera at an instant, with whatever the author left out chosen to frame the models.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};

use super::performer::Posing;
use super::{Solids, point, values_at};
use crate::motion::curve::last_step;
use crate::motion::property::{Property, Values};
use crate::raster::mesh::View;
use crate::skeletal::Bounds;
use crate::stage::Stage;
use crate::stage::timeline::Track;

/// From the subject to a camera that nobody placed: a little to one side, and a little above.
pub const FLATTERING: Vec3 = Vec3::new(0.42, 0.22, 0.88);
/// How much of the frame the framed models may fill.
const FILL: f32 = 0.84;
/// Instants of a shot that framing looks at.
const SAMPLES: u32 = 12;

/// Models on the flat stage are seen by parallel rays from a little above, which opens up the
/// ground enough for a shadow. The size of a pixel only sets what a lamp's metres mean there.
const STAGE_DIRECTION: Vec3 = Vec3::new(0.0, -0.2, -0.979_795_9);
const STAGE_PIXEL: f32 = 0.005;

/// What stays the same for a whole shot.
pub struct Framing {
    /// For what the author left out.
    position: Vec3,
    target: Vec3,
    view_height: f32,
    /// The radius, around the target, of everything in the shot.
    reach: f32,
    /// The least size in the world that a scene pixel has on the nearest figure.
    pub pixel: f32,
    pub opening_direction: Vec3,
}

pub struct Eye {
    position: Vec3,
    target: Vec3,
    lens: Lens,
    /// The stage's height in scene pixels.
    height: f32,
    /// The author chose its position, so what lies behind that is not seen.
    is_placed: bool,
}

#[derive(Clone, Copy)]
enum Lens {
    /// The vertical angle of view in degrees.
    Perspective(f32),
    /// The height of the view in metres.
    Orthographic(f32),
    /// Nothing in the shot has a place in space.
    FlatStage,
}

/// The tangent of half an angle of view.
fn half_slope(fov: f32) -> f32 {
    libm::tanf(fov.clamp(0.1, 179.0).to_radians() / 2.0)
}

impl Eye {
    pub fn position(&self) -> Vec3 {
        self.position
    }

    fn direction(&self) -> Vec3 {
        (self.target - self.position).try_normalize().unwrap_or(Vec3::NEG_Z)
    }

    /// The size in the world of a scene pixel at the target.
    fn pixel(&self) -> f32 {
        match self.lens {
            Lens::Perspective(fov) => {
                2.0 * half_slope(fov) * self.position.distance(self.target).max(1e-6) / self.height
            }
            Lens::Orthographic(view_height) => view_height.max(1e-9) / self.height,
            Lens::FlatStage => STAGE_PIXEL,
        }
    }

    /// Into scene pixels.
    pub fn view(&self, framing: &Framing) -> View {
        match self.lens {
            Lens::Perspective(fov) => {
                // Closeness is a float, and as precise far away however near this is.
                let near = 1e-4 * self.position.distance(self.target).max(1e-6);
                View::perspective(self.position, self.direction(), self.height / 2.0 / half_slope(fov), near)
            }
            _ => {
                let depth = 2.0 * (framing.reach + self.position.distance(framing.target));
                let middle = if self.is_placed { self.position + self.direction() * depth } else { self.target };
                View::parallel(middle, self.direction(), self.pixel(), depth)
            }
        }
    }

    /// For a model that stands at a scene pixel: from its own space, measured in pixels, to the world.
    pub fn stage_transform(&self, x: f32, y: f32) -> Affine3A {
        let [right, up, forward] = View::axes(self.direction());
        let aside = (right * x - up * y) * self.pixel();
        let upright = Mat3::from_rotation_y(libm::atan2f(-right.z, right.x)) * (self.pixel() / up.y.max(0.5));
        match self.lens {
            // Lower on the flat stage is nearer, along one ground.
            Lens::FlatStage => {
                Affine3A::from_mat3_translation(upright, (aside - forward * aside.y / forward.y).with_y(0.0))
            }
            Lens::Orthographic(_) => Affine3A::from_mat3_translation(upright, self.target + aside),
            // Sheared along the line of sight, so that it looks the same at the edge of the frame as in the middle.
            Lens::Perspective(_) => {
                let slope = aside / self.position.distance(self.target).max(1e-6);
                let shear = Mat3::IDENTITY + Mat3::from_cols(slope * forward.x, slope * forward.y, slope * forward.z);
                Affine3A::from_mat3_translation(shear * upright, self.target + aside)
            }
        }
    }

    /// Puts where it really is into a camera's values.
    pub fn write(&self, values: &mut Values) {
        for (properties, point) in [(Property::POSITION, self.position), (Property::TARGET, self.target)] {
            properties.into_iter().zip(point.to_array()).for_each(|(property, value)| values[property] = value.into());
        }
        if let Lens::Orthographic(view_height) = self.lens {
            values[Property::ViewHeight] = view_height.into();
        }
    }
}

impl Solids {
    pub(super) fn eye(&self, stage: &Stage, time: f64) -> Eye {
        self.stage_eye(stage).unwrap_or_else(|| self.eye_with(self.framing(stage), stage, time))
    }

    /// The fixed eye of a shot whose solids all stand on the flat stage.
    fn stage_eye(&self, stage: &Stage) -> Option<Eye> {
        let is_flat = !self.camera.1.is_written && self.performers.iter().all(|performer| performer.solid.on_stage);
        let height = stage.size[1] as f32;
        is_flat.then_some(Eye {
            position: -STAGE_DIRECTION,
            target: Vec3::ZERO,
            lens: Lens::FlatStage,
            height,
            is_placed: false,
        })
    }

    /// A view that places things across the frame as `eye` does. Its depths may differ, because a
    /// tight range of them takes posing the whole shot, and so simulating its ragdolls.
    pub(super) fn measuring_view(&self, stage: &Stage, eye: &Eye) -> View {
        match self.stage_eye(stage) {
            Some(eye) => View::parallel(eye.target, eye.direction(), eye.pixel(), 1e12),
            None => eye.view(self.framing(stage)),
        }
    }

    /// Where the author put the camera, or else far off in the direction that it will be put. Unlike
    /// `eye`, it needs no figure's pose.
    pub(super) fn written_eye_position(&self, stage: &Stage, time: f64) -> Vec3 {
        let (node, camera) = &self.camera;
        if camera.has_position { point(&values_at(stage, *node, time), Property::POSITION) } else { FLATTERING * 1e6 }
    }

    fn eye_with(&self, framing: &Framing, stage: &Stage, time: f64) -> Eye {
        let ((node, camera), height) = (&self.camera, stage.size[1] as f32);
        if let Some(eye) = self.stage_eye(stage) {
            return eye;
        }
        let values = values_at(stage, *node, time);
        let position = if camera.has_position { point(&values, Property::POSITION) } else { framing.position };
        let target = if camera.has_target { point(&values, Property::TARGET) } else { framing.target };
        let fov = values[Property::Fov] as f32;
        let lens = match (camera.orthographic, camera.has_view_height, camera.has_position) {
            (false, ..) => Lens::Perspective(fov),
            (true, true, _) => Lens::Orthographic(values[Property::ViewHeight] as f32),
            (true, false, true) => Lens::Orthographic(2.0 * half_slope(fov) * position.distance(target)),
            (true, false, false) => Lens::Orthographic(framing.view_height),
        };
        let carried = self.followed_place(stage, time) - self.followed_place(stage, 0.0);
        let orbit = Quat::from_rotation_y(values[Property::Orbit].to_radians() as f32);
        Eye {
            position: target + carried + orbit * (position - target),
            target: target + carried,
            lens,
            height,
            is_placed: camera.has_position,
        }
    }

    /// Where the followed figure is, taken smoothly through the steps of one that moves on twos.
    fn followed_place(&self, stage: &Stage, time: f64) -> Vec3 {
        let Some(playing) = self.followed.and_then(|node| self.playing(stage, node)) else { return Vec3::ZERO };
        let place = |time| playing.whereabouts(time);
        playing.own.step_hz.map_or_else(
            || place(time),
            |hz| {
                let step = last_step(time, hz);
                place(step).lerp(place(step + 1.0 / hz), ((time - step) * hz) as f32)
            },
        )
    }

    /// The middle of the nearest figure in the picture, and the size in the world of a scene pixel there.
    pub(super) fn focus(&self, stage: &Stage, time: f64, eye: &Eye, framing: &Framing) -> (Vec3, f32) {
        let (view, half) = (eye.view(framing), Vec2::from(stage.size.map(|side| side as f32)) / 2.0);
        let candidates = self.cast(stage).zip(self.floors(stage, time, Some(eye))).filter(|(_, is_floor)| !is_floor);
        let seen = candidates.filter_map(|(playing, _)| {
            let bounds = playing.rest_bounds(time, Some(eye));
            let is_ahead = (bounds.centre() - eye.position).dot(eye.direction()) > 0.0 || !eye.is_placed;
            let is_seen = view
                .span_of(bounds.corners())
                .map_or(is_ahead, |[min, max]| min.cmplt(half).all() && max.cmpgt(-half).all());
            // However near it comes, a thousand pixels across it are detail enough for its shadow.
            is_seen.then(|| {
                (bounds.centre(), view.pixel_size_at(bounds.centre()).max(bounds.size().min_element() / 1000.0))
            })
        });
        seen.filter(|&(_, pixel)| pixel > 0.0).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((eye.target, eye.pixel()))
    }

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
        let camera = &self.camera.1;
        if camera.has_position && camera.has_target {
            return Vec::new();
        }
        let has_models = self.performers.iter().any(|performer| !performer.solid.is_box && !performer.solid.on_stage);
        let floors = self.floors(stage, 0.0, None);
        let framed = self.cast(stage).enumerate().filter(|&(index, playing)| match self.followed {
            Some(followed) => playing.own.node == followed,
            None => !(playing.own.solid.on_stage || floors[index] || (has_models && playing.own.solid.is_box)),
        });
        let points = times.flat_map(|time| {
            let carried = self.followed_place(stage, time) - self.followed_place(stage, 0.0);
            framed.clone().flat_map(move |(_, playing)| {
                let solid = &playing.own.solid;
                let vertices = playing
                    .place(&playing.settled(time), time, Posing::Settled, None)
                    .vertices(solid.asset(), &solid.hidden);
                let every = vertices.len().div_ceil(MOST_VERTICES).max(1);
                vertices.into_iter().step_by(every).map(move |vertex| vertex - carried)
            })
        });
        points.filter(|point| point.is_finite()).collect()
    }

    /// The nearest camera that holds all of `subject`.
    fn fit(&self, stage: &Stage, subject: &[Vec3]) -> Framing {
        let ((node, camera), aspect) = (&self.camera, stage.size[0] as f32 / stage.size[1] as f32);
        let values = values_at(stage, *node, 0.0);
        let target = if camera.has_target {
            point(&values, Property::TARGET)
        } else {
            Bounds::around(subject.iter().copied()).centre()
        };
        let [right, up, forward] = View::axes(-FLATTERING);
        let orbits = stage.timeline.of(*node).iter().any(|(_, track, _)| *track == Track::Property(Property::Orbit));
        let slope = half_slope(values[Property::Fov] as f32);
        let (mut distance, mut half_height) = (0f32, 0f32);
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
