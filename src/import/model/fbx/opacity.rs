//! How much of what lies behind an FBX material it hides. Each program says so in its own way.

use ufbx::{Material, MaterialMap, ShaderType};

/// Nothing is refracted, so clear glass keeps this much opacity, or it would not be seen at all.
const CLEAR_GLASS: f64 = 0.25;

/// From 0 to 1, before any texture.
pub fn of(material: &Material) -> f32 {
    let pbr = &material.pbr;
    let opacity = match material.shader_type {
        ShaderType::FbxLambert | ShaderType::FbxPhong | ShaderType::Unknown => classic(material),
        ShaderType::BlenderPhong => value(&pbr.opacity).unwrap_or(1.0),
        _ => {
            let transmission = value(&pbr.transmission_factor).unwrap_or(0.0).clamp(0.0, 1.0);
            value(&pbr.opacity).unwrap_or(1.0) * (1.0 - transmission * (1.0 - CLEAR_GLASS))
        }
    };
    (opacity as f32).clamp(0.0, 1.0)
}

/// The texture that says where the material is see-through, if it has one.
pub fn texture(material: &Material) -> Option<&ufbx::Texture> {
    let slots = [&material.pbr.opacity, &material.fbx.transparency_color, &material.fbx.transparency_factor];
    slots.into_iter().find_map(|slot| slot.texture.as_deref())
}

fn value(slot: &MaterialMap) -> Option<f64> {
    if slot.has_value { Some(slot.value_vec4.x) } else { None }
}

/// Lambert and Phong materials give their transparency, as a colour times a factor.
fn classic(material: &Material) -> f64 {
    // A texture takes the place of these numbers, which are then often those of a wholly clear surface.
    if texture(material).is_some() {
        return 1.0;
    }
    // This passes over the file's template, whose defaults say nothing of one material.
    let own = |name: &str| material.element.props.props.iter().find(|property| property.name == name);
    // Autodesk's exporters work the product out, and write what is left as `Opacity`.
    if let Some(opacity) = own("Opacity") {
        return opacity.value_vec4.x;
    }
    let factor = material.fbx.transparency_factor.value_vec4.x;
    // Some programs write the factor alone. Maya's is always 1, and leaves everything to the colour.
    if own("TransparentColor").is_none() && factor < 1.0 {
        return 1.0 - factor;
    }
    let color = material.fbx.transparency_color.value_vec4;
    1.0 - factor * (color.x + color.y + color.z) / 3.0
}
