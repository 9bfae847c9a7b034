//! What the flat stage, the guides and the next shot need to know about a solid.

use glam::{Affine3A, DVec2, Vec3};

use super::Layer3d;
use super::performer::Posing;
use crate::base::geometry::Rect;
use crate::input::Named;
use crate::model3d::Bounds;
use crate::motion::property::Property;
use crate::rig3d::Capsule;
use crate::scene::model::{ClipOptions, Grip, Play};
use crate::stage::Stage;
use crate::stage::holding::Hold;
use crate::stage::tree::NodeId;

impl Layer3d {
    /// The box on the flat stage around a solid or one of its bones, and where its origin falls.
    pub fn on_stage(&self, stage: &Stage, (node, bone): (NodeId, Option<usize>), time: f64) -> Option<(Rect, DVec2)> {
        let playing = self.playing(stage, node)?;
        let eye = self.eye(stage, time);
        let solid = &playing.own.solid;
        let view = self.measuring_view(stage, &eye);
        let socket = playing.socket(bone, time, Posing::Shown, Some(&eye));
        let to_world = playing.to_world(time, Posing::Shown, Some(&eye));
        let bounds = match bone {
            None => Bounds::around(
                playing
                    .place(&playing.posture(time), time, Posing::Shown, Some(&eye))
                    .vertices(solid.asset(), &solid.hidden),
            ),
            Some(bone) => {
                let bone_bounds = solid.character.humanoid.as_ref().ok().and_then(|rig| rig.bounds_of(bone));
                let Bounds { min, max } = bone_bounds
                    .unwrap_or(Bounds::around([Vec3::ZERO]).grown(Vec3::splat(0.1 * solid.character.height())));
                let scale = to_world.matrix3.y_axis.length();
                Bounds { min: min * scale, max: max * scale }.transformed(&socket)
            }
        };
        let [origin, _] = view.span_of([socket.translation.into()].into_iter()).unwrap_or_default();
        let [min, max] = view.span_of(bounds.corners()).unwrap_or([origin; 2]);
        Some((Rect { min: min.as_dvec2(), max: max.as_dvec2() }, origin.as_dvec2()))
    }

    /// From a solid's own space to the world's, as it is drawn.
    pub fn to_world(&self, stage: &Stage, node: NodeId, time: f64) -> Option<Affine3A> {
        Some(self.playing(stage, node)?.to_world(time, Posing::Shown, Some(&self.eye(stage, time))))
    }

    /// What a figure collides as while it is limp, in its own space.
    pub fn capsules(&self, stage: &Stage, node: NodeId, time: f64) -> Vec<Capsule> {
        self.playing(stage, node).and_then(|playing| playing.capsules(time)).unwrap_or_default()
    }

    /// The entity of each model, box and card, with its node.
    pub fn entities<'a>(&'a self, stage: &'a Stage) -> impl Iterator<Item = (usize, NodeId)> {
        self.performers.iter().filter_map(|own| Some((stage.nodes[own.node.0].entity?, own.node)))
    }

    /// `None` if what it holds is flat.
    pub fn held_values(&self, stage: &Stage, hold: &Hold, time: f64) -> Option<(Vec<(Property, f64)>, Grip)> {
        Some(self.playing(stage, hold.held)?.held_values(hold, time))
    }

    /// For each model: the play that carries on its clip from `time`, and whether it is limp then.
    pub fn endings(&self, stage: &Stage, time: f64, named: &Named) -> Vec<(NodeId, Option<Play>, bool)> {
        let models = self.cast(stage).filter(|playing| !playing.own.solid.is_box && !playing.own.solid.is_card);
        let ending = models.map(|playing| {
            let name = |name: &str| Named { name: name.into(), place: named.place.clone() };
            let play = playing.lasting_clip(time).map(|(own, elapsed)| Play {
                speed: Some(own.speed),
                looping: Some(own.looping),
                clip: ClipOptions {
                    by_name: true,
                    offset: Some(elapsed),
                    in_place: own.in_place.filter(|&in_place| in_place),
                    ..ClipOptions::default()
                },
                ..Play::plain(
                    name(&stage.nodes[playing.own.node.0].path),
                    name(own.clip.map_or("none", |clip| &playing.own.solid.character.clips[clip].source_name)),
                )
            });
            (playing.own.node, play, playing.wakefulness(time) < 0.5)
        });
        ending.collect()
    }
}
