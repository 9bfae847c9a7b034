//! Reads what a walk needs off the timeline: the view, the limbs at rest, the scale and the gait.

use super::director::Director;
use super::play::place_of;
use super::timeline::Track;
use super::tree::NodeId;
use crate::base::diagnostic::Diagnostic;
use crate::motion::Rest;
use crate::motion::presets::{ARM_PAIRS, Figure, Gait, LEG_PAIRS, Walk};
use crate::motion::property::Property;
use crate::rig2d::rig::VIEW;
use crate::scene::model::Play;

impl Director<'_> {
    /// The figure as it stands, and the walk's arguments with its view and gait decided.
    pub fn walker(
        &mut self,
        node: NodeId,
        rest: &Rest,
        args: &Walk,
        play: &Play,
        start: f64,
    ) -> Result<(Figure, Walk), Diagnostic> {
        let entity = self.entity(node);
        let rig = self.rig(node);
        let root = self.tree.nodes[node.0].entity.map_or(node, |entity| self.tree.root_of(entity));
        let views = rig.and_then(|rig| rig.set(VIEW).map(|set| (set, &rig.sets[set])));
        let in_force = views.and_then(|(set, views)| {
            Some(&views.keys[self.timeline.last_reached(root, Track::Swap(set), start)? as usize])
        });
        let view = match (args.view.as_str(), views) {
            ("", _) => in_force
                .map(|key| &key.name)
                .or(rig.and_then(|rig| rig.rest_view.as_ref()))
                .cloned()
                .unwrap_or_default(),
            (usual @ ("front" | "three_quarter" | "side" | "back"), _) => usual.into(),
            (own, Some((set, _))) => self.key(node, set, own, place_of(play, "view")).map(|_| own.into())?,
            (other, None) => {
                return Err(place_of(play, "view").unknown("view", other, ["front", "three_quarter", "side", "back"]));
            }
        };

        let mut limbs: Vec<NodeId> = Vec::new();
        let mut named = [args.legs.clone(), args.arms.clone()];
        for (argument, names) in ["legs", "arms"].into_iter().zip(&mut named) {
            for name in names.iter_mut().flatten() {
                limbs.push(self.tree.find_below(node, name, place_of(play, argument))?);
                *name = self.path_below(node, limbs[limbs.len() - 1]);
            }
        }
        let is_usual = |name| LEG_PAIRS.as_flattened().contains(&name) || ARM_PAIRS.as_flattened().contains(&name);
        limbs.extend(self.tree.descendants(node).filter(|&part| is_usual(self.tree.name_of(part))));
        let has = |name: &str| limbs.iter().any(|&limb| self.tree.name_of(limb) == name);
        let has_legs = args
            .legs
            .as_ref()
            .map_or(LEG_PAIRS.iter().any(|pair| pair.iter().all(|leg| has(leg))), |legs| !legs.is_empty());
        let parts = limbs.into_iter().map(|limb| {
            // Until something moves a limb, it rests where the view has put it.
            let mut posed = self.tree.nodes[limb.0].rest;
            let shifts = in_force.iter().flat_map(|key| &key.pose).filter(|(part, _)| root.part(*part) == limb);
            shifts.for_each(|(_, shift)| shift.apply(&mut posed));
            let rest = Rest::from_fn(|property| {
                self.timeline.value_at(limb, Track::Property(property), start).unwrap_or(posed[property])
            });
            (self.path_below(node, limb), rest)
        });
        let figure = Figure::default()
            .rest(rest.clone())
            .parts(parts.collect())
            .scale(self.tree.nodes[node.0].rest[Property::ScaleY].abs());

        let fallback = if has_legs { Gait::Legs } else { Gait::Glide };
        let wanted =
            args.gait.or(entity.and_then(|entity| entity.gait)).or(rig.and_then(|rig| rig.gait)).unwrap_or(fallback);
        let has_side = views.is_some_and(|(_, views)| views.key("side").is_some())
            || rig.is_some_and(|rig| rig.rest_view.as_deref() == Some("side"));
        let unmet = if wanted.needs_legs() && !has_legs {
            Some(("a pair of legs", "choose rock, waddle, bounce, hop or glide"))
        } else {
            let side_on = has_side && ["side", "three_quarter"].contains(&view.as_str());
            (wanted == Gait::Profile && !side_on)
                .then_some(("a side or three-quarter view", "turn the figure before it walks"))
        };
        if let Some((need, help)) = unmet {
            let message = format!("the gait `{}` needs {need}, so `{}` is used", wanted.name(), fallback.name());
            self.report.add(place_of(play, "gait").warning(message, help));
        }
        let [legs, arms] = named;
        Ok((figure, Walk { gait: Some(unmet.map_or(wanted, |_| fallback)), view, legs, arms, ..args.clone() }))
    }

    fn path_below(&self, ancestor: NodeId, node: NodeId) -> String {
        self.tree.nodes[node.0].path[self.tree.nodes[ancestor.0].path.len() + 1..].into()
    }
}
