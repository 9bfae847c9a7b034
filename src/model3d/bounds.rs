//! Boxes in space.

use glam::{Affine3A, Vec3};

/// An axis-aligned box, which may be empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::with)
    }

    pub fn with(self, point: Vec3) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: Vec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    pub fn size(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.max - self.min }
    }

    pub fn centre(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { (self.min + self.max) / 2.0 }
    }

    /// Its eight corners, or none when it is empty.
    pub fn corners(self) -> impl Iterator<Item = Vec3> + Clone {
        let corner =
            move |index: u8| Vec3::select([index & 1 != 0, index & 2 != 0, index & 4 != 0].into(), self.max, self.min);
        (0..if self.is_empty() { 0 } else { 8 }).map(corner)
    }

    pub fn transformed(self, transform: &Affine3A) -> Self {
        Self::around(self.corners().map(|corner| transform.transform_point3(corner)))
    }
}
