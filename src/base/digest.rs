//! How a picture is recognised: by the cache, through a digest that is the same in every process; and
//! from one frame to the next, through a quicker [`Identity`]. [`identified!`] gives both from one list of fields.

use std::hash::Hasher;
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

/// Whether two values in this process are sure to draw alike, so that the sprite of one can serve for the other.
///
/// It is asked of every picture in every frame, so it never reads a shared asset. Every value is the
/// same as itself, even if a file has put a NaN in it.
pub trait Identity {
    fn is_same(&self, other: &Self) -> bool;

    /// Values that are the same must hash alike. Whatever is long may be left out.
    fn hash_identity(&self, state: &mut impl Hasher);
}

/// Gives a struct, or an `enum`, both its digest and its [`Identity`]. Every field and variant must be
/// named, so a new one cannot be forgotten in either.
macro_rules! identified {
    (enum $type:ident { $($variant:ident $(($inner:ident))? $({ $($field:ident),* })?),* $(,)? }) => {
        impl $crate::base::digest::Digestible for $type {
            fn feed(&self, digester: &mut $crate::base::digest::Digester) {
                enum Tag { $($variant),* }
                match self {
                    $(Self::$variant $(($inner))? $({ $($field),* })? => {
                        digester.add(&(Tag::$variant as u8));
                        $(digester.add($inner);)?
                        $($(digester.add($field);)*)?
                    })*
                }
            }
        }

        impl $crate::base::digest::Identity for $type {
            #[inline]
            fn is_same(&self, other: &Self) -> bool {
                match self {
                    $(Self::$variant $(($inner))? $({ $($field),* })? => {
                        matches!(other, Self::$variant { .. })
                            $(&& matches!(other, Self::$variant(theirs) if $inner.is_same(theirs)))?
                            $($(&& matches!(other, Self::$variant { $field: theirs, .. } if $field.is_same(theirs)))*)?
                    })*
                }
            }

            fn hash_identity(&self, state: &mut impl std::hash::Hasher) {
                enum Tag { $($variant),* }
                match self {
                    $(Self::$variant $(($inner))? $({ $($field),* })? => {
                        state.write_u8(Tag::$variant as u8);
                        $($inner.hash_identity(state);)?
                        $($($field.hash_identity(state);)*)?
                    })*
                }
            }
        }
    };
    ($type:ident { $($field:ident),* }) => {
        $crate::base::digest::digestible!($type { $($field),* });

        impl $crate::base::digest::Identity for $type {
            #[inline]
            fn is_same(&self, other: &Self) -> bool {
                $(self.$field.is_same(&other.$field))&&*
            }

            #[inline]
            fn hash_identity(&self, state: &mut impl std::hash::Hasher) {
                $(self.$field.hash_identity(state);)*
            }
        }
    };
}

pub(crate) use identified;

/// For an asset that is loaded once and then shared through an [`Arc`], which keeps its address from
/// being used again.
macro_rules! identified_by_address {
    ($type:ty) => {
        impl $crate::base::digest::Identity for $type {
            #[inline]
            fn is_same(&self, other: &Self) -> bool {
                std::ptr::eq(self, other)
            }

            #[inline]
            fn hash_identity(&self, state: &mut impl std::hash::Hasher) {
                std::ptr::hash(self, state);
            }
        }
    };
}

pub(crate) use identified_by_address;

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

identified!(Rect { min, max });
identified!(PixelRect { left, top, right, bottom });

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
        for item in self {
            item.feed(digester);
        }
    }
}

impl<T: Digestible> Digestible for Vec<T> {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.len());
        for item in self {
            item.feed(digester);
        }
    }
}

impl<T: Digestible> Digestible for Option<T> {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.is_some());
        if let Some(value) = self {
            value.feed(digester);
        }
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

/// Gives each type the identity of a plain key that is made from it.
macro_rules! identified_by_key {
    ($($($type:ty),* => $key:expr;)*) => {$($(
        impl Identity for $type {
            #[inline]
            fn is_same(&self, other: &Self) -> bool {
                let key: fn(&Self) -> _ = $key;
                key(self) == key(other)
            }

            #[inline]
            fn hash_identity(&self, state: &mut impl Hasher) {
                let key: fn(&Self) -> _ = $key;
                std::hash::Hash::hash(&key(self), state);
            }
        }
    )*)*};
}

identified_by_key! {
    bool, u8, u32, u64, usize, i32 => |&value| value;
    // Flat art is placed in double precision, and is compared bit for bit.
    f64 => |number| number.to_bits();
    DVec2 => |vector| vector.to_array().map(f64::to_bits);
    DAffine2 => |matrix| matrix.to_cols_array().map(f64::to_bits);
    // The 3D layer is posed in single precision.
    f32 => |&number| bits_with_one_zero(number);
    Vec3, Vec4 => |vector| vector.to_array().map(bits_with_one_zero);
    Affine3A, Mat4 => |matrix| matrix.to_cols_array().map(bits_with_one_zero);
}

/// The bits of `number`, with -0 taken for 0. A motion at a weight of zero leaves either sign in a
/// pose, and that must not cost a held frame its sprite.
#[inline]
fn bits_with_one_zero(number: f32) -> u32 {
    if number == 0.0 { 0 } else { number.to_bits() }
}

impl<T: Identity, const N: usize> Identity for [T; N] {
    #[inline]
    fn is_same(&self, other: &Self) -> bool {
        self.iter().zip(other).all(|(own, theirs)| own.is_same(theirs))
    }

    #[inline]
    fn hash_identity(&self, state: &mut impl Hasher) {
        for item in self {
            item.hash_identity(state);
        }
    }
}

impl<T: Identity> Identity for Vec<T> {
    fn is_same(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().zip(other).all(|(own, theirs)| own.is_same(theirs))
    }

    /// The items are left out, since a pose has hundreds and the pictures of one frame differ in other fields.
    fn hash_identity(&self, state: &mut impl Hasher) {
        state.write_usize(self.len());
    }
}

impl<T: Identity> Identity for Option<T> {
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Some(own), Some(theirs)) => own.is_same(theirs),
            (None, None) => true,
            _ => false,
        }
    }

    fn hash_identity(&self, state: &mut impl Hasher) {
        if let Some(value) = self {
            value.hash_identity(state);
        }
    }
}

impl<T: Identity> Identity for Box<T> {
    fn is_same(&self, other: &Self) -> bool {
        T::is_same(self, other)
    }

    fn hash_identity(&self, state: &mut impl Hasher) {
        T::hash_identity(self, state);
    }
}

impl<T: Identity> Identity for Arc<T> {
    #[inline]
    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(self, other) || T::is_same(self, other)
    }

    #[inline]
    fn hash_identity(&self, state: &mut impl Hasher) {
        T::hash_identity(self, state);
    }
}

#[cfg(test)]
mod tests {
    use std::hash::DefaultHasher;

    use super::*;

    struct Shared(u8);

    impl Digestible for Shared {
        fn feed(&self, digester: &mut Digester) {
            digester.add(&self.0);
        }
    }

    identified_by_address!(Shared);

    #[derive(Clone)]
    enum Kind {
        Empty,
        One(u8),
        Two { first: u8, second: u8 },
    }

    identified! { enum Kind { Empty, One(value), Two { first, second } } }

    #[derive(Clone)]
    struct Sample {
        asset: Arc<Shared>,
        flat: f64,
        pose: Vec<f32>,
        kind: Option<Kind>,
    }

    identified!(Sample { asset, flat, pose, kind });

    fn sample() -> Sample {
        Sample { asset: Arc::new(Shared(1)), flat: 0.0, pose: vec![0.0], kind: None }
    }

    #[track_caller]
    fn assert_same(a: &Sample, b: &Sample) {
        let hash = |sample: &Sample| {
            let mut state = DefaultHasher::new();
            sample.hash_identity(&mut state);
            state.finish()
        };
        assert!(a.is_same(b));
        assert_eq!(hash(a), hash(b));
    }

    #[test]
    fn every_field_and_variant_changes_both_the_digest_and_the_identity() {
        let first = sample();
        let mut samples = vec![
            first.clone(),
            Sample { asset: Arc::new(Shared(2)), ..first.clone() },
            Sample { flat: 1.0, ..first.clone() },
            Sample { pose: vec![1.0], ..first.clone() },
            Sample { pose: vec![0.0, 0.0], ..first.clone() },
        ];
        let two = |first, second| Kind::Two { first, second };
        for kind in [Kind::Empty, Kind::One(0), Kind::One(1), two(0, 0), two(1, 0), two(0, 1)] {
            samples.push(Sample { kind: Some(kind), ..first.clone() });
        }
        for (index, a) in samples.iter().enumerate() {
            assert_same(a, &a.clone());
            for b in &samples[..index] {
                assert!(!a.is_same(b) && !b.is_same(a), "sample {index}");
                assert_ne!(a.digest(), b.digest(), "sample {index}");
            }
        }
    }

    #[test]
    fn an_asset_loaded_twice_has_one_digest_and_two_identities() {
        assert_eq!(sample().digest(), sample().digest());
        assert!(!sample().is_same(&sample()));
    }

    #[test]
    fn a_value_with_a_nan_is_the_same_as_its_copy() {
        let broken = Sample { flat: f64::NAN, pose: vec![f32::NAN], ..sample() };
        assert_same(&broken, &broken.clone());
    }

    #[test]
    fn the_sign_of_a_zero_counts_in_flat_art_and_not_in_a_pose() {
        let first = sample();
        assert_same(&first, &Sample { pose: vec![-0.0], ..first.clone() });
        assert!(!first.is_same(&Sample { flat: -0.0, ..first.clone() }));
    }
}
