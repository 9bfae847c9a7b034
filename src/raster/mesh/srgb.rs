//! Linear light to sRGB.

use fearless_simd::prelude::*;

use super::lanes::Floats;

/// A polynomial in the square root, within a fifth of a level of the standard's curve.
#[inline(always)]
pub fn to_srgb<S: Simd>(linear: Floats<S>) -> Floats<S> {
    let root = linear.sqrt();
    let curve = ((((root * 0.490_704_57 - 1.529_069_3) * root + 1.914_927) * root - 1.341_338_4) * root + 1.504_709_7)
        * root
        - 0.039_239_19;
    linear.simd_le(0.003_130_8).select(linear * 12.92, curve.min(1.0))
}
