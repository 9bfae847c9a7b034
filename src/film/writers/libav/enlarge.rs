//! Doubles the size of a 4:2:0 picture, for drafts that are drawn at half size.

use crate::raster::Canvas;

/// Fills `large` from `small`, which is half as wide and as high.
pub fn enlarge(small: &Canvas, large: &mut Canvas) {
    let [width, height] = small.size.map(|side| side as usize);
    let mut source = &small.bytes[..];
    let mut target = &mut large.bytes[..];
    for [width, height] in [[width, height], [width / 2, height / 2], [width / 2, height / 2]] {
        let (plane, later) = source.split_at(width * height);
        let (doubled, later_doubled) = target.split_at_mut(4 * width * height);
        enlarge_plane(plane, width, doubled);
        source = later;
        target = later_doubled;
    }
}

/// Each new sample lies a quarter of the way from an old one to its neighbour, both across and down.
fn enlarge_plane(plane: &[u8], width: usize, doubled: &mut [u8]) {
    let last_row = plane.len() / width - 1;
    // A row of sums has its end samples twice, so that they have neighbours.
    let mut sums = vec![0u16; width + 2];
    for (y, row) in doubled.chunks_exact_mut(2 * width).enumerate() {
        let neighbour = if y % 2 == 0 { (y / 2).saturating_sub(1) } else { (y / 2 + 1).min(last_row) };
        let near = &plane[y / 2 * width..][..width];
        let far = &plane[neighbour * width..][..width];
        for (sum, (&near, &far)) in sums[1..].iter_mut().zip(near.iter().zip(far)) {
            *sum = three_to_one(near.into(), far.into());
        }
        sums[0] = sums[1];
        sums[width + 1] = sums[width];
        let around = sums.iter().zip(&sums[1..]).zip(&sums[2..]);
        for (pair, ((&left, &own), &right)) in row.as_chunks_mut::<2>().0.iter_mut().zip(around) {
            let first = three_to_one(own, left).wrapping_add(8) >> 4;
            let second = three_to_one(own, right).wrapping_add(8) >> 4;
            *pair = (first | second << 8).to_le_bytes();
        }
    }
}

/// It cannot overflow, and a check for that would keep the loops from being vectorised.
#[inline(always)]
fn three_to_one(near: u16, far: u16) -> u16 {
    near.wrapping_mul(3).wrapping_add(far)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_stays_a_ramp_and_in_its_place() {
        let mut doubled = [0; 12];
        enlarge_plane(&[0, 40, 80], 3, &mut doubled);
        assert_eq!(doubled, [[0, 10, 30, 50, 70, 80]; 2].concat()[..]);
    }
}
