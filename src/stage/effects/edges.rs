//! Finds whether the camera sees past the edge of a shot's background.

use glam::{DAffine2, DVec2};

use crate::motion::values::FlatValues;
use crate::rig2d::rig::Drawing;
use crate::scene::model::{Entity, FlatKind, FlatSpace};
use crate::stage::Stage;

/// Points round the rim of a frame of `size`, half a pixel inside it.
fn rim(size: [u32; 2]) -> Vec<DVec2> {
    let inner = DVec2::from(size.map(f64::from)) - 1.0;
    let mut points = Vec::new();
    for step in 0..=4 {
        let share = f64::from(step) / 4.0;
        for point in [[share, 0.0], [share, 1.0], [0.0, share], [1.0, share]] {
            points.push(DVec2::from(point) * inner + 0.5);
        }
    }
    points
}

/// Whether every point of the frame's rim lies in the box of one of these drawings, each with its part's transform.
fn covers(drawings: &[(&Drawing, DAffine2)], size: [u32; 2]) -> bool {
    rim(size).into_iter().all(|point| {
        drawings.iter().any(|&(drawing, transform)| {
            let own = (transform * drawing.placement).inverse().transform_point2(point);
            let bounds = drawing.art.bounds();
            bounds.min.cmple(own).all() && own.cmple(bounds.max).all()
        })
    })
}

/// The environments and props that each fill a stage of `size`. There are none if some scenery has no end.
pub fn backgrounds(entities: &[Entity], size: [u32; 2]) -> Vec<usize> {
    let centred = DAffine2::from_translation(DVec2::from(size.map(f64::from)) / 2.0);
    let mut found = Vec::new();
    for (index, entity) in entities.iter().enumerate() {
        let Some(flat) = entity.flat() else { continue };
        if flat.space != FlatSpace::Stage || flat.character.is_some() || flat.kind == FlatKind::Text {
            continue;
        }
        if flat.rig.parts.iter().any(|part| part.period.is_some()) {
            return Vec::new();
        }
        let to_frame = centred * FlatValues::from(&flat.rest).transform();
        let parts = flat.rig.standing(&[]);
        let drawings: Vec<_> =
            parts.iter().filter_map(|part| Some((part.drawing?, to_frame * part.transform))).collect();
        if covers(&drawings, size) {
            found.push(index);
        }
    }
    found
}

impl Stage {
    /// Whether the camera sees past all the scenery, and past these `backgrounds`, at `time`.
    pub fn sees_past(&self, backgrounds: &[usize], time: f64) -> bool {
        let pose = self.pose(time);
        let placed = self.place(&pose, self.size);
        let mut drawings = Vec::new();
        for (entity, actor) in self.actors.iter().enumerate() {
            let Some(actor) = actor else { continue };
            let is_scenery = self.flat_of(actor.root).is_some_and(|flat| flat.kind == FlatKind::Environment);
            if !is_scenery && !backgrounds.contains(&entity) {
                continue;
            }
            for (index, part) in actor.rig.parts.iter().enumerate() {
                let node = actor.root.part(index);
                if let Some(drawing) = part.drawings.get(pose.drawings[node.0]) {
                    drawings.push((drawing, placed[node.0].transform));
                }
            }
        }
        !covers(&drawings, self.size)
    }
}
