//! `VRMC_node_constraint`.

use std::collections::HashMap;

use glam::Vec3;
use serde_json::Value;

use super::{Fault, File, at_most, described, number};
use crate::base::limits;
use crate::model3d::Asset;
use crate::model3d::avatar::{Constraint, ConstraintKind};

const ROLL_AXES: [(&str, Vec3); 3] = [("X", Vec3::X), ("Y", Vec3::Y), ("Z", Vec3::Z)];
const AIM_AXES: [(&str, Vec3); 6] = [
    ("PositiveX", Vec3::X),
    ("NegativeX", Vec3::NEG_X),
    ("PositiveY", Vec3::Y),
    ("NegativeY", Vec3::NEG_Y),
    ("PositiveZ", Vec3::Z),
    ("NegativeZ", Vec3::NEG_Z),
];

pub fn read(file: &File, asset: &Asset) -> Result<Vec<Constraint>, Fault> {
    let mut constraints = Vec::new();
    for (own, &node) in file.root.nodes.iter().zip(file.places) {
        let Some(extension) = own.extensions.as_ref().and_then(|all| all.others.get("VRMC_node_constraint")) else {
            continue;
        };
        let [roll, aim, rotation] = ["roll", "aim", "rotation"].map(|key| &extension["constraint"][key]);
        let (kind, table) = if roll.is_object() {
            (ConstraintKind::Roll(axis(&roll["rollAxis"], &ROLL_AXES)?), roll)
        } else if aim.is_object() {
            (ConstraintKind::Aim(axis(&aim["aimAxis"], &AIM_AXES)?), aim)
        } else if rotation.is_object() {
            (ConstraintKind::Rotation, rotation)
        } else {
            return Err(Fault::Unsound(format!("no `roll`, `aim` or `rotation` on `{}`", asset.nodes[node].name)));
        };
        let weight = number(table, "weight", 1.0)?.clamp(0.0, 1.0);
        constraints.push(Constraint { node, source: file.node(&table["source"])?, kind, weight });
    }
    at_most(constraints.len(), limits::CONSTRAINTS, "node constraints")?;
    in_order(&constraints, asset)
}

fn axis(value: &Value, axes: &[(&str, Vec3)]) -> Result<Vec3, Fault> {
    match axes.iter().find(|(name, _)| value == name) {
        Some(&(_, axis)) => Ok(axis),
        None => Err(Fault::Unsound(format!("{} where an axis such as `{}` should be", described(value), axes[0].0))),
    }
}

/// Puts each after those whose results it reads.
fn in_order(constraints: &[Constraint], asset: &Asset) -> Result<Vec<Constraint>, Fault> {
    let on_node: HashMap<usize, usize> = constraints.iter().enumerate().map(|(index, own)| (own.node, index)).collect();
    let mut readers = vec![Vec::new(); constraints.len()];
    let mut awaited = vec![0; constraints.len()];
    for (index, own) in constraints.iter().enumerate() {
        // An aim reads two places in the model, which whatever is above them moves. The others read one rotation.
        let read: Vec<usize> = match own.kind {
            ConstraintKind::Aim(_) if own.source != own.node => {
                let above = asset.lineage(own.source).skip(1).chain(asset.lineage(own.node));
                above.filter(|&node| node != own.node).collect()
            }
            _ => vec![own.source],
        };
        for &other in read.iter().filter_map(|node| on_node.get(node)) {
            readers[other].push(index);
            awaited[index] += 1;
        }
    }
    let mut ready: Vec<usize> = (0..constraints.len()).filter(|&index| awaited[index] == 0).collect();
    let mut ordered = Vec::new();
    while let Some(index) = ready.pop() {
        ordered.push(constraints[index]);
        for &reader in &readers[index] {
            awaited[reader] -= 1;
            if awaited[reader] == 0 {
                ready.push(reader);
            }
        }
    }
    match awaited.iter().position(|&count| count > 0) {
        Some(index) => {
            let name = &asset.nodes[constraints[index].node].name;
            Err(Fault::Unsound(format!("a circle of sources, on which `{name}` depends")))
        }
        None => Ok(ordered),
    }
}
