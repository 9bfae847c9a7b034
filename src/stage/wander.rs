//! A flat walk through points, which moves the figure up and down the stage as well as across it.

use glam::DVec2;

use super::director::Director;
use super::play::place_of;
use super::schedule::Cue;
use super::timeline::Track;
use super::tree::NodeId;
use crate::base::diagnostic::Diagnostic;
use crate::motion::curve::Path;
use crate::motion::property::Property;
use crate::motion::{Change, Leaf};
use crate::scene::model::Play;

impl Director<'_> {
    /// From where it stands at `time` through the points of the walk's `to`, if it has any.
    pub fn route(&mut self, node: NodeId, play: &Play, time: f64) -> Result<Option<Vec<DVec2>>, Diagnostic> {
        if let Some(other) = ["distance", "to_x"]
            .into_iter()
            .find(|other| !play.extras.to.is_empty() && play.arguments.iter().any(|given| given.name == *other))
        {
            return Err(
                place_of(play, other).error(format!("a walk cannot have both `to` and `{other}`"), "keep one of them")
            );
        }
        let here =
            DVec2::from([Property::X, Property::Y].map(|property| self.current(node, Track::Property(property), time)));
        let points =
            play.extras.to.iter().map(|(point, place)| match point[..] {
                [x, y] => Ok(DVec2::new(x, y)),
                _ => Err(place
                    .error("a point on the flat stage has two numbers", "write it like [100, 380], in scene pixels")),
            });
        (!play.extras.to.is_empty()).then(|| [Ok(here)].into_iter().chain(points).collect()).transpose()
    }

    /// Takes the figure along `route` at a steady speed until `end`. It keeps the bob of the walk's
    /// own `y` leaves, and takes them and the `x` leaves out of `leaves`.
    pub fn wander(&mut self, node: NodeId, route: &[DVec2], leaves: &mut Vec<Leaf>, end: f64, cue: &Cue) {
        let path = self.tree.nodes[node.0].path.clone();
        let own: Vec<Leaf> =
            leaves.extract_if(.., |leaf| leaf.target == path && ["x", "y"].contains(&leaf.property.as_str())).collect();
        let bobs: Vec<&Leaf> = own.iter().filter(|leaf| leaf.property == "y").collect();
        let bob =
            |time: f64| match bobs[..bobs.partition_point(|leaf| leaf.start <= time)].last().filter(|_| time < end) {
                Some(Leaf { change: Change::Tween { from, to, easing }, start, duration, .. }) => {
                    from + (to - from) * easing.apply(((time - start) / duration).min(1.0)) - route[0].y
                }
                _ => 0.0,
            };
        let rate = self.scene.rate;
        let start = cue.start;
        let frames = rate.frames_in(start) as u32 + 1..rate.frames_in(end.min(self.shot.duration + 1.0)).ceil() as u32;
        let times = [start].into_iter().chain(frames.map(|frame| rate.seconds(frame.into()))).chain([end]);
        let keys: Vec<(f64, DVec2)> =
            times.map(|time| (time, along(route, (time - start) / (end - start)) + DVec2::Y * bob(time))).collect();
        for (axis, property) in [Property::X, Property::Y].into_iter().enumerate() {
            let path = Path {
                keys: keys.iter().map(|(time, point)| [*time, point[axis]]).collect(),
                step_hz: self.step_hz(node),
            };
            self.timeline.cut_paths(node, Track::Property(property), start);
            self.timeline.path(node, Track::Property(property), path, (cue.order, 0));
        }
    }
}

pub fn length_of(route: &[DVec2]) -> f64 {
    route.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

fn along(route: &[DVec2], share: f64) -> DVec2 {
    let mut left = share * length_of(route);
    for pair in route.windows(2).filter(|_| share < 1.0) {
        if left < pair[0].distance(pair[1]) {
            return pair[0].move_towards(pair[1], left);
        }
        left -= pair[0].distance(pair[1]);
    }
    route[route.len() - 1]
}
