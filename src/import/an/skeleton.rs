//! The bones and slots of an `an` rig, and the tree that they make. Lengths are rig units.

use std::collections::HashMap;

use glam::DVec2;

use crate::base::diagnostic::Place;
use crate::base::limits;
use crate::import::Context;
use crate::input::{Fields, Keys, Named, Node};

pub struct Bone {
    pub name: Named,
    parent: Option<usize>,
    /// The plain sum of the offsets up its chain: rotations and scales play no part in it.
    pub position: DVec2,
    pub rotation: f64,
    pub scale: DVec2,
}

pub struct Slot {
    pub name: Named,
    pub bone: usize,
    pub draw_order: f64,
    pub attachment: Option<Named>,
}

pub struct Skeleton {
    pub bones: Vec<Bone>,
    pub slots: Vec<Slot>,
    /// Slots hang from the slots of their bones' ancestors, instead of from the entity.
    pub nested: bool,
}

impl Skeleton {
    /// A rig with no bones gets one at `middle`, and one with no slots gets one on `root`.
    pub fn read(fields: &Fields, middle: DVec2, context: &Context) -> Option<Self> {
        let implied = |name: &str| Named { name: name.into(), place: fields.place().clone() };
        let list = |key| match fields.get(key).filter(|node| node.is_list()) {
            Some(node) => context.report.ok(node.list_within(limits::PARTS, &format!("{key} in a rig"))),
            None => Some(fields.list(key)),
        };
        let bones = match list("bones")? {
            [] => {
                vec![Bone { name: implied("root"), parent: None, position: middle, rotation: 0.0, scale: DVec2::ONE }]
            }
            nodes => read_bones(nodes, context)?,
        };
        let index = BoneIndex::of(&bones);
        let slots = match list("slots")? {
            [] => {
                let bone = index.find("root", fields.place(), context)?;
                vec![Slot { name: implied("body"), bone, draw_order: 0.0, attachment: None }]
            }
            nodes => all(nodes.iter().map(|node| read_slot(node, &index, context)))?,
        };
        context.check_names("slot", slots.iter().map(|slot| &slot.name));
        let nested = fields.optional("nesting", |node| node.choice("nesting", &[("flat", false), ("bones", true)]));
        Some(Self { bones, slots, nested: nested.unwrap_or(false) })
    }

    /// The middle of the box around the bones.
    pub fn centre(&self) -> DVec2 {
        let positions = || self.bones.iter().map(|bone| bone.position);
        (positions().fold(DVec2::MAX, DVec2::min) + positions().fold(DVec2::MIN, DVec2::max)) / 2.0
    }

    /// The slot that each slot hangs from, or `None` for the entity.
    pub fn parent_slots(&self) -> Vec<Option<usize>> {
        // For each bone, the slot that has its name.
        let mut primaries = vec![None; self.bones.len()];
        for (index, slot) in self.slots.iter().enumerate() {
            if slot.name.name == self.bones[slot.bone].name.name {
                primaries[slot.bone].get_or_insert(index);
            }
        }
        // In a flat rig, a slot can hang only from another slot of its own bone.
        let bone_above = |&bone: &usize| if self.nested { self.bones[bone].parent } else { None };
        let mut parents = Vec::with_capacity(self.slots.len());
        for (index, slot) in self.slots.iter().enumerate() {
            let chain = std::iter::successors(Some(slot.bone), bone_above);
            parents.push(chain.filter_map(|bone| primaries[bone]).find(|&primary| primary != index));
        }
        parents
    }
}

/// Every item, unless one failed. It visits them all, so that each failure is reported.
fn all<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    items.collect::<Vec<_>>().into_iter().collect()
}

struct BoneIndex<'a> {
    bones: &'a [Bone],
    by_name: HashMap<&'a str, usize>,
}

impl<'a> BoneIndex<'a> {
    fn of(bones: &'a [Bone]) -> Self {
        // The bones go in backwards, so that the first of a name wins.
        Self { bones, by_name: bones.iter().enumerate().rev().map(|(index, bone)| (&*bone.name.name, index)).collect() }
    }

    fn find(&self, name: &str, place: &Place, context: &Context) -> Option<usize> {
        let unknown = || place.unknown("bone", name, self.bones.iter().map(|bone| &bone.name.name));
        context.report.ok(self.by_name.get(name).copied().ok_or_else(unknown))
    }
}

fn read_bones(nodes: &[Node], context: &Context) -> Option<Vec<Bone>> {
    let keys = Keys::of("a bone", &["name", "parent", "x", "y", "rotation_deg", "scale_x", "scale_y"]);
    let read = |node| {
        let fields = context.fields(node, keys.unlisted(&["pivot"]).unsupported(&["limits"]))?;
        let number = |key, default| fields.optional(key, Node::number).unwrap_or(default);
        let bone = Bone {
            name: fields.required("name", Node::named)?,
            parent: None,
            position: DVec2::new(number("x", 0.0), number("y", 0.0)),
            rotation: number("rotation_deg", 0.0).to_radians(),
            scale: DVec2::new(number("scale_x", 1.0), number("scale_y", 1.0)),
        };
        Some((bone, fields.optional("parent", Node::named)))
    };
    let (mut bones, parents): (Vec<Bone>, Vec<_>) = all(nodes.iter().map(read))?.into_iter().unzip();
    context.check_names("bone", bones.iter().map(|bone| &bone.name));
    let index = BoneIndex::of(&bones);
    let find = |parent: Option<Named>| parent.and_then(|parent| index.find(&parent.name, &parent.place, context));
    let parents: Vec<_> = parents.into_iter().map(find).collect();
    for (bone, parent) in bones.iter_mut().zip(parents) {
        bone.parent = parent;
    }
    let positions = all(bones.iter().map(|bone| {
        let chain = || std::iter::successors(Some(bone), |bone| bone.parent.map(|parent| &bones[parent]));
        if chain().nth(limits::NESTING).is_some() {
            let message = format!(
                "the parents of `{}` form a circle, or pass the limit of {} levels",
                bone.name.name,
                limits::NESTING
            );
            return context
                .report
                .ok(Err(bone.name.place.error(message, "make every chain end in a bone with no parent")));
        }
        Some(chain().map(|bone| bone.position).sum::<DVec2>())
    }))?;
    Some(bones.into_iter().zip(positions).map(|(bone, position)| Bone { position, ..bone }).collect())
}

fn read_slot(node: &Node, bones: &BoneIndex, context: &Context) -> Option<Slot> {
    let fields = context.fields(node, Keys::of("a slot", &["name", "bone", "draw_order", "attachment"]))?;
    let name = fields.required("name", Node::named);
    let bone = fields.required("bone", Node::named)?;
    Some(Slot {
        bone: bones.find(&bone.name, &bone.place, context)?,
        name: name?,
        draw_order: fields.optional("draw_order", Node::number).unwrap_or(0.0),
        attachment: fields.optional("attachment", Node::named),
    })
}
