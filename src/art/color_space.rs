//! Converts pictures to sRGB from the colour space that their files name, with Little CMS.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, RgbaImage};
use lcms2::{CIExyY, CIExyYTRIPLE, ColorSpaceSignature, Flags, Intent, PixelFormat, Profile, ToneCurve, Transform};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace as JpegChannels;
use zune_jpeg::zune_core::options::DecoderOptions;

/// The x and y of white, red, green and blue.
type Chromaticities = [[f64; 2]; 4];

const D65: [f64; 2] = [0.3127, 0.3290];
const REC_709: Chromaticities = [D65, [0.64, 0.33], [0.30, 0.60], [0.15, 0.06]];
const REC_2020: Chromaticities = [D65, [0.708, 0.292], [0.170, 0.797], [0.131, 0.046]];
const DISPLAY_P3: Chromaticities = [D65, [0.680, 0.320], [0.265, 0.690], [0.150, 0.060]];

/// The many profiles that are called sRGB differ from each other by up to this many levels.
const SRGB_TOLERANCE: u8 = 2;

/// Converts pixels with straight alpha from an ICC profile. One that is damaged, or is not for RGB, changes nothing.
pub fn convert_to_srgb(profile: &[u8], pixels: &mut [[u8; 4]]) {
    let Ok(space) = Profile::new_icc(profile).map(ColorSpace) else { return };
    if space.0.color_space() == ColorSpaceSignature::RgbData
        && space.moves_colors() == Some(true)
        && let Some(transform) = space.transform(PixelFormat::RGBA_8, PixelFormat::RGBA_8, Flags::COPY_ALPHA)
    {
        transform.transform_in_place(pixels);
    }
}

/// A space that is not sRGB.
pub struct ColorSpace(Profile);

impl ColorSpace {
    /// `None` for sRGB. As in a browser, that is also assumed when a profile is damaged or is for another kind of picture.
    pub fn of(bytes: &[u8], decoder: &mut impl ImageDecoder) -> Option<Self> {
        let profile = match png::Decoder::new(Cursor::new(bytes)).read_info() {
            Ok(reader) => png_profile(reader.info())?,
            Err(_) => Profile::new_icc(&decoder.icc_profile().ok()??).ok()?,
        };
        let space = Self(profile);
        let is_needed = match space.0.color_space() {
            ColorSpaceSignature::RgbData => space.moves_colors()?,
            ColorSpaceSignature::GrayData => !decoder.color_type().has_color() && space.moves_greys()?,
            ColorSpaceSignature::CmykData => cmyk_decoder(bytes).is_some() && space.cmyk_transform().is_some(),
            _ => false,
        };
        if is_needed { Some(space) } else { None }
    }

    /// `decoder` is for `bytes`. The error is a phrase for a message.
    pub fn decode_to_srgb(&self, bytes: &[u8], decoder: impl ImageDecoder) -> Result<RgbaImage, String> {
        let (width, height) = decoder.dimensions();
        let pixels = if let ColorSpaceSignature::CmykData = self.0.color_space() {
            self.convert_inks(decode_inks(bytes)?)
        } else {
            let image = DynamicImage::from_decoder(decoder).map_err(|cause| cause.to_string())?;
            let has_16_bits = image.color().bytes_per_pixel() > image.color().channel_count();
            match self.0.color_space() {
                ColorSpaceSignature::GrayData => self.convert_greys(image),
                _ if has_16_bits => self.convert_16_bits(image),
                _ => self.convert_8_bits(image.into_rgba8().into_raw()),
            }
        };
        let image = pixels.and_then(|pixels| RgbaImage::from_raw(width, height, pixels));
        image.ok_or_else(|| "its colour profile cannot be applied".into())
    }

    fn transform<From, To>(&self, from: PixelFormat, to: PixelFormat, flags: Flags) -> Option<Transform<From, To>>
    where
        From: bytemuck::Pod,
        To: bytemuck::Pod,
    {
        Transform::new_flags(&self.0, from, &Profile::new_srgb(), to, Intent::Perceptual, flags).ok()
    }

    fn convert_8_bits(&self, mut rgba: Vec<u8>) -> Option<Vec<u8>> {
        let transform =
            self.transform::<[u8; 4], [u8; 4]>(PixelFormat::RGBA_8, PixelFormat::RGBA_8, Flags::COPY_ALPHA)?;
        transform.transform_in_place(rgba.as_chunks_mut().0);
        Some(rgba)
    }

    fn convert_16_bits(&self, image: DynamicImage) -> Option<Vec<u8>> {
        // The optimised way is a coarse table, which bands the shadows of a picture in linear light.
        let flags = Flags::COPY_ALPHA | Flags::NO_OPTIMIZE;
        let transform = self.transform::<[u16; 4], [u8; 4]>(PixelFormat::RGBA_16, PixelFormat::RGBA_8, flags)?;
        let deep = image.into_rgba16().into_raw();
        let mut rgba = vec![0; deep.len()];
        transform.transform_pixels(deep.as_chunks().0, rgba.as_chunks_mut().0);
        Some(rgba)
    }

    /// The sRGB of each of `greys`, which have 16 bits.
    fn colors_of_greys(&self, greys: &[u16]) -> Option<Vec<[u8; 3]>> {
        let transform = self.transform::<u16, [u8; 3]>(PixelFormat::GRAY_16, PixelFormat::RGB_8, Flags::NO_OPTIMIZE)?;
        let mut colors = vec![[0; 3]; greys.len()];
        transform.transform_pixels(greys, &mut colors);
        Some(colors)
    }

    fn convert_greys(&self, image: DynamicImage) -> Option<Vec<u8>> {
        let every_grey: Vec<u16> = (0..=u16::MAX).collect();
        let colors = self.colors_of_greys(&every_grey)?;
        let mut rgba = Vec::new();
        for pixel in image.into_luma_alpha16().pixels() {
            let [grey, alpha] = pixel.0;
            rgba.extend(colors[usize::from(grey)]);
            rgba.push(((u32::from(alpha) + 128) / 257) as u8);
        }
        Some(rgba)
    }

    fn cmyk_transform(&self) -> Option<Transform<[u8; 4], [u8; 4]>> {
        self.transform(PixelFormat::CMYK_8_REV, PixelFormat::RGBA_8, Flags::default())
    }

    fn convert_inks(&self, inks: Vec<u8>) -> Option<Vec<u8>> {
        let mut rgba = vec![255; inks.len()];
        self.cmyk_transform()?.transform_pixels(inks.as_chunks().0, rgba.as_chunks_mut().0);
        Some(rgba)
    }

    /// Whether any colour of a coarse grid differs from sRGB's. `None` if the profile cannot be used.
    fn moves_colors(&self) -> Option<bool> {
        const STEPS: [u8; 6] = [0, 20, 64, 128, 192, 255];
        let mut grid = Vec::new();
        for red in STEPS {
            for green in STEPS {
                for blue in STEPS {
                    grid.extend([red, green, blue, 255]);
                }
            }
        }
        let converted = self.convert_8_bits(grid.clone())?;
        // A pure primary's other channels are where sRGB's curve is steepest, so one stray value says little.
        let strays = grid.iter().zip(converted).filter(|&(&own, srgb)| own.abs_diff(srgb) > SRGB_TOLERANCE);
        Some(strays.count() > grid.len() / 20)
    }

    fn moves_greys(&self) -> Option<bool> {
        let greys: Vec<u16> = (0..=255).map(|grey| grey * 257).collect();
        let colors = self.colors_of_greys(&greys)?;
        Some((0..=255u8).zip(colors).any(|(grey, [_, green, _])| grey.abs_diff(green) > SRGB_TOLERANCE))
    }
}

/// The chunks rank as the PNG specification has them: `cICP`, `iCCP`, `sRGB`, and then `gAMA` with `cHRM`.
fn png_profile(info: &png::Info) -> Option<Profile> {
    if let Some(profile) = info.coding_independent_code_points.and_then(profile_of_code_points) {
        return Some(profile);
    }
    if let Some(icc) = &info.icc_profile {
        return Profile::new_icc(icc).ok();
    }
    if info.srgb.is_some() || (info.gama_chunk.is_none() && info.chrm_chunk.is_none()) {
        return None;
    }
    let mut chromaticities = REC_709;
    if let Some(own) = info.chrm_chunk {
        chromaticities =
            [own.white, own.red, own.green, own.blue].map(|(x, y)| [x, y].map(|part| part.into_value().into()));
    }
    // Programs write a gamma of 2.2 to mean sRGB, whose own curve differs from that only in the shadows.
    let curve = match info.gama_chunk.map(|chunk| 1.0 / f64::from(chunk.into_value())) {
        Some(gamma) if (0.1..10.0).contains(&gamma) && (gamma - 2.2).abs() > 0.05 => ToneCurve::new(gamma),
        _ => srgb_curve()?,
    };
    rgb_profile(chromaticities, &curve)
}

/// The numbers are those of ITU-T H.273. `None` for any that is not listed, such as a high dynamic range.
fn profile_of_code_points(points: png::CodingIndependentCodePoints) -> Option<Profile> {
    let chromaticities = match points.color_primaries {
        1 => REC_709,
        9 => REC_2020,
        12 => DISPLAY_P3,
        _ => return None,
    };
    let curve = match points.transfer_function {
        // Video's curves are shown as sRGB, which is how pegbar's own films are tagged.
        1 | 6 | 13 | 14 | 15 => srgb_curve()?,
        4 => ToneCurve::new(2.2),
        5 => ToneCurve::new(2.8),
        8 => ToneCurve::new(1.0),
        _ => return None,
    };
    rgb_profile(chromaticities, &curve)
}

fn srgb_curve() -> Option<ToneCurve> {
    ToneCurve::new_parametric(4, &[2.4, 1.0 / 1.055, 0.055 / 1.055, 1.0 / 12.92, 0.04045]).ok()
}

fn rgb_profile(chromaticities: Chromaticities, curve: &ToneCurve) -> Option<Profile> {
    let [white, red, green, blue] = chromaticities.map(|[x, y]| CIExyY { x, y, Y: 1.0 });
    Profile::new_rgb(&white, &CIExyYTRIPLE { Red: red, Green: green, Blue: blue }, &[curve; 3]).ok()
}

/// For a JPEG of four inks, a decoder that gives its channels as they are stored. `image` gives only RGB.
fn cmyk_decoder(bytes: &[u8]) -> Option<JpegDecoder<ZCursor<&[u8]>>> {
    let options = DecoderOptions::default().set_strict_mode(false).set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().ok()?;
    let channels = decoder.input_colorspace()?;
    if !matches!(channels, JpegChannels::CMYK | JpegChannels::YCCK) {
        return None;
    }
    decoder.set_options(options.jpeg_set_out_colorspace(channels));
    Some(decoder)
}

/// Cyan, magenta, yellow and black for each pixel. As Adobe's programs store them, 255 is no ink.
fn decode_inks(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let mut decoder = cmyk_decoder(bytes).ok_or("its profile is for inks, and its pixels are not")?;
    let mut inks = decoder.decode().map_err(|cause| cause.to_string())?;
    if decoder.input_colorspace() == Some(JpegChannels::YCCK) {
        // The first three inks are stored as the luma and chroma of their amounts, by JFIF's matrix.
        for pixel in inks.as_chunks_mut::<4>().0 {
            let luma = f32::from(pixel[0]);
            let blue = f32::from(pixel[1]) - 128.0;
            let red = f32::from(pixel[2]) - 128.0;
            let amounts = [luma + 1.402 * red, luma - 0.344_136 * blue - 0.714_136 * red, luma + 1.772 * blue];
            pixel[..3].copy_from_slice(&amounts.map(|amount| 255 - (amount + 0.5) as u8));
        }
    }
    Ok(inks)
}
