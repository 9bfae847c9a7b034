//! FBX materials, which ufbx has already mapped from each program's own shaders.

use glam::{Affine2, Vec2, Vec3};

use crate::skeletal::images::{Textures, read_linked};
use crate::skeletal::{Alpha, Map, Material, Source, Wrap};

/// The file's materials, and then one for faces that have none.
pub fn read_all(scene: &ufbx::Scene, source: &Source) -> Vec<Material> {
    let mut textures = Textures::default();
    // FBX has no word for one-sided, and its models are built to be seen from both.
    let default = Material { double_sided: true, ..Material::plain(Vec3::splat(0.7)) };
    let materials = scene.materials.iter().map(|own| {
        let (pbr, mut map) =
            (&own.pbr, |slot: &ufbx::MaterialMap, is_color| map(slot, is_color, &mut textures, source));
        let number =
            |slot: &ufbx::MaterialMap, default| if slot.has_value { slot.value_vec4.x as f32 } else { default };
        let color = |slot: &ufbx::MaterialMap| {
            Vec3::new(slot.value_vec4.x as f32, slot.value_vec4.y as f32, slot.value_vec4.z as f32)
        };
        let (color_map, emissive_map) = (map(&pbr.base_color, true), map(&pbr.emission_color, true));
        let opacity = number(&pbr.opacity, 1.0).clamp(0.0, 1.0);
        let has_holes = color_map.as_ref().is_some_and(|map| !map.texture.is_opaque());
        let is_transparent = pbr.opacity.texture.is_some()
            || own.fbx.transparency_color.texture.is_some()
            || own.fbx.transparency_factor.texture.is_some();
        Material {
            // A texture takes the place of its colour, where glTF would multiply them.
            color: match (
                &color_map,
                pbr.base_color.has_value && color(&pbr.base_color) != Vec3::ZERO || pbr.base_color.texture.is_none(),
            ) {
                (Some(_), _) => Vec3::ONE,
                (None, true) => color(&pbr.base_color),
                (None, false) => default.color.truncate(),
            }
            .extend(opacity),
            // Blender writes its metalness where other programs write a Phong shader's reflection.
            metallic: if own.features.pbr.enabled && own.shader_type != ufbx::ShaderType::BlenderPhong {
                number(&pbr.metalness, 0.0)
            } else {
                0.0
            },
            roughness: number(&pbr.roughness, default.roughness).clamp(0.35, 1.0),
            emissive: emissive_map.as_ref().map_or(color(&pbr.emission_color), |_| Vec3::ONE)
                * number(&pbr.emission_factor, 1.0),
            normal_map: map(&pbr.normal_map, false).map(|map| (map, 1.0)),
            alpha: if opacity < 1.0 || (has_holes && is_transparent) { Alpha::Blend } else { Alpha::Opaque },
            color_map,
            emissive_map,
            ..default.clone()
        }
    });
    materials.chain([default.clone()]).collect()
}

fn map(slot: &ufbx::MaterialMap, is_color: bool, textures: &mut Textures, source: &Source) -> Option<Map> {
    let own = slot.texture.as_ref()?.file_textures.first()?;
    let paths = [&*own.relative_filename, &*own.absolute_filename];
    let read = || if own.content.is_empty() { read_linked(&paths, source) } else { Some(own.content.to_vec()) };
    let texture = textures.get((own.file_index as usize, is_color), paths[0], source, read)?;
    let ufbx::Transform { translation, scale, .. } = own.uv_transform;
    let moved = Affine2::from_translation(Vec2::new(translation.x as f32, translation.y as f32))
        * Affine2::from_scale(Vec2::new(scale.x as f32, scale.y as f32));
    let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
    let wrap =
        [own.wrap_u, own.wrap_v].map(|mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
    Some(Map { texture, set: 0, transform: flip * moved * flip, wrap, blocky: false })
}
