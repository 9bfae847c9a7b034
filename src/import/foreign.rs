//! Names the formats that pegbar is often given and cannot open, each with a next step.

use std::path::Path;

use crate::input::has_extension;

pub struct Format {
    /// What a file of it is, to follow "it is".
    pub description: &'static str,
    pub help: &'static str,
    extensions: &'static [&'static str],
    /// What a file of it may begin with.
    signatures: &'static [&'static [u8]],
}

const CONVERT: &str = "convert it to GLB or FBX, as Blender can";
const EXPORT: &str = "open it in that program, and export it as GLB or FBX";

const fn format(
    description: &'static str,
    extensions: &'static [&'static str],
    signatures: &'static [&'static [u8]],
    help: &'static str,
) -> Format {
    Format { description, help, extensions, signatures }
}

const FORMATS: &[Format] = &[
    format("a Wavefront OBJ model", &["obj", "mtl"], &[b"mtllib ", b"v ", b"# Blender"], CONVERT),
    format("an STL model", &["stl"], &[b"solid "], CONVERT),
    format("a PLY model", &["ply"], &[b"ply\n", b"ply\r"], CONVERT),
    format("a USD scene", &["usd", "usda", "usdc", "usdz"], &[b"#usda", b"PXR-USDC"], CONVERT),
    format("a COLLADA (DAE) model", &["dae"], &[], "convert it to GLB or FBX, as Assimp can"),
    format("an Alembic cache", &["abc"], &[b"Ogawa"], CONVERT),
    format("a 3DS model", &["3ds"], &[], "convert it to GLB or FBX, as Assimp can"),
    format("a 3MF model", &["3mf"], &[], "convert it to GLB or FBX, as Assimp can"),
    format("an X3D or VRML model", &["x3d", "wrl"], &[b"#VRML"], "convert it to GLB or FBX, as Assimp can"),
    format(
        "a STEP or IGES model",
        &["step", "stp", "iges", "igs"],
        &[b"ISO-10303"],
        "export it as GLB, as FreeCAD can",
    ),
    format(
        "a MikuMikuDance (PMX, PMD or VMD) file",
        &["pmx", "pmd", "vmd"],
        &[b"PMX ", b"Pmd", b"Vocaloid Motion"],
        "convert it to VRM, GLB or FBX, as Blender can with MMD Tools",
    ),
    format("a Blender file", &["blend", "blend1"], &[b"BLENDER"], EXPORT),
    format("a Maya scene", &["ma", "mb"], &[b"//Maya"], EXPORT),
    format("a 3ds Max scene", &["max"], &[], EXPORT),
    format("a Cinema 4D scene", &["c4d"], &[], EXPORT),
    format("a SketchUp model", &["skp"], &[], EXPORT),
    format("a Blockbench model", &["bbmodel"], &[], EXPORT),
    format("a MagicaVoxel model", &["vox"], &[b"VOX "], "export it as OBJ, and convert that to GLB, as Blender can"),
    format("a VRoid Studio project", &["vroid"], &[], "open it in that program, and export it as VRM"),
    format("a Unity package", &["unitypackage"], &[], "unpack it, and name the FBX inside"),
    format("a Photoshop document", &["psd", "psb"], &[b"8BPS"], "show it in a scene, as a `prop` or a `character`"),
    format("an Illustrator or PDF document", &["ai", "pdf", "eps"], &[b"%PDF"], "save it as SVG"),
    format("an archive", &["zip", "7z", "rar", "tar", "gz"], &[b"PK\x03\x04"], "unpack it, and name the file inside"),
    format(
        "a picture",
        &["png", "jpg", "jpeg", "webp", "tga", "gif", "bmp", "tif", "tiff"],
        &[b"\x89PNG", b"\xff\xd8\xff"],
        "show a PNG, JPEG or WebP in a scene, as a `prop`",
    ),
    format(
        "a sound",
        &["wav", "mp3", "m4a", "aac", "ogg", "opus", "flac"],
        &[],
        "play it in a scene, or ask `ffprobe` what it holds",
    ),
    format("a video", &["mp4", "mov", "webm", "mkv", "avi", "y4m"], &[], "name the scene that it was made from"),
    format("a font", &["ttf", "otf", "ttc", "woff", "woff2"], &[], "name a TTF or OTF in a scene, as a text's `font`"),
];

pub fn by_name(path: &Path) -> Option<&'static Format> {
    FORMATS.iter().find(|format| format.extensions.iter().any(|extension| has_extension(path, extension)))
}

pub fn by_content(bytes: &[u8]) -> Option<&'static Format> {
    FORMATS.iter().find(|format| format.signatures.iter().any(|signature| bytes.starts_with(signature)))
}
