//! How a scene and its instants are shown to people.

use std::path::Path;

use crate::base::rate::FrameRate;

/// What a scene's output and its baseline are called: its file's name without the extension, or its
/// folder's name for an `an` project.
///
/// ```
/// assert_eq!(pegbar::review::scene_name("films/episode-1.yaml"), "episode-1");
/// ```
pub fn scene_name(scene: impl AsRef<Path>) -> String {
    let scene = scene.as_ref();
    let whole = scene.canonicalize().unwrap_or(scene.into());
    let name = match whole.file_name() {
        Some(name) if name == "scene.md" => whole.parent().and_then(Path::file_name),
        name if whole.is_dir() => name,
        _ => scene.file_stem(),
    };
    name.map_or("film".into(), |name| name.to_string_lossy().into_owned())
}

/// The instant that `frame` shows, in minutes and seconds, such as `1:05.50`.
pub fn clock(rate: FrameRate, frame: u32) -> String {
    let hundredths = (rate.seconds(frame.into()) * 100.0).round() as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}
