//! A canvas in the layout that an encoder takes.

use std::borrow::Cow;

use ffmpeg_next::format::Pixel as Layout;
use ffmpeg_next::frame;

use crate::raster::{Canvas, PixelFormat, chroma_of, luma_of};

/// How many pixels past the edge of the art its colours are carried. That covers a codec's block.
const BLEED: u8 = 32;

pub fn drawn_as(layout: Layout) -> PixelFormat {
    if layout == Layout::YUV420P { PixelFormat::Yuv420 } else { PixelFormat::Rgba }
}

pub fn is_rgb(layout: Layout) -> bool {
    matches!(layout, Layout::BGRA | Layout::BGRZ)
}

pub fn fill(frame: &mut frame::Video, canvas: &Canvas) {
    match frame.format() {
        Layout::YUV420P => copy_planes(frame, &canvas.bytes),
        Layout::BGRA | Layout::BGRZ => {
            let stride = frame.stride(0);
            let rows = canvas.bytes.as_chunks().0.chunks(canvas.size[0] as usize);
            for (row, target) in rows.zip(frame.data_mut(0).chunks_mut(stride)) {
                for (&[r, g, b, a], target) in row.iter().zip(target.as_chunks_mut().0) {
                    *target = [b, g, r, a];
                }
            }
        }
        Layout::YUV444P | Layout::YUVA420P => convert::<1>(frame, canvas, 8),
        _ => convert::<2>(frame, canvas, 10),
    }
}

/// Whether `frame` already holds `canvas`. Both are 4:2:0.
pub fn is_same(frame: &frame::Video, canvas: &Canvas) -> bool {
    let mut source = &canvas.bytes[..];
    for plane in 0..3 {
        let width = frame.plane_width(plane) as usize;
        let (rows, rest) = source.split_at(width * frame.plane_height(plane) as usize);
        let mut pairs = rows.chunks_exact(width).zip(frame.data(plane).chunks(frame.stride(plane)));
        if pairs.any(|(row, held)| *row != held[..width]) {
            return false;
        }
        source = rest;
    }
    true
}

fn copy_planes(frame: &mut frame::Video, mut source: &[u8]) {
    for plane in 0..3 {
        let width = frame.plane_width(plane) as usize;
        let height = frame.plane_height(plane) as usize;
        let stride = frame.stride(plane);
        let (rows, rest) = source.split_at(width * height);
        for (row, target) in rows.chunks_exact(width).zip(frame.data_mut(plane).chunks_mut(stride)) {
            target[..width].copy_from_slice(row);
        }
        source = rest;
    }
}

/// To planes of YUV and perhaps alpha, with samples of `depth` bits in `BYTES` bytes.
fn convert<const BYTES: usize>(frame: &mut frame::Video, canvas: &Canvas, depth: u32) {
    let [width, height] = canvas.size.map(|side| side as usize);
    let has_alpha = frame.planes() == 4;
    let mut pixels = Cow::Borrowed(canvas.bytes.as_chunks::<4>().0);
    if has_alpha {
        bleed(pixels.to_mut(), width);
    }
    let pixels = &*pixels;
    let across = width / frame.plane_width(1) as usize;
    let down = height / frame.plane_height(1) as usize;
    let chroma = |x: usize, y: usize| {
        // In a block of fewer than four, pixels count more than once.
        let corners = [0, across - 1, (down - 1) * width, (down - 1) * width + across - 1];
        let block = corners.map(|offset| pixels[y * down * width + x * across + offset]);
        chroma_of([0, 1, 2].map(|channel| block.iter().map(|pixel| u32::from(pixel[channel])).sum()), depth)
    };
    write_plane::<BYTES>(frame, 0, |x, y| luma_of(pixels[y * width + x], depth));
    write_plane::<BYTES>(frame, 1, |x, y| chroma(x, y)[0]);
    write_plane::<BYTES>(frame, 2, |x, y| chroma(x, y)[1]);
    if has_alpha {
        // Decoders narrow alpha by rounding, so only what is solid takes the very top of the range.
        let widened = |alpha: u8| if alpha == 255 { (1 << depth) - 1 } else { u16::from(alpha) << (depth - 8) };
        write_plane::<BYTES>(frame, 3, |x, y| widened(pixels[y * width + x][3]));
    }
}

fn write_plane<const BYTES: usize>(frame: &mut frame::Video, plane: usize, sample: impl Fn(usize, usize) -> u16) {
    let stride = frame.stride(plane);
    let width = frame.plane_width(plane) as usize;
    for (y, row) in frame.data_mut(plane).chunks_mut(stride).enumerate() {
        for (x, target) in row.as_chunks_mut::<BYTES>().0[..width].iter_mut().enumerate() {
            target.copy_from_slice(&sample(x, y).to_le_bytes()[..BYTES]);
        }
    }
}

/// Gives clear pixels the colour of the nearest that is not. They are black otherwise, which a lossy
/// codec would smear into a dark rim around the art.
fn bleed(pixels: &mut [[u8; 4]], width: usize) {
    let mut distances: Vec<u8> = pixels.iter().map(|pixel| if pixel[3] == 0 { BLEED } else { 0 }).collect();
    // Colour spreads right and down, and then does so again with the picture turned half round.
    for _ in 0..2 {
        for start in (0..pixels.len()).step_by(width) {
            for at in start..start + width {
                let left = if at > start { Some(at - 1) } else { None };
                let above = at.checked_sub(width);
                for from in [left, above].into_iter().flatten() {
                    if distances[from] + 1 < distances[at] {
                        let [r, g, b, _] = pixels[from];
                        pixels[at] = [r, g, b, 0];
                        distances[at] = distances[from] + 1;
                    }
                }
            }
        }
        pixels.reverse();
        distances.reverse();
    }
}
