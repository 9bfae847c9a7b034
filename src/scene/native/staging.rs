//! What a shot takes from its `set`, or from the shot that it continues.

use super::library::lookup;
use crate::input::{Fields, Keys, Named, Node};
use crate::scene::context::Context;
use crate::scene::model::{Direction, DirectionKind};

pub const SET: Keys =
    Keys::of("a set", &["entities", "cameras", "camera", "camera3d", "background", "style", "step_hz", "actions"]);

/// Those that a shot has unless it gives its own.
const INHERITED: [&str; 5] = ["camera", "camera3d", "background", "style", "step_hz"];

#[derive(Clone, Default)]
pub struct Staging {
    pub entities: Vec<Node>,
    /// The innermost first.
    pub cameras: Vec<(Named, Node)>,
    /// The set's own, which every shot on it has.
    pub actions: Vec<Node>,
    defaults: Vec<(Named, Node)>,
}

fn id_of(entity: &Node) -> Option<&str> {
    entity.get("id")?.text().ok()
}

/// Puts `own` first, and drops what they hide, or a long chain of shots would carry ever more.
fn lay_over(inherited: &mut Vec<(Named, Node)>, own: Vec<(Named, Node)>) {
    inherited.retain(|(key, _)| !own.iter().any(|(other, _)| other.name == key.name));
    inherited.splice(..0, own);
}

impl Staging {
    /// `earlier` is that of the shot which `shot` continues.
    pub fn of(shot: &Fields, earlier: Option<&Self>, sets: &[(Named, Node)], context: &Context) -> Self {
        let mut staging = earlier.cloned().unwrap_or_default();
        shot.one_of(&["set", "continue"]);
        if let Some(set) =
            shot.optional("set", |name| lookup("set", name, sets)).and_then(|set| context.fields(set, SET))
        {
            staging.add(&set, &INHERITED, context);
            staging.actions = set.list("actions").to_vec();
        }
        // A cut is a change of camera, so a shot's own is not handed on.
        staging.add(shot, &INHERITED[2..], context);
        staging
    }

    fn add(&mut self, fields: &Fields, handed_on: &[&str], context: &Context) {
        let inherited = self.entities.len();
        let mut removed = Vec::new();
        for node in fields.list("entities") {
            let known = self.entities[..inherited]
                .iter()
                .position(|known| id_of(known).is_some() && id_of(known) == id_of(node));
            let leaves = node.get("remove").and_then(|remove| context.report.ok(remove.boolean())) == Some(true);
            match (known, node.without(&["remove"])) {
                (Some(index), _) if leaves => removed.push(index),
                (None, _) if leaves => context.report.add(node.place.error(
                    "there is no such entity to remove",
                    "name one from the set, or from the shot that this continues",
                )),
                (Some(index), node) => {
                    self.entities[index] = node.with_defaults(&self.entities[index].without(&rivals(&node)))
                }
                (None, node) => self.entities.push(node),
            }
        }
        let mut indices = 0..;
        self.entities.retain(|_| !indices.next().is_some_and(|index| removed.contains(&index)));
        lay_over(&mut self.cameras, fields.entries("cameras").to_vec());
        let own = handed_on.iter().filter_map(|&key| {
            Some((Named { name: key.into(), place: fields.place().clone() }, fields.get(key)?.clone()))
        });
        lay_over(&mut self.defaults, own.collect());
    }

    /// The shot's own value for `key`, or else the one that it inherits.
    pub fn get<'a>(&'a self, shot: &Fields<'a>, key: &str) -> Option<&'a Node> {
        shot.get(key).or_else(|| self.defaults.iter().find(|(own, _)| own.name == key).map(|(_, node)| node))
    }

    /// Whether a state that is carried into `shot` still applies, or has been restaged there.
    pub fn keeps(&self, shot: &Fields, carried: &Direction) -> bool {
        let Some(path) = carried.target().map(|target| target.name.as_str()) else { return true };
        let (id, part) = path.split_once('/').map_or((path, None), |(id, part)| (id, Some(part)));
        let restaged = |id: &str, keys: &[&str]| {
            shot.list("entities")
                .iter()
                .any(|node| id_of(node) == Some(id) && keys.iter().any(|key| node.get(key).is_some()))
        };
        let is_same = |id: &str| {
            self.entities.iter().any(|node| id_of(node) == Some(id))
                && !restaged(id, &["kind", "file", "mannequin", "text", "texts", "unit", "ref", "planes"])
        };
        let keys: &[&str] = match &carried.kind {
            DirectionKind::Set(set) => match (part, set.property.name.as_str()) {
                (None | Some("card"), "x" | "y" | "z") => &["at", "position", "anchor"],
                (None, "scale_x" | "scale_y" | "scale") => &["scale", "facing"],
                (None | Some("card"), "yaw") => &["yaw", "facing"],
                (None, key) | (_, key @ "view") => &[key],
                _ => &[],
            },
            DirectionKind::Attach(attach) if !is_same(attach.to.name.split('/').next().unwrap_or_default()) => {
                return false;
            }
            DirectionKind::Attach(_) => &["at", "position"],
            _ => &["clip"],
        };
        is_same(id) && !restaged(id, keys)
    }
}

/// The keys that cannot stand beside those of `entity`, and so are not inherited by it.
pub fn rivals(entity: &Node) -> Vec<&'static str> {
    const GROUPS: [&[&str]; 3] = [&["at", "anchor"], &["yaw", "facing"], &["file", "puppet", "mannequin"]];
    GROUPS.into_iter().filter(|group| group.iter().any(|key| entity.get(key).is_some())).flatten().copied().collect()
}
