//! Hashes of content that are the same in every process, by which the cache knows a picture.

use std::sync::Arc;

use glam::{Affine2, Affine3A, DAffine2, DVec2, Mat4, Vec2, Vec3, Vec4};

use super::color::Color;
use super::geometry::{PixelRect, Rect};

pub type Digest = blake3::Hash;

/// Values that would draw differently must feed different bytes.
pub trait Digestible {
    fn feed(&self, digester: &mut Digester);

    fn digest(&self) -> Digest {
        Digester::default().add(self).finish()
    }
}

#[derive(Default)]
pub struct Digester {
    hasher: blake3::Hasher,
    /// BLAKE3 is several times quicker on long runs than on single numbers.
    waiting: Vec<u8>,
}

impl Digester {
    const RUN: usize = 1 << 16;

    pub fn add(&mut self, value: &(impl Digestible + ?Sized)) -> &mut Self {
        value.feed(self);
        self
    }

    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        self.waiting.extend_from_slice(bytes);
        if self.waiting.len() >= Self::RUN {
            self.hasher.update(&self.waiting);
            self.waiting.clear();
        }
    }

    pub fn finish(&self) -> Digest {
        self.hasher.clone().update(&self.waiting).finalize()
    }
}

/// Makes a struct digestible. Every field must be named, so a new one cannot be forgotten; those
/// after `ignoring` decide no pixel.
macro_rules! digestible {
    ($type:ident { $($field:ident),* } $(ignoring { $($ignored:ident),* })?) => {
        impl $crate::base::digest::Digestible for $type {
            fn feed(&self, digester: &mut $crate::base::digest::Digester) {
                let Self { $($field,)* $($($ignored: _,)*)? } = self;
                $(digester.add($field);)*
            }
        }
    };
}

pub(crate) use digestible;

macro_rules! as_bytes {
    ($($type:ty),*) => {$(
        impl Digestible for $type {
            #[inline]
            fn feed(&self, digester: &mut Digester) {
                digester.bytes(&self.to_le_bytes());
            }
        }
    )*};
}

macro_rules! by_way_of {
    ($($($type:ty),* => $plainer:expr;)*) => {$($(
        impl Digestible for $type {
            fn feed(&self, digester: &mut Digester) {
                let plainer: fn(&Self) -> _ = $plainer;
                digester.add(&plainer(self));
            }
        }
    )*)*};
}

as_bytes!(u8, u16, u32, u64, i32, f32, f64);

by_way_of! {
    usize => |&count| count as u64;
    bool => |&flag| u8::from(flag);
    Color => |color| color.0;
    Vec2, Vec3, Vec4, DVec2 => |vector| vector.to_array();
    Affine2, Affine3A, DAffine2, Mat4 => |matrix| matrix.to_cols_array();
}

digestible!(Rect { min, max });
digestible!(PixelRect { left, top, right, bottom });

impl Digestible for Digest {
    fn feed(&self, digester: &mut Digester) {
        digester.bytes(self.as_bytes());
    }
}

impl Digestible for str {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.len()).bytes(self.as_bytes());
    }
}

impl<T: Digestible, const N: usize> Digestible for [T; N] {
    fn feed(&self, digester: &mut Digester) {
        self.iter().for_each(|item| item.feed(digester));
    }
}

impl<T: Digestible> Digestible for Vec<T> {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.len());
        self.iter().for_each(|item| item.feed(digester));
    }
}

impl<T: Digestible> Digestible for Option<T> {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.is_some());
        self.iter().for_each(|item| item.feed(digester));
    }
}

impl<T: Digestible> Digestible for Box<T> {
    fn feed(&self, digester: &mut Digester) {
        T::feed(self, digester);
    }
}

impl<T: Digestible> Digestible for Arc<T> {
    fn feed(&self, digester: &mut Digester) {
        T::feed(self, digester);
    }
}

impl<A: Digestible, B: Digestible> Digestible for (A, B) {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.0).add(&self.1);
    }
}

impl<A: Digestible, B: Digestible, C: Digestible> Digestible for (A, B, C) {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.0).add(&self.1).add(&self.2);
    }
}
