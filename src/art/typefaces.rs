//! The bundled fonts. With them a frame never depends on what a machine has installed.

/// The families, in the order of [`face`]'s first argument.
pub const FAMILIES: [&str; 3] = ["sans", "serif", "mono"];

/// Sans, serif and monospace; each regular, bold, slanted, and bold slanted. The first has the widest coverage.
pub const FACES: [fn() -> &'static [u8]; 12] = {
    use dejavu::{sans, sans_mono as mono, serif};
    [
        sans::regular,
        sans::bold,
        sans::oblique,
        sans::bold_oblique,
        serif::regular,
        serif::bold,
        serif::italic,
        serif::bold_italic,
        mono::regular,
        mono::bold,
        mono::oblique,
        mono::bold_oblique,
    ]
};

/// An index into [`FACES`].
pub fn face(family: usize, bold: bool, slanted: bool) -> usize {
    4 * family + 2 * usize::from(slanted) + usize::from(bold)
}
