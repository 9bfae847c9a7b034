//! Bends the art of a chain of parts, so that it curves instead of hinging.

use super::Pose;
use crate::rig2d::rig::Drawing;
use crate::stage::Stage;
use crate::stage::tree::NodeId;

/// The chains of a shot that bend.
pub struct Chains;

impl Stage {
    /// `drawing`, which `node` shows, bent as `pose` has its chain. It is `None` for art that stays as it is.
    pub(in crate::stage) fn flexed(&self, _node: NodeId, _drawing: &Drawing, _pose: &Pose) -> Option<Drawing> {
        None
    }
}
