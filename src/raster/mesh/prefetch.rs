//! Asks for memory ahead of its use. A frame's triangles, vertices and shadow maps are far larger than the processor's
//! nearer caches, and are read in an order that it cannot foresee.

use fearless_simd::Simd;

/// Starts to fetch the item at `index`, which may be out of range, and does not wait for it.
#[inline(always)]
pub fn prefetch<S: Simd, T>(simd: S, items: &[T], index: usize) {
    prefetch_address(simd, items.as_ptr().wrapping_add(index).cast());
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch_address<S: Simd>(simd: S, address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    fearless_simd::kernel!(
        #[inline(always)]
        fn fetch(_sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );
    if let Some(sse2) = simd.level().as_sse2() {
        fetch(sse2, address);
    }
}

/// Stable Rust has the instruction only for x86.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn prefetch_address<S: Simd>(_: S, _: *const i8) {}
