//! Which nodes of an FBX scene are hidden, and which its clips hide and show.

use super::{as_authored, index_of};
use crate::model3d::model::Visibility;

pub const PROPERTY: &str = "Visibility";

pub fn at_rest(scene: &ufbx::Scene) -> Visibility {
    // Blender marks every node as inheriting, though hiding an armature there does not hide its meshes.
    let is_from_blender =
        matches!(scene.metadata.exporter, ufbx::Exporter::BlenderBinary | ufbx::Exporter::BlenderAscii);
    let mut visibility = Visibility::default();
    for node in scene.nodes.iter() {
        // A helper is a part of the node above it, so it always inherits.
        if index_of(as_authored(node)) != index_of(node) {
            continue;
        }
        if !node.visible {
            visibility.hidden.insert(index_of(node));
        }
        let inheritance = node.element.props.find_prop("Visibility Inheritance");
        if is_from_blender || inheritance.is_some_and(|property| property.value_int == 0) {
            visibility.independent.insert(index_of(node));
        }
    }
    visibility
}

/// Whether the stack has keys for a node's visibility. Exporters also write the property as animated with no
/// keys at all, which ufbx would evaluate as 0.
pub fn is_keyed(stack: &ufbx::AnimStack, node: &ufbx::Element) -> bool {
    stack.layers.iter().filter_map(|layer| layer.find_anim_prop(node, PROPERTY)).any(|property| {
        let curve = property.anim_value.curves[0].as_ref();
        curve.is_some_and(|curve| !curve.keyframes.is_empty())
    })
}

/// The nodes whose meshes are loaded: all but those that hide themselves, and that no clip could show.
pub fn loaded_nodes(scene: &ufbx::Scene) -> Vec<&ufbx::Node> {
    let mut is_loaded: Vec<bool> = scene.nodes.iter().map(|node| node.visible).collect();
    for property in scene.anim_layers.iter().flat_map(|layer| layer.anim_props.iter()) {
        if property.element.type_ == ufbx::ElementType::Node && property.prop_name == PROPERTY {
            is_loaded[property.element.typed_id as usize] = true;
        }
    }
    scene.nodes.iter().filter(|node| is_loaded[index_of(node)]).map(|node| &**node).collect()
}
