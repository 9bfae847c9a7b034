//! Where things stand on a shot's floor, and how large that makes them.

mod ledges;

use glam::DVec2;

use super::Stage;
use super::timeline::Track;
use super::tree::NodeId;
use crate::base::geometry::Rect;
use crate::motion::property::Property;
use crate::motion::values::FlatValues;
use crate::scene::model::{Entity, FlatKind, FlatSpace, Floor};
use ledges::Ledge;

/// What stands on a floor, and what things can be put on.
pub struct Ground {
    floor: Floor,
    /// For each entity, if it is a character or a prop on the stage.
    things: Vec<Option<Thing>>,
    ledges: Vec<Ledge>,
}

#[derive(Clone, Copy)]
struct Thing {
    /// The box around it at rest, in its own space.
    ink: Rect,
    is_character: bool,
    /// It is a prop that is staged above the horizon and on nothing, such as a kite.
    keeps_size: bool,
}

/// How a thing stands at one instant.
#[derive(Clone, Copy)]
pub struct Stance {
    /// The point of the stage that it stands on, or will come down on.
    pub footing: DVec2,
    /// The `y` of the floor under it, which is lower than its footing if it rests on something.
    pub depth: f64,
    /// The entity at the bottom of the pile that it is in, which may be itself.
    pub bottom: usize,
    /// How many things lie between it and the floor.
    pub level: usize,
}

impl Thing {
    fn of(entity: &Entity) -> Option<Self> {
        let flat = entity.flat()?;
        if flat.kind != FlatKind::Thing || flat.space != FlatSpace::Stage {
            return None;
        }
        let ink = flat.rig.bounds().unwrap_or(Rect::from_size(DVec2::ZERO));
        Some(Self { ink, is_character: flat.character.is_some(), keeps_size: false })
    }

    /// Half of its width and of its height on the stage. It is taken to be the ellipse within its box,
    /// since the corners of a rolling ball's box would rise and fall.
    fn radii(&self, values: &FlatValues) -> DVec2 {
        let matrix = values.transform().matrix2;
        let half = (self.ink.max - self.ink.min) / 2.0;
        let across = matrix.x_axis * half.x;
        let down = matrix.y_axis * half.y;
        DVec2::new(DVec2::new(across.x, down.x).length(), DVec2::new(across.y, down.y).length())
    }

    fn footing(&self, values: &FlatValues) -> DVec2 {
        let lift = values[Property::Lift];
        if self.is_character {
            return DVec2::new(values[Property::X], values[Property::Y] + lift);
        }
        let middle = values.transform().transform_point2((self.ink.min + self.ink.max) / 2.0);
        middle + DVec2::Y * (self.radii(values).y + lift)
    }
}

impl Ground {
    fn new(stage: &Stage, floor: Floor) -> Self {
        let mut ground = Self { floor, things: stage.entities.iter().map(Thing::of).collect(), ledges: Vec::new() };
        ground.find_ledges(stage);
        ground
    }

    /// How the entity stands with these values, if it is a thing. Scaling it into the distance changes nothing of this.
    pub fn stance(&self, entity: usize, values: &FlatValues) -> Option<Stance> {
        let footing = self.things[entity]?.footing(values);
        Some(match self.ledge_under(entity, footing) {
            Some(ledge) => Stance { footing, depth: ledge.depth, bottom: ledge.bottom, level: ledge.level },
            None => Stance { footing, depth: footing.y, bottom: entity, level: 0 },
        })
    }

    /// What the floor multiplies a thing's size by when it has this footing.
    fn scale_at(&self, entity: usize, footing: DVec2) -> f64 {
        if self.things[entity].is_none_or(|thing| thing.keeps_size) {
            return 1.0;
        }
        self.ledge_under(entity, footing).map_or(self.floor.scale_at(footing.y), |ledge| ledge.scale)
    }

    /// Multiplies a thing's size by `factor` of the floor's scale where it stands, and leaves it standing there.
    fn resize(&self, entity: usize, values: &mut FlatValues, factor: impl Fn(f64) -> f64) {
        let Some(thing) = self.things[entity] else { return };
        let footing = thing.footing(values);
        let scale = self.scale_at(entity, footing);
        if scale == 1.0 {
            return;
        }
        let factor = factor(scale);
        values[Property::X] = footing.x + (values[Property::X] - footing.x) * factor;
        values[Property::Y] = footing.y + (values[Property::Y] - footing.y) * factor;
        for property in [Property::ScaleX, Property::ScaleY, Property::Lift] {
            values[property] *= factor;
        }
    }
}

impl Stage {
    pub(super) fn ground(&self) -> Option<&Ground> {
        let floor = self.floor?;
        Some(self.ground.get_or_init(|| Ground::new(self, floor)))
    }

    /// Gives the entity `root`, whose `values` are the timeline's, the size that its place on the floor asks for.
    pub(super) fn scale_into_distance(&self, root: NodeId, values: &mut FlatValues) {
        self.resize_on_floor(root, values, |scale| scale);
    }

    /// Turns `values` that are drawn into those that `scale_into_distance` would make them from.
    pub(super) fn undo_distance(&self, root: NodeId, values: &mut FlatValues) {
        self.resize_on_floor(root, values, f64::recip);
    }

    fn resize_on_floor(&self, root: NodeId, values: &mut FlatValues, factor: impl Fn(f64) -> f64) {
        if self.floor.is_some_and(|floor| floor.full_size_at.is_some())
            && let Some(ground) = self.ground()
            && let Some(entity) = self.nodes[root.0].entity
        {
            ground.resize(entity, values, factor);
        }
    }

    /// An entity's own values at `time`, by the timeline alone.
    pub(super) fn written_values(&self, root: NodeId, time: f64) -> FlatValues {
        let mut values = self.nodes[root.0].rest;
        for (_, track, channel) in self.timeline.of(root) {
            if let Track::Property(property) = *track
                && (property as usize) < Property::FLAT_COUNT
                && let Some(shown) = channel.at(time)
            {
                values[property] = shown.value;
            }
        }
        values
    }
}
