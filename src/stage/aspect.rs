//! What a property's name and a written value mean on one node.

use super::director::Director;
use super::placing::STEEPEST;
use super::three_d;
use super::timeline::Track;
use super::tree::{NodeId, lineage};
use crate::base::color::Color;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::input::{Named, Node};
use crate::motion::INSTANT;
use crate::motion::property::Property;
use crate::scene::model::Amount;

/// What a property's name means on one node.
pub enum Binding {
    /// One track, or the several that a name such as `tint` or `position` stands for.
    Numbers(Vec<Track>),
    /// The rig's swap set of this index.
    Swap(usize),
}

impl Director<'_> {
    pub fn aspect(&self, node: NodeId, name: &str, place: &Place) -> Result<Binding, Diagnostic> {
        if let Some(entity) = self.entity(node).filter(|entity| entity.body.is_3d()) {
            return three_d::direct::tracks(&entity.body, &entity.id.name, name, place).map(Binding::Numbers);
        }
        let part = self.tree.nodes[node.0].part;
        let sets = self.rig(node).into_iter().flat_map(|rig| rig.sets.iter().enumerate());
        let sets = sets.filter(|(_, set)| part.is_none_or(|part| set.redraws(part)));
        let properties = match (name, Property::from_name(name)) {
            ("tint", _) => Property::TINT.to_vec(),
            ("scale", _) => vec![Property::ScaleX, Property::ScaleY],
            (_, Some(property)) if property.is_flat() => vec![property],
            _ => {
                return sets
                    .clone()
                    .find(|(_, set)| set.name == name)
                    .map(|(index, _)| Binding::Swap(index))
                    .ok_or_else(|| {
                        let plain = Property::ALL[..Property::TintR as usize].iter().map(|property| property.name());
                        let choices = plain.chain(["scale", "tint"]).chain(sets.map(|(_, set)| set.name.as_str()));
                        let message =
                            format!("`{}` has no property or swap set `{name}`", self.tree.nodes[node.0].path);
                        Diagnostic { message, ..place.unknown("property", name, choices) }
                    });
            }
        };
        properties.iter().try_for_each(|&property| self.check_free(node, property, place))?;
        Ok(Binding::Numbers(properties.into_iter().map(Track::Property).collect()))
    }

    /// Refuses a property that the camera moves, since the two would fight.
    fn check_free(&self, node: NodeId, property: Property, place: &Place) -> Result<(), Diagnostic> {
        let own = &self.tree.nodes[node.0];
        let name = property.name();
        if node == NodeId::CAMERA && self.camera_drives.contains(property) {
            return Err(place.error(
                format!("the shot's camera already drives `{name}` of `root`"),
                "move it with camera keys alone",
            ));
        }
        let follows_camera = |factor, pivot| own.part.is_some() && factor != 1.0 && self.camera_drives.contains(pivot);
        if (property == Property::X && follows_camera(own.parallax.x, Property::PivotX))
            || (property == Property::Y && follows_camera(own.parallax.y, Property::PivotY))
        {
            let help = "give the plane a depth of 1, or keep the camera still on that axis";
            return Err(place.error(format!("parallax already moves `{name}` of `{}`", own.path), help));
        }
        if Property::TILT.contains(&property) {
            let is_tilted = |other: NodeId| {
                other != node && Property::TILT.iter().any(|&tilt| self.timeline.has(other, Track::Property(tilt)))
            };
            if node == NodeId::CAMERA
                || lineage(&self.tree.nodes, node).chain(self.tree.descendants(node)).any(is_tilted)
            {
                return Err(place.error(
                    format!("`{}` cannot tilt, since planes cannot be inside one another", own.path),
                    "tilt one entity or one part",
                ));
            }
        }
        Ok(())
    }

    /// The number that `amount` gives `track`, which is one of those that the property `name` stands for.
    pub fn number(
        &mut self,
        node: NodeId,
        (index, track): (usize, Track),
        name: &Named,
        amount: &Amount,
        time: f64,
    ) -> Result<f64, Diagnostic> {
        let is_vector = ["position", "target", "direction"].contains(&name.name.as_str());
        let channel = |color: Color| f64::from(color.0[index]) / 255.0;
        match (amount, track) {
            // `scale` sizes a flat figure without turning it round.
            (Amount::Number(size), Track::Property(Property::ScaleX | Property::ScaleY)) if name.name == "scale" => {
                let current = self.current(node, track, time);
                Ok(size * if current == 0.0 { self.rest(node, track) } else { current }.signum())
            }
            (Amount::Number(number), _) => Ok(*number),
            (Amount::Color(color), _) => Ok(channel(*color)),
            (Amount::Vector(vector), _) if is_vector => Ok(vector[index]),
            (Amount::Vector(_), _) => {
                Err(name.place.error(format!("`{}` takes one value, not a list", name.name), "write it like 0.5"))
            }
            (Amount::Rest, _) => Ok(self.rest(node, track)),
            (Amount::Word(word), _) => {
                let written = Node::scalar(&word.name, word.place.clone());
                match track {
                    _ if word.name == "rest" => Ok(self.rest(node, track)),
                    _ if is_vector => written.numbers::<3>().map(|vector| vector[index]),
                    _ if name.name == "color" => written.color().map(channel),
                    Track::Property(Property::Playing) => written.boolean().map(f64::from),
                    Track::Property(property) if property.is_in_degrees() => written.degrees(),
                    _ => written.number(),
                }
            }
        }
    }

    pub fn warn_if_out_of_range(&self, track: Track, value: f64, name: &Named) {
        let (range, words) = match track {
            Track::Property(Property::Alpha) => (0.0..=1.0, "from 0 to 1"),
            Track::Property(Property::RotationX) => (-STEEPEST..=STEEPEST, "of less than 90deg either way"),
            Track::Property(Property::Perspective) => (0.001..=f64::MAX, "above 0"),
            Track::Property(Property::Fov) => (1.0..=170.0, "from 1 to 170"),
            Track::Property(Property::Intensity | Property::ViewHeight) => (0.0..=f64::MAX, "of 0 or more"),
            _ => return,
        };
        if !range.contains(&(value + INSTANT)) && !range.contains(&(value - INSTANT)) {
            self.report.add(
                name.place
                    .warning(format!("this takes `{}` out of its range", name.name), format!("use a value {words}")),
            );
        }
    }

    pub fn key(&self, node: NodeId, set: usize, name: &str, place: &Place) -> Result<f64, Diagnostic> {
        let keys = self.rig(node).map_or(&[][..], |rig| &rig.sets[set].keys);
        let what = self.rig(node).map_or("key", |rig| &rig.sets[set].name);
        let index = keys.iter().position(|key| key.name == name);
        index.map(|index| index as f64).ok_or_else(|| place.unknown(what, name, keys.iter().map(|key| &key.name)))
    }

    /// The key that `amount` names. An amount whose problem has been reported names the first.
    pub fn key_of(&self, node: NodeId, set: usize, amount: &Amount, place: &Place) -> Result<f64, Diagnostic> {
        match amount {
            Amount::Word(word) => self.key(node, set, &word.name, &word.place),
            Amount::Rest => Ok(0.0),
            _ => Err(place.error("a swap set takes the name of a key", "write it like `value: side`")),
        }
    }
}
