//! A shot's nodes, and how a target names one.

use std::cell::OnceCell;
use std::collections::HashMap;

use glam::DVec2;

use crate::base::diagnostic::{Diagnostic, Place};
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
    by_id: HashMap<&'a str, NodeId>,
    /// Made only for an entity with too many parts to search, such as a page of text.
    by_path: OnceCell<HashMap<String, NodeId>>,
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
        let mut nodes = vec![camera];
        let mut roots = Vec::new();
        nodes.reserve(shot.entities.iter().map(|entity| 1 + entity.rig().map_or(0, |rig| rig.parts.len())).sum());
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
                    path: [&nodes[parent.0].path, "/", &part.name].concat(),
                    parent,
                    entity: Some(index),
                    part: Some(number),
                    rest: Values::from(&part.rest),
                    parallax: part.parallax,
                });
            }
        }
        roots.push(NodeId(nodes.len()));
        let ids = shot.entities.iter().map(|entity| entity.id.name.as_str()).zip(roots.iter().copied());
        let by_id = [(ROOT, NodeId::CAMERA)].into_iter().chain(ids).collect();
        Self { shot, nodes, roots, by_id, by_path: OnceCell::new() }
    }

    /// The part of the entity `top` whose whole path this is.
    fn at_path(&self, top: NodeId, path: &str) -> Option<NodeId> {
        const MOST_SEARCHED: usize = 200;
        let parts = top.0 + 1..self.roots[self.nodes[top.0].entity? + 1].0;
        if parts.len() <= MOST_SEARCHED {
            return parts.rev().find(|&part| self.nodes[part].path == path).map(NodeId);
        }
        let paths = || self.nodes.iter().enumerate().map(|(index, node)| (node.path.clone(), NodeId(index))).collect();
        self.by_path.get_or_init(paths).get(path).copied()
    }

    pub fn root_of(&self, entity: usize) -> NodeId {
        self.roots[entity]
    }

    /// Every node below `ancestor` within its entity.
    pub fn descendants(&self, ancestor: NodeId) -> impl Iterator<Item = NodeId> {
        self.after(ancestor).filter(move |&node| self.is_below(node, ancestor))
    }

    /// The rest of the nodes of its entity.
    fn after(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        (node.0 + 1..self.nodes[node.0].entity.map_or(0, |entity| self.roots[entity + 1].0)).map(NodeId)
    }

    fn is_below(&self, node: NodeId, ancestor: NodeId) -> bool {
        lineage(&self.nodes, node).any(|above| above == ancestor)
    }

    pub fn name_of(&self, node: NodeId) -> &str {
        self.nodes[node.0].path.rsplit('/').next().unwrap_or_default()
    }

    /// The node at `path`, where each step may skip levels so long as only one node fits. It is
    /// `None` inside an entity that could not be read, about which nothing more should be said.
    pub fn find(&self, path: &str, place: &Place) -> Result<Option<NodeId>, Diagnostic> {
        let (first, below) = path.split_once('/').map_or((path, None), |(first, below)| (first, Some(below)));
        let ids = self.shot.entities.iter().map(|entity| &entity.id.name);
        let top = *self.by_id.get(first).ok_or_else(|| place.unknown("entity", first, ids))?;
        if self.nodes[top.0].entity.is_some_and(|entity| matches!(self.shot.entities[entity].body, Body::Unreadable)) {
            return Ok(None);
        }
        let Some(below) = below else { return Ok(Some(top)) };
        // A card is an entity of its own, whose id is `ID/card`.
        let whole = self.by_id.get(path).copied().or_else(|| self.at_path(top, path));
        whole.map_or_else(|| self.find_below(top, below, place), Ok).map(Some)
    }

    /// As `find`, for a path that starts at `node`.
    pub fn find_below(&self, node: NodeId, path: &str, place: &Place) -> Result<NodeId, Diagnostic> {
        path.split('/').try_fold(node, |node, name| {
            let owner = &self.nodes[node.0].path;
            let is_named = |below: &NodeId| self.nodes[below.0].path.ends_with(name) && self.name_of(*below) == name;
            let named: Vec<NodeId> =
                self.after(node).filter(is_named).filter(|&below| self.is_below(below, node)).collect();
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
