//! glTF materials and textures.

use ::gltf::json::material::AlphaMode;
use ::gltf::json::texture::{MagFilter, WrappingMode};
use ::gltf::json::validation::Checked::{self, Valid};
use ::gltf::json::{self, Index, Root};
use glam::{Affine2, Vec2, Vec3, Vec4};
use serde_json::Value;

use super::buffers::{Buffers, data_or_path};
use super::{count_in, item};
use crate::skeletal::images::{Textures, read_linked};
use crate::skeletal::{Alpha, Map, Material, Source, Wrap};

/// The file's materials, and then one for primitives that name none.
pub fn read_all(root: &Root, buffers: &Buffers, source: &Source) -> Result<Vec<Material>, String> {
    let mut reader = Reader { root, buffers, source, textures: Textures::default() };
    // glTF's own default is rough metal, which looks like lead with nothing around it to reflect.
    let default = Material { double_sided: true, ..Material::plain(Vec3::splat(0.7)) };
    root.materials.iter().map(|material| reader.material(material)).chain([Ok(default)]).collect()
}

struct Reader<'a> {
    root: &'a Root,
    buffers: &'a Buffers<'a>,
    source: &'a Source<'a>,
    textures: Textures,
}

fn numbers<const N: usize>(value: &Value, default: [f32; N]) -> [f32; N] {
    std::array::from_fn(|at| value[at].as_f64().map_or(default[at], |number| number as f32))
}

fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |number| number as f32)
}

impl Reader<'_> {
    fn material(&mut self, own: &json::Material) -> Result<Material, String> {
        // As plain JSON, the core's texture references and the extensions' are read alike.
        let all = serde_json::to_value(own).map_err(|error| error.to_string())?;
        let (pbr, extensions) = (&own.pbr_metallic_roughness, &all["extensions"]);
        let (normal, occlusion) = (&all["normalTexture"], &all["occlusionTexture"]);
        let mut material = Material {
            color: pbr.base_color_factor.0.into(),
            metallic: pbr.metallic_factor.0,
            roughness: pbr.roughness_factor.0,
            emissive: Vec3::from(own.emissive_factor.0)
                * number(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0),
            color_map: self.map(&all["pbrMetallicRoughness"]["baseColorTexture"], true)?,
            metal_map: self.map(&all["pbrMetallicRoughness"]["metallicRoughnessTexture"], false)?,
            emissive_map: self.map(&all["emissiveTexture"], true)?,
            normal_map: self.map(normal, false)?.map(|map| (map, number(&normal["scale"], 1.0))),
            occlusion_map: self.map(occlusion, false)?.map(|map| (map, number(&occlusion["strength"], 1.0))),
            alpha: match own.alpha_mode {
                Valid(AlphaMode::Mask) => Alpha::Mask(own.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0)),
                Valid(AlphaMode::Blend) => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            double_sided: own.double_sided,
            unlit: extensions.get("KHR_materials_unlit").is_some(),
        };
        if let Some(old) = extensions.get("KHR_materials_pbrSpecularGlossiness") {
            material.color = Vec4::from(numbers(&old["diffuseFactor"], [1.0; 4]));
            material.color_map = self.map(&old["diffuseTexture"], true)?;
            (material.metallic, material.metal_map) = (0.0, None);
            material.roughness = (1.0 - number(&old["glossinessFactor"], 1.0)).max(0.4);
        }
        // Exporters mark many solid surfaces as blended, and those sort far better as opaque.
        if material.color.w >= 1.0 && material.color_map.as_ref().is_some_and(|map| map.texture.is_opaque()) {
            material.alpha = Alpha::Opaque;
        }
        Ok(material)
    }

    fn map(&mut self, reference: &Value, is_color: bool) -> Result<Option<Map>, String> {
        let Some(index) = count_in(reference, "index") else { return Ok(None) };
        let own = item(&self.root.textures, Index::<()>::new(index as u32), "texture")?;
        let webp = own.extensions.as_ref().and_then(|all| count_in(all.others.get("EXT_texture_webp")?, "source"));
        let image_index = webp.unwrap_or(own.source.value());
        let Some(image) = self.root.images.get(image_index) else {
            self.source
                .warn(&format!("texture {index} has no image that pegbar can read"), "export it as PNG, JPEG or WebP");
            return Ok(None);
        };
        let stored = match (image.buffer_view, &image.uri) {
            (Some(view), _) => Ok(self.buffers.view(view)?.to_vec()),
            (None, uri) => data_or_path(uri.as_deref().unwrap_or_default())?,
        };
        let name = stored
            .as_ref()
            .err()
            .map(|path| path.to_string())
            .or(image.name.clone())
            .unwrap_or_else(|| format!("#{image_index}"));
        let read = || stored.map_or_else(|path| read_linked(&[&path], self.source), Some);
        let Some(texture) = self.textures.get((image_index, is_color), &name, self.source, read) else {
            return Ok(None);
        };

        let sampler = own.sampler.map(|index| item(&self.root.samplers, index, "sampler")).transpose()?;
        let wrap = |mode: &Checked<WrappingMode>| match mode {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let moved = &reference["extensions"]["KHR_texture_transform"];
        let set = count_in(moved, "texCoord").or(count_in(reference, "texCoord")).unwrap_or(0);
        if set > 1 {
            self.source.warn(
                &format!("the texture `{name}` is left out: it uses a third set of coordinates"),
                "move it to the first or second",
            );
            return Ok(None);
        }
        let (scale, offset) =
            (Vec2::from(numbers(&moved["scale"], [1.0; 2])), Vec2::from(numbers(&moved["offset"], [0.0; 2])));
        Ok(Some(Map {
            texture,
            set,
            transform: Affine2::from_scale_angle_translation(scale, -number(&moved["rotation"], 0.0), offset),
            wrap: sampler.map_or([Wrap::Repeat; 2], |sampler| [wrap(&sampler.wrap_s), wrap(&sampler.wrap_t)]),
            blocky: sampler.is_some_and(|sampler| matches!(sampler.mag_filter, Some(Valid(MagFilter::Nearest)))),
        }))
    }
}
