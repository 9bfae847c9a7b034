//! A shot's 3D layer: its models, boxes, lights and camera at each frame.

pub mod acting;
mod camera;
mod describe;
pub mod direct;
mod framing;
mod lights;
mod performer;
mod subjects;

use std::sync::{Arc, LazyLock, OnceLock};

use glam::{Affine3A, DAffine2, Vec3};

use super::timeline::Track;
use super::tree::{NodeId, Tree};
use super::{Landings, Stage};
use crate::base::diagnostic::Report;
use crate::base::geometry::{PixelRect, Rect};
use crate::model3d::{Asset, Bounds, WorldPose};
use crate::motion::property::{Property, Values};
use crate::raster::Picture;
use crate::raster::mesh::{Card, Figure, MeshScene, Toon};
use crate::scene::model::{Body, Shot};
use crate::scene::solid::{Camera3d, Lamp};
use acting::Acting;
use camera::Eye;
use framing::Framing;
use performer::{Performer, Posing};

/// Gives an entity's picture at some texels to each of its pixels, and the box that it covers.
pub type PaintCard<'a> = &'a dyn Fn(usize, f64) -> Option<(Rect, Card)>;

pub struct Layer3d {
    /// The layer is painted in this entity's turn.
    pub first: usize,
    performers: Vec<Performer>,
    lamps: Vec<(NodeId, Lamp)>,
    camera: (NodeId, Camera3d),
    /// The performer that the camera follows.
    followed: Option<NodeId>,
    duration: f64,
    /// Worked out when the first frame is wanted, since checking a film needs none of it.
    framing: OnceLock<Framing>,
}

fn point(values: &Values, properties: [Property; 3]) -> Vec3 {
    properties.map(|property| values[property] as f32).into()
}

impl Layer3d {
    /// `acting` has an item for each entity. `None` is a shot with nothing solid in it.
    pub fn new(shot: &Shot, tree: &Tree, acting: Vec<Acting>, report: &Report) -> Option<Self> {
        let mut performers = Vec::new();
        let mut lamps = Vec::new();
        let mut camera = None;
        for ((index, entity), acting) in shot.entities.iter().enumerate().zip(acting) {
            let node = tree.root_of(index);
            match &entity.body {
                Body::Solid(solid) => performers.push(Performer::new(node, solid.clone(), entity.step_hz, acting)),
                Body::Light(lamp) => lamps.push((node, *lamp)),
                Body::Camera(own) => camera = Some((node, own.clone())),
                _ => {}
            }
        }
        let camera = camera?;
        let first = shot.entities.iter().position(|entity| entity.body.is_3d())?;
        let followed = camera.1.follow.as_ref().and_then(|name| {
            let node = report.ok(tree.find(&name.name, &name.place))??;
            let performer =
                performers.iter().any(|performer| performer.node == node && !performer.solid.on_stage).then_some(node);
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

/// `figure`, showing its entity's picture. `pixel` is the size in the world of one of the frame's there.
fn on_card(figure: Figure, pixel: f32, paint: &dyn Fn(f64) -> Option<(Rect, Card)>) -> Option<Figure> {
    static BLANK: LazyLock<Arc<Asset>> =
        LazyLock::new(|| Arc::new(Asset::card(Card::CORNERS, None).expect("a square is sound")));
    let to_world = figure.placement.nodes[0];
    // In half octaves, so that the picture is not redrawn for every small move of the camera.
    let octaves = libm::log2((to_world.matrix3.y_axis.length() / pixel.max(1e-9)).into());
    let (area, card) = paint(libm::exp2((2.0 * octaves).ceil() / 2.0))?;
    let corner = Vec3::new(area.min.x as f32, -area.max.y as f32, 0.0);
    let size = (area.max - area.min).as_vec2().extend(1.0);
    let placement = WorldPose {
        nodes: vec![to_world * Affine3A::from_translation(corner) * Affine3A::from_scale(size)],
        morphs: Vec::new(),
    };
    Some(Figure { asset: BLANK.clone(), placement, card: Some(Arc::new(card)), ..figure })
}

/// The degrees, from -180 to 180, that take the angle `from` to `to`.
fn shortest_turn(from: f64, to: f64) -> f64 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}

/// A 3D node's values, which no view or face ever poses.
pub fn values_at(stage: &Stage, node: NodeId, time: f64) -> Values {
    let mut values = stage.nodes[node.0].rest;
    for (_, track, channel) in stage.timeline.of(node) {
        if let (Track::Property(property), Some(shown)) = (track, channel.at(time)) {
            values[*property] = shown.value;
        }
    }
    values
}

impl Layer3d {
    /// For each performer, whether it is a floor: a box that lies under everything else. A floor
    /// can shadow nothing and needs no framing, and it is often vast.
    fn floors(&self, stage: &Stage, time: f64, eye: Option<&Eye>) -> Vec<bool> {
        let bounds: Vec<Bounds> = self.cast(stage).map(|playing| playing.rest_bounds(time, eye)).collect();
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
        paint_card: PaintCard,
    ) -> Option<(PixelRect, Picture)> {
        let framing = self.framing(stage);
        let eye = self.eye(stage, time);
        let zoom = to_frame.matrix2.determinant().abs().sqrt() as f32;
        let floors = self.floors(stage, time, Some(&eye));
        // A real floor shows the shadow already.
        let needs_unseen_floor = !floors.contains(&true);
        let figures = self.cast(stage).zip(floors).filter_map(|(playing, is_floor)| {
            let solid = &playing.own.solid;
            // On the stage the ground is wherever it stands. Elsewhere the floor stays put when it jumps.
            let floor = || match solid.on_stage {
                true => {
                    performer::transform(solid, &values_at(stage, playing.own.node, time), Some(&eye))
                        .transform_point3(Vec3::Y * solid.character.base().y)
                        .y
                }
                false => playing.rest_bounds(0.0, None).min.y,
            };
            let figure = Figure {
                card: None,
                asset: solid.asset().clone(),
                placement: playing.place(&playing.posture(time), time, Posing::Shown, Some(&eye)),
                hidden: solid.hidden.clone(),
                toon: solid.toon.map(|toon| Toon { outline: toon.outline * zoom, ..toon }),
                casts_shadow: !is_floor,
                // Rounded, so that figures on one ground share one floor and their shadows do not double.
                shadow_floor: (solid.shadow_floor && needs_unseen_floor)
                    .then(|| (floor() / framing.pixel).round() * framing.pixel + 0.0),
            };
            let Some(entity) = stage.nodes[playing.own.node.0].entity.filter(|_| solid.is_card) else {
                return Some(figure);
            };
            let pixel = eye.view(framing).pixel_size_at(playing.rest_bounds(time, None).centre()) / zoom;
            // A card comes straight after the entity that it shows.
            on_card(figure, pixel, &|density| paint_card(entity - 1, density))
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

    /// The earliest recovery from a ragdoll that is not `known`, if it comes `before` that time.
    pub fn next_landing(&self, stage: &Stage, known: &Landings, before: f64) -> Option<(u32, Vec<(Property, f64)>)> {
        let pending = self
            .cast(stage)
            .filter_map(|playing| Some((playing, playing.next_recovery(|order| known.contains_key(&order))?)));
        let (playing, (index, recovery)) = pending
            .min_by(|a, b| a.1.1.start.total_cmp(&b.1.1.start))
            .filter(|(_, (_, recovery))| recovery.start <= before)?;
        Some((recovery.order, playing.landing(index, recovery).unwrap_or_default()))
    }
}
