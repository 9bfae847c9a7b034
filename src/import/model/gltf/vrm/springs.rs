//! A VRM's spring bones and their colliders: `VRMC_springBone`, or version 0's `secondaryAnimation`.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Affine3A, Vec3};
use serde_json::Value;

use super::{Fault, File, at_most, index, is_nothing, list, number, numbers, unity_vector};
use crate::base::limits;
use crate::model3d::avatar::{SpringCollider, SpringJoint};
use crate::model3d::{Asset, LocalPose};

/// Metres by which version 0 carries on a bone that has no child.
const LAST_BONE: f32 = 0.07;

struct Reader<'a> {
    file: &'a File<'a>,
    asset: &'a Asset,
    /// From each node's space to the model's, at rest.
    rest: Vec<Affine3A>,
    /// By node. The first spring to claim a node keeps it.
    joints: BTreeMap<usize, SpringJoint>,
    colliders: Vec<SpringCollider>,
    /// Joints and colliders that have been paired.
    pairs: usize,
}

pub fn read(file: &File, asset: &Asset) -> Result<(Vec<SpringJoint>, Vec<SpringCollider>), Fault> {
    let newer = file.extension("VRMC_springBone");
    let Some(table) = newer.or(file.version_0().map(|vrm| &vrm["secondaryAnimation"])) else {
        return Ok(Default::default());
    };
    let rest = asset.place(&LocalPose::rest(asset), Affine3A::IDENTITY).nodes;
    let mut reader = Reader { file, asset, rest, joints: BTreeMap::new(), colliders: Vec::new(), pairs: 0 };
    if newer.is_some() {
        reader.version_1(table)?;
    } else {
        reader.version_0(table)?;
    }
    at_most(reader.colliders.len(), limits::SPRING_JOINTS, "colliders for its spring bones")?;
    Ok((reader.joints.into_values().collect(), reader.colliders))
}

impl Reader<'_> {
    fn version_1(&mut self, table: &Value) -> Result<(), Fault> {
        for collider in list(table, "colliders")? {
            let capsule = &collider["shape"]["capsule"];
            let shape = if capsule.is_object() { capsule } else { &collider["shape"]["sphere"] };
            let offset = numbers(shape, "offset", [0.0; 3])?;
            let tail = if capsule.is_object() { numbers(shape, "tail", [0.0; 3])? } else { offset };
            self.colliders.push(SpringCollider {
                node: self.file.node(&collider["node"])?,
                ends: [offset.into(), tail.into()],
                radius: number(shape, "radius", 0.0)?.max(0.0),
            });
        }
        let groups = list(table, "colliderGroups")?;
        for spring in list(table, "springs")? {
            let mut colliders = Vec::new();
            for group in list(spring, "colliderGroups")? {
                for collider in list(&groups[index(group, groups.len(), "collider group")?], "colliders")? {
                    self.pair(1)?;
                    colliders.push(index(collider, self.colliders.len(), "collider")?);
                }
            }
            let centre = self.centre(spring)?;
            // The last of the list is only the end of the one before it.
            for pair in list(spring, "joints")?.windows(2) {
                let joint = &pair[0];
                let node = self.file.node(&joint["node"])?;
                let next = self.file.node(&pair[1]["node"])?;
                if next == node || !self.asset.is_within(next, node) {
                    let [node, next] = [node, next].map(|node| &self.asset.nodes[node].name);
                    return Err(Fault::Unsound(format!("a chain in which `{next}` does not hang from `{node}`")));
                }
                let down = Vec3::from(numbers(joint, "gravityDir", [0.0, -1.0, 0.0])?);
                self.add(SpringJoint {
                    node,
                    tail: self.rest[node].inverse().transform_point3(self.rest[next].translation.into()),
                    stiffness: number(joint, "stiffness", 1.0)?.max(0.0),
                    drag: number(joint, "dragForce", 0.5)?.clamp(0.0, 1.0),
                    gravity: down * number(joint, "gravityPower", 0.0)?,
                    radius: number(joint, "hitRadius", 0.0)?.max(0.0),
                    colliders: colliders.clone(),
                    centre,
                })?;
            }
        }
        Ok(())
    }

    fn version_0(&mut self, table: &Value) -> Result<(), Fault> {
        let mut groups: Vec<Range<usize>> = Vec::new();
        for group in list(table, "colliderGroups")? {
            let first = self.colliders.len();
            for collider in if is_nothing(&group["node"]) { &[] } else { list(group, "colliders")? } {
                self.colliders.push(SpringCollider {
                    node: self.file.node(&group["node"])?,
                    ends: [unity_vector(&collider["offset"])?; 2],
                    radius: number(collider, "radius", 0.0)?.max(0.0),
                });
            }
            groups.push(first..self.colliders.len());
        }
        for group in list(table, "boneGroups")? {
            let mut colliders = Vec::new();
            for other in list(group, "colliderGroups")?.iter().filter(|other| !is_nothing(other)) {
                let members = groups[index(other, groups.len(), "collider group")?].clone();
                self.pair(members.len())?;
                colliders.extend(members);
            }
            let mut down = Vec3::NEG_Y;
            if !group["gravityDir"].is_null() {
                // The figure has been turned round to face +z, and its gravity turns with it.
                down = unity_vector(&group["gravityDir"])? * Vec3::new(-1.0, 1.0, -1.0);
            }
            let settings = SpringJoint {
                node: 0,
                tail: Vec3::ZERO,
                // The specification spells it so.
                stiffness: number(group, "stiffiness", 1.0)?.max(0.0),
                drag: number(group, "dragForce", 0.4)?.clamp(0.0, 1.0),
                gravity: down * number(group, "gravityPower", 0.0)?,
                radius: number(group, "hitRadius", 0.02)?.max(0.0),
                colliders,
                centre: self.centre(group)?,
            };
            for bone in list(group, "bones")?.iter().filter(|bone| !is_nothing(bone)) {
                self.add_all_under(self.file.node(bone)?, &settings)?;
            }
        }
        Ok(())
    }

    /// In version 0 a bone swings with everything under it, and each points at its first child.
    fn add_all_under(&mut self, first: usize, settings: &SpringJoint) -> Result<(), Fault> {
        let nodes = &self.asset.nodes;
        // A node's descendants follow it in one run, which ends at a node whose parent is before it.
        let mut node = first;
        while node == first || nodes.get(node).is_some_and(|own| own.parent >= Some(first)) {
            let tail = match nodes.get(node + 1) {
                Some(child) if child.parent == Some(node) => child.rest.translation,
                _ => {
                    let above = nodes[node].parent.map_or(Affine3A::IDENTITY, |parent| self.rest[parent]);
                    let onwards = above.transform_vector3(nodes[node].rest.translation).normalize_or_zero();
                    self.rest[node].inverse().transform_vector3(onwards * LAST_BONE)
                }
            };
            self.add(SpringJoint { node, tail, ..settings.clone() })?;
            node += 1;
        }
        Ok(())
    }

    fn centre(&self, spring: &Value) -> Result<Option<usize>, Fault> {
        if is_nothing(&spring["center"]) { Ok(None) } else { self.file.node(&spring["center"]).map(Some) }
    }

    fn add(&mut self, joint: SpringJoint) -> Result<(), Fault> {
        self.pair(joint.colliders.len().max(1))?;
        // A bone of no length has no direction to swing from.
        if joint.tail.try_normalize().is_some() {
            self.joints.entry(joint.node).or_insert(joint);
        }
        at_most(self.joints.len(), limits::SPRING_JOINTS, "spring bones")
    }

    fn pair(&mut self, more: usize) -> Result<(), Fault> {
        self.pairs += more;
        at_most(self.pairs, limits::SPRING_PAIRS, "pairs of a spring bone and a collider")
    }
}
