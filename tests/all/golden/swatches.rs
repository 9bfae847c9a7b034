//! Builds `scenes/art/swatches.glb`: a ball for each feature of a glTF material, in two rows.

use std::f32::consts::{PI, TAU};
use std::io::Cursor;

use serde_json::{Value, json};

use crate::support::glb::Glb;

const COLUMNS: usize = 7;
const AROUND: u16 = 24;
const DOWN: u16 = 12;

fn texture(file: &mut Glb, texel: impl Fn(u32, u32) -> [u8; 4]) -> usize {
    let mut png = Cursor::new(Vec::new());
    image::RgbaImage::from_fn(32, 32, |x, y| texel(x, y).into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let image = json!({"bufferView": file.view(png.get_ref()), "mimeType": "image/png"});
    let source = file.push("images", image);
    file.push("textures", json!({"source": source}))
}

fn materials(file: &mut Glb) -> Vec<(&'static str, Value)> {
    let checks = |file: &mut Glb, a, b| texture(file, move |x, y| if (x / 4 + y / 8) % 2 == 0 { a } else { b });
    let colors = checks(file, [240, 200, 60, 255], [40, 90, 170, 255]);
    let holes = checks(file, [90, 200, 120, 255], [90, 200, 120, 0]);
    let patches = checks(file, [255, 60, 255, 255], [20, 230, 0, 255]);
    let ridges = texture(file, |x, _| [if x % 4 < 2 { 50 } else { 205 }, 128, 230, 255]);
    let plain = |color: [f32; 4], metal: f32, rough: f32| json!({"baseColorFactor": color, "metallicFactor": metal, "roughnessFactor": rough});
    let mapped = |map: Value| json!({"baseColorTexture": map, "metallicFactor": 0});
    let moved = json!({"KHR_texture_transform": {"scale": [2, 2], "offset": [0.1, 0], "rotation": 0.5}});
    let (red, grey, pbr) = ([0.7, 0.08, 0.06, 1.0], [0.6, 0.6, 0.6, 1.0], "pbrMetallicRoughness");
    vec![
        ("matt", json!({pbr: plain(red, 0.0, 1.0)})),
        ("glossy", json!({pbr: plain(red, 0.0, 0.25)})),
        ("metal", json!({pbr: plain([1.0, 0.72, 0.3, 1.0], 1.0, 0.35)})),
        ("metal_map", json!({pbr: {"metallicRoughnessTexture": {"index": patches}}})),
        ("color_map", json!({pbr: mapped(json!({"index": colors}))})),
        ("moved_map", json!({pbr: mapped(json!({"index": colors, "texCoord": 1, "extensions": moved}))})),
        ("vertex_colors", json!({pbr: plain([1.0; 4], 0.0, 0.8)})),
        ("normal_map", json!({pbr: plain(grey, 0.0, 0.5), "normalTexture": {"index": ridges}})),
        ("occlusion", json!({pbr: plain(grey, 0.0, 1.0), "occlusionTexture": {"index": patches}})),
        (
            "emissive",
            json!({pbr: plain([0.02, 0.02, 0.02, 1.0], 0.0, 1.0), "emissiveFactor": [0.5, 0.25, 0.2], "emissiveTexture": {"index": colors},
                   "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2}}}),
        ),
        ("unlit", json!({pbr: plain([0.4, 0.2, 0.7, 1.0], 0.0, 1.0), "extensions": {"KHR_materials_unlit": {}}})),
        ("masked", json!({pbr: mapped(json!({"index": holes})), "alphaMode": "MASK", "doubleSided": true})),
        ("blended", json!({pbr: plain([0.2, 0.6, 0.9, 0.45], 0.0, 0.3), "alphaMode": "BLEND"})),
        (
            "specular_glossiness",
            json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0.9, 0.4, 0.1, 1], "glossinessFactor": 0.5}}}),
        ),
    ]
}

pub fn build() -> Vec<u8> {
    let mut file = Glb::new();
    let grid = (0..=DOWN).flat_map(|row| (0..=AROUND).map(move |column| (row, column)));
    let uvs: Vec<[f32; 2]> = grid
        .clone()
        .map(|(row, column)| [f32::from(column) / f32::from(AROUND), f32::from(row) / f32::from(DOWN)])
        .collect();
    let point = |&[u, v]: &[f32; 2]| {
        [-libm::sinf(u * TAU) * libm::sinf(v * PI), libm::cosf(v * PI), -libm::cosf(u * TAU) * libm::sinf(v * PI)]
    };
    let points: Vec<[f32; 3]> = uvs.iter().map(point).collect();
    let corners = grid.filter(|&(row, column)| row < DOWN && column < AROUND).flat_map(|(row, column)| {
        let (above, below) = (row * (AROUND + 1) + column, (row + 1) * (AROUND + 1) + column);
        [above, below, above + 1, above + 1, below, below + 1].map(|corner| [corner])
    });
    let (indices, positions) = (file.shorts(&corners.collect::<Vec<_>>()), file.floats(&points));
    let (first_set, second_set) = (file.floats(&uvs), file.floats(&Vec::from_iter(uvs.iter().map(|&[u, v]| [v, u]))));
    let rainbow = file.floats(&Vec::from_iter(points.iter().map(|point| point.map(|side| side * side))));
    let mut nodes = Vec::new();
    for (index, (name, material)) in materials(&mut file).into_iter().enumerate() {
        let mut attributes =
            json!({"POSITION": positions, "NORMAL": positions, "TEXCOORD_0": first_set, "TEXCOORD_1": second_set});
        if name == "vertex_colors" {
            attributes["COLOR_0"] = rainbow.into();
        }
        let primitive =
            json!({"attributes": attributes, "indices": indices, "material": file.push("materials", material)});
        let mesh = file.push("meshes", json!({"name": name, "primitives": [primitive]}));
        let at = [(index % COLUMNS) as f32 - 3.0, if index < COLUMNS { 1.5 } else { 0.5 }, 0.0];
        nodes.push(
            file.push("nodes", json!({"name": name, "mesh": mesh, "translation": at, "scale": [0.44, 0.44, 0.44]})),
        );
    }
    file.push("scenes", json!({"nodes": nodes}));
    file.bytes()
}
