//! A shot's nodes, and how a target names one.

use std::collections::HashMap;

use glam::DVec2;

use crate::diagnostic::{Diagnostic, Place};
use crate::motion::property::{Property, Values};
use crate::scene::model::{Body, ROOT, Shot};

/// An index into a shot's nodes. An entity's parts follow its own node, in its rig's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub usize);

impl NodeId {
    pub const CAMERA: Self = Self(0);

    /// The node of a part, when `self` is its entity's.
    pub fn part(self, part: usize) -> Self {
        Self(self.0 + 1 + part)
    }
}

pub struct Node {
    pub path: String,
    /// The camera is its own parent.
    pub parent: NodeId,
    /// Absent for the camera.
    pub entity: Option<usize>,
    /// Absent for an entity's own node.
    pub part: Option<usize>,
    pub rest: Values,
    pub parallax: DVec2,
}

pub struct Tree<'a> {
    shot: &'a Shot,
    pub nodes: Vec<Node>,
    /// Each entity's own node, and then one past the last node.
    roots: Vec<NodeId>,
    by_path: HashMap<String, NodeId>,
}

/// `node` and each of its ancestors below the camera.
pub fn lineage(nodes: &[Node], node: NodeId) -> impl Iterator<Item = NodeId> {
    std::iter::successors(Some(node), |node| Some(nodes[node.0].parent)).take_while(|&node| node != NodeId::CAMERA)
}

impl<'a> Tree<'a> {
    pub fn new(shot: &'a Shot, size: [u32; 2]) -> Self {
        let mut rest = Values::default();
        [rest[Property::X], rest[Property::Y]] = size.map(|side| f64::from(side) / 2.0);
        let camera =
            Node { path: ROOT.into(), parent: NodeId::CAMERA, entity: None, part: None, rest, parallax: DVec2::ONE };
        let (mut nodes, mut roots) = (vec![camera], Vec::new());
        for (index, entity) in shot.entities.iter().enumerate() {
            let root = NodeId(nodes.len());
            roots.push(root);
            let mut rest = Values::from(&entity.rest);
            entity.settings.iter().for_each(|&(property, value)| rest[property] = value);
            nodes.push(Node {
                path: entity.id.name.clone(),
                parent: NodeId::CAMERA,
                entity: Some(index),
                part: None,
                rest,
                parallax: entity.parallax,
            });
            for (number, part) in entity.rig().iter().flat_map(|rig| rig.parts.iter().enumerate()) {
                let parent = part.parent.map_or(root, |parent| root.part(parent));
                nodes.push(Node {
                    path: format!("{}/{}", nodes[parent.0].path, part.name),
                    parent,
                    entity: Some(index),
                    part: Some(number),
                    rest: Values::from(&part.rest),
                    parallax: part.parallax,
                });
            }
        }
        roots.push(NodeId(nodes.len()));
        let by_path = nodes.iter().enumerate().map(|(index, node)| (node.path.clone(), NodeId(index))).collect();
        Self { shot, nodes, roots, by_path }
    }

    pub fn root_of(&self, entity: usize) -> NodeId {
        self.roots[entity]
    }

    /// Every node below `ancestor` within its entity.
    pub fn descendants(&self, ancestor: NodeId) -> impl Iterator<Item = NodeId> {
        let end = self.nodes[ancestor.0].entity.map_or(0, |entity| self.roots[entity + 1].0);
        (ancestor.0 + 1..end).map(NodeId).filter(move |&node| lineage(&self.nodes, node).any(|above| above == ancestor))
    }

    pub fn name_of(&self, node: NodeId) -> &str {
        self.nodes[node.0].path.rsplit('/').next().unwrap_or_default()
    }

    /// The node at `path`, where each step may skip levels so long as only one node fits. It is
    /// `None` inside an entity that could not be read, about which nothing more should be said.
    pub fn find(&self, path: &str, place: &Place) -> Result<Option<NodeId>, Diagnostic> {
        let (first, below) = path.split_once('/').map_or((path, None), |(first, below)| (first, Some(below)));
        let ids = self.shot.entities.iter().map(|entity| &entity.id.name);
        let top = *self.by_path.get(first).ok_or_else(|| place.unknown("entity", first, ids))?;
        if self.nodes[top.0].entity.is_some_and(|entity| matches!(self.shot.entities[entity].body, Body::Unreadable)) {
            return Ok(None);
        }
        match (self.by_path.get(path), below) {
            (Some(&node), _) => Ok(Some(node)),
            (None, below) => self.find_below(top, below.unwrap_or_default(), place).map(Some),
        }
    }

    /// As `find`, for a path that starts at `node`.
    pub fn find_below(&self, node: NodeId, path: &str, place: &Place) -> Result<NodeId, Diagnostic> {
        path.split('/').try_fold(node, |node, name| {
            let owner = &self.nodes[node.0].path;
            let named: Vec<NodeId> = self.descendants(node).filter(|&below| self.name_of(below) == name).collect();
            match (named.iter().find(|below| self.nodes[below.0].parent == node), &named[..]) {
                (Some(&found), _) | (None, &[found]) => Ok(found),
                (None, []) => {
                    let error = place.unknown("part", name, self.descendants(node).map(|below| self.name_of(below)));
                    Err(Diagnostic { message: format!("`{owner}` has no part `{name}`"), ..error })
                }
                (None, several) => {
                    let paths: Vec<&str> = several.iter().map(|below| &*self.nodes[below.0].path).collect();
                    Err(place.error(
                        format!("`{owner}` has several parts called `{name}`"),
                        format!("use one of: {}", paths.join(", ")),
                    ))
                }
            }
        })
    }
}
