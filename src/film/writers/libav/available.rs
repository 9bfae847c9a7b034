//! Which encoder to use, of those that this machine's FFmpeg was built with.

use ffmpeg_next::{codec, encoder};

use crate::base::error::{Error, ErrorKind};
use crate::film::{Codec, Progress};

pub const OPENH264: &str = "libopenh264";
pub const SVT_AV1: &str = "libsvtav1";

/// Each codec's encoders, best first. Fedora's FFmpeg has no x264, and Homebrew's has no libaom. Hardware encoders
/// are left out, because what they write depends on the device and its driver.
const ENCODERS: [(Codec, &[&str]); 8] = [
    (Codec::H264, &["libx264", OPENH264]),
    (Codec::H264Yuv444, &["libx264"]),
    (Codec::Hevc, &["libx265"]),
    (Codec::Av1, &["libaom-av1", SVT_AV1]),
    (Codec::ProRes, &["prores_ks"]),
    (Codec::ProRes4444, &["prores_ks"]),
    (Codec::Vp9, &["libvpx-vp9"]),
    (Codec::Ffv1, &["ffv1"]),
];

/// The name of the best encoder for `codec`. A second choice is told to `progress`.
pub fn choose(codec: Codec, progress: &dyn Progress) -> Result<&'static str, Error> {
    let (_, names) = ENCODERS.into_iter().find(|&(own, _)| own == codec).expect("every codec has a row");
    let Some(chosen) = first_available(names) else {
        return Err(missing(&names.join(" or "), &other_choices()));
    };
    let best = names[0];
    if chosen != best {
        progress.notice(&format!("the FFmpeg libraries have no {best} encoder, so {chosen} is used"));
    }
    Ok(chosen)
}

pub fn find(name: &str) -> Result<codec::codec::Codec, Error> {
    encoder::find_by_name(name).ok_or_else(|| missing(name, "choose another format"))
}

fn first_available(names: &[&'static str]) -> Option<&'static str> {
    names.iter().copied().find(|name| encoder::find_by_name(name).is_some())
}

fn other_choices() -> String {
    let mut codecs = Vec::new();
    for (codec, names) in ENCODERS {
        if first_available(names).is_some() {
            codecs.push(codec.to_string());
        }
    }
    if codecs.is_empty() {
        return "render PNG frames".into();
    }
    format!("choose a codec that they have: {}", codecs.join(", "))
}

fn missing(name: &str, or_else: &str) -> Error {
    let message = format!("the FFmpeg libraries have no {name} encoder; install a build that has it, or {or_else}");
    Error::new(ErrorKind::Environment, message)
}
