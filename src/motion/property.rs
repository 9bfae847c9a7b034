//! The numeric properties of a node.

use std::ops::{Index, IndexMut};

use glam::{DAffine2, DVec2};

use super::Rest;

macro_rules! properties {
    ($($variant:ident $name:literal $default:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Property { $($variant,)* }

        impl Property {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }

        impl Default for Values {
            fn default() -> Self {
                Self([$($default,)*])
            }
        }
    };
}

properties! {
    X "x" 0.0,
    Y "y" 0.0,
    Rotation "rotation" 0.0,
    ScaleX "scale_x" 1.0,
    ScaleY "scale_y" 1.0,
    Alpha "alpha" 1.0,
    SkewX "skew_x" 0.0,
    SkewY "skew_y" 0.0,
    PivotX "pivot_x" 0.0,
    PivotY "pivot_y" 0.0,
    TintR "tint_r" 1.0,
    TintG "tint_g" 1.0,
    TintB "tint_b" 1.0,
    RotationX "rotation_x" 0.0,
    Perspective "perspective" 1.0,
    PlaneFadeStart "plane_fade_start" 0.0,
    PlaneFadeEnd "plane_fade_end" 0.0,
    Z "z" 0.0,
    Yaw "yaw" 0.0,
    Pitch "pitch" 0.0,
    Roll "roll" 0.0,
    Scale "scale" 1.0,
    ClipSpeed "clip_speed" 1.0,
    Playing "playing" 1.0,
    Intensity "intensity" 1.0,
    DirectionX "direction_x" 0.0,
    DirectionY "direction_y" 0.0,
    DirectionZ "direction_z" 0.0,
    TargetX "target_x" 0.0,
    TargetY "target_y" 0.0,
    TargetZ "target_z" 0.0,
    Fov "fov" 35.0,
    ViewHeight "view_height" 0.0,
    Orbit "orbit" 0.0,
    // What presets lay on top of a model, and a shake on top of the camera. No action names these.
    OffsetX "offset_x" 0.0,
    OffsetY "offset_y" 0.0,
    Rock "rock" 0.0,
    Nod "nod" 0.0,
    Pulse "pulse" 1.0,
    PointL "point_l" 0.0,
    PointR "point_r" 0.0,
}

impl Property {
    /// What a view may pose, and what `pose` always prints for a flat node.
    pub const POSE: [Self; 6] = [Self::X, Self::Y, Self::Rotation, Self::ScaleX, Self::ScaleY, Self::Alpha];
    pub const TINT: [Self; 3] = [Self::TintR, Self::TintG, Self::TintB];
    pub const TILT: [Self; 4] = [Self::RotationX, Self::Perspective, Self::PlaneFadeStart, Self::PlaneFadeEnd];
    pub const POSITION: [Self; 3] = [Self::X, Self::Y, Self::Z];
    pub const DIRECTION: [Self; 3] = [Self::DirectionX, Self::DirectionY, Self::DirectionZ];
    pub const TARGET: [Self; 3] = [Self::TargetX, Self::TargetY, Self::TargetZ];
    pub const JOLT: [Self; 3] = [Self::OffsetX, Self::OffsetY, Self::Rock];
    pub const POINTING: [Self; 2] = [Self::PointL, Self::PointR];
    pub const OF_SOLID: [Self; 9] =
        [Self::X, Self::Y, Self::Z, Self::Yaw, Self::Pitch, Self::Roll, Self::Scale, Self::ClipSpeed, Self::Playing];
    pub const OF_LIGHT: [Self; 7] =
        [Self::X, Self::Y, Self::Z, Self::DirectionX, Self::DirectionY, Self::DirectionZ, Self::Intensity];
    pub const OF_CAMERA: [Self; 9] = [
        Self::X,
        Self::Y,
        Self::Z,
        Self::TargetX,
        Self::TargetY,
        Self::TargetZ,
        Self::Fov,
        Self::ViewHeight,
        Self::Orbit,
    ];

    pub fn default_value(self) -> f64 {
        Values::default()[self]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "rotation_rad" => Some(Self::Rotation),
            _ => Self::ALL.iter().copied().find(|property| property.name() == name),
        }
    }

    /// Whether a flat node has it.
    pub fn is_flat(self) -> bool {
        self < Self::Z
    }

    pub fn is_in_radians(self) -> bool {
        matches!(self, Self::Rotation | Self::SkewX | Self::SkewY | Self::RotationX)
    }

    pub fn is_in_degrees(self) -> bool {
        matches!(self, Self::Yaw | Self::Pitch | Self::Roll | Self::Fov | Self::Orbit)
    }
}

/// Some of the properties.
#[derive(Clone, Copy, Debug, Default)]
pub struct PropertySet(u64);

impl PropertySet {
    pub fn insert(&mut self, property: Property) {
        self.0 |= 1 << property as u32;
    }

    pub fn contains(self, property: Property) -> bool {
        self.0 >> property as u32 & 1 == 1
    }
}

/// A value for every property of one node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Values([f64; Property::ALL.len()]);

impl Values {
    /// From the node's space to its parent's: pivot, then scale, rotate and move.
    pub fn transform(&self) -> DAffine2 {
        use Property::*;
        let (sin_x, cos_x) = libm::sincos(self[Rotation] + self[SkewY]);
        let (sin_y, cos_y) = libm::sincos(self[Rotation] - self[SkewX]);
        let x_axis = DVec2::new(cos_x, sin_x) * self[ScaleX];
        let y_axis = DVec2::new(-sin_y, cos_y) * self[ScaleY];
        let origin = DVec2::new(self[X], self[Y]) - x_axis * self[PivotX] - y_axis * self[PivotY];
        DAffine2::from_cols(x_axis, y_axis, origin)
    }
}

impl Index<Property> for Values {
    type Output = f64;

    fn index(&self, property: Property) -> &f64 {
        &self.0[property as usize]
    }
}

impl IndexMut<Property> for Values {
    fn index_mut(&mut self, property: Property) -> &mut f64 {
        &mut self.0[property as usize]
    }
}

impl From<&Rest> for Values {
    fn from(rest: &Rest) -> Self {
        let mut values = Self::default();
        let pose = [rest.x, rest.y, rest.rotation, rest.scale_x, rest.scale_y, rest.alpha];
        for (property, value) in Property::POSE.into_iter().zip(pose) {
            values[property] = value;
        }
        values[Property::PivotY] = rest.pivot_y;
        values
    }
}

impl Rest {
    pub(crate) fn from_fn(mut value: impl FnMut(Property) -> f64) -> Self {
        let [x, y, rotation, scale_x, scale_y, alpha] = Property::POSE.map(&mut value);
        Self { x, y, rotation, scale_x, scale_y, alpha, pivot_y: value(Property::PivotY) }
    }
}
